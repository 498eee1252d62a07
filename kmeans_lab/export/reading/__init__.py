"""A notebook as pieces of plain HTML, read as Jupyter reads it."""
