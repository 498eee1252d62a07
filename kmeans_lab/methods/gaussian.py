"""A Gaussian with a full covariance, and its density without forming that covariance.

The covariance is (1 - shrinkage) S + shrinkage v I, where S is that of the class's own n rows.
Write it as ridge (I + A'A), with A the centred rows, scaled. Three exact savings follow:

- A feature that is constant in the class has a zero column in A, and needs no matrix at all.
- With few rows, the inverse of I + A'A is I - A' inverse(I + AA') A, and the two determinants are
  equal, so an n x n matrix stands in for the d x d one.
- Otherwise the cost is a sum of squares, which can be dropped once it is too high to win.
"""

import math

import numpy as np
from scipy.linalg import lapack

from kmeans_engine import kernel

from .partition import summing_kernel
from .rows import blocks

BLOCK_ROWS = 1024  # rows turned into floats at a time, which bounds the memory
PANEL = 64  # squares added to each sum before it is compared with its ceiling again


class Gaussian:
    """The Gaussian of `members`, whose mean is given, shrunk towards `variance` times I."""

    def __init__(
        self, members: np.ndarray, mean: np.ndarray, variance: float, shrinkage: float
    ) -> None:
        self.members, self.mean = members, mean
        self.ridge, self.weight = shrinkage * variance, (1 - shrinkage) / len(members)
        scale = math.sqrt(self.weight / self.ridge)
        spreads = _spreads(members, mean, scale)
        # Widest first: those features tell soonest that a row is far away.
        self.varying = (-spreads).argsort(kind="stable")[: np.count_nonzero(spreads)].view(np.uintp)
        self.low_rank = 2 * len(members) < len(self.varying)  # whichever costs less a row
        self.least_cost = len(mean) * math.log(2 * math.pi * self.ridge) / 2  # at the mean
        if len(self.varying):
            self._factorize(_split(members, mean, self.varying, scale)[0])

    def _factorize(self, scaled: np.ndarray) -> None:
        gram = scaled @ scaled.T if self.low_rank else scaled.T @ scaled
        gram.flat[:: len(gram) + 1] += 1
        root, _ = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)  # .T spares LAPACK a copy
        self.least_cost += np.log(root.diagonal()).sum()
        inverse_root, _ = lapack.dtrtri(root, lower=True, overwrite_c=True)
        self.factor = inverse_root @ scaled if self.low_rank else inverse_root

    @property
    def covariance(self) -> np.ndarray:
        offsets = self.members - self.mean
        return self.weight * offsets.T @ offsets + self.ridge * np.eye(len(self.mean))

    def costs(self, rows: np.ndarray, ceilings: np.ndarray | None = None) -> np.ndarray:
        """Minus the log-density of each row.

        Where that is above the row's ceiling, the answer may be any number between the two.
        Ceilings are heeded for up to `BLOCK_ROWS` rows.
        """
        if len(rows) <= BLOCK_ROWS:
            return self._block_costs(rows, ceilings)
        return np.concatenate(
            [self._block_costs(rows[at], None) for at in blocks(rows, BLOCK_ROWS)]
        )

    def _block_costs(self, rows: np.ndarray, ceilings: np.ndarray | None) -> np.ndarray:
        offsets, costs = _split(rows, self.mean, self.varying, (2 * self.ridge) ** -0.5)
        costs += self.least_cost
        if self.low_rank:
            return costs + _squared_norms(offsets) - _squared_norms(offsets @ self.factor.T)
        # The factor is triangular, so each panel of its rows needs only the features before it.
        for start in range(0, len(self.varying), PANEL):
            hopeful = slice(None) if ceilings is None else np.flatnonzero(costs <= ceilings)
            panel = self.factor[start : start + PANEL, : start + PANEL]
            costs[hopeful] += _squared_norms(offsets[hopeful, : start + PANEL] @ panel.T)
        return costs


@kernel
def _spreads(members: np.ndarray, mean: np.ndarray, scale: float) -> np.ndarray:
    """The sum of the squared, scaled offsets from the mean, for each feature."""
    spreads = np.zeros(len(mean))
    for i in range(len(members)):
        for f in range(len(mean)):
            spreads[f] += ((members[i, f] - mean[f]) * scale) ** 2
    return spreads


@summing_kernel
def _split(
    rows: np.ndarray, mean: np.ndarray, chosen: np.ndarray, scale: float
) -> tuple[np.ndarray, np.ndarray]:
    """Scaled offsets in the chosen features, and their squared length in all the others."""
    offsets, outside = np.empty((len(rows), len(chosen))), np.empty(len(rows))
    whole, others = np.empty(len(mean)), np.ones(len(mean))
    for f in chosen:
        others[f] = 0
    for i in range(len(rows)):
        total = 0.0
        for f in range(len(mean)):
            whole[f] = offset = (rows[i, f] - mean[f]) * scale
            total += others[f] * offset * offset
        outside[i] = total
        for place in range(len(chosen)):
            offsets[i, place] = whole[chosen[place]]
    return offsets, outside


@summing_kernel
def _squared_norms(rows: np.ndarray) -> np.ndarray:
    norms = np.empty(len(rows))
    for i in range(len(rows)):
        total = 0.0
        for f in range(rows.shape[1]):
            total += rows[i, f] * rows[i, f]
        norms[i] = total
    return norms
