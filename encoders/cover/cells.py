"""Numbering the cells of a board, and finding every position that a shape can take on them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import Flags, Ints
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.grids import SQUARE
from packsat.models.lattice import ORIGIN, Cell, Lattice, Motion, add
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

Points = NDArray[np.int64]  # a point in each row

_SMALL_BOARD = 256  # cells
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
    """Returns the board's free cells. Small boards are cached, as designers try many sets of pieces."""
    limits.require_within(board.shape.volume, limits.CELLS, "cells on the board")
    taken = frozenset(cell for _, shape in puzzle.placed for cell in shape.cells)
    return _remembered(board, taken) if board.shape.volume <= _SMALL_BOARD else UnitCells(board, taken)


@lru_cache(maxsize=16)
def _remembered(board: Board, taken: frozenset[Cell]) -> "UnitCells":
    return _RememberingCells(board, taken)


class UnitCells:
    """Finds placements on the cells that no placed piece has taken. Unlike `Slabs`, it suits any puzzle."""

    def __init__(self, board: Board, taken: Collection[Cell]) -> None:
        self._board = board
        self._accepted: dict[str, Flags] = {}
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
        if not translation_count(shape.size, self.numbering.size):
            return Positions(np.empty((0, 3), np.int64), np.empty(0, np.int32), np.empty(0, np.int32))
        offsets = np.array(shape.cells)
        origins = self.numbering.points - offsets[0]
        lows = origins + shape.origin
        origins = origins[((lows >= 0) & (lows + shape.size <= self.numbering.size)).all(axis=1)]
        if shape.lattice.centring is not None:
            origins = origins[_are_translations(origins + self._origin, shape.lattice)]
        strides = self.numbering.strides
        cells = indices_in(self.numbering.keys, (origins @ strides)[:, None] + offsets @ strides)
        fits = (cells >= 0).all(axis=1)
        if self._board.colours:
            for index, colour in enumerate(shape.colours):
                fits &= self._cells_accepting(colour)[cells[:, index]]
        cells = np.sort(cells[fits], axis=1)
        sizes = np.full(len(cells), shape.volume, np.int32)
        return Positions(origins[fits] + self._origin, sizes, cells.ravel())

    def gap_positions(self) -> Positions:
        cells = np.flatnonzero([self._board.is_optional(cell) for cell in self._cells()]).astype(np.int32)
        return Positions(self.numbering.points[cells] + self._origin, np.ones(len(cells), np.int32), cells)

    def _cells(self) -> list[Cell]:
        return [add((x, y, z), self._board.shape.origin) for x, y, z in self.numbering.points.tolist()]

    def _cells_accepting(self, colour: str) -> Flags:
        if colour not in self._accepted:
            under = (self._board.colours.get(cell, "") for cell in self._cells())
            self._accepted[colour] = np.array(
                [self._board.accepts(colour, other) for other in under], np.bool_
            )
        return self._accepted[colour]


class _RememberingCells(UnitCells):
    def positions(self, shape: Shape) -> Positions:
        return _remembered_positions(self, shape)


_remembered_positions = lru_cache(maxsize=4096)(UnitCells.positions)
