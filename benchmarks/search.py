"""`local_search` beside breathing k-means, and the best of 100 greedy k-means++ runs."""

import time
from functools import partial

import numpy as np
from bkmeans import BKMeans

from kmeans_core import kmeans, local_search, restarts
from kmeans_lab.experiments.clock import timed

from .inputs import fashion, mnist
from .timing import PAUSE, duration, print_header, print_row, times_faster

N_SEEDS = 3
CASES = [
    ("MNIST", mnist, 100, 10),
    ("MNIST", mnist, 1000, 10),
    ("MNIST", mnist, 1000, 30),
    ("MNIST", mnist, 3000, 20),
    ("MNIST", mnist, 10_000, 10),
    ("MNIST", mnist, 10_000, 50),
    ("Fashion-MNIST", fashion, 1000, 10),
    ("Fashion-MNIST", fashion, 3000, 20),
]


def measure(X: np.ndarray, k: int) -> list[str]:
    floats, seconds, sse = X.astype(np.float32), [], []
    for seed in range(N_SEEDS):
        time.sleep(PAUSE)
        run, our_time = timed(partial(local_search, X, k, seed))
        model, their_time = timed(partial(BKMeans(n_clusters=k, random_state=seed).fit, floats))
        breathing = kmeans(X, k, model.cluster_centers_, max_iter=0)  # its SSE, in float64
        best = restarts(X, k, 100, "greedy-k-means++", seed).best()
        seconds.append((our_time, their_time))
        sse.append((run.sse, breathing.sse, best.sse))
    (ours, *others), (our_time, their_time) = np.mean(sse, axis=0), np.median(seconds, axis=0)
    return [
        *(f"{other / ours - 1:+.4%}" for other in others),
        *(duration(our_time), duration(their_time), times_faster(their_time, our_time)),
    ]


def main(short: bool) -> None:
    local_search(mnist()[:3000], 10, seed=0)
    BKMeans(n_clusters=10).fit(mnist()[:100].astype(np.float32))
    print_header(
        "Data", "m", "k", "Breathing, SSE", "Best of 100, SSE", "Ours", "Breathing", "Ratio"
    )
    for name, data, m, k in CASES[:2] if short else CASES:
        try:
            print_row([name, f"{m:,}", k, *measure(data()[:m], k)])
        except FileNotFoundError as error:
            print_row([name, f"skipped: {error}"])
