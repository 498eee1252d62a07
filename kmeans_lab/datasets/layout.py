"""How a sheet is laid out: its separator, decimal mark and header, and where the data begins."""

import csv
import re
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import mode

from kmeans_lab.datasets.columns import INDEX_NAME, LABEL_NAME
from kmeans_lab.datasets.errors import BadFile, Question, parsing
from kmeans_lab.datasets.keywords import Keywords

NUMBER = re.compile(r"[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # or is it three decimals?
DECIMAL_COMMA = re.compile(r"-?\d+(,\d+)?")
MISSING = re.compile(r"\?|[nN]/[aA]|NA|<NA>|NULL|nan|NaN|#[A-Z/0]+[!?]?")
SURELY_NUMBERED = 8  # so many cells that count upwards are not data by chance

type Row = list[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str | None  # None if no number shows it
    names: Row | None
    rows_above: int  # titles, empty rows and the header
    width: int  # up to the last column in use
    sample: list[Row]  # the first rows of data, with any empty cells at their ends


def find_layout(lines: list[str], said: Keywords, separator: str | None) -> Layout:
    """Judge from the first lines of a file."""
    n_comments = len(list(takewhile(lambda line: line.startswith("# "), lines)))
    separator = separator or _separator(lines[n_comments:], said.decimal)
    records: list[Row] = [[]] * n_comments + _split(lines[n_comments:], separator)
    if n_comments:  # NumPy's savetxt writes its header as a comment
        last = _split([lines[n_comments - 1][2:]], separator)[0]
        first = _trimmed(next(filter(any, records), []))
        if len(_trimmed(last)) == len(first) and _numbers(first) and not _numbers(last):
            records[n_comments - 1] = last
    rows = {at: row for at, record in enumerate(records) if (row := _trimmed(record))}
    if not rows:
        raise BadFile("it is empty")
    width = mode(len(row) for row in reversed(rows.values()))
    top = next(at for at, row in rows.items() if _spans(row, width))
    below = [row for at, row in rows.items() if at > top]

    names = None
    if _is_header(rows[top], below) if said.header is None else said.header:
        names = [""] * (width - len(records[top])) + rows[top]  # R has no cell above row names
        width = max(width, len(names))
    else:  # with no header to end the titles, a short row above may be damaged data: keep it in
        top = min(at for at, row in rows.items() if at == top or _numbers(row))
    rows_above = top + (names is not None)
    data = [row for at, row in rows.items() if at >= rows_above]
    if not data:
        raise BadFile("it has a header but no rows")
    if separator == "," and names is None and said.decimal is None:
        _check_commas(data)
    decimal = said.decimal or _decimal({cell for row in data for cell in row}, separator)
    return Layout(separator, decimal, names, rows_above, width, records[rows_above:])


def _numbers(row: Row) -> Row:
    return list(filter(NUMBER.fullmatch, row))


def _split(lines: list[str], separator: str) -> list[Row]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    with parsing():
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def _trimmed(record: Row) -> Row:
    row = [cell.strip() for cell in record]
    while row and not row[-1]:
        row.pop()
    return row


def _separator(lines: list[str], decimal: str | None) -> str:
    """Commas come late, as they may be decimal marks. " " stands for any run of blanks."""
    lines = [re.sub(r'"[^"]*"', "text", line) for line in lines if line.strip()]
    numeric = [line.strip() for line in lines if re.match(r"\W*\d", line)]
    if decimal == "," and numeric and all(map(DECIMAL_COMMA.fullmatch, numeric)):
        return ";"  # there is one column
    found = [s for s in "\t;|," if 2 * sum(s in line for line in lines[-20:]) > len(lines[-20:])]
    if found[:1] == ["\t"]:  # a doubled tab is an empty cell, unless no row lacks a value
        spaced = [line for line in lines if _numbers(line.split())]
        is_full = all(len(line.split()) == len(spaced[0].split()) for line in spaced)
        is_ragged = len({line.count("\t") for line in spaced}) > 1
        return " " if is_full and is_ragged else "\t"
    return found[0] if found else " " if lines and len(_numbers(lines[-1].split())) > 1 else ","


def _check_commas(rows: list[Row]) -> None:
    """Two columns of whole numbers may be one column with decimal commas."""
    if all(DECIMAL_COMMA.fullmatch(",".join(row)) for row in rows):
        tails = [row[1] for row in rows if len(row) == 2]
        could_be_fixed = len(set(map(len, tails))) == 1
        if tails and (could_be_fixed or not any(tail.endswith("0") for tail in tails)):
            choices = {"for two columns": {"decimal": "."}, "for one": {"decimal": ","}}
            raise Question("its commas could divide two columns or start decimals", choices)


def _spans(row: Row, width: int) -> bool:
    """Is this row part of the table, and not a title above it?"""
    return len(row) >= width or (sum(map(bool, row)) == width - 1 >= 2 and not _numbers(row))


def _is_header(row: Row, below: list[Row]) -> bool:
    numbers, others = _numbers(row), {cell for other in below for cell in other}
    if any(LABEL_NAME.fullmatch(cell) or INDEX_NAME.fullmatch(cell) for cell in set(row) - others):
        return True
    if not numbers:
        is_like_data = any(
            MISSING.fullmatch(cell) or any(other[c : c + 1] == [cell] for other in below)
            for c, cell in enumerate(row)
            if cell
        )
        has_units = all(re.match(r"\W*\d(?!\d*x\d)", cell) for cell in row)  # such as 5 kg
        numbers_follow = any(map(_numbers, below[: 1 if len(row) == 1 else None]))
        return numbers_follow and not is_like_data and not has_units
    if {"0", "0.1", "0.9", "0.10"} <= set(row):
        doubt = "its first row is data that pandas took for a header. Read it with header=None"
        raise Question(doubt, {"to do without that row": {"header": True}})
    has_corner = row[0] not in {"", *numbers, *others}  # as in "dose, 1, 5, 10"
    rows_rise = below and all(_rises(_numbers(other)) for other in below[:3])
    if not has_corner and (rows_rise or not _rises(numbers)):
        return not row[0] and numbers == ["0"]
    counts_up = numbers in ([str(i + first) for i in range(len(numbers))] for first in (0, 1))
    has_decimals = len(row) > 2 and any("." in cell for cell in _numbers([*others]))
    is_from_pandas = numbers[0] == "0" and (has_decimals or not row[0])
    if counts_up and (len(numbers) >= SURELY_NUMBERED or is_from_pandas):
        return True
    choices = {"if it names the columns": {"header": True}, "if it is data": {"header": False}}
    raise Question(f"its first row ({', '.join(row[:5])}) could be a header or data", choices)


def _rises(numbers: Row) -> bool:
    """As the years, wavelengths or positions of a header do."""
    values = [float(cell) for cell in numbers if re.fullmatch(r"-?\d+(\.\d+)?", cell)]
    steps = {after - before for before, after in pairwise(values)}
    if len(values) < len(numbers) or not steps or min(steps) <= 0:
        return False
    are_years = all(value % 1 == 0 and 1900 <= value <= 2100 for value in values)
    return are_years or numbers == ["0", "1"] or len(values) >= (3 if len(steps) == 1 else 5)


def _decimal(cells: set[str], separator: str) -> str | None:
    marked = [cell for cell in _numbers(sorted(cells)) if re.search("[.,]", cell)]
    if clear := [cell for cell in marked if not THOUSANDS.fullmatch(cell)]:
        return mode(map(_decimal_mark_of, clear))
    if doubtful := [cell for cell in marked if "," in cell or separator == ";"]:
        raise ask_decimal(doubtful[0])
    return "." if marked else None


def ask_decimal(number: str) -> Question:
    choices = {f"if a half is 0{mark}5": {"decimal": mark} for mark in ".,"}
    return Question(f"the mark in {number} could start decimals or group thousands", choices)


def _decimal_mark_of(number: str) -> str:
    """The last mark, unless it is repeated and so groups the digits."""
    last = re.findall("[.,]", number)[-1]
    return last if number.count(last) == 1 else ",.".replace(last, "")
