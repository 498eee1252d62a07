"""What every kind of run keeps, and the rule for empty clusters."""

from abc import ABC, abstractmethod

import numpy as np

from .points import Points


class Partition(ABC):
    """Points divided among k clusters. A subclass decides what "nearest" means."""

    centers: np.ndarray  # (k, d) those of the last assignment

    def __init__(self, points: Points, k: int) -> None:
        self.points, self.k = points, int(k)  # a NumPy integer could overflow
        self.labels = np.full(len(points), -1, np.int32)
        self.n_refills = 0

    @abstractmethod
    def assign(self, centers: np.ndarray) -> int:
        """Give each point to its nearest centre. Return how many points changed cluster."""

    @abstractmethod
    def update(self) -> np.ndarray:
        """Return the mean of each cluster, after `refill`."""

    def relabel(self, centers: np.ndarray, labels: np.ndarray) -> int:
        """Keep the outcome of an assignment. Return how many points changed cluster."""
        before = self.labels
        self.centers, self.labels = np.array(centers, float, order="C"), np.array(labels, np.int32)
        return int(np.count_nonzero(self.labels != before))

    def own_costs(self) -> np.ndarray:
        """How far each point is from its own centre, on any rising scale."""
        return self.points.squared_distances(self.centers, self.labels)

    def refill(self) -> list[int]:
        """Leave no cluster empty. Return the rows that moved.

        Empty clusters, in order, each take the point that is farthest from its centre, among
        clusters of two or more points. The lowest row wins a tie.
        """
        sizes = np.bincount(self.labels, minlength=self.k)
        if sizes.all():
            return []
        farthest_first, moved = iter(np.argsort(-self.own_costs(), kind="stable")), []
        for cluster in np.flatnonzero(sizes == 0):
            row = next(row for row in farthest_first if sizes[self.labels[row]] > 1)
            sizes[self.labels[row]] -= 1
            self.labels[row] = cluster
            moved.append(int(row))
        self.n_refills += len(moved)
        return moved
