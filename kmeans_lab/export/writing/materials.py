"""Set the formulas, store the pictures and lay out the tables that every format then uses."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

from lxml.html import HtmlElement

from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.markup import element, note, replace, set_apart
from kmeans_lab.export.writing import pictures, tables
from kmeans_lab.export.writing.formulas import Formula, set_formulas
from kmeans_lab.locale import _

LARGEST_IN_A_LINE = 120  # pixels


def prepare(pieces: list[Piece], build: Path) -> list[Formula]:
    """Change these pieces in place, and return their formulas, which also go to formulas.json.

    A formula's span gets its index as `data-formula`. A picture gets a file in `build` as its
    `src`, and a `width` in pixels. Whatever fails becomes a note.
    """
    spans = [
        span for piece in pieces for tree in piece.trees for span in tree.find_class("formula")
    ]
    with ThreadPoolExecutor(1) as pool:
        setting = pool.submit(set_formulas, [(s.text, "display" in s.classes) for s in spans])
        for piece in pieces:
            for image in list(piece.html.iter("img")):
                _store(image, piece, build)
            _set_pictures_apart(piece.html)
        results = setting.result()

    numbers: dict[Formula, int] = {}
    for span, formula in zip(spans, results, strict=True):
        if formula.error:
            words = _("Faulty formula: {tex}").format(tex=formula.tex.strip())
            replace(span, note(words, f"the formula ${formula.tex}$ is faulty: {formula.error}"))
        else:
            span.set("data-formula", str(numbers.setdefault(formula, len(numbers))))
            if formula.display and span.getparent().getparent() is not None:
                _set_formula_apart(span)
    formulas = list(numbers)
    (build / "formulas.json").write_text(json.dumps(list(map(vars, formulas))), encoding="utf-8")
    for piece in pieces:
        for table in piece.html.iter("table"):
            tables.arrange(table, lambda span: formulas[int(span.get("data-formula"))].width)
    return formulas


def _set_formula_apart(span: HtmlElement) -> None:
    """Where paragraphs are indented, the rest of the formula's sentence is not."""
    goes_on = (span.tail or "").strip() or span.text.strip().endswith(",")
    set_apart(span, span)
    rest = span.getparent().getnext()
    if goes_on and rest is not None and rest.tag == "p" and not rest.find_class("display"):
        rest.addprevious(box := element("div", style="continued"))
        box.append(rest)


def _set_pictures_apart(tree: HtmlElement) -> None:
    """In a line of text, a large picture would stretch the words before it across the page."""
    for first in tree.xpath(f".//*[self::p or self::li]/img[@width > {LARGEST_IN_A_LINE}]"):
        last = first
        while not (last.tail or "").strip() and getattr(last.getnext(), "tag", "") == "img":
            last = last.getnext()
        if first.getparent().text_content().strip():
            set_apart(first, last)


def _store(image: HtmlElement, piece: Piece, build: Path) -> None:
    source = image.get("src", "")
    is_unnamed = source.startswith("data:") or source == "attachment:output"
    name = "" if is_unnamed else unquote(source.removeprefix("attachment:"))
    try:
        picture = pictures.store(pictures.fetch(source, piece), build)
    except (ValueError, OSError) as error:
        words = _("Picture not shown: {name}").format(name=name or image.get("alt", ""))
        return replace(image, note(words.strip(":： "), f"the picture {name} {error}"))
    width = picture.shown_width(image.get("width", ""), image.attrib.pop("height", ""))
    image.attrib.update({"src": picture.paper, "data-screen": picture.screen})
    image.set("width", f"{width:.0f}")
    if picture.moves:
        remark = note(_("The first frame of an animation"), "an animation moves only in the HTML")
        remark = element("span", element("br"), remark, style="on-paper")
        remark.tail, image.tail = image.tail, None
        image.addnext(remark)
