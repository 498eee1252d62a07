"""Sketches: vectors rounded to small integers, each with a record of how far that moved it.

The distance between two sketches takes one integer dot product. By the triangle inequality, it is
within the sum of their two errors of the true distance.
"""

from typing import NamedTuple

import numpy as np

from .distance import minus
from .jit import index, kernel, reordering
from .simd import aligned_zeros
from .threads import split

# Codes are scaled to this length, so that no dot product of two can overflow int32.
LENGTH = 32767.0
# Errors are padded, in proportion and absolutely, to cover all rounding in floating point.
PAD, FLOOR = 1e-6, 1e-30
STEP, SQUARE, ERROR = range(3)


class Sketch(NamedTuple):
    """Row i is within facts[ERROR, i] of origin + facts[STEP, i] * codes[i]."""

    codes: np.ndarray
    facts: np.ndarray  # SQUARE is the squared length of STEP * codes
    origin: np.ndarray
    length: float  # what a vector is scaled to before it is rounded


def sketch_of(rows: np.ndarray) -> Sketch:
    m, d = rows.shape
    if rows.dtype == np.uint8:  # bytes are their own codes
        sketch = Sketch(rows, np.empty((3, m)), np.zeros(d), min(LENGTH, 2**30 / (255 * d**0.5)))
        split(_measure_bytes, m, m * d, sketch)
        return sketch
    with np.errstate(all="ignore"):  # NaN and inf are found later, in the facts
        origin = rows[:: m // 64 + 1].mean(axis=0, dtype=np.float64)
    sketch = Sketch(aligned_zeros(m, d, np.int16), np.empty((3, m)), origin, LENGTH)
    split(_round_rows, m, 8 * m * d, rows, sketch)
    return sketch


@reordering
def round_row(rows: np.ndarray, i: int, sketch: Sketch) -> None:
    codes, facts, origin, length = sketch
    size = 0.0
    for t in range(len(origin)):
        size += minus(rows[i, t], origin[t]) ** 2
    size = max(np.sqrt(size), FLOOR)
    scale = length / size
    square, error = 0.0, 0.0
    for t in range(len(origin)):
        value = minus(rows[i, t], origin[t]) * scale
        code = np.rint(value)
        codes[i, t] = np.int32(code)
        square += code * code
        error += (value - code) ** 2
    facts[STEP, i] = 1 / scale
    facts[SQUARE, i] = square / scale**2
    facts[ERROR, i] = np.sqrt(error) / scale * (1 + PAD) + size * PAD + FLOOR


@kernel
def _round_rows(start: int, stop: int, rows: np.ndarray, sketch: Sketch) -> None:
    for i in range(start, stop):
        round_row(rows, i, sketch)


@kernel
def _measure_bytes(start: int, stop: int, sketch: Sketch) -> None:
    rows, facts = sketch.codes, sketch.facts
    for i in range(start, stop):
        square = 0
        for first in range(0, rows.shape[1], 2**15):  # int32 holds this many squares of a byte
            part = np.int32(0)
            for t in range(index(first), index(min(first + 2**15, rows.shape[1]))):
                part = np.int32(part + np.int32(rows[i, t]) * np.int32(rows[i, t]))
            square += int(part)
        facts[STEP, i] = 1
        facts[SQUARE, i] = square
        facts[ERROR, i] = np.sqrt(square) * PAD
