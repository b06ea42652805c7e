"""What the marks of a picture mean: the cells of one shape, and signs of the grid that it was drawn for."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from textwrap import dedent

from packsat.formats.draft import Outline
from packsat.formats.drawn.marks import BLANKS, Marks, character_marks, warn_of_uneven_layers
from packsat.models import limits
from packsat.models.errors import InputError, notify, shown
from packsat.models.grids import HEXAGON, SPHERE, SPHERE_ON_TRIANGLES, SQUARE, TRIANGLE
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import shape_of

CELL_MARKS = frozenset("#XxOo*1█■")
NONE_MARKS = BLANKS + "0"
OPTIONAL_MARK = "+"

_POINTS_DOWN = {**dict.fromkeys("^▲△", 0), **dict.fromkeys("vV▼▽", 1)}
TRIANGLE_MARKS = frozenset(_POINTS_DOWN)

_FOR_TRIANGLES = 'triangles need a TOML file with grid = "triangle"'
_FOR_HEXAGONS = 'hexagons need a TOML file with grid = "hexagon"'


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
    """Returns marks that each mean a cell or none. Those of triangles are checked by `shift_onto_grid`."""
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
        _warn_if_staggered(text)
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


def shift_onto_grid(marks: Marks, drawn: Mapping[Cell, str]) -> int:
    """Returns the 0 or 1 to add to each x, so that the triangles that point up have an even x + y."""
    if not drawn:
        raise InputError("'+' shows no direction: draw the cells as '^' and 'v', and list them in 'optional'")
    shifts = {}
    for cell, mark in drawn.items():
        if mark not in _POINTS_DOWN:
            raise InputError(f"{shown(mark)} is neither a triangle (^, v) nor none (.)", marks.place(cell))
        shifts[cell] = (cell[0] + cell[1] + _POINTS_DOWN[mark]) % 2
    ((usual, _),) = Counter(shifts.values()).most_common(1)
    for cell, shift in shifts.items():
        if shift != usual:
            raise InputError(
                f"{drawn[cell]!r} is out of turn: '^' and 'v' alternate along each row "
                "and each column, and are the same in every layer",
                marks.place(cell),
            )
    return usual


def plain_lattice(text: str, grid: Lattice) -> Lattice:
    """Returns the lattice of a file without keys: the grid, but triangle layers for spaced-out balls."""
    if not grid.has_balls:
        return grid
    return SPHERE_ON_TRIANGLES if _is_spaced_out(text) else SPHERE


@contextmanager
def hinting_at_grid(text: str, lattice: Lattice) -> Iterator[None]:
    """Adds to an error from the `with` block that the picture seems meant for another grid, if it does."""
    try:
        yield
    except InputError as error:
        if isinstance(error, limits.TooLargeError):
            raise
        if lattice != TRIANGLE and "^" in text:
            raise InputError(f"{error.cause}; {_FOR_TRIANGLES}", *error.place) from None
        if lattice.is_cubic and _as_hexagons(text):
            raise InputError(f"{error.cause}; {_FOR_HEXAGONS}", *error.place) from None
        raise


def _warn_if_staggered(text: str) -> None:
    # Such a picture of squares is not refused, since squares may lie apart like that.
    hexagons = _as_hexagons(text)
    if any((x, y + 1, z) in hexagons or (x - 1, y + 1, z) in hexagons for x, y, z in hexagons):
        picture = shown(dedent(text).strip("\n"))
        notify(
            f"The picture {picture} is read as squares, though its rows are staggered; {_FOR_HEXAGONS}. "
            "If squares are meant, write '.' for each missing cell."
        )


def _as_hexagons(text: str) -> Collection[Cell]:
    """Returns the cells of the marks on the hexagon grid, or none if it is not drawn like hexagons."""
    if not _is_spaced_out(text):
        return ()
    try:
        return character_marks(text, HEXAGON, apart=True).by_cell
    except InputError:
        return ()


def _is_spaced_out(text: str) -> bool:
    """Returns whether no two marks stand side by side, and spaces do more than indent the picture."""
    return not re.search(r"\S\S", text) and bool(re.search(r" \S", dedent(text)))
