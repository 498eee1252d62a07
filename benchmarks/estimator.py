"""`kmeans_lab.KMeans` beside scikit-learn's, from the same start."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn import cluster

from kmeans_lab import KMeans

from .inputs import mnist
from .timing import duration, print_header, print_row, race, times_faster

K = 10


def compare(method: str, name: str, X: np.ndarray) -> list[str]:
    floats = X.astype(np.float32)
    start = floats[np.random.default_rng(0).choice(len(X), K, replace=False)]
    peer = partial(cluster.KMeans, K, init=start, n_init=1, tol=0, max_iter=1000)

    def call(model: KMeans | cluster.KMeans, rows: np.ndarray) -> Callable[[], object]:
        return partial(getattr(model if method == "fit" else model.fit(rows), method), rows)

    algorithms = ("lloyd", "elkan") if method == "fit" else ("lloyd",)
    theirs = {algorithm: call(peer(algorithm=algorithm), floats) for algorithm in algorithms}
    seconds = race({"ours": call(KMeans(K, init=start), X)} | theirs)
    ours, best = seconds.pop("ours"), min(seconds.values())
    return [
        f"`{method}`",
        name,
        f"{len(X):,}",
        duration(ours),
        duration(best),
        times_faster(best, ours),
    ]


def main(short: bool) -> None:
    X = mnist()[:13_000]
    print_header("Method", "Data", "m", "Ours", "scikit-learn", "Ratio")
    for rows in [X] if short else [X[:100], X[:1000], X]:
        print_row(compare("fit", "MNIST", rows))
    print_row(compare("fit", "MNIST / 255, float32", X / np.float32(255)))
    for method in "predict", "transform", "score":
        print_row(compare(method, "MNIST", X))
