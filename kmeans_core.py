"""k-means clustering: the seeding rules, Lloyd's loop, restarts, bisecting and local search.

Given m points x_1 ... x_m, k-means looks for k centres, and a label for each point, that make

    SSE = sum over i of |x_i - centers[labels[i]]|^2

small. The algorithms are all here. `kmeans_engine` does their arithmetic quickly, and gives the
answers that plain float64 would.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import kmeans_engine as engine
from kmeans_engine import Euclidean, Partition, Points, check_choice, check_count, check_labels

MAX_ITER = 1000

type Seed = int | np.random.Generator | None
type Init = str | ArrayLike


# ---- Results ----------------------------------------------------------------------------------


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Where a run of k-means ended, or where it stood after one pass."""

    labels: np.ndarray  # (m,) the nearest centre of each point, from 0
    centers: np.ndarray  # (k, d)
    sse: float  # sum of squared distances: what Lloyd's algorithm lowers
    distance_sum: float  # sum of plain distances: the "J" of the lab report
    n_iter: int  # assignment passes, the one that confirms convergence included
    converged: bool  # False if `max_iter` stopped the run
    initial_rows: np.ndarray | None  # the rows that seeded it, or None for given centres
    n_refills: int = 0  # how often an empty cluster had to be given a point
    columns: tuple | None = None  # the names of the features, if X was a DataFrame

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The nearest centre of each row of X. A tie goes to the lower centre."""
        return engine.nearest(X, self.centers, self.columns)

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(m={len(self.labels)}, k={len(self.centers)}, "
            f"sse={self.sse:.6g}, n_iter={self.n_iter}, converged={self.converged})"
        )


class Runs(tuple[Run, ...]):
    """Several runs on the same data."""

    def __getitem__(self, which: Any) -> Any:
        found = super().__getitem__(which)
        return Runs(found) if isinstance(which, slice) else found

    def __repr__(self) -> str:
        return f"Runs({len(self)} runs, best={self.best()})" if self else "Runs()"

    def best(self, by: str = "sse") -> Run:
        """The first run with the lowest "sse" or "distance_sum"."""
        check_choice("by", by, ("sse", "distance_sum"))
        return min(self, key=lambda run: getattr(run, by))


# ---- Seeding: each rule picks k rows to be the first centres ----------------------------------


def _random_rows(points: Points, k: int, rng: np.random.Generator) -> np.ndarray:
    """Any k different rows."""
    return rng.choice(len(points), size=k, replace=False)


def _farthest_rows(points: Points, k: int, rng: np.random.Generator) -> np.ndarray:
    """One row at random, then always the row that is farthest from those chosen."""
    rows = [int(rng.integers(len(points)))]
    nearest = np.full(len(points), np.inf)
    while len(rows) < k:
        nearest = np.minimum(nearest, points.squared_distances_to_rows(rows[-1:])[0])
        rows.append(int(nearest.argmax()))
    return np.array(rows)


def _plus_plus_rows(
    points: Points, k: int, rng: np.random.Generator, greedy: bool = False
) -> np.ndarray:
    """k-means++: draw each row in proportion to its squared distance from those chosen.

    The greedy variant draws a few candidates, and keeps the one that leaves the lowest SSE.
    """
    n_candidates = 2 + int(np.log(k)) if greedy else 1
    rows = [int(rng.integers(len(points)))]
    nearest = points.squared_distances_to_rows(rows)[0]
    while len(rows) < k:
        candidates = _draw(nearest, n_candidates, rng)
        if not greedy and len(rows) == k - 1:  # nothing is left to choose or to draw
            return np.append(rows, candidates)
        outcomes = np.minimum(nearest, points.squared_distances_to_rows(candidates))
        best = outcomes.sum(axis=1).argmin()
        rows.append(candidates[best])
        nearest = outcomes[best]
    return np.array(rows)


def _draw(weights: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """n indices, each drawn with a probability in proportion to its weight."""
    ladder = weights.cumsum()
    return ladder.searchsorted((1 - rng.random(n)) * ladder[-1])


SEEDING_RULES: dict[str, Callable[[Points, int, np.random.Generator], np.ndarray]] = {
    "k-means++": _plus_plus_rows,
    "greedy-k-means++": partial(_plus_plus_rows, greedy=True),
    "random": _random_rows,
    "farthest": _farthest_rows,
}


def _start(points: Points, k: int, init: Init, seed: Seed) -> tuple[np.ndarray, np.ndarray | None]:
    """The first centres, and the rows that they came from."""
    if not isinstance(init, str):
        return engine.check_centers(init, (k, points.n_features)), None
    check_choice("init", init, SEEDING_RULES)
    rows = SEEDING_RULES[init](points, k, engine.generator(seed))
    return points.centers_at(rows), rows


def initial_centers(X: ArrayLike, k: int, init: str = "k-means++", seed: Seed = None) -> np.ndarray:
    """The centres that `kmeans` starts from when it is given the same arguments."""
    centers, _ = _start(engine.prepare(X, k), k, init, seed)
    return centers


# ---- Lloyd's algorithm ------------------------------------------------------------------------


def lloyd(
    partition: Partition, centers: np.ndarray, max_iter: int
) -> Iterator[tuple[np.ndarray, int, bool]]:
    """Assign and update in turn. Yield (centers, n_iter, converged) after each assignment.

    `assign` gives each point to its nearest centre, and counts those that changed cluster.
    `update` returns the mean of each cluster. Neither step can raise the SSE, and there are only
    so many ways to label the points, so there comes a pass that changes no label.
    `max_iter` caps the updates.
    """
    check_count("max_iter", max_iter, least=0)
    for n_iter in itertools.count(1):
        converged = partition.assign(centers) == 0
        yield centers, n_iter, converged
        if converged or n_iter > max_iter:
            return
        centers = partition.update()


def record(partition: Partition, n_iter: int, converged: bool, rows: np.ndarray | None) -> Run:
    """Where the partition stands after its last assignment."""
    squared = partition.points.squared_distances(partition.centers, partition.labels)
    return Run(
        labels=partition.labels.copy(),
        centers=partition.centers.copy(),
        sse=float(squared.sum()),
        distance_sum=float(np.sqrt(squared).sum()),
        n_iter=n_iter,
        converged=converged,
        initial_rows=rows,
        n_refills=partition.n_refills,
        columns=partition.points.columns,
    )


def _finish(partition: Partition, centers: np.ndarray, max_iter: int) -> tuple[int, bool]:
    """Lloyd's loop to its end. Return the last n_iter and converged."""
    *_, (_, n_iter, converged) = lloyd(partition, np.array(centers, float, order="C"), max_iter)
    return n_iter, converged


