"""Which pieces stand in the way of which: for a slide along an axis, and for the eye.

A set of pieces is an integer with one bit for each.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from packsat.decoders.drawing.surfaces import block_ranges, cuts_of, spans_of
from packsat.decoders.text.canvas import cube_spots, spot_of
from packsat.models.shape import Shape

_MOST_SIGHTED_CELLS = 5000  # sight lines cost by the cell, and only refine an order that is sound anyway


def members(pieces: int) -> Iterator[int]:
    while pieces:
        yield (pieces & -pieces).bit_length() - 1
        pieces &= pieces - 1


def blockers(shapes: Sequence[Shape], axis: int) -> dict[int, list[int]]:
    """For the signs +1 and -1, and for each piece, the others that it would hit going that way."""
    ahead = {1: [0] * len(shapes), -1: [0] * len(shapes)}
    for column in _columns(shapes, axis):
        for sign, found in ahead.items():
            passed = 0
            for index in column[::-sign]:
                found[index] |= passed & ~(1 << index)
                passed |= 1 << index
    return ahead


def _columns(shapes: Sequence[Shape], axis: int) -> Iterable[list[int]]:
    """The pieces that each line along the axis meets, in rising order."""
    cuts = cuts_of(shapes)
    if len(cuts[axis]) <= 2:  # a single layer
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
    """How much of each piece the others hide, from where the pictures are taken."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        # For each piece: how many of its spots have just this set of pieces in front of them.
        self._covers: list[Counter[int]] = [Counter() for _ in shapes]
        if sum(shape.volume for shape in shapes) <= _MOST_SIGHTED_CELLS:
            for line in _sight_lines(shapes):
                nearer = 0
                for index in dict.fromkeys(line):
                    self._covers[index][nearer] += 1
                    nearer |= 1 << index

    def hidden_share(self, piece: int, present: int) -> float:
        covers = self._covers[piece]
        return sum(spots for nearer, spots in covers.items() if nearer & present) / (covers.total() or 1)


def _sight_lines(shapes: Sequence[Shape]) -> Iterable[list[int]]:
    """The pieces behind each spot of the picture, nearest first."""
    cubes = [(cell, index) for index, shape in enumerate(shapes) for cell in shape.cells]
    lines: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for cell, index in sorted(cubes, key=lambda cube: (cube[0][1], -cube[0][2], -cube[0][0])):
        top, left = spot_of(cell)
        for row, column in cube_spots():
            lines[top + row, left + column].append(index)
    return lines.values()
