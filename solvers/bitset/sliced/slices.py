"""Arithmetic on slices. A slice has one bit for each of 512 states: a fact that each has or lacks.

A number is a few slices, one for each binary digit, the lowest first. So one instruction works on the
same digit of 512 numbers. In an array, slice n starts at word `SLICE * n`.
"""

import numpy as np

from packsat.native.compiling import inlined
from packsat.native.lanes import Wide, load_wide, majority, splat_wide, store_wide
from packsat.native.words import Words, peek

SLICE = 8  # words
STATES = 64 * SLICE
SUMMED_AT_ONCE = 8

Number = tuple[Wide, Wide, Wide, Wide, Wide, Wide, Wide]
LARGEST = 127

# For a width of 1, the bits ...0101; for 2, ...0011; and so on.
_EVEN_RUNS = np.array([(2**64 - 1) // (2**width + 1) for width in range(33)], np.int64)


@inlined
def transpose(source: Words, start: int, target: Words, to: int, bits: int) -> None:
    """Turns a word of each of 512 states into 64 slices, one for each bit of the word; or back again.

    Only the slices for the lowest `bits` are sure to come out.

    Each lane holds a matrix of 64 by 64 bits. It is transposed by swapping two of its quarters, then two
    quarters of each quarter, and so on. State `SLICE * b + n` ends up as bit b of lane n.
    """
    for row in range(8):
        _swap_thrice(source, start + SLICE * row, target, to + SLICE * row, 8)
    for row in range(0, min(bits, 64), 8):
        _swap_thrice(target, to + SLICE * row, target, to + SLICE * row, 1)


@inlined
def _swap_thrice(source: Words, start: int, target: Words, to: int, apart: int) -> None:
    """Does three rounds of swaps among eight rows, which stay in registers meanwhile."""
    step = SLICE * apart
    a, e = _swapped(load_wide(source, start), load_wide(source, start + 4 * step), 4 * apart)
    b, f = _swapped(load_wide(source, start + step), load_wide(source, start + 5 * step), 4 * apart)
    c, g = _swapped(load_wide(source, start + 2 * step), load_wide(source, start + 6 * step), 4 * apart)
    d, h = _swapped(load_wide(source, start + 3 * step), load_wide(source, start + 7 * step), 4 * apart)
    (a, c), (b, d) = _swapped(a, c, 2 * apart), _swapped(b, d, 2 * apart)
    (e, g), (f, h) = _swapped(e, g, 2 * apart), _swapped(f, h, 2 * apart)
    rows = _swapped(a, b, apart) + _swapped(c, d, apart) + _swapped(e, f, apart) + _swapped(g, h, apart)
    for row in range(8):
        store_wide(target, to + row * step, rows[row])


@inlined
def _swapped(upper: Wide, lower: Wide, width: int) -> tuple[Wide, Wide]:
    """Returns both rows, with the odd runs of `width` bits in one swapped for the even runs in the other."""
    even_runs, shift = splat_wide(_EVEN_RUNS[width]), splat_wide(width)
    return _either(even_runs, upper, lower << shift), _either(even_runs, upper >> shift, lower)


@inlined
def sum_of(slices: Words, positions: Words, first: int, end: int) -> Number:
    """Returns, for each state, how many of the listed slices have its bit. From 64 on it is not exact."""
    ones = twos = fours = eights = sixteens = thirty_twos = many = splat_wide(0)
    for at in range(first, end, SUMMED_AT_ONCE):
        ones, twos, some_fours = _add_four(ones, twos, slices, positions, at)
        ones, twos, more_fours = _add_four(ones, twos, slices, positions, at + 4)
        fours, carry = _add(fours, some_fours, more_fours)
        eights, carry = eights ^ carry, eights & carry
        sixteens, carry = sixteens ^ carry, sixteens & carry
        thirty_twos, many = thirty_twos ^ carry, many | thirty_twos & carry
    return ones, twos, fours, eights, sixteens, thirty_twos, many


@inlined
def _add_four(ones: Wide, twos: Wide, slices: Words, positions: Words, at: int) -> tuple[Wide, Wide, Wide]:
    """Returns `ones` and `twos` after adding four of the listed slices, and the carry into the fours."""
    a, b = load_wide(slices, peek(positions, at)), load_wide(slices, peek(positions, at + 1))
    c, d = load_wide(slices, peek(positions, at + 2)), load_wide(slices, peek(positions, at + 3))
    ones, some_twos = _add(ones, a, b)
    ones, more_twos = _add(ones, c, d)
    twos, fours = _add(twos, some_twos, more_twos)
    return ones, twos, fours


@inlined
def _add(a: Wide, b: Wide, c: Wide) -> tuple[Wide, Wide]:
    """Returns the sum of three bits, and its carry."""
    return a ^ b ^ c, majority(a, b, c)


@inlined
def is_at_least(a: Number, b: Number) -> Wide:
    """Returns the states in which a >= b: those where a + ~b + 1 carries out of the last digit."""
    carry = splat_wide(-1)
    for digit in range(len(a)):
        carry = majority(a[digit], ~b[digit], carry)
    return carry


@inlined
def is_zero(number: Number) -> Wide:
    return ~(number[0] | number[1] | number[2] | number[3] | number[4] | number[5] | number[6])


@inlined
def constant(number: int) -> Number:
    """Returns the same number in every state."""
    return (
        splat_wide(-(number & 1)),
        splat_wide(-(number >> 1 & 1)),
        splat_wide(-(number >> 2 & 1)),
        splat_wide(-(number >> 3 & 1)),
        splat_wide(-(number >> 4 & 1)),
        splat_wide(-(number >> 5 & 1)),
        splat_wide(-(number >> 6 & 1)),
    )


@inlined
def chosen(condition: Wide, a: Number, b: Number) -> Number:
    """Returns the number a in the states that meet the condition, and b in the others."""
    return (
        _either(condition, a[0], b[0]),
        _either(condition, a[1], b[1]),
        _either(condition, a[2], b[2]),
        _either(condition, a[3], b[3]),
        _either(condition, a[4], b[4]),
        _either(condition, a[5], b[5]),
        _either(condition, a[6], b[6]),
    )


@inlined
def _either(condition: Wide, a: Wide, b: Wide) -> Wide:
    return condition & a | ~condition & b
