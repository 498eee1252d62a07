"""Distances in float64 by direct differences: what every shortcut must agree with."""

import numpy as np

from .jit import helper, inlined, reordering
from .simd import fused

PAD, FLOOR = 1e-12, 1e-150  # cover the rounding and the underflow of float64


@inlined
def minus(a: float, b: float) -> float:
    """A difference that the compiler may not reorder: far from zero, that would lose digits."""
    return np.float64(a) - b


@reordering
def squared_distance(A: np.ndarray, i: int, B: np.ndarray, j: int) -> float:
    """|A[i] - B[j]|^2. Its last bits depend on the order that the compiler chose for the sum."""
    total = 0.0
    for t in range(A.shape[1]):
        total += minus(A[i, t], B[j, t]) ** 2
    return total


@inlined
def gap(nearest: float, second: float, d: int) -> float:
    """How much farther the second of two squared distances surely is. Up to 0 is a near-tie."""
    return np.sqrt(second) * (1 - PAD - d * 2.0**-51) - np.sqrt(nearest) - FLOOR


@helper
def settle(rows: np.ndarray, i: int, centers: np.ndarray, rival: int) -> int:
    """The nearest centre to a row in a near-tie with `rival`. A tie goes to the lower centre.

    Every search sends its near-ties here, where the sums have one order, so all of them agree.
    """
    d, reach = rows.shape[1], squared_distance(rows, i, centers, rival)
    winner, nearest = rival, np.inf
    for j in range(len(centers)):
        if gap(reach, squared_distance(rows, i, centers, j), d) <= 0:
            total = 0.0
            for t in range(d):
                difference = minus(rows[i, t], centers[j, t])
                total = fused(difference, difference, total)
            if total < nearest:
                winner, nearest = j, total
    return winner
