"""Text as styled runs, for PowerPoint.

A formula within a line becomes text too: LibreOffice drops an equation that shares its box.
"""

import unicodedata
from collections.abc import Iterator
from typing import Any

from lxml import etree
from lxml.html import HtmlElement

type Run = tuple[str, frozenset[str]]  # words, and the tags that style them
RELATIONS = "=<>≤≥≈≠∈→+−×"
ACCENTS = {"¯": "\u0304", "―": "\u0304", "^": "\u0302", "~": "\u0303", "→": "\u20d7", "˙": "\u0307"}
SCRIPTS = {
    **dict.fromkeys(("msub", "munder"), ("sub",)),
    **dict.fromkeys(("msup", "mover"), ("sup",)),
    **dict.fromkeys(("msubsup", "munderover"), ("sub", "sup")),
}


def runs(
    node: HtmlElement, formulas: list[dict[str, Any]], styles: frozenset[str] = frozenset()
) -> Iterator[Run]:
    """All the text in an element, but for the lists nested in it."""
    if number := node.get("data-formula"):
        yield from _mathematics(etree.fromstring(formulas[int(number)]["mathml"]), styles)
        return
    styles |= {"strong" if "label" in node.classes else node.tag}
    yield "\v" if node.tag == "br" else (node.text or "").replace("\n", " "), styles
    for child in node:
        if child.tag not in ("ul", "ol"):
            yield from runs(child, formulas, styles)
        yield (child.tail or "").replace("\n", " "), styles


def _mathematics(node: etree._Element, styles: frozenset[str]) -> Iterator[Run]:
    tag, text = etree.QName(node).localname, (node.text or "").strip("\n\u2061\u2062")
    parts = [list(_mathematics(child, styles)) for child in node]
    words = ["".join(run[0] for run in part) for part in parts]
    if tag == "mi" and node.get("mathvariant") == "double-struck" and text in "CHNPQRZ":
        yield unicodedata.lookup(f"DOUBLE-STRUCK CAPITAL {text}"), styles
    elif tag == "mi":
        yield text, styles | {"em"} if len(text) == 1 and not node.get("mathvariant") else styles
    elif tag == "mo":
        is_between = text and text in RELATIONS and node.getprevious() is not None
        yield f"\u00a0{text}\u00a0" if is_between else ", " if text == "," else text, styles
    elif tag in ("mn", "mtext", "mspace"):
        yield text if tag != "mspace" else "\u2009", styles
    elif tag == "mover" and (accent := ACCENTS.get(words[1].strip())):
        yield from (("".join(c + accent for c in run), style) for run, style in parts[0])
    elif tag in SCRIPTS:
        yield from parts[0]
        for part, script in zip(parts[1:], SCRIPTS[tag], strict=True):
            yield from ((run.strip(), style | {script}) for run, style in part)
    elif tag == "mfrac" and node.get("linethickness") != "0":
        yield from [*_bracketed(parts[0], styles), ("/", styles), *_bracketed(parts[1], styles)]
    elif tag == "msqrt":
        yield from [("√", styles), *_bracketed(sum(parts, []), styles)]
    elif tag == "mroot":
        yield from [(words[1], styles | {"sup"}), ("√", styles), *_bracketed(parts[0], styles)]
    elif tag != "mphantom":
        between = {"mtable": "; ", "mtr": " ", "mfrac": "; "}.get(tag, "")
        for number, part in enumerate(parts):
            yield from [(between if number else "", styles), *part]


def _bracketed(part: list[Run], styles: frozenset[str]) -> list[Run]:
    is_simple = sum(bool(words) and not style & {"sub", "sup"} for words, style in part) == 1
    return part if is_simple else [("(", styles), *part, (")", styles)]
