"""Shapes, and the geometry that works on any of them.

A shape is a box of cubes or a set of cells of any grid, and both offer the same attributes.

A box may hold billions of cells, so work on cubes can go by blocks instead: space is cut only where a shape
begins or ends, and a block is what lies between neighbouring cuts. Blocks are numbered along each axis, as
cells are.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product, repeat
from math import prod
from typing import TYPE_CHECKING, ClassVar

from packsat.models import limits
from packsat.models.grids import SPHERE, SPHERE_ON_TRIANGLES, SQUARE, restacked
from packsat.models.lattice import (
    IDENTITY,
    ORIGIN,
    Cell,
    Lattice,
    Motion,
    add,
    determinant,
    low_corner,
    subtract,
)

if TYPE_CHECKING:
    from packsat.models.cell_arrays import CellArrays

Span = tuple[Cell, Cell]  # the low and the high corner of a box
Cuts = tuple[Sequence[int], ...]  # for each axis, the rising coordinates at which space is cut

_FEW_CELLS = 32  # up to this many are moved faster one by one than as arrays


@dataclass(frozen=True)
class Box:
    """A full, uncoloured box of cubes. Only `cells` costs more with longer sides."""

    size: Cell
    origin: Cell = ORIGIN
    lattice: ClassVar[Lattice] = SQUARE

    @property
    def anchor(self) -> Cell:
        return self.origin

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

    def at(self, anchor: Cell) -> "Box":
        return Box(self.size, anchor)

    def moved(self, motion: Motion) -> "Box":
        return Box(motion.move_size(self.size))


@dataclass(frozen=True)
class Polyform:
    """Sorted cells, not necessarily connected. `colours` has one name for each, or is empty."""

    cells: tuple[Cell, ...]
    colours: tuple[str, ...] = ()
    lattice: Lattice = field(default=SQUARE, hash=False, repr=False)

    @property
    def volume(self) -> int:
        return len(self.cells)

    @cached_property
    def origin(self) -> Cell:
        """Returns the low corner of the bounding box."""
        return low_corner(self.cells)

    @property
    def anchor(self) -> Cell:
        """Returns the translation that brought it here from the origin: on most grids, its low corner."""
        return self.lattice.rounded_down(self.origin)

    @cached_property
    def size(self) -> Cell:
        x, y, z = map(max, zip(*self.cells, strict=True))
        return subtract((x + 1, y + 1, z + 1), self.origin)

    @cached_property
    def _members(self) -> frozenset[Cell]:
        return frozenset(self.cells)

    def __contains__(self, cell: Cell) -> bool:
        return cell in self._members

    def at(self, anchor: Cell) -> "Polyform":
        """Returns the same shape with another anchor, which must be a translation of its grid."""
        offset = subtract(anchor, self.anchor)
        return Polyform(tuple(add(cell, offset) for cell in self.cells), self.colours, self.lattice)

    def moved(self, motion: Motion) -> "Polyform":
        """Returns the turned or mirrored shape, put back at the origin."""
        lattice = self.lattice
        if self.volume > _FEW_CELLS:
            return Polyform(*self._arrays.moved(motion), lattice)
        return _sorted_polyform(lattice.normalised(lattice.moved(self.cells, motion)), self.colours, lattice)

    @cached_property
    def _arrays(self) -> "CellArrays":
        from packsat.models.cell_arrays import CellArrays  # `import packsat` does not wait for NumPy

        return CellArrays(self.cells, self.colours, self.lattice)


Shape = Box | Polyform


def shape_of(cells: Iterable[Cell], colours: Iterable[str] = (), lattice: Lattice = SQUARE) -> Shape:
    """Returns a Box if the cells are cubes that make one, else a Polyform, so that equal shapes are equal."""
    polyform = _sorted_polyform(cells, tuple(colours), lattice)
    if lattice.is_cubic and not polyform.colours and polyform.volume == prod(polyform.size):
        return Box(polyform.size, polyform.origin)
    return polyform


def without_colours(shape: Shape) -> Shape:
    """Returns the bare cells, as a shape that equals any other which covers just those."""
    return shape_of(shape.cells, lattice=shape.lattice) if shape.colours else shape


def first_overlap(shapes: Sequence[Shape]) -> tuple[int, int] | None:
    """Returns the positions of two shapes that share a cell, the lower first. Boxes may be huge."""
    sides = bounding_box(shapes).size
    axis = sides.index(max(sides))
    in_reach: list[int] = []
    for at in sorted(range(len(shapes)), key=lambda at: shapes[at].origin[axis]):
        front = shapes[at].origin[axis]
        in_reach = [it for it in in_reach if shapes[it].origin[axis] + shapes[it].size[axis] > front]
        for other in in_reach:
            if _overlap(shapes[at], shapes[other]):
                return min(at, other), max(at, other)
        in_reach.append(at)
    return None


def shared_volume(first: Shape, second: Shape) -> int:
    """Returns the number of cells that the bounding boxes of the two have in common."""
    spans = zip(first.origin, first.size, second.origin, second.size, strict=True)
    return prod(max(0, min(a + a_side, b + b_side) - max(a, b)) for a, a_side, b, b_side in spans)


def _overlap(first: Shape, second: Shape) -> bool:
    if not shared_volume(first, second):
        return False
    listed, other = (second, first) if isinstance(first, Box) else (first, second)
    return isinstance(listed, Box) or any(cell in other for cell in listed.cells)


def rotations_of(shape: Shape) -> tuple[Motion, ...]:
    """Returns the motions that a hand can give to the shape.

    Balls that lie in a plane are their own mirror image, so for them each reflection is a rotation too.
    """
    lattice = shape.lattice
    return lattice.motions if lattice.has_balls and _are_in_a_plane(shape.cells) else lattice.rotations


def shift_after(shape: Shape, motion: Motion) -> Cell:
    """Returns the translation that gives the moved cells of a shape its old anchor."""
    lattice, last = shape.lattice, subtract(add(shape.origin, shape.size), (1, 1, 1))
    outermost = (shape.origin, last) if isinstance(shape, Box) else shape.cells
    return subtract(shape.anchor, lattice.rounded_down(low_corner(lattice.moved(outermost, motion))))


def on_layers_of(lattice: Lattice, balls: Shape) -> Shape:
    """Returns the same balls at the origin, in the coordinates of the lattice's sort of layers."""
    cells = balls.cells if balls.lattice == lattice else restacked(balls.cells, lattice)
    return shape_of(lattice.normalised(cells), balls.colours, lattice)


