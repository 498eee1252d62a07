"""Nearest centres in a single pass, for `predict`: the first assignment of a run, and no more."""

import numpy as np
from numpy.typing import ArrayLike

from .checks import check_columns, check_matrix, check_range
from .elkan import Elkan
from .hamerly import LONGEST_COLUMN, Hamerly
from .points import Points, compact, is_wide


def nearest(X: ArrayLike, centers: np.ndarray, columns: tuple | None = None) -> np.ndarray:
    """The nearest centre of each row of X, whose columns must be those of the centres."""
    array = check_matrix(X)
    check_columns(X, columns)
    (m, d), k = array.shape, len(centers)
    if d != centers.shape[1]:
        raise ValueError(f"X has {d} columns, but the centres have {centers.shape[1]}")
    labels = np.full(m, -1, np.int32)
    if is_wide(array, k):
        points = Points(compact(array), k)
        if not points.is_in_range():
            check_range(points.rows, "X")
        assert points.sketch
        Elkan(points.rows, points.sketch, k, one_pass=True).assign(centers, labels)
        return labels
    # A DataFrame's floats are stored by columns, and reordering them would double the time.
    is_by_columns = array.flags.f_contiguous and array.flags.aligned and d <= LONGEST_COLUMN
    rows = (array if is_by_columns and array.dtype in ("f4", "f8") else compact(array)).view()
    rows.flags.writeable = False  # as in a run, so that Numba compiles one version
    search = Hamerly(rows, k)
    search.assign(centers, labels)
    if not search.gaps.min() > 0:  # a value out of range leaves a near-tie, or NaN
        check_range(rows, "X")
    return labels
