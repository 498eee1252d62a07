"""Nearest centres for few features or two centres: Hamerly's single bound, and exact distances.

Each point remembers the gap between its nearest centre and the next. A pass can close that gap by
no more than the step of its own centre plus the longest step of another. Until those steps add up
to the gap, the point cannot have changed cluster.
"""

from typing import Any

import numpy as np

from . import simd
from .distance import FLOOR, PAD, gap, settle, squared_distance
from .jit import helper, index, inlined, kernel
from .simd import LANES, Lanes, full, load, maximum, minimum, root, store, where
from .threads import split

BLOCK = 4096  # points screened at a time
BATCH = 64  # points measured at a time
LONGEST_COLUMN = 64  # a batch of longer rows would not fit in the nearest cache
AHEAD = 8  # how many points early a row is fetched


class Hamerly:
    def __init__(self, rows: np.ndarray, k: int) -> None:
        m, d = rows.shape
        self.rows = rows
        self.centers = np.full((k, d), np.inf)  # as they were at the last pass
        self.closing = np.zeros(k)  # how far the gaps of each cluster may have closed, in total
        self.gaps = np.full(m, -np.inf)  # each with `closing` added, as it then stood
        self.work_a_point = 4 * (k + 8) * (d + 4)
        self.work = m * self.work_a_point

    def assign(self, centers: np.ndarray, labels: np.ndarray) -> int:
        _follow(centers, self.centers, self.closing)
        state = self.rows, self.centers, self.closing, self.gaps, labels
        n_changed, n_measured = split(_assign, len(labels), self.work, *state)
        self.work = 25 * len(labels) + n_measured * self.work_a_point
        return n_changed

    def forget(self, row: int) -> None:
        """Drop the bound of a point that was moved by other means."""
        self.gaps[row] = -np.inf


@kernel
def _follow(new: np.ndarray, centers: np.ndarray, closing: np.ndarray) -> None:
    steps = np.zeros(len(new))
    longest = second = 0.0
    for j in range(len(new)):
        if centers[j, 0] != np.inf:
            steps[j] = np.sqrt(squared_distance(new, j, centers, j)) + FLOOR
        longest, second = max(longest, steps[j]), max(second, min(longest, steps[j]))
        for t in range(new.shape[1]):
            centers[j, t] = new[j, t]
    for j in range(len(new)):
        other = second if steps[j] == longest else longest
        closing[j] = (closing[j] + steps[j] + other) * (1 + PAD)


@kernel
def _assign(
    start: int,
    stop: int,
    rows: np.ndarray,
    centers: np.ndarray,
    closing: np.ndarray,
    gaps: np.ndarray,
    labels: np.ndarray,
) -> tuple[int, int]:
    doubtful = np.empty(BLOCK, index)
    by_rows = rows.flags.c_contiguous and (len(centers) <= 2 or rows.shape[1] > LONGEST_COLUMN)
    batch, found = np.zeros((0 if by_rows else rows.shape[1], BATCH)), np.ones((2, BATCH))
    n_changed = n_measured = 0
    for first in range(start, stop, BLOCK):
        n_doubtful = 0
        for i in range(index(first), index(min(first + BLOCK, stop))):
            doubtful[index(n_doubtful)] = i
            n_doubtful += gaps[i] <= closing[index(max(labels[i], 0))]
        n_measured += n_doubtful

        for offset in range(0, n_doubtful, BATCH):
            size = min(BATCH, n_doubtful - offset)
            if by_rows:
                _measure_rows(rows, doubtful, offset, n_doubtful, centers, found)
            else:
                _gather(rows, doubtful, offset, n_doubtful, batch)
                _measure(batch, size, centers, found)
            for lane in range(0, size, LANES):
                if load(found, 1, lane) <= 0:
                    _settle_ties(rows, doubtful[offset : offset + size], lane, centers, found)
            for p in range(size):
                i, winner = doubtful[index(offset + p)], np.int32(found[0, p])
                gaps[i] = found[1, p] + closing[index(winner)] * (1 - PAD)
                n_changed += labels[i] != winner
                labels[i] = winner
    return n_changed, n_measured


@helper
def _settle_ties(
    rows: np.ndarray, points: np.ndarray, first: int, centers: np.ndarray, found: np.ndarray
) -> None:
    for p in range(first, min(first + LANES, len(points))):
        if found[1, p] <= 0:
            found[0, p] = settle(rows, points[p], centers, int(found[0, p]))


@inlined
def _gather(rows: np.ndarray, points: np.ndarray, offset: int, n: int, batch: np.ndarray) -> None:
    """Make the next of the n points the columns of the batch."""
    for p in range(min(BATCH, n - offset)):
        i, ahead = points[index(offset + p)], points[index(min(offset + p + BATCH, n - 1))]
        for t in range(rows.shape[1]):
            simd.prefetch(rows, ahead, t)  # here, it also keeps LLVM from a slow scatter
            batch[t, p] = rows[i, t]


@inlined
def _measure_rows(
    rows: np.ndarray,
    points: np.ndarray,
    offset: int,
    n: int,
    centers: np.ndarray,
    found: np.ndarray,
) -> None:
    """`_gather` and `_measure` in one, for where turning the rows would cost more than it saves."""
    for p in range(min(BATCH, n - offset)):
        i = points[index(offset + p)]
        simd.prefetch_row(rows, points[index(min(offset + p + AHEAD, n - 1))])
        winner, nearest, second = 0, np.inf, np.inf
        for j in range(len(centers)):
            squared = squared_distance(rows, i, centers, j)
            winner = j if squared < nearest else winner
            nearest, second = min(nearest, squared), min(second, max(nearest, squared))
        found[0, p], found[1, p] = winner, gap(nearest, second, rows.shape[1])


@inlined
def _measure(batch: np.ndarray, size: int, centers: np.ndarray, found: np.ndarray) -> None:
    """For each column of the batch, find the nearest centre, and how much farther the next is."""
    for p in range(0, size, LANES):
        ranking = full(0), full(np.inf), full(np.inf)
        for first in range(0, len(centers), 4):
            for n, squared in enumerate(_to_four(batch, p, centers, first)):
                if first + n < len(centers):
                    ranking = _rank(ranking, first + n, squared)
        winners, nearest, second = ranking
        store(found, 0, p, winners)
        store(found, 1, p, root(second) * (1 - PAD) - root(nearest) - FLOOR)


@inlined
def _rank(ranking: tuple, j: int, scores: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Enter centre j in a ranking: the best centre so far, its score, and the second best score."""
    winners, lowest, second = ranking
    winners = where(lowest <= scores, winners, j)
    return winners, minimum(lowest, scores), minimum(second, maximum(lowest, scores))


@inlined
def _to_four(batch: np.ndarray, p: int, centers: np.ndarray, j: int) -> tuple[Lanes, ...]:
    """Squared distances from sixteen columns to four centres. Four sums keep the core busy."""
    last = len(centers) - 1
    a, b, c, d = index(j), index(min(j + 1, last)), index(min(j + 2, last)), index(min(j + 3, last))
    to_a = to_b = to_c = to_d = full(0)
    for t in range(len(batch)):
        x = load(batch, t, p)
        to_a, to_b = to_a + _square(x - centers[a, t]), to_b + _square(x - centers[b, t])
        to_c, to_d = to_c + _square(x - centers[c, t]), to_d + _square(x - centers[d, t])
    return to_a, to_b, to_c, to_d


@inlined
def _square(x: Any) -> Lanes:
    return x * x