def with_fewest_layers(piece: Shape) -> Shape:
    """Returns a piece of balls in the sort of layers of which it needs fewest, and any other as it is."""
    if not piece.lattice.has_balls:
        return piece
    both = (on_layers_of(lattice, piece) for lattice in (SPHERE, SPHERE_ON_TRIANGLES))
    return min(both, key=lambda shape: shape.size[2])


def listed_cells(shape: Shape) -> tuple[Cell, ...]:
    """Returns the cells, or refuses a box that has more than memory can hold."""
    limits.require_within(shape.volume, limits.CELLS, "cells to list")
    return shape.cells


def colour_map(shape: Shape) -> dict[Cell, str]:
    """Returns the colour of each cell that has one."""
    if not shape.colours:
        return {}
    return {cell: colour for cell, colour in zip(shape.cells, shape.colours, strict=True) if colour}


def spans_of(shape: Shape) -> list[Span]:
    """Returns one span for a box, and one for each cell of any other shape."""
    if isinstance(shape, Box):
        return [(shape.origin, add(shape.origin, shape.size))]
    return [(cell, add(cell, (1, 1, 1))) for cell in shape.cells]


def bounding_box(shapes: Iterable[Shape]) -> Box:
    corners = [corner for shape in shapes for corner in (shape.origin, add(shape.origin, shape.size))]
    xs, ys, zs = zip(*(corners or [ORIGIN]), strict=True)
    low = (min(xs), min(ys), min(zs))
    return Box(subtract((max(xs), max(ys), max(zs)), low), low)


def middle_of(shape: Shape) -> list[float]:
    """Returns the centre of mass of a shape of cubes."""
    if isinstance(shape, Box):
        return [low + side / 2 for low, side in zip(shape.origin, shape.size, strict=True)]
    return [sum(along) / shape.volume + 0.5 for along in zip(*shape.cells, strict=True)]


def cuts_of(shapes: Iterable[Shape]) -> Cuts:
    """Returns, for each axis, the coordinates at which a box or a cell of the shapes begins or ends."""
    corners = [corner for shape in shapes for span in spans_of(shape) for corner in span]
    return tuple(sorted({corner[axis] for corner in corners}) for axis in range(3))


def unit_cuts(box: Box) -> Cuts:
    """Returns the cuts that make each cell of the box a block."""
    return tuple(range(low, low + side + 1) for low, side in zip(box.origin, box.size, strict=True))


def block_ranges(span: Span, cuts: Cuts) -> list[range]:
    """Returns, for each axis, the numbers of the blocks that a span covers."""
    return [
        range(bisect_left(along, low), bisect_left(along, high))
        for along, low, high in zip(cuts, *span, strict=True)
    ]


def _sorted_polyform(cells: Iterable[Cell], colours: tuple[str, ...], lattice: Lattice) -> Polyform:
    pairs = sorted(zip(cells, colours or repeat(""), strict=False))
    sorted_cells, sorted_colours = zip(*pairs, strict=True)
    return Polyform(sorted_cells, sorted_colours if any(colours) else (), lattice)


def _are_in_a_plane(cells: Sequence[Cell]) -> bool:
    steps = [subtract(cell, cells[0]) for cell in cells[1:]]
    # The first step and any that is not parallel to it fix the plane. With none, the cells lie in a line.
    across = (step for step in steps if any(determinant(steps[0], step, axis) for axis in IDENTITY.rows))
    second = next(across, None)
    return second is None or not any(determinant(steps[0], second, step) for step in steps)


def is_connected(shape: Shape) -> bool:
    return isinstance(shape, Box) or len(next(shape.lattice.connected_parts(shape.cells))) == shape.volume
