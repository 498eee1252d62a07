"""A larger k, k-means++ and bisecting, each against random starts over many seeds."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np
import pandas as pd

from kmeans_core import Run, bisecting_kmeans, initial_centers, kmeans
from kmeans_lab.experiments.estimates import difference
from kmeans_lab.experiments.scores import score_labels, score_runs
from kmeans_lab.experiments.trials import Method, run_all

__all__ = ["bisecting_stages", "far_weight", "gains", "try_methods"]

N_TIMED = 40


def try_methods(
    methods: Mapping[str, Method],
    samples: Iterable[tuple[np.ndarray, np.ndarray]],
    k: int,
    n_runs: int,
    seed: int,
    then_lloyd: bool = False,
) -> pd.DataFrame:
    """One row a run of each method on each (X, y): `method`, `m` and the columns of `score_runs`.

    `seconds` is known for the first runs. `agreement` is the ARI between a run and the next. With
    `then_lloyd`, Lloyd's loop goes on from each result, as the method "NAME+lloyd".
    """
    frames = []
    for (X, y), (name, method) in product(samples, methods.items()):
        seeds = np.random.default_rng(seed).spawn(n_runs)
        runs, seconds = run_all([partial(method, X, k, seed=own) for own in seeds], X, N_TIMED)
        frames.append(_scored(runs, y).assign(method=name, m=len(X), seconds=seconds))
        if then_lloyd:
            runs, more = run_all([partial(kmeans, X, k, run.centers) for run in runs], X, N_TIMED)
            facts = {"method": f"{name}+lloyd", "m": len(X), "seconds": seconds + more}
            frames.append(_scored(runs, y).assign(**facts))
    return pd.concat(frames, ignore_index=True)


def _scored(runs: Sequence[Run], y: np.ndarray) -> pd.DataFrame:
    agreement = [score_labels(a.labels, b.labels)["ari"] for a, b in pairwise(runs)]
    return score_runs(runs, y).assign(agreement=[*agreement, np.nan])


def gains(scores: pd.DataFrame, baseline: pd.DataFrame, column: str = "accuracy") -> pd.DataFrame:
    """For each (m, method), its mean less the baseline's: `value`, `low`, `high` and `sign`."""
    rows = {}
    for (m, method), values in scores.groupby(["m", "method"], sort=False)[column]:
        gain = difference(values.dropna(), baseline[column][baseline["m"] == m].dropna())
        rows[m, method] = vars(gain) | {"sign": gain.sign}
    return pd.DataFrame.from_dict(rows, orient="index")


def bisecting_stages(X: np.ndarray, k: int, seed: int) -> list[Run]:
    """The clusters after each split, numbered so that those left whole keep their labels."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and not always needed

    stages = [kmeans(X, 1)]
    for n in range(2, k + 1):
        centers = bisecting_kmeans(X, n, seed=seed, max_iter=0).centers
        moves = np.linalg.norm(stages[-1].centers[:, None] - centers, axis=2)
        _, heirs = linear_sum_assignment(moves)
        order = [*heirs, *np.setdiff1d(range(n), heirs)]
        stages.append(kmeans(X, n, init=centers[order], max_iter=0))
    return stages[1:]


def far_weight(X: np.ndarray, k: int, n_runs: int, seed: int) -> float:
    """The mean chance that the last draw of k-means++ falls in the farthest quarter of X."""
    from scipy.spatial.distance import cdist

    points, shares = X.astype(float), []
    for own in np.random.default_rng(seed).spawn(n_runs):
        chosen = initial_centers(X, max(k - 1, 1), "k-means++", own)
        weights = np.sort(cdist(points, chosen, "sqeuclidean").min(axis=1))
        shares.append(weights[-(len(X) // 4) :].sum() / weights.sum())
    return float(np.mean(shares))
