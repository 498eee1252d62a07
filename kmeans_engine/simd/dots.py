"""Dot products of sketches, in int32, with four centres at a time.

Multiplying int16 values and adding neighbouring products is one instruction on x86. The rows are
int16, in whole cache lines, or else at least 32 bytes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..jit import index, inlined, intrinsic
from .lanes import I32, I64, row_of, vector_at
from .scalar import prefetch_row

CODES = 32  # int16 values in a cache line
FOUR = types.UniTuple(types.intp, 4)


@inlined
def multiply_all(
    A: np.ndarray, points: np.ndarray, n: int, B: np.ndarray, k: int, out: np.ndarray
) -> None:
    """out[:n, :k] = A[points[:n]] @ B[:k].T, where B and `out` are padded to multiples of four."""
    last = n - 1
    for first in range(0, n, 16):  # so that the rows stay in the cache while the centres pass
        for p in range(first + 16, min(first + 32, n)):
            prefetch_row(A, points[index(p)])
        for j in range(0, k, 4):
            for p in range(first, min(first + 16, n), 4):
                a, b, c = index(min(p + 1, last)), index(min(p + 2, last)), index(min(p + 3, last))
                four = points[index(p)], points[a], points[b], points[c]
                _tile(A, four, B, (j, j + 1, j + 2, j + 3), out, p)


@intrinsic
def dots(_: Any, A: Any, i: Any, B: Any, centers: Any) -> Any:
    """tuple(A[i] @ B[j] for j in centers)"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, d = row_of(context, builder, A, args[0], args[1])
        [sums] = _products(builder, A, [row], _rows_of(context, builder, B, *args[2:]), d)
        each = [builder.extract_element(sums, I32(n)) for n in range(4)]
        return context.make_tuple(builder, signature.return_type, each)

    return types.UniTuple(types.int32, 4)(A, types.intp, B, FOUR), build


@intrinsic
def _tile(_: Any, A: Any, points: Any, B: Any, centers: Any, out: Any, p: Any) -> Any:
    """out[p : p + 4, centers] = A[points] @ B[centers].T, for four centres in a row"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows = _rows_of(context, builder, A, *args[:2])
        others = _rows_of(context, builder, B, *args[2:4])
        _, d = row_of(context, builder, A, args[0], I64(0))
        # Sixteen sums at once take half the time, where the registers can hold them.
        groups = [rows] if "+avx512bw" in context.codegen().magic_tuple()[2] else zip(rows)
        found = [sums for group in groups for sums in _products(builder, A, group, others, d)]
        for n, sums in enumerate(found):
            row, _ = row_of(context, builder, out, args[4], builder.add(args[5], I64(n)))
            place = vector_at(builder, row, builder.extract_value(args[3], 0), 4)
            builder.store(sums, place, align=1)

    return types.void(A, FOUR, B, FOUR, out, types.intp), build


def _rows_of(context: Any, builder: Any, kind: Any, matrix: Any, four: Any) -> list:
    indices = cgutils.unpack_tuple(builder, four)
    return [row_of(context, builder, kind, matrix, i)[0] for i in indices]


def _products(builder: Any, kind: Any, rows: Any, others: list, d: Any) -> list:
    """For each row, a vector of its dot products with the four others."""
    products, pairs = ir.VectorType(I32, CODES), ir.VectorType(I32, CODES // 2)
    totals = [[cgutils.alloca_once_value(builder, pairs(None)) for _ in others] for _ in rows]
    is_bytes = not kind.dtype.signed
    widen = builder.zext if is_bytes else builder.sext

    def accumulate(column: Any, wanted: Any = None) -> None:
        def read(row: Any) -> Any:
            return builder.load(vector_at(builder, row, column, CODES), align=1)

        factors = [builder.sext(read(other), products) for other in others]
        for values, four in zip(map(read, rows), totals, strict=True):
            kept = builder.select(wanted, values, values.type(None)) if wanted else values
            for factor, total in zip(factors, four, strict=True):
                terms = builder.mul(widen(kept, products), factor)
                pair_sums = _fold(builder, terms, terms, 1)
                builder.store(builder.add(builder.load(total), pair_sums), total)

    whole, n_left = builder.and_(d, I64(-CODES)), builder.and_(d, I64(CODES - 1))
    with cgutils.for_range_slice(builder, I64(0), whole, I64(CODES)) as (column, _):
        accumulate(column)
    if is_bytes:  # one more vector ends with the row, and the values that it repeats are zeroed
        with builder.if_then(builder.icmp_signed(">", n_left, I64(0))):
            fresh = builder.not_(builder.lshr(I32(-1), builder.trunc(n_left, I32)))
            fresh = builder.bitcast(fresh, ir.VectorType(ir.IntType(1), CODES))
            accumulate(builder.sub(d, I64(CODES)), fresh)
    return [_sum_each(builder, *map(builder.load, four)) for four in totals]


def _sum_each(builder: Any, w: Any, x: Any, y: Any, z: Any) -> Any:
    """The sums of four vectors, as one short vector."""
    folded = _fold(builder, _fold(builder, w, x, 8), _fold(builder, y, z, 8), 4)
    folded = _fold(builder, folded, folded, 2, 8)
    return _fold(builder, folded, folded, 1, 4)


def _fold(builder: Any, a: Any, b: Any, run: int, n: int = 16) -> Any:
    """np.concatenate([a, b]).reshape(-1, 2, run).sum(axis=1).ravel()[:n]"""
    halves = np.arange(2 * n).reshape(-1, 2, run).swapaxes(0, 1).reshape(2, n).tolist()
    return builder.add(*(builder.shuffle_vector(a, b, ir.VectorType(I32, n)(h)) for h in halves))
