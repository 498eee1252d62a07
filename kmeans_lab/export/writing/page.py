"""The HTML report: one file, with its pictures, formulas, styles and scripts inside."""

import json
import re
from base64 import b64encode
from copy import deepcopy
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from lxml import html
from lxml.html import HtmlElement
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from kmeans_lab.export.composing.document import Document
from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.markup import contents, element, replace
from kmeans_lab.export.writing.pictures import FULL_WIDTH
from kmeans_lab.locale import _

COLOURS = HtmlFormatter(nowrap=True, style="friendly")


def write(document: Document, file: Path) -> list[str]:
    build = file.parent
    formulas = json.loads((build / "formulas.json").read_bytes())

    def shown(tree: HtmlElement) -> Markup:
        return _for_the_screen(deepcopy(tree), formulas, build)

    body = []
    for piece in document.body:
        part = shown(piece.html)
        if piece.kind == "script":
            part = Markup("<script>{}</script>").format(Markup(piece.text))
        elif piece.kind == "figure" and piece.text:  # A player of format 1 is HTML.
            player = Markup('<div class="player">{}</div><figcaption>').format(Markup(piece.text))
            part = part.replace(Markup("<figcaption>"), player, 1)
        body.append(part)
    page = Environment(loader=FileSystemLoader(build), autoescape=True).get_template("page.html")
    text = page.render(
        cover=document.cover,
        lang=document.cover["lang"],
        words={
            "contents": _("Contents"),
            "answers": _("Answers"),
            "copy": _("Copy"),
            "copied": _("Copied"),
            "close": _("Close"),
        },
        front=Markup("\n").join(shown(piece.html) for piece in document.front),
        contents=shown(_contents(document.body)),
        answers=[(piece.slide, shown(piece.html)) for piece in document.answers],
        body=Markup("\n").join(body),
        highlighting=Markup("\n".join(COLOURS.get_token_style_defs("pre"))),
    )
    file.write_text(text, encoding="utf-8", newline="\n")
    return []


def _contents(pieces: list[Piece]) -> HtmlElement:
    entries = element("ul")
    for piece in (piece for piece in pieces if piece.level in (1, 2)):
        title = deepcopy(piece.html[0])
        for link in list(title.iter("a")):
            link.drop_tag()
        entry = element("li", element("a", *contents(title), href=f"#{title.get('id')}"))
        if piece.level == 1:
            entries.append(entry)
        else:
            if len(entries[-1]) == 1:
                entries[-1].append(element("ul"))
            entries[-1][1].append(entry)
    return element("div", entries)


def _for_the_screen(tree: HtmlElement, formulas: list[dict[str, Any]], build: Path) -> Markup:
    for remark in tree.find_class("on-paper"):
        remark.drop_tree()
    for image in tree.iter("img"):
        name = image.get("data-screen")
        image.set("src", _data_url(name.rpartition(".")[2], (build / name).read_bytes()))
        if int(image.get("width")) == FULL_WIDTH:
            image.set("width", "100%")
    for span in tree.find_class("formula"):
        replace(span, _formula(span, formulas[int(span.get("data-formula"))]))
    for listing in tree.iterfind(".//pre[@data-syntax]"):
        _colour(listing)
    for cell in tree.find_class("cell"):
        cell.tag = "details"
        cell.insert(0, element("summary", _("Code")))
        if "shown" in cell.classes:
            cell.set("open", None)
    for table in list(tree.iter("table")):
        replace(table, box := element("div", style="scroll"))
        table.tail = None
        box.append(table)
    for node in tree.iter():
        if side := node.attrib.pop("align", None):
            node.set("style", f"text-align: {side}")
        if ink := node.get("data-ink"):
            node.set("style", f"color: {ink}")
        for name in [name for name in node.attrib if name.startswith("data-")]:
            del node.attrib[name]
    return Markup("\n".join(html.tostring(block, encoding="unicode") for block in tree))


def _formula(span: HtmlElement, formula: dict[str, Any]) -> HtmlElement:
    """As a picture, which can hold no link and run no script."""
    source = _data_url("svg", formula["svg"].encode())
    picture = element("img", style="formula", src=source, alt=formula["tex"].strip())
    size = "width: {width:.3f}em; vertical-align: {rise:.3f}em"
    picture.set("style", size.format(**formula, rise=-formula["depth"]))
    if formula["display"]:
        return element("span", picture, style="display")
    # Browsers would break a line between a picture and the comma after it.
    stop = re.match(r"[,.;:!?)，。；：、！？）]*", span.tail or "")
    assert stop is not None
    span.tail = (span.tail or "")[stop.end() :]
    return element("span", picture, stop[0], style="unbroken") if stop[0] else picture


def _colour(listing: HtmlElement) -> None:
    try:
        lexer = get_lexer_by_name(listing.get("data-syntax"), stripnl=False)
    except ClassNotFound:
        return
    coloured = highlight(listing.text_content(), lexer, COLOURS).removesuffix("\n")
    spans = html.fragment_fromstring(f"<pre>{coloured}</pre>")
    listing[:], listing.text = list(spans), spans.text


def _data_url(kind: str, data: bytes) -> str:
    return f"data:image/{kind.replace('svg', 'svg+xml')};base64,{b64encode(data).decode()}"
