"""The surface of a piece of balls: one closed skin, with a round neck wherever two of them touch.

A ball's skin has a sector towards each of its twelve neighbours. Its middle is a cap, or else a neck.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import cos, radians, sin

from packsat.decoders.geometry.polyhedra import Corner
from packsat.decoders.geometry.solids import CellFace, sides_of, solid_of
from packsat.decoders.geometry.vectors import (
    between,
    dot,
    index_of_nearest,
    plus,
    rounded,
    scaled,
    unit_vector,
)
from packsat.models.lattice import ORIGIN, Cell, Lattice, Vector, add, subtract

# Necks on one ball may be only 60 degrees apart, so each must spread less than 30 from its axis.
# A neck is then too thin to reach the balls and necks of other pieces.
_NECK_ANGLE = radians(25)
NECK_SHARE = sin(_NECK_ANGLE)  # a neck's diameter, as a share of a ball's

Polygon = list[int]


@dataclass(frozen=True)
class _Sector:
    skirt: list[Polygon]  # from the neighbouring sectors to the ring
    ring: list[int]
    cap: list[Polygon]


class Ball:
    """The ball of radius 1. A higher `detail` makes it rounder."""

    def __init__(self, lattice: Lattice, detail: int) -> None:
        self._detail = detail
        self._solid = solid_of(lattice, ORIGIN)
        self.points: list[Vector] = []
        self._indices: dict[Vector, int] = {}
        self._sectors = {face.step: self._sector(face) for face in self._solid.faces}
        self._far_rings = {face.step: self._far_ring(face) for face in self._solid.faces}

    def polygons(self, cells: Collection[Cell]) -> Iterator[list[Corner]]:
        """Yields the polygons of a piece's skin. Each corner is a cell and an index into `points`."""
        for cell in cells:
            for step, sector in self._sectors.items():
                other = add(cell, step)
                for polygon in sector.skirt if other in cells else sector.skirt + sector.cap:
                    yield [(cell, at) for at in polygon]
                if other in cells and cell < other:
                    near, far = sides_of(sector.ring), sides_of(self._far_rings[step])
                    for (a, b), (c, d) in zip(near, far, strict=True):
                        yield [(cell, a), (cell, b), (other, d), (other, c)]

    def _sector(self, face: CellFace) -> _Sector:
        """Returns the part of the skin that looks towards the neighbour beyond this face."""
        corners = [self._solid.corners[at] for at in face.corners]
        steps = 2 * self._detail + 2  # along each side of the sector
        shares = [part / steps for part in range(steps)]
        rim = [
            unit_vector(between(start, end, share)) for start, end in sides_of(corners) for share in shares
        ]
        sideways = (unit_vector(plus(point, face.normal, -dot(point, face.normal))) for point in rim)
        ring = [plus(scaled(face.normal, cos(_NECK_ANGLE)), each, NECK_SHARE) for each in sideways]
        cap = self._bands(ring, [face.normal] * len(ring))
        return _Sector(self._bands(rim, ring), list(map(self._index, ring)), cap)

    def _bands(self, outer: Sequence[Vector], inner: Sequence[Vector]) -> list[Polygon]:
        """Returns the polygons between two loops on the ball: triangles where the inner one is a point."""
        spokes = list(zip(outer, inner, strict=True))
        loops = [
            [self._index(unit_vector(between(start, end, part / self._detail))) for start, end in spokes]
            for part in range(self._detail + 1)
        ]
        return [
            list(dict.fromkeys([a, b, d, c]))
            for wide, narrow in pairwise(loops)
            for (a, b), (c, d) in zip(sides_of(wide), sides_of(narrow), strict=True)
        ]

    def _far_ring(self, face: CellFace) -> list[int]:
        """Returns, for each point of this face's ring, the index of the next ball's point that faces it."""
        far = self._sectors[subtract(ORIGIN, face.step)].ring
        points = [self.points[at] for at in far]
        return [far[index_of_nearest(self.points[at], points)] for at in self._sectors[face.step].ring]

    def _index(self, point: Vector) -> int:
        """Returns the point's index in `points`, after adding it if it is new."""
        index = self._indices.setdefault(rounded(point), len(self.points))
        if index == len(self.points):
            self.points.append(point)
        return index


@cache
def ball_of(lattice: Lattice, detail: int) -> Ball:
    return Ball(lattice, detail)
