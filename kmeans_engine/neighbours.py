"""The few centres nearest to each point, where local search looks for its moves."""

import numpy as np

from .distance import squared_distance
from .jit import index, inlined, kernel
from .points import Points
from .quantize import SQUARE, STEP, Sketch, round_row
from .simd import LANES, aligned_zeros, full, least, load, lowest_bit, minimum, multiply_all
from .threads import split

BLOCK = 64  # points measured at a time


def neighbours(
    points: Points, centers: np.ndarray, labels: np.ndarray, n: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each point, its own cluster and then the next nearest, with their squared distances.

    These only suggest moves, so for wide rows the sketches' estimates will do.
    """
    (m, d), k = points.rows.shape, len(centers)
    clusters, squared = np.empty((m, min(n, k)), np.int32), np.empty((m, min(n, k)))
    sketches = None
    if points.sketch:
        codes, facts = aligned_zeros(k + 3, d, np.int16), np.zeros((3, k + 3))
        sketches = tuple(points.sketch), (codes, facts, *points.sketch[2:])
        _round_centers(centers, sketches[1])
    split(_find, m, m * k * (d + 200), points.rows, centers, sketches, labels, clusters, squared)
    return clusters, squared


@kernel
def _round_centers(centers: np.ndarray, sketch: tuple) -> None:
    for j in range(len(centers)):
        round_row(centers, j, Sketch(*sketch))


@kernel
def _find(
    start: int,
    stop: int,
    rows: np.ndarray,
    centers: np.ndarray,
    sketches: tuple | None,
    labels: np.ndarray,
    clusters: np.ndarray,
    squared: np.ndarray,
) -> None:
    k = len(centers)
    to_each = np.full((BLOCK, -(-k // LANES) * LANES), np.inf)
    products = np.empty(to_each.shape, np.int32)
    for first in range(start, stop, BLOCK):
        points = np.arange(first, min(first + BLOCK, stop)).astype(index)
        if sketches is None:
            for p, i in enumerate(points):
                for j in range(k):
                    to_each[p, j] = squared_distance(rows, i, centers, j)
        else:
            own, other = Sketch(*sketches[0]), Sketch(*sketches[1])
            multiply_all(own.codes, points, len(points), other.codes, k, products)
            for p, i in enumerate(points):
                for j in range(k):
                    cross = 2 * own.facts[STEP, i] * other.facts[STEP, j] * products[p, j]
                    to_each[p, j] = abs(own.facts[SQUARE, i] + other.facts[SQUARE, j] - cross)
        for place in range(clusters.shape[1]):
            for p, i in enumerate(points):
                j = index(_first_least(to_each, p) if place else labels[i])
                clusters[i, place], squared[i, place], to_each[p, j] = j, to_each[p, j], np.inf


@inlined
def _first_least(A: np.ndarray, i: int) -> int:
    """A[i].argmin()"""
    lows, first = full(np.inf), 0
    for j in range(0, A.shape[1], LANES):
        lows = minimum(lows, load(A, i, j))
    low = least(lows)
    for j in range(A.shape[1] - LANES, -1, -LANES):
        bits = load(A, i, j) <= low
        first = j + lowest_bit(bits) if bits else first
    return first
