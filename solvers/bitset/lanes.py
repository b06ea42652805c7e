"""Vector and bit instructions for the kernels. `Lanes` is four 64-bit words.

They are written as LLVM operations, which become AVX2 where the processor has it and narrower code elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

Words = NDArray[np.int64]
Lanes = Any  # in annotations; the compiled type is `_LANES`
Value = Any  # an LLVM value
Builder = Any

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_WORDS = ir.VectorType(_I64, 4)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _WORDS)


register_model(_LanesType)(_LanesModel)
_LANES = _LanesType()
_INT = types.int64
_ARRAY = types.int64[::1]


def _instruction(result: Any, *arguments: Any) -> Callable[[Callable[..., Value]], Callable[..., Any]]:
    """Makes a function that kernels can call from one that writes LLVM code. Arrays arrive as pointers."""

    def decorate(write: Callable[..., Value]) -> Any:
        def generate(context: Any, builder: Builder, signature: Any, values: list[Value]) -> Value:
            plain = [
                context.make_array(kind)(context, builder, value).data if kind == _ARRAY else value
                for kind, value in zip(arguments, values, strict=True)
            ]
            value = write(builder, *plain)
            return context.get_dummy_value() if result == types.none else value

        typed = result(*arguments), generate
        by_arity = (lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed)
        return intrinsic(by_arity[len(arguments) - 1])

    return decorate


@_instruction(_INT, _ARRAY, _INT)
def peek(builder: Builder, array: Value, index: Value) -> Value:
    """`array[index]`, without the test for a negative index."""
    return builder.load(builder.gep(array, [index]))


@_instruction(types.none, _ARRAY, _INT, _INT)
def poke(builder: Builder, array: Value, index: Value, value: Value) -> None:
    builder.store(value, builder.gep(array, [index]))


@_instruction(_INT, _INT)
def count_ones(builder: Builder, word: Value) -> Value:
    return builder.ctpop(word)


@_instruction(_INT, _INT)
def lowest_bit(builder: Builder, word: Value) -> Value:
    """The position of the lowest set bit; 64 if there is none."""
    return builder.cttz(word, ir.IntType(1)(0))


@_instruction(_INT, _INT, _INT, _INT)
def shift_in(builder: Builder, high: Value, low: Value, bits: Value) -> Value:
    """The low word of a pair that is shifted right by 1 to 63 bits."""
    return builder.or_(builder.lshr(low, bits), builder.shl(high, builder.sub(_I64(64), bits)))


@_instruction(_LANES, _ARRAY, _INT)
def load(builder: Builder, array: Value, index: Value) -> Value:
    return builder.load(builder.bitcast(builder.gep(array, [index]), _WORDS.as_pointer()), align=8)


@_instruction(types.none, _ARRAY, _INT, _LANES)
def store(builder: Builder, array: Value, index: Value, lanes: Value) -> None:
    builder.store(lanes, builder.bitcast(builder.gep(array, [index]), _WORDS.as_pointer()), align=8)


@_instruction(_LANES, _INT)
def splat(builder: Builder, word: Value) -> Value:
    first = builder.insert_element(_WORDS(ir.Undefined), word, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, 4)(None))


@_instruction(_INT, _LANES)
def nonzero_lanes(builder: Builder, lanes: Value) -> Value:
    """A bit for each lane that is not zero."""
    flags = builder.icmp_unsigned("!=", lanes, _WORDS(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(4)), _I64)


@_instruction(_LANES, _LANES, _LANES)
def without(builder: Builder, lanes: Value, bits: Value) -> Value:
    return builder.and_(lanes, builder.xor(bits, _WORDS([-1] * 4)))


def _define_operator(name: str, *operators: Callable[..., Any]) -> None:
    apply = _instruction(_LANES, _LANES, _LANES)(lambda builder, a, b: getattr(builder, name)(a, b))

    def choose(first, second):  # type: ignore[no-untyped-def]  # Numba wants both signatures alike
        return (lambda first, second: apply(first, second)) if first == second == _LANES else None

    for each in operators:
        overload(each, inline="always")(choose)


_define_operator("and_", operator.and_, operator.iand)
_define_operator("or_", operator.or_, operator.ior)
