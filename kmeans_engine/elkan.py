"""Nearest centres for many features: Elkan's bounds, over integer sketches.

Each point keeps an upper bound on the distance to its own centre, and a lower bound on the distance
to each other one. A centre that moves by s changes no distance by more than s, so most centres stay
ruled out from pass to pass. The rest, the point's rivals, are measured on the sketches, and only
close calls in float64.

Where a bound for each centre would take too much memory, the centres are laid out in several
layers of `width` columns, and those in a column share one.
"""

from typing import NamedTuple

import numpy as np

from . import simd
from .distance import gap, settle, squared_distance
from .jit import helper, index, inlined, kernel
from .quantize import ERROR, FLOOR, PAD, SQUARE, STEP, Sketch, round_row
from .simd import LANES, full, least, load, maximum, minimum, root, store, where
from .threads import split

BOUNDS_BYTES = 64 * 2**20  # the lower bounds may take this much, or a quarter of the data's size
FAR = 1e37  # the largest lower bound: float32 must hold it
BLOCK = 256  # points screened at a time
AHEAD = 4  # how many points early a row is fetched


class Bounds(NamedTuple):
    """Stored relative to how far the centres have drifted in all, so no pass rewrites them."""

    upper: np.ndarray  # own distance <= upper[i] + drift[0, own column]
    lower: np.ndarray  # any other distance in column c >= lower[i, c] - drift[0, c]
    drift: np.ndarray


