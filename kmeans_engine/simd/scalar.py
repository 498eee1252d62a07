"""Single instructions, on bits, numbers and memory."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from ..jit import intrinsic
from .lanes import I32, I64, call, row_of

LINE = 64  # bytes in a cache line


def aligned_zeros(n_rows: int, n_columns: int, dtype: type) -> np.ndarray:
    """A matrix whose rows are widened to whole cache lines, and begin on one."""
    width = -(-n_columns * np.dtype(dtype).itemsize // LINE) * LINE
    memory = np.zeros(n_rows * width + LINE, np.uint8)
    skip = -memory.ctypes.data % LINE
    return memory[skip : skip + n_rows * width].view(dtype).reshape(n_rows, -1)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), build


@intrinsic
def count_bits(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


@intrinsic
def fused(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once on every processor"""
    return types.float64(*[types.float64] * 3), lambda _, builder, __, args: builder.fma(*args)


def _prefetch(builder: Any, row: Any, column: Any) -> None:
    address = builder.bitcast(builder.gep(row, [column]), cgutils.voidptr_t)
    call(builder, "prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))


@intrinsic
def prefetch(_: Any, A: Any, i: Any, column: Any) -> Any:
    """Start to bring A[i, column] into the cache, without waiting. It need not lie within A."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _prefetch(builder, row_of(context, builder, A, args[0], args[1])[0], args[2])

    return types.void(A, types.intp, types.intp), build


@intrinsic
def prefetch_row(_: Any, A: Any, i: Any) -> Any:
    """The same for all of A[i]."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, length = row_of(context, builder, A, args[0], args[1])
        step = I64(LINE * 8 // A.dtype.bitwidth)
        with cgutils.for_range_slice(builder, I64(0), length, step) as (column, _):
            _prefetch(builder, row, column)

    return types.void(A, types.intp), build
