"""A user's own rows and clusters, on the screen and in a file. Both count from 1."""

import csv
from io import StringIO
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd

from kmeans_core import Run
from kmeans_lab.datasets import Dataset
from kmeans_lab.experiments.scores import contingency
from kmeans_lab.formats import number, percent
from kmeans_lab.locale import _

__all__ = ["cluster_sizes", "feature_names", "first_rows", "save_clusters"]

FORMULA_STARTS = ("=", "+", "-", "@")


def feature_names(data: Dataset) -> pd.Series:
    names = enumerate(data.feature_names or [""] * data.X.shape[1], start=1)
    return pd.Series([name or _("feature {n}").format(n=n) for n, name in names])


def first_rows(data: Dataset, n: int = 8) -> pd.DataFrame:
    """As they will be clustered, beside their labels."""
    table = pd.DataFrame(data.X[:n], _row_numbers(data)[:n], feature_names(data))
    if data.y is not None:
        table.insert(0, _("(label)"), data.y[:n], allow_duplicates=True)
    return table


def cluster_sizes(run: Run, data: Dataset) -> pd.DataFrame:
    """Each cluster's size and, given labels, its most frequent one."""
    sizes = np.bincount(run.labels, minlength=len(run.centers))
    columns = {_("Rows"): map(number, sizes), _("Share"): map(percent, sizes / sizes.sum())}
    table = pd.DataFrame(columns)
    if data.y is not None:
        counts = contingency(run.labels, data.y, len(sizes))
        table[_("Most frequent label")] = counts.idxmax(axis=1)
        table[_("Rows with that label")] = (counts.max(axis=1) / sizes).map(percent)
    return table.set_axis(pd.RangeIndex(1, len(sizes) + 1, name=_("Cluster")))


def save_clusters(run: Run, data: Dataset, path: str | Path = "clusters.csv") -> Path:
    """Write each row's number, the columns that were left out, and its cluster. Gives the path.

    No file is ever replaced: if another has that name, this one becomes clusters-2.csv, and so on.
    """
    labels = [] if data.y is None else [("label", data.y)]
    columns = [("row", _row_numbers(data)), *data.ids, ("cluster", run.labels + 1), *labels]
    writer = csv.writer(text := StringIO())
    writer.writerow(_as_text(name) for name, _cells in columns)
    writer.writerows(zip(*(map(_as_text, cells.tolist()) for _name, cells in columns), strict=True))
    content = text.getvalue().encode("utf-8-sig")  # Excel needs the mark to see UTF-8
    target = path = Path(path).expanduser()
    numbers = count(2)
    while target.exists():
        is_same_size = target.is_file() and target.stat().st_size == len(content)
        if is_same_size and target.read_bytes() == content:
            return target
        target = path.with_stem(f"{path.stem}-{next(numbers)}")
    with target.open("xb") as file:
        file.write(content)
    return target


def _row_numbers(data: Dataset) -> np.ndarray:
    return (np.arange(len(data.X)) if data.rows is None else data.rows) + 1


def _as_text(cell: object) -> str:
    """A whole number has no ".0". A spreadsheet would run text such as =A1 as a formula."""
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell
    return "" if pd.isna(cell) else str(cell).removesuffix(".0")
