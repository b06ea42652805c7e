"""Which pieces are in each other's way when they slide along an axis."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from operator import itemgetter

from packsat.models.shape import Box, Shape, block_ranges, cuts_of, spans_of

_SMALL_BOX = 32  # cells; with a larger one, going by blocks is quicker than going cell by cell

_Columns = dict[tuple[int, ...], list[tuple[int, int]]]  # for each line, where it meets which piece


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
    has_large_box = any(isinstance(shape, Box) and shape.volume > _SMALL_BOX for shape in shapes)
    columns = _columns_of_blocks(shapes, axis) if has_large_box else _columns_of_cells(shapes, axis)
    return ([index for _, index in sorted(column)] for column in columns.values())


def _columns_of_cells(shapes: Sequence[Shape], axis: int) -> _Columns:
    columns: _Columns = defaultdict(list)
    across = itemgetter(*{0, 1, 2} - {axis})
    for index, shape in enumerate(shapes):
        for cell in shape.cells:
            columns[across(cell)].append((cell[axis], index))
    return columns


def _columns_of_blocks(shapes: Sequence[Shape], axis: int) -> _Columns:
    cuts = cuts_of(shapes)
    if len(cuts[axis]) <= 2:  # within a single layer, no piece lies behind another
        return {}
    columns: _Columns = defaultdict(list)
    for index, shape in enumerate(shapes):
        for span in spans_of(shape):
            across = block_ranges(span, cuts)
            start = across.pop(axis).start
            for line in product(*across):
                columns[line].append((start, index))
    return columns
