"""The solid of one cell: the space inside the planes that part it from its neighbours.

A ball's solid is the rhombic dodecahedron around it, which has a face wherever another ball can touch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from math import atan2, hypot
from typing import NamedTuple, TypeVar

from packsat.decoders.geometry import vectors
from packsat.decoders.geometry.vectors import cross, dot, minus, plus, rounded, scaled
from packsat.models.grids import TETRA_OCTA
from packsat.models.lattice import Cell, Lattice, Vector, add, subtract

T = TypeVar("T")
_TINY = 1e-9


class _Plane(NamedTuple):
    normal: Vector
    distance: float  # from the cell's centre


@dataclass(frozen=True, eq=False)
class CellFace:
    step: Cell  # to the cell beyond it
    normal: Vector
    corners: tuple[int, ...]  # indices into the solid's corners, anticlockwise when seen from outside


@dataclass(frozen=True, eq=False)
class Solid:
    corners: tuple[Vector, ...]  # measured from the cell's centre
    faces: tuple[CellFace, ...]

    @cached_property
    def face_along(self) -> dict[tuple[int, int], CellFace]:
        """Returns, for each pair of corners, the face whose rim runs from the first to the second."""
        return {edge: face for face in self.faces for edge in sides_of(face.corners)}

    @cached_property
    def inwards(self) -> list[Vector]:
        """Returns how each corner moves when every face moves in by 1."""
        planes_at = (
            [_Plane(face.normal, -1) for face in self.faces if corner in face.corners]
            for corner in range(len(self.corners))
        )
        return [next(_meeting_points(planes)) for planes in planes_at]

    @cached_property
    def thickness(self) -> float:
        """Returns twice the distance that all faces can move in before an edge shrinks to nothing."""
        edges = [
            (minus(self.corners[end], self.corners[start]), minus(self.inwards[start], self.inwards[end]))
            for start, end in self.face_along
        ]
        return round(2 * min(dot(edge, edge) / dot(edge, shrinking) for edge, shrinking in edges), 9)


class CellEdge(NamedTuple):
    """An edge of a cell, between two corners of its solid. The direction picks one of its two faces."""

    cell: Cell
    start: int
    end: int


def solid_of(lattice: Lattice, cell: Cell) -> Solid:
    """Returns the solid that all cells of this one's sort share, measured from the cell's centre."""
    return _solid(lattice, lattice.sort_of(cell))


def thickness_of(lattice: Lattice) -> float:
    """Returns the thickness of the grid's thinnest cell, which is 1 for cubes, hexagons and balls."""
    return min(_solid(lattice, sort).thickness for sort in lattice.sorts)


def face_normals(lattice: Lattice) -> list[Vector]:
    """Returns the different directions in which the faces of the grid's cells look."""
    faces = (face for sort in lattice.sorts for face in _solid(lattice, sort).faces)
    return list({rounded(face.normal): face.normal for face in faces}.values())


def face_at(lattice: Lattice, edge: CellEdge) -> CellFace:
    """Returns the face whose rim runs along the edge in the edge's direction."""
    return solid_of(lattice, edge.cell).face_along[edge.start, edge.end]


def across(lattice: Lattice, edge: CellEdge) -> CellEdge:
    """Returns the same edge as the cell beyond its face numbers it. Repeating this goes once around it."""
    face = face_at(lattice, edge)
    twins = _twin_corners(lattice, lattice.sort_of(edge.cell), face)
    return CellEdge(add(edge.cell, face.step), twins[edge.start], twins[edge.end])


def sides_of(polygon: Sequence[T]) -> list[tuple[T, T]]:
    """Returns each corner paired with the next one, and the last with the first."""
    return list(zip(polygon, [*polygon[1:], polygon[0]], strict=True))


@cache
def _solid(lattice: Lattice, cell: Cell) -> Solid:
    """Returns the solid inside the planes between this cell and its neighbours, around its centre."""
    planes = {subtract(other, cell): _wall(lattice, cell, other) for other in lattice.neighbours(cell)}
    inside = (
        point
        for point in _meeting_points(list(planes.values()))
        if all(dot(point, normal) < distance + _TINY for normal, distance in planes.values())
    )
    corners = tuple({rounded(point): point for point in inside}.values())
    faces = (CellFace(step, plane.normal, _corners_on(plane, corners)) for step, plane in planes.items())
    return Solid(corners, tuple(faces))


def _wall(lattice: Lattice, cell: Cell, other: Cell) -> _Plane:
    """Returns the plane between two neighbours, square to the line between their centres."""
    line = minus(lattice.position(other), lattice.position(cell))
    share = 1 / 2
    if lattice == TETRA_OCTA and _is_mid_cube(cell) != _is_mid_cube(other):
        # A tetrahedron is twice as large as a corner beside it.
        share = 2 / 3 if _is_mid_cube(cell) else 1 / 3
    return _Plane(vectors.unit_vector(line), share * hypot(*line))


def _is_mid_cube(cell: Cell) -> bool:
    """Returns whether a cell of the grid of tetrahedra and octahedra is the tetrahedron inside a cube."""
    return all(coordinate % TETRA_OCTA.period == 1 for coordinate in cell)


def _meeting_points(planes: Sequence[_Plane]) -> Iterator[Vector]:
    """Yields each point at which three of the planes meet, by Cramer's rule."""
    for (a, to_a), (b, to_b), (c, to_c) in combinations(planes, 3):
        volume = dot(a, cross(b, c))
        if abs(volume) > _TINY:
            point = plus(plus(scaled(cross(b, c), to_a), cross(c, a), to_b), cross(a, b), to_c)
            yield scaled(point, 1 / volume)


def _corners_on(plane: _Plane, corners: Sequence[Vector]) -> tuple[int, ...]:
    """Returns the indices of the corners that lie in the plane, anticlockwise when seen from outside."""
    on_it = {at: each for at, each in enumerate(corners) if dot(each, plane.normal) > plane.distance - _TINY}
    middle = vectors.mean(list(on_it.values()))
    right = minus(next(iter(on_it.values())), middle)
    up = cross(plane.normal, right)

    def angle(at: int) -> float:
        spoke = minus(corners[at], middle)
        return atan2(dot(spoke, up), dot(spoke, right))

    return tuple(sorted(on_it, key=angle))


@cache
def _twin_corners(lattice: Lattice, cell: Cell, face: CellFace) -> dict[int, int]:
    """Returns, for each corner of the face, its index in the solid of the cell beyond."""
    other = add(cell, face.step)
    shift = minus(lattice.position(cell), lattice.position(other))
    mine, theirs = solid_of(lattice, cell).corners, solid_of(lattice, other).corners
    return {at: vectors.index_of_nearest(plus(mine[at], shift), theirs) for at in face.corners}
