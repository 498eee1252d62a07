"""Lloyd's algorithm from the same starts: ours beside scikit-learn, its Intel build, and faiss."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from .cases import problems, solve
from .faiss_apart import faiss_runs
from .timing import duration, print_header, print_row, race, times_faster

try:
    from sklearnex.cluster import KMeans as IntelKMeans
except ImportError:  # it is built for x86 only
    IntelKMeans = None


def scikit_learn(estimator: type, X: np.ndarray, starts: np.ndarray, **options: str) -> None:
    for start in starts:
        estimator(len(start), init=start, n_init=1, tol=0, max_iter=1000, **options).fit(X)


def peers(X: np.ndarray, starts: np.ndarray) -> dict[str, Callable[[], None]]:
    found = {
        "scikit-learn, Lloyd": partial(scikit_learn, KMeans, X, starts, algorithm="lloyd"),
        "scikit-learn, Elkan": partial(scikit_learn, KMeans, X, starts, algorithm="elkan"),
    }
    if IntelKMeans:
        found["intelex"] = partial(scikit_learn, IntelKMeans, X, starts)
    return found


def measure(data: np.ndarray | pd.DataFrame, starts: np.ndarray) -> list[str]:
    floats = np.ascontiguousarray(data, np.float32), starts.astype(np.float32)
    with faiss_runs(*floats, [run.n_iter for run in solve(data, starts)]) as faiss:
        seconds = race({"ours": partial(solve, data, starts), **peers(*floats), "faiss": faiss})
    ours = seconds.pop("ours")
    fastest = min(seconds, key=seconds.get)
    return [
        duration(ours),
        fastest,
        duration(seconds[fastest]),
        times_faster(seconds[fastest], ours),
    ]


def main(short: bool) -> None:
    X = np.random.default_rng(0).random((100, 4), np.float32)
    for peer in peers(X, X[None, :3]).values():
        peer()  # the first call of each loads its code
    print_header("Data", "m × d", "k", "Runs", "Ours", "Fastest peer", "Its time", "Ratio")
    for cells, data, starts in problems(short):
        print_row([*cells, *measure(data, starts)])
