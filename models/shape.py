"""Shapes, and the geometry that works on any of them.

A shape is a box or a set of cells, and both offer the same attributes. A box may hold billions of cells, so
work on shapes can go by blocks instead: space is cut only where a shape begins or ends, and a block is what
lies between neighbouring cuts. Blocks are numbered along each axis, as cells are.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product, repeat
from math import prod

from packsat.models.lattice import ORIGIN, Cell, Motion, add, subtract

Span = tuple[Cell, Cell]  # the low and the high corner of a box
Cuts = tuple[Sequence[int], ...]  # for each axis, the rising coordinates at which space is cut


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
        offset = subtract(origin, self.origin)
        return Polyform(tuple(add(cell, offset) for cell in self.cells), self.colours)

    def moved(self, motion: Motion) -> "Polyform":
        """The turned or mirrored shape, put back at the origin."""
        cells = (motion.move_cell(subtract(cell, self.origin), self.size) for cell in self.cells)
        return _sorted_polyform(cells, self.colours)


Shape = Box | Polyform


def shape_of(cells: Iterable[Cell], colours: Iterable[str] = ()) -> Shape:
    """A Box if the cells make one, else a Polyform, so that equal shapes compare equal."""
    polyform = _sorted_polyform(cells, tuple(colours))
    if not polyform.colours and polyform.volume == prod(polyform.size):
        return Box(polyform.size, polyform.origin)
    return polyform


def colour_map(shape: Shape) -> dict[Cell, str]:
    """The colour of each cell that has one."""
    if not shape.colours:
        return {}
    return {cell: colour for cell, colour in zip(shape.cells, shape.colours, strict=True) if colour}


def spans_of(shape: Shape) -> list[Span]:
    """A box is one span; any other shape is one for each cell."""
    if isinstance(shape, Box):
        return [(shape.origin, add(shape.origin, shape.size))]
    return [(cell, add(cell, (1, 1, 1))) for cell in shape.cells]


def bounding_box(shapes: Iterable[Shape]) -> Box:
    corners = [corner for shape in shapes for corner in (shape.origin, add(shape.origin, shape.size))]
    xs, ys, zs = zip(*(corners or [ORIGIN]), strict=True)
    low = (min(xs), min(ys), min(zs))
    return Box(subtract((max(xs), max(ys), max(zs)), low), low)


def cuts_of(shapes: Iterable[Shape]) -> Cuts:
    corners = [corner for shape in shapes for span in spans_of(shape) for corner in span]
    return tuple(sorted({corner[axis] for corner in corners}) for axis in range(3))


def unit_cuts(box: Box) -> Cuts:
    """The cuts that make each cell of the box a block."""
    return tuple(range(low, low + side + 1) for low, side in zip(box.origin, box.size, strict=True))


def block_ranges(span: Span, cuts: Cuts) -> list[range]:
    """For each axis, the blocks that a span covers."""
    return [
        range(bisect_left(along, low), bisect_left(along, high))
        for along, low, high in zip(cuts, *span, strict=True)
    ]


def _sorted_polyform(cells: Iterable[Cell], colours: tuple[str, ...]) -> Polyform:
    pairs = sorted(zip(cells, colours or repeat(""), strict=False))
    sorted_cells, sorted_colours = zip(*pairs, strict=True)
    return Polyform(sorted_cells, sorted_colours if any(colours) else ())
