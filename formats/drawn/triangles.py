"""The marks of triangles, which show their direction and so tell where a picture lies on the grid."""

from collections import Counter
from collections.abc import Mapping

from packsat.formats.drawn.marks import Marks
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell

_POINTS_DOWN = {**dict.fromkeys("^▲△", 0), **dict.fromkeys("vV▼▽", 1)}
TRIANGLE_MARKS = frozenset(_POINTS_DOWN)


def triangle_mark(cell: Cell) -> str:
    return "^v"[(cell[0] + cell[1]) % 2]


def shift_onto_grid(marks: Marks, drawn: Mapping[Cell, str]) -> int:
    """The 0 or 1 to add to each x, so that the triangles that point up have an even x + y."""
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
