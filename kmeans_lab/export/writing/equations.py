"""MathJax's MathML as Word's own equations.

pandoc would go by way of TeX, and lose spaces, boxes and long bars. LibreOffice reads the result
as a program of its own, and takes a bracket or a sign with no operand for a mistake, unless it is
marked as literal.
"""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape

from lxml import etree
from lxml.etree import _Element as Node
from PIL import ImageColor

ACCENTS = dict(
    zip("^~→¯˙¨ˇ˘´`", "\u0302\u0303\u20d7\u0305\u0307\u0308\u030c\u0306\u0301\u0300", strict=True)
)
BINARY = {*"=+−×⋅÷±<>≤≥≠≈∈∉⊂⊆∪∩"}
BIG = {*"∑∏∐∫∬∭∮"}
FENCES = {*"()[]{}⟨⟩|‖∥⌊⌋⌈⌉", ""}
ALPHABETS = {"bold", "bold-italic", "double-struck", "script", "fraktur", "sans-serif", "monospace"}
STRIKES = {
    "horizontalstrike": "strikeH",
    "updiagonalstrike": "strikeBLTR",
    "downdiagonalstrike": "strikeTLBR",
}
SPACES = {"\u2003": 1, "\u2002": 1 / 2, "\u2009": 1 / 6}  # in em
UNITS = {"em": 1, "ex": 0.44, "mu": 1 / 18, "pt": 0.1, "px": 0.06, "mm": 0.28, "cm": 2.8, "in": 7.2}
APPLIES = "\u2061"  # an invisible sign, after the name of a function
LITERAL, TEXT = "<m:lit/>", "<m:nor/>"
NOTHING = "<m:r><m:rPr><m:lit/></m:rPr><m:t>\u200b</m:t></m:r>"  # An empty place would show a box.


def equation(mathml: str) -> str:
    root = etree.fromstring(re.sub(' xmlns="[^"]*"', "", mathml, count=1))
    is_display = root.get("display") == "block"
    whole = f"<m:oMath>{Writer(is_display).row(list(root)) or NOTHING}</m:oMath>"
    return f"<m:oMathPara>{whole}</m:oMathPara>" if is_display else whole


def _tag(name: str, settings: Mapping[str, object] | None = None, /, **parts: str) -> str:
    values = "".join(
        f'<m:{key} m:val="{escape(str(value))}"/>' for key, value in (settings or {}).items()
    )
    inside = "".join(f"<m:{key}>{part or NOTHING}</m:{key}>" for key, part in parts.items())
    return f"<m:{name}><m:{name}Pr>{values}</m:{name}Pr>{inside}</m:{name}>"


def _core(node: Node) -> Node:
    """A node without the groups that hold nothing else."""
    while node.tag in ("mrow", "mstyle") and len(node) == 1:
        node = node[0]
    return node


def _sign(node: Node) -> str | None:
    return _core(node).text or "" if _core(node).tag == "mo" else None


def _letter(character: str, alphabet: str) -> str:
    """Unicode's own character for a letter in one of the ALPHABETS, such as ℝ."""
    name = re.sub("LATIN |GREEK | LETTER", "", unicodedata.name(character, ""))
    alphabet = alphabet.replace("bold-", "bold ")
    older = "black-letter" if alphabet == "fraktur" else alphabet
    for prefix in (f"mathematical {alphabet}", older, f"mathematical {alphabet.split()[0]}"):
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix} {name}")
    return character


