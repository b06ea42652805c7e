"""Which pieces stand in the way of which, for a slide along an axis.

A set of pieces is an integer with one bit for each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from packsat.models.shape import Shape, block_ranges, cuts_of, spans_of


def members(pieces: int) -> Iterator[int]:
    """Yields the positions of the set bits."""
    while pieces:
        lowest_bit = pieces & -pieces
        yield lowest_bit.bit_length() - 1
        pieces ^= lowest_bit


def blockers(shapes: Sequence[Shape], axis: int) -> dict[int, list[int]]:
    """Returns, for the signs +1 and -1, a bit mask for each piece of those that it hits going that way."""
    ahead = {1: [0] * len(shapes), -1: [0] * len(shapes)}
    for column in _columns(shapes, axis):
        for sign, leading_first in (1, column[::-1]), (-1, column):
            passed = 0
            for piece in leading_first:
                ahead[sign][piece] |= passed & ~(1 << piece)
                passed |= 1 << piece
    return ahead


def _columns(shapes: Sequence[Shape], axis: int) -> Iterable[list[int]]:
    """Returns, for each line along the axis, the pieces that it meets from low to high."""
    cuts = cuts_of(shapes)
    if len(cuts[axis]) <= 2:  # within a single layer, no piece lies behind another
        return []
    columns: defaultdict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
    for index, shape in enumerate(shapes):
        for span in spans_of(shape):
            across = block_ranges(span, cuts)
            start = across.pop(axis).start
            for line in product(*across):
                columns[line].append((start, index))
    return ([index for _, index in sorted(column)] for column in columns.values())