def _run_from(
    points: Points, centers: np.ndarray, rows: np.ndarray | None = None, max_iter: int = MAX_ITER
) -> Run:
    partition = Euclidean(points, len(centers))
    return record(partition, *_finish(partition, centers, max_iter), rows)


def _run(points: Points, k: int, init: Init, seed: Seed = None, max_iter: int = MAX_ITER) -> Run:
    return _run_from(points, *_start(points, k, init, seed), max_iter)


def kmeans(
    X: ArrayLike, k: int, init: Init = "k-means++", seed: Seed = None, max_iter: int = MAX_ITER
) -> Run:
    """Cluster the rows of X, of shape (m, d), into k groups.

    `init` is "k-means++", "greedy-k-means++", "random", "farthest", or a (k, d) array of centres.
    The same `seed` gives the same result. X is never modified.
    """
    return _run(engine.prepare(X, k), k, init, seed, max_iter)


def steps(
    X: ArrayLike,
    k: int,
    init: Init = "k-means++",
    seed: Seed = None,
    max_iter: int = MAX_ITER,
    partition: Callable[[Points, int], Partition] = Euclidean,
) -> Iterator[Run]:
    """Watch `kmeans` at work: one record for each pass. The last is what `kmeans` returns.

    Another `partition` takes the two steps in its own way.
    """
    check_count("max_iter", max_iter, least=0)  # now, and not when the first step is asked for
    points = engine.prepare(X, k)
    centers, rows = _start(points, k, init, seed)
    state = partition(points, k)
    passes = lloyd(state, centers, max_iter)
    return (record(state, n_iter, converged, rows) for _, n_iter, converged in passes)


