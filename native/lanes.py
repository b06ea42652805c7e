"""Vectors of 64-bit words for the kernels. `Lanes` has four words, and `Wide` has eight.

They take the operators & | ^ ~ + - << and >>, lane by lane. LLVM turns them into the widest instructions
that the processor has: a `Wide` is one register with AVX-512, two with AVX2, and else four.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from packsat.native.words import WORD, WORD_ARRAY, Builder, Value, instruction

# In annotations. The compiled type of both is `_Vector`.
Lanes = Any
Wide = Any

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, count: int) -> None:
        super().__init__(name=f"Vector of {count} words")
        self.count = count


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(_I64, vector.count))


def _instructions_for(count: int) -> list[Callable[..., Any]]:
    """Returns `load`, `store`, `splat` and `nonzero_lanes` for vectors of `count` words."""
    vector, words = _Vector(count), ir.VectorType(_I64, count)

    def address(builder: Builder, array: Value, index: Value) -> Value:
        return builder.bitcast(builder.gep(array, [index]), words.as_pointer())

    @instruction(vector, WORD_ARRAY, WORD)
    def load(builder: Builder, array: Value, index: Value) -> Value:
        return builder.load(address(builder, array, index), align=8)

    @instruction(types.none, WORD_ARRAY, WORD, vector)
    def store(builder: Builder, array: Value, index: Value, lanes: Value) -> None:
        builder.store(lanes, address(builder, array, index), align=8)

    @instruction(vector, WORD)
    def splat(builder: Builder, word: Value) -> Value:
        """Returns a vector with the word in every lane."""
        first = builder.insert_element(words(ir.Undefined), word, _I32(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_I32, count)(None))

    @instruction(WORD, vector)
    def nonzero_lanes(builder: Builder, lanes: Value) -> Value:
        """Returns a bit for each lane that is not zero."""
        flags = builder.icmp_unsigned("!=", lanes, words(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(count)), _I64)

    return [load, store, splat, nonzero_lanes]


load, store, splat, nonzero_lanes = _instructions_for(4)
load_wide, store_wide, splat_wide, nonzero_wide_lanes = _instructions_for(8)

_WIDE = _Vector(8)


@instruction(_WIDE, _WIDE)
def lowest_bits(builder: Builder, lanes: Value) -> Value:
    """Returns the position of the lowest set bit in each lane, or 64 where there is none."""
    signature = ir.FunctionType(lanes.type, [lanes.type, ir.IntType(1)])
    function = builder.module.declare_intrinsic("llvm.cttz.v8i64", fnty=signature)
    return builder.call(function, [lanes, ir.IntType(1)(0)])


@instruction(_WIDE, _WIDE, _WIDE, _WIDE)
def majority(builder: Builder, a: Value, b: Value, c: Value) -> Value:
    """Returns the bits that at least two of the three have."""
    if not _has_avx512():
        differing = builder.xor(a, b)
        return builder.xor(a, builder.and_(differing, builder.xor(a, c)))
    # AVX-512 has one instruction for any truth table, but LLVM would use two or three for this one.
    signature = ir.FunctionType(a.type, [a.type, a.type, a.type, _I32])
    function = builder.module.declare_intrinsic("llvm.x86.avx512.pternlog.q.512", fnty=signature)
    return builder.call(function, [a, b, c, _I32(0b11101000)])


@instruction(WORD, WORD_ARRAY, WORD, _WIDE, _WIDE)
def append_where(builder: Builder, array: Value, end: Value, lanes: Value, wanted: Value) -> Value:
    """Writes from `array[end]` on the lanes in which `wanted` is not zero, and returns the new end.

    It takes no branch, so it may overwrite all eight words from `end` on.
    """
    flags = builder.icmp_unsigned("!=", wanted, wanted.type(None))
    if not _has_avx512():
        for lane in map(_I32, range(8)):
            builder.store(builder.extract_element(lanes, lane), builder.gep(array, [end]))
            end = builder.add(end, builder.zext(builder.extract_element(flags, lane), _I64))
        return end
    signature = ir.FunctionType(lanes.type, [lanes.type, lanes.type, flags.type])
    compress = builder.module.declare_intrinsic("llvm.x86.avx512.mask.compress.v8i64", fnty=signature)
    address = builder.bitcast(builder.gep(array, [end]), lanes.type.as_pointer())
    builder.store(builder.call(compress, [lanes, lanes, flags]), address, align=8)
    return builder.add(end, builder.ctpop(builder.zext(builder.bitcast(flags, ir.IntType(8)), _I64)))


@instruction(types.UniTuple(_WIDE, 2), _WIDE, _WIDE)
def interleaved(builder: Builder, a: Value, b: Value) -> Value:
    """Returns the lanes of a and b by turns, in two vectors."""
    picks = [lane + vector for lane in range(8) for vector in (0, 8)]
    halves = [builder.shuffle_vector(a, b, ir.VectorType(_I32, 8)(each)) for each in (picks[:8], picks[8:])]
    return cgutils.pack_array(builder, halves)


def _has_avx512() -> bool:
    return "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[-1]


def _define(function: Callable[..., Any], method: str, operands: int = 2) -> None:
    """Makes a Python operator stand for a method of LLVM's builder."""

    def binary_type(first: Any, second: Any) -> Any:
        return first if isinstance(first, _Vector) and first == second else None

    def unary_type(only: Any) -> Any:
        return binary_type(only, only)

    type_callable(function)(lambda _: binary_type if operands == 2 else unary_type)
    lower_builtin(function, *[_Vector] * operands)(
        lambda _, builder, signature, values: getattr(builder, method)(*values)
    )


for _plain, _in_place, _method in (
    (operator.and_, operator.iand, "and_"),
    (operator.or_, operator.ior, "or_"),
    (operator.xor, operator.ixor, "xor"),
    (operator.add, operator.iadd, "add"),
    (operator.sub, operator.isub, "sub"),
    (operator.lshift, operator.ilshift, "shl"),
    (operator.rshift, operator.irshift, "lshr"),
):
    _define(_plain, _method)
    _define(_in_place, _method)
_define(operator.invert, "not_", operands=1)
