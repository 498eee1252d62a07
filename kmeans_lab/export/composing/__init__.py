"""The pieces as one document, with its front matter, numbers and links."""
