"""The alignment and the width of a table's columns, for every format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

from lxml.html import HtmlElement

from kmeans_lab.export.reading.markup import CHINESE
from kmeans_lab.export.writing.pictures import FULL_WIDTH

LINE, PADDING = 98, 3  # characters across a page, and between two columns
SMALLEST_PICTURE = 6  # characters


def arrange(table: HtmlElement, formula_width: Callable[[HtmlElement], float]) -> None:
    """Set numbers flush right, and note each column's share of the line in `data-shares`.

    If text must wrap, each column gets its longest word, and a share of the rest that follows its
    need, as in a browser. `data-wraps` says that the table is too wide to be left to itself.
    """
    columns: dict[int, list[HtmlElement]] = defaultdict(list)
    for number, cell in _cells(table):
        if cell.get("colspan", "1") != "1":
            cell.set("align", cell.get("align", "center"))
        for spanned in range(number, number + int(cell.get("colspan", 1))):
            columns[spanned] += [cell] if cell.get("colspan", "1") == "1" else []
    if not columns:
        return
    needs = []
    for number in range(max(columns) + 1):
        cells = columns[number]
        body = "\n".join(
            c.text_content() for c in cells if c.getparent().getparent().tag != "thead"
        )
        is_numeric = re.search(r"\d", body) and not re.search(
            f"(?!NaN)[a-zA-Z]{{3}}|[{CHINESE}]", body
        )
        for cell in cells:
            cell.set("align", cell.get("align") or ("right" if is_numeric else "left"))
        sizes = [_need(cell, formula_width) for cell in cells] or [(0, 0)]
        needs.append([max(size) + PADDING for size in zip(*sizes, strict=True)])

    least, most = map(sum, zip(*needs, strict=True))
    if least < LINE < most:
        stretch = (LINE - least) / (most - least)
        shares = [(word + (line - word) * stretch) / LINE for word, line in needs]
    else:
        shares = [(word if most > LINE else line) / max(LINE, least) for word, line in needs]
    table.set("data-shares", " ".join(f"{share:.4f}" for share in shares))
    if (least < LINE and most > 1.2 * LINE) or table.find(".//img") is not None:
        table.set("data-wraps", "yes")
    for number, share in enumerate(shares):
        for picture in (picture for cell in columns[number] for picture in cell.iter("img")):
            room = max(share - PADDING / LINE, share / 2) * FULL_WIDTH
            picture.set("width", f"{min(float(picture.get('width')), room):.0f}")


def _cells(table: HtmlElement) -> Iterator[tuple[int, HtmlElement]]:
    """Each cell with the number of its first column."""
    busy_until: dict[int, int] = {}
    for row_number, row in enumerate(table.xpath("tr | */tr")):
        column = 0
        for cell in row.xpath("td | th"):
            while busy_until.get(column, 0) > row_number:
                column += 1
            yield column, cell
            for _ in range(int(cell.get("colspan", 1))):
                busy_until[column] = row_number + int(cell.get("rowspan", 1))
                column += 1


def _need(cell: HtmlElement, formula_width: Callable[[HtmlElement], float]) -> tuple[float, float]:
    """The width of its longest word, and of all of it on one line, in average characters."""
    text = "".join(
        cell.xpath(".//text()[not(parent::*[@data-formula])]") if len(cell) else [cell.text or ""]
    )
    words = [_length(word) for word in re.findall(f"[{CHINESE}]{{1,3}}|[^ \n{CHINESE}]+", text)]
    formulas = [2.1 * formula_width(node) for node in cell.iterfind(".//*[@data-formula]")]
    pictures = [float(picture.get("width")) * LINE / FULL_WIDTH for picture in cell.iter("img")]
    least = max([0, *words, *formulas, *(min(width, SMALLEST_PICTURE) for width in pictures)])
    if cell.find(".//code") is not None:
        least *= 1.4  # Its letters are wider.
    return least, max(least, _length(" ".join(text.split())) + sum(formulas) + sum(pictures))


def _length(text: str) -> float:
    wide, capitals = (len(re.findall(f"[{letters}]", text)) for letters in (CHINESE, "A-Z%"))
    return len(text) + 1.1 * wide + 0.4 * capitals
