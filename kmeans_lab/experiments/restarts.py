"""What many runs have in common, what is gained by making them, and what chance alone gives."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from kmeans_core import Run, accuracy

__all__ = ["accuracy_by_chance", "best_of_n", "count_distinct_clusterings", "remoteness"]


def count_distinct_clusterings(runs: Iterable[Run]) -> int:
    """How many different ways the runs divide the points, however they number the clusters."""
    return len({pd.factorize(run.labels)[0].tobytes() for run in runs})


def best_of_n(scores: pd.DataFrame, ns: Iterable[int], by: str = "sse") -> pd.DataFrame:
    """Draw n of these runs, with replacement, and keep the lowest `by`. What do we get?

    One row for each n, with the mean of the kept run's sse and accuracy, and their 10th and 90th
    percentiles (sse_low, sse_high and so on). Nothing is simulated: the kept run is outside the
    i best of N exactly when all n draws are, which has probability (1 - i/N)^n.
    """
    ranked = scores.sort_values(by, kind="stable")
    outside = np.linspace(1, 0, len(ranked) + 1)
    rows = []
    for n in ns:
        chances = -np.diff(outside**n)
        row = {"n": n}
        for column in ("sse", "accuracy"):
            values = ranked[column].to_numpy()
            order = values.argsort()
            low, high = values[order][chances[order].cumsum().searchsorted([0.1, 0.9])]
            row |= {column: chances @ values, f"{column}_low": low, f"{column}_high": high}
        rows.append(row)
    return pd.DataFrame(rows).set_index("n")


def accuracy_by_chance(y: np.ndarray, k: int, seed: int, n_deals: int = 200) -> float:
    """The mean accuracy of dealing the points into k clusters at random, like cards."""
    rng = np.random.default_rng(seed)
    deals = (rng.permutation(len(y)) % k for _ in range(n_deals))
    return float(np.mean([accuracy(labels, y) for labels in deals]))


def remoteness(X: np.ndarray, runs: Iterable[Run]) -> float:
    """The share of all points that lie nearer to the overall mean than a seeded centre does.

    It is averaged over the runs' starts. Random starts give one half.
    """
    ranks = pd.Series(np.linalg.norm(X - X.mean(axis=0), axis=1)).rank().to_numpy() - 0.5
    return float(np.mean([ranks[run.initial_rows] for run in runs]) / len(X))
