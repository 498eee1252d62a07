"""Columns of numbers or text, from a sheet or an array."""

import re
from dataclasses import dataclass, field

import numpy as np

from kmeans_lab.datasets.errors import BadFile
from kmeans_lab.datasets.keywords import Column
from kmeans_lab.datasets.values import are_missing, is_whole


@dataclass(frozen=True)
class Table:
    """A column is known by its place in the file, from 0."""

    numbers: np.ndarray  # NaN where a cell holds no number
    names: dict[int, str]  # of every column in use; empty for one with no name
    text: dict[int, np.ndarray] = field(default_factory=dict)  # unless it is plain numbers
    lines: np.ndarray | None = None  # each row's number in the file, from 1
    sheet: str | None = None  # its name, if the workbook has others

    def key(self, column: int) -> Column:
        """How a keyword names it."""
        name = self.names[column]
        return name if name and [*self.names.values()].count(name) == 1 else column

    def find(self, key: Column) -> int:
        """The column that a keyword names."""
        place = key if isinstance(key, str) or key >= 0 else max(self.names) + 1 + key
        if len(found := [c for c, name in self.names.items() if place in (c, name)]) != 1:
            names = ", ".join(str(self.key(column)) for column in [*self.names][:12])
            raise BadFile(f"it has no column {key!r}, or several. Its columns start with {names}")
        return found[0]

    def describe(self, column: int) -> str:
        return f"column {column + 1}" + f" ({self.names[column]})" * bool(self.names[column])

    def locate(self, row: int, column: int) -> str:
        """A cell's place and content, for a message."""
        line, cell = row + 1 if self.lines is None else self.lines[row], self.cells(column)[row]
        content = (
            "is empty or missing" if cell == "" or cell != cell else f"holds {str(cell)[:40]!r}"
        )
        return f"row {line:,}, {self.describe(column)} {content}"

    def take(self, columns: list[int]) -> np.ndarray:
        """Those columns' numbers: a view, if they lie side by side."""
        is_run = columns == [*range(columns[0], columns[-1] + 1)]
        return self.numbers[:, columns[0] : columns[-1] + 1] if is_run else self.numbers[:, columns]

    def cells(self, column: int) -> np.ndarray:
        """The column as it was typed."""
        return self.text.get(column, self.numbers[:, column])

    def strays(self, column: int) -> np.ndarray:
        """Which cells hold something that is not a number."""
        return ~are_missing(self.cells(column)) & are_missing(self.numbers[:, column])

    def is_text(self, column: int) -> bool:
        return column in self.text and bool(are_missing(self.numbers[:, column]).all())

    def is_words(self, column: int) -> bool:
        """Text throughout, and not dates or numbers with a unit."""
        return self.is_text(column) and not any(
            map(re.compile(r"\W*\d").match, set(self.cells(column)))
        )

    def is_discrete(self, column: int) -> bool:
        values = self.numbers[:, column]
        return is_whole(values[~are_missing(values)])

    def all_differ(self, column: int) -> bool:
        for cells in self.cells(column)[:300], self.cells(column):  # most repeats show at once
            if len(set(filled := cells[~are_missing(cells)].tolist())) < len(filled):
                return False
        return len(filled) > 0.9 * len(self.numbers)

    def labels(self, columns: list[int]) -> np.ndarray:
        """One column as numbers if it all is, else as text. Or several, which are one-hot."""
        strays = self.strays(column := columns[0])
        if 0 < strays.mean() < 0.1:  # classes such as 0-9 and A-Z mix the two, but more evenly
            raise BadFile(f"{self.locate(int(strays.argmax()), column)} in place of a label")
        return self.text[column].astype(str) if strays.any() else self.take(columns)
