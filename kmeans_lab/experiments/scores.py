"""Scores for finished runs. The true labels enter here, after the clustering is over."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import entr

from kmeans_core import Run

if TYPE_CHECKING:
    from kmeans_lab.datasets import Dataset

__all__ = [
    "commonest_mistake",
    "confusion",
    "contingency",
    "score_labels",
    "score_runs",
    "votes",
]


def _tally(labels: np.ndarray, codes: np.ndarray, k: int, n_classes: int) -> np.ndarray:
    cells = labels.astype(np.intp) * n_classes + codes
    return np.bincount(cells, minlength=k * n_classes).reshape(k, n_classes)


def _encode(truth: ArrayLike, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    classes, codes = np.unique(np.asarray(truth), return_inverse=True)
    if len(codes) != len(labels):
        raise ValueError(f"{len(labels):,} points were clustered, but {len(codes):,} labels given")
    return classes, codes


def contingency(labels: ArrayLike, truth: ArrayLike, k: int = 0) -> pd.DataFrame:
    """How many points of each class (columns) each cluster (rows) holds."""
    labels = np.asarray(labels)
    classes, codes = _encode(truth, labels)
    counts = _tally(labels, codes, max(k, int(labels.max()) + 1), len(classes))
    return pd.DataFrame(counts, columns=classes)


def votes(run: Run, truth: ArrayLike) -> np.ndarray:
    """The most frequent class in each cluster; the first of them on a tie."""
    return contingency(run.labels, truth, len(run.centers)).idxmax(axis=1).to_numpy()


def confusion(run: Run, truth: ArrayLike) -> pd.DataFrame:
    """How many points of each true class (rows) are given each class by the vote (columns)."""
    counts = contingency(run.labels, truth)
    by_vote = counts.groupby(counts.idxmax(axis=1)).sum()
    return by_vote.reindex(counts.columns, fill_value=0).T


def commonest_mistake(run: Run, truth: ArrayLike) -> tuple[Any, Any, int]:
    """The largest entry off the diagonal of `confusion`: true class, vote and count."""
    counts = confusion(run, truth)
    mistakes = counts.to_numpy() * ~np.eye(len(counts), dtype=bool)
    row, column = np.unravel_index(mistakes.argmax(), mistakes.shape)
    return counts.index[row], counts.columns[column], int(mistakes[row, column])


def _one_to_one(counts: np.ndarray) -> float:
    from scipy.optimize import linear_sum_assignment  # slow to import, and not always needed

    return float(counts[linear_sum_assignment(counts, maximize=True)].sum() / counts.sum())


def _normalized_mutual_information(counts: np.ndarray) -> float:
    joint = counts / counts.sum()
    separate = entr(joint.sum(axis=0)).sum() + entr(joint.sum(axis=1)).sum()
    shared = max(separate - entr(joint).sum(), 0.0)
    return float(2 * shared / separate) if separate > 1e-12 else 1.0


def _adjusted_rand_index(counts: np.ndarray) -> float:
    both, in_cluster, in_class, total = (
        float(np.sum(n * (n - 1.0) / 2))
        for n in (counts, counts.sum(axis=1), counts.sum(axis=0), counts.sum())
    )
    if both == in_cluster == in_class:
        return 1.0
    chance = in_cluster * in_class / total
    return (both - chance) / ((in_cluster + in_class) / 2 - chance)


def _agreement(counts: np.ndarray) -> dict[str, float]:
    # One table gives all four scores, where scikit-learn would build it again for each.
    return {
        "accuracy": float(counts.max(axis=1).sum() / counts.sum()),
        "one_to_one": _one_to_one(counts),
        "nmi": _normalized_mutual_information(counts),
        "ari": _adjusted_rand_index(counts),
    }


def score_labels(labels: ArrayLike, truth: ArrayLike) -> dict[str, float]:
    """accuracy (by majority vote), one_to_one, nmi and ari of any clustering."""
    return _agreement(contingency(labels, truth).to_numpy())


def score_runs(
    runs: Iterable[Run], truth: ArrayLike, test: "Dataset | None" = None
) -> pd.DataFrame:
    """One row a run: run (from 1), the four scores of `score_labels`, sse, distance_sum, passes,
    converged and refills. With `test`, also test_accuracy: each unseen image gets the vote of
    its nearest centre.
    """
    runs = list(runs)
    classes, codes = _encode(truth, runs[0].labels)
    rows = []
    for number, run in enumerate(runs, start=1):
        counts = _tally(run.labels, codes, len(run.centers), len(classes))
        row = {
            "run": number,
            **_agreement(counts),
            "sse": run.sse,
            "distance_sum": run.distance_sum,
            "passes": run.n_iter,
            "converged": run.converged,
            "refills": run.n_refills,
        }
        if test is not None:
            predicted = classes[counts.argmax(axis=1)][run.predict(test.X)]
            row["test_accuracy"] = np.mean(predicted == test.y)
        rows.append(row)
    return pd.DataFrame(rows)
