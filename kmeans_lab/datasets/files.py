"""Load a user's file: find its images or rows, and its labels."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_lab.datasets import formats
from kmeans_lab.datasets.axes import images_first
from kmeans_lab.datasets.columns import Columns
from kmeans_lab.datasets.dataset import Dataset
from kmeans_lab.datasets.errors import BadFile, Choices, NoSuchSplit, Question, naming
from kmeans_lab.datasets.flat_images import find_images
from kmeans_lab.datasets.keywords import Keywords
from kmeans_lab.datasets.label_files import read_labels
from kmeans_lab.datasets.table import Table
from kmeans_lab.datasets.values import MIN_PIXELS, MNIST_PIXELS, are_missing, compact, flat_labels
from kmeans_lab.datasets.variables import pick_images, pick_labels
from kmeans_lab.formats import listing
from kmeans_lab.locale import _

type FileName = str | os.PathLike[str]


def load(path: FileName, labels: FileName | None = None, **keywords: Any) -> Dataset:
    """Read a folder of pictures, or a CSV, Excel, MATLAB, IDX, .npy or .npz file, zipped or not.

    `labels` is a file of labels, if they are not in the first. Where a file could be read in two
    ways, the error gives the keyword that settles it:

    label_column     the name or position (from 0) of the column of labels, or False for none
    ignore_columns   a list of names or positions to leave out
    keep_columns     a list of those to cluster, though they look like ids or labels
    drop_incomplete  True leaves out the rows with a missing value
    header           whether the first row names the columns
    decimal          the decimal mark, "." or ","
    encoding         of a CSV file that is not UTF-8 and has no byte-order mark
    sheet            the name of the sheet in a workbook
    array            the name of the images, among several arrays
    label_array      the name of the labels among them, or False for none
    split            "train" or "test", for a file that holds both
    image_shape      (height, width) of the images, or False for a table
    image_axis       the axis that counts the images or rows
    by_columns       whether flat images are stored column by column, as by MATLAB's reshape
    max_side         larger images are reduced to this many pixels on their longer side
    mmap             True maps an unzipped .npy or IDX file, in place of reading it
    """
    said, file = Keywords.checked(keywords), _existing(path)
    labels_file = None if labels is None else _existing(labels)
    with naming(file):
        if not file.is_dir():
            data = _reduced(_read_file(file, labels_file, said), said.max_side)
        elif labels_file or said.split:
            raise NoSuchSplit("a folder takes no labels file and no split: it has its subfolders")
        else:
            from kmeans_lab.datasets.pictures import read_folder

            data = read_folder(file, said)
    if data.reduced_from:
        return _noted(data, _("reduced from {0}×{1}").format(*data.reduced_from))
    return data


def _read_file(file: Path, labels_file: Path | None, said: Keywords) -> Dataset:
    """Until the end, images are a stack of shape (m, height, width)."""
    content, from_matlab = formats.read(file, said)
    table, y, source = content if isinstance(content, Table) else None, None, None
    if isinstance(content, dict):
        stored = content[images := pick_images(content, said)]
        if not labels_file and (source := pick_labels(content, said, images)):
            y = flat_labels(content[source])
    else:
        (first, *others), is_named = content.names, any(content.names.values())
        has_index = content.is_text(first) or (is_named and not content.names[first])
        stored = content.take(others if has_index and others else [first, *others])
        is_plain = not is_named and not content.text
        if said.image_axis is None and not (is_plain and len(stored) - MNIST_PIXELS in (0, 1)):
            said = replace(said, image_axis=0)  # only MATLAB users save one image a column
    if labels_file:
        with naming(labels_file):
            y, source = read_labels(labels_file, said, stored.shape, table), labels_file.name
    stack = images_first(stored, None if y is None else len(y), said)
    data = Dataset(stack, y, name=file.name)
    if table and table.sheet:
        data = _noted(data, _("sheet {name}").format(name=table.sheet))
    if y is not None:
        data = _noted(data, _("labels from {name}").format(name=source))
    if stack.ndim == 3:
        return _complete(data, said)
    if table is None or stack.strides != stored.strides:
        table = Table(stack, dict.fromkeys(range(stack.shape[1]), ""))
    columns = Columns(table, said, has_labels=y is not None)
    return _complete(_split(data, columns, from_matlab), said, columns)


def _split(data: Dataset, columns: Columns, from_matlab: bool) -> Dataset:
    """The features alone, with the labels and the ids beside them."""
    if (shape := find_images(columns, from_matlab)) is None:
        columns.check_measurements()
    table, left_out = columns.table, columns.left_out
    title = {
        c: table.names[c] or _("column {n}").format(n=c + 1) for c in left_out + columns.labels
    }
    if data.y is not None:
        columns.left_out, columns.labels = left_out + columns.labels, []
    elif columns.labels:
        note = _("labels from {name}").format(name=listing(map(title.get, columns.labels)))
        data = _noted(data, note, y=flat_labels(table.labels(columns.labels)))
    if ids := tuple((title[c], np.array(table.cells(c))) for c in sorted(columns.left_out)):
        data = _noted(data, _("left out: {names}").format(names=listing(dict(ids))), ids=ids)
    X, names = table.take(columns.features), tuple(table.names[c] for c in columns.features)
    if shape and columns.said.by_columns:
        return replace(data, X=X.reshape(len(X), *shape[::-1]).swapaxes(1, 2))
    X = X.reshape(len(X), *shape) if shape else X
    return replace(data, X=X, feature_names=names if any(names) else None)


def _complete(data: Dataset, said: Keywords, columns: Columns | None = None) -> Dataset:
    """Rows with no gaps, in the form that clusters fastest. A mapped file is left as it lies."""
    X, shape = data.X, (data.X.shape[1], data.X.shape[2]) if data.X.ndim == 3 else None
    if not (is_mapped := isinstance(X, np.memmap)):
        X = compact(X) if shape or X.shape[1] >= MIN_PIXELS else np.ascontiguousarray(X, float)
    X = X.reshape(len(X), -1)
    gaps = np.zeros(len(X), bool) if data.y is None else are_missing(data.y)
    if X.dtype.kind == "f" and (said.drop_incomplete or not is_mapped):
        gaps |= ~np.isfinite(X).all(axis=1)
    if not gaps.any():
        return replace(data, X=X, image_shape=shape)
    if gaps.all() or not said.drop_incomplete:
        raise _about_gaps(gaps, columns)
    rows = np.flatnonzero(~gaps)
    y = None if data.y is None else flat_labels(data.y[rows])
    ids = tuple((name, cells[rows]) for name, cells in data.ids)
    note = _("incomplete rows left out: {n:,}").format(n=gaps.sum())
    return _complete(_noted(data, note, X=np.asarray(data.X[rows]), y=y, ids=ids, rows=rows), said)


def _about_gaps(gaps: np.ndarray, columns: Columns | None) -> BadFile:
    row = int(gaps.argmax())
    doubt = f"image or row {row + 1:,} holds NaN or infinity, or its label is missing"
    case = f"to leave out the rows that lack a value ({gaps.sum():,} of {len(gaps):,})"
    choices: Choices = {} if gaps.all() else {case: {"drop_incomplete": True}}
    if columns:
        table = columns.table
        used = sorted(columns.features + columns.labels)
        if gapped := [column for column in used if are_missing(table.cells(column)).any()]:
            worst = max(gapped, key=lambda column: are_missing(table.cells(column)).sum())
            doubt = table.locate(int(are_missing(table.cells(worst)).argmax()), worst)
            choices |= columns.to_ignore([worst]) if len(used) < MIN_PIXELS else {}
    return Question(doubt, choices) if choices else BadFile(doubt)


def _reduced(data: Dataset, max_side: int | None) -> Dataset:
    if not data.image_shape or not max_side or max(data.image_shape) <= max_side:
        return data
    from kmeans_lab.datasets.pictures import fitted, resized

    shape = fitted(data.image_shape, max_side)
    X = np.array([resized(image, shape).ravel() for image in data.images])
    return replace(data, X=X, image_shape=shape, feature_names=None, reduced_from=data.image_shape)


def _noted(data: Dataset, note: str, **changes: Any) -> Dataset:
    return replace(data, notes=(*data.notes, note), **changes)


def _existing(name: FileName) -> Path:
    if not isinstance(name, str | os.PathLike):
        raise TypeError(f"load takes the names of files, not a {type(name).__name__}")
    if not (file := Path(name).expanduser()).exists():
        raise FileNotFoundError(f"There is no file or folder {file.absolute()}.")
    return file
