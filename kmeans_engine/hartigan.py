"""Hartigan's moves: one point at a time changes cluster, if that lowers the SSE.

Taking x out of a cluster of n points with mean c saves n/(n-1) |x - c|^2, because the mean moves
away. Putting it into another costs n/(n+1) |x - c|^2, because that mean comes closer. So a move can
pay even when x is nearest to its own centre, where Lloyd's algorithm leaves it.
"""

import numpy as np

from .distance import squared_distance
from .jit import index, inlined, kernel
from .neighbours import neighbours
from .points import Points
from .threads import stop_if_called_off

N_NEIGHBOURS = 8  # a point is offered only to this many centres: those that begin nearest to it
MAX_SWEEPS = 200
MIN_GAIN = 1e-10  # a smaller share of a point's cost could be rounding


def move_points(points: Points, centers: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """From a fixed point of Lloyd's algorithm, make moves until none pays. Return the means."""
    clusters, squared = neighbours(points, centers, labels, N_NEIGHBOURS)
    sizes = np.bincount(labels, minlength=len(centers))
    means, bounds, drift = centers.copy(), np.sqrt(squared), np.zeros(len(centers))
    for _ in range(MAX_SWEEPS):
        stop_if_called_off()
        if not _sweep(points.rows, clusters, bounds, means, sizes, drift):
            break
    return means


@kernel
def _sweep(
    rows: np.ndarray,
    clusters: np.ndarray,
    bounds: np.ndarray,
    means: np.ndarray,
    sizes: np.ndarray,
    drift: np.ndarray,
) -> int:
    """Offer each point to its neighbours, and return how many moved.

    Column 0 holds the point's own cluster, and an upper bound on its distance. The others hold
    lower bounds. As in `elkan`, they are stored relative to the total drift of their mean.
    """
    before, n_moves = means.copy(), 0
    joining = sizes / (sizes + 1)
    for i in range(len(rows)):
        own = index(clusters[i, 0])
        if sizes[own] < 2:
            continue
        leaving = sizes[own] / (sizes[own] - 1)
        price, best, distance = leaving * (bounds[i, 0] + drift[own]) ** 2, 0, -1.0
        for place in range(1, clusters.shape[1]):
            other = index(clusters[i, place])
            least = joining[other] * max(bounds[i, place] - drift[other], 0.0) ** 2
            if least < price and distance < 0:
                distance = np.sqrt(squared_distance(rows, i, means, own))
                bounds[i, 0], price = distance - drift[own], leaving * distance**2 * (1 - MIN_GAIN)
            if least < price:
                squared = squared_distance(rows, i, means, other)
                bounds[i, place] = np.sqrt(squared) + drift[other]
                if joining[other] * squared < price:
                    price, best = joining[other] * squared, place
        if best:
            other = index(clusters[i, best])
            _shift(rows, i, -1, means, sizes, own)
            _shift(rows, i, 1, means, sizes, other)
            clusters[i, 0], clusters[i, best] = other, own
            bounds[i, 0], bounds[i, best] = (
                bounds[i, best] - 2 * drift[other],
                distance + drift[own],
            )
            for j in own, other:
                joining[j] = sizes[j] / (sizes[j] + 1)
            n_moves += 1
    for j in range(len(means)):
        drift[j] += np.sqrt(squared_distance(means, j, before, j))
    return n_moves


@inlined
def _shift(
    rows: np.ndarray, i: int, sign: int, means: np.ndarray, sizes: np.ndarray, j: int
) -> None:
    """Add row i to cluster j, or take it out."""
    sizes[j] += sign
    weight = sign / sizes[j]
    for t in range(rows.shape[1]):
        means[j, t] += weight * (rows[i, t] - means[j, t])
