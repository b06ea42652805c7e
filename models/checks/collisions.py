"""The geometry with which moves are replayed: when a sliding solid first meets another.

It works out the walls and all collisions in its own way, and no search may use it.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, product
from math import inf, prod

from packsat.models import limits
from packsat.models.board import Board
from packsat.models.checks.verifier_grids import Point
from packsat.models.shape import Box, Shape

_SIDES = ("left", "right", "front", "back", "bottom", "top")  # the low and the high end of x, y and z
_MOST_STORED_SETS = 512  # for each side, so that memory grows only in step with the number of solids


class Solid:
    """Some cells, or a full box if `cells` is None. `low` and `high` are the corners of its bounding box."""

    def __init__(self, low: Point, size: Point, cells: Iterable[Point] | None) -> None:
        self.low, self.high = low, tuple(at + side - 1 for at, side in zip(low, size, strict=True))
        self.cells = None if cells is None else tuple(cells)
        self.volume = prod(size) if self.cells is None else len(self.cells)
        self._lines: dict[tuple[int, int], dict[Point, list[int]]] = {}

    def each_cell(self) -> Iterable[Point]:
        return self.cells or product(*(range(a, b + 1) for a, b in zip(self.low, self.high, strict=True)))

    def steps_from(self, cell: Point, axis: int, sign: int) -> int | None:
        """Returns how far a cell outside must go to be inside, or None if it never is."""
        if self.cells is None:
            return _steps_between_boxes(cell, cell, self, axis, sign)
        line = self._lines_along(axis, sign).get((cell[axis - 1], cell[axis - 2]), ())
        ahead = bisect_right(line, sign * cell[axis])
        return line[ahead] - sign * cell[axis] if ahead < len(line) else None

    def _lines_along(self, axis: int, sign: int) -> dict[Point, list[int]]:
        """Returns, for each line along the axis, its cells as rising distances in that direction."""
        if (axis, sign) not in self._lines:
            lines = self._lines[axis, sign] = {}
            for cell in sorted(self.cells or (), key=lambda cell: sign * cell[axis]):
                lines.setdefault((cell[axis - 1], cell[axis - 2]), []).append(sign * cell[axis])
        return self._lines[axis, sign]


@lru_cache(maxsize=1 << 12)
def solid_of(shape: Shape) -> Solid:
    return Solid(shape.origin, shape.size, None if isinstance(shape, Box) else shape.cells)


@lru_cache(maxsize=8)
def walls_of(board: Board) -> Solid | None:
    if board.opening is None:
        return None
    low, size = board.shape.origin, board.shape.size
    spans = [range(at - 1, at + side + 1) for at, side in zip(low, size, strict=True)]
    limits.require_within(prod(map(len, spans)), limits.CELLS, "cells in a box with an opening")
    absent: set[Point] = set(board.shape.cells)
    if isinstance(board.opening, str):
        axis, is_high = divmod(_SIDES.index(board.opening), 2)
        layer = spans[axis][-1] if is_high else spans[axis][0]
        absent.update(product(*spans[:axis], [layer], *spans[axis + 1 :]))
    else:
        absent.update(board.opening)
    cells = [cell for cell in product(*spans) if cell not in absent]
    return Solid(tuple(span[0] for span in spans), tuple(map(len, spans)), cells) if cells else None


def steps_to_overlap(mover: Solid, shift: Point, other: Solid, axis: int, sign: int) -> int | None:
    """Returns after how many steps the shifted mover first overlaps the other, or None if it never does."""
    dx, dy, dz = shift
    low, high = ((x + dx, y + dy, z + dz) for x, y, z in (mover.low, mover.high))
    steps = _steps_between_boxes(low, high, other, axis, sign)
    if steps is None or (mover.cells is None and other.cells is None):
        return steps
    if mover.volume > other.volume:  # a box or a wall may have very many cells, so the smaller one moves
        return steps_to_overlap(other, (-dx, -dy, -dz), mover, axis, -sign)
    each = (other.steps_from((x + dx, y + dy, z + dz), axis, sign) for x, y, z in mover.each_cell())
    return min((steps for steps in each if steps is not None), default=None)


def _steps_between_boxes(low: Point, high: Point, other: Solid, axis: int, sign: int) -> int | None:
    """Returns the steps until the box from `low` to `high` meets the other's bounds, or None if never."""
    for across in axis - 1, axis - 2:
        if high[across] < other.low[across] or other.high[across] < low[across]:
            return None
    if sign > 0:
        return other.low[axis] - high[axis] if low[axis] <= other.high[axis] else None
    return low[axis] - other.high[axis] if high[axis] >= other.low[axis] else None


class Surroundings:
    """Which solids a slide could meet, by their bounding boxes. A set of solids has one bit for each."""

    def __init__(self, solids: Sequence[Solid]) -> None:
        self._lows = [_Ranking([solid.low[axis] for solid in solids]) for axis in range(3)]
        self._negated_highs = [_Ranking([-solid.high[axis] for solid in solids]) for axis in range(3)]

    def ahead_of(self, mover: Solid, shift: Point, axis: int, sign: int) -> int:
        """Returns the set of solids in the endless path of the shifted mover, and perhaps a few more."""
        found = -1
        for each in range(3):
            low = -inf if (each, sign) == (axis, -1) else mover.low[each] + shift[each]
            high = inf if (each, sign) == (axis, 1) else mover.high[each] + shift[each]
            found &= self._lows[each].up_to(high) & self._negated_highs[each].up_to(-low)
        return found


class _Ranking:
    """The solids in the order of one coordinate."""

    def __init__(self, values: Sequence[int]) -> None:
        order = sorted(range(len(values)), key=values.__getitem__)
        size = len(values) // _MOST_STORED_SETS + 1
        runs = [order[start : start + size] for start in range(0, len(order), size)]
        self._least = [values[run[0]] for run in runs]
        self._sets = list(accumulate((sum(1 << at for at in run) for run in runs), initial=0))

    def up_to(self, value: float) -> int:
        """Returns the set of solids with at most this value, and perhaps a few more."""
        return self._sets[bisect_right(self._least, value)]
