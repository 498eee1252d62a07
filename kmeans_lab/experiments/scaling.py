"""What more images, or more clusters, do to the result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kmeans_core import Run
from kmeans_engine import count_distinct
from kmeans_lab import published
from kmeans_lab.experiments.scores import score_runs

if TYPE_CHECKING:
    from kmeans_lab.datasets import Dataset

__all__ = ["count_distinct", "more_ks", "published_gaps", "score_batch"]


def score_batch(
    runs: Sequence[Run], y: np.ndarray, test: "Dataset | None", seed: int, seconds: float = np.nan
) -> pd.DataFrame:
    """`score_runs`, with `m`, `k`, each run's share of the `seconds`, and `chance`.

    `chance` is the accuracy against labels shuffled with `seed`: what the vote gives to clusters
    that know nothing about the classes.
    """
    chance = score_runs(runs, np.random.default_rng(seed).permutation(y))["accuracy"]
    return score_runs(runs, y, test).assign(
        m=len(y), k=len(runs[0].centers), seconds=seconds / len(runs), chance=chance
    )


def more_ks(X: np.ndarray, ks: Sequence[int]) -> list[int]:
    """What continues `ks` in even ratios, down to 2 and up to a cluster for each distinct row."""
    below, above = np.geomspace(2, min(ks), 3), np.geomspace(max(ks), count_distinct(X), 6)
    return sorted({round(k) for k in (*below, *above)} - set(ks))


def published_runs(scores: pd.DataFrame, by: str) -> pd.DataFrame:
    """The published figures for the batches whose m and k both match, indexed by "m" or "k"."""
    everything = pd.concat(
        [
            pd.DataFrame([published.HUNDRED_RUNS]).assign(m=published.M, k=published.K),
            published.BY_M.reset_index().assign(k=published.K),
            published.BY_K.reset_index().assign(m=published.BY_M.index[0]),
        ]
    ).drop_duplicates(["m", "k"])
    return scores[["m", "k"]].drop_duplicates().merge(everything).set_index(by)


def published_gaps(scores: pd.DataFrame, by: str) -> list[float]:
    """How far our mean accuracy is from the published one, wherever there is one."""
    gaps = scores.groupby(by)["accuracy"].mean() - published_runs(scores, by)["mean"]
    return gaps.dropna().abs().tolist()
