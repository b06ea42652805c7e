"""From where to look at pieces of cubes or balls, so that none of their cells is hidden.

There is no perspective, so all cells have the same outline in the picture. Points are spread over that
outline, and a cell is seen at those of its points that no nearer cell covers.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from math import cos, dist, hypot, pi, sin
from typing import NamedTuple

from packsat.decoders.geometry.meshes import SEEN_BALL_RADIUS
from packsat.decoders.geometry.vectors import cross, dot, minus, plus, rounded, scaled
from packsat.models.lattice import Vector
from packsat.models.shape import Box, Shape


class View(NamedTuple):
    """Where the reader stands, in radians: so far round to the right of the front, and so high up."""

    turn: float
    tilt: float

    @property
    def axes(self) -> tuple[Vector, Vector, Vector]:
        """Returns the directions in space that point right, up and towards the reader."""
        right = (cos(self.turn), sin(self.turn), 0)
        towards = (sin(self.turn) * cos(self.tilt), -cos(self.turn) * cos(self.tilt), sin(self.tilt))
        return right, cross(towards, right), towards


USUAL_VIEW = View(0.5, 0.55)

# These keep the front in front. Those nearest to the usual view come first.
_FRONT_VIEWS = sorted(
    (View(*angles) for angles in product((0.5, 0.3, 0.75, 1.0, -0.3, -0.5, -0.75), (0.55, 0.35, 0.75, 0.9))),
    key=lambda view: dist(view, USUAL_VIEW),
)
_SECOND_VIEWS = [
    *(View(pi - turn, tilt) for turn, tilt in _FRONT_VIEWS),
    *(View(turn, -tilt) for turn, tilt in _FRONT_VIEWS),
]
# The share of a cell's outline that is enough to notice it, and the share that leaves no doubt.
# Enough of a cube is about one whole face.
_SHARES_OF_A_CUBE, _SHARES_OF_A_BALL = (0.25, 0.4), (0.6, 0.75)
_MOST_CELLS = 60  # the work grows with their square, and a larger piece is not known by single cells
_POINTS_PER_UNIT = 7


def views_of(shapes: Sequence[Shape]) -> tuple[View, View | None]:
    """Returns a view from the front that shows every cell, and is as near to the usual one as can be.

    If no such view leaves them beyond doubt, it also returns one from behind or below.
    """
    if sum(shape.volume for shape in shapes) > _MOST_CELLS or all(isinstance(it, Box) for it in shapes):
        return USUAL_VIEW, None
    centres = [shape.lattice.position(cell) for shape in shapes for cell in shape.cells]
    return _views(tuple(rounded(minus(at, centres[0])) for at in centres), shapes[0].lattice.has_balls)


@lru_cache(maxsize=1024)
def _views(centres: tuple[Vector, ...], are_balls: bool) -> tuple[View, View | None]:
    enough, plenty = _SHARES_OF_A_BALL if are_balls else _SHARES_OF_A_CUBE

    def seen_share(centre: Vector, view: View) -> float:
        covered = 0
        for other in centres:
            covered |= _covered_points(view, minus(other, centre), are_balls)
        return 1 - covered.bit_count() / len(_points(view, are_balls))

    def first_view_with(share: float) -> View | None:
        return next((it for it in _FRONT_VIEWS if all(seen_share(at, it) >= share for at in centres)), None)

    unclear = [centre for centre in centres if seen_share(centre, USUAL_VIEW) < enough]
    if view := first_view_with(plenty) if unclear else USUAL_VIEW:
        return view, None
    second = max(_SECOND_VIEWS, key=lambda view: sum(min(seen_share(at, view), plenty) for at in unclear))
    return first_view_with(enough) or USUAL_VIEW, second


@lru_cache(maxsize=1 << 16)
def _covered_points(view: View, offset: Vector, are_balls: bool) -> int:
    """Returns a bit for each point of a cell that another cell, which lies at this offset, covers."""
    towards = view.axes[2]
    if dot(offset, towards) <= 0 or not _is_in_outline(scaled(offset, 0.5), towards, are_balls):
        return 0
    points = enumerate(_points(view, are_balls))
    return sum(1 << at for at, point in points if _is_in_outline(minus(point, offset), towards, are_balls))


@cache
def _points(view: View, are_balls: bool) -> list[Vector]:
    """Returns points that are spread evenly over the outline of the cell at the origin."""
    right, up, towards = view.axes
    steps = [(at + 0.5) / _POINTS_PER_UNIT for at in range(-_POINTS_PER_UNIT, _POINTS_PER_UNIT)]
    points = (plus(scaled(right, across), up, high) for across, high in product(steps, steps))
    return [point for point in points if _is_in_outline(point, towards, are_balls)]


def _is_in_outline(point: Vector, towards: Vector, are_balls: bool) -> bool:
    """Returns whether the line of sight through the point meets the cell at the origin."""
    sideways = cross(point, towards)
    if are_balls:
        return hypot(*sideways) <= SEEN_BALL_RADIUS
    # A cube's outline is a hexagon, with a pair of sides for each axis.
    return all(2 * abs(sideways[at]) <= abs(towards[at - 1]) + abs(towards[at - 2]) for at in range(3))
