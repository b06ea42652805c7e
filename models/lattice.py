"""The geometry of a grid: its cells, which of them touch, and the motions that map the grid onto itself.

Coordinates are right-handed: x to the right, y away from you, z up. Flat things have z = 0.
The grids themselves are in `grids.py`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import isclose
from typing import Literal

Cell = tuple[int, int, int]  # the coordinates that users type and see
Vector = tuple[float, float, float]  # in real space

# The convention of a count: which symmetric packings count as one.
UpTo = Literal["none", "rotation", "mirror"]
CONVENTIONS = {
    "none": "with no symmetry removed",
    "rotation": "up to rotation",
    "mirror": "up to rotation and reflection",
}

ORIGIN: Cell = (0, 0, 0)


def add(cell: Cell, step: Cell) -> Cell:
    return (cell[0] + step[0], cell[1] + step[1], cell[2] + step[2])


def subtract(cell: Cell, step: Cell) -> Cell:
    return (cell[0] - step[0], cell[1] - step[1], cell[2] - step[2])


def low_corner(cells: Iterable[Cell]) -> Cell:
    x, y, z = map(min, zip(*cells, strict=True))
    return (x, y, z)


@dataclass(frozen=True)
class Motion:
    """A rotation or reflection about the origin, as a matrix that acts on the centres of cells."""

    rows: tuple[Cell, Cell, Cell]

    @cached_property
    def is_rotation(self) -> bool:
        return determinant(*self.rows) == 1

    @property
    def keeps_up(self) -> bool:
        return self.rows[2] == (0, 0, 1)

    def after(self, first: "Motion") -> "Motion":
        """Returns the motion that does `first` and then this one."""
        x, y, z = zip(*self.move(zip(*first.rows, strict=True)), strict=True)
        return Motion((x, y, z))

    def move(self, points: Iterable[Cell]) -> list[Cell]:
        (a, b, c), (d, e, f), (g, h, i) = self.rows
        return [(a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z) for x, y, z in points]

    def move_size(self, size: Cell) -> Cell:
        """Returns the sides of a box of cubes after the motion. For prisms, only the third is right."""
        (a, b, c), (d, e, f), (g, h, i) = self.rows
        x, y, z = size
        return (abs(a * x + b * y + c * z), abs(d * x + e * y + f * z), abs(g * x + h * y + i * z))


IDENTITY = Motion(((1, 0, 0), (0, 1, 0), (0, 0, 1)))


def determinant(first: Cell, second: Cell, third: Cell) -> int:
    (a, b, c), (d, e, f), (g, h, i) = first, second, third
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)


@dataclass(frozen=True)
class Centring:
    """For a grid with cells of several sorts, such as triangles that point up and down.

    No matrix can turn such cells by their typed coordinates. So each is converted to its centre, which has
    whole coordinates on finer axes, and the centre is turned and converted back.
    """

    steps: int  # of the finer axes, in one unit of the lattice's axes
    centre_of: Callable[[Cell], Cell]
    cell_at: Callable[[Cell], Cell]  # plain arithmetic, so that it also works on three arrays


@dataclass(frozen=True)
class Lattice:
    """A grid. Its motions, its sorts of cell and their neighbours all follow from these few facts.

    A translation is a shift that maps the grid onto itself. Along each axis it goes a whole number of
    `period`s, and those numbers for the `even_axes` have an even sum. So triangles shift by (2, 0) or (1, 1),
    but not by (1, 0), which would turn one that points up into one that points down.

    Cells are of one sort if a translation takes one to the other. Cubes have one sort, and triangles two.
    """

    name: str  # the value of `grid` in a file
    noun: str = field(compare=False, repr=False)  # for its cells, in a message
    axes: tuple[Vector, Vector, Vector] = field(compare=False, repr=False)
    touching: tuple[tuple[Cell, Cell], ...] = field(compare=False, repr=False)  # one pair of each sort
    centring: Centring | None = field(default=None, compare=False, repr=False)
    period: int = field(default=1, compare=False, repr=False)
    even_axes: tuple[int, ...] = field(default=(), compare=False, repr=False)
    stagger: Cell = field(default=(1, 0, 0), compare=False, repr=False)  # see `column`
    layers: str = ""  # only for balls: "square" or "triangle", the pattern of one layer

    @property
    def is_cubic(self) -> bool:
        return self.name == "square"

    @property
    def has_balls(self) -> bool:
        return bool(self.layers)

    @cached_property
    def motions(self) -> tuple[Motion, ...]:
        """Returns all rotations and reflections of the grid, the identity first.

        A matrix's columns are where it takes the three axes, so each axis tries every step of its own length.
        Stored codes and checkpoints depend on the order.
        """
        steps = {(x, y, z): self._along_axes((x, y, z)) for x, y, z in product((1, 0, -1), repeat=3)}

        def alike(first: Cell, second: Cell, one_axis: int, other_axis: int) -> bool:
            wanted = _dot(self.axes[one_axis], self.axes[other_axis])
            return isclose(_dot(steps[first], steps[second]), wanted, abs_tol=1e-9)

        images = [[step for step in steps if alike(step, step, axis, axis)] for axis in range(3)]
        motions = [
            Motion(((x[0], y[0], z[0]), (x[1], y[1], z[1]), (x[2], y[2], z[2])))
            for x, y, z in product(*images)
            if alike(x, y, 0, 1) and alike(x, z, 0, 2) and alike(y, z, 1, 2)
        ]
        return tuple(sorted(motions, key=_rank, reverse=True))

    @cached_property
    def flat_motions(self) -> tuple[Motion, ...]:
        """Returns the motions that keep the upper side up, as those of a flat board do."""
        return tuple(motion for motion in self.motions if motion.keeps_up)

    @cached_property
    def mirror(self) -> Motion:
        """Returns a reflection that reverses the layers. For balls it must flip x and y too."""
        layers_reversed = Motion(((1, 0, 0), (0, 1, 0), (0, 0, -1)))
        through_origin = Motion(((-1, 0, 0), (0, -1, 0), (0, 0, -1)))
        return layers_reversed if layers_reversed in self.motions else through_origin

    @cached_property
    def upright_mirror(self) -> Motion:
        """Returns the reflection that swaps left and right, and keeps the upper side up."""
        reflections = (motion for motion in self.flat_motions if not motion.is_rotation)
        return next(motion for motion in reflections if motion.move([(1, 0, 0)]) == [(-1, 0, 0)])

    @cached_property
    def rotations(self) -> tuple[Motion, ...]:
        return tuple(motion for motion in self.motions if motion.is_rotation)

    def centres(self, cells: Iterable[Cell]) -> Iterable[Cell]:
        """Returns the cells' centres in whole coordinates, which are the points on which motions act."""
        return cells if self.centring is None else map(self.centring.centre_of, cells)

    def moved(self, cells: Iterable[Cell], motion: Motion) -> list[Cell]:
        centres = motion.move(self.centres(cells))
        return centres if self.centring is None else list(map(self.centring.cell_at, centres))

    def position(self, cell: Cell) -> Vector:
        """Returns the cell's centre in real space."""
        (centre,) = self.centres([cell])
        x, y, z = self._along_axes(centre)
        steps = 1 if self.centring is None else self.centring.steps
        return (x / steps, y / steps, z / steps)

    def column(self, cell: Cell) -> int:
        """Returns the cell's column in a text picture. Hexagons stand two columns apart."""
        return self.stagger[0] * cell[0] + self.stagger[1] * cell[1] + self.stagger[2] * cell[2]

    def rounded_down(self, point: Cell) -> Cell:
        """Returns a translation at or just below the point. Points a translation apart are rounded alike."""
        if self.centring is None:
            return point
        periods = [coordinate // self.period for coordinate in point]
        periods[0] -= sum(periods[axis] for axis in self.even_axes) % 2
        return (periods[0] * self.period, periods[1] * self.period, periods[2] * self.period)

    def is_translation(self, step: Cell) -> bool:
        return self.rounded_down(step) == step

    def normalised(self, cells: Sequence[Cell]) -> list[Cell]:
        """Returns the cells in their order, translated as near to the origin as they go, none negative."""
        dx, dy, dz = self.rounded_down(low_corner(cells))
        return [(x - dx, y - dy, z - dz) for x, y, z in cells]

    def sort_of(self, cell: Cell) -> Cell:
        """Returns the cell near the origin that stands for all cells of this one's sort."""
        return subtract(cell, self.rounded_down(cell))

    @property
    def sorts(self) -> list[Cell]:
        """Returns one cell of each sort."""
        return sorted(self._steps_to_neighbours)

    def __contains__(self, point: Cell) -> bool:
        """Returns whether the point is a cell. On BurrTools' finer grids, most are not."""
        return self.sort_of(point) in self._steps_to_neighbours

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [add(cell, step) for step in self._steps_to_neighbours[self.sort_of(cell)]]

    def connected_parts(self, cells: Iterable[Cell]) -> Iterator[list[Cell]]:
        """Yields each group of cells that touch, beginning with the one of them that was given first."""
        starts = list(cells)
        unvisited = set(starts)
        for start in starts:
            if start in unvisited:
                unvisited.remove(start)
                part = [start]
                for cell in part:  # the list grows as it is walked
                    touching = [other for other in self.neighbours(cell) if other in unvisited]
                    unvisited.difference_update(touching)
                    part += touching
                yield part

    @cached_property
    def _steps_to_neighbours(self) -> dict[Cell, list[Cell]]:
        steps: dict[Cell, dict[Cell, None]] = {}
        for pair, motion in product(self.touching, self.motions):
            first, second = self.moved(pair, motion)
            for cell, other in (first, second), (second, first):
                steps.setdefault(self.sort_of(cell), {})[subtract(other, cell)] = None
        return {sort: list(each) for sort, each in steps.items()}

    def _along_axes(self, point: Cell) -> Vector:
        x, y, z = (_dot(point, components) for components in zip(*self.axes, strict=True))
        return (x, y, z)


def _dot(first: Sequence[float], second: Sequence[float]) -> float:
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2]


def _rank(motion: Motion) -> tuple[bool, list[int], Sequence[Cell]]:
    """Returns a sort key: for cubes, by how a motion permutes the axes, and then by its signs."""
    return motion == IDENTITY, [abs(entry) for row in motion.rows for entry in row], motion.rows
