"""Vector and bit instructions for the kernels. `Lanes` is four 64-bit words.

They are written as LLVM operations, which become AVX2 where the processor has it and narrower code elsewhere.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import intrinsic, models, overload, register_model

Lanes = Any  # in annotations; the compiled type is `_LANES`
Value = Any  # an LLVM value
Builder = Any

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_WORDS, _HALVES, _BYTES = ir.VectorType(_I64, 4), ir.VectorType(_I32, 8), ir.VectorType(ir.IntType(8), 32)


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


def _has_avx2() -> bool:
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return "+avx2" in features.split(",")


def _call(builder: Builder, name: str, result: Any, *values: Value) -> Value:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def _bytewise(builder: Builder, name: str, first: Value, second: Value) -> Value:
    as_bytes = builder.bitcast(first, _BYTES), builder.bitcast(second, _BYTES)
    return builder.bitcast(_call(builder, f"llvm.{name}.v32i8", _BYTES, *as_bytes), _WORDS)


def _repeated(builder: Builder, value: Value, vector: Any) -> Value:
    first = builder.insert_element(vector(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, vector.count)(None))


def _as_bits(builder: Builder, flags: Value) -> Value:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _I64)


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


@_instruction(_LANES, _ARRAY, _INT)
def load(builder: Builder, array: Value, index: Value) -> Value:
    return builder.load(builder.bitcast(builder.gep(array, [index]), _WORDS.as_pointer()), align=8)


@_instruction(types.none, _ARRAY, _INT, _LANES)
def store(builder: Builder, array: Value, index: Value, lanes: Value) -> None:
    builder.store(lanes, builder.bitcast(builder.gep(array, [index]), _WORDS.as_pointer()), align=8)


@_instruction(_LANES, _INT)
def splat(builder: Builder, word: Value) -> Value:
    return _repeated(builder, word, _WORDS)


@_instruction(_LANES, _INT)
def staggered(builder: Builder, word: Value) -> Value:
    """The word shifted right by 0, 1, 2 and 3 bits."""
    return builder.lshr(_repeated(builder, word, _WORDS), _WORDS([0, 1, 2, 3]))


@_instruction(_LANES, _LANES, _LANES)
def where_zero(builder: Builder, tests: Value, lanes: Value) -> Value:
    """The lanes whose test is zero, and zero in the others."""
    return builder.select(builder.icmp_unsigned("==", tests, _WORDS(None)), lanes, _WORDS(None))


@_instruction(_INT, _LANES)
def zero_lanes(builder: Builder, lanes: Value) -> Value:
    """A bit for each lane that is zero."""
    return _as_bits(builder, builder.icmp_unsigned("==", lanes, _WORDS(None)))


@_instruction(_LANES, _LANES, _INT)
def packed(builder: Builder, lanes: Value, keep: Value) -> Value:
    """The lanes named by the four bits of `keep`, moved to the front."""
    table = builder.module.globals.get("packing_orders")
    if table is None:
        kept = [[half for half in range(8) if bits >> (half // 2) & 1] for bits in range(16)]
        orders = ir.ArrayType(_HALVES, 16)([_HALVES(halves + [0] * (8 - len(halves))) for halves in kept])
        table = cgutils.global_constant(builder.module, "packing_orders", orders)
    order = builder.load(builder.gep(table, [_I64(0), keep]))
    halves, result = builder.bitcast(lanes, _HALVES), _HALVES(ir.Undefined)
    if _has_avx2():
        return builder.bitcast(_call(builder, "llvm.x86.avx2.permd", _HALVES, halves, order), _WORDS)
    for at in map(_I32, range(8)):
        half = builder.extract_element(halves, builder.extract_element(order, at))
        result = builder.insert_element(result, half, at)
    return builder.bitcast(result, _WORDS)


@_instruction(_INT, _LANES)
def union(builder: Builder, lanes: Value) -> Value:
    return _call(builder, "llvm.vector.reduce.or.v4i64", _I64, lanes)


@_instruction(_LANES, _LANES, _LANES)
def add_bytes(builder: Builder, first: Value, second: Value) -> Value:
    """Sums that stop at 255."""
    return _bytewise(builder, "uadd.sat", first, second)


@_instruction(_LANES, _LANES, _LANES)
def lesser_bytes(builder: Builder, first: Value, second: Value) -> Value:
    return _bytewise(builder, "umin", first, second)


@_instruction(_LANES, _LANES)
def zero_bytes(builder: Builder, lanes: Value) -> Value:
    """255 for each byte that is zero, and zero for the others."""
    flags = builder.icmp_unsigned("==", builder.bitcast(lanes, _BYTES), _BYTES(None))
    return builder.bitcast(builder.sext(flags, _BYTES), _WORDS)


@_instruction(_INT, _LANES)
def least_byte(builder: Builder, lanes: Value) -> Value:
    least = _call(builder, "llvm.vector.reduce.umin.v32i8", _BYTES.element, builder.bitcast(lanes, _BYTES))
    return builder.zext(least, _I64)


@_instruction(_INT, _LANES, _INT)
def bytes_equal(builder: Builder, lanes: Value, byte: Value) -> Value:
    """A bit for each of the 32 bytes that has this value."""
    wanted = _repeated(builder, builder.trunc(byte, _BYTES.element), _BYTES)
    return _as_bits(builder, builder.icmp_unsigned("==", builder.bitcast(lanes, _BYTES), wanted))


def _define_operator(name: str, *operators: Callable[..., Any]) -> None:
    apply = _instruction(_LANES, _LANES, _LANES)(lambda builder, a, b: getattr(builder, name)(a, b))

    def choose(first, second):  # type: ignore[no-untyped-def]  # Numba wants both signatures alike
        return (lambda first, second: apply(first, second)) if first == second == _LANES else None

    for each in operators:
        overload(each, inline="always")(choose)


_define_operator("and_", operator.and_)
_define_operator("or_", operator.or_, operator.ior)
_define_operator("add", operator.add, operator.iadd)
_define_operator("lshr", operator.rshift)
