"""Numbers as a reader sees them, in `%%say` cells, captions, tables and figures."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, SupportsFloat

from kmeans_lab.locale import _

MISSING = "–"


def number(value: SupportsFloat, digits: int = 0) -> str:
    """60,000, or with `digits` after the point, −0.62."""
    if not math.isfinite(value):
        return MISSING
    return f"{float(value):z,.{digits}f}".replace("-", "−")


def percent(fraction: SupportsFloat, digits: int = 1) -> str:
    """0.586 as 58.6%."""
    return (
        f"{float(fraction):z.{digits}%}".replace("-", "−") if math.isfinite(fraction) else MISSING
    )


def points(gap: SupportsFloat, digits: int = 1) -> str:
    """The size of a gap between two accuracies, in points: −0.047 as 4.7."""
    return number(100 * abs(float(gap)), digits)


def signed(gap: SupportsFloat, digits: int = 1) -> str:
    """A gap in points, with its sign: +4.7 or −4.7."""
    text = number(100 * float(gap), digits)
    return f"+{text}" if float(gap) > 0 and text.strip("0.") else text


def amount(value: SupportsFloat) -> str:
    """An objective on any scale, with enough figures to tell runs apart."""
    size = float(value)
    if 0 < size < 1e3:
        return f"{size:#.5g}"
    return number(size, 1 if 1e3 <= size < 1e6 else 0)


def duration(seconds: SupportsFloat) -> str:
    """A time in a fitting unit, to about two figures: 0.42 ms, 38 ms, 4.1 s."""
    if not math.isfinite(seconds):
        return MISSING
    time, unit = (float(seconds), "s") if float(seconds) >= 1 else (1000 * float(seconds), "ms")
    return f"{time:,.0f} {unit}" if time >= 10 else f"{time:z.2g} {unit}"


def span(values: Iterable[Any], style: str = "number", *digits: int) -> str:
    """The range of some results: "53% to 62%", or "53%" if they are all alike."""
    results = list(values)
    low, high = (STYLES[style](end(results), *digits) for end in (min, max))
    return low if low == high else _("{low} to {high}").format(low=low, high=high)


def interval(estimate: Any, style: str = "number", *digits: int) -> str:
    """An estimate's interval: "95% interval 1.9 to 4.3". Its ends keep their signs."""
    ends = [estimate.low, estimate.high]
    if not all(map(math.isfinite, [estimate.value, *ends])):
        return _("too little data for an interval")
    if style == "points":
        ends, style, digits = [100 * end for end in ends], "number", digits or (1,)
    low, high = (STYLES[style](end, *digits) for end in ends)
    return _("95% interval {low} to {high}").format(low=low, high=high)


def listing(items: Iterable[object], nothing: str | None = None) -> str:
    """Items as in a sentence: "3, 5 and 8"."""
    *others, last = [str(item) for item in items] or [_("none") if nothing is None else nothing]
    if not others:
        return last
    return _("{others} and {last}").format(others=_(", ").join(others), last=last)


def plain(text: object) -> str:
    """Any value as text that is safe from being read as Markdown, HTML or a formula."""
    one_line = " ".join(str(text).split())
    escaped = re.sub(r"[\\`*_\[\]<>$&#~^|@]", lambda mark: f"&#{ord(mark[0])};", one_line)
    # MathJax looks for $ and \ in the finished page, but never across an element.
    return re.sub("&#36;|&#92;", r"<span>\g<0></span>", escaped)


STYLES: dict[str, Callable[..., str]] = {
    style.__name__: style for style in (number, percent, points, signed, amount, duration)
}
FILTERS = dict(STYLES)
FILTERS.update(span=span, interval=interval, listing=listing)
