"""Describe a point by its place in the graph that joins every point to its nearest neighbours."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg, sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh

from kmeans_core import Seed
from kmeans_engine import check_count, generator

from .neighbors import nearest_neighbors, nearest_outside
from .rows import centered, unit_rows

THREAD = 0.01  # the weight of a faint link
DENSE = 500  # up to so many points, the direct eigensolver is the quicker


def neighbor_graph(
    features: ArrayLike, n_neighbors: int = 10, seed: Seed = None, small_island: int = 0
) -> sparse.csr_array:
    """A connected, symmetric graph. Each point gives weight 1/r to its r-th nearest neighbour.

    An island, however small, would claim a cluster. So one of at most `small_island` points is
    tied to the rest as firmly as a point is. A larger one is tied by a thread, which tells only
    when there are more islands than clusters.
    """
    points = centered(features)
    neighbors = nearest_neighbors(points, n_neighbors, seed)
    m, by_rank = len(points), 1 / np.arange(1, n_neighbors + 1)
    graph = _links(np.arange(m)[:, None], neighbors, by_rank, m)
    while (parts := connected_components(graph))[0] > 1:
        n_parts, part = parts
        mainland = np.bincount(part).argmax()
        islands = [np.flatnonzero(part == j) for j in range(n_parts) if j != mainland]
        starts = [island[:n_neighbors] for island in islands]
        ends = [nearest_outside(points, island, n_neighbors) for island in islands]
        weights = [by_rank * (1 if len(island) <= small_island else THREAD) for island in islands]
        graph += _links(starts, ends, weights, m)
    return graph


def _links(starts: ArrayLike, ends: ArrayLike, weights: ArrayLike, m: int) -> sparse.csr_array:
    starts, ends, weights = (array.ravel() for array in np.broadcast_arrays(starts, ends, weights))
    places = starts.astype(np.int32), ends.astype(np.int32)  # SciPy 1.11 misreads wider ones
    one_way = sparse.csr_array((weights, places), shape=(m, m))
    return one_way + one_way.T


def spectral_embedding(graph: sparse.csr_array, k: int, seed: Seed = None) -> np.ndarray:
    """Each point's entries in the k leading eigenvectors of the normalised graph, at length 1."""
    m = graph.shape[0]
    if check_count("k", k, least=1) > m:
        raise ValueError(f"k={k} is more than the graph's {m} points")
    scale = graph.sum(axis=1) ** -0.5
    normalized = (graph * scale * scale[:, None]).tocsr()
    if m <= max(DENSE, 5 * k):
        _, vectors = linalg.eigh(normalized.toarray(), subset_by_index=(m - k, m - 1))
    else:
        # The tight tolerance tells apart the nearly equal eigenvalues that islands have.
        start = generator(seed).normal(size=m)
        _, vectors = eigsh(normalized, k, which="LA", v0=start, ncv=2 * k + 20, tol=1e-10)
    return unit_rows(vectors[:, ::-1])
