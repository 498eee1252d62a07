"""A sheet of an Excel workbook. openpyxl reads it, and from there it goes the way of a CSV file."""

import csv
import warnings
from dataclasses import replace
from io import StringIO
from typing import IO, Any

from openpyxl import load_workbook

from kmeans_lab.datasets.errors import BadFile, Question, check_size, parsing
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.layout import NUMBER
from kmeans_lab.datasets.sheet import read_sheet
from kmeans_lab.datasets.table import Table

MAX_BYTES, MAX_CELLS = 2**28, 10_000_000


def read_workbook(stream: IO[bytes], size: int, said: Keywords) -> Table:
    check_size(size, MAX_BYTES)
    with warnings.catch_warnings(
        action="ignore"
    ):  # about styles and extensions, which we do not read
        with parsing():
            sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()  # the stated size may be false, either way
        sheet = _pick(sheets, said)
        rows = _rows(sheet)
    text, mark = StringIO(), said.decimal or "."
    csv.writer(text).writerows(
        [repr(cell).replace(".", mark) if isinstance(cell, float) else cell for cell in row]
        for row in rows
    )
    table = read_sheet(text.getvalue(), said, separator=",")
    return replace(table, sheet=sheet.title) if len(sheets) > 1 else table


def _pick(sheets: list[Any], said: Keywords) -> Any:
    """The one sheet with rows of numbers, unless the user has named one."""
    if said.sheet is not None:
        found = [sheet for sheet in sheets if sheet.title == said.sheet]
    else:
        found = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        found = [sheet for sheet in found if len(found) == 1 or _has_numbers(sheet)] or found
    if not found:
        raise BadFile(f"it has no such sheet, but {', '.join(sheet.title for sheet in sheets)}")
    if len(found) > 1:
        choices = {f"to use {sheet.title}": {"sheet": sheet.title} for sheet in found}
        raise Question("several of its sheets could hold the data", choices)
    return found[0]


def _has_numbers(sheet: Any) -> bool:
    return sum(any(NUMBER.fullmatch(str(cell)) for cell in row) for row in _rows(sheet, 100)) > 1


def _rows(sheet: Any, at_most: int | None = None) -> list[tuple[Any, ...]]:
    rows, n_cells = [], 0
    with parsing():
        for row in sheet.iter_rows(max_row=at_most, values_only=True):
            check_size(n_cells := n_cells + len(row) + 1, MAX_CELLS, "cells")
            rows.append(row)
    return rows
