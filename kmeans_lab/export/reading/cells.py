"""What one cell shows in Jupyter, as pieces: headings, text, code, figures, tables and so on."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from itertools import groupby
from pathlib import Path
from typing import Any

from lxml.html import HtmlElement

from kmeans_lab.export.reading.markup import (
    HEADINGS,
    element,
    from_html,
    from_markdown,
    live_note,
    one_line,
)
from kmeans_lab.export.reading.notebook import WIDGET, logged, mark

PICTURES = [f"image/{name}" for name in ("svg+xml", "png", "jpeg", "gif", "webp", "bmp")]
INTERACTIVE = re.compile(r"<(script|input|iframe|video|audio|canvas)\b", re.I)
# What a plotting call returns, such as [<matplotlib.lines.Line2D at 0x7f>].
PLOT_ECHO = re.compile(r"<(matplotlib|seaborn|Axes|Figure size|\w+Container)|^\[?Text\(")
ANSI = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


@dataclass
class Piece:
    """A part of the report, as blocks of HTML inside a `<div>`.

    Its kind is heading, prose, code, template or output, or else what the lab noted on its output.
    """

    kind: str
    html: HtmlElement
    tag: dict[str, Any] = field(default_factory=dict)  # what the lab noted, such as the caption
    text: str = ""  # the Markdown of a finding, or the source of code
    attachments: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    notebook: Path | None = None
    cell: int | None = None
    place: str = "the report"  # for messages
    slide: str | bool = False  # a headline, or True if its cell is tagged as a slide
    reported: bool = True  # False if it is only there for the slides
    remark: str = ""  # for its author, on the terminal
    headline: HtmlElement | None = None  # the words of `slide`, as a paragraph

    def __post_init__(self) -> None:
        if isinstance(self.slide, str) and self.headline is None:
            self.headline = element("p", *one_line(self.slide))

    @property
    def level(self) -> int:
        """A heading's level from 1, and 0 for anything else."""
        return int(self.html[0].tag[1]) if self.kind == "heading" else 0

    @property
    def trees(self) -> list[HtmlElement]:
        return [self.html] if self.headline is None else [self.html, self.headline]

    @property
    def words(self) -> str:
        return " ".join(self.html.text_content().split())


def block(kind: str, *blocks: HtmlElement, **facts: Any) -> Piece:
    return Piece(kind, element("div", *blocks), **facts)


def heading(level: int, title: str) -> Piece:
    return block("heading", element(f"h{level}", title))


def code(source: str, shown: bool) -> Piece:
    listing = element("pre", source, **{"data-syntax": "python"})
    return block("code", element("div", listing, style="cell" + " shown" * shown), text=source)


def from_cell(cell: Mapping[str, Any], show_code: bool) -> Iterator[Piece]:
    source = cell["source"]
    if cell["cell_type"] == "markdown":
        for piece in _split(from_markdown(source), "prose"):
            yield replace(piece, attachments=cell.get("attachments") or {})
    elif cell["cell_type"] == "raw":
        yield from _printed(source)
    elif source.strip():
        is_template = source.lstrip().startswith("%%say")  # Its source is its paragraph over again.
        yield block("template") if is_template else code(source.strip("\n"), show_code)
        outputs = [output for output in cell["outputs"] if WIDGET not in output.get("data", {})]
        for is_stream, run in groupby(outputs, lambda output: "text" in output):
            if is_stream:  # Jupyter delivers printed text in arbitrary chunks.
                yield from _printed("".join(map(_streamed, run)))
            else:
                yield from (piece for output in run for piece in _from_output(output))


def _split(tree: HtmlElement, kind: str) -> Iterator[Piece]:
    """A piece for each heading, and one for what stands between two."""
    for is_heading, blocks in groupby(list(tree), lambda node: node.tag in HEADINGS):
        if is_heading:
            yield from (block("heading", title) for title in blocks)
        else:
            yield block(kind, *blocks)


