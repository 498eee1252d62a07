"""Find every point's nearest neighbours, without measuring every pair."""

from threading import Lock

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import Seed, kmeans
from kmeans_engine import check_count, count_distinct, kernel

from .blas import on_every_core, one_blas_thread
from .rows import centered

CELL_SIZE = 500  # the mean number of points in a cell of the neighbour search
PROBES = 16  # how many of its nearest cells a point searches
BLOCK = 1_000_000  # distances held at a time


@one_blas_thread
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
    lock = Lock()

    def visit(cell: int) -> None:
        members = np.flatnonzero(cells.labels == cell)
        visitors = np.flatnonzero(probed == cell) // probed.shape[1]
        for rows in np.array_split(visitors, 1 + len(visitors) * len(members) // BLOCK):
            fresh = _distances(points[rows], points[members])
            with lock:
                _keep_nearest(rows, members, fresh, found, distances)

    on_every_core(visit, used)
    return found


def nearest_outside(points: np.ndarray, members: np.ndarray, n: int) -> np.ndarray:
    """The n other points that are nearest to the mean of these members."""
    distances = _distances(points[members].mean(axis=0, keepdims=True), points)
    distances[:, members] = np.inf
    return distances[0].argsort(kind="stable")[:n]


def _distances(queries: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Squared distances, less each query's own squared length, which changes no ranking."""
    distances = queries @ (-2 * targets.T)
    distances += (targets**2).sum(axis=1)
    return distances


@kernel
def _keep_nearest(
    rows: np.ndarray,
    members: np.ndarray,
    fresh: np.ndarray,
    found: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Enter members in the rows' sorted lists. The lower wins a tie, whichever came first."""
    for p, i in enumerate(rows):
        farthest = distances[i, -1]
        for q in range(len(members)):
            if fresh[p, q] > farthest or members[q] == i:
                continue
            distance, member = fresh[p, q], members[q]
            for place in range(found.shape[1]):
                held, holder = distances[i, place], found[i, place]
                if distance < held or (distance == held and member < holder):
                    distances[i, place], found[i, place] = distance, member
                    distance, member = held, holder
            farthest = distances[i, -1]
