"""Small operations on a matrix that has one row a point."""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_engine import check_matrix, check_range, compact

BLOCK = 1000  # rows held in float64 at a time


def as_rows(X: ArrayLike, n_features: int | None = None) -> np.ndarray:
    """X checked, and laid out as the core lays it out."""
    array = check_matrix(X)
    check_range(array, "X")
    if n_features not in (None, array.shape[1]):
        raise ValueError(f"X has {array.shape[1]} features, but the fit had {n_features}")
    rows = compact(array).view()
    rows.flags.writeable = False  # as the core's are, so that Numba compiles one version
    return rows


def blocks(rows: np.ndarray, size: int) -> list[slice]:
    """`size` rows at a time, so that no float64 copy of them all is needed."""
    return [slice(start, start + size) for start in range(0, len(rows), size)]


def centered(features: ArrayLike) -> np.ndarray:
    """The same shape of cloud, moved and scaled to where float32 holds its distances well."""
    rows = check_matrix(features, "features")
    check_range(rows, "features")
    mean = rows.mean(axis=0, dtype=float)
    reach = np.abs([rows.min(axis=0) - mean, rows.max(axis=0) - mean]).max() or 1
    scaled = np.empty(rows.shape, np.float32)
    for block in blocks(rows, BLOCK):
        scaled[block] = (rows[block] - mean) / reach
    return scaled


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """Each row at length 1. A row of zeros stays as it is."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
