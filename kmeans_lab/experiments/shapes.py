"""Small sets of points in the plane, each made to show one thing that k-means can or cannot do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

__all__ = [
    "moons",
    "rings",
    "round_groups",
    "stretched_groups",
    "unequal_densities",
    "unequal_sizes",
]


class Shape(NamedTuple):
    X: np.ndarray  # (m, 2)
    y: np.ndarray  # (m,) the group that each point was drawn from, counted from 0

    @property
    def k(self) -> int:
        return int(self.y.max()) + 1


def _groups(means: ArrayLike, sizes: Sequence[int], spreads: ArrayLike, seed: int) -> Shape:
    """Gaussian groups. `spreads` broadcasts to one standard deviation for each group and axis."""
    y = np.repeat(range(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(y), 2))
    return Shape(np.asarray(means)[y] + noise * np.broadcast_to(spreads, (len(sizes), 2))[y], y)


def round_groups(k: int = 4, seed: int = 0, spread: float = 1.0) -> Shape:
    """k equal round groups of 60 points, on a grid whose lines are 10 apart."""
    columns = int(np.ceil(np.sqrt(k)))
    rows_and_columns = np.column_stack(np.divmod(np.arange(k), columns))
    return _groups(10.0 * rows_and_columns[:, ::-1], [60] * k, spread, seed)


def stretched_groups(seed: int = 0) -> Shape:
    """Three long stripes, one above another."""
    X, y = _groups([(0, 0), (0, 3), (0, 6)], [100] * 3, (0, 0.35), seed)
    X[:, 0] = np.tile(np.linspace(-8, 8, 100), 3)
    return Shape(X, y)


def unequal_sizes(seed: int = 0) -> Shape:
    return _groups([(0, 0), (8, 2), (8, -2)], [360, 20, 20], [[2.0], [0.4], [0.4]], seed)


def unequal_densities(seed: int = 0) -> Shape:
    return _groups([(0, 0), (10, 1.4), (10, -1.4)], [100] * 3, [[3.2], [0.2], [0.2]], seed)


def _curves(first: np.ndarray, second: np.ndarray, noise: float, seed: int) -> Shape:
    """Two noisy curves, each given as complex numbers."""
    path = np.concatenate([first, second])
    X = np.random.default_rng(seed).normal(np.column_stack([path.real, path.imag]), noise)
    return Shape(X, np.repeat([0, 1], [len(first), len(second)]))


def moons(seed: int = 0) -> Shape:
    arch = np.exp(1j * np.linspace(0, np.pi, 150))
    return _curves(arch, 1 + 0.5j - arch, 0.06, seed)


def rings(seed: int = 0) -> Shape:
    circle = np.exp(2j * np.pi * np.arange(150) / 150)
    return _curves(circle, 0.4 * circle, 0.05, seed)
