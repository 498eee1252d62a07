"""The scales of a user's features, and their clusters' means."""

import numpy as np
import pandas as pd

from kmeans_core import Run
from kmeans_lab.datasets import Dataset

__all__ = ["feature_scales", "standardized"]

WIDE_RATIO = 10  # of two standard deviations, so a hundredfold in squared distance


def spreads(X: np.ndarray) -> np.ndarray:
    """Each feature's standard deviation: exactly 0 for a constant, whatever the rounding."""
    return np.where(X.min(axis=0) == X.max(axis=0), 0, X.std(axis=0, dtype=np.float64))


def feature_scales(data: Dataset) -> pd.DataFrame:
    """One row a feature: its `share` of the squared distances, and whether it is `faint` beside
    the widest. Pixels share one unit, so none is faint, however little those at the edge vary.
    """
    spread = spreads(data.X)
    if not spread.any():
        raise ValueError(f"All the rows of {data.name} are equal, so there is nothing to cluster.")
    faint = (spread > 0) & (WIDE_RATIO * spread < spread.max()) & (data.image_shape is None)
    return pd.DataFrame({"share": spread**2 / (spread**2).sum(), "faint": faint})


def standardized(X: np.ndarray) -> np.ndarray:
    """Each feature with mean 0 and standard deviation 1. A constant becomes 0."""
    spread, centered = spreads(X), X - X.mean(axis=0, dtype=np.float64)
    return np.divide(centered, np.where(spread > 0, spread, np.inf), out=centered)


def means_of_clusters(run: Run, data: Dataset) -> np.ndarray:
    """The centres in the file's own units, whether or not the run saw rescaled rows."""
    clusters = range(len(run.centers))
    return np.array([data.X[run.labels == j].mean(axis=0, dtype=np.float64) for j in clusters])
