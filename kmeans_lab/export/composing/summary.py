"""What the report says of its notebooks as a whole: the abstract, the findings and the checks."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from lxml.html import HtmlElement

from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.markup import CHINESE, element, from_markdown
from kmeans_lab.formats import listing, plain
from kmeans_lab.locale import N_, _

# Notebooks of format 1 do not note their questions, nor the sizes that these would name.
FIRST_QUESTIONS = [
    "How well does k-means cluster a small sample?",
    "How well does it cluster a larger one?",
    "How many images can it cluster, and how well?",
]
VERDICTS = {"passed": N_("Passed"), "failed": N_("Failed"), "untried": N_("Not tried")}
# A sentence ends at a stop that is not in a formula, code, brackets, bold type or an abbreviation.
SENTENCE = re.compile(
    r"(?>\$.+?\$|`.+?`|\*\*.+?\*\*|\[.*?\]|\(.*?\)|（.*?）|\b(?:al|e\.g|i\.e|vs|cf|Fig|No)\.|.)*?"
    rf"(?:(?:[。！？]|[.!?](?=[”’\"']?(?:\s|[{CHINESE}])))[”’\"']?|$)",
    re.S,
)


def tags(pieces: Iterable[Piece], kind: str) -> list[dict[str, Any]]:
    return [piece.tag for piece in pieces if piece.kind == kind]


def abstract(pieces: list[Piece]) -> str:
    """The sentences written for it, then the first of each finding that has not opted out."""
    written = [piece.text for piece in pieces if piece.kind == "abstract"]
    findings = [p.text for p in pieces if p.kind == "finding" and p.tag.get("abstract", True)]
    firsts = [match[0] for text in findings if (match := SENTENCE.match(text))]
    if firsts and not written:
        data = _distinct(setup["data"] for setup in tags(pieces, "setup"))
        opening = _("We study k-means clustering by experiment on the images of {data}.")
        firsts = [opening.format(data=data), *firsts] if data else firsts
    return f"{joined(written)}\n\n{joined(firsts)}".strip()


def answers(pieces: list[Piece]) -> list[tuple[str, str]]:
    """Those of the lab's questions that these pieces answer, each with its answer in Markdown."""
    setups = tags(pieces, "setup")
    asked = next((setup["questions"] for setup in setups if "questions" in setup), FIRST_QUESTIONS)
    findings = [piece for piece in pieces if piece.kind == "finding"]
    return [
        (question, joined(texts))
        for number, question in enumerate(asked, 1)
        if (texts := [piece.text for piece in findings if piece.tag.get("answers") == number])
    ]


def findings(pieces: list[Piece]) -> str:
    """The answers to the lab's questions, then the other findings, in Markdown."""
    blocks = [f"<b>{question}</b> {answer}" for question, answer in answers(pieces)]
    others = [p for p in pieces if p.kind == "finding" and p.tag.get("answers") not in (1, 2, 3)]
    if others:
        blocks += [_("The experiments also showed:") if blocks else _("The experiments showed:")]
        blocks += ["\n".join("- " + piece.text.replace("\n", "\n  ") for piece in others)]
    return "\n\n".join(blocks)


def checks(pieces: list[Piece]) -> list[HtmlElement]:
    """A table of how each check ended when it was last called, for whoever marks the report."""
    last = {(p.notebook, p.tag["name"]): p.tag for p in pieces if p.kind == "check"}
    verdicts = {status: _(words) for status, words in VERDICTS.items()}
    rows = [
        [
            element("td", notebook.stem if notebook else "", align="left"),
            element("td", element("code", name), align="left"),
            element("td", verdicts[tag["status"]]),
            element("td", tag["message"].partition("\n")[0] if tag["status"] == "failed" else ""),
        ]
        for (notebook, name), tag in last.items()
    ]
    if not rows:
        return []
    header = [element("th", word) for word in (_("Notebook"), _("Check"), _("Result"), _("Why"))]
    width = 4 if any(row[3].text for row in rows) else 3
    head, *body = (element("tr", *row[:width]) for row in [header, *rows])
    return [element("table", element("thead", head), element("tbody", *body))]


def record(setups: list[dict[str, Any]]) -> list[HtmlElement]:
    """How and when the numbers were computed."""
    sizes = [_("small (a quick run)") if setup["quick"] else _("full") for setup in setups]
    times = sorted(datetime.fromisoformat(setup["time"]) for setup in setups if "time" in setup)
    first, last = (
        (f"{time:%Y-%m-%d %H:%M}" for time in (times[0], times[-1])) if times else ("", "")
    )
    when = first if first == last else _("{first} to {last}").format(first=first, last=last)
    versions = (" ".join(item) for setup in setups for item in setup["versions"].items())
    facts = {
        _("Data: {}."): _distinct(setup["data"] for setup in setups),
        _("Seed: {}."): _distinct(setup["seed"] for setup in setups),
        _("Sizes: {}."): _distinct(sizes),
        _("Software: {}."): _distinct(versions),
        _("Processor: {}."): _distinct(setup["processor"] for setup in setups),
        _("Run and timed: {}."): when,
    }
    sentences = joined(sentence.format(value) for sentence, value in facts.items() if value)
    title = _("How this report was computed.")
    return list(from_markdown(f"<b>{title}</b> {sentences}"))


def joined(sentences: Iterable[str]) -> str:
    """One paragraph. Chinese has no space after a full stop."""
    return re.sub("(?<=[。！？]) ", "", " ".join(sentences))


def _distinct(values: Iterable[object]) -> str:
    return listing(dict.fromkeys(map(plain, values)), nothing="")
