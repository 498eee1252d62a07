"""The whole report: the notebooks' pieces, with a cover, an abstract, references and a record."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kmeans_lab.export.notebook import Notebook
from kmeans_lab.export.pieces import Piece, cut
from kmeans_lab.lab.findings import findings_markdown, questions
from kmeans_lab.lab.outputs import tagged
from kmeans_lab.prose import listing, plain
from kmeans_lab.references import cited

Finding = tuple[dict[str, Any], str]  # its tag, and its Markdown

DEFAULT_TITLE = "Clustering images with k-means"
COVER_LABELS = {"student_id": "Student ID", "course": "Course", "lecturer": "Lecturer"}
QUICK_NOTICE = "A quick run, at small sizes and with few runs: its numbers are only a rough guide."
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bal\.)(?<!\b[ei]\.[ge]\.)(?<!\bvs\.)\s")


@dataclass(frozen=True)
class Request:
    """What to hand in."""

    cover: dict[str, Any]
    formats: tuple[str, ...] = ("html", "pdf")
    code: bool = False
    exercises: bool = False


@dataclass(frozen=True)
class Document:
    """What assets/reader.lua reads. `cover` is plain text, and the rest is Markdown."""

    cover: dict[str, Any]
    abstract: str
    pieces: list[Piece]


def compose(notebooks: list[Notebook], request: Request) -> Document:
    """The report on these notebooks, which claims nothing that they do not show."""
    contents = [notebook.content for notebook in notebooks]
    setups = [tag for content in contents for tag, _ in tagged(content, "setup")]
    findings = [finding for content in contents for finding in tagged(content, "finding")]
    summary = {"kind": "prose", "text": findings_markdown(contents) if findings else ""}
    pieces = [
        summary if piece["kind"] == "findings" else piece
        for notebook in notebooks
        for piece in cut(notebook, request.exercises)
    ]
    references = _references(pieces)
    pieces = [piece for piece in pieces if piece["kind"] != "references"]
    pieces += _answer_slides(findings)
    if references:
        pieces += [_unnumbered("References"), _prose(references, "references")]
    if setups:
        pieces.append(_prose(_record(setups), "record"))
    if request.code:
        pieces = [piece | {"shown": True} for piece in pieces + _appendix()]
    cover = _cover(request.cover, quick=any(setup["quick"] for setup in setups))
    return Document(cover, _abstract(setups, findings), pieces)


def _cover(fields: dict[str, Any], quick: bool) -> dict[str, Any]:
    given = {name: str(value).strip() for name, value in fields.items()}
    today = date.today()
    return {
        "title": given.get("title") or DEFAULT_TITLE,
        "author": given.get("author", ""),
        "details": [
            f"{label}: {given[name]}" for name, label in COVER_LABELS.items() if given.get(name)
        ],
        "date": given.get("date") or f"{today.day} {today:%B %Y}",
        "notice": QUICK_NOTICE if quick else "",
    }


def _abstract(setups: list[dict[str, Any]], findings: list[Finding]) -> str:
    """Each finding's first sentence. Those after the lab's questions form a second paragraph."""
    if not findings:
        return ""
    data = _distinct(setup["data"] for setup in setups) or "a data set"
    sentences = [SENTENCE_END.split(text)[0] for _, text in findings]
    answers = [number for number, (tag, _) in enumerate(findings, 1) if tag.get("answers")]
    split = max(answers, default=len(findings))
    opening = f"We study k-means clustering by experiment on the images of {data}."
    return " ".join([opening, *sentences[:split]]) + "\n\n" + " ".join(sentences[split:])


def _answer_slides(findings: list[Finding]) -> list[Piece]:
    return [
        _prose("\n\n".join(answers), "statement") | {"slide": question, "slide_only": True}
        for number, question in enumerate(questions(), 1)
        if (answers := [text for tag, text in findings if tag.get("answers") == number])
    ]


def _references(pieces: list[Piece]) -> str:
    """The lab's works that the text cites, then those that the student listed."""
    prose = [piece["text"] for piece in pieces if piece["kind"] in ("prose", "heading", "html")]
    captions = [piece.get("caption", "") for piece in pieces]
    own = [piece["text"] for piece in pieces if piece["kind"] == "references"]
    return "\n\n".join([*cited(" ".join(prose + captions)), *own]).strip()


def _record(setups: list[dict[str, Any]]) -> str:
    facts = {
        "Data": [setup["data"] for setup in setups],
        "Seed": [setup["seed"] for setup in setups],
        "Sizes": ["small (a quick run)" if setup["quick"] else "full" for setup in setups],
        "Software": [" ".join(item) for setup in setups for item in setup["versions"].items()],
        "Processor": [setup["processor"] for setup in setups],
    }
    sentences = [f"{name}: {_distinct(values)}." for name, values in facts.items()]
    return " ".join(["**How this report was computed.**", *sentences])


def _distinct(values: Iterable[object]) -> str:
    return listing(dict.fromkeys(map(plain, values)), nothing="")


def _prose(text: str, style: str) -> Piece:
    return {"kind": "prose", "text": text, "class": style}


def _appendix() -> list[Piece]:
    core = find_spec("kmeans_core")  # Found, not imported: importing it would load Numba.
    assert core is not None and core.origin is not None
    source = Path(core.origin).read_text(encoding="utf-8")
    return [_unnumbered("Appendix: the core"), {"kind": "code", "text": source.strip()}]


def _unnumbered(title: str) -> Piece:
    return {"kind": "heading", "level": 1, "text": title, "unnumbered": True}
