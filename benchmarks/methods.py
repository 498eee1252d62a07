"""Seeding, bisecting and `predict`, each beside scikit-learn's."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.cluster import BisectingKMeans, KMeans, kmeans_plusplus

from kmeans_core import bisecting_kmeans, initial_centers, kmeans

from .inputs import mixture, mnist
from .timing import duration, print_header, print_row, race, times_faster


def pairs(X: np.ndarray | pd.DataFrame, k: int) -> Iterator[tuple[Callable, Callable]]:
    floats = np.ascontiguousarray(X, np.float32)
    their_seeding = partial(kmeans_plusplus, floats, k, random_state=0)
    yield (partial(initial_centers, X, k, seed=0), partial(their_seeding, n_local_trials=1))
    yield partial(initial_centers, X, k, "greedy-k-means++", 0), their_seeding

    # Theirs stops at the splits, so ours does too. Each draws its own starts, from three seeds.
    bisector = partial(BisectingKMeans, k, init="k-means++", tol=0)
    yield (
        lambda: [bisecting_kmeans(X, k, seed, max_iter=0) for seed in range(3)],
        lambda: [bisector(random_state=seed).fit(floats) for seed in range(3)],
    )

    run = kmeans(X[:5000], k, seed=0)
    model = KMeans(k, init=run.centers, n_init=1).fit(floats[:5000])
    yield partial(run.predict, X), partial(model.predict, floats)


def main(short: bool) -> None:
    inputs = [("MNIST", mnist()[:1000], 10)]
    if not short:
        inputs += [
            ("MNIST", mnist(), 10),
            ("MNIST", mnist()[:20_000], 100),
            ("Mixture, float32", mixture(20_000, 300), 20),
            ("Mixture, float64", mixture(200_000, 8, float), 20),
            ("Mixture, float32", mixture(20_000, 128), 500),
            ("Mixture, float32", mixture(50_000, 60), 30),
            ("Mixture, float32", mixture(100_000, 40), 2),
            ("Mixture, DataFrame", pd.DataFrame(mixture(50_000, 40, float)), 15),
        ]
    print_header("Data", "m × d", "k", "k-means++", "Greedy k-means++", "Bisecting", "`predict`")
    for name, X, k in inputs:
        cells = []
        for ours, theirs in pairs(X, k):
            our_time, their_time = race({"ours": ours, "theirs": theirs}).values()
            cells.append(f"{duration(our_time)}, {times_faster(their_time, our_time)}")
        print_row([name, f"{len(X):,} × {X.shape[1]}", k, *cells])
