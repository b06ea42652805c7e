"""Instructions on 64-bit words that kernels can call, and the way to add more."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from packsat.native.compiling import inlined

Words = NDArray[np.int64]
Shorts = NDArray[np.uint16]
Value = Any  # an LLVM value
Builder = Any

WORD = types.int64
WORD_ARRAY = types.int64[::1]


def instruction(result: Any, *arguments: Any) -> Callable[[Callable[..., Value]], Callable[..., Any]]:
    """Returns a decorator that lets kernels call a writer of LLVM code. Arrays reach that as pointers."""

    def decorate(write: Callable[..., Value]) -> Any:
        def generate(context: Any, builder: Builder, signature: Any, values: list[Value]) -> Value:
            plain = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(arguments, values, strict=True)
            ]
            value = write(builder, *plain)
            return context.get_dummy_value() if result == types.none else value

        typed = result(*arguments), generate
        by_arity = (
            lambda _, a: typed,
            lambda _, a, b: typed,
            lambda _, a, b, c: typed,
            lambda _, a, b, c, d: typed,
        )
        return intrinsic(by_arity[len(arguments) - 1])

    return decorate


@instruction(WORD, WORD_ARRAY, WORD)
def peek(builder: Builder, array: Value, index: Value) -> Value:
    """Returns `array[index]`, without the test for a negative index."""
    return builder.load(builder.gep(array, [index]))


@instruction(WORD, types.uint16[::1], WORD)
def peek_short(builder: Builder, array: Value, index: Value) -> Value:
    return builder.zext(builder.load(builder.gep(array, [index])), index.type)


@instruction(types.none, types.uint16[::1], WORD, WORD)
def poke_short(builder: Builder, array: Value, index: Value, value: Value) -> None:
    builder.store(builder.trunc(value, ir.IntType(16)), builder.gep(array, [index]))


@instruction(WORD, WORD_ARRAY, WORD)
def peek_singly(builder: Builder, array: Value, index: Value) -> Value:
    """Returns `array[index]`, and keeps its loop scalar, since vector gathers are mostly slow."""
    return builder.load_atomic(builder.gep(array, [index]), "unordered", align=8)


@instruction(types.none, WORD_ARRAY, WORD, WORD)
def poke(builder: Builder, array: Value, index: Value, value: Value) -> None:
    builder.store(value, builder.gep(array, [index]))


@instruction(types.none, WORD_ARRAY, WORD, WORD)
def copy_two(builder: Builder, array: Value, source: Value, target: Value) -> None:
    """Copies two neighbouring words of the array with one load and one store."""
    pair = ir.VectorType(source.type, 2).as_pointer()
    words = builder.load(builder.bitcast(builder.gep(array, [source]), pair), align=8)
    builder.store(words, builder.bitcast(builder.gep(array, [target]), pair), align=8)


@instruction(WORD, WORD)
def count_ones(builder: Builder, word: Value) -> Value:
    return builder.ctpop(word)


@instruction(WORD, WORD)
def lowest_bit(builder: Builder, word: Value) -> Value:
    """Returns the position of the lowest set bit, or 64 if there is none."""
    return builder.cttz(word, ir.IntType(1)(0))


@instruction(WORD, WORD, WORD, WORD)
def shift_in(builder: Builder, high: Value, low: Value, bits: Value) -> Value:
    """Returns the low word of the 128-bit number (high, low), shifted right by 1 to 63 bits."""
    return builder.or_(builder.lshr(low, bits), builder.shl(high, builder.sub(bits.type(64), bits)))


@inlined
def count_shared(first: Words, second: Words) -> int:
    """Returns how many bits two sets of equal length have in common."""
    count = 0
    for word in range(len(first)):
        count += count_ones(first[word] & second[word])
    return count


def aligned(size: int) -> Words:
    """Returns an uninitialised array that starts on a cache line, so that no vector straddles two."""
    memory = np.empty(size + 8, np.int64)
    start = -memory.ctypes.data // 8 % 8
    return memory[start : start + size]


@instruction(types.none, WORD_ARRAY, WORD)
def prefetch(builder: Builder, array: Value, index: Value) -> None:
    """Asks for a word to be brought into the nearest cache. The index may lie outside the array."""
    address, number = builder.bitcast(builder.gep(array, [index]), ir.IntType(8).as_pointer()), ir.IntType(32)
    signature = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
    function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], signature)
    builder.call(function, [address, number(1), number(3), number(1)])
