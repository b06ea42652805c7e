"""Generates every polyomino or polycube of a size."""

from collections.abc import Iterator

from packsat.models.lattice import ORIGIN, Cell, neighbours
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Box, Shape, shape_of


def family(cells: int, *, flat: bool, turn: Turn) -> list[Shape]:
    """One shape for all that `turn` makes equal, in a fixed order."""
    shapes: set[Shape] = {Box((1, 1, 1))}
    for _ in range(cells - 1):
        shapes = {
            standard(grown, turn) for shape in shapes for grown in _grown(_lying_down(shape, turn), flat)
        }
    return [_lying_down(shape, turn) for shape in sorted(shapes, key=_reading_order)]


def standard(shape: Shape, turn: Turn) -> Shape:
    """The orientation that stands for all of a shape's orientations."""
    return min(Piece(shape, turn=turn).orientations(flat=False), key=_reading_order)


def _lying_down(shape: Shape, turn: Turn) -> Shape:
    """The lowest and then the widest orientation, which is the easiest to read in a picture."""
    return min(Piece(shape, turn=turn).orientations(flat=False), key=lambda other: other.size[::-1])


def _grown(shape: Shape, flat: bool) -> Iterator[Shape]:
    around = {other for cell in shape.cells for other in neighbours(cell) if other not in shape}
    return (shape_of((*shape.cells, cell)).at(ORIGIN) for cell in around if not flat or cell[2] == 0)


def _reading_order(shape: Shape) -> tuple[Cell, ...]:
    return shape.cells
