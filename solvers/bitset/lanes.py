"""Vector and bit instructions for the kernels. `Lanes` is four 64-bit words.

They are written as LLVM operations, which become AVX2 where the processor has it and narrower code elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, overload, register_model

from packsat.models.native.words import WORD, WORD_ARRAY, Builder, Value, instruction

Lanes = Any  # in annotations; the compiled type is `_LANES`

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


@instruction(WORD, WORD, WORD, WORD)
def shift_in(builder: Builder, high: Value, low: Value, bits: Value) -> Value:
    """The low word of a pair that is shifted right by 1 to 63 bits."""
    return builder.or_(builder.lshr(low, bits), builder.shl(high, builder.sub(_I64(64), bits)))


@instruction(_LANES, WORD_ARRAY, WORD)
def load(builder: Builder, array: Value, index: Value) -> Value:
    return builder.load(builder.bitcast(builder.gep(array, [index]), _WORDS.as_pointer()), align=8)


@instruction(types.none, WORD_ARRAY, WORD, _LANES)
def store(builder: Builder, array: Value, index: Value, lanes: Value) -> None:
    builder.store(lanes, builder.bitcast(builder.gep(array, [index]), _WORDS.as_pointer()), align=8)


@instruction(_LANES, WORD)
def splat(builder: Builder, word: Value) -> Value:
    first = builder.insert_element(_WORDS(ir.Undefined), word, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, 4)(None))


@instruction(WORD, _LANES)
def nonzero_lanes(builder: Builder, lanes: Value) -> Value:
    """A bit for each lane that is not zero."""
    flags = builder.icmp_unsigned("!=", lanes, _WORDS(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(4)), _I64)


@instruction(_LANES, _LANES, _LANES)
def without(builder: Builder, lanes: Value, bits: Value) -> Value:
    return builder.and_(lanes, builder.xor(bits, _WORDS([-1] * 4)))


def _define_operator(name: str, *operators: Callable[..., Any]) -> None:
    apply = instruction(_LANES, _LANES, _LANES)(lambda builder, a, b: getattr(builder, name)(a, b))

    def choose(first, second):  # type: ignore[no-untyped-def]  # Numba wants both signatures alike
        return (lambda first, second: apply(first, second)) if first == second == _LANES else None

    for each in operators:
        overload(each, inline="always")(choose)


_define_operator("and_", operator.and_, operator.iand)
_define_operator("or_", operator.or_, operator.ior)
