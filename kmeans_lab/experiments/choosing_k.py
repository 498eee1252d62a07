"""Three ways to choose k without labels: the elbow, the silhouette and the gap statistic."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans_core import Run, restarts
from kmeans_engine import check_count, check_matrix, check_range, count_distinct
from kmeans_lab.experiments.limits import principal_components

__all__ = ["ks_around", "suggest_k", "sweep_k"]


def ks_around(k: int) -> list[int]:
    """At most 20 values in even steps up to twice k (or up to 10), with k among them."""
    step = -(-k // 10)
    return list(range(k % step or step, max(2 * k, 10) + 1, step))


def sweep_k(
    X: ArrayLike,
    ks: Iterable[int] = range(1, 11),
    n_runs: int = 5,
    n_references: int = 10,
    max_rows: int = 2000,
    seed: int = 0,
    progress: Callable[[range], Iterable[int]] = iter,
) -> pd.DataFrame:
    """One row for each k: `sse`, `silhouette`, `gap` and `gap_error` of the best of `n_runs`.

    The gap compares X with `n_references` sets of uniform noise in the box that holds it.
    The silhouette compares all pairs of points, so more than `max_rows` rows are sampled down.
    A k that would give every distinct point its own cluster is left out: its SSE is 0.
    """
    from sklearn.metrics import pairwise_distances, silhouette_score

    check_count("n_references", n_references, least=2)
    check_count("max_rows", max_rows, least=4)
    points = check_matrix(X)
    check_range(points, "X")
    rng = np.random.default_rng(seed)
    if len(points) > max_rows:
        points = points[np.sort(rng.choice(len(points), max_rows, replace=False))]
    ks = _usable_ks(ks, n_distinct=count_distinct(points))

    def best_runs(data: np.ndarray) -> list[Run]:
        return [restarts(data, k, n_runs, init="greedy-k-means++", seed=seed).best() for k in ks]

    runs = best_runs(points)
    sse = np.array([run.sse for run in runs])
    distances = pairwise_distances(points - points.mean(axis=0, dtype=np.float64))
    sides = _principal_box(points)
    shape = len(points), len(sides)
    references = (sides * rng.random(shape) for _ in progress(range(n_references)))
    log_reference_sse = np.log([[run.sse for run in best_runs(noise)] for noise in references])
    return pd.DataFrame(
        {
            "k": ks,
            "sse": sse,
            "silhouette": [
                silhouette_score(distances, run.labels, metric="precomputed") if k > 1 else np.nan
                for k, run in zip(ks, runs, strict=True)
            ],
            "gap": log_reference_sse.mean(axis=0) - np.log(sse),
            "gap_error": log_reference_sse.std(axis=0) * np.sqrt(1 + 1 / n_references),
        }
    )


def suggest_k(sweep: pd.DataFrame) -> dict[str, int]:
    """The k that each criterion picks from a `sweep_k` table."""
    by_k = sweep.set_index("k")
    return {
        "elbow": _elbow(by_k["sse"]),
        "silhouette": int(by_k["silhouette"].idxmax()),
        "gap": _first_gap_peak(by_k["gap"], by_k["gap_error"]),
    }


def _usable_ks(ks: Iterable[int], n_distinct: int) -> list[int]:
    usable = sorted({k for k in ks if k < n_distinct})
    if len(usable) < 3:
        raise ValueError(
            f"choosing k needs 3 or more values of k below the {n_distinct} distinct points, "
            f"but got {usable}"
        )
    return usable


def _principal_box(points: np.ndarray) -> np.ndarray:
    """The side lengths of the box that holds the points, along their principal axes."""
    sides = np.ptp(principal_components(points), axis=0)
    return sides[sides > 1e-9 * sides.max()]  # Flat directions add work and nothing else.


def _elbow(sse: pd.Series) -> int:
    """The k at which log SSE lies farthest below the straight line between its two ends.

    On a plain scale the first drop dwarfs the others, and the rule would pick too few clusters.
    """
    curve = np.log(sse)
    chord = np.interp(sse.index, sse.index[[0, -1]], curve.iloc[[0, -1]])
    return int((chord - curve).iloc[1:-1].idxmax())


def _first_gap_peak(gap: pd.Series, error: pd.Series) -> int:
    """The smallest k that the next does not beat by more than its error; else the largest k."""
    is_enough = gap >= (gap - error).shift(-1)
    return int(is_enough.idxmax() if is_enough.any() else gap.index[-1])
