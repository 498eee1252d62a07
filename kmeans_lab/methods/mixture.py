"""k Gaussians without mixing weights, fitted by EM with hard assignments."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

import kmeans_engine as engine
from kmeans_engine import kernel

from .blas import on_every_core, one_blas_thread
from .gaussian import BLOCK_ROWS, Gaussian
from .partition import MAX_PASSES, CostPartition, check_share
from .rows import as_rows

LARGE = 500_000  # values in a sample, beyond which threads and ceilings save time
LEAST_SHRINKAGE = 1e-6  # with less, rounding would swamp the directions that a class lacks


@dataclass(frozen=True, eq=False)
class Mixture:
    """Where EM ended."""

    labels: np.ndarray = field(repr=False)  # (m,) the likeliest Gaussian of each row
    gaussians: list[Gaussian] = field(repr=False)
    log_likelihoods: np.ndarray = field(repr=False)  # of the rows with their labels, by E step
    shrinkage: float
    n_iter: int  # E steps, the one that confirms convergence included
    converged: bool  # False after a cycle, or if `max_iter` stopped it

    @property
    def means(self) -> np.ndarray:
        return np.array([gaussian.mean for gaussian in self.gaussians])

    @property
    def covariances(self) -> np.ndarray:
        """Of shape (k, d, d), and built only when asked for."""
        return np.array([gaussian.covariance for gaussian in self.gaussians])

    @one_blas_thread
    def log_densities(self, X: ArrayLike) -> np.ndarray:
        """The log-density of each row of X under each Gaussian, of shape (m, k)."""
        rows = as_rows(X, len(self.gaussians[0].mean))
        return -np.column_stack([gaussian.costs(rows) for gaussian in self.gaussians])


class GaussianPartition(CostPartition):
    """Hard EM is Lloyd's loop with minus the log-density as the cost: assign is E, update is M."""

    def __init__(self, rows: np.ndarray, means: np.ndarray, shrinkage: float) -> None:
        super().__init__(engine.Points(rows), len(means))
        self.rows = rows
        self.variance, self.shrinkage = _mean_variance(rows), shrinkage
        self.gaussians = [Gaussian(mean[None], mean, self.variance, 1.0) for mean in means]
        self.is_large = rows.size > LARGE
        self.ceilings: np.ndarray | None = None  # the cost of each row in its present class
        self.log_likelihoods: list[float] = []

    def assign(self, centers: np.ndarray) -> int:
        n_moved = super().assign(centers)
        self.log_likelihoods.append(-self.own_costs().sum())
        return n_moved

    def fill_table(self, centers: np.ndarray) -> None:
        self._for_each_class(self._measure)

    def update(self) -> np.ndarray:
        means = super().update()
        self._for_each_class(lambda j: self._fit(j, means[j]))
        if self.is_large:
            self.ceilings = self.table[self.labels, np.arange(len(self.rows))]
        return means

    def _fit(self, j: int, mean: np.ndarray) -> None:
        if self.changed[j]:
            own = self.labels == j
            gaussian = Gaussian(self.rows[own], mean.copy(), self.variance, self.shrinkage)
            self.gaussians[j] = gaussian
            if self.is_large:
                self.table[j, own] = gaussian.costs(gaussian.members)

    def _measure(self, j: int) -> None:
        if self.ceilings is not None:
            # What the table holds for an unchanged class is still a lower bound on the cost.
            doubtful = (self.labels != j) & (self.changed[j] | (self.table[j] <= self.ceilings))
            for part in np.array_split(np.flatnonzero(doubtful), 1 + doubtful.sum() // BLOCK_ROWS):
                self.table[j, part] = self.gaussians[j].costs(self.rows[part], self.ceilings[part])
        elif self.changed[j]:
            self.table[j] = self.gaussians[j].costs(self.rows)

    def _for_each_class(self, work: Callable[[int], None]) -> None:
        if self.is_large:
            on_every_core(work, range(self.k))
        else:
            for j in range(self.k):
                work(j)


@one_blas_thread
def fit_mixture(
    X: ArrayLike, means: ArrayLike, shrinkage: float | None = None, max_iter: int = MAX_PASSES
) -> Mixture:
    """Fit one Gaussian for each of the starting `means`, until no row changes its class.

    Every covariance starts as v I, with v the mean variance of a feature, and then becomes
    (1 - shrinkage) S + shrinkage v I, with S that of the class. With `shrinkage=1` this is k-means.
    The default is d / (n + d) for d features and n rows in an average class. It is the same for
    all classes: if larger ones were shrunk less, the largest would swallow the rest.
    """
    rows = as_rows(X)
    m, d = rows.shape
    start = engine.check_centers(means, (None, d))
    if len(start) > m:
        raise ValueError(f"k={len(start)} is more than the {m} rows")
    if shrinkage is None:
        shrinkage = max(d / (m / len(start) + d), LEAST_SHRINKAGE)
    partition = GaussianPartition(rows, start, check_share("shrinkage", shrinkage, LEAST_SHRINKAGE))
    n_iter, converged = partition.settle(start, max_iter)
    history = np.array(partition.log_likelihoods)
    return Mixture(partition.labels, partition.gaussians, history, shrinkage, n_iter, converged)


@kernel
def _mean_variance(rows: np.ndarray) -> float:
    """The mean variance of a feature, or 1 if the rows are all the same."""
    m, d = rows.shape
    sums, squares = np.zeros(d), np.zeros(d)
    for i in range(m):
        for f in range(d):
            offset = np.float64(rows[i, f]) - rows[0, f]  # from a row, which may be far from 0
            sums[f] += offset
            squares[f] += offset * offset
    variance = (squares / m - (sums / m) ** 2).mean()
    return variance if variance > 1e-300 else 1.0
