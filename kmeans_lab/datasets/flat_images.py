"""Whether the rows of a table are images, and which columns beside them are not pixels."""

import math
import re

import numpy as np

from kmeans_lab.datasets.columns import NO_LABELS, Columns, stem
from kmeans_lab.datasets.errors import BadFile, Choices, Question
from kmeans_lab.datasets.values import (
    FEW_ROWS,
    MAX_CLASSES,
    could_be_codes,
    could_be_pixels,
    square_side,
)

PIXEL_NAME = re.compile(r"(?i)(pixel|px|pix)[ _]?\d+(_\d+)?|\d+x\d+")
A_TABLE: Choices = {"for a table": {"image_shape": False}}


def find_images(columns: Columns, from_matlab: bool) -> list[int] | None:
    """The shape of the images, with only their pixels left in `columns.features`. Or None."""
    names, shape = columns.table.names, columns.said.image_shape
    _check_one_hot(columns)
    if shape is False:
        return None
    pixels = [column for column in columns.features if PIXEL_NAME.fullmatch(names[column])]
    if len(pixels) >= 4:  # their names give each pixel its place
        places = {column: [*map(int, re.findall(r"\d+", names[column]))] for column in pixels}
        spare = [column for column in columns.features if column not in places]
        columns.features = spare[:1] + sorted(pixels, key=places.__getitem__) + spare[1:]
        sides = [len(set(axis)) for axis in zip(*places.values(), strict=False)]
        shape = shape or (sides if len(sides) == 2 else [math.isqrt(len(pixels))] * 2)
        if math.prod(shape) != len(pixels):
            doubt = f"its {len(pixels):,} pixels make no {shape[0]}×{shape[1]} image"
            raise Question(f"{doubt}. If none is missing, give their image_shape", A_TABLE)
    elif not (shape := shape or _square_shape(columns, from_matlab)):
        return None
    elif not 0 <= (d := len(columns.features)) - math.prod(shape) <= 2:
        raise BadFile(f"its rows have {d:,} values, which make no {shape[0]}×{shape[1]} image")
    if from_matlab and columns.said.by_columns is None:
        orders = {"if MATLAB's reshape flattened them": True, "if they lie row by row": False}
        choices = {case: {"by_columns": order} for case, order in orders.items()}
        doubt = f"flat {shape[0]}×{shape[1]} images may be stored in two orders"
        raise Question(doubt, choices | A_TABLE)
    _set_aside(columns, math.prod(shape))
    return shape


def _square_shape(columns: Columns, from_matlab: bool) -> list[int] | None:
    """Columns with names are measurements, unless they are pixels in MNIST's number."""
    table, said, features = columns.table, columns.said, columns.features
    side = square_side(len(features), spare=0 if said.label_column is False else 2)
    if side is None and said.by_columns:
        raise BadFile(f"by_columns needs image_shape, for rows of {len(features):,} values")
    if side is None or said.by_columns is not None:
        return [side, side] if side else None
    inner, stems = table.take(features[2:-1]), {stem(table.names[c]) for c in features[2:-1]}
    if any(stems):
        return [28, 28] if side == 28 and len(stems) == 1 and could_be_pixels(inner) else None
    if side != 28 and not could_be_pixels(inner):
        return None
    if side != 28 and not from_matlab and not could_be_pixels(inner, surely=True):
        doubt = f"its rows could be {side}×{side} images or measurements"
        raise Question(doubt, {"for images": {"image_shape": [side, side]}} | A_TABLE)
    return [side, side]


def _set_aside(columns: Columns, n_pixels: int) -> None:
    """An unnamed index, and then one column of labels, may lie beside the pixels."""
    table, first = columns.table, columns.features[0]
    if len(columns.features) > n_pixels and not stem(table.names[first]):
        values = table.numbers[:, first].astype(float)
        if len(values) > FEW_ROWS and values[0] in (0, 1) and (np.diff(values) == 1).all():
            columns.move([first], columns.left_out)
    d, ends = len(columns.features), [columns.features[0], columns.features[-1]]
    if d == n_pixels:
        is_lone = d > 1 and not table.numbers[:, columns.features[1]].any()
        if (
            columns.wants_labels
            and is_lone
            and ends[0] not in columns.kept
            and _could_be_labels(table.numbers[:, ends[0]])
        ):
            raise columns.ask(ends[0], "could be labels, in the place of a lost pixel")
        return
    ends = [end for end in ends if not PIXEL_NAME.fullmatch(table.names[end])] or ends
    may_label = columns.said.label_column is None and not columns.labels
    found = [end for end in ends if _could_be_labels(table.numbers[:, end])]
    if may_label and d == n_pixels + 1 and len(found) == 1:
        return columns.move(found, columns.labels)
    choices = columns.to_label(ends * may_label) | columns.to_ignore(ends[:1])
    choices |= columns.to_ignore(ends[-1:]) | A_TABLE
    raise Question(f"its rows have {d:,} values, and an image has {n_pixels:,}", choices)


def _could_be_labels(column: np.ndarray) -> bool:
    """At the edge of an image, the background takes over."""
    if not could_be_codes(column):
        return False
    counts = np.unique(column, return_counts=True)[1]  # `unique_counts` would part the NaNs
    return int(counts.max()) <= 0.75 * len(column)


def _check_one_hot(columns: Columns) -> None:
    """The last columns, or the first, may be labels, with a 1 for each row's class."""
    table, features, m = columns.table, columns.features, len(columns.table.numbers)
    for block in [features[:0:-1], features[:-1]] if columns.wants_labels and m > FEW_ROWS else []:
        sample = table.numbers[:: m // 500 + 1, block[:MAX_CLASSES]]
        is_binary = np.logical_and.accumulate(((sample == 0) | (sample == 1)).all(axis=0))
        is_complete = is_binary & (sample.cumsum(axis=1) == 1).all(axis=0)
        if is_complete.any() and (n := int(is_complete.argmax()) + 1) > 1:
            doubt = f"{n} columns from {table.describe(min(block[:n]))} on could be one-hot labels"
            keys = [table.key(column) for column in sorted(block[:n])]
            raise Question(doubt, {"if they are": {"label_column": keys}} | NO_LABELS)
