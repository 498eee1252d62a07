"""The cells of a CSV file as a table. pandas parses them."""

import codecs
import re
import warnings
from io import BytesIO, TextIOWrapper
from unicodedata import normalize

import numpy as np
import pandas as pd
import webencodings

from kmeans_lab.datasets.errors import BadFile, Question, check_size, parsing
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.layout import MISSING, NUMBER, Layout, ask_decimal, find_layout
from kmeans_lab.datasets.table import Table
from kmeans_lab.datasets.values import are_missing, compact

SAMPLE_CHARACTERS, SAMPLE_LINES = 2**17, 30
MAX_COLUMNS, MAX_CELLS = 100_000, 200_000_000
PLAIN = re.compile(r"|-?(?!0\d)\d{1,15}([.,]\d+)?([eE][-+]?\d+)?")  # 007 and long ids are not
TRUTHS = {"TRUE": "1", "True": "1", "true": "1", "FALSE": "0", "False": "0", "false": "0"}
TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average|合计|总计|小计|平均值?):?")


def decoded(content: bytes, said: Keywords) -> str:
    """The text, in the encoding that its byte-order mark gives, else the user's, else UTF-8."""
    name = said.encoding or "utf-8"
    try:
        encoding = webencodings.Encoding(name, codecs.lookup(name))
        return str(webencodings.decode(content, encoding, errors="strict")[0])
    except (UnicodeError, LookupError) as error:
        doubt = f"it is not a MATLAB, IDX, NumPy or Excel file, nor text in {name}"
        places = {"gbk": "if it was saved in China", "cp1252": "if in Western Europe or America"}
        choices = {case: {"encoding": other} for other, case in places.items()}
        raise (BadFile(doubt) if said.encoding else Question(doubt, choices)) from error


def read_sheet(content: str, said: Keywords, separator: str | None = None) -> Table:
    """Every row below the header that is not empty."""
    if "\0" in content:
        raise BadFile("it holds zero bytes. If it is a table, save it again as CSV in UTF-8")
    text = TextIOWrapper(BytesIO(content.encode()), "utf-8")
    lines = text.readlines(SAMPLE_CHARACTERS)
    lines += [text.readline() for _ in range(SAMPLE_LINES - len(lines))]
    layout = find_layout(lines, said, separator)
    width = max(layout.width, *map(len, layout.sample))
    check_size(width, MAX_COLUMNS, "columns")
    check_size(width * (content.count("\n") or content.count("\r")), MAX_CELLS, "cells")
    text.seek(0)
    cells = _read_cells(text, layout, width)

    numbers, typed, names, header = [], {}, {}, dict(enumerate(layout.names or []))
    has_value = np.zeros(len(cells), bool)
    for column, values in cells.items():
        if values.dtype.kind in "iuf" and values.notna().any():
            numbers.append(compact(values.to_numpy()))
        else:
            parsed, typed[column] = _parsed(values, layout.decimal)
            numbers.append(parsed)
        has_value |= (filled := ~are_missing(typed.get(column, numbers[-1])))
        if filled.any() and column >= layout.width:
            line = filled.argmax() + layout.rows_above + 1
            raise BadFile(f"row {line:,} has more cells than the {layout.width:,} of the others")
        if header.get(column) or filled.any():
            names[column] = header.get(column, "")
    rows, matrix = np.flatnonzero(has_value), np.array(numbers).T
    if not len(rows):
        raise BadFile("it holds no values")
    typed = {column: typed[column][rows] for column in typed if column in names}
    matrix = matrix if has_value.all() else matrix[rows]
    _check_totals(table := Table(matrix, names, typed, rows + layout.rows_above + 1))
    return table


def _read_cells(text: TextIOWrapper, layout: Layout, width: int) -> pd.DataFrame:
    as_text = {
        c for row in layout.sample for c, cell in enumerate(row) if not PLAIN.fullmatch(cell)
    }
    with parsing(), warnings.catch_warnings(action="ignore"):  # the table names a faulty cell
        return pd.read_csv(
            text,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal or ".",
            names=range(width),
            dtype=dict.fromkeys(as_text, object) or None,
            skiprows=layout.rows_above,
            skip_blank_lines=False,  # so that rows keep their numbers
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
        )


def _parsed(column: pd.Series, decimal: str | None) -> tuple[np.ndarray, np.ndarray]:
    """A column that pandas left as text: its numbers, and its text with missing values empty."""
    codes, distinct = pd.factorize(column.to_numpy(object, na_value=""))
    mark, other = (",", ".") if decimal == "," else (".", ",")
    cells = [c.strip() if isinstance(c, str) else str(c).replace(".", mark) for c in distinct]
    missing = set(filter(MISSING.fullmatch, cells))
    if all(len(cell) == 2 and cell.isupper() for cell in cells) and len(cells) > 1:
        missing -= {"NA"}  # among codes such as EU, it is one more
    text = np.array(["" if cell in missing else normalize("NFC", cell) for cell in cells], object)
    group = f"[{other}'’ \xa0\u202f]"
    grouped = re.compile(rf"[-+−]?[1-9]\d{{0,2}}({group}\d{{3}})+([{mark}]\d*)?")
    spelling, bare = str.maketrans(f"−{mark}{other}", "-.,"), {}
    for cell in filter(NUMBER.fullmatch, cells):
        if decimal is None and "," in cell:
            raise ask_decimal(cell)
        ungrouped = re.sub(group, "", cell) if grouped.fullmatch(cell) else cell
        bare[cell] = ungrouped.translate(spelling)
    numbers = pd.to_numeric(pd.Series(bare | TRUTHS, dtype=object), errors="coerce")
    return numbers.reindex(cells).to_numpy(float)[codes], text[codes]


def _check_totals(table: Table) -> None:
    """A row of totals would pass for one more point."""
    last, marked = len(table.numbers) - 1, []
    for column, cells in table.text.items():
        for word in filter(TOTAL.fullmatch, set(cells)):
            if (row := int((cells == word).argmax())) > last - 3 or word in ("Subtotal", "小计"):
                marked.append((row, column))
    if last > 3 and table.numbers.dtype != np.uint8:
        are_sums = np.isclose(table.numbers[-1], table.numbers[:-1].sum(axis=0))
        are_sums &= np.count_nonzero(table.numbers[-50:], axis=0) > 4
        if 2 * are_sums.sum() > np.isfinite(table.numbers[-1]).sum():
            marked.append((last, int(are_sums.argmax())))
    if marked:
        raise BadFile(f"{table.locate(*marked[0])}: that row sums up others. Delete it")
