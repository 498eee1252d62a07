"""The paper's rival, NMFS-K: factorise with sparse basis vectors, then cluster the coefficients.

X is approximated by `coefficients @ basis`, with both non-negative. Each basis vector has length 1
and a set sparseness in the sense of Hoyer (2004), which fixes its l1 and l2 norms.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls

import kmeans_engine as engine
from kmeans_core import Run, Seed, kmeans
from kmeans_engine import check_columns, column_names, kernel

from .blas import one_blas_thread
from .partition import MAX_PASSES, check_share, summing_kernel
from .rows import as_rows, blocks

BLOCK_VALUES = 2**16  # values turned into floats at a time, which bounds the memory
KEPT_VALUES = 2**21  # so few are turned into floats once, and not in every pass
TOLERANCE = 1e-6  # stop when a pass lowers the squared error by less than this share of it
SWEEPS = 2  # over the coefficients in each pass


@dataclass(frozen=True, eq=False, repr=False)
class Factorization:
    basis: np.ndarray  # (rank, d)
    shift: np.ndarray  # (d,) added to the rows first, so that no feature is negative
    errors: np.ndarray  # the squared error after each pass

    @one_blas_thread
    def transform(self, X: ArrayLike) -> np.ndarray:
        """The non-negative coefficients that rebuild each row of X best."""
        rows = as_rows(X, len(self.shift))
        # Only the part of a row that lies in the span of the basis matters, and that part is short.
        span, basis_in_span = np.linalg.qr(self.basis.T)
        parts = np.vstack([(rows[block] + self.shift) @ span for block in _blocks(rows)])
        scale = np.abs(parts).max() or 1.0  # SciPy's tolerances assume values near 1
        limit = 30 * len(self.basis)  # its own limit is too tight for vectors that are much alike
        return scale * np.array([nnls(basis_in_span, x, maxiter=limit)[0] for x in parts / scale])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NMFSRun(Run):
    """k-means on the coefficients: `centers`, `sse` and `distance_sum` are in their space."""

    factorization: Factorization

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_columns(X, self.columns)
        return super().predict(self.factorization.transform(X))


@one_blas_thread
def factorize(
    X: ArrayLike, rank: int, sparseness: float = 0.5, seed: Seed = None, max_iter: int = MAX_PASSES
) -> Factorization:
    """Improve the coefficients and the basis in turn. Neither step can raise the error.

    `sparseness` runs from 0, all entries equal, to 1, a single non-zero entry.
    """
    rows = as_rows(X)
    m, d = rows.shape
    engine.check_count("rank", rank, least=1)
    engine.check_count("max_iter", max_iter, least=0)
    l1_norm = math.sqrt(d) - check_share("sparseness", sparseness) * (math.sqrt(d) - 1)
    shift = np.maximum(-rows.min(axis=0).astype(np.float64), 0)
    directions = engine.generator(seed).random((rank, d))
    basis = np.array([project(direction, l1_norm) for direction in directions])
    coefficients = np.zeros((m, rank))
    total = sum(np.square(rows[block] + shift).sum() for block in _blocks(rows))
    kept = rows + shift if rows.size <= KEPT_VALUES else None
    errors: list[float] = []
    while len(errors) < max_iter and not _has_settled(errors):
        overlaps, targets = basis @ basis.T, np.zeros((rank, d))
        for block in _blocks(rows):
            values = rows[block] + shift if kept is None else kept[block]
            _improve_coefficients(coefficients[block], values @ basis.T, overlaps)
            targets += coefficients[block].T @ values
        usage = coefficients.T @ coefficients
        _improve_basis(basis, targets, usage, l1_norm)
        # |X - CB|^2, expanded, so that no m x d residual is built.
        errors.append(max(total + np.vdot(usage @ basis - 2 * targets, basis), 0.0))
    return Factorization(basis, shift, np.array(errors))


def nmfs_kmeans(
    X: ArrayLike,
    k: int,
    seed: Seed = None,
    rank: int | None = None,
    sparseness: float = 0.5,
    max_iter: int = MAX_PASSES,
) -> NMFSRun:
    """Factorise X into `rank` sparse basis vectors (k by default), and cluster the coefficients.

    A feature with negative values is first shifted up until its least is 0. `max_iter` caps the
    passes of the factorisation, and then the updates of k-means, which starts from random rows.
    """
    rows, rng = engine.prepare(X, k).rows, engine.generator(seed)
    factorization = factorize(rows, k if rank is None else rank, sparseness, rng, max_iter)
    try:
        run = kmeans(factorization.transform(rows), k, "random", rng, max_iter)
    except ValueError as error:
        raise ValueError(
            f"the coefficients cannot be clustered: {error}. Try another rank or sparseness"
        ) from error
    return NMFSRun(**vars(replace(run, columns=column_names(X))), factorization=factorization)


def _blocks(rows: np.ndarray) -> list[slice]:
    return blocks(rows, max(BLOCK_VALUES // rows.shape[1], 1))


def _has_settled(errors: list[float]) -> bool:
    return len(errors) > 1 and errors[-2] - errors[-1] <= TOLERANCE * errors[-2]


@summing_kernel
def _improve_coefficients(
    coefficients: np.ndarray, products: np.ndarray, overlaps: np.ndarray
) -> None:
    """Set each coefficient in turn to its best non-negative value, given the others."""
    m, rank = coefficients.shape
    for _ in range(SWEEPS):
        for j in range(rank):
            for i in range(m):
                step = products[i, j]
                for other in range(rank):
                    step -= overlaps[j, other] * coefficients[i, other]
                coefficients[i, j] = max(coefficients[i, j] + step, 0.0)


@kernel
def _improve_basis(
    basis: np.ndarray, targets: np.ndarray, usage: np.ndarray, l1_norm: float
) -> None:
    """Point each vector in turn, as nearly as it may, at what the others leave unexplained."""
    for j in range(len(basis)):
        unexplained = targets[j].copy()
        for other in range(len(basis)):
            if other != j:
                for f in range(len(unexplained)):
                    unexplained[f] -= usage[j, other] * basis[other, f]
        for f, value in enumerate(project(unexplained, l1_norm)):
            basis[j, f] = value


@kernel
def project(vector: np.ndarray, l1_norm: float) -> np.ndarray:
    """The nearest non-negative vector of length 1 whose entries sum to `l1_norm`.

    Hoyer's projection: meet both norms, fix the negative entries at zero, and repeat on the rest.
    """
    result, kept = np.zeros(len(vector)), np.arange(len(vector))
    while True:
        n = len(kept)
        spread = vector[kept] - vector[kept].max()
        if spread.min() == 0:  # all equal, so every direction is as near: prefer the first entries
            spread = -np.arange(n) * 1.0
        if n > 1:
            spread /= -spread.min()
            spread -= spread.mean()
            spread *= math.sqrt(max(1 - l1_norm**2 / n, 0) / (spread**2).sum())
        values = l1_norm / n + spread
        if values.min() >= 0:
            for place in range(n):
                result[kept[place]] = values[place]
            return result
        kept = kept[values > 0]
