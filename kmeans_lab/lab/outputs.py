"""What a notebook shows, tagged so that the exporter can number it, caption it or leave it out."""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from kmeans_lab.locale import _

if TYPE_CHECKING:
    import pandas as pd

KEY = "kmeans_lab"
type Formats = Mapping[str, str | Callable[[Any], str]]
# A dash, or one number, perhaps with a short unit and a remark: "0.25 ms", "+0.4 (−0.2 to 1.1)".
_NUMBER = re.compile(r"–|[+−-]?\d[\d,.]*(e[+−-]\d+)?( ?[^\d\s]{1,3})?( [(\[±].*)?")


def show(bundle: dict[str, Any], kind: str, *, width: int | None = None, **facts: Any) -> None:
    """Display a MIME bundle with its tag. `width` is a picture's width on screen, in pixels."""
    from IPython.display import display  # Late: the exporter needs only the tags.

    metadata: dict[str, Any] = {KEY: {"kind": kind, **facts}}
    if width:
        metadata["image/png"] = {"width": width}
    display(bundle, raw=True, metadata=metadata)


def show_markdown(text: str, kind: str, **facts: Any) -> None:
    show({"text/markdown": text, "text/plain": text}, kind, **facts)


def show_caption(caption: str, name: str | None = None) -> None:
    """With a name, `[Figure](#name)` links to it in Jupyter."""
    anchor = f'<a id="{escape(name)}"></a>' if name else ""
    show_markdown(f"> {anchor}{caption}", "caption")


def table_html(frame: "pd.DataFrame", formats: Formats | None = None) -> str:
    """A plain table of escaped text. The row names come first, unless they just count from 0."""
    index = frame.index
    named = any(index.names) or list(index) != list(range(len(index)))
    row_names = [(name or "", index.get_level_values(n)) for n, name in enumerate(index.names)]
    columns = []
    for label, values in [*(row_names if named else []), *frame.items()]:
        name = " ".join(map(str, label)) if isinstance(label, tuple) else label
        style = (formats or {}).get(str(name))
        cells = [
            "–" if missing else _format(value, style)
            for value, missing in zip(values.tolist(), values.isna(), strict=True)
        ]
        is_numeric = all(map(_NUMBER.fullmatch, cells))
        side = f'style="text-align: {"right" if is_numeric else "left"}"'
        header = f"<th {side}>{escape(str(name))}</th>"
        columns.append([header, *(f"<td {side}>{escape(cell)}</td>" for cell in cells)])
    head, *body = (f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    return "\n".join(["<table>", f"<thead>{head}</thead>", "<tbody>", *body, "</tbody></table>"])


def _format(value: Any, style: str | Callable[[Any], str] | None) -> str:
    if callable(style):
        return style(value)
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if not isinstance(value, Real):
        return (style or "{}").format(value)
    number: Any = value
    default = (
        "{}" if isinstance(value, Integral) else "{:,.0f}" if abs(number) >= 1000 else "{:.3g}"
    )
    return (style or default).format(value).replace("-", "−")


def tagged(notebook: Mapping[str, Any], kind: str) -> Iterator[tuple[dict[str, Any], str]]:
    """The tag and the Markdown of each saved output of this kind."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            tag = output.get("metadata", {}).get(KEY, {})
            if tag.get("kind") == kind:
                yield tag, "".join(output["data"].get("text/markdown", ""))
