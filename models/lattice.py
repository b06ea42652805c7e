"""All that is special to the square and cubic lattice: cells, neighbours, motions and ways to count.

Coordinates are right-handed: x to the right, y away from you, z up. Flat things have z = 0.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, permutations, product
from typing import Literal

Cell = tuple[int, int, int]
# The convention of a count: which symmetric packings count as one.
UpTo = Literal["none", "rotation", "mirror"]
CONVENTIONS = {
    "none": "with no symmetry removed",
    "rotation": "up to rotation",
    "mirror": "up to rotation and reflection",
}

ORIGIN: Cell = (0, 0, 0)
DIRECTIONS: tuple[Cell, ...] = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
# Each side of a box lies at one end of an axis.
SIDES = {"top": (2, 1), "front": (1, -1), "right": (0, 1), "left": (0, -1), "back": (1, 1), "bottom": (2, -1)}


def add(cell: Cell, step: Cell) -> Cell:
    return (cell[0] + step[0], cell[1] + step[1], cell[2] + step[2])


def subtract(cell: Cell, step: Cell) -> Cell:
    return (cell[0] - step[0], cell[1] - step[1], cell[2] - step[2])


def neighbours(cell: Cell) -> list[Cell]:
    return [add(cell, step) for step in DIRECTIONS]


def connected_parts(cells: Iterable[Cell]) -> Iterator[list[Cell]]:
    """The groups of cells that touch. Each begins with whichever of its cells was given first."""
    starts = list(cells)
    unvisited = set(starts)
    for start in starts:
        if start in unvisited:
            unvisited.remove(start)
            part = [start]
            for cell in part:  # the list grows as it is walked
                touching = [other for other in neighbours(cell) if other in unvisited]
                unvisited.difference_update(touching)
                part += touching
            yield part


@dataclass(frozen=True)
class Motion:
    """A rotation or reflection: new axis i is old axis `axes[i]`, reversed where `signs[i]` is -1."""

    axes: Cell
    signs: Cell

    @property
    def is_rotation(self) -> bool:
        """Each swap of two axes and each reversed axis is a reflection, and two reflections cancel."""
        swaps = sum(first > second for first, second in combinations(self.axes, 2))
        return (swaps + self.signs.count(-1)) % 2 == 0

    @property
    def keeps_up(self) -> bool:
        return self.axes[2] == 2 and self.signs[2] == 1

    def after(self, first: "Motion") -> "Motion":
        """The motion that does `first` and then this one."""
        a, b, c = (sign * first.signs[axis] for axis, sign in zip(self.axes, self.signs, strict=True))
        return Motion(self.move_size(first.axes), (a, b, c))

    def move_size(self, size: Cell) -> Cell:
        return (size[self.axes[0]], size[self.axes[1]], size[self.axes[2]])

    def move_cell(self, cell: Cell, size: Cell) -> Cell:
        """Where a cell of a box at the origin lands, when the moved box is put back at the origin."""
        (a, b, c), (sign_a, sign_b, sign_c) = self.axes, self.signs
        return (
            cell[a] if sign_a > 0 else size[a] - 1 - cell[a],
            cell[b] if sign_b > 0 else size[b] - 1 - cell[b],
            cell[c] if sign_c > 0 else size[c] - 1 - cell[c],
        )


# The identity comes first. Orientation letters in stored codes follow this order, so it is fixed.
MOTIONS = tuple(
    Motion((a, b, c), (sign_a, sign_b, sign_c))
    for a, b, c in permutations(range(3))
    for sign_a, sign_b, sign_c in product((1, -1), repeat=3)
)
IDENTITY = MOTIONS[0]
MIRROR = Motion((0, 1, 2), (-1, 1, 1))
ROTATIONS = tuple(motion for motion in MOTIONS if motion.is_rotation)
FLAT_MOTIONS = tuple(motion for motion in MOTIONS if motion.keeps_up)
FLAT_ROTATIONS = tuple(motion for motion in FLAT_MOTIONS if motion.is_rotation)


def merges(up_to: UpTo, motion: Motion) -> bool:
    """Whether the convention takes a packing and its image under the motion to be the same."""
    return motion == IDENTITY or up_to == "mirror" or (up_to == "rotation" and motion.is_rotation)
