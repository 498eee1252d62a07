"""Which pieces of the report are slides, and what is on each."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import groupby

from lxml.html import HtmlElement

from kmeans_lab.export.composing.document import Document
from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.markup import HEADINGS, contents, element

STOPS = tuple(".?!:。？！：")


@dataclass
class Slide:
    """Each part is a `<div>` of the class words, equation, listing, picture, grid or legend."""

    headline: HtmlElement
    section: str
    place: str
    parts: list[HtmlElement] = field(default_factory=list)
    notes: list[HtmlElement] = field(default_factory=list)


def deck(document: Document) -> list[Slide]:
    """The slides in the notebooks' order. The three answers follow the notebook of the last."""
    answering = [piece.notebook for piece in document.body if piece.tag.get("answers")]
    slides = []
    for notebook, pieces in groupby(document.pieces, lambda piece: piece.notebook):
        if notebook:
            slides += _of_notebook(list(pieces))
        if answering and notebook == answering[-1]:
            for answer in document.answers:
                parts = list(_parts(_copy(answer.html)))
                slides.append(Slide(_headline(answer), "", "the answers", parts))
    return slides


def _of_notebook(pieces: list[Piece]) -> list[Slide]:
    section, heading = pieces[0].words, _headline(pieces[0])
    slides: list[Slide] = []
    exhibits: dict[str, Slide] = {}
    prose: list[tuple[Piece, int]] = []
    open_cell = None  # the cell whose pieces still join the last slide
    for piece in pieces:
        heading = (
            _headline(piece) if piece.level and (piece.reported or piece.level < 3) else heading
        )
        if not piece.slide or _is_hidden_code(piece, pieces):
            prose += [(piece, len(slides))] * (
                piece.reported and piece.kind in ("prose", "finding")
            )
            continue
        body, is_exhibit = _copy(piece.html), piece.kind in ("figure", "table")
        if piece.level or is_exhibit or piece.cell != open_cell:
            if piece.level or piece.headline is not None:
                headline = _headline(piece)
            elif not len(body):
                continue
            else:
                headline = _bold_opening(body, heading)
            slides.append(Slide(headline, section, piece.place))
        open_cell = None if is_exhibit else piece.cell
        if is_exhibit:
            exhibits[f"#{piece.html[0].get('id')}"] = slides[-1]
        if not piece.level:
            slides[-1].parts += _parts(body)

    # The prose is spoken to the figure that it refers to, or else to the slide before it.
    for piece, count in prose if slides else ():
        targets = (exhibits.get(link.get("href")) for link in piece.html.iter("a"))
        next(filter(None, targets), slides[max(count - 1, 0)]).notes += _copy(piece.html)
    return slides


def _is_hidden_code(piece: Piece, pieces: list[Piece]) -> bool:
    """A cell that shows something is a slide for that, unless it is a listing."""
    if piece.kind != "code" or "shown" in piece.html[0].classes:
        return False
    return any(other.cell == piece.cell and other is not piece for other in pieces)


def _copy(tree: HtmlElement) -> HtmlElement:
    """Without the links and ids that belong to the report."""
    tree = deepcopy(tree)
    for link in tree.xpath(".//a[starts-with(@href, '#')]"):
        link.drop_tag()
    for node in tree.iter():
        node.attrib.pop("id", None)
    return tree


def _headline(piece: Piece) -> HtmlElement:
    title = _copy(piece.html[0] if piece.headline is None else piece.headline)
    for number in title.find_class("number"):
        number.tail = number.tail.lstrip()
        number.drop_tree()
    return element("p", *contents(title))


def _bold_opening(body: HtmlElement, otherwise: HtmlElement) -> HtmlElement:
    """A paragraph that opens in bold, as an exercise does, gives those words as the headline."""
    first = body[0]
    if first.tag != "p" or first.text or not len(first) or first[0].tag != "strong":
        return otherwise
    bold, rest = first[0], first[0].tail or ""
    stop = rest[0] if rest.startswith(STOPS) else ""  # Chinese Markdown needs it after the **
    if not (bold.text_content() + stop).endswith(STOPS):
        return otherwise
    first.text = rest.removeprefix(stop).lstrip()
    first.remove(bold)
    return element("p", *contents(bold), stop)


def _parts(tree: HtmlElement) -> Iterator[HtmlElement]:
    for kind, run in groupby(_blocks(tree), lambda found: found[0]):
        blocks = [block for _kind, block in run]
        for group in [blocks] if kind == "words" else [[block] for block in blocks]:
            yield element("div", *group, style=kind)


def _blocks(tree: HtmlElement) -> Iterator[tuple[str, HtmlElement]]:
    """Captions come last, and a picture or displayed formula leaves its paragraph."""
    for node in sorted(tree, key=lambda node: "caption" in node.classes):
        if node.tag == "figcaption" or "caption" in node.classes:
            yield "legend", element("p", *contents(node))
        elif node.tag in ("div", "figure", "blockquote"):
            yield from _blocks(node)
        elif node.tag in ("table", "pre"):
            yield "grid" if node.tag == "table" else "listing", node
        elif node.tag == "img":
            node.tail = None
            yield "picture", node
        elif node.tag in HEADINGS:
            yield "words", element("p", element("strong", *contents(node)))
        elif node.tag != "hr":
            apart = node.xpath(".//img | self::p/*[contains(@class, 'display')]")
            for inner in apart:
                inner.drop_tree()
                inner.tail = None
            if len(node) or node.text_content().strip():
                yield "words", node
            for inner in apart:
                yield (
                    ("picture", inner) if inner.tag == "img" else ("equation", element("p", inner))
                )
