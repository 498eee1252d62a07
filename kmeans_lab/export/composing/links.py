"""Links within the report: to figures and tables by name, to sections, and to the references."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from lxml.html import HtmlElement

from kmeans_lab import references
from kmeans_lab.export.reading.cells import Piece
from kmeans_lab.export.reading.markup import element, note, replace, weave
from kmeans_lab.locale import _

# A link with one of these as its text asks for a number. Any other keeps its words.
ASKS = {"figure": "figure", "fig.": "figure", "图": "figure", "": "figure"}
ASKS |= {"table": "table", "表": "table"}
LONGEST_ADDRESS = 8000  # that a PDF can link to


def link_citations(pieces: list[Piece]) -> list[str]:
    """Make each plain "Lloyd (1982)" a link, and return the ids of all the works that are cited."""

    def citations(words: str) -> Iterator[tuple[int, int, HtmlElement]]:
        for work, start, end in references.citations(words):
            yield start, end, element("a", words[start:end], href=f"#{work}")

    cited = set()
    for piece in pieces:
        if piece.kind not in ("heading", "code", "references"):
            outside = "self::a or self::code or self::pre or contains(@class, 'formula')"
            weave(piece.html, citations, outside)
        cited |= {link.get("href", "")[1:] for link in piece.html.iter("a")}
    return [work for work in references.WORKS if work in cited]


def resolve(pieces: list[Piece]) -> None:
    """Point each link at an id in the report, or leave just its words. Call after numbering."""
    targets: dict[tuple[Path | None, str], HtmlElement | None] = {}
    for piece in pieces:
        for name, target in _names(piece):
            for notebook in (piece.notebook, None):
                if targets.get((notebook, name)) is None:
                    targets[notebook, name] = target if piece.reported else None
    others = cache(lambda: _others({piece.notebook for piece in pieces if piece.notebook}))
    for piece in pieces:
        for link in list(piece.html.iter("a")):
            address = link.get("href", "")
            if re.match("(https?|mailto):", address, re.I) and len(address) < LONGEST_ADDRESS:
                continue
            file, _hash, name = unquote(address).partition("#")
            keys = [(piece.notebook, _slug(name)), (None, _slug(name)), (None, Path(file).name)]
            target = next((targets[key] for key in keys if targets.get(key) is not None), None)
            asks = ASKS.get(link.text_content().strip().lower()) if name else None
            if target is not None:
                link.set("href", f"#{target.get('id')}")
                if asks and target.get("data-label"):
                    link[:], link.text = [], target.get("data-label")
                continue
            is_left_out = any(key in targets for key in keys[:2])
            home = piece.notebook if is_left_out else _home(name, others()) if name else None
            if asks and home:
                replace(link, element("span", _elsewhere(asks, home, link)))
            elif name and not (file or home or is_left_out or name in references.WORKS):
                words = f"{link.text_content()} “{name}”?"
                replace(link, note(words, f"nothing in the report is called #{name}"))
            else:
                link.drop_tag()


def _names(piece: Piece) -> Iterator[tuple[str, HtmlElement | None]]:
    """What a link may call this piece or a part of it, with the element that it then leads to."""
    if piece.level:
        title = piece.html[0]
        number = "".join(span.text for span in title.find_class("number"))
        yield _slug(piece.words.removeprefix(number)), title
        if piece.notebook:
            yield piece.notebook.name, title
    elif piece.kind in ("figure", "table") and piece.tag.get("name"):
        yield _slug(piece.tag["name"]), piece.html[0]
    for anchor in piece.html.iterfind(".//*[@data-anchor]"):
        target = anchor if anchor.get("id") else piece.html[0] if piece.level else None
        yield _slug(anchor.attrib.pop("data-anchor")), target


def _slug(name: str) -> str:
    return "-".join(name.lower().split())


def _home(name: str, others: dict[Path, str]) -> Path | None:
    """A notebook that was left out, and whose code names such a figure or table."""
    quoted = re.compile(rf"""(\\"|'){re.escape(name)}\1""")
    return next((path for path, text in others.items() if quoted.search(text)), None)


def _others(exported: set[Path]) -> dict[Path, str]:
    texts = {}
    for folder in sorted({path.parent for path in exported}):
        for path in sorted(set(folder.glob("*.ipynb")) - exported):
            with suppress(OSError, ValueError):
                texts[path] = path.read_text(encoding="utf-8")
    return texts


def _elsewhere(kind: str, notebook: Path, link: HtmlElement) -> str:
    name = re.sub(r"(?<=^\d\d)_.*", "", notebook.stem)
    words = _("a table in notebook {name}") if kind == "table" else _("a figure in notebook {name}")
    before = "".join(link.xpath("preceding-sibling::text()")).rstrip()
    words = words.format(name=name)
    return words[0].upper() + words[1:] if before[-1:] in ".!?" else words
