"""Placements on the board's own cells. This way works for every puzzle."""

from collections.abc import Collection, Sequence
from math import prod

import numpy as np

from packsat.encoders.cover import Flags
from packsat.encoders.grid import Grid, Positions
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.lattice import Cell, add
from packsat.models.shape import Box, Shape


class UnitCells:
    """Finds positions on the cells of a board that no placed piece has taken."""

    def __init__(self, board: Board, taken: Collection[Cell]) -> None:
        limits.require_within(board.shape.volume, limits.CELLS, "cells on the board")
        self._board = board
        self._accepted: dict[str, Flags] = {}
        self._origin = np.array(board.shape.origin)
        if isinstance(board.shape, Box) and not taken:
            self.grid = Grid.full(board.shape.size)
        else:
            free = np.array([cell for cell in board.shape.cells if cell not in taken], np.int64)
            self.grid = Grid.of(board.shape.size, free.reshape(-1, 3) - self._origin)

    def require_room_for(self, orientations: Sequence[Shape]) -> None:
        counts = [min(len(self.grid.keys), self._slides(shape)) for shape in orientations]
        limits.require_within(sum(counts), limits.PLACEMENTS, "placements")
        coverings = sum(count * shape.volume for count, shape in zip(counts, orientations, strict=True))
        limits.require_within(coverings, limits.COVERINGS, "cells in all placements together")

    def positions(self, shape: Shape) -> Positions:
        if not self._slides(shape):
            return Positions(np.empty((0, 3), np.int64), np.empty(0, np.int32), np.empty(0, np.int32))
        offsets = np.array(shape.cells)
        origins = self.grid.points - offsets[0]
        origins = origins[((origins >= 0) & (origins + shape.size <= self.grid.size)).all(axis=1)]
        cells = self.grid.numbers((origins @ self.grid.strides)[:, None] + offsets @ self.grid.strides)
        fits = (cells >= 0).all(axis=1)
        for index, colour in enumerate(shape.colours if self._board.colours else ()):
            fits &= self._accepting(colour)[cells[:, index]]
        cells = np.sort(cells[fits], axis=1)
        sizes = np.full(len(cells), shape.volume, np.int32)
        return Positions(origins[fits] + self._origin, sizes, cells.ravel())

    def gap_positions(self) -> Positions:
        cells = np.flatnonzero([self._board.is_optional(cell) for cell in self._cells()]).astype(np.int32)
        return Positions(self.grid.points[cells] + self._origin, np.ones(len(cells), np.int32), cells)

    def _slides(self, shape: Shape) -> int:
        return prod(max(0, room - side + 1) for room, side in zip(self.grid.size, shape.size, strict=True))

    def _cells(self) -> list[Cell]:
        return [add((x, y, z), self._board.shape.origin) for x, y, z in self.grid.points.tolist()]

    def _accepting(self, colour: str) -> Flags:
        if colour not in self._accepted:
            under = (self._board.colours.get(cell, "") for cell in self._cells())
            self._accepted[colour] = np.array(
                [self._board.accepts(colour, other) for other in under], np.bool_
            )
        return self._accepted[colour]
