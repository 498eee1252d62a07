"""Two ways past the lab report: a lower SSE, and a better description of the images."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from kmeans_core import Run, kmeans
from kmeans_lab.experiments.clock import timed
from kmeans_lab.experiments.scores import contingency

__all__ = ["after_best_move", "excess", "misplaced", "move_changes", "race_for_sse"]

type Search = Callable[[float, int], float]  # the SSE that a method finds with a budget and a seed


def move_changes(X: np.ndarray, run: Run) -> np.ndarray:
    """(m, k): the change in SSE if point i alone moves to cluster j, and both means follow.

    `run` must have converged. Staying put changes nothing, and a cluster's last point must stay.
    """
    sizes = np.bincount(run.labels, minlength=len(run.centers))
    squared = np.column_stack([((X - z) ** 2).sum(axis=1) for z in run.centers])
    own, n = (np.arange(len(X)), run.labels), sizes[run.labels]
    saving = n / np.maximum(n - 1, 1) * squared[own]
    changes = sizes / (sizes + 1) * squared - saving[:, None]
    changes[n == 1] = np.inf
    changes[own] = 0
    return changes


def after_best_move(X: np.ndarray, run: Run) -> Run:
    """Make the single move that lowers the SSE most, and let Lloyd's algorithm settle again."""
    changes, k = move_changes(X, run), len(run.centers)
    row, cluster = divmod(int(changes.argmin()), k)
    labels = run.labels.copy()
    labels[row] = cluster
    return kmeans(X, k, init=[X[labels == j].mean(axis=0) for j in range(k)])


def race_for_sse(
    methods: Mapping[str, tuple[Search, Collection[float]]], seeds: Iterable[int]
) -> pd.DataFrame:
    """One row for each `method`, `budget` and seed: `seconds`, `sse` and its `excess`.

    Each method comes with its budgets.
    """
    rows = []
    for turn, seed in enumerate(seeds):
        for method, (search, budgets) in methods.items():
            if turn == 0:
                search(min(budgets), seed)  # loads the method's code off the clock
            for budget in sorted(set(budgets)):
                sse, seconds = timed(partial(search, budget, seed))
                rows.append((method, budget, seconds, sse))
    race = pd.DataFrame(rows, columns=["method", "budget", "seconds", "sse"])
    return race.assign(excess=excess(race["sse"], race["sse"].min()))


def excess(sse: pd.Series, lowest: float) -> pd.Series:
    """How far an SSE is above another, as a share of that one. At k = m all are 0."""
    return (sse - lowest) / (lowest or 1)


def matched_classes(labels: np.ndarray, truth: ArrayLike) -> dict[int, object]:
    """Each cluster's class under the best one-to-one matching, in the order of the classes."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and not always needed

    counts = contingency(labels, truth).T
    classes, clusters = linear_sum_assignment(counts, maximize=True)
    return dict(zip(clusters.tolist(), counts.index[classes], strict=True))


def misplaced(labels: np.ndarray, truth: np.ndarray) -> pd.DataFrame:
    """The images in another class's cluster, by row: their `true` class, and the one `given`."""
    matched = matched_classes(labels, truth)
    given = pd.Series([matched.get(j, "?") for j in labels.tolist()])  # a sample may lack a class
    return pd.DataFrame({"true": truth, "given": given})[given != truth]


def wheel_map(rows: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """(m, 2): where each row lies when the centres are set round a circle.

    A row is placed by the weighted average of the centres that comes nearest to it.
    """
    from scipy.optimize import nnls

    blends = []
    for row in rows:
        # The last equation asks the weights to add up to 1. Least squares may miss that sum,
        # but it gets their proportions exactly right.
        offsets = (centers - row).T
        system = np.vstack([offsets / (np.abs(offsets).max() or 1), np.ones(len(centers))])
        weights, _ = nnls(system, np.eye(len(system))[-1])
        blends.append(weights / weights.sum())
    return np.array(blends) @ wheel(len(centers))


def wheel(k: int) -> np.ndarray:
    """k points round the unit circle, clockwise from the left."""
    angles = 2 * np.pi * np.arange(k) / k
    return np.column_stack([-np.cos(angles), np.sin(angles)])
