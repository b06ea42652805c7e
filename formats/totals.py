"""Limits on a puzzle's pieces taken together."""

from collections.abc import Iterable

from packsat.models import limits
from packsat.models.piece import Piece
from packsat.models.shape import Box

# Each of these cells is turned in 24 ways as soon as a puzzle is made. A plain box has none to turn.
PIECE_CELLS = 100_000


def require_piece_cells(cells: int) -> None:
    limits.require_within(cells, PIECE_CELLS, "cells in drawn, listed or coloured pieces")


def gather(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Takes pieces one by one, and stops at the first that breaks a limit."""
    gathered = []
    cells = copies = 0
    for piece in pieces:
        gathered.append(piece)
        cells += 0 if isinstance(piece.shape, Box) else piece.shape.volume
        copies += piece.least
        limits.require_within(len(gathered), limits.PIECES, "pieces")
        limits.require_within(copies, limits.COPIES, "copies of pieces")
        require_piece_cells(cells)
    return tuple(gathered)