def _streamed(output: Mapping[str, Any]) -> str:
    return logged(output["text"]) if output["name"] == "stderr" else output["text"]


def _printed(text: str) -> Iterator[Piece]:
    lines = ANSI.sub("", text).replace("\r\n", "\n").split("\n")
    shown = "\n".join(line.rstrip("\r").rpartition("\r")[2].expandtabs() for line in lines)
    if shown.strip():
        yield block("output", element("pre", shown.strip("\n"), style="printed"))


def _from_output(output: Mapping[str, Any]) -> Iterator[Piece]:
    data, tag = output.get("data", {}), mark(output)
    kind, text = tag.get("kind"), data.get("text/markdown", "")
    if output["output_type"] == "error":
        yield from _printed(f"{output['ename']}: {output['evalue']}")
    elif kind in ("setup", "abstract", "finding", "findings", "references"):
        yield block(kind, tag=tag, text=text)  # document.py words these.
    elif kind == "script":
        yield block(kind, text=data["application/javascript"])
    elif kind == "check":
        lines = [element("pre", tag["message"], style="printed")]
        yield block(kind, *(lines if tag["status"] != "untried" else []), tag=tag)
    elif kind in ("figure", "player", "table"):
        yield _exhibit(output)
    elif kind == "prose":
        yield from _split(from_markdown(text), kind)
    elif kind not in ("caption", "note"):
        yield from _from_display(output)


def _exhibit(output: Mapping[str, Any]) -> Piece:
    data, tag = output["data"], mark(output)
    caption = one_line(tag.get("caption") or "")
    if tag["kind"] == "table":
        grid = from_html(data["text/html"])
        whole = element("div", element("div", *caption, style="caption"), *grid, style="table")
        return block("table", whole, tag=tag, slide=tag.get("slide") or False)
    still = _picture(output)
    whole = element("figure", still.html[0][0], element("figcaption", *caption))
    whole[0].set("alt", whole[1].text_content())
    return replace(
        still,
        kind="figure",
        html=element("div", whole),
        tag=tag,
        text=data.get("text/html", ""),  # the player, in a notebook of format 1
        slide=tag.get("slide") or False,
    )


def _picture(output: Mapping[str, Any]) -> Piece:
    kind = next(kind for kind in PICTURES if kind in output["data"])
    asked = output["metadata"] | output["metadata"].get(kind, {})
    size = {side: str(asked[side]) for side in ("width", "height") if asked.get(side)}
    picture = element("p", element("img", src="attachment:output", **size))
    return block("output", picture, attachments={"output": {kind: output["data"][kind]}})


def _from_display(output: Mapping[str, Any]) -> Iterator[Piece]:
    """The richest form of an output that a page can show, in Jupyter's order."""
    data = output.get("data", {})
    page, plain = data.get("text/html", ""), data.get("text/plain", "")
    is_live = bool(INTERACTIVE.search(page))
    programs = [kind for kind in data if kind.startswith("application/")]
    if page and not is_live:
        yield from _split(from_html(page), "output")
    elif "text/markdown" in data:
        yield from _split(from_markdown(data["text/markdown"]), "output")
    elif "text/latex" in data:
        yield block("output", *from_html(f"<p>{escape(data['text/latex'])}</p>"))
    elif any(kind in data for kind in PICTURES):
        yield _picture(output)
    elif "application/json" in data:
        yield from _printed(json.dumps(data["application/json"], indent=1, ensure_ascii=False))
    elif is_live or programs:
        # Its text may say as much, as for a scikit-learn model, or only name the object.
        if not programs and plain and not plain.startswith("<"):
            yield from _printed(plain)
        else:
            rest = [part for part in from_html(page) if part.text_content().strip()]
            notes = any(part.find_class("note") for part in rest)
            yield block("output", *rest, *([] if notes else [element("p", live_note("an output"))]))
    elif not PLOT_ECHO.search(plain):
        yield from _printed(plain)
