"""From notebooks to a report: running/, reading/, composing/ and writing/, in that order."""

import sys

# nbformat's validator would spend a second on building this checker of links, which it never uses.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

FILE_NAMES = {
    "html": "report.html",
    "pdf": "report.pdf",
    "docx": "report.docx",
    "slides": "slides.pdf",
    "pptx": "slides.pptx",
}
