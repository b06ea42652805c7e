"""Several pieces in one picture, told apart by their letters or by the room between them."""

from collections.abc import Iterator
from itertools import chain, groupby

from packsat.formats.draft import require_piece_cells
from packsat.formats.drawn.marks import BLANKS, Marks, character_marks, warn_of_uneven_layers
from packsat.formats.drawn.shapes import (
    NONE_MARKS,
    OPTIONAL_MARK,
    hinting_at_grid,
    shape_marks,
    shift_onto_grid,
)
from packsat.models import limits
from packsat.models.errors import InputError, shown
from packsat.models.grids import SQUARE, TRIANGLE
from packsat.models.lattice import ORIGIN, Cell, Lattice
from packsat.models.piece import Piece
from packsat.models.shape import shape_of


def read_letters(text: str, lattice: Lattice) -> list[Piece]:
    """Returns the pieces of a picture with a letter for each, in the order of the letters."""
    if lattice == TRIANGLE:
        raise InputError("letters do not show which way a triangle points; draw each piece with '^' and 'v'")
    require_piece_cells(len(text) - sum(map(text.count, f"{BLANKS} \t\n")))
    with hinting_at_grid(text, lattice):
        marks = character_marks(text, lattice)
        drawn: dict[str, list[Cell]] = {}
        for cell, mark in marks.without(_blanks(set(marks.by_cell.values()))).items():
            drawn.setdefault(mark, []).append(cell)
        if not drawn:
            raise InputError("it is empty: draw each piece with its own letter")
        for letter, cells in drawn.items():
            _require_one_piece(marks, letter, cells, lattice)
    if not lattice.has_balls and (tall := [cells for cells in drawn.values() if cells[0][2] != cells[-1][2]]):
        warn_of_uneven_layers(text, marks, chain(*tall))
    return [Piece(shape_of(drawn[letter], lattice=lattice).at(ORIGIN), letter) for letter in sorted(drawn)]


def read_drawn_pieces(text: str, lattice: Lattice, one_layer: bool) -> list[Piece]:
    """Returns the pieces of a plain picture, which has a letter for each, or else room between them.

    For a board of `one_layer`, a blank line can only begin the next pieces.
    """
    if any(mark.isalnum() for mark in set(text) - set("01vV" if lattice == TRIANGLE else "01")):
        return read_letters(text, lattice)
    marks = shape_marks(text, lattice, apart=True)
    drawn = marks.without(NONE_MARKS)
    if OPTIONAL_MARK in drawn.values():
        raise InputError("'+' marks an optional cell, and only a board has those")
    if marks.layers > 1 and not one_layer:
        cure = "use a TOML file" if lattice == TRIANGLE else "draw each piece with its own letter"
        raise InputError(
            f"it can be read in two ways: a blank line may begin the next layer or the next piece; {cure}"
        )
    top_row_first = sorted(drawn, key=lambda cell: (cell[2], -cell[1], cell[0]))
    blocks = groupby(top_row_first, key=lambda cell: cell[2])
    parts = [part for _, cells in blocks for part in _parts(marks, list(cells), lattice)]
    limits.require_within(len(parts), limits.PIECES, "pieces")
    return [Piece(shape_of(part, lattice=lattice).at(ORIGIN)) for part in parts]


def _parts(marks: Marks, cells: list[Cell], lattice: Lattice) -> Iterator[list[Cell]]:
    """Yields the cells of each connected piece."""
    if lattice != TRIANGLE:
        yield from lattice.connected_parts(cells)
        return
    # Triangles need to alternate only where their marks stand together.
    for group in SQUARE.connected_parts(cells):
        shift = shift_onto_grid(marks, {cell: marks.by_cell[cell] for cell in group})
        yield from lattice.connected_parts((x + shift, y, z) for x, y, z in group)


def _blanks(used: set[str]) -> str:
    """Returns the marks that mean no cell. '0' is one only in a picture that has no other."""
    if "0" not in used or used.intersection(BLANKS):
        return BLANKS
    if any(mark.isdigit() for mark in used - {"0"}):
        raise InputError("'0' can be read in two ways: as a piece or as none; write '.' for none")
    return "0"


def _require_one_piece(marks: Marks, letter: str, cells: list[Cell], lattice: Lattice) -> None:
    if len(letter) > 1 or not letter.isalnum():
        raise InputError(f"{shown(letter)} is neither a letter nor none (.)", marks.place(cells[0]))
    parts = lattice.connected_parts(cells)
    first, second = next(parts), next(parts, None)
    if second:
        raise InputError(
            f"this {letter!r} does not touch the one at {marks.place(first[0])}, "
            "so it can be read in two ways: as another piece or as a loose part; "
            "give each piece its own letter",
            marks.place(second[0]),
        )
