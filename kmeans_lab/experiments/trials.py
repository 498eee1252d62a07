"""Many runs of one method: a few alone on the clock, and the rest side by side."""

from collections.abc import Callable, Sequence

import numpy as np

from kmeans_core import Run
from kmeans_engine import each, n_threads
from kmeans_lab.experiments.clock import timed

type Method = Callable[..., Run]  # called as method(X, k, seed=seed)
WORTH_THREADS = 100_000  # values in X. A run on fewer is mostly Python, which holds one core.


def run_all(
    jobs: Sequence[Callable[[], Run]], X: np.ndarray, n_timed: int
) -> tuple[list[Run], np.ndarray]:
    """The run that each job makes on X, and its seconds, which are NaN after `n_timed` jobs."""
    runs, seconds = [], np.full(len(jobs), np.nan)
    for n, job in enumerate(jobs[:n_timed]):
        run, seconds[n] = timed(job)
        runs.append(run)
    runs += each(jobs[n_timed:], n_threads() if X.size > WORTH_THREADS else 1)
    return runs, seconds
