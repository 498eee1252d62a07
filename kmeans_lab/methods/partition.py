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

    @abstractmethod
    def cost_table(self, centers: np.ndarray) -> np.ndarray:
        """The cost of each row in each cluster, of shape (k, m). Only the least must be exact."""

    def assign(self, centers: np.ndarray) -> int:
        self.table = self.cost_table(centers)
        return self.relabel(centers, self.table.argmin(axis=0))

    def own_costs(self) -> np.ndarray:
        return self.table.min(axis=0)

    def update(self) -> np.ndarray:
        self.refill()
        return _means(self.points.rows, self.labels, self.k)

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
def _means(rows: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Sums are taken from each cluster's first row, so a constant feature keeps its exact value."""
    origins, sums = np.zeros((k, rows.shape[1])), np.zeros((k, rows.shape[1]))
    sizes = np.zeros((k, 1))
    for i, cluster in enumerate(labels):
        row, origin, total = rows[i], origins[cluster], sums[cluster]
        if sizes[cluster, 0] == 0:
            for f in range(len(row)):
                origin[f] = row[f]
        sizes[cluster, 0] += 1
        for f in range(len(row)):
            total[f] += row[f] - origin[f]
    return origins + sums / sizes
