"""Whether a hand can put in the pieces of a pile of balls, though not all of them go straight down.

The pile is taken apart. A piece is free if it can be tilted about one of its balls, and then be lifted away
along a straight line. Taking a piece out never traps another, so any free piece will do. Only some axes,
angles and lines are tried, so a failure proves nothing.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from packsat.assembly.straight import already_placed
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.lattice import Lattice
from packsat.models.packing import Packing, PlacedPiece

_Points = NDArray[np.float64]

_ANGLES = np.radians(np.arange(5, 91, 5))
_PLAY = 0.005  # how far two balls of diameter 1 may overlap at one of the angles; between those, up to 0.02
_LEAST_SQUARE = (1 - _PLAY) ** 2
_LONGEST_STEP = 2.5  # the directions are those from a ball to the others within this distance


def can_be_tilted_in(packing: Packing, budget: Budget) -> bool:
    """Returns whether each loose piece can go in by one straight slide from above, and then one tilt."""
    pile, fixed = Pile(packing.pieces, packing.board), already_placed(packing)
    loose = sorted(set(range(len(packing.pieces))).difference(fixed), key=pile.height, reverse=True)
    while free := next(([at] for at in budget.each(loose) if pile.can_leave(at, [*fixed, *loose])), None):
        loose.remove(*free)
    return not loose


class Pile:
    """Pieces of balls, known by their position in the list."""

    def __init__(self, pieces: Sequence[PlacedPiece], board: Board) -> None:
        lattice = board.shape.lattice
        self._balls = [np.array(list(map(lattice.position, piece.cells))) for piece in pieces]
        self._floor = min(lattice.position(cell)[2] for cell in board.shape.cells)
        self._directions = _directions(lattice)
        self._upward = self._directions[self._directions[:, 2] > 0.1]

    def height(self, piece: int) -> float:
        return float(self._balls[piece][:, 2].max())

    def can_leave(self, piece: int, lying: Iterable[int]) -> bool:
        """Returns whether it is free. It tries all pivots and axes at once, at ever larger angles."""
        balls = self._balls[piece]
        others = np.vstack([np.empty((0, 3)), *(self._balls[at] for at in lying if at != piece)])
        if self._can_be_lifted(balls[None], others):
            return True
        pivots = np.repeat(balls, len(self._directions), axis=0)[:, None]
        axes = np.tile(self._directions, (len(balls), 1))[:, None]
        along = axes * (axes * (balls - pivots)).sum(axis=2, keepdims=True)
        # In each pose, each ball goes round a circle. These are its centre, and two radii at a right angle.
        circles = np.array([pivots + along, balls - pivots - along, np.cross(axes, balls - pivots)])
        for angle in _ANGLES:
            poses = circles[0] + circles[1] * np.cos(angle) + circles[2] * np.sin(angle)
            is_clear = _squared_distances(poses, others).min(axis=(1, 2)) > _LEAST_SQUARE
            is_clear &= poses[:, :, 2].min(axis=1) > self._floor - _PLAY
            if not is_clear.any():
                break
            if self._can_be_lifted(poses[is_clear], others):
                return True
            circles = circles[:, is_clear]
        return False

    def _can_be_lifted(self, poses: _Points, others: _Points) -> bool:
        """Returns whether in some pose the balls can slide away upwards, past all the others."""
        squares = _squared_distances(poses, others)
        for direction in self._upward:
            ahead = others @ direction - (poses @ direction)[..., None]
            if not ((ahead > 0) & (squares - ahead**2 < _LEAST_SQUARE)).any(axis=(1, 2)).all():
                return True
        return False


def _squared_distances(poses: _Points, others: _Points) -> _Points:
    """Returns them from each ball in each pose to each of the others."""
    squares: _Points = (poses**2).sum(axis=2)[..., None] + (others**2).sum(axis=1) - 2 * poses @ others.T
    return squares


@cache
def _directions(lattice: Lattice) -> _Points:
    steps = np.array(
        [lattice.position((x, y, z)) for x, y, z in product(range(-2, 3), repeat=3) if x or y or z]
    )
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    return np.unique((steps / lengths)[lengths[:, 0] < _LONGEST_STEP].round(9), axis=0)
