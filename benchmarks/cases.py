"""The runs of Lloyd's algorithm that are timed, and checked against plain float64."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from kmeans_core import Run, kmeans, restarts

from .inputs import fashion, mixture, mnist
from .timing import print_row


class Case(NamedTuple):
    name: str
    data: Callable[[], np.ndarray | pd.DataFrame]
    k: int
    n_runs: int
    daily: bool = False


CASES = [
    Case("MNIST", lambda: mnist()[:100], 10, 100, daily=True),
    Case("MNIST", lambda: mnist()[:1000], 10, 100, daily=True),
    Case("MNIST", lambda: mnist()[:1000], 30, 100, daily=True),
    Case("MNIST", lambda: mnist()[:13_000], 10, 10, daily=True),
    Case("MNIST", mnist, 10, 4),
    Case("MNIST", mnist, 10, 1),
    Case("MNIST", mnist, 100, 1),
    Case("MNIST, DataFrame of int64", lambda: pd.DataFrame(mnist()[:20_000], dtype=int), 15, 1),
    Case("Fashion-MNIST", lambda: fashion()[:4000], 10, 20, daily=True),
    Case("Fashion-MNIST", lambda: fashion()[:4000], 25, 1),
    Case("Fashion-MNIST", lambda: fashion()[:20_000], 20, 4),
    Case("Fashion-MNIST", fashion, 10, 1),
    Case("MNIST / 255, float32", lambda: mnist()[:30_000] / np.float32(255), 10, 1),
    Case("Fashion-MNIST / 255, float64", lambda: fashion()[:20_000] / 255, 30, 1),
    Case("Mixture, float32", lambda: mixture(20_000, 300), 20, 1, daily=True),
    Case("Mixture, DataFrame", lambda: pd.DataFrame(mixture(20_000, 200, float)), 50, 1),
    Case("Mixture, float32", lambda: mixture(100_000, 40), 2, 1),
    Case("Mixture, float32", lambda: mixture(50_000, 50), 200, 1),
    Case("Mixture, float32", lambda: mixture(50_000, 30), 200, 1),
    Case("Mixture, float64", lambda: mixture(200_000, 2, float), 10, 1, daily=True),
    Case("Mixture, float32", lambda: mixture(200_000, 3), 64, 1),
    Case("Mixture, float32", lambda: mixture(200_000, 8), 100, 1),
    Case("Mixture, float64", lambda: mixture(200_000, 16, float), 20, 1),
    Case("Mixture, float64", lambda: mixture(500, 4, float), 3, 100),
]


def problems(short: bool) -> Iterator[tuple[list[object], np.ndarray | pd.DataFrame, np.ndarray]]:
    """For each case, the cells that describe it, its data, and its starts."""
    for name, load, k, n_runs, daily in CASES:
        if daily or not short:
            try:
                data = load()
            except FileNotFoundError as error:
                print_row([name, f"skipped: {error}"])
                continue
            X, rng = np.asarray(data), np.random.default_rng(0)
            starts = np.array([X[rng.choice(len(X), k, replace=False)] for _ in range(n_runs)])
            yield [name, f"{len(X):,} × {X.shape[1]}", k, n_runs], data, starts


def solve(data: np.ndarray | pd.DataFrame, starts: np.ndarray) -> list[Run]:
    """The public call that a user would make."""
    n_runs, k, _ = starts.shape
    return [kmeans(data, k, starts[0])] if n_runs == 1 else list(restarts(data, k, init=starts))
