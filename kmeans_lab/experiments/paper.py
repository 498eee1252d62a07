"""The experiments on the paper's method: its own protocol, and the controls that it lacks.

A variant of k-means is named "START/DISTANCE".
"""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kmeans_core import kmeans
from kmeans_lab.experiments.scores import score_runs
from kmeans_lab.experiments.shapes import Shape
from kmeans_lab.experiments.trials import Method, run_all

if TYPE_CHECKING:
    from kmeans_lab.datasets import Dataset
    from kmeans_lab.methods.em import EMRun

__all__ = ["compare_methods", "rescaled", "share_moved", "tilted_groups"]

KMEANS, NMFS, PAPER, EM_START = "random/euclidean", "nmfs", "em/ratio", "em/euclidean"


def compare_methods(
    methods: Mapping[str, Method],
    datasets: Iterable["Dataset"],
    n_runs: int,
    seed: int,
    n_timed: int = 0,
) -> pd.DataFrame:
    """One row a run: `data`, `features`, `method` and the columns of `score_runs`.

    k is the number of classes. The first `n_timed` runs are made alone, and have `seconds`.
    """
    frames = []
    for data, name, method in ((data, *named) for data in datasets for named in methods.items()):
        assert data.y is not None
        job = partial(method, data.X, len(np.unique(data.y)))
        if n_timed:
            job(seed=0)  # loads the compiled code off the clock
        jobs = [partial(job, seed=np.random.default_rng([seed, n])) for n in range(n_runs)]
        runs, seconds = run_all(jobs, data.X, n_timed)
        facts = {"data": data.name, "features": data.X.shape[1], "method": name}
        frames.append(score_runs(runs, data.y).assign(**facts, seconds=seconds))
    return pd.concat(frames, ignore_index=True)


def results_of(runs: pd.DataFrame, data: str, method: str, column: str = "one_to_one") -> pd.Series:
    """One figure from each run of one method on one data set."""
    return runs[column][(runs["data"] == data) & (runs["method"] == method)].dropna()


def rescaled(X: np.ndarray) -> np.ndarray:
    """Every feature, scaled to run from 0 to 1."""
    above_least = X - X.min(axis=0).astype(np.float64)
    ranges = above_least.max(axis=0)
    return above_least / np.where(ranges > 0, ranges, 1)


def tilted_groups(seed: int = 0) -> Shape:
    """Two long, tilted Gaussian groups side by side and a round one, in the plane."""
    rng = np.random.default_rng(seed)
    long = np.array([[6.0, 4.0], [4.0, 2.9]])
    groups = [((0, 0), long), ((2.8, -1.2), long), ((-3.2, 3.2), 0.6 * np.eye(2))]
    X = np.vstack([rng.multivariate_normal(mean, spread, 100) for mean, spread in groups])
    return Shape(X, np.repeat(range(len(groups)), 100))


def share_moved(X: np.ndarray, run: "EMRun") -> float:
    """The share of the sample whose cluster at the end of EM is not that of its nearest start."""
    first = kmeans(X[run.sample_rows], len(run.centers), X[run.initial_rows], max_iter=0)
    return float(np.mean(run.mixture.labels != first.labels))
