"""A packing on one line, such as `1a.2b._.3c`.

Cells are taken with x running fastest, then y, then z. Each token covers the first cell that is still
empty: with a piece, given by its number in the puzzle and the letter of its orientation, or with a gap.
Only pieces of balls have so many orientations that capitals follow the 26 small letters.
"""

from string import ascii_letters

from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

GAP = "_"


def draw(packing: Packing, style: Style) -> list[OutputFile]:
    tokens = {first_cell(piece.shape): token(packing.puzzle, piece) for piece in packing.pieces}
    board = packing.board.shape
    if sum(piece.shape.volume for piece in packing.pieces) < board.volume:
        limits.require_within(board.volume, limits.CELLS, "cells for a code with gaps")
        tokens |= dict.fromkeys(set(board.cells).difference(*(piece.cells for piece in packing.pieces)), GAP)
    line = ".".join(tokens[cell] for cell in sorted(tokens, key=scan_key))
    return [OutputFile(f"{prefix(packing.puzzle, packing.board)}{line}\n")]


def scan_key(cell: Cell) -> Cell:
    """Returns the key that sorts cells in the order of a code: by z, then y, then x."""
    return (cell[2], cell[1], cell[0])


def first_cell(shape: Shape) -> Cell:
    """Returns the cell of the shape that comes first in the order of a code."""
    return shape.origin if isinstance(shape, Box) else min(shape.cells, key=scan_key)


def token(puzzle: Puzzle, piece: PlacedPiece) -> str:
    """Returns the piece's number and the letter of its orientation, such as "3c"."""
    number = puzzle.numbers[piece.name]
    orientations = puzzle.pieces[number - 1].orientations(puzzle.flat)
    return f"{number}{ascii_letters[orientations.index(piece.shape.at((0, 0, 0)))]}"


def prefix(puzzle: Puzzle, board: Board) -> str:
    """Returns the size of the sheet, such as "9x2:", or "" if the puzzle has a board."""
    return "" if puzzle.board else "x".join(map(str, board.size)) + ":"