class Elkan:
    def __init__(self, rows: np.ndarray, sketch: Sketch, k: int, one_pass: bool = False) -> None:
        m, d = rows.shape
        affordable = max(BOUNDS_BYTES, rows.nbytes // 4) // (4 * m) // LANES * LANES
        n_layers = -(-k // (LANES if one_pass else max(affordable, LANES)))
        lower = simd.aligned_zeros(m, -(-k // n_layers), np.float32)
        self.width = lower.shape[1]
        drift = np.zeros((1, self.width), np.float32)
        drift[0, k:] = np.nan  # so that the columns beyond k are never in reach
        facts = np.zeros((3, n_layers * self.width))
        facts[SQUARE, k:] = np.inf
        codes = simd.aligned_zeros(facts.shape[1], d, np.int16)

        self.centers = np.full((k, d), np.inf)  # as they were at the last pass
        self.upper = np.full(m, np.inf)
        # Plain tuples reach a kernel several times sooner than named ones.
        self.state = self.centers, (codes, facts, *sketch[2:]), (self.upper, lower, drift)
        self.data = rows, tuple(sketch)
        self.work = m * (k + 4) * (d + 100)

    def assign(self, centers: np.ndarray, labels: np.ndarray) -> int:
        m, d = len(labels), centers.shape[1]
        follow(centers, *self.state)
        n_changed, n_measured = split(assign, m, self.work, *self.data, *self.state, labels)
        self.work = 8 * m * self.width + n_measured * (d + 200)
        return n_changed

    def forget(self, row: int) -> None:
        """Drop the bounds of a point that was moved by other means."""
        self.upper[row] = np.inf


@kernel
def follow(new: np.ndarray, centers: np.ndarray, sketch: tuple, bounds: tuple) -> None:
    """Take in the new centres: sketch those that moved, and add up how far they have come."""
    drift = Bounds(*bounds).drift[0]
    is_first = centers[0, 0] == np.inf
    for column in range(len(drift)):
        longest = 0.0
        for j in range(column, len(new), len(drift)):
            step = 0.0 if is_first else np.sqrt(squared_distance(new, j, centers, j))
            for t in range(new.shape[1]):
                centers[j, t] = new[j, t]
            if is_first or step > 0:
                round_row(centers, j, Sketch(*sketch))
                longest = max(longest, step)
        if longest > 0:
            drift[column] = (drift[column] + longest + FLOOR) * (1 + PAD)


class Block(NamedTuple):
    """What is known of the doubtful points of one block. Row p is about point `points[p]`."""

    points: np.ndarray
    rivals: np.ndarray  # a bit for each column within reach, sixteen to an element
    words: np.ndarray  # the same bits, sixty-four to an element
    products: np.ndarray  # dot products with the rivals' codes
    lows: np.ndarray  # one row: lower bounds on the distances from the point in hand
    column_of: np.ndarray  # for each centre
    width: int


@kernel
def assign(
    start: int,
    stop: int,
    rows: np.ndarray,
    row_fields: tuple,
    centers: np.ndarray,
    center_fields: tuple,
    bound_fields: tuple,
    labels: np.ndarray,
) -> tuple[int, int]:
    """Label these rows. Return how many changed, and how many distances that took."""
    row_sketch, sketch, bounds = Sketch(*row_fields), Sketch(*center_fields), Bounds(*bound_fields)
    width, n_slots = bounds.lower.shape[1], len(sketch.codes)
    words = np.zeros((BLOCK, -(-width // 64)), np.int64)
    products, lows = np.empty((BLOCK, n_slots), np.int32), np.empty((1, n_slots))
    points, column_of = np.empty(BLOCK, index), (np.arange(len(centers)) % width).astype(index)
    block = Block(points, words.view(np.uint16), words, products, lows, column_of, width)
    n_changed = n_measured = 0
    # Each stage runs over a whole block, so that the points' waits for memory overlap.
    for first in range(start, stop, BLOCK):
        n, n_rivals = _screen(first, min(first + BLOCK, stop), labels, bounds, block)
        # Measuring every centre costs half as much for each, and renews every bound.
        if 2 * n_rivals > n * min(len(centers), width):
            n_measured += _multiply_all(n, len(centers), row_sketch, sketch, bounds, block)
        else:
            for p in range(n):
                simd.prefetch_row(row_sketch.codes, points[index(min(p + AHEAD, n - 1))])
                own = column_of[index(max(labels[points[p]], 0))]
                words[p, own >> index(6)] |= 1 << np.int64(own & index(63))
                n_measured += _multiply(p, row_sketch, sketch, block)
        for p in range(n):
            i, high = points[p], _estimate(p, row_sketch, sketch, block)
            best, is_tied = _renew(p, high, bounds, block)
            if is_tied:
                best, high = _measure(p, high, rows, centers, bounds, block)
            bounds.upper[i] = high - min(bounds.drift[0, column_of[index(best)]], FAR) * (1 - PAD)
            n_changed += labels[i] != best
            labels[i] = best
    return n_changed, n_measured


@inlined
def _screen(
    start: int, stop: int, labels: np.ndarray, bounds: Bounds, block: Block
) -> tuple[int, int]:
    """List the points that may have changed cluster, with their rivals. Return both counts."""
    upper, lower, drift = bounds
    n = n_rivals = 0
    for i in range(index(start), index(stop)):
        reach = upper[i] + drift[0, block.column_of[index(max(labels[i], 0))]]
        count = 0
        for part in range(block.width // LANES):
            bits = load(lower, i, part * LANES) <= load(drift, 0, part * LANES) + reach
            block.rivals[index(n), part] = bits
            count += simd.count_bits(bits)
        block.points[index(n)] = i
        n += count != 0
        n_rivals += count
    return n, n_rivals


@inlined
def _multiply(p: int, row_sketch: Sketch, sketch: Sketch, block: Block) -> int:
    """Take the dot products of a point with its rivals, four at a time. Return how many."""
    products, n = block.products, 0
    for layer in range(0, products.shape[1], block.width):
        for word in range(block.words.shape[1]):
            bits, first = block.words[p, word], layer + 64 * word
            while bits:
                a, bits = _pop(bits, first, 0)
                b, bits = _pop(bits, first, a)
                c, bits = _pop(bits, first, a)
                d, bits = _pop(bits, first, a)
                four = simd.dots(row_sketch.codes, block.points[p], sketch.codes, (a, b, c, d))
                products[p, index(a)], products[p, index(b)] = four[0], four[1]
                products[p, index(c)], products[p, index(d)] = four[2], four[3]
                n += 4
    return n


@inlined
def _multiply_all(
    n: int, k: int, row_sketch: Sketch, sketch: Sketch, bounds: Bounds, block: Block
) -> int:
    """Make every centre a rival of the first n points, and take all the dot products."""
    simd.multiply_all(row_sketch.codes, block.points, n, sketch.codes, k, block.products)
    for part in range(block.width // LANES):
        in_use = load(bounds.drift, 0, part * LANES) <= np.inf
        for p in range(n):
            block.rivals[p, part] = in_use
    return n * k


@inlined
def _pop(bits: int, first: int, spare: int) -> tuple[int, int]:
    """The centre of the lowest bit, or the spare if no bit is left, and the other bits."""
    return (first + simd.lowest_bit(bits) if bits else spare), bits & (bits - 1)


@inlined
def _estimate(p: int, row_sketch: Sketch, sketch: Sketch, block: Block) -> float:
    """Fill `lows` with lower bounds on the rivals' distances. Return the least upper bound."""
    i, facts, own = block.points[p], sketch.facts, row_sketch.facts
    high = full(np.inf)
    for layer in range(0, block.lows.shape[1], block.width):
        for part in range(block.width // LANES):
            j, bits = layer + part * LANES, block.rivals[p, part]
            if not bits:
                store(block.lows, 0, j, full(np.inf))
                continue
            cross = 2 * own[STEP, i] * load(facts, STEP, j) * load(block.products, p, j)
            squared = own[SQUARE, i] + load(facts, SQUARE, j) - cross
            distance = where(bits, root(maximum(squared, 0.0)), np.inf)
            error = own[ERROR, i] + load(facts, ERROR, j)
            store(block.lows, 0, j, distance - error)
            high = minimum(high, distance + error)
    return least(high)


@inlined
def _renew(p: int, high: float, bounds: Bounds, block: Block) -> tuple[int, bool]:
    """Store new bounds for the rivals that lost. Return one that did not, and if there are more."""
    i, best, n_parts, several = block.points[p], 0, 0, 0
    for part in range(block.width // LANES):
        bits, column, low = block.rivals[p, part], part * LANES, full(FAR)
        if not bits:
            continue
        for j in range(column, block.lows.shape[1], block.width):
            close = load(block.lows, 0, j) <= high
            low = where(close, low, minimum(low, load(block.lows, 0, j)))
            best = j + simd.lowest_bit(close) if close else best
            n_parts += close != 0
            several |= close & (close - 1)
        renewed = (low + load(bounds.drift, 0, column)) * (1 - PAD)
        store(bounds.lower, i, column, where(bits, renewed, load(bounds.lower, i, column)))
    return best, (n_parts > 1) | (several != 0)


@helper
def _measure(
    p: int, high: float, rows: np.ndarray, centers: np.ndarray, bounds: Bounds, block: Block
) -> tuple[int, float]:
    """Decide in float64 what the sketches cannot. Return the winner, and its upper bound."""
    i, best, nearest, second = block.points[p], 0, np.inf, np.inf
    for j in range(len(centers)):
        if block.lows[0, j] <= high:
            loser, squared = j, squared_distance(rows, i, centers, j)
            if squared < nearest:
                best, nearest, loser, squared = j, squared, best, nearest
            if squared < np.inf:
                second = min(second, squared)
                column = block.column_of[loser]
                renewed = (np.sqrt(squared) + bounds.drift[0, column]) * (1 - PAD)
                bounds.lower[i, column] = min(bounds.lower[i, column], renewed)
    if gap(nearest, second, rows.shape[1]) <= 0:
        return settle(rows, i, centers, best), np.inf  # with no bound, all are measured again
    return best, np.sqrt(nearest) * (1 + PAD) + FLOOR