def restarts(
    X: ArrayLike,
    k: int,
    n_runs: int | None = None,
    init: Init = "random",
    seed: Seed = 0,
    max_iter: int = MAX_ITER,
    on_run: Callable[[Run], object] | None = None,
) -> Runs:
    """Run k-means from `n_runs` starts (100 by default), and keep every result.

    `init` is a seeding rule, or an (n_runs, k, d) array of centres. Each run has its own seed, so
    the first 8 of 100 runs are the 8 of `n_runs=8`. `on_run` is called with each finished run.
    """
    points = engine.prepare(X, k)
    if n_runs is not None:
        check_count("n_runs", n_runs, least=1)
    if isinstance(init, str):
        seeds = engine.generator(seed).spawn(n_runs or 100)
        jobs = [partial(_run, points, k, init, own_seed, max_iter) for own_seed in seeds]
    else:
        starts = engine.check_starts(init, (n_runs, k, points.n_features))
        jobs = [partial(_run_from, points, start, None, max_iter) for start in starts]
    return Runs(engine.side_by_side(jobs, points, k, on_run))


# ---- Bisecting k-means ------------------------------------------------------------------------


@dataclass(eq=False)
class _Cluster:
    parent: Points
    members: np.ndarray  # which of the parent's points
    center: np.ndarray
    sse: float
    rng: np.random.Generator

    @cached_property
    def is_divisible(self) -> bool:
        return len(engine.distinct_rows(self.parent.rows, 2, self.members)[0]) == 2

    @cached_property
    def halves(self) -> list["_Cluster"]:
        """The two clusters that 2-means makes of this one."""
        points = self.parent.subset(self.members, k=2)
        split, (centers, _) = Euclidean(points, 2), _start(points, 2, "k-means++", self.rng)
        _finish(split, centers, MAX_ITER)
        squared = split.own_costs()
        sides = [np.flatnonzero(split.labels == label) for label in (0, 1)]
        return [
            _Cluster(points, side, center, squared[side].sum(), self.rng)
            for side, center in zip(sides, split.centers, strict=True)
        ]


SPLIT_RULES: dict[str, Callable[[_Cluster], float]] = {
    "largest-sse": lambda cluster: cluster.sse,
    "best-gain": lambda cluster: cluster.sse - sum(half.sse for half in cluster.halves),
}


def bisecting_kmeans(
    X: ArrayLike,
    k: int,
    seed: Seed = None,
    max_iter: int = MAX_ITER,
    split: str = "largest-sse",
    target_sse: float = 0.0,
    max_splits: int | None = None,
) -> Run:
    """Begin with one cluster, split clusters in two, and start Lloyd's loop from their centres.

    The next to split is the one with the "largest-sse", or the one whose split lowers the total
    most ("best-gain"). Splitting stops at k clusters, at a total below `target_sse`, or after
    `max_splits`. With `max_iter=0` the centres stay as the splits left them.
    """
    points = engine.prepare(X, k)
    check_choice("split", split, SPLIT_RULES)
    engine.check_amount("target_sse", target_sse)
    if max_splits is not None:
        k = min(k, check_count("max_splits", max_splits, least=0) + 1)
    whole, everyone = _run_from(points, points.centers_at([0])), np.arange(len(points))
    clusters = [_Cluster(points, everyone, whole.centers[0], whole.sse, engine.generator(seed))]
    while len(clusters) < k and sum(cluster.sse for cluster in clusters) >= target_sse:
        divisible = [cluster for cluster in clusters if cluster.is_divisible]
        chosen = max(divisible, key=SPLIT_RULES[split])
        clusters.remove(chosen)
        clusters += chosen.halves
    return _run_from(points, np.array([cluster.center for cluster in clusters]), None, max_iter)


