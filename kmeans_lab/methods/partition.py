"""What EM and the ratio distances share in order to run on the core's Lloyd loop."""

from abc import abstractmethod
from functools import partial
from hashlib import sha256

import numpy as np

import kmeans_engine as engine
from kmeans_core import lloyd
from kmeans_engine import kernel

MAX_PASSES = 100  # the paper's limit

# Sums that may be taken in any order can use vector instructions.
summing_kernel = partial(kernel, fastmath={"reassoc", "nnan", "nsz"})


def check_share(name: str, value: float, least: float = 0) -> float:
    if not least <= engine.check_amount(name, value) <= 1:
        raise ValueError(f"{name} must be from {least:g} to 1, not {value}")
    return float(value)


class CostPartition(engine.Partition):
    """A partition in which each row goes to the cluster where it costs least."""

    def __init__(self, points: engine.Points, k: int) -> None:
        super().__init__(points, k)
        self.table = np.empty((k, len(points)))  # only each row's least cost must be exact
        self.changed = np.ones(k, bool)  # late in a run, most clusters keep their members
        self._means, self._averaged = np.empty((k, points.n_features)), self.labels.copy()

    @abstractmethod
    def fill_table(self, centers: np.ndarray) -> None:
        """Bring the cost of each row in each cluster up to date."""

    def assign(self, centers: np.ndarray) -> int:
        self.fill_table(centers)
        return self.relabel(centers, self.table.argmin(axis=0))

    def own_costs(self) -> np.ndarray:
        return self.table.min(axis=0)

    def update(self) -> np.ndarray:
        self.refill()
        _move_means(self.points.rows, self.labels, self._averaged, self._means, self.changed)
        return self._means

    def settle(self, centers: np.ndarray, max_iter: int) -> tuple[int, bool]:
        """Run Lloyd's loop, and return its last (n_iter, converged).

        The mean minimises only the squared Euclidean cost. With any other the loop can go round
        in circles, so it is left as soon as a labelling comes back.
        """
        seen = set()
        for state in lloyd(self, centers, max_iter):
            last, fingerprint = state[1:], sha256(self.labels.data).digest()
            if fingerprint in seen:
                break
            seen.add(fingerprint)
        return last


@kernel
def _move_means(
    rows: np.ndarray, labels: np.ndarray, before: np.ndarray, means: np.ndarray, changed: np.ndarray
) -> None:
    """Mark the clusters that have gained or lost a row since `before`, and average those again.

    Sums are taken from each cluster's first row, so a constant feature keeps its exact value.
    """
    changed[:] = False
    for i, cluster in enumerate(labels):
        if cluster != before[i]:
            changed[cluster] = changed[before[i]] = True
            before[i] = cluster
    sums, sizes = np.zeros(means.shape), np.zeros(len(means))
    for i, cluster in enumerate(labels):
        if changed[cluster]:
            row, origin, total = rows[i], means[cluster], sums[cluster]
            if sizes[cluster] == 0:
                for f in range(len(row)):
                    origin[f] = row[f]
            sizes[cluster] += 1
            for f in range(len(row)):
                total[f] += row[f] - origin[f]
    for j in range(len(means)):
        for f in range(means.shape[1] if changed[j] else 0):
            means[j, f] += sums[j, f] / sizes[j]
