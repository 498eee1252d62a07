"""What pixels and labels look like, and the form in which `load` returns them."""

import math
import unicodedata

import numpy as np

from kmeans_lab.datasets.errors import BadFile

MNIST_PIXELS = 28 * 28
MIN_PIXELS = 8 * 8  # fewer columns than this are a table, unless their names say otherwise
MAX_CLASSES = 64  # only for telling labels from measurements
FEW_ROWS = 10  # up to here, labels need not repeat, and values may all differ by chance


def compact(values: np.ndarray) -> np.ndarray:
    """In C order, and as bytes, which cluster fastest, if that loses nothing."""
    if values.dtype == np.uint8:
        return np.ascontiguousarray(values)
    as_bytes, step = np.empty(values.shape, np.uint8), 2**16 // values[0].size + 1
    with np.errstate(invalid="ignore"):
        for start in range(0, len(values), step):  # a block stays in the cache for its check
            block = slice(start, start + step)
            as_bytes[block] = values[block]
            if not np.array_equal(as_bytes[block], values[block]):
                return np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    return as_bytes


def flat_labels(stored: np.ndarray) -> np.ndarray:
    """Numbers or text, with their values kept. A missing label is NaN or empty."""
    if is_one_hot(stored):
        return stored.argmax(axis=int((stored.sum(axis=1) == 1).all()))
    if not is_vector(stored) or stored.dtype.kind not in "biufSOU":
        found = f"{stored.shape} of {stored.dtype}"
        raise BadFile(f"labels must be a row, a column or one-hot, and these are {found}")
    labels = np.array(stored).ravel()
    if labels.dtype.kind in "biuf":
        return labels.astype(np.int64) if is_whole(labels) else labels
    if labels.dtype.kind != "U":
        labels = np.char.decode(labels.astype(bytes), "utf-8", "replace")
    words, codes = np.unique(labels, return_inverse=True)
    return np.array([unicodedata.normalize("NFC", word.strip()) for word in words])[codes]


def are_missing(values: np.ndarray) -> np.ndarray:
    return values == "" if values.dtype.kind in "UO" else ~np.isfinite(values)


def is_vector(array: np.ndarray) -> bool:
    return array.size == max(array.shape, default=1)


def is_one_hot(array: np.ndarray) -> bool:
    """Is each row, or each column, a single 1 among 0s?"""
    if array.ndim != 2 or min(array.shape) < 2 or array.dtype.kind not in "biuf":
        return False
    return any(
        np.count_nonzero(a[0]) == 1 and np.isin(a, (0, 1)).all() and (a.sum(axis=1) == 1).all()
        for a in (array, array.T)
    )


def is_whole(values: np.ndarray) -> bool:
    if values.dtype.kind != "f":
        return values.dtype.kind in "biu"
    return bool(((values == values.round()) & (abs(values) < np.float64(2**63))).all())


def repeats(values: np.ndarray, or_few: bool = False) -> bool:
    """Do the values fall into classes? Names and measurements do not."""
    m, k = values.size, len(set(values) if values.dtype.hasobject else np.unique(values))
    if values.dtype.kind == "f" and not is_whole(values[np.isfinite(values)]):
        return or_few and k <= min(m // 2, FEW_ROWS)
    most = m // 2 if values.dtype.kind in "USO" else min(m // 2, max(MAX_CLASSES, m // 4))
    return k <= most or (or_few and k <= FEW_ROWS)


def could_be_codes(column: np.ndarray) -> bool:
    """A few whole numbers, or a longer run of them that starts near 0."""
    values = np.unique(column[np.isfinite(column)]).astype(float)
    if not is_whole(values) or not 2 <= len(values) < len(column):
        return False
    is_run = abs(values[0]) <= 1 and values[-1] < min(MAX_CLASSES, 2 * len(values) + 2)
    return bool(is_run or len(values) <= min(FEW_ROWS, len(column) // 3))


def square_side(n: int, spare: int = 2) -> int | None:
    """The side of the square image that n values make, with room for an index and a label."""
    return math.isqrt(n) if n >= MIN_PIXELS and n - math.isqrt(n) ** 2 <= spare else None


def could_be_pixels(matrix: np.ndarray, surely: bool = False) -> bool:
    """Whole numbers from 0 to 255, or values within -1 and 1. Surely: grey levels in wide use."""
    sample = np.nan_to_num(matrix[:: len(matrix) // 64 + 1])
    low, high = sample.min(), sample.max()
    are_bytes = 0 <= low <= high <= 255 and is_whole(sample)
    if surely:
        return bool(are_bytes and high >= (16 if low == 0 else 128))
    return bool(are_bytes or -1 <= low <= high <= 1)
