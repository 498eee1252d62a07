"""What k-means costs in time and memory, beside the plain algorithm and scikit-learn."""

import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from time import perf_counter, sleep
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import MAX_ITER, kmeans
from kmeans_lab.experiments.clock import timed

__all__ = ["growth_exponent", "pass_cost", "plain_pass", "race_scikit_learn", "stopwatch"]

_BLOCK = 1000  # rows turned into float64 at a time
_SMALL = 5_000_000  # values; on fewer, one hiccup can double a time


@contextmanager
def stopwatch(X: np.ndarray, k: int) -> Iterator[SimpleNamespace]:
    """Time a block, in `.seconds`. The compiled code that X and k need is loaded beforehand."""
    kmeans(X, k, init="random", seed=0, max_iter=2)
    clock, began = SimpleNamespace(), perf_counter()
    yield clock
    clock.seconds = perf_counter() - began


def _tries(X: np.ndarray) -> int:
    return 3 if X.size < _SMALL else 1


def peak_bytes(work: Callable[[], object]) -> int:
    """The most memory that `work` held at once, beyond what was in use before it."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def plain_pass(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """The centres after one pass that skips nothing: 3kmd operations to assign, md to update."""
    from scipy.spatial.distance import cdist

    sums, sizes = np.zeros(centers.shape), np.zeros((len(centers), 1))
    for at in range(0, len(X), _BLOCK):
        block = X[at : at + _BLOCK].astype(np.float64)
        labels = cdist(block, centers, "sqeuclidean").argmin(axis=1)
        for j in np.unique(labels):
            members = block[labels == j]
            sums[j] += members.sum(axis=0)
            sizes[j] += len(members)
    return np.where(sizes > 0, sums / np.maximum(sizes, 1), centers)


def pass_cost(X: np.ndarray, k: int, seed: int) -> dict[str, float]:
    """The `operations` and seconds of a `plain` pass, the mean seconds of `ours` over one run,
    and the bytes of the `data` and of the run's `working` memory.
    """
    one_run = partial(kmeans, X, k, init="random", seed=seed)
    start = one_run(max_iter=0).centers
    plain_pass(X[:k], start)  # Loading code is neither time nor memory of a run.
    one_run(max_iter=2)
    run, seconds = timed(one_run, _tries(X))
    return {
        "m": len(X),
        "operations": (3 * k + 1) * X.size,
        "plain": timed(partial(plain_pass, X, start), _tries(X))[1],
        "ours": seconds / run.n_iter,
        "data": X.nbytes,
        "working": peak_bytes(one_run),
    }


def growth_exponent(sizes: ArrayLike, costs: ArrayLike) -> float:
    """The power p for which cost = c × size^p fits best."""
    return float(np.polyfit(np.log(sizes), np.log(costs), 1)[0])


def race_scikit_learn(X: np.ndarray, start: np.ndarray) -> dict[str, float]:
    """The seconds of a whole run from `start`: `ours`, and scikit-learn's `lloyd` and `elkan`.

    All three run until no label changes. scikit-learn gets float32, its fastest input, made
    outside the clock. `agreement` is the least share of labels that it has in common with ours:
    float32 can tip a near-tie.
    """
    from sklearn.cluster import KMeans

    k, floats = len(start), X.astype(np.float32)

    def ours(rows: int, max_iter: int) -> np.ndarray:
        return kmeans(X[:rows], k, init=start, max_iter=max_iter).labels

    def theirs(algorithm: str, rows: int, max_iter: int) -> np.ndarray:
        model = KMeans(k, init=start, n_init=1, tol=0, max_iter=max_iter, algorithm=algorithm)
        return model.fit(floats[:rows]).labels_

    contestants = {"ours": ours} | {name: partial(theirs, name) for name in ("lloyd", "elkan")}
    labels, seconds = {}, {}
    sleep(0.1)  # After an earlier race, scikit-learn's idle threads spin for a moment.
    for name, contestant in contestants.items():
        contestant(max(2000, 2 * k), 2)  # Wakes this one's threads and loads its code.
        labels[name], seconds[name] = timed(partial(contestant, len(X), MAX_ITER), _tries(X))
    agreement = min(np.mean(found == labels["ours"]) for found in labels.values())
    return {"m": len(X), **seconds, "agreement": float(agreement)}
