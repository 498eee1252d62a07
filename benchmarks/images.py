"""`cluster_images` beside k-means and scikit-learn's spectral clustering on the raw pixels."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.datasets import load_digits

from benchmarks.inputs import FASHION
from benchmarks.memory import peak_memory
from benchmarks.timing import duration, print_header, print_row
from kmeans_core import restarts
from kmeans_lab import Dataset, cluster_images, load, load_mnist
from kmeans_lab.experiments.clock import timed
from kmeans_lab.experiments.scores import score_labels

TUNED_ON = 10_000


def _mnist_rows(rows: slice) -> Dataset:
    data = load_mnist()
    return Dataset(data.X[rows], data.y[rows], data.image_shape)


def _small_digits() -> Dataset:
    return Dataset(*load_digits(return_X_y=True), (8, 8))


def _fashion() -> Dataset:
    return load(FASHION / "t10k-images-idx3-ubyte.gz", FASHION / "t10k-labels-idx1-ubyte.gz")


SETS: dict[str, Callable[[], Dataset]] = {
    "MNIST, training": load_mnist,
    "… those used for tuning": lambda: _mnist_rows(slice(TUNED_ON)),
    "… the others": lambda: _mnist_rows(slice(TUNED_ON, None)),
    "MNIST, test": lambda: load_mnist(split="test"),
    "scikit-learn's 8×8 digits": _small_digits,
    "Fashion-MNIST, test": _fashion,
}


def _measure(name: str, n_seeds: int) -> list[str]:
    data = SETS[name]()

    def score(cluster: Callable[[int], np.ndarray], seeds: int) -> tuple[list[float], float]:
        found, seconds = zip(*(timed(partial(cluster, seed)) for seed in range(seeds)), strict=True)
        return [score_labels(labels, data.y)["one_to_one"] for labels in found], median(seconds)

    def spectral(seed: int) -> np.ndarray:
        # LOBPCG, as it gives the accuracy of the default solver in about half the time.
        peer = SpectralClustering(
            10, affinity="nearest_neighbors", eigen_solver="lobpcg", random_state=seed
        )
        return peer.fit_predict(data.X.astype(np.float32))

    cluster_images(data.images[:100], 10, seed=0)  # loads the compiled code
    ours, seconds = score(lambda seed: cluster_images(data.images, 10, seed).labels, n_seeds)
    peak = peak_memory() / 1e9
    raw, _ = score(lambda seed: restarts(data.X, 10, 10, "k-means++", seed).best().labels, 1)
    peer = "not run"
    if len(data.X) <= 10_000:  # its neighbour search is quadratic
        scores, peer_seconds = score(spectral, 1)
        peer = f"{scores[0]:.1%}, {peer_seconds / seconds:.1f}× our time"
    return [
        f"{name} ({len(data.X):,})",
        " to ".join(dict.fromkeys(f"{share:.2%}" for share in (min(ours), max(ours)))),
        duration(seconds),
        f"{peak:.2f} GB",
        f"{raw[0]:.1%}",
        peer,
    ]


def main(short: bool) -> None:
    print_header("Images", "Accuracy", "Time", "Peak memory", "Raw k-means", "Raw spectral")
    for name in ["scikit-learn's 8×8 digits"] if short else SETS:
        if name.startswith("Fashion") and not FASHION.exists():
            print_row([name, "needs Debian's dataset-fashion-mnist", *[""] * 4])
            continue
        # A process for each set, so that the peak memory is that set's own.
        with ProcessPoolExecutor(1, get_context("forkserver")) as process:
            print_row(process.submit(_measure, name, 1 if short else 3).result())
