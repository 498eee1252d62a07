"""k-means on a better description of images, with no labels and no trained network.

Every setting was chosen on the first 10,000 MNIST training images. See docs/images.md.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import Seed, restarts
from kmeans_engine import check_count, distinct_rows, generator

from .blas import one_blas_thread
from .graph import neighbor_graph, spectral_embedding
from .rows import centered, unit_rows
from .strokes import gradient_histograms, straighten

WHITENING = 0.3  # 0 leaves each component's spread as it is, and 1 makes them all equal
N_RUNS = 10


@dataclass(frozen=True, eq=False)
class ImageClusters:
    labels: np.ndarray  # (m,) each image's cluster, from 0
    embedding: np.ndarray  # (m, k) the description that k-means was given
    straight: np.ndarray  # (m, 28, 28) each image upright, centred and at one size, as bytes
    edges: np.ndarray  # (m, 128) the principal components of its edge directions


def cluster_images(images: ArrayLike, k: int, seed: Seed = None) -> ImageClusters:
    """Sort grey images, of shape (m, height, width), into k clusters by their shapes."""
    check_count("k", k, least=1)
    rng = generator(seed)
    # BLAS rounds differently on different numbers of threads, which can change a neighbour.
    with one_blas_thread:
        straight = straighten(images)
        histograms = gradient_histograms(straight)
        straight = np.round(np.multiply(straight, 255, out=straight), out=straight).astype(np.uint8)
        # Copies count once, or they would be each other's only neighbours. Rounding also catches
        # those that were only shifted or made fainter.
        firsts, which = distinct_rows(histograms.round(4, out=histograms))
        if len(firsts) < k:
            raise ValueError(f"k={k} is more than the {len(firsts)} distinct images")
        histograms = histograms[firsts]
        edges = principal_components(histograms)
        embedding = graph_embedding(edges, k, rng)
    run = restarts(embedding, k, N_RUNS, "greedy-k-means++", rng).best()
    return ImageClusters(run.labels[which], embedding[which], straight, edges[which])


def principal_components(features: ArrayLike, n_components: int = 128) -> np.ndarray:
    """The main ways in which the rows vary, with the weaker ones boosted, at length 1."""
    check_count("n_components", n_components, least=1)
    rows = centered(features)
    variances, axes = np.linalg.eigh(rows.T @ rows)
    variances, axes = variances[::-1][:n_components], axes[:, ::-1][:, :n_components]
    floor = 1e-5 * variances[0] or 1  # below this a component is rounding error: do not boost it
    return unit_rows(rows @ (axes / np.maximum(variances, floor) ** (WHITENING / 2)))


def graph_embedding(
    features: ArrayLike, k: int, seed: Seed = None, n_neighbors: int = 10
) -> np.ndarray:
    """k numbers a row, alike for rows that are joined by many short chains of neighbours."""
    points = centered(features)
    m = len(points)
    if check_count("k", k, least=1) > m:
        raise ValueError(f"k={k} is more than the {m} points")
    if k == 1:
        return np.ones((m, 1))
    # With more neighbours than a cluster has members, every point would link to other clusters.
    graph = neighbor_graph(points, min(n_neighbors, m // k), seed, small_island=m // (4 * k))
    return spectral_embedding(graph, k, seed)
