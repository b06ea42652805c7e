"""The boards to try for a puzzle that has none."""

from collections.abc import Iterator
from functools import cached_property
from math import gcd, isqrt, prod

import numpy as np

from packsat.encoders.boxes.problem import fits_within
from packsat.encoders.cover.slabs import row_lengths
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.grids import SQUARE
from packsat.models.lattice import Cell, Motion
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box

_TRIAL_DIVISION = 10**7
_DIVISIONS_AT_ONCE = 2**18


def boards_for(puzzle: Puzzle, budget: Budget = NO_LIMIT) -> list[Board]:
    """Returns the puzzle's board, or else each box of the pieces' volume that each piece fits into."""
    if puzzle.board is not None:
        return [puzzle.board]
    sheets = Sheets(puzzle)
    return [Board(Box(size), puzzle.flat) for size in sheets.of_volume(sheets.needed_volume, budget)]


class Sheets:
    """The boxes that may serve as the board for a puzzle's needed pieces."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._flat = puzzle.flat
        self._kinds = [kind for kind in puzzle.kinds if kind.least]
        self._sizes = {frozenset(shape.size for shape in kind.orientations) for kind in self._kinds}
        self.needed_volume = sum(kind.least * kind.volume for kind in self._kinds)
        boxes = all(isinstance(kind.pieces[0].shape, Box) for kind in self._kinds)
        sizes = [size for ways in self._sizes for size in ways] if boxes else []
        x, y, z = (gcd(*(size[axis] for size in sizes)) or 1 for axis in range(3))
        self.unit: Cell = (x, y, z)

    def of_volume(self, volume: int, budget: Budget = NO_LIMIT) -> list[Cell]:
        """Returns the sizes of this volume, squarest first. Of sizes that are turns of each other, one."""
        if not volume or volume % prod(self.unit):
            return []
        turns = {turn.move_size((1, 2, 3)): turn for turn in self.turns}.values()  # one per order of sides
        sizes = {max(turn.move_size(size) for turn in turns) for size in self._sizes_of(volume, budget)}
        return sorted(filter(self._holds_each_piece, budget.each(sizes)), key=lambda size: (sum(size), size))

    def longest_sides(self, volume: int) -> Cell:
        """Returns, for each axis, the longest side worth trying for a box of at most this volume."""
        shortest = [max(min(size[axis] for size in ways) for ways in self._sizes) for axis in range(3)]
        rows = [
            sum(kind.least * max(shape.size[axis] for shape in kind.orientations) for kind in self._kinds)
            for axis in range(3)
        ]
        x, y, z = (min(volume * shortest[axis] // prod(shortest), rows[axis]) for axis in range(3))
        return (x, y, 1 if self._flat else z)

    @cached_property
    def turns(self) -> list[Motion]:
        """The rotations that every piece may follow, so that a packing can be turned as a whole."""
        bound = [kind.orientations for kind in self._kinds if kind.pieces[0].turn != "any"]
        return [
            turn
            for turn in SQUARE.rotations
            if (turn.keeps_up or not self._flat)
            and all(shape.moved(turn) in shapes for shapes in bound for shape in shapes)
        ]

    def _sizes_of(self, volume: int, budget: Budget) -> Iterator[Cell]:
        units = volume // prod(self.unit)
        sides = self._divisors(units, budget)
        for z in budget.each([1] if self._flat else sides):
            for y in (y for y in sides if units % (y * z) == 0):
                x = units // (y * z)
                for a, b, c in [(x, y, z)] if self._flat else [(x, y, z), (y, x, z), (y, z, x)]:
                    yield (a * self.unit[0], b * self.unit[1], c * self.unit[2])

    def _divisors(self, units: int, budget: Budget) -> list[int]:
        """Returns the divisors of `units`; if it is too large to factor, those that are lengths of rows."""
        root = isqrt(units)
        if root <= _TRIAL_DIVISION:
            small = []
            for start in range(1, root + 1, _DIVISIONS_AT_ONCE):
                trials = np.arange(start, min(start + _DIVISIONS_AT_ONCE, root + 1))
                small += trials[units % trials == 0].tolist()
        else:
            copies = [(kind, kind.least) for kind in self._kinds]
            rows = (
                length // unit
                for axis, unit in enumerate(self.unit)
                for length in row_lengths(copies, axis, root * unit, budget)
            )
            small = [length for length in rows if length and units % length == 0]
        return sorted({*small, *(units // divisor for divisor in small)})

    def _holds_each_piece(self, sheet: Cell) -> bool:
        return all(any(fits_within(size, sheet) for size in ways) for ways in self._sizes)
