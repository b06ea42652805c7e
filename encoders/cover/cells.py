"""Numbering the cells of a board, and finding every position that a shape can take on them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from math import prod

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import Flags, Ints
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.grids import SQUARE
from packsat.models.lattice import ORIGIN, Cell, Lattice, Motion, add, subtract
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

Points = NDArray[np.int64]  # a point in each row

_SMALL_BOARD = 256  # cells
_MOST_REMEMBERED = 2**24  # bytes of positions, for each board
_BYTES_PER_SHAPE = 1000  # about what remembering costs apart from the arrays
_MOST_IN_TABLE = 2**22  # cells of a board's bounding box
_CELLS_TRIED_FIRST = 8
_ORDERING = np.array([1, 2**21, 2**42])  # gives each centre of a board a different number


@dataclass(frozen=True, eq=False)
class CellNumbering:
    """Numbers the cells layer by layer, from one end of the board's longest axis.

    A search that fills cells in this order has the smallest open boundary, and meets dead ends soonest.
    """

    size: Cell
    keys: NDArray[np.int64]  # for each cell, rising: its number if the board were a full box
    lattice: Lattice = SQUARE
    origin: Cell = ORIGIN  # the cell at the box's low corner

    @classmethod
    def of(cls, board: Shape, cells: Sequence[Cell]) -> "CellNumbering":
        points = np.array(cells, np.int64).reshape(-1, 3) - board.origin
        return cls(board.size, np.sort(points @ _strides(board.size)), board.lattice, board.origin)

    @classmethod
    def full(cls, size: Cell) -> "CellNumbering":
        return cls(size, np.arange(size[0] * size[1] * size[2]))

    @cached_property
    def strides(self) -> NDArray[np.int64]:
        return _strides(self.size)

    @cached_property
    def points(self) -> Points:
        points: Points = self.keys[:, None] // self.strides % np.array(self.size)
        return points

    def numbers_of(self, keys: NDArray[np.int64]) -> Ints:
        """Returns the number of the cell with each key, or -1. The keys must lie within the box."""
        return indices_in(self.keys, keys) if prod(self.size) > _MOST_IN_TABLE else self._table.take(keys)

    @cached_property
    def _table(self) -> Ints:
        numbers = np.full(prod(self.size), -1, np.int32)
        numbers[self.keys] = np.arange(len(self.keys))
        return numbers

    def images(self, motion: Motion) -> Ints:
        """Returns the number of each cell's image, under a motion that, with some shift, is a symmetry.

        The shift need not be known, since it keeps the order of points: if both the old and the moved centres
        are sorted, the nth of the moved ones lands on the nth of the old ones.
        """
        images = np.empty(len(self.keys), np.int32)
        images[np.argsort(self._centres @ (_ORDERING @ motion.rows))] = self._in_order
        return images

    @cached_property
    def _centres(self) -> Points:
        if self.lattice.centring is None:
            return self.points
        cells = [(x, y, z) for x, y, z in (self.points + self.origin).tolist()]
        return np.array(list(self.lattice.centres(cells)), np.int64).reshape(-1, 3)

    @cached_property
    def _in_order(self) -> NDArray[np.intp]:
        return np.argsort(self._centres @ _ORDERING)


@dataclass(frozen=True, eq=False)
class Positions:
    """All placements of one orientation: each one's anchor and number of cells, and their cells, joined."""

    origins: Points
    sizes: Ints
    cells: Ints


def translation_count(size: Cell, room: Cell) -> int:
    """Returns the number of positions that a box of this size has within the room."""
    x, y, z = room[0] - size[0] + 1, room[1] - size[1] + 1, room[2] - size[2] + 1
    return x * y * z if x > 0 and y > 0 and z > 0 else 0


def indices_in(ordered: NDArray[np.integer], keys: NDArray[np.integer]) -> Ints:
    """Returns the index of each key in a sorted array, or -1 where it is missing."""
    if not len(ordered):
        return np.full(keys.shape, -1, np.int32)
    at = np.searchsorted(ordered, keys)
    np.minimum(at, len(ordered) - 1, out=at)
    return np.where(ordered[at] == keys, at, -1).astype(np.int32)


def _are_translations(steps: Points, lattice: Lattice) -> Flags:
    """Returns `lattice.is_translation(step)` for each step."""
    periods, rests = np.divmod(steps, lattice.period)
    allowed: Flags = ~rests.any(axis=1) & (periods[:, list(lattice.even_axes)].sum(axis=1) % 2 == 0)
    return allowed


def _strides(size: Cell) -> NDArray[np.int64]:
    short, middle, long = sorted(range(3), key=size.__getitem__)
    strides = np.ones(3, np.int64)
    strides[middle], strides[long] = size[short], size[short] * size[middle]
    return strides


def unit_cells(puzzle: Puzzle, board: Board) -> "UnitCells":
    """Returns the board's free cells, which remember the positions that were found on them.

    The latest board is kept, since the precheck and then the layout ask for the same positions. Several small
    boards are kept, as designers try many sets of pieces on them.
    """
    limits.require_within(board.shape.volume, limits.CELLS, "cells on the board")
    taken = frozenset(cell for _, shape in puzzle.placed for cell in shape.cells)
    return (_small_boards if board.shape.volume <= _SMALL_BOARD else _latest_board)(board, taken)


