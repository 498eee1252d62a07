"""`local_search` beside breathing k-means, and the best of scikit-learn's 100 k-means++ runs."""

import time
from functools import partial
from itertools import product

import numpy as np
from bkmeans import BKMeans
from sklearn.cluster import KMeans

from kmeans_core import kmeans, local_search
from kmeans_lab.experiments.clock import timed

from .inputs import fashion, mnist
from .timing import PAUSE, duration, print_header, print_row, times_faster

DATA = {"MNIST": mnist, "Fashion-MNIST": fashion}
SIZES = [(100, 10), (100, 50), (1000, 10), (1000, 30), (3000, 20), (10_000, 10), (10_000, 50)]


def measure(X: np.ndarray, k: int, n_seeds: int) -> list[str]:
    floats = X.astype(np.float32)
    contestants = [
        lambda seed: local_search(X, k, seed).centers,
        lambda seed: BKMeans(n_clusters=k, random_state=seed).fit(floats).cluster_centers_,
        lambda seed: KMeans(k, n_init=100, random_state=seed).fit(floats).cluster_centers_,
    ]
    seconds, sse = np.empty((2, n_seeds, len(contestants)))
    for seed, (place, contestant) in product(range(n_seeds), enumerate(contestants)):
        time.sleep(PAUSE)
        centers, seconds[seed, place] = timed(partial(contestant, seed))
        sse[seed, place] = kmeans(X, k, init=centers, max_iter=0).sse  # all in float64
    (ours, *theirs), times = sse.mean(axis=0), np.median(seconds, axis=0)
    return [
        *(f"{other / ours - 1:+.4%}" for other in theirs),
        *map(duration, times),
        times_faster(times[1:].min(), times[0]),
    ]


def main(short: bool) -> None:
    local_search(mnist()[:3000], 10, seed=0)
    BKMeans(n_clusters=10).fit(mnist()[:100].astype(np.float32))
    peers = "Breathing", "Best of 100"
    print_header("Data", "m", "k", *(f"{peer}, SSE" for peer in peers), "Ours", *peers, "Ratio")
    for (name, data), (m, k) in product(DATA.items(), SIZES[:3:2] if short else SIZES):
        try:
            print_row([name, f"{m:,}", k, *measure(data()[:m], k, 3 if short or m > 1000 else 5)])
        except FileNotFoundError as error:
            print_row([name, f"skipped: {error}"])
