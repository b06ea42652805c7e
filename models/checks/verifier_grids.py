"""The verifier's own geometry: turns, shifts and neighbours on each grid. No search may use it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import add

Point = tuple[int, ...]
Turning = Callable[[Point], Point]


@dataclass(frozen=True)
class Grid:
    """Repeating `upright` and `over` leads to all orientations."""

    upright: Turning  # the least turn about the upward axis
    over: Turning
    touching: tuple[tuple[Point, Point], ...]  # pairs of neighbours, from which turning leads to all others
    # From the low corner of some cells, the shift that brings them next to the origin and keeps the grid.
    # Two sets of cells end in the same place exactly if one is a translation of the other.
    homeward: Turning = lambda low: (-low[0], -low[1], -low[2])

    def neighbours(self, cell: Point) -> list[Point]:
        back = tuple(-each for each in self.homeward(cell))
        at_home = _shifted(cell, self.homeward(cell))
        return [_shifted(other, back) for first, other in self._pairs_at_home if first == at_home]

    @cached_property
    def _pairs_at_home(self) -> list[tuple[Point, Point]]:
        """Each pair of neighbours whose first cell lies next to the origin."""

        def at_home(first: Point, other: Point) -> tuple[Point, Point]:
            return _shifted(first, self.homeward(first)), _shifted(other, self.homeward(first))

        pairs = [at_home(*pair) for pair in self.touching]
        for first, other in pairs:  # the list grows as it is walked
            turned = (at_home(turn(first), turn(other)) for turn in (self.upright, self.over))
            pairs += {at_home(other, first), *turned}.difference(pairs)
        return pairs


def _shifted(cell: Point, step: Point) -> Point:
    return tuple(map(add, cell, step))


def _turn_triangle(cell: Point) -> Point:
    """Returns the triangle after a sixth of a turn, which makes each sort of strip into the next.

    A triangle is where three strips cross: its row, a strip that rises to the right, and one that falls.
    """
    x, y, z = cell
    rising, falling = (x - y) // 2, (x + y + 1) // 2
    return (rising - y - 1, falling, z)


def _tetra_octa_homeward(low: Point) -> Point:
    """Returns the shift to the origin. Neighbouring blocks are mirror images, so it goes an even number."""
    x, y, z = (each // 3 for each in low)
    return (-3 * (x - (x + y + z) % 2), -3 * y, -3 * z)


def _turn_voxel(cell: Point) -> Point:
    return (-1 - cell[1], cell[0], cell[2])


def _tip_voxel(cell: Point) -> Point:
    return (cell[0], -1 - cell[2], cell[1])


_BESIDE, _ABOVE = ((0, 0, 0), (1, 0, 0)), ((0, 0, 0), (0, 0, 1))

# By the grid's name and, for balls, their layers.
GRIDS = {
    ("square", ""): Grid(lambda p: (-p[1], p[0], p[2]), lambda p: (p[0], -p[2], p[1]), (_BESIDE,)),
    ("hexagon", ""): Grid(
        lambda p: (-p[1], p[0] + p[1], p[2]), lambda p: (p[1], p[0], -p[2]), (_BESIDE, _ABOVE)
    ),
    ("triangle", ""): Grid(
        _turn_triangle,
        lambda p: (-p[0], p[1], -p[2]),
        (_BESIDE, _ABOVE),
        lambda low: ((low[0] + low[1]) % 2 - low[0], -low[1], -low[2]),
    ),
    ("sphere", "square"): Grid(
        lambda p: (-p[1] - p[2], p[0], p[2]), lambda p: (p[1] + p[2], -p[0], p[0] - p[1]), (_BESIDE,)
    ),
    ("sphere", "triangle"): Grid(
        lambda p: (-p[0] - p[1] - p[2], p[0], p[2]), lambda p: (-p[1], p[0] + p[1] + p[2], -p[0]), (_BESIDE,)
    ),
    ("rhombic", ""): Grid(
        _turn_voxel,
        _tip_voxel,
        (((2, 1, 0), (2, 1, -1)), ((2, 1, 0), (2, 0, 1)), ((2, 1, 0), (1, 2, 0))),
        lambda low: tuple(each % 5 - each for each in low),
    ),
    ("tetra-octa", ""): Grid(
        _turn_voxel, _tip_voxel, (((2, 0, 0), (1, 1, 1)), ((2, 0, 0), (3, 0, 0))), _tetra_octa_homeward
    ),
}


def half_turn_of_plane(ball: Point) -> Point:
    """Returns the opposite ball. For balls in a plane that is half a turn, which the stack may lack."""
    return (-ball[0], -ball[1], -ball[2])


def span_space(balls: Iterable[Point]) -> bool:
    """Returns whether the balls lie in no plane, by Gaussian elimination on the steps from the first."""
    first, *others = balls
    steps = [[a - b for a, b in zip(ball, first, strict=True)] for ball in others]
    for axis in range(3):
        pivot = next((step for step in steps if step[axis]), None)
        if pivot is None:
            return False
        steps = [
            [a * pivot[axis] - b * step[axis] for a, b in zip(step, pivot, strict=True)] for step in steps
        ]
    return True
