"""The method of Jing and Hao: k-means started by EM, with a ratio distance."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

import kmeans_engine as engine
from kmeans_core import Seed
from kmeans_engine import column_names

from .mixture import Mixture, fit_mixture
from .partition import MAX_PASSES, check_share
from .ratio import DistanceRun, distance_for, run_from
from .rows import as_rows


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EMRun(DistanceRun):
    """The last run, on all the data, and the stages that led to it."""

    sample_rows: np.ndarray  # the rows of X that EM saw
    mixture: Mixture  # what EM made of them
    sample_run: DistanceRun  # k-means on the sample, whose centres started the last run

    @property
    def em_centers(self) -> np.ndarray:
        """The EM start: the mean of each class."""
        return self.mixture.means

    @property
    def log_likelihoods(self) -> np.ndarray:
        """The log-likelihood of the sample at each E step."""
        return self.mixture.log_likelihoods


def draw_sample(
    rows: np.ndarray, k: int, share: float, seed: Seed
) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of a random share of the rows, and of k distinct rows among them.

    The draw goes on past its share if it has not yet met k distinct rows.
    """
    if check_share("sample_share", share) == 0:
        raise ValueError("sample_share must be more than 0")
    order = engine.generator(seed).permutation(len(rows))
    firsts, _ = engine.distinct_rows(rows, k, order)
    return order[: max(round(share * len(rows)), firsts[-1] + 1)], order[firsts]


def em_kmeans(
    X: ArrayLike,
    k: int,
    seed: Seed = None,
    sample_share: float = 0.25,
    distance: str = "ratio",
    max_iter: int = MAX_PASSES,
    shrinkage: float | None = None,
    floor: float = 0.0,
) -> EMRun:
    """Cluster the rows of X in the paper's four steps.

    1. Draw `sample_share` of the rows.
    2. Fit k Gaussians to them by hard EM, from k random rows (`fit_mixture` has `shrinkage`).
    3. From the class means, run k-means on the sample.
    4. From its centres, run k-means on all of X.

    Steps 3 and 4 use `distance`: "ratio", "inverse-ratio", "canberra" or "euclidean"
    (`ratio_kmeans` has `floor`). `max_iter` caps the updates of each step.
    """
    rows = engine.prepare(X, k).rows
    measure = distance_for(rows, distance, floor)
    sample_rows, first_rows = draw_sample(rows, k, sample_share, seed)
    sample = as_rows(rows[sample_rows])
    mixture = fit_mixture(sample, rows[first_rows], shrinkage, max_iter)
    sample_run = run_from(sample, mixture.means, measure, max_iter)
    run = run_from(rows, sample_run.centers, measure, max_iter)
    return EMRun(
        **vars(replace(run, initial_rows=first_rows, columns=column_names(X))),
        sample_rows=sample_rows,
        mixture=mixture,
        sample_run=sample_run,
    )
