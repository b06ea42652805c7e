"""Which pieces stand in the way of which: for a slide along an axis, and for the eye.

A set of pieces is an integer with one bit for each.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from packsat.models.shape import Shape, block_ranges, cuts_of, spans_of


def members(pieces: int) -> Iterator[int]:
    while pieces:
        lowest_bit = pieces & -pieces
        yield lowest_bit.bit_length() - 1
        pieces ^= lowest_bit


def blockers(shapes: Sequence[Shape], axis: int) -> dict[int, list[int]]:
    """For the signs +1 and -1, and for each piece, the others that it would hit going that way."""
    ahead = {1: [0] * len(shapes), -1: [0] * len(shapes)}
    for column in _columns(shapes, axis):
        for sign, leading_first in (1, column[::-1]), (-1, column):
            passed = 0
            for piece in leading_first:
                ahead[sign][piece] |= passed & ~(1 << piece)
                passed |= 1 << piece
    return ahead


def _columns(shapes: Sequence[Shape], axis: int) -> Iterable[list[int]]:
    """The pieces that each line along the axis meets, in rising order."""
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


class Sight:
    """How much of each piece the others hide. A line of sight lists the pieces it meets, nearest first."""

    def __init__(self, lines: Iterable[Sequence[int]]) -> None:
        # For each piece and set of pieces: on how many lines exactly that set lies in front of the piece.
        self._in_front: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for line in lines:
            nearer = 0
            for piece in dict.fromkeys(line):
                self._in_front[piece][nearer] += 1
                nearer |= 1 << piece

    def hidden_share(self, piece: int, present: int) -> float:
        in_front = self._in_front[piece]
        hidden = sum(lines for nearer, lines in in_front.items() if nearer & present)
        return hidden / in_front.total() if hidden else 0
