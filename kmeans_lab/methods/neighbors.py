"""Find every point's nearest neighbours, without measuring every pair."""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import Seed, kmeans
from kmeans_engine import check_count, count_distinct
from kmeans_lab.methods.rows import centered

CELL_SIZE = 500  # the mean number of points in a cell of the neighbour search
PROBES = 16  # how many of its nearest cells a point searches
BLOCK = 1_000_000  # distances held at a time


def nearest_neighbors(features: ArrayLike, n_neighbors: int = 10, seed: Seed = None) -> np.ndarray:
    """The rows nearest to each row, nearest first: (m, n_neighbors).

    k-means cuts the points into cells, and each point searches only the cells nearest to it.
    Up to 8,000 points that is all of them, and the search is exact.
    """
    points = centered(features)
    m = len(points)
    if check_count("n_neighbors", n_neighbors, least=1) >= m:
        raise ValueError(f"{m} points are too few to have {n_neighbors} neighbours each")
    n_cells = count_distinct(points, max(1, m // CELL_SIZE))
    cells = kmeans(points, n_cells, "random", seed, max_iter=5)
    used = np.unique(cells.labels)
    ranking = _distances(points, cells.centers[used]).argsort(axis=1)
    probed = used[ranking[:, : max(PROBES, n_neighbors + 1)]]

    found = np.zeros((m, n_neighbors), int)
    distances = np.full((m, n_neighbors), np.inf, np.float32)
    for cell in used:
        members = np.flatnonzero(cells.labels == cell)
        visitors = np.flatnonzero(probed == cell) // probed.shape[1]
        for rows in np.array_split(visitors, 1 + len(visitors) * len(members) // BLOCK):
            fresh = _distances(points[rows], points[members])
            fresh[rows[:, None] == members] = np.inf
            # Most visits find nothing nearer than what the point already has.
            gains = fresh.min(axis=1) < distances[rows, -1]
            rows, fresh = rows[gains], fresh[gains]
            best = _smallest(fresh, n_neighbors)
            pool = np.hstack([distances[rows], np.take_along_axis(fresh, best, axis=1)])
            keep = _smallest(pool, n_neighbors)
            distances[rows] = np.take_along_axis(pool, keep, axis=1)
            found[rows] = np.take_along_axis(np.hstack([found[rows], members[best]]), keep, axis=1)
    return found


def nearest_outside(points: np.ndarray, members: np.ndarray, n: int) -> np.ndarray:
    """The n other points that are nearest to the mean of these members."""
    distances = _distances(points[members].mean(axis=0, keepdims=True), points)
    distances[:, members] = np.inf
    return _smallest(distances, n)[0]


def _distances(queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Squared distances, less each query's own squared length, which changes no ranking."""
    distances = queries @ (-2 * targets.T)
    distances += (targets**2).sum(axis=1)
    return distances


def _smallest(values: np.ndarray, n: int) -> np.ndarray:
    """The columns of each row's n smallest values, in rising order."""
    columns = values.argpartition(min(n, values.shape[1]) - 1, axis=1)[:, :n]
    order = np.take_along_axis(values, columns, axis=1).argsort(axis=1)
    return np.take_along_axis(columns, order, axis=1)
