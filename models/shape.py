"""A shape is a box or a set of cells. Both offer the same attributes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product, repeat
from math import prod

from packsat.models.lattice import ORIGIN, Cell, Motion, add, subtract


@dataclass(frozen=True)
class Box:
    """A full, uncoloured box. Only `cells` costs more with longer sides."""

    size: Cell
    origin: Cell = ORIGIN

    @property
    def volume(self) -> int:
        return prod(self.size)

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        xs, ys, zs = (range(low, low + side) for low, side in zip(self.origin, self.size, strict=True))
        return tuple(product(xs, ys, zs))

    @property
    def colours(self) -> tuple[str, ...]:
        return ()

    def __contains__(self, cell: Cell) -> bool:
        return all(0 <= at < side for at, side in zip(subtract(cell, self.origin), self.size, strict=True))

    def at(self, origin: Cell) -> "Box":
        return Box(self.size, origin)

    def moved(self, motion: Motion) -> "Box":
        return Box(motion.move_size(self.size))


@dataclass(frozen=True)
class Polyform:
    """Sorted cells, not necessarily connected. `colours` has one name for each, or is empty."""

    cells: tuple[Cell, ...]
    colours: tuple[str, ...] = ()

    @property
    def volume(self) -> int:
        return len(self.cells)

    @cached_property
    def origin(self) -> Cell:
        """The low corner of the bounding box."""
        x, y, z = map(min, zip(*self.cells, strict=True))
        return (x, y, z)

    @cached_property
    def size(self) -> Cell:
        x, y, z = map(max, zip(*self.cells, strict=True))
        return subtract((x + 1, y + 1, z + 1), self.origin)

    @cached_property
    def _members(self) -> frozenset[Cell]:
        return frozenset(self.cells)

    def __contains__(self, cell: Cell) -> bool:
        return cell in self._members

    def at(self, origin: Cell) -> "Polyform":
        """The same shape with the low corner of its bounding box at `origin`."""
        step = subtract(origin, self.origin)
        return Polyform(tuple(add(cell, step) for cell in self.cells), self.colours)

    def moved(self, motion: Motion) -> "Polyform":
        """The turned or mirrored shape, put back at the origin."""
        cells = (motion.move_cell(subtract(cell, self.origin), self.size) for cell in self.cells)
        return _sorted_polyform(cells, self.colours)


Shape = Box | Polyform


def shape_of(cells: Iterable[Cell], colours: Iterable[str] = ()) -> Shape:
    """The one form of these different cells, so that equal shapes compare equal."""
    polyform = _sorted_polyform(cells, tuple(colours))
    if not polyform.colours and polyform.volume == prod(polyform.size):
        return Box(polyform.size, polyform.origin)
    return polyform


def colour_map(shape: Shape) -> dict[Cell, str]:
    """The colour of each cell that has one."""
    if not shape.colours:
        return {}
    return {cell: colour for cell, colour in zip(shape.cells, shape.colours, strict=True) if colour}


def _sorted_polyform(cells: Iterable[Cell], colours: tuple[str, ...]) -> Polyform:
    painted = sorted(zip(cells, colours or repeat(""), strict=False))
    sorted_cells, sorted_colours = zip(*painted, strict=True)
    return Polyform(sorted_cells, sorted_colours if any(colours) else ())