class UnitCells:
    """Finds placements on the cells that no placed piece has taken. Unlike `Slabs`, it suits any puzzle."""

    def __init__(self, board: Board, taken: Collection[Cell]) -> None:
        self._board = board
        self._accepted: dict[str, Flags] = {}
        self._found: dict[Shape, Positions] = {}
        self._found_bytes = 0
        self._origin = np.array(board.shape.origin)
        if isinstance(board.shape, Box) and not taken:
            self.numbering = CellNumbering.full(board.shape.size)
        else:
            free = [cell for cell in board.shape.cells if cell not in taken]
            self.numbering = CellNumbering.of(board.shape, free)

    def require_room_for(self, orientations: Sequence[Shape]) -> None:
        counts = [
            min(len(self.numbering.keys), translation_count(shape.size, self.numbering.size))
            for shape in orientations
        ]
        limits.require_within(sum(counts), limits.PLACEMENTS, "placements")
        coverings = sum(count * shape.volume for count, shape in zip(counts, orientations, strict=True))
        limits.require_within(coverings, limits.COVERINGS, "cells in all placements together")

    def positions(self, shape: Shape) -> Positions:
        if (found := self._found.get(shape)) is None:
            found = self._found[shape] = self._positions(shape)
            self._found_bytes += found.origins.nbytes + found.cells.nbytes + _BYTES_PER_SHAPE
            if self._found_bytes > _MOST_REMEMBERED:
                self._found, self._found_bytes = {}, 0
        return found

    def _positions(self, shape: Shape) -> Positions:
        numbering = self.numbering
        if not translation_count(shape.size, numbering.size):
            return Positions(np.empty((0, 3), np.int64), np.empty(0, np.int32), np.empty(0, np.int32))
        points = np.fromiter(chain.from_iterable(shape.cells), np.int64).reshape(-1, 3)
        steps = (points - points[0]) @ numbering.strides  # from the key of the shape's first cell
        order = steps.argsort()
        steps, firsts = steps[order], self._within_box(shape)
        if shape.volume > 2 * _CELLS_TRIED_FIRST:  # a few cells, far apart, rule out most positions
            some = steps[:: shape.volume // _CELLS_TRIED_FIRST, None]
            firsts = firsts[numbering.numbers_of(some + numbering.keys[firsts]).min(axis=0) >= 0]
        cells = numbering.numbers_of(steps[:, None] + numbering.keys[firsts])  # a column for each position
        fits = (cells.min(axis=0) >= 0) & self._colours_fit(shape, order, cells)
        origins = numbering.points[firsts[fits]] + (self._origin - points[0])
        return Positions(origins, np.full(len(origins), shape.volume, np.int32), cells.T[fits].ravel())

    def _colours_fit(self, shape: Shape, order: NDArray[np.intp], cells: Ints) -> Flags:
        """Returns a flag for each column of `cells`, whose rows are the shape's cells in this order."""
        fits = np.ones(cells.shape[1], np.bool_)
        for colour in set(shape.colours) - {""} if self._board.colours else ():
            is_coloured = np.array([each == colour for each in shape.colours])[order]
            fits &= self._cells_accepting(colour).take(cells[is_coloured]).all(axis=0)
        return fits

    def _within_box(self, shape: Shape) -> NDArray[np.intp]:
        """Returns the cells to which the shape's first can be translated without leaving the bounding box."""
        first, points = shape.cells[0], self.numbering.points
        low = subtract(first, shape.origin)
        high = add(low, subtract(self.numbering.size, shape.size))
        lows, highs = np.array([low, high])[:, :, None]
        cells = np.flatnonzero(((self._columns >= lows) & (self._columns <= highs)).all(axis=0))
        if shape.lattice.centring is None:
            return cells
        return cells[_are_translations(points[cells] + (self._origin - first), shape.lattice)]

    @cached_property
    def _columns(self) -> NDArray[np.int64]:
        """The cells' coordinates in a row for each axis, which NumPy compares far faster than points."""
        return self.numbering.points.T.copy()

    def gap_positions(self) -> Positions:
        cells = np.flatnonzero([self._board.is_optional(cell) for cell in self._cells()]).astype(np.int32)
        return Positions(self.numbering.points[cells] + self._origin, np.ones(len(cells), np.int32), cells)

    def _cells(self) -> Iterator[Cell]:
        return zip(*(self.numbering.points + self._origin).T.tolist(), strict=True)

    def _cells_accepting(self, colour: str) -> Flags:
        if colour not in self._accepted:
            under = [self._board.colours.get(cell, "") for cell in self._cells()]
            accepted = {other for other in set(under) if self._board.accepts(colour, other)}
            self._accepted[colour] = np.array([other in accepted for other in under], np.bool_)
        return self._accepted[colour]


_small_boards, _latest_board = lru_cache(maxsize=16)(UnitCells), lru_cache(maxsize=1)(UnitCells)
