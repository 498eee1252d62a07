"""Check the timed runs of Lloyd's algorithm against plain float64. This takes no timing."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from tests import reference

from .cases import problems, solve
from .timing import print_header, print_row


def squared_distances(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """By direct differences in float64, as in the tests' reference, but sooner."""
    measure = partial(cdist, XB=centers, metric="sqeuclidean")
    with ThreadPoolExecutor() as pool:
        return np.vstack(list(pool.map(measure, np.array_split(X, 8))))


def main(short: bool) -> None:
    print_header("Data", "m × d", "k", "Runs", "Checked, with the same labels and passes")
    for cells, data, starts in problems(short):
        checked = starts[: max(1, (2000 if short else 20_000) // len(data))]
        for start, run in zip(checked, solve(data, checked), strict=True):
            expected = reference.lloyd(np.ascontiguousarray(data), start, 1000, squared_distances)
            if expected.n_iter != run.n_iter or (expected.labels != run.labels).any():
                raise AssertionError(f"{run} differs (near-tie: {expected.near_tie})")
        print_row([*cells, len(checked)])
