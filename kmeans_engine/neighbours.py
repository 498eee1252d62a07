"""The few centres nearest to each point, where local search looks for its moves."""

import numpy as np

from .distance import squared_distance
from .jit import kernel
from .points import Points
from .quantize import SQUARE, STEP, Sketch, round_row
from .simd import aligned_zeros, dots
from .threads import split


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
    to_each = np.empty(k + 3)
    for i in range(start, stop):
        if sketches is None:
            for j in range(k):
                to_each[j] = squared_distance(rows, i, centers, j)
        else:
            own, other = Sketch(*sketches[0]), Sketch(*sketches[1])
            for j in range(0, k, 4):
                four = dots(own.codes, i, other.codes, (j, j + 1, j + 2, j + 3))
                to_each[j], to_each[j + 1], to_each[j + 2], to_each[j + 3] = four
            for j in range(k):
                cross = 2 * own.facts[STEP, i] * other.facts[STEP, j] * to_each[j]
                to_each[j] = abs(own.facts[SQUARE, i] + other.facts[SQUARE, j] - cross)
        for place in range(clusters.shape[1]):
            nearest, least = labels[i], to_each[labels[i]]
            for j in range(k if place else 0):
                nearest = j if to_each[j] < least else nearest
                least = min(least, to_each[j])
            clusters[i, place], squared[i, place], to_each[nearest] = nearest, least, np.inf
