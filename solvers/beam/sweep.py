"""A board's cells in the order in which they are filled, and the orientations that can start on each.

An orientation *starts* on its first cell in that order. Its other cells lie at *offsets* from there, which
all orientations share. So the tables have a bit, and not a list of cells, for each placement.
"""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.cells import Points, indices_in
from packsat.encoders.cover.model import Flags, Ints
from packsat.models.board import Board
from packsat.models.budget import Budget, GaveUpError
from packsat.models.lattice import Cell, Lattice, subtract
from packsat.models.shape import Shape
from packsat.native.words import Words
from packsat.solvers.beam.stock import Pieces

_MOST_TABLE_BYTES = 100_000_000


class Grid(NamedTuple):
    """What the kernels read of a sweep. The number after the last cell stands for the wall."""

    neighbours: Ints  # for each cell and side
    shades: Words  # for each cell, 1 or -1 as on a chessboard; 0 on a grid that cannot be coloured so
    reach: Ints  # for each cell and offset, the cell that lies there
    starting: Words  # for each cell, the bitset of the orientations that can start there on the empty board
    covering: Words  # for each offset, the bitset of the orientations that have a cell there
    offsets: Ints  # for each orientation, those of its cells; -1 pads the row


def best_direction(lattice: Lattice, free: Points, last_cells: int, budget: Budget) -> Points:
    """Returns the direction of the sweep whose last cells lie closest together, as those in a corner do.

    The last pieces are the hardest to place, and few of them fit into a thin strip or slab.
    """
    centres = _centres(free, lattice)

    def spread(direction: Points) -> float:
        heights = centres @ direction
        last = free[heights >= np.sort(heights)[-last_cells:][0]]
        positions = list(map(lattice.position, _listed(last[:: len(last) // (4 * last_cells) + 1])))
        return round(float(np.var(positions, axis=0).sum()), 6)  # rounding makes equal corners tie

    steps = [(1, -1, 0) if varies else (0,) for varies in np.ptp(centres, axis=0)]
    directions = [np.array(each) for each in product(*steps) if any(each)]
    return min(budget.each(directions), key=spread, default=np.ones(3, np.int64))


class Sweep:
    """The cells sorted along a direction, and their `grid`. Raises GaveUpError if that would be too large."""

    def __init__(self, board: Board, pieces: Pieces, direction: Points, budget: Budget) -> None:
        self._board, self._pieces, self._direction, self._budget = board, pieces, direction, budget
        self._lattice, shapes = board.shape.lattice, pieces.shapes
        points = points_of(board.shape.cells)
        self._points = points[self._order(points)]
        budget.check()
        # These arrays have an entry for each cell of each orientation.
        cells = points_of(chain.from_iterable(shape.cells for shape in shapes))
        self._owners = np.repeat(np.arange(len(shapes)), [shape.volume for shape in shapes])
        order, starts = self._order(cells, self._owners), np.searchsorted(self._owners, range(len(shapes)))
        self._firsts = cells[order[starts]]
        steps, self._offset_of = np.unique(cells - self._firsts[self._owners], axis=0, return_inverse=True)
        if len(points) * (4 * len(steps) + len(shapes) // 8) > _MOST_TABLE_BYTES:
            raise GaveUpError
        self.grid = self._tables(steps, np.arange(len(cells)) - starts[self._owners])

    def shape_at(self, orientation: int, cell: int) -> Shape:
        """Returns the orientation in the board's coordinates, as it lies when it starts on the cell."""
        x, y, z = (self._points[cell] - self._firsts[orientation]).tolist()
        return self._pieces.shapes[orientation].at((x, y, z))

    def flags(self, cells: Iterable[Cell]) -> Flags:
        """Returns, for each cell of the board in its order, whether it is one of these."""
        return np.isin(np.arange(len(self._points)), self._numbers(points_of(cells)))

    def _order(self, points: Points, *groups: Points) -> NDArray[np.intp]:
        """Returns the indices that sort the cells within their groups. No translation changes that order."""
        centres, size = _centres(points, self._lattice), self._board.shape.size
        ties = [
            centres[:, axis] * (self._direction[axis] or 1) for axis in sorted(range(3), key=size.__getitem__)
        ]
        return np.lexsort([*ties, centres @ self._direction, *groups])

    def _tables(self, steps: Points, columns: Points) -> Grid:
        offsets = np.full((len(self._firsts), columns.max() + 1), -1, np.int32)
        offsets[self._owners, columns] = self._offset_of = self._offset_of.ravel()
        reach = np.stack([self._numbers(self._points + step) for step in self._budget.each(steps)], axis=1)
        covering = np.stack(
            [self._having(self._offset_of == at) for at in self._budget.each(range(len(steps)))]
        )
        sorts, first_sorts = self._sorts(self._points), self._sorts(self._firsts)
        starting = np.stack([bitset(first_sorts == sort) for sort in range(len(self._lattice.sorts))])[sorts]
        for offset in self._budget.each(range(len(steps))):
            starting[reach[:, offset] == len(reach)] &= ~covering[offset]
        self._ban_gaps(starting)
        self._ban_colours(starting, reach)
        return Grid(*self._surroundings(sorts), reach, starting, covering, offsets)

    def _having(self, chosen: Flags) -> Words:
        """Returns the bitset of the orientations that have one of the chosen cells."""
        return bitset(np.bincount(self._owners[chosen], minlength=len(self._firsts)) > 0)

    def _ban_gaps(self, starting: Words) -> None:
        if not self._board.all_optional:
            is_gap = np.array([supply.number is None for supply in self._pieces.supplies])
            starting[~self.flags(self._board.optional)] &= ~bitset(is_gap[self._pieces.stock.kind_of])

    def _ban_colours(self, starting: Words, reach: Ints) -> None:
        board, shapes = self._board, self._pieces.shapes
        if not board.colours:
            return
        colours = np.array([colour for shape in shapes for colour in shape.colours or [""] * shape.volume])
        under = [board.colours.get(cell, "") for cell in _listed(self._points)]
        for colour in self._budget.each(set(colours.tolist())):
            refuses = np.array([*(not board.accepts(colour, other) for other in under), False])
            painted = colours == colour
            for offset in np.unique(self._offset_of[painted]):
                starting[refuses[reach[:, offset]]] &= ~self._having(painted & (self._offset_of == offset))

    def _surroundings(self, sorts: Points) -> tuple[Ints, Words]:
        """Returns each cell's neighbours and shade. A board of one layer has no sides above and below."""
        lattice, points, is_one_layer = self._lattice, self._points, self._board.shape.size[2] == 1
        around = [[subtract(other, sort) for other in lattice.neighbours(sort)] for sort in lattice.sorts]
        around = [[step for step in steps if not (is_one_layer and step[2])] for steps in around]
        neighbours = np.full((len(points), max(map(len, around))), len(points), np.int32)
        for sort, steps in enumerate(around):
            for side, step in enumerate(self._budget.each(steps)):
                neighbours[sorts == sort, side] = self._numbers(points[sorts == sort] + step)
        alternates = all(sum(step) % 2 for steps in around for step in steps)
        return neighbours, (1 - points.sum(axis=1) % 2 * 2) * alternates

    def _sorts(self, points: Points) -> Points:
        """Returns the place of each cell's sort among those of the lattice."""
        if len(sorts := self._lattice.sorts) == 1:
            return np.zeros(len(points), np.int64)
        return np.array([sorts.index(self._lattice.sort_of(cell)) for cell in _listed(points)])

    def _numbers(self, points: Points) -> Ints:
        """Returns the number of each point's cell, or that of the wall."""
        keys, numbers = self._index
        return numbers[indices_in(keys, self._keys(points))]

    @cached_property
    def _index(self) -> tuple[Points, Ints]:
        """The rising keys of the cells, and the number for each. The wall's comes last."""
        keys = self._keys(self._points)
        return np.sort(keys), np.append(np.argsort(keys), len(keys)).astype(np.int32)

    def _keys(self, points: Points) -> Points:
        """Returns each point's place in the board's bounding box, or -1 if it lies outside."""
        size, points = self._board.shape.size, points - self._board.shape.origin
        is_inside = ((points >= 0) & (points < size)).all(axis=1)
        return np.where(is_inside, points @ (size[1] * size[2], size[2], 1), -1)


def bitset(flags: Flags) -> Words:
    padded = np.concatenate([flags, np.zeros(-len(flags) % 64, np.bool_)])
    return np.packbits(padded, bitorder="little").view("<i8").astype(np.int64)


def points_of(cells: Iterable[Cell]) -> Points:
    return np.fromiter(chain.from_iterable(cells), np.int64).reshape(-1, 3)


def _listed(points: Points) -> list[Cell]:
    return [(x, y, z) for x, y, z in points.tolist()]


def _centres(points: Points, lattice: Lattice) -> Points:
    return points if lattice.centring is None else points_of(lattice.centres(_listed(points)))
