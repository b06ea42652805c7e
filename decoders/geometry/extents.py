"""How much real space shapes take."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import product

from packsat.decoders.geometry.solids import solid_of
from packsat.decoders.geometry.vectors import minus, plus, rounded
from packsat.models.lattice import ORIGIN, Cell, Lattice, Vector
from packsat.models.shape import Shape


@dataclass(frozen=True)
class Extent:
    """A box along the axes of real space. For cubes it has whole numbers."""

    origin: Vector
    size: Vector

    @property
    def middle(self) -> Vector:
        return plus(self.origin, self.size, 1 / 2)

    def shifted(self, by: Vector) -> "Extent":
        return Extent(plus(self.origin, by), self.size)


def extent_of(shape: Shape) -> Extent:
    if shape.lattice.is_cubic:
        return Extent(shape.origin, shape.size)
    return _around(outer_points(shape))


def joined(extents: Iterable[Extent]) -> Extent:
    """Returns the least extent that holds them all."""
    return _around([point for each in extents for point in (each.origin, plus(each.origin, each.size))])


def outer_points(shape: Shape) -> list[Vector]:
    """Returns the corners of its cells in space. A ball gives the six points where it would touch a box."""
    lattice = shape.lattice
    centres = ((lattice.position(cell), lattice.sort_of(cell)) for cell in shape.cells)
    return [plus(centre, offset) for centre, sort in centres for offset in _offsets(lattice, sort)]


@cache
def _offsets(lattice: Lattice, sort: Cell) -> list[Vector]:
    """Returns the outer points of a cell of this sort, measured from its centre."""
    if lattice.has_balls:
        return [
            (x / 2, y / 2, z / 2) for x, y, z in product((-1, 0, 1), repeat=3) if x * x + y * y + z * z == 1
        ]
    return list(solid_of(lattice, sort).corners)


def _around(points: list[Vector]) -> Extent:
    """Returns the least extent that holds the points."""
    xs, ys, zs = zip(*(points or [ORIGIN]), strict=True)
    low = (min(xs), min(ys), min(zs))
    return Extent(rounded(low, 9), rounded(minus((max(xs), max(ys), max(zs)), low), 9))
