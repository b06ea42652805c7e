"""What a reader found, before options change it and it becomes a puzzle."""

from dataclasses import dataclass

from packsat.formats.colours import respelled
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box


@dataclass(frozen=True)
class Draft:
    """`any_box` says that the board is absent on purpose: any box that the pieces fill will do."""

    pieces: tuple[Piece, ...]
    board: Board | None = None
    title: str = ""
    rectangles: bool = False
    any_box: bool = False
    notice: str = ""

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Draft":
        return cls(puzzle.pieces, puzzle.board, puzzle.title, puzzle.rectangles, any_box=puzzle.board is None)

    def finish(self) -> Puzzle:
        """The puzzle, if its pieces and board go together."""
        if not self.pieces:
            raise InputError("there are no pieces: add a [[pieces]] section, or give --pieces")
        if self.board is None and not self.any_box:
            raise InputError("there is no board: give --box or --board, or add a [board] section to a file")
        if self.board and not all(isinstance(piece.shape, Box) for piece in self.pieces):
            # Only boxes can be packed without going through the board's cells.
            limits.require_within(self.board.shape.volume, limits.CELLS, "cells on the board")
        pieces, board = respelled(self.pieces, self.board) if self.board else (self.pieces, None)
        puzzle = Puzzle(pieces, board, self.title, self.rectangles)
        for piece in puzzle.pieces:
            if fault := _fault(piece, self.board):
                raise InputError(f"piece {piece.name!r}: {fault}")
        puzzle.placed  # noqa: B018 (it refuses a bad `at`)
        return puzzle


def _fault(piece: Piece, board: Board | None) -> str | None:
    if board is None:
        if piece.at is not None:
            return "'at' needs a board"
        if piece.least != piece.most:
            return "without a board its count must be fixed"
    elif board.flat and piece.least and not piece.orientations(flat=True):
        return (
            "mixed dimensions: it cannot lie in one layer, but the board is flat; give the board three sides"
        )
    return None
