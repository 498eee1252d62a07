"""The clusters' sums and means, kept up to date by adding and removing the points that move.

Bytes are summed as integers, which is exact. Floats are summed in two parts, the second holding
what the first has rounded off, so that a point can leave a sum without a trace. Each sum takes its
points in row order, so the bits do not depend on the threads.
"""

from typing import NamedTuple

import numpy as np

from .jit import index, inlined, kernel, reordering
from .simd import LANES, aligned_zeros, load, lowest_bit, prefetch_row
from .threads import WORTH_A_THREAD, split

BLOCK = 256  # moves sorted out at a time
AHEAD = 8  # how many terms early a row is fetched
COLLAPSE = 1e12  # two parts hold 32 digits: a mean that shrinks this much is summed afresh


class Tally(NamedTuple):
    labels: np.ndarray  # the labels that the sums stand for
    sizes: np.ndarray
    moves: np.ndarray  # (row, old cluster) of the points that have moved since
    touched: np.ndarray  # the clusters that they left or joined
    peaks: np.ndarray  # the largest that each mean has been
    means: np.ndarray


class Sums:
    def __init__(self, rows: np.ndarray, k: int) -> None:
        m, d = rows.shape
        self.labels, self.sizes = np.full(m, -1, np.int32), np.zeros(k, np.int64)
        self.means = np.empty((k, d))
        moves, touched, peaks = np.empty((m, 2), np.int32), np.zeros(k, np.bool_), np.zeros(k)
        # Without a gap, a core reads ahead into the next sum, which may be another thread's.
        shape = k, d + (400 if rows.size > WORTH_A_THREAD // 2 and k < 100 else 0)
        if rows.dtype == np.uint8:
            totals, remainders = aligned_zeros(*shape, np.int32 if m < 2**23 else np.int64), None
        else:
            totals, remainders = (
                aligned_zeros(*shape, np.float64),
                aligned_zeros(*shape, np.float64),
            )
        tally = self.labels, self.sizes, moves, touched, peaks, self.means
        self.state = rows, totals, remainders, tally

    def update(self, labels: np.ndarray) -> tuple[int, bool]:
        """Follow the labels. Return how many clusters are empty, and if a mean has collapsed."""
        rows, totals, remainders, tally = self.state
        n = list_moves(labels, tally)
        work = n * rows.shape[1] * (4 if remainders is None else 16)
        split(add_moves, len(self.sizes), work, n, *self.state)
        return divide(totals, remainders, tally)


@kernel
def list_moves(labels: np.ndarray, fields: tuple) -> int:
    tally = Tally(*fields)
    new, old = labels.reshape(1, -1), tally.labels.reshape(1, -1)
    n = 0
    for first in range(0, len(labels), LANES):
        if first + LANES <= len(labels):
            bits = load(new, 0, first) != load(old, 0, first)
        else:
            bits = (1 << len(labels) - first) - 1
        while bits:
            i = index(first + lowest_bit(bits))
            bits &= bits - 1
            left, joined = tally.labels[i], labels[i]
            if left != joined:
                tally.moves[n, 0], tally.moves[n, 1], tally.labels[i] = i, left, joined
                n += 1
                tally.sizes[left] -= left >= 0
                tally.sizes[joined] += 1
                tally.touched[left] = tally.touched[joined] = True
    return n


@kernel
def add_moves(
    start: int,
    stop: int,
    n: int,
    rows: np.ndarray,
    totals: np.ndarray,
    remainders: np.ndarray | None,
    fields: tuple,
) -> None:
    """Apply the moves to the sums of the clusters from `start` to `stop`."""
    labels, moves = Tally(*fields).labels, Tally(*fields).moves
    terms = np.empty((2 * BLOCK, 3), np.int32)  # row, sign, cluster
    for first in range(0, n, BLOCK):
        n_terms = 0
        for move in range(first, min(first + BLOCK, n)):
            i = moves[move, 0]
            for sign, j in (-1, moves[move, 1]), (1, labels[i]):
                terms[n_terms, 0], terms[n_terms, 1], terms[n_terms, 2] = i, sign, j
                n_terms += (start <= j) & (j < stop)
        for term in range(n_terms):
            prefetch_row(rows, terms[min(term + AHEAD, n_terms - 1), 0])
            _add(rows, terms[term, 0], terms[term, 1], terms[term, 2], totals, remainders)


@inlined
def _add(
    rows: np.ndarray, i: int, sign: int, j: int, totals: np.ndarray, remainders: np.ndarray | None
) -> None:
    for t in range(rows.shape[1]):
        if remainders is None:
            totals[j, t] += sign * rows[i, t]
        else:  # Knuth's two-sum: `before + value` is exactly `after` plus what the remainder gains
            before, value = totals[j, t], sign * np.float64(rows[i, t])
            totals[j, t] = after = before + value
            taken = after - before
            remainders[j, t] += (before - (after - taken)) + (value - taken)


@kernel
def divide(totals: np.ndarray, remainders: np.ndarray | None, fields: tuple) -> tuple[int, bool]:
    _, sizes, _, touched, peaks, means = Tally(*fields)
    n_empty, has_collapsed = 0, False
    for j, size in enumerate(sizes):
        n_empty += size == 0
        if touched[j] and size:
            for t in range(means.shape[1]):
                total = totals[j, t] if remainders is None else totals[j, t] + remainders[j, t]
                means[j, t] = total / size
            if remainders is not None:
                length = _taxicab_length(means, j)
                has_collapsed |= peaks[j] > COLLAPSE * length
                peaks[j] = max(peaks[j], length)
        touched[j] = False
    return n_empty, has_collapsed


@reordering
def _taxicab_length(A: np.ndarray, i: int) -> float:
    length = 0.0
    for t in range(A.shape[1]):
        length += abs(A[i, t])
    return length
