"""Lanes: sixteen floats that a kernel works on at once, as if they were a tiny NumPy array.

They take + - * <= and !=, with each other or with a number. A comparison gives sixteen bits in an
integer. LLVM turns these operations into AVX-512, AVX2 or NEON, as the processor allows.
"""

import operator
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from ..jit import intrinsic

LANES = 16
I32, I64 = ir.IntType(32), ir.IntType(64)
_BITS = ir.IntType(LANES)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, LANES))


SINGLES, DOUBLES = Lanes(types.float32), Lanes(types.float64)


def row_of(context: Any, builder: Any, kind: Any, matrix: Any, i: Any) -> tuple[Any, Any]:
    """The address and the length of a row of a C-contiguous matrix."""
    array = context.make_array(kind)(context, builder, matrix)
    length = builder.extract_value(array.shape, 1)
    return builder.gep(array.data, [builder.mul(i, length)]), length


def vector_at(builder: Any, row: Any, column: Any, n: int = LANES) -> Any:
    """The address of n neighbouring values of a row."""
    vector = ir.VectorType(row.type.pointee, n)
    return builder.bitcast(builder.gep(row, [column]), vector.as_pointer())


def call(builder: Any, name: str, result: Any, *values: Any, **flags: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}")
    return builder.call(function, values, **flags)


def _cast(context: Any, builder: Any, value: Any, kind: Any, to: Lanes) -> Any:
    vector = context.get_value_type(to)
    if not isinstance(kind, Lanes):
        number = context.cast(builder, value, kind, to.dtype)
        first = builder.insert_element(vector(None), number, I32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(I32, LANES)(None))
    if kind == to:
        return value
    if isinstance(kind.dtype, types.Integer):
        return (builder.uitofp if kind.dtype == types.uint8 else builder.sitofp)(value, vector)
    return builder.fpext(value, vector) if to == DOUBLES else builder.fptrunc(value, vector)


def _common(*kinds: Any) -> Lanes:
    return SINGLES if all(kind == SINGLES for kind in kinds if isinstance(kind, Lanes)) else DOUBLES


def _define(function: Any, emit: Any, result: Any = None) -> None:
    """Teach Numba a function of two operands, of which one may be a number."""

    @type_callable(function)
    def _(context: Any) -> Any:
        return lambda a, b: (result or _common(a, b)) if Lanes in (type(a), type(b)) else None

    @lower_builtin(function, Lanes, Lanes)
    @lower_builtin(function, Lanes, types.Number)
    @lower_builtin(function, types.Number, Lanes)
    def _(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kinds, to = signature.args, _common(*signature.args)
        a, b = (_cast(context, builder, args[n], kinds[n], to) for n in (0, 1))
        return emit(builder, a, b)


def minimum(a: Any, b: Any) -> Any:
    """np.minimum(a, b), in kernels only."""


def maximum(a: Any, b: Any) -> Any:
    """np.maximum(a, b), in kernels only."""


def _compare(sign: str, builder: Any, a: Any, b: Any) -> Any:
    return builder.zext(builder.bitcast(builder.fcmp_ordered(sign, a, b), _BITS), I64)


_define(operator.add, partial(ir.IRBuilder.fadd, flags=("contract",)))  # a + b * c rounds once
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, partial(ir.IRBuilder.fmul, flags=("contract",)))
_define(operator.le, partial(_compare, "<="), types.int64)
_define(operator.ne, partial(_compare, "!="), types.int64)
_define(minimum, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(maximum, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@intrinsic
def load(_: Any, A: Any, i: Any, column: Any) -> Any:
    """A[i, column : column + 16]"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, _ = row_of(context, builder, A, args[0], args[1])
        return builder.load(vector_at(builder, row, args[2]), align=1)

    return Lanes(A.dtype)(A, types.intp, types.intp), build


@intrinsic
def store(_: Any, A: Any, i: Any, column: Any, lanes: Any) -> Any:
    """A[i, column : column + 16] = lanes"""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        row, _ = row_of(context, builder, A, args[0], args[1])
        values = _cast(context, builder, args[3], lanes, Lanes(A.dtype))
        builder.store(values, vector_at(builder, row, args[2]), align=1)

    return types.void(A, types.intp, types.intp, lanes), build


@intrinsic
def full(_: Any, number: Any) -> Any:
    """np.full(16, number), in float64 unless the number is a float32"""
    to = SINGLES if number == types.float32 else DOUBLES
    return to(number), lambda context, builder, _, args: _cast(
        context, builder, args[0], number, to
    )


@intrinsic
def where(_: Any, bits: Any, a: Any, b: Any) -> Any:
    """np.where(bits, a, b)"""
    to = _common(a, b)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.bitcast(builder.trunc(args[0], _BITS), ir.VectorType(ir.IntType(1), LANES))
        choices = (_cast(context, builder, args[n], signature.args[n], to) for n in (1, 2))
        return builder.select(mask, *choices)

    return to(types.int64, a, b), build


@intrinsic
def root(_: Any, lanes: Any) -> Any:
    """np.sqrt(lanes)"""
    return DOUBLES(DOUBLES), lambda _, builder, __, args: call(
        builder, "sqrt.v16f64", args[0].type, args[0]
    )


@intrinsic
def least(_: Any, lanes: Any) -> Any:
    """lanes.min(), of lanes that hold no NaN"""
    return types.float64(DOUBLES), lambda _, builder, __, args: call(
        builder, "vector.reduce.fmin.v16f64", ir.DoubleType(), args[0], fastmath=("nnan",)
    )
