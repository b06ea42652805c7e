"""Several pieces in one picture, each drawn with its own letter."""

from packsat.formats.draft import require_piece_cells
from packsat.formats.pictures.marks import BLANKS, Grid, character_grid
from packsat.formats.pictures.shapes import read_picture
from packsat.models import limits
from packsat.models.errors import InputError, shown
from packsat.models.lattice import ORIGIN, Cell, connected_parts
from packsat.models.piece import Piece
from packsat.models.shape import shape_of


def read_letters(text: str) -> list[Piece]:
    """The pieces, in the order of their letters."""
    require_piece_cells(len(text) - sum(map(text.count, f"{BLANKS} \t\n")))
    grid = character_grid(text)
    blanks = _blanks(set(grid.marks.values()))
    drawn: dict[str, list[Cell]] = {}
    for cell, mark in grid.marks.items():
        if mark not in blanks:
            drawn.setdefault(mark, []).append(cell)
    if not drawn:
        raise InputError("it is empty: draw each piece with its own letter")
    for letter, cells in drawn.items():
        _require_one_piece(grid, letter, cells)
    return [Piece(shape_of(drawn[letter]).at(ORIGIN), letter) for letter in sorted(drawn)]


def read_drawn_pieces(text: str) -> list[Piece]:
    """A plain file of pieces: a letter each, or else all in '#' with room between them."""
    if any(mark.isalnum() for mark in set(text) - {"0", "1"}):
        return read_letters(text)
    drawing = read_picture(text)
    if drawing.optional:
        raise InputError("'+' marks an optional cell, and only a board has those")
    if not drawing.flat:
        raise InputError(
            "it can be read in two ways: a blank line may begin the next layer or the next piece; "
            "draw each piece with its own letter"
        )
    parts = list(connected_parts(drawing.cells))
    limits.require_within(len(parts), limits.PIECES, "pieces")
    return [Piece(shape_of(part).at(ORIGIN)) for part in parts]


def _blanks(marks: set[str]) -> set[str]:
    if "0" not in marks or marks.intersection(BLANKS):
        return set(BLANKS)
    if any(mark.isdigit() for mark in marks - {"0"}):
        raise InputError("'0' can be read in two ways: as a piece or as none; write '.' for none")
    return {"0"}


def _require_one_piece(grid: Grid, letter: str, cells: list[Cell]) -> None:
    if len(letter) > 1 or not letter.isalnum():
        raise InputError(f"{grid.place(cells[0])}: {shown(letter)} is neither a letter nor none (.)")
    parts = connected_parts(cells)
    first, second = next(parts), next(parts, None)
    if second:
        raise InputError(
            f"{grid.place(second[0])}: this {letter!r} does not touch the one at {grid.place(first[0])}, "
            "so it can be read in two ways: as another piece or as a loose part; "
            "give each piece its own letter"
        )
