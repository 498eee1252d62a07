"""Labels that come in a file of their own."""

from pathlib import Path

import numpy as np

from kmeans_lab.datasets import formats
from kmeans_lab.datasets.columns import LABEL_NAME
from kmeans_lab.datasets.errors import BadFile
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.table import Table
from kmeans_lab.datasets.values import flat_labels
from kmeans_lab.datasets.variables import pick_labels


def read_labels(
    file: Path, said: Keywords, shape: tuple[int, ...], data: Table | None
) -> np.ndarray | None:
    """For data of that shape: one row, one column, perhaps beside an index, or one-hot."""
    table, _ = formats.read(file, Keywords(encoding=said.encoding, decimal=said.decimal or "."))
    if isinstance(table, dict):
        return None if (name := pick_labels(table, said)) is None else flat_labels(table[name])
    columns, m = [*table.names], len(table.numbers)
    if m == 1:
        return flat_labels(np.concatenate([table.labels([c]).ravel() for c in columns]))
    if len(columns) > 1 and table.all_differ(index := columns[0]) and m > 2:
        name, columns = table.names[index], columns[1:]
        theirs = (
            [data.cells(c) for c in data.names if name and data.names[c] == name] if data else []
        )
        if theirs and not np.array_equal(theirs[0], table.cells(index)):
            raise BadFile(f"its column {name} differs from the data's. Sort both files by it")
    named = [column for column in columns if LABEL_NAME.fullmatch(table.names[column])]
    labels = flat_labels(table.labels(named or columns))
    is_one_over = m - 1 in shape and m not in shape and not any(table.names.values())
    is_name = labels.dtype.kind == "U" and labels[0] not in labels[1:]
    is_pandas = labels[0] == 0 and data is not None and "0" in data.names.values()
    return labels[1:] if is_one_over and (said.header or is_name or is_pandas) else labels
