"""What the marks of a picture mean: the cells of one shape."""

from packsat.formats.draft import Outline
from packsat.formats.drawn.grid_signs import hinting_at_grid, warn_if_staggered
from packsat.formats.drawn.marks import BLANKS, Marks, character_marks, warn_of_uneven_layers
from packsat.formats.drawn.triangles import shift_onto_grid
from packsat.models.errors import InputError, shown
from packsat.models.grids import SQUARE, TRIANGLE
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import shape_of

CELL_MARKS = frozenset("#XxOo*1█■")
NONE_MARKS = BLANKS + "0"
OPTIONAL_MARK = "+"


def read_picture(text: str, lattice: Lattice = SQUARE) -> Outline:
    marks = shape_marks(text, lattice)
    if lattice == TRIANGLE:
        marks = marks.shifted(shift_onto_grid(marks, marks.without(NONE_MARKS + OPTIONAL_MARK)))
    drawn = marks.without(NONE_MARKS)
    if not lattice.has_balls:  # a pile of balls narrows towards its top
        warn_of_uneven_layers(text, marks, drawn)
    optional = frozenset(cell for cell, mark in drawn.items() if mark == OPTIONAL_MARK)
    return Outline(shape_of(drawn, lattice=lattice), marks.layers == 1, optional, frame=marks.by_cell)


def shape_marks(text: str, lattice: Lattice, *, apart: bool = False) -> Marks:
    """Marks that each mean a cell or none. Those of triangles are checked when they are put on the grid."""
    with hinting_at_grid(text, lattice):
        marks = character_marks(text, lattice, NONE_MARKS, apart=apart)
        drawn = marks.without(NONE_MARKS)
        if not drawn:
            mark = "'^' or 'v'" if lattice == TRIANGLE else "'#'"
            raise InputError(f"it is empty: draw each cell as {mark}")
        if lattice != TRIANGLE:
            _require_one_cell_mark(marks, drawn)
        if marks.spaced and len(drawn) == len(marks.by_cell):
            raise InputError(
                "it can be read in two ways: the spaces may only separate the cells, or stand for missing "
                "ones; leave them out, and write '.' for a missing cell"
            )
    if lattice.is_cubic:
        warn_if_staggered(text)
    return marks


def _require_one_cell_mark(marks: Marks, drawn: dict[Cell, str]) -> None:
    first = ""
    for cell, mark in drawn.items():
        if mark in (first, OPTIONAL_MARK):
            continue
        if mark not in CELL_MARKS:
            advice = "; letters name pieces only in 'letters' and `pieces`" if mark.isalpha() else ""
            raise InputError(f"{shown(mark)} is neither a cell (#) nor none (.){advice}", marks.place(cell))
        if first and mark.lower() != first.lower():
            raise InputError(
                f"{mark!r} can be read in two ways beside {first!r}: "
                "as a cell or as none; write '#' for a cell and '.' for none",
                marks.place(cell),
            )
        first = mark
