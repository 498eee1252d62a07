"""Tools for the small experiments on what k-means does well, and on where it fails."""

import numpy as np

from kmeans_core import accuracy, kmeans
from kmeans_lab.experiments.clock import timed

__all__ = ["principal_components", "shift_right", "sse_of_groups", "ward"]


def ward(X: np.ndarray, y: np.ndarray, k: int) -> dict[str, float]:
    """The `seconds` and `accuracy` of Ward's hierarchical clustering, cut into k clusters."""
    from scipy.cluster import hierarchy

    tree, seconds = timed(lambda: hierarchy.ward(X))
    return {"seconds": seconds, "accuracy": accuracy(hierarchy.fcluster(tree, k, "maxclust"), y)}


def principal_components(X: np.ndarray) -> np.ndarray:
    """The rows along their principal axes, from the one with the most variance to the least."""
    from kmeans_lab.methods.blas import one_blas_thread

    centered = X - X.mean(axis=0, dtype=np.float64)
    with one_blas_thread:
        left, singular_values, _ = np.linalg.svd(centered, full_matrices=False)
    return left * singular_values


def sse_of_groups(X: np.ndarray, groups: np.ndarray) -> float:
    """The SSE that the points would have if `groups` were the clusters."""
    return sum(kmeans(X[groups == group], 1).sse for group in np.unique(groups))


def shift_right(X: np.ndarray, shape: tuple[int, int], pixels: int) -> np.ndarray:
    """Flat images, moved to the right. The left edge is repeated to fill the gap."""
    columns = np.clip(np.arange(shape[1]) - pixels, 0, shape[1] - 1)
    return X.reshape(-1, *shape)[:, :, columns].reshape(X.shape)
