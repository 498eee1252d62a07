"""25 passes beside SuperKMeans. It takes no starts, so both sides' SSEs are shown."""

from functools import partial
from importlib.util import find_spec

import numpy as np

from kmeans_core import kmeans

from .inputs import mnist
from .timing import duration, print_header, print_row, race, times_faster

PASSES = 25
MODES = "f32", "sq8", "lvq4", "rabitq"
NEAR = 1.01  # a quantised mode counts only if its SSE is within this factor of ours


def measure(X: np.ndarray, k: int) -> list[str]:
    from superkmeans import SuperKMeans

    floats, centers = X.astype(np.float32), {}
    every_point = {"sampling_fraction": 1.0, "max_points_per_cluster": len(X)}
    options = {"iters": PASSES, "early_termination": False, "hierarchical": False, **every_point}

    def ours() -> None:
        centers["ours"] = kmeans(X, k, "random", seed=0, max_iter=PASSES).centers

    def theirs(mode: str) -> None:
        centers[mode] = SuperKMeans(k, X.shape[1], quantizer=mode, **options).train(floats)

    seconds = race({"ours": ours} | {mode: partial(theirs, mode) for mode in MODES})
    sse = {name: kmeans(X, k, found, max_iter=0).sse for name, found in centers.items()}
    good = [mode for mode in MODES if mode == "f32" or sse[mode] <= NEAR * sse["ours"]]
    best = min(good, key=seconds.get)
    return [
        *(duration(seconds["ours"]), f"{sse['ours']:.4g}"),
        *(best, duration(seconds[best]), f"{sse[best]:.4g}"),
        times_faster(seconds[best], seconds["ours"]),
    ]


def main(short: bool) -> None:
    if not find_spec("superkmeans"):
        print(
            "\nSuperKMeans is skipped: past Python 3.13, `pip install superkmeans` must build it."
        )
        return
    X = mnist()[: 5000 if short else None]
    print_header("m", "k", "Ours", "Our SSE", "Its fastest mode", "Its time", "Its SSE", "Ratio")
    for k in (10, 100) if short else (10, 100, 1000):
        print_row([f"{len(X):,}", f"{k:,}", *measure(X, k)])