# ---- Local search -----------------------------------------------------------------------------


def _descend(points: Points, centers: np.ndarray, rows: np.ndarray | None = None) -> Run:
    """Lloyd's loop, Hartigan's single-point moves, and the loop again if that lowers the SSE."""
    partition = Euclidean(points, len(centers))
    run = record(partition, *_finish(partition, centers, MAX_ITER), rows)
    means = engine.move_points(points, run.centers, run.labels)
    return Runs([run, record(partition, *_finish(partition, means, MAX_ITER), None)]).best()


def _move_centers(points: Points, run: Run, most: int, rng: np.random.Generator) -> Run:
    """Add a few centres where the SSE is high, let all settle, and drop as many that help least."""
    k, n_new = len(run.centers), int(rng.integers(most)) + 1
    rows = _draw(points.squared_distances(run.centers, run.labels), n_new, rng)
    parents = run.centers[run.labels[rows]]
    new = parents + 0.1 * (points.centers_at(rows) - parents)  # each will split its parent
    crowded = Euclidean(points, k + n_new)
    _finish(crowded, np.vstack([run.centers, new]), max_iter=8)

    # A centre's worth is what its points would pay to go to their next nearest.
    clusters, squared = engine.neighbours(points, crowded.centers, crowded.labels, 2)
    worth = rng.lognormal(sigma=0.7, size=k + n_new)  # noise, or the same ones would always go
    worth *= np.bincount(clusters[:, 0], squared[:, 1] - squared[:, 0], minlength=len(worth))
    keep = np.ones(len(worth), bool)
    for _ in range(n_new):
        dropped = np.flatnonzero(keep)[worth[keep].argmin()]
        keep[dropped] = False
        heirs = np.bincount(clusters[clusters[:, 0] == dropped, 1], minlength=len(worth))
        worth[heirs.argmax()] = np.inf  # it looked cheap because of the one that just went
    return _descend(points, crowded.centers[keep])


def local_search(X: ArrayLike, k: int, seed: Seed = None, effort: float = 1) -> Run:
    """Go on from `kmeans(X, k, seed=seed)` to a fixed point of Lloyd's loop with a lower SSE.

    Each round tries four ways to move centres, and goes on from the best, even if that is a step
    back. The time grows in step with `effort`; at 0 only single points move. The result's `n_iter`
    and `initial_rows` are those of the Lloyd run that found it.
    """
    points, k, rng = engine.prepare(X, k), int(k), engine.generator(seed)
    # With few points, single moves do most of the work.
    n_rounds = math.ceil(engine.check_amount("effort", effort) * min(12, 0.3 * len(points) ** 0.5))
    most = engine.count_distinct(points.rows, k + min(k, 10)) - k  # a point for every centre
    best = current = _descend(points, *_start(points, k, "k-means++", rng))
    for _ in range(n_rounds if most and k > 1 else 0):
        trials = [partial(_move_centers, points, current, most, own) for own in rng.spawn(4)]
        current = Runs(engine.side_by_side(trials, points, k)).best()
        best = Runs([best, current]).best()
    return best


# ---- Scoring ----------------------------------------------------------------------------------


def accuracy(labels: ArrayLike, truth: ArrayLike) -> float:
    """The share of points that are right when each cluster predicts its most frequent class."""
    clusters, classes = check_labels(labels, truth)
    n_classes = classes.max() + 1
    pairs, votes = np.unique(clusters * n_classes + classes, return_counts=True)
    majorities = np.zeros(clusters.max() + 1)
    np.maximum.at(majorities, pairs // n_classes, votes)
    return float(majorities.sum() / len(clusters))
