"""The whole report: the notebooks' pieces, with a cover, an abstract, references and a record."""

from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from babel.dates import format_date
from lxml.html import HtmlElement

from kmeans_lab import locale, references
from kmeans_lab.export.composing import links, numbering, summary
from kmeans_lab.export.reading.cells import Piece, block, code, heading
from kmeans_lab.export.reading.markup import element, from_markdown
from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.reading.pieces import cut
from kmeans_lab.locale import N_, _

DEFAULT_TITLE = N_("Clustering images with k-means")
COVER_LINES = {
    "student_id": N_("Student ID: {value}"),
    "course": N_("Course: {value}"),
    "lecturer": N_("Lecturer: {value}"),
    "college": N_("College: {value}"),
    "major": N_("Major: {value}"),
    "class": N_("Class: {value}"),
}
LANGUAGE_TAGS = {"en": "en-GB", "zh": "zh-CN"}


@dataclass(frozen=True)
class Request:
    """What to hand in."""

    cover: dict[str, Any]
    formats: tuple[str, ...] = ("html", "pdf")
    code: bool = False
    exercises: bool = False
    lang: str = "en"
    numbered: bool = True


@dataclass(frozen=True)
class Document:
    """`cover` is plain text. `front` holds the abstract and the table of checks, if any."""

    cover: dict[str, Any]
    front: list[Piece]
    pieces: list[Piece]  # with those that are not `reported`, for the slides
    answers: list[Piece]  # to the lab's questions, each with its question as `slide`

    @property
    def body(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.reported]


def compose(notebooks: list[Notebook], request: Request) -> Document:
    """The report on these notebooks, which claims nothing that they do not show."""
    locale.use(request.lang)
    pieces = [piece for notebook in notebooks for piece in cut(notebook, request.exercises)]
    shown = [piece for piece in pieces if piece.reported]
    for piece in pieces:
        if piece.kind == "finding":
            text = from_markdown("<b>{}</b> {}".format(_("Finding."), piece.text))
            piece.html.append(element("div", *text, style="finding"))
        elif piece.kind == "findings":
            piece.html = from_markdown(summary.findings(shown))
    front = [
        *_part("abstract", _("Abstract"), list(from_markdown(summary.abstract(shown)))),
        *_part("checks", _("Checks"), summary.checks(pieces) if request.exercises else []),
    ]
    answers = [
        Piece("answer", from_markdown(answer), slide=question)
        for question, answer in summary.answers(shown)
    ]
    setups = summary.tags(pieces, "setup")

    cited = links.link_citations(front + shown)
    own = [piece for piece in shown if piece.kind == "references" and len(piece.html)]
    pieces = [piece for piece in pieces if piece.kind != "references"]
    pieces += _references(cited, own)
    if setups:
        pieces.append(block("record", element("div", *summary.record(setups), style="record")))
    if request.code:
        pieces += _appendix()
        for piece in pieces:
            if piece.kind == "code":
                piece.html[0].classes.add("shown")

    cover = _cover(request, quick=any(setup["quick"] for setup in setups))
    document = Document(cover, front, pieces, answers)
    numbering.number_sections(document.body, request.numbered)
    numbering.number_exhibits(document.body)
    links.resolve(pieces + front + answers)
    return document


def _part(kind: str, title: str, blocks: list[HtmlElement]) -> list[Piece]:
    whole = element("div", element("div", title, style="front-title"), *blocks, style=kind)
    return [block(kind, whole, place=f"the {kind}")] if blocks else []


def _cover(request: Request, quick: bool) -> dict[str, Any]:
    given = {name: element("p", str(value)).text.strip() for name, value in request.cover.items()}
    title, author, day = (given.pop(name, "") for name in ("title", "author", "date"))
    language = LANGUAGE_TAGS[request.lang]
    notice = _("A quick run, at small sizes and with few runs: its numbers are only a rough guide.")
    return {
        "title": title if title not in ("", DEFAULT_TITLE) else _(DEFAULT_TITLE),
        "author": author,
        "details": [_detail(name, value) for name, value in given.items() if value],
        "date": day or format_date(date.today(), "long", locale=language.replace("-", "_")),
        "notice": notice if quick else "",
        "lang": language,
        "kind": _("Lab report"),
        "contents": _("Contents"),
    }


def _detail(field: str, value: str) -> str:
    line = _(COVER_LINES[field]) if field in COVER_LINES else _("{label}: {value}")
    return line.format(label=field[:1].upper() + field[1:].replace("_", " "), value=value)


def _references(cited: list[str], own: list[Piece]) -> list[Piece]:
    """The lab's works that the text cites, then those that the student listed."""
    entries = []
    for work in cited:
        (entry,) = from_markdown(references.entry(work))
        entry[0].tag = "span"
        entry[0].set("id", work)
        entries.append(entry)
    listed = ([block("references", *entries)] if entries else []) + own
    for piece in listed:
        piece.html[:] = [element("div", *piece.html, style="references")]
    return [heading(1, _("References")), *listed] if listed else []


def _appendix() -> list[Piece]:
    core = find_spec("kmeans_core")  # Found, not imported: importing it would load Numba.
    assert core is not None and core.origin is not None
    source = Path(core.origin).read_text(encoding="utf-8")
    return [heading(1, _("Appendix: the core")), code(source.strip(), shown=True)]
