"""faiss, in a process of its own. Loaded beside scikit-learn, it slows that up to forty times."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import numpy as np

_held: list = []  # the other process's copy of the work


@contextmanager
def faiss_runs(X: np.ndarray, starts: np.ndarray, passes: list[int]) -> Iterator[Callable]:
    """A call that makes the runs. The data is sent, and faiss loaded, before any clock starts."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(_hold, X, starts, passes).result()
        yield lambda: process.submit(_train_held).result()


def _hold(X: np.ndarray, starts: np.ndarray, passes: list[int]) -> None:
    _held[:] = X, starts, passes
    _train(X[: len(starts[0]) + 1], starts[:1], [1])


def _train_held() -> None:
    _train(*_held)


def _train(X: np.ndarray, starts: np.ndarray, passes: list[int]) -> None:
    import faiss

    every_point = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X)}
    for start, n_iter in zip(starts, passes, strict=True):
        model = faiss.Kmeans(X.shape[1], len(start), niter=n_iter, **every_point)
        model.train(X, init_centroids=start)
