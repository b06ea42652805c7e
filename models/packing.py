"""A packing: where each piece lies."""

from dataclasses import dataclass, field
from typing import Literal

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
class Move:
    """Some pieces slide together, along one axis. The walls and the placed pieces never move.

    With `remove` they slide away for ever in the direction of `by`, and the two parts never meet again.
    """

    pieces: tuple[int, ...]  # positions in the packing's list
    by: Cell
    remove: bool = False


@dataclass(frozen=True)
class Packing(Drawable):
    """`board` is the puzzle's own, or the sheet that was chosen for a puzzle without one.

    A packing that is known to be buildable has the `moves` that take it apart, and their `level`.
    If a search for them has failed, `no_moves` says whether that proved anything.
    The pieces at the positions `given` came with the question, and are in before the first step.

    A position that still lacks pieces `is_partial`. If it `is_hint`, its last piece is the one to place.
    A hint from a dead end also has the pieces that must be `taken_back` first, where they lay.
    """

    puzzle: Puzzle = field(repr=False, compare=False)
    board: Board = field(repr=False)
    pieces: tuple[PlacedPiece, ...]
    moves: tuple[Move, ...] | None = field(default=None, repr=False, compare=False)
    level: tuple[int, ...] | None = field(default=None, repr=False, compare=False)
    given: tuple[int, ...] = field(default=(), repr=False, compare=False)
    is_partial: bool = field(default=False, repr=False, compare=False)
    is_hint: bool = field(default=False, repr=False, compare=False)
    taken_back: tuple[PlacedPiece, ...] = field(default=(), repr=False, compare=False)
    no_moves: Literal["impossible", "not known"] | None = field(default=None, repr=False, compare=False)

    @property
    def size(self) -> tuple[int, ...]:
        return self.board.size
