"""Everything else that a user waits for."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import kmeans_lab
from kmeans_core import accuracy, initial_centers, restarts, steps
from kmeans_lab.experiments.scores import score_runs

from .timing import clock, duration, print_header, print_row, race

FIRST_CALL = """
import numpy, kmeans_core
kmeans_core.kmeans(numpy.random.default_rng(0).integers(256, size=(100, 784), dtype="u1"), 10)
"""


def python(code: str, **environment: str) -> None:
    command = [sys.executable, "-c", code]
    subprocess.run(command, env=os.environ | environment, stdout=subprocess.DEVNULL, check=True)


def first_call_ever() -> None:
    with tempfile.TemporaryDirectory() as empty:
        python(FIRST_CALL, NUMBA_CACHE_DIR=empty)


def main(short: bool) -> None:
    data = kmeans_lab.load_mnist()
    X, y = data.X, data.y
    runs = restarts(X, 10, n_runs=10)
    waits = {
        "New process: import the core": partial(python, "import kmeans_core"),
        "New process: cluster 100 images": partial(python, FIRST_CALL),
        "The same on a new install, which compiles": first_call_ever,
        "New process: `load_mnist`": partial(python, "import kmeans_lab; kmeans_lab.load_mnist()"),
        "New process: `setup`": partial(python, "import kmeans_lab; kmeans_lab.setup()"),
        "New process: import `KMeans`": partial(python, "from kmeans_lab import KMeans"),
        "Farthest-point seeding, 60,000 images": partial(initial_centers, X, 10, "farthest", 0),
        "All `steps` of a run on 1,000 images": lambda: list(steps(X[:1000], 10, seed=0)),
        "All `steps` of a run on 60,000 images": lambda: list(steps(X, 10, seed=0)),
        "`accuracy` of 60,000 labels": partial(accuracy, runs[0].labels, y),
        "`score_runs`, 10 runs on 60,000 images": partial(score_runs, runs, y),
    }
    print_header("Wait", "Time")
    for name, wait in waits.items():
        seconds = (
            clock(wait) if wait is first_call_ever else race({name: wait}, 1 if short else 3)[name]
        )
        print_row([name, duration(seconds)])