@dataclass(frozen=True)
class Writer:
    is_display: bool
    colour: str = ""

    def row(self, nodes: list[Node]) -> str:
        nodes = [node for node in nodes if node.text != APPLIES]
        parts: list[str] = []
        for index, node in enumerate(nodes):
            base = node[0] if node.tag.startswith(("msu", "munder", "mover")) else node
            if _sign(base) in BIG:
                return "".join(parts) + self._big(node, base, nodes[index + 1 :])
            neighbours = [
                _sign(other) for other in nodes[max(index - 1, 0) : index + 2] if other is not node
            ]
            is_between = len(neighbours) == 2 and BINARY.isdisjoint(neighbours)
            parts.append(
                self._run(_sign(node) or "")
                if _sign(node) in BINARY and is_between
                else self.part(node)
            )
            is_name = base.tag in ("mi", "mo") and re.fullmatch("[a-z]{2,}", base.text or "")
            if (is_name or base.get("data-mjx-texclass") == "OP") and node is not nodes[-1]:
                parts.append(self._run("\u2009", TEXT))
        return "".join(parts)

    def part(self, node: Node) -> str:
        with suppress(ValueError):
            ink = "{:02X}{:02X}{:02X}".format(*ImageColor.getrgb(node.get("mathcolor", "")))
            self = replace(self, colour=ink)
        if node.get("displaystyle"):
            self = replace(self, is_display=node.get("displaystyle") == "true")
        match node.tag, list(node):
            case "mi" | "mn" | "mo" | "mtext" | "ms", _:
                return self._token(node)
            case "mspace", _:
                return self._space(node.get("width", ""))
            case "mfrac", [above, below]:
                kind = "noBar" if node.get("linethickness") in ("0", "0pt", "0em") else "bar"
                return _tag("f", {"type": kind}, num=self.part(above), den=self.part(below))
            case "msqrt", children:
                return _tag("rad", {"degHide": 1}, deg="", e=self.row(children))
            case "mroot", [base, degree]:
                return _tag("rad", deg=self.part(degree), e=self.part(base))
            case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover", [base, *_]:
                return self._scripts(node, base)
            case "mmultiscripts", [base, *scripts]:
                return self._multiscripts(base, scripts)
            case "mtable", rows:
                return self._table(node, rows)
            case "menclose", children:
                struck = [way for name, way in STRIKES.items() if name in node.get("notation", "")]
                sides = ["hideTop", "hideBot", "hideLeft", "hideRight"] if struck else []
                return _tag("borderBox", dict.fromkeys(sides + struck, 1), e=self.row(children))
            case "mphantom", children:
                return _tag("phant", {"show": 0}, e=self.row(children))
            case "mrow", [first, *inside, last] if {_sign(first), _sign(last)} <= FENCES and (
                node.get("data-mjx-texclass") == "INNER" or [n.tag for n in inside] == ["mfrac"]
            ):
                left, right = ((_sign(side) or "").replace("∥", "‖") for side in (first, last))
                return _tag("d", {"begChr": left, "endChr": right}, e=self.row(inside))
            case _, children:
                return self.row(children)
        raise AssertionError(node.tag)

    def _token(self, node: Node) -> str:
        text, variant = re.sub("[\u2061-\u2064]", "", node.text or ""), node.get("mathvariant", "")
        if not text:
            return NOTHING
        if variant in ALPHABETS:
            return self._run("".join(_letter(each, variant) for each in text), LITERAL)
        is_variable = (
            node.tag == "mi" and len(text) == 1 and text < "\u2e80" and variant != "normal"
        )
        if node.tag == "mtext" or (text.isalpha() and not is_variable and variant != "italic"):
            return self._run(text, TEXT)
        is_plain = (len(text) == 1 and text.isalnum()) or text.replace(".", "", 1).isdecimal()
        return self._run(text, "" if is_plain else LITERAL)

    def _run(self, text: str, mark: str = "") -> str:
        look = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math" w:eastAsia="SimSun"/>'
        look += f'<w:color w:val="{self.colour}"/>' if self.colour else ""
        words = f'<m:t xml:space="preserve">{escape(text)}</m:t>'
        return f"<m:r><m:rPr>{mark}</m:rPr><w:rPr>{look}</w:rPr>{words}</m:r>" if text else ""

    def _space(self, width: str) -> str:
        length = re.fullmatch(r"(\d*\.?\d+)(\w+)", width)
        left, spaces = min(float(length[1]) * UNITS.get(length[2], 0), 40) if length else 0, ""
        for space, size in SPACES.items():
            count, left = divmod(left + 0.01, size)
            spaces += space * int(count)
        return self._run(spaces, TEXT)

    def _limits(self, node: Node, base: Node) -> tuple[dict[str, Node], bool]:
        """The scripts by their place, and whether they stand straight below and above the base."""
        places = {"msub": ["sub"], "munder": ["sub"], "msup": ["sup"], "mover": ["sup"]}
        scripts = dict(zip(places.get(node.tag, ["sub", "sup"]), node[1:], strict=False))
        default = "true" if _sign(base) in BIG else ""
        moves = (base.get("movablelimits") or _core(base).get("movablelimits", default)) == "true"
        return scripts, not node.tag.startswith("msu") and (self.is_display or not moves)

    def _big(self, node: Node, base: Node, following: list[Node]) -> str:
        scripts, is_stacked = self._limits(node, base) if node is not base else ({}, False)
        end = next((n for n, after in enumerate(following) if n and _sign(after) in BINARY), None)
        small = replace(self, is_display=False)
        settings = {"chr": _sign(base), "limLoc": "undOvr" if is_stacked else "subSup"}
        settings |= {f"{place}Hide": "1" for place in ("sub", "sup") if place not in scripts}
        limits = {
            place: small.part(scripts[place]) if place in scripts else ""
            for place in ("sub", "sup")
        }
        whole = _tag("nary", settings, **limits, e=self.row(following[:end]))
        return whole + (self.row([etree.Element("mi"), *following[end:]]) if end else "")

    def _scripts(self, node: Node, base: Node) -> str:
        scripts, is_stacked = self._limits(node, base)
        small, whole = replace(self, is_display=False), self.part(base)
        if not is_stacked:
            name = "s" + "".join(map(str.title, scripts))
            return _tag(name, e=whole, **{place: small.part(n) for place, n in scripts.items()})
        for place, script in scripts.items():
            sign, side = _sign(script), "top" if place == "sup" else "bot"
            if sign in ("―", "_"):
                whole = _tag("bar", {"pos": side}, e=whole)
            elif sign in ("⏞", "⏟"):
                settings = {"chr": sign, "pos": side, "vertJc": "bot" if side == "top" else "top"}
                whole = _tag("groupChr", settings, e=whole)
            elif sign in ACCENTS and side == "top":
                whole = _tag("acc", {"chr": ACCENTS[sign]}, e=whole)
            else:
                whole = _tag(
                    "limUpp" if side == "top" else "limLow", e=whole, lim=small.part(script)
                )
        return whole

    def _multiscripts(self, base: Node, scripts: list[Node]) -> str:
        whole, are_before = self.part(base), False
        while scripts:
            if scripts[0].tag == "mprescripts":
                scripts, are_before = scripts[1:], True
                continue
            (sub, sup), scripts = map(self.part, scripts[:2]), scripts[2:]
            if are_before:
                whole = _tag("sPre", sub=sub, sup=sup, e=whole)
            else:
                whole = _tag("sSubSup", e=whole, sub=sub, sup=sup)
        return whole

    def _table(self, table: Node, rows: list[Node]) -> str:
        width = max([1, *map(len, rows)])
        sides = table.get("columnalign", "").split() or ["center"]
        columns = "".join(
            f'<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="{side}"/></m:mcPr></m:mc>'
            for side in (sides + sides[-1:] * width)[:width]
        )
        is_aligned = table.get("columnspacing", "").startswith("0em")  # as by `&=`
        gap = '<m:cGpRule m:val="3"/><m:cGp m:val="60"/>' if is_aligned else ""
        cells = [[*map(self.part, row), *[""] * (width - len(row))] for row in rows or [[]]]
        lines = ("".join(f"<m:e>{cell or NOTHING}</m:e>" for cell in row) for row in cells)
        body = "".join(f"<m:mr>{line}</m:mr>" for line in lines)
        return f"<m:m><m:mPr>{gap}<m:mcs>{columns}</m:mcs></m:mPr>{body}</m:m>"
