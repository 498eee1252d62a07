"""From notebooks to a report: run them, cut them into pieces, and set those in each format."""

FILE_NAMES = {
    "html": "report.html",
    "pdf": "report.pdf",
    "docx": "report.docx",
    "slides": "slides.pdf",
    "pptx": "slides.pptx",
}
