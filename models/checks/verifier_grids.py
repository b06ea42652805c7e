"""The verifier's own geometry: how a piece turns and shifts on each grid. No search may use it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

Point = tuple[int, ...]
Turning = Callable[[Point], Point]


@dataclass(frozen=True)
class Grid:
    """Repeating `upright` and `over` leads to all orientations."""

    upright: Turning  # the least turn about the upward axis
    over: Turning
    # From the low corner of some cells, the shift that brings them next to the origin and keeps the grid.
    # Two sets of cells end in the same place exactly if one is a translation of the other.
    homeward: Turning = lambda low: (-low[0], -low[1], -low[2])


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


# By the grid's name and, for balls, their layers.
GRIDS = {
    ("square", ""): Grid(lambda p: (-p[1], p[0], p[2]), lambda p: (p[0], -p[2], p[1])),
    ("hexagon", ""): Grid(lambda p: (-p[1], p[0] + p[1], p[2]), lambda p: (p[1], p[0], -p[2])),
    ("triangle", ""): Grid(
        _turn_triangle,
        lambda p: (-p[0], p[1], -p[2]),
        lambda low: ((low[0] + low[1]) % 2 - low[0], -low[1], -low[2]),
    ),
    ("sphere", "square"): Grid(
        lambda p: (-p[1] - p[2], p[0], p[2]), lambda p: (p[1] + p[2], -p[0], p[0] - p[1])
    ),
    ("sphere", "triangle"): Grid(
        lambda p: (-p[0] - p[1] - p[2], p[0], p[2]), lambda p: (-p[1], p[0] + p[1] + p[2], -p[0])
    ),
    ("rhombic", ""): Grid(_turn_voxel, _tip_voxel, lambda low: tuple(each % 5 - each for each in low)),
    ("tetra-octa", ""): Grid(_turn_voxel, _tip_voxel, _tetra_octa_homeward),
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
