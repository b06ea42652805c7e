"""A piece as triangles and lines in real space: all that a viewer or a printer needs to know of its grid."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from packsat.decoders.geometry.balls import ball_of
from packsat.decoders.geometry.polyhedra import Corner, Line, patches_of, shrunk_point, shrunk_polygons
from packsat.decoders.geometry.solids import sides_of
from packsat.decoders.geometry.vectors import plus, rounded
from packsat.models.lattice import ORIGIN, Cell, Vector
from packsat.models.shape import Shape

SEEN_BALL_RADIUS = 0.46  # a little less than half, so that the necks show
_SEEN_DETAIL, _PRINTED_DETAIL = 1, 2
_SEEN_DIGITS = 4


@dataclass(frozen=True)
class CellMesh:
    points: Sequence[Vector]
    triangles: Sequence[tuple[int, int, int]]  # anticlockwise when seen from outside
    cells: Sequence[Cell]  # to which each triangle belongs
    edges: Sequence[Line] = ()  # where the surface bends
    seams: Sequence[Line] = ()  # between cells, where it does not


def seen_mesh(shape: Shape, shift: Vector = ORIGIN) -> CellMesh:
    """Returns the shape's surface and lines for a viewer, with coordinates rounded to be written as text."""

    def placed(point: Vector) -> Vector:
        return rounded(plus(point, shift), _SEEN_DIGITS)

    def lines(unplaced: Iterable[Line]) -> set[Line]:
        ends = ((placed(start), placed(end)) for start, end in unplaced)
        return {(min(pair), max(pair)) for pair in ends}

    if shape.lattice.has_balls:
        mesh = _balls(shape, SEEN_BALL_RADIUS, _SEEN_DETAIL)
        return replace(mesh, points=list(map(placed, mesh.points)))
    patches = list(patches_of(shape.lattice, dict.fromkeys(shape.cells)))
    polygons = ([(patch.cell, at) for at in patch.face.corners] for patch in patches)
    mesh = _mesh(polygons, lambda corner: placed(shrunk_point(shape.lattice, corner, 0)))
    edges = lines(line for patch in patches for line in patch.outline)
    sides = lines(line for patch in patches for line in sides_of(patch.corners))
    return replace(mesh, edges=sorted(edges), seams=sorted(sides - edges))


def printed_mesh(shape: Shape, clearance: float) -> CellMesh:
    """Returns a watertight surface that lies half the clearance inside the cells.

    The clearance must be less than the grid's thickness.
    """
    if shape.lattice.has_balls:
        return _balls(shape, (1 - clearance) / 2, _PRINTED_DETAIL)
    polygons = shrunk_polygons(shape.lattice, dict.fromkeys(shape.cells))
    return _mesh(polygons, lambda corner: shrunk_point(shape.lattice, corner, clearance / 2))


def _balls(shape: Shape, radius: float, detail: int) -> CellMesh:
    """Returns the skin of a shape's balls and of the necks between them."""
    ball = ball_of(shape.lattice, detail)
    centres = {cell: shape.lattice.position(cell) for cell in shape.cells}
    return _mesh(
        ball.polygons(centres), lambda corner: plus(centres[corner[0]], ball.points[corner[1]], radius)
    )


def _mesh(polygons: Iterable[Sequence[Corner]], point_of: Callable[[Corner], Vector]) -> CellMesh:
    """Returns the convex polygons cut into triangles, with each corner at the point that `point_of` gives."""
    indices: dict[Corner, int] = {}
    triangles, cells = [], []
    for polygon in polygons:
        first, *others = (indices.setdefault(corner, len(indices)) for corner in polygon)
        for second, third in pairwise(others):
            triangles.append((first, second, third))
            cells.append(polygon[0][0])
    return CellMesh(list(map(point_of, indices)), triangles, cells)
