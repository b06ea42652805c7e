"""A packing: where each piece lies."""

from dataclasses import dataclass, field

from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.puzzle import Drawable, Puzzle
from packsat.models.shape import Shape


@dataclass(frozen=True)
class PlacedPiece:
    """A named shape in the board's coordinates."""

    name: str
    shape: Shape

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.shape.cells


@dataclass(frozen=True)
class Packing(Drawable):
    """`board` is the puzzle's own, or the sheet that was chosen for a puzzle without one."""

    puzzle: Puzzle = field(repr=False, compare=False)
    board: Board = field(repr=False)
    pieces: tuple[PlacedPiece, ...]

    @property
    def size(self) -> tuple[int, ...]:
        return self.board.size
