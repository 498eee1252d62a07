"""A document in each format, side by side."""

import shutil
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from kmeans_lab.export import FILE_NAMES
from kmeans_lab.export.composing.document import Document
from kmeans_lab.export.writing import materials, pandoc

ASSETS = Path(__file__).parents[1] / "assets"
# Each has `write(document, file)`, which changes no piece, and returns lines for the terminal.
WRITERS = {"html": "page", "pdf": "pdf", "docx": "word", "slides": "slides", "pptx": "slides"}


def check_tools(formats: Iterable[str] = ("pdf",)) -> None:
    """Raise OSError now, and not after minutes of computing, if these formats cannot be written."""
    if set(formats) - {"html"}:
        pandoc.program()


def typeset(document: Document, formats: Iterable[str], build: Path) -> list[Path]:
    """Write the document in these formats in the scratch folder `build`, and return the files.

    Whatever could not be shown has a note in its place, and gets a line on the terminal.
    """
    shutil.copytree(ASSETS, build, dirs_exist_ok=True, copy_function=shutil.copyfile)
    build.chmod(0o700)  # copytree passes on the mode of a read-only installation
    files = {name: build / FILE_NAMES[name] for name in formats}
    has_deck = not files.keys().isdisjoint({"slides", "pptx"})
    used = [piece for piece in document.pieces if piece.reported or (has_deck and piece.slide)]
    pieces = document.front + used + document.answers
    materials.prepare(pieces, build)
    lines = [f"{piece.place}: {piece.remark}" for piece in document.pieces if piece.remark]
    lines += [
        f"{piece.place}: {note.get('data-why')}"
        for piece in pieces
        for note in piece.html.find_class("note")
        if set(files) != {"html"} or "on-paper" not in note.getparent().classes
    ]

    def write(name: str) -> list[str]:
        return import_module(f"{__package__}.{WRITERS[name]}").write(document, files[name])

    with ThreadPoolExecutor() as pool:
        lines += [line for more in pool.map(write, files) for line in more]
    for line in dict.fromkeys(lines):
        print(line, file=sys.stderr)
    return list(files.values())
