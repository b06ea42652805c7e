"""Instructions on 64-bit words that kernels can call, and the way to add more."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

Words = NDArray[np.int64]
Value = Any  # an LLVM value
Builder = Any

WORD = types.int64
WORD_ARRAY = types.int64[::1]


def instruction(result: Any, *arguments: Any) -> Callable[[Callable[..., Value]], Callable[..., Any]]:
    """Makes a function that kernels can call from one that writes LLVM code. Arrays arrive as pointers."""

    def decorate(write: Callable[..., Value]) -> Any:
        def generate(context: Any, builder: Builder, signature: Any, values: list[Value]) -> Value:
            plain = [
                context.make_array(kind)(context, builder, value).data if kind == WORD_ARRAY else value
                for kind, value in zip(arguments, values, strict=True)
            ]
            value = write(builder, *plain)
            return context.get_dummy_value() if result == types.none else value

        typed = result(*arguments), generate
        by_arity = (lambda _, a: typed, lambda _, a, b: typed, lambda _, a, b, c: typed)
        return intrinsic(by_arity[len(arguments) - 1])

    return decorate


@instruction(WORD, WORD_ARRAY, WORD)
def peek(builder: Builder, array: Value, index: Value) -> Value:
    """`array[index]`, without the test for a negative index."""
    return builder.load(builder.gep(array, [index]))


@instruction(types.none, WORD_ARRAY, WORD, WORD)
def poke(builder: Builder, array: Value, index: Value, value: Value) -> None:
    builder.store(value, builder.gep(array, [index]))


@instruction(WORD, WORD)
def count_ones(builder: Builder, word: Value) -> Value:
    return builder.ctpop(word)


@instruction(WORD, WORD)
def lowest_bit(builder: Builder, word: Value) -> Value:
    """The position of the lowest set bit; 64 if there is none."""
    return builder.cttz(word, ir.IntType(1)(0))
