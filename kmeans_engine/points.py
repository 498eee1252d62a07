"""The prepared data that all runs share, and exact distances from it."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from .checks import LARGEST, SMALLEST, check_count, check_matrix, check_range, column_names
from .distance import squared_distance
from .distinct import count_distinct
from .jit import index, kernel
from .quantize import SQUARE, Sketch, sketch_of
from .threads import split


class Points:
    """Rows of uint8, float32 or float64, read-only, with a sketch if k centres repay it."""

    def __init__(self, rows: np.ndarray, k: int = 1) -> None:
        self.rows = rows.view()
        self.rows.flags.writeable = False
        self.n_features = rows.shape[1]
        self.columns: tuple | None = None  # their names, if the rows came from a DataFrame
        self.sketch: Sketch | None = sketch_of(self.rows) if is_wide(rows, k) else None

    def __len__(self) -> int:
        return len(self.rows)

    def subset(self, members: np.ndarray, k: int) -> "Points":
        """The rows with these rising numbers. They are copied unless they are all of them."""
        return Points(
            self.rows if len(members) == len(self) else self.rows.take(members, axis=0), k
        )

    def centers_at(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        return self.rows.take(rows, axis=0).astype(np.float64)

    def squared_distances(self, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """From each point to its own centre."""
        squared = np.empty(len(self))
        split(_to_own_center, len(self), 4 * self.rows.size, self.rows, centers, labels, squared)
        return squared

    def squared_distances_to_each(self, centers: np.ndarray) -> np.ndarray:
        """From each centre to every point, of shape (k, m)."""
        squared, work = np.empty((len(centers), len(self))), 4 * self.rows.size * len(centers)
        split(_to_each_center, len(self), work, self.rows, centers, squared)
        return squared

    def squared_distances_to_rows(self, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        return self.squared_distances_to_each(self.centers_at(rows))

    def is_in_range(self) -> bool:
        """A quick test that every value is finite, and small enough to square."""
        if self.rows.dtype == np.uint8:
            return True
        if self.sketch is None:
            return split(_count_wild, self.rows.size, 8 * self.rows.size, self.rows.ravel()) == (0,)
        lengths = np.sqrt(self.sketch.facts[SQUARE].max()) + np.abs(self.sketch.origin).max()
        return bool(lengths <= LARGEST / 2)


def is_wide(rows: np.ndarray, k: int) -> bool:
    """Whether distances cost more than the means of avoiding them: sketches, and k bounds a row."""
    if k <= 2 and rows.dtype != np.uint8:
        return False
    return rows.shape[1] > (64 if k <= 32 else 32)


def prepare(X: ArrayLike, k: int) -> Points:
    """Check that X can be divided into k clusters, and make it ready."""
    k = check_count("k", k, least=1)
    points = Points(compact(check_matrix(X)), k)
    if not points.is_in_range():
        check_range(points.rows, "X")
    points.columns = column_names(X)
    if k > len(points):
        raise ValueError(f"k={k} is more than the {len(points)} rows of X")
    if (distinct := count_distinct(points.rows, k)) < k:
        raise ValueError(f"k={k} is more than the {distinct} distinct points of X")
    rows = points.rows
    if float(np.abs(rows[:8]).max()) < SMALLEST and 0 < float(np.abs(rows).max()) < SMALLEST:
        raise ValueError(f"all of X is below {SMALLEST:g}, where squares vanish: rescale the data")
    return points


def compact(array: np.ndarray) -> np.ndarray:
    """The same values, row after row, in the smallest of the three types that holds them."""
    if array.dtype == np.uint8 and array.flags.c_contiguous:
        return array
    if _copy_bytes(0, min(len(array), 8), array, np.empty(array[:8].shape, np.uint8)) == (0,):
        copy = np.empty(array.shape, np.uint8)
        if split(_copy_bytes, len(array), 32 * array.size, array, copy) == (0,):
            return copy
    dtype = np.float32 if np.can_cast(array.dtype, np.float32) else np.float64
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    copy = np.empty(array.shape, dtype)
    split(_copy, len(array), 32 * array.size, array, copy)
    return copy


def _blocks(start: int, stop: int, array: np.ndarray) -> Iterator[slice]:
    """Few enough rows at a time to stay in the cache, even if they are stored by columns."""
    size = 2**16 // array.shape[1] + 1
    return (slice(first, min(first + size, stop)) for first in range(start, stop, size))


def _copy(start: int, stop: int, array: np.ndarray, copy: np.ndarray) -> None:
    for block in _blocks(start, stop, array):
        copy[block] = array[block]


def _copy_bytes(start: int, stop: int, array: np.ndarray, copy: np.ndarray) -> tuple[int]:
    """Count 1, and give up, at a value that is not a byte."""
    for block in _blocks(start, stop, array):
        with np.errstate(invalid="ignore"):
            values = array[block].astype(np.uint8)
        if (values != array[block]).any():
            return (1,)
        copy[block] = values
    return (0,)


@kernel
def _count_wild(start: int, stop: int, values: np.ndarray) -> tuple[int]:
    n_tame = 0
    for i in range(index(start), index(stop)):
        n_tame += abs(values[i]) <= LARGEST
    return (stop - start - n_tame,)


@kernel
def _to_own_center(
    start: int,
    stop: int,
    rows: np.ndarray,
    centers: np.ndarray,
    labels: np.ndarray,
    out: np.ndarray,
) -> None:
    for i in range(start, stop):
        out[i] = squared_distance(rows, i, centers, labels[i])


@kernel
def _to_each_center(
    start: int, stop: int, rows: np.ndarray, centers: np.ndarray, out: np.ndarray
) -> None:
    for i in range(start, stop):
        for j in range(len(centers)):
            out[j, i] = squared_distance(rows, i, centers, j)
