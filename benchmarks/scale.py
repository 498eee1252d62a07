"""Time and memory on up to 600,000 memory-mapped images, and how near the memory's speed we are."""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from kmeans_core import kmeans
from kmeans_engine import n_threads

from .inputs import mnist
from .memory import peak_memory
from .timing import duration, print_header, print_row, race

N_UPDATES = 20


def write_shifted_copies(file: Path, m: int) -> None:
    """MNIST again and again, each copy moved by a pixel or two, so that no rows repeat."""
    shifts = [0, 1, -1, 28, -28, 29, -29, 27, -27, 2]
    np.save(file, np.vstack([np.roll(mnist(), by, axis=1) for by in shifts[: m // 60_000]]))


def cluster(file: Path, k: int) -> tuple[float, int]:
    """Seconds a pass, and the peak memory of the whole process, mapped pages included."""
    X = np.load(file, mmap_mode="r")
    kmeans(X[:5000], 10, seed=0)
    start = time.perf_counter()
    run = kmeans(X, k, init="random", seed=0, max_iter=N_UPDATES)
    seconds = (time.perf_counter() - start) / run.n_iter
    peak = peak_memory()
    sample = slice(None, None, len(X) // 3000)
    if (cdist(X[sample], run.centers, "sqeuclidean").argmin(axis=1) != run.labels[sample]).any():
        raise AssertionError(f"{run} has a label that is not the nearest centre")
    return seconds, peak


def bandwidth() -> None:
    X = mnist()
    run = kmeans(X, 10, init="random", seed=0)
    shares = np.array_split(np.ones(2**26, np.uint64), n_threads())
    with ThreadPoolExecutor(n_threads()) as pool:
        read = partial(pool.map, np.max, shares)
        seconds = race({"run": partial(kmeans, X, 10, "random", 0), "read": lambda: list(read())})
    speed = 2**29 / seconds["read"]
    print_header("Memory reads at", "Reading MNIST once", "Our mean pass, k=10", "Passes")
    times = X.nbytes / speed, seconds["run"] / run.n_iter
    print_row([f"{speed / 1e9:.0f} GB/s", *map(duration, times), run.n_iter])


def main(short: bool) -> None:
    sizes = [(60_000, 10), (180_000, 10), (600_000, 10), (600_000, 100), (600_000, 1000)]
    print_header("m", "k", "A pass", "A pass, for each image", "File", "Peak memory")
    # A fork server's children start small: a spawned process inherits its parent's peak.
    fresh = {"mp_context": get_context("forkserver"), "max_tasks_per_child": 1}
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, **fresh) as pool:
        file = Path(folder, "images.npy")
        for m, k in sizes[:2] if short else sizes:
            write_shifted_copies(file, m)
            seconds, peak = pool.submit(cluster, file, k).result()
            memory = (f"{size / 1e6:.0f} MB" for size in (file.stat().st_size, peak))
            each = f"{seconds / m * 1e9:,.0f} ns"
            print_row([f"{m:,}", f"{k:,}", duration(seconds), each, *memory])
    bandwidth()
