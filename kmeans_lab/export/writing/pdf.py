"""The PDF: pandoc writes Typst, and Typst sets it."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby, islice
from pathlib import Path

import typst

from kmeans_lab.export.composing.document import Document
from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.notebook import no_font
from kmeans_lab.export.writing import pandoc

LARGEST_HOLE = 0.15  # of a page


def write(document: Document, file: Path) -> list[str]:
    pieces = document.front + document.body
    source = file.with_name("report-set.typ")
    filters = ["--lua-filter=report.lua", "--lua-filter=typst.lua"]
    pandoc.convert(pieces, source, "--to=typst", "--template=report.typ", "--wrap=none", *filters)
    return compile_typst(source, file, document, pieces, _fill_pages)


def compile_typst(
    source: Path,
    file: Path,
    document: Document,
    pieces: list[Piece],
    lay_out: Callable[[typst.Compiler, Path], None] | None = None,
) -> list[str]:
    """Set a PDF/A file, and return a line on each symbol that no font has, which gets a note.

    Without a PDF standard, Typst would print an empty box in silence.
    """
    missing: dict[str, str] = {}
    while True:
        inputs = {"cover": json.dumps(document.cover), "missing": json.dumps(list(missing))}
        compiler = typst.Compiler(source, sys_inputs=inputs)
        try:
            if lay_out:
                lay_out(compiler, file.with_name("floats.json"))
            compiler.compile(output=file, pdf_standards=["a-2b"])
            return list(missing.values())
        except typst.TypstError as error:
            glyph = re.search(r'the text `?(".+")`? could not be displayed', error.message)
            if not glyph:
                raise ValueError(f"{file.name} could not be set: {error.message}") from error
            symbol = _first_character(glyph[1])
            place = next((piece.place for piece in pieces if symbol in piece.words), "the cover")
            if symbol in missing or "\u4e00" <= symbol <= "\u9fa5":  # There is no Chinese font.
                raise ValueError(f"{place}: {no_font(symbol)}") from error
            missing[symbol] = f"{place}: {no_font(symbol)}"
        except RuntimeError as error:  # from a query, with every warning after its cause
            cause = str(error).partition(": unknown font")[0].partition("\n")[0]
            raise ValueError(f"{file.name} could not be set: {cause}") from error


def _fill_pages(compiler: typst.Compiler, floats_file: Path) -> None:
    """Float the figures and tables that would leave a hole, so that the text after them fills it.

    Each float moves all that follows, so they are found one at a time, from the front. The
    chapters of a long report start new pages, so that one layout serves a trial in each.
    """

    def lay_out(floats: list[int]) -> dict[str, dict[int, dict[str, float]]]:
        floats_file.write_text(json.dumps(floats), encoding="utf-8")
        notes: dict[str, dict[int, dict[str, float]]] = defaultdict(dict)
        for note in json.loads(compiler.query("<exhibit>", field="value")):
            notes[note["role"]][note["number"]] = note
        return notes

    def should_float(number: int) -> bool:
        before, page = notes["before"][number], notes["start"][number]["page"]
        leaves_hole = page > before["page"] and before["room"] > LARGEST_HOLE
        earlier = (notes["start"][other]["page"] for other in floats if other < number)
        return leaves_hole or max(earlier, default=0) > page

    floats: list[int] = []
    notes = lay_out(floats)
    chapters = groupby(sorted(notes["start"]), lambda number: notes["start"][number]["chapter"])
    queues = [filter(should_float, list(numbers)) for _chapter, numbers in chapters]
    while tried := [number for queue in queues for number in islice(queue, 1)]:
        notes = lay_out(floats + tried)
        # On the page of its own text, a float would come before that text.
        later = [n for n in tried if notes["start"][n]["page"] > notes["anchor"][n]["page"]]
        floats += later
        if later != tried:
            notes = lay_out(floats)
    floats_file.write_text(json.dumps(floats), encoding="utf-8")


def _first_character(rust_string: str) -> str:
    escaped = re.match(r'"\\u\{(\w+)\}', rust_string)
    return chr(int(escaped[1], 16)) if escaped else rust_string[1]
