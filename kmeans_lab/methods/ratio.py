"""k-means under the paper's distance, in three readings of its lost formula.

For a point a and a centre b, each is a sum over the features of |a - b| / size:

    "ratio"           size |b|         the sum of |a / b - 1|
    "inverse-ratio"   size |a|         the sum of |b / a - 1|
    "canberra"        size |a| + |b|

Written so, negative values need no rule. For zeros, each feature has a floor under its sizes.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

import kmeans_engine as engine
from kmeans_core import Init, Run, Seed, kmeans, record
from kmeans_engine import Points, check_columns, column_names, kernel, split

from .partition import MAX_PASSES, CostPartition, check_share, summing_kernel
from .rows import as_rows

DISTANCES = ("euclidean", "ratio", "inverse-ratio", "canberra")
RATIO, INVERSE_RATIO = DISTANCES.index("ratio"), DISTANCES.index("inverse-ratio")
LEAST_FLOOR = 1e-150  # the core's largest value over this is still finite


@dataclass(frozen=True, eq=False)
class RatioDistance:
    name: str
    floors: np.ndarray  # (d,) the least size that a difference in each feature is divided by

    def table(self, rows: np.ndarray, centers: np.ndarray) -> np.ndarray:
        """The distance of each row from each centre, of shape (k, m)."""
        table = np.empty((len(centers), len(rows)))
        self.fill(table, rows, centers, np.arange(len(centers)))
        return table

    def fill(
        self, table: np.ndarray, rows: np.ndarray, centers: np.ndarray, chosen: np.ndarray
    ) -> None:
        """Write the part of that table which is about the chosen centres."""
        work, kind = 4 * rows.size * len(chosen), DISTANCES.index(self.name)
        split(_fill_table, len(rows), work, rows, centers, chosen, self.floors, kind, table)


def distance_for(rows: np.ndarray, name: str, floor: float) -> RatioDistance | None:
    """The named distance with its floors fitted to these rows. None stands for the Euclidean."""
    engine.check_choice("distance", name, DISTANCES)
    check_share("floor", floor)
    if name == "euclidean":
        return None
    smallest, largest = _size_ranges(rows)
    floors = np.maximum(smallest, floor * largest).clip(min=LEAST_FLOOR)
    return RatioDistance(name, np.where(largest > 0, floors, 1.0))


@dataclass(frozen=True, eq=False, repr=False)
class DistanceRun(Run):
    """A run that remembers its distance. `sse` and `distance_sum` stay Euclidean."""

    distance: RatioDistance | None = None

    def predict(self, X: ArrayLike) -> np.ndarray:
        if self.distance is None:
            return super().predict(X)
        check_columns(X, self.columns)
        return self.distance.table(as_rows(X, self.centers.shape[1]), self.centers).argmin(axis=0)


class RatioPartition(CostPartition):
    def __init__(self, points: Points, k: int, distance: RatioDistance) -> None:
        super().__init__(points, k)
        self.distance = distance

    def fill_table(self, centers: np.ndarray) -> None:
        self.distance.fill(self.table, self.points.rows, centers, self.changed.nonzero()[0])

    def use_every_center(self) -> None:
        """Put centres that have no rows on the farthest rows: a cycle may stop at any pass."""
        for _ in range(self.k):  # a centre that lies on a row keeps it, so k rounds are enough
            n_refills = self.n_refills
            if not (moved := self.refill()):
                return
            # One at a time, since a centre that moves may draw rows from the others.
            row, cluster = moved[0], self.labels[moved[0]]
            self.centers[cluster], self.changed[cluster] = self.points.rows[row], True
            self.n_refills = n_refills + 1
            self.assign(self.centers)


def run_from(
    rows: np.ndarray, centers: np.ndarray, distance: RatioDistance | None, max_iter: int
) -> DistanceRun:
    """Lloyd's loop from these centres, with mean updates whatever the distance."""
    if distance is None:
        return DistanceRun(**vars(kmeans(rows, len(centers), centers, max_iter=max_iter)))
    partition = RatioPartition(Points(rows), len(centers), distance)
    n_iter, converged = partition.settle(centers, max_iter)
    partition.use_every_center()
    return DistanceRun(**vars(record(partition, n_iter, converged, None)), distance=distance)


def ratio_kmeans(
    X: ArrayLike,
    k: int,
    init: Init = "random",
    seed: Seed = None,
    max_iter: int = MAX_PASSES,
    distance: str = "ratio",
    floor: float = 0.0,
) -> DistanceRun:
    """`kmeans` with one of `DISTANCES`. A cycle ends the run with `converged` false.

    No difference is divided by less than the smallest non-zero size that its feature has in X, nor
    by less than `floor` times the largest.
    """
    rows = as_rows(X)
    measure = distance_for(rows, distance, floor)
    start = kmeans(rows, k, init, seed, max_iter=0)
    run = run_from(rows, start.centers, measure, max_iter)
    return replace(run, initial_rows=start.initial_rows, columns=column_names(X))


@summing_kernel
def _fill_table(
    start: int,
    stop: int,
    rows: np.ndarray,
    centers: np.ndarray,
    chosen: np.ndarray,
    floors: np.ndarray,
    kind: int,
    table: np.ndarray,
) -> None:
    k, d = centers.shape
    point, by_point, by_center = np.empty(d), np.empty(d), np.empty((k, d))
    for j in chosen:
        for f in range(d):
            by_center[j, f] = 1 / max(abs(centers[j, f]), floors[f])
    for i in range(start, stop):
        for f in range(d):
            point[f] = rows[i, f]
        if kind == INVERSE_RATIO:
            for f in range(d):
                by_point[f] = 1 / max(abs(point[f]), floors[f])
        for j in chosen:
            total = 0.0
            if kind == RATIO:
                for f in range(d):
                    total += abs(point[f] - centers[j, f]) * by_center[j, f]
            elif kind == INVERSE_RATIO:
                for f in range(d):
                    total += abs(point[f] - centers[j, f]) * by_point[f]
            else:
                for f in range(d):
                    a, b = point[f], centers[j, f]
                    total += abs(a - b) / max(abs(a) + abs(b), floors[f])
            table[j, i] = total


@kernel
def _size_ranges(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The smallest non-zero size of each feature, and the largest."""
    smallest, largest = np.full(rows.shape[1], np.inf), np.zeros(rows.shape[1])
    for i in range(len(rows)):
        for f in range(rows.shape[1]):
            size = abs(np.float64(rows[i, f]))
            smallest[f] = min(smallest[f], size if size > 0 else np.inf)
            largest[f] = max(largest[f], size)
    return smallest, largest
