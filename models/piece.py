"""One entry of a puzzle's list of pieces."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from packsat.models.lattice import FLAT_ROTATIONS, IDENTITY, ROTATIONS, Cell
from packsat.models.shape import Shape

Turn = Literal["any", "upright", "none"]

_TURNS = {"any": ROTATIONS, "upright": FLAT_ROTATIONS, "none": (IDENTITY,)}


@dataclass(frozen=True)
class Piece:
    """A shape that is used from `least` to `most` times (None: no limit), or lies `at` given cells.

    Pieces of one `group` need not come apart from each other.
    """

    shape: Shape
    name: str = ""
    least: int = 1
    most: int | None = 1
    turn: Turn = "any"
    at: frozenset[Cell] | None = None
    distinct: bool = False
    group: str = ""

    def orientations(self, flat: bool) -> tuple[Shape, ...]:
        """The different ways it may lie, each at the origin, starting with the one that is drawn."""
        return _orientations(self.shape, self.turn, flat)


@lru_cache(maxsize=4096)
def _orientations(shape: Shape, turn: Turn, flat: bool) -> tuple[Shape, ...]:
    motions = [motion for motion in _TURNS[turn] if not flat or motion.move_size(shape.size)[2] == 1]
    return tuple(dict.fromkeys(shape.moved(motion) for motion in motions))
