"""The numbers of sections, figures and tables. Every format prints the same ones."""

import re
from collections import Counter

from lxml.html import HtmlElement

from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.markup import HEADINGS, element
from kmeans_lab.locale import N_, _

LABELS = {"figure": N_("Figure {number}"), "table": N_("Table {number}")}
NUMERALS = "一二三四五六七八九十"
# "2. ", "2.1 Method", "(2)", "二、", "第二部分" or "II. ", but not "100 runs" or "2.5 times".
TYPED_NUMBER = re.compile(
    rf"(?P<count>\d\d?|[{NUMERALS}]+)(?:[、．)）]|\.(?!\d))|\d\d?(\.\d\d?)+(?![\d%]| ?[a-z×])"
    rf"|[(（][\d{NUMERALS}]+[)）]|第 ?[\d{NUMERALS}]+ ?(?:章|节|部分)|[IVX]+\. "
)


def number_sections(pieces: list[Piece], numbered: bool) -> None:
    """A notebook's first section takes the notebook's number, and the others count on."""
    reserved = {_number_of(piece) for piece in pieces}
    used: set[int] = set()
    major, minor, notebook = 0, 0, None
    for count, piece in enumerate((piece for piece in pieces if piece.level), 1):
        title, ours = piece.html[0], ""
        title.set("id", f"section-{count}")
        typed = TYPED_NUMBER.match(piece.words)
        if piece.level == 1 and piece.notebook:
            own = _number_of(piece) if piece.notebook != notebook else None
            notebook = piece.notebook
            if own is None or own in used:
                own = max(used, default=0) + 1
                if own in reserved:  # It belongs to a notebook further on.
                    own = max(number for number in reserved | used if number is not None) + 1
                    if _number_of(piece) is not None:
                        continue
            major, minor = _counted(typed) or own, 0
            used.add(major)
            ours = str(major)
        elif piece.level == 2:
            minor += 1
            ours = f"{major}.{minor}"
        if numbered and ours and not typed and not piece.words.startswith(f"{ours} "):
            _put_first(title, element("span", ours, style="number"), " ")
    for piece in pieces:  # One in a quotation or a table is no section.
        for inner in () if piece.level else list(piece.html.iter(*HEADINGS)):
            inner.tag = "strong"
            inner.addprevious(paragraph := element("p"))
            paragraph.append(inner)


def number_exhibits(pieces: list[Piece]) -> None:
    """Give each figure and table an id, and open its caption with its label."""
    counts: Counter[str] = Counter()
    for piece in pieces:
        if piece.kind in LABELS and (piece.tag.get("caption") or piece.tag.get("name")):
            counts[piece.kind] += 1
            exhibit, number = piece.html[0], counts[piece.kind]
            exhibit.set("id", f"{piece.kind}-{number}")
            text = _(LABELS[piece.kind]).format(number=number).replace(" ", "\N{NO-BREAK SPACE}")
            exhibit.set("data-label", text)
            stop, gap = (".", " ") if text[0].isascii() else ("", "\N{EN SPACE}")
            label = element("span", text + stop, style="label")
            _put_first(exhibit[-1 if piece.kind == "figure" else 0], label, gap)


def _number_of(piece: Piece) -> int | None:
    number = piece.notebook and re.match(r"\d\d?(?!\d)", piece.notebook.name)
    return int(number[0]) if number else None


def _counted(typed: re.Match[str] | None) -> int:
    """The value of a typed number, so that 三、 is followed by 3.1, or 0."""
    count = typed and typed["count"] or ""
    return int(count) if count.isdecimal() else NUMERALS.find(count) + 1 if len(count) == 1 else 0


def _put_first(parent: HtmlElement, first: HtmlElement, gap: str) -> None:
    first.tail, parent.text = gap + (parent.text or ""), None
    parent.insert(0, first)
