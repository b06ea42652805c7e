"""Several pieces in one picture, told apart by their letters or by the room between them."""

from itertools import groupby

from packsat.formats.draft import require_piece_cells
from packsat.formats.drawn.marks import BLANKS, Marks, character_marks
from packsat.formats.drawn.shapes import read_picture
from packsat.models import limits
from packsat.models.errors import InputError, shown
from packsat.models.grids import SQUARE
from packsat.models.lattice import ORIGIN, Cell
from packsat.models.piece import Piece
from packsat.models.shape import shape_of


def read_letters(text: str) -> list[Piece]:
    """The pieces, in the order of their letters."""
    require_piece_cells(len(text) - sum(map(text.count, f"{BLANKS} \t\n")))
    marks = character_marks(text)
    drawn: dict[str, list[Cell]] = {}
    for cell, mark in marks.without(_blanks(set(marks.by_cell.values()))).items():
        drawn.setdefault(mark, []).append(cell)
    if not drawn:
        raise InputError("it is empty: draw each piece with its own letter")
    for letter, cells in drawn.items():
        _require_one_piece(marks, letter, cells)
    return [Piece(shape_of(drawn[letter]).at(ORIGIN), letter) for letter in sorted(drawn)]


def read_drawn_pieces(text: str, one_layer: bool) -> list[Piece]:
    """A plain file of pieces: a letter each, or else all in '#' with room between them.

    For a board of `one_layer`, a blank line can only begin the next pieces.
    """
    if any(mark.isalnum() for mark in set(text) - {"0", "1"}):
        return read_letters(text)
    outline = read_picture(text)
    if outline.optional:
        raise InputError("'+' marks an optional cell, and only a board has those")
    if not outline.flat and not one_layer:
        raise InputError(
            "it can be read in two ways: a blank line may begin the next layer or the next piece; "
            "draw each piece with its own letter"
        )
    top_row_first = sorted(outline.shape.cells, key=lambda cell: (cell[2], -cell[1]))
    blocks = groupby(top_row_first, key=lambda cell: cell[2])
    parts = [part for _, cells in blocks for part in SQUARE.connected_parts(list(cells))]
    limits.require_within(len(parts), limits.PIECES, "pieces")
    return [Piece(shape_of(part).at(ORIGIN)) for part in parts]


def _blanks(used: set[str]) -> str:
    """The marks for no cell. '0' is one only in a picture that has no other."""
    if "0" not in used or used.intersection(BLANKS):
        return BLANKS
    if any(mark.isdigit() for mark in used - {"0"}):
        raise InputError("'0' can be read in two ways: as a piece or as none; write '.' for none")
    return "0"


def _require_one_piece(marks: Marks, letter: str, cells: list[Cell]) -> None:
    if len(letter) > 1 or not letter.isalnum():
        raise InputError(f"{marks.place(cells[0])}: {shown(letter)} is neither a letter nor none (.)")
    parts = SQUARE.connected_parts(cells)
    first, second = next(parts), next(parts, None)
    if second:
        raise InputError(
            f"{marks.place(second[0])}: this {letter!r} does not touch the one at {marks.place(first[0])}, "
            "so it can be read in two ways: as another piece or as a loose part; "
            "give each piece its own letter"
        )
