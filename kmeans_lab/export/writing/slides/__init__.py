"""The lecture. Typst lays it out once, for slides.pdf and for slides.pptx."""

import json
from copy import deepcopy
from pathlib import Path

import typst
from lxml.html import HtmlElement

from kmeans_lab.export.composing.document import Document
from kmeans_lab.export.reading.cells import block
from kmeans_lab.export.reading.markup import element
from kmeans_lab.export.writing import pandoc, pdf
from kmeans_lab.export.writing.slides.deck import Slide, deck

SMALLEST_TEXT = 16  # points: still legible from the back of a room


def write(document: Document, file: Path) -> list[str]:
    slides = deck(document)
    source = file.with_name(f"{file.name}.typ")
    filters = ["--lua-filter=slides.lua", "--lua-filter=typst.lua"]
    pieces = [block("slide", _marked_up(slide), place=slide.place) for slide in slides]
    pandoc.convert(pieces, source, "--to=typst", "--template=slides.typ", "--wrap=none", *filters)
    lines = pdf.compile_typst(source, file, document, pieces) if file.suffix == ".pdf" else []

    inputs = {"cover": json.dumps(document.cover), "missing": "[]"}
    layouts = json.loads(typst.Compiler(source, sys_inputs=inputs).query("<slide>", field="value"))
    if file.suffix == ".pptx":
        from kmeans_lab.export.writing.slides import powerpoint

        powerpoint.write(document.cover, slides, layouts, file)
    return lines + [
        f"{slide.place}: this slide is too full to read from the back of a room; split its cell"
        for slide, layout in zip(slides, layouts, strict=True)
        if layout["size"] < SMALLEST_TEXT
    ]


def _marked_up(slide: Slide) -> HtmlElement:
    parts = map(deepcopy, slide.parts)
    section = element("div", slide.section)
    return element("div", section, element("div", deepcopy(slide.headline)), *parts, style="slide")
