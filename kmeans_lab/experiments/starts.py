"""Starts as lists of image numbers, counted from 1. Only here do labels help to cluster."""

import numpy as np

__all__ = ["first_of_each_class", "most_typical_of_each_class", "random_starts"]


def random_starts(m: int, k: int, n_starts: int, seed: int) -> list[list[int]]:
    """Starts of k different images out of m, drawn apart from those of `restarts`."""
    if not 1 <= k <= m:
        raise ValueError(f"k={k} centres cannot be chosen from {m} images")
    rng = np.random.default_rng(seed)
    return [(rng.choice(m, k, replace=False) + 1).tolist() for _ in range(n_starts)]


def first_of_each_class(y: np.ndarray) -> list[int]:
    return sorted((np.unique(y, return_index=True)[1] + 1).tolist())


def most_typical_of_each_class(X: np.ndarray, y: np.ndarray) -> list[int]:
    """The image nearest to the mean of each class."""
    numbers = []
    for name in np.unique(y):
        rows = np.flatnonzero(y == name)
        distances = np.linalg.norm(X[rows] - X[rows].mean(axis=0), axis=1)
        numbers.append(int(rows[distances.argmin()]) + 1)
    return sorted(numbers)
