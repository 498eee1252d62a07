"""What k-means costs in time and memory, beside the plain algorithm and scikit-learn."""

import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import perf_counter, sleep
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import MAX_ITER, kmeans, restarts
from kmeans_lab.experiments.clock import timed

__all__ = ["growth_exponent", "pass_cost", "plain_pass", "race_scikit_learn", "stopwatch"]

_BLOCK = 1000  # rows turned into float64 at a time


@contextmanager
def stopwatch(X: np.ndarray, k: int) -> Iterator[SimpleNamespace]:
    """Time a block, in `.seconds`. The compiled code that X and k need is loaded beforehand."""
    kmeans(X, k, init="random", seed=0, max_iter=2)
    clock, began = SimpleNamespace(), perf_counter()
    yield clock
    clock.seconds = perf_counter() - began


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


def pass_cost(X: np.ndarray, k: int, n_runs: int, seed: int) -> dict[str, float]:
    """The `operations` and seconds of a `plain` pass, the mean seconds of `ours` over some runs,
    and the bytes of the `data` and of a run's `working` memory.
    """
    one_run = partial(kmeans, X, k, init="random", seed=np.random.default_rng(seed))
    one_run(max_iter=1)  # Loading compiled code is neither time nor memory of a run.
    working = peak_bytes(one_run)
    runs, seconds = timed(lambda: [one_run() for _ in range(n_runs)])
    return {
        "m": len(X),
        "operations": (3 * k + 1) * X.size,
        "plain": timed(partial(plain_pass, X, runs[0].centers), repeats=2)[1],
        "ours": seconds / sum(run.n_iter for run in runs),
        "data": X.nbytes,
        "working": working,
    }


def growth_exponent(sizes: ArrayLike, costs: ArrayLike) -> float:
    """The power p for which cost = c × size^p fits best."""
    return float(np.polyfit(np.log(sizes), np.log(costs), 1)[0])


def race_scikit_learn(X: np.ndarray, starts: Sequence[np.ndarray]) -> dict[str, float]:
    """The mean seconds of a run from these starts: `ours`, and scikit-learn's `lloyd` and `elkan`.

    All three run until no label changes. scikit-learn gets float32, its fastest input, made
    outside the clock. `agreement` is the least share of labels that it has in common with ours in
    any run: float32 can tip a near-tie.
    """
    from sklearn.cluster import KMeans

    k, floats = len(starts[0]), X.astype(np.float32)

    def ours(inits: Sequence[np.ndarray], max_iter: int) -> list[np.ndarray]:
        return [run.labels for run in restarts(X, k, init=np.array(inits), max_iter=max_iter)]

    def theirs(algorithm: str, inits: Sequence[np.ndarray], max_iter: int) -> list[np.ndarray]:
        model = partial(KMeans, k, n_init=1, tol=0, max_iter=max_iter, algorithm=algorithm)
        return [model(init=start).fit(floats).labels_ for start in inits]

    contestants = {"ours": ours} | {name: partial(theirs, name) for name in ("lloyd", "elkan")}
    labels, seconds = {}, {}
    sleep(0.1)  # After an earlier race, scikit-learn's idle threads spin for a moment.
    for name, contestant in contestants.items():
        contestant(starts[:1], 1)  # Wakes this one's threads and loads its code.
        labels[name], total = timed(partial(contestant, starts, MAX_ITER))
        seconds[name] = total / len(starts)
    same = np.array([labels["lloyd"], labels["elkan"]]) == labels["ours"]
    return {"m": len(X), **seconds, "agreement": float(same.mean(axis=2).min())}
