"""Lloyd's algorithm from the same starts: ours beside scikit-learn, its Intel build, and faiss."""

from collections.abc import Callable
from functools import partial

import faiss
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from kmeans_core import Run

from .cases import problems, solve
from .timing import duration, print_header, print_row, race, times_faster

try:
    from sklearnex.cluster import KMeans as IntelKMeans
except ImportError:  # it is built for x86 only
    IntelKMeans = None


def scikit_learn(estimator: type, X: np.ndarray, starts: np.ndarray, **options: str) -> None:
    for start in starts:
        estimator(len(start), init=start, n_init=1, tol=0, max_iter=1000, **options).fit(X)


def facebook(X: np.ndarray, starts: np.ndarray, runs: list[Run]) -> None:
    every_point = {"min_points_per_centroid": 1, "max_points_per_centroid": len(X)}
    for start, run in zip(starts, runs, strict=True):
        model = faiss.Kmeans(X.shape[1], len(start), niter=run.n_iter, **every_point)
        model.train(X, init_centroids=start)


def peers(X: np.ndarray, starts: np.ndarray) -> dict[str, Callable[[], None]]:
    floats = np.ascontiguousarray(X, np.float32), starts.astype(np.float32)
    found = {
        "scikit-learn, Lloyd": partial(scikit_learn, KMeans, *floats, algorithm="lloyd"),
        "scikit-learn, Elkan": partial(scikit_learn, KMeans, *floats, algorithm="elkan"),
        "faiss": partial(facebook, *floats, solve(X, starts)),
    }
    return found | ({"intelex": partial(scikit_learn, IntelKMeans, *floats)} if IntelKMeans else {})


def measure(data: np.ndarray | pd.DataFrame, starts: np.ndarray) -> list[str]:
    others = peers(np.ascontiguousarray(data), starts)
    seconds = race({"ours": partial(solve, data, starts)} | others)
    ours, fastest = seconds.pop("ours"), min(others, key=seconds.get)
    return [
        duration(ours),
        fastest,
        duration(seconds[fastest]),
        times_faster(seconds[fastest], ours),
    ]


def main(short: bool) -> None:
    X = np.random.default_rng(0).random((100, 4))
    for peer in peers(X, X[None, :3]).values():
        peer()  # the first call of each loads its code
    print_header("Data", "m × d", "k", "Runs", "Ours", "Fastest peer", "Its time", "Ratio")
    for cells, data, starts in problems(short):
        print_row([*cells, *measure(data, starts)])
