"""A few numbers worked on at once.

As plain Python, lanes are a short numpy array, and the functions here say what is meant. Compiled,
they are a vector register: the second half of this file teaches numba that.
"""

# mypy: allow-untyped-defs, allow-untyped-calls, allow-untyped-decorators, allow-subclassing-any

import operator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, overload, register_model, type_callable

from geometry.kernels.layout import LANES, Points

Lanes: TypeAlias = Any
"""They take arithmetic and comparisons, with other lanes or with one float for all."""


def four_of(points: Points, a: int, b: int, c: int, d: int) -> Lanes:
    """Four points. They can be subtracted, and have `real` and `imag` lanes."""
    return points[[a, b, c, d]]


def batch_of(numbers: Any, first: int) -> Lanes:
    """LANES numbers that lie side by side."""
    return numbers[first + np.arange(LANES)]


def greater(a: Lanes, b: Lanes) -> Lanes:
    return np.maximum(a, b)


def lesser(a: Lanes, b: Lanes) -> Lanes:
    return np.minimum(a, b)


def most(lanes: Lanes) -> float:
    return float(lanes.max())


def least(lanes: Lanes) -> float:
    return float(lanes.min())


def bits_of(flags: Lanes) -> int:
    """A bit for each lane in which a comparison holds."""
    return sum(1 << int(lane) for lane in np.flatnonzero(flags))


def prefetch(array: Any, index: int) -> None:
    """Ask the processor to start loading an item that will soon be read."""


class _Vector(types.Type):
    def __init__(self, item, width):
        self.item, self.width = item, width
        super().__init__(f"Vector({item}, {width})")


class _Four(NamedTuple):
    real: Lanes
    imag: Lanes


_DOUBLES = _Vector(types.float64, 4)


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager, vector):
        item = manager.lookup(vector.item).get_value_type()
        super().__init__(manager, vector, ir.VectorType(item, vector.width))


def _teach(function, arity, returns):
    """Compile calls to `function` by the decorated emitter, when `returns` gives them a type."""
    # Numba matches a call against the typer's own parameters, so they cannot be *arguments.
    typers = {
        1: lambda a: returns(a),
        2: lambda a, b: returns(a, b),
        5: lambda a, b, c, d, e: returns(a, b, c, d, e),
    }
    type_callable(function)(lambda _: typers[arity])
    return lambda *kinds: lower_builtin(function, *kinds)


def _shuffled(builder, a, b, order):
    mask = ir.Constant(ir.VectorType(cgutils.int32_t, len(order)), list(order))
    return builder.shuffle_vector(a, b, mask)


def _pairwise(function, emit, compares=False):
    def vector_in(a, b):
        return a if isinstance(a, _Vector) else b if isinstance(b, _Vector) else None

    def returns(a, b):
        vector = vector_in(a, b)
        return _Vector(types.int8, vector.width) if vector and compares else vector

    def lower(context, builder, signature, values):
        vector, operands = vector_in(*signature.args), []
        for kind, value in zip(signature.args, values):
            if kind != vector:
                number = context.cast(builder, value, kind, vector.item)
                empty = context.get_value_type(vector)(ir.Undefined)
                one = builder.insert_element(empty, number, cgutils.int32_t(0))
                value = _shuffled(builder, one, one, [0] * vector.width)
            operands.append(value)
        result, wanted = emit(builder, *operands), context.get_value_type(signature.return_type)
        return builder.sext(result, wanted) if compares else result

    lowering = _teach(function, 2, returns)
    for kinds in ((_Vector, _Vector), (_Vector, types.Float), (types.Float, _Vector)):
        lowering(*kinds)(lower)


def _comparison(sign):
    return lambda builder, a, b: builder.fcmp_ordered(sign, a, b)


def _choice(sign):
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(sign, a, b), a, b)


def _reduction(function, sign):
    def lower(context, builder, signature, values):
        (vector,), width = values, signature.args[0].width
        for step in range(width.bit_length() - 1):
            swapped = _shuffled(builder, vector, vector, [n ^ (1 << step) for n in range(width)])
            vector = _choice(sign)(builder, vector, swapped)
        return builder.extract_element(vector, cgutils.int32_t(0))

    _teach(function, 1, lambda lanes: lanes.item)(_Vector)(lower)


_pairwise(operator.add, ir.IRBuilder.fadd)
_pairwise(operator.sub, ir.IRBuilder.fsub)
_pairwise(operator.mul, ir.IRBuilder.fmul)
_pairwise(operator.truediv, ir.IRBuilder.fdiv)
_pairwise(greater, _choice(">"))
_pairwise(lesser, _choice("<"))
_pairwise(operator.lt, _comparison("<"), compares=True)
_pairwise(operator.le, _comparison("<="), compares=True)
_pairwise(operator.gt, _comparison(">"), compares=True)
_pairwise(operator.ge, _comparison(">="), compares=True)
_reduction(most, ">")
_reduction(least, "<")


@_teach(bits_of, 1, lambda flags: types.int64)(_Vector)
def _bits_of(context, builder, signature, values):
    flags = builder.icmp_signed("<", values[0], values[0].type(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), ir.IntType(64))


def _address(context, builder, array, value, index, pointer):
    data = context.make_array(array)(context, builder, value).data
    return builder.bitcast(builder.gep(data, [index]), pointer)


@_teach(batch_of, 2, lambda array, _: _Vector(array.dtype, LANES))(types.Array, types.Integer)
def _batch_of(context, builder, signature, values):
    pointer = context.get_value_type(signature.return_type).as_pointer()
    address = _address(context, builder, signature.args[0], values[0], values[1], pointer)
    return builder.load(address, align=4)


@_teach(four_of, 5, lambda *_: types.NamedUniTuple(_DOUBLES, 2, _Four))(
    types.Array, *[types.Integer] * 4
)
def _four_of(context, builder, signature, values):
    pointer = ir.VectorType(ir.DoubleType(), 2).as_pointer()
    a, b, c, d = (
        builder.load(_address(context, builder, signature.args[0], values[0], i, pointer), align=8)
        for i in values[1:]
    )
    halves = _shuffled(builder, a, c, range(4)), _shuffled(builder, b, d, range(4))
    parts = [_shuffled(builder, *halves, order) for order in ((0, 4, 2, 6), (1, 5, 3, 7))]
    return context.make_tuple(builder, signature.return_type, parts)


@overload(operator.sub, jit_options={"forceinline": True})
def _subtract_from_four(a, b):
    if getattr(a, "instance_class", None) is _Four:
        return lambda a, b: _Four(a.real - b.real, a.imag - b.imag)
    return None


@_teach(prefetch, 2, lambda *_: types.none)(types.Array, types.Integer)
def _prefetch(context, builder, signature, values):
    index = context.cast(builder, values[1], signature.args[1], types.int64)
    address = _address(context, builder, signature.args[0], values[0], index, cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
    hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    # For reading, into every level of the cache, as data.
    builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])
    return context.get_dummy_value()
