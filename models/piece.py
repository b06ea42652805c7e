"""One entry of a puzzle's list of pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Literal

from packsat.models import limits
from packsat.models.lattice import IDENTITY, Cell, Motion
from packsat.models.shape import Box, Shape, listed_cells, rotations_of, shape_of

Turn = Literal["any", "upright", "none"]


@dataclass(frozen=True)
class Piece:
    """A shape that is used from `least` to `most` times (None: no limit), or lies `at` given cells or a box.

    Pieces of one `group` need not come apart from each other.
    """

    shape: Shape
    name: str = ""
    least: int = 1
    most: int | None = 1
    turn: Turn = "any"
    at: frozenset[Cell] | Box | None = None
    distinct: bool = False
    group: str = ""

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Returns the cells as drawn, moved to the origin. Balls are in the board's sort of layers."""
        return listed_cells(self.shape)

    @cached_property
    def place(self) -> Shape | None:
        """Returns the cells of `at` as a shape without colours, or None if the piece is not placed."""
        if self.at is None or isinstance(self.at, Box):
            return self.at
        return shape_of(self.at, lattice=self.shape.lattice)

    def orientations(self, flat: bool) -> tuple[Shape, ...]:
        """Returns the different ways it may lie, each at the origin, starting with the one that is drawn."""
        return _orientations(self.shape, self.turn, flat)


@lru_cache(maxsize=limits.CACHED_SHAPES)
def _orientations(shape: Shape, turn: Turn, flat: bool) -> tuple[Shape, ...]:
    turns = _turns_of_boxes(turn) if isinstance(shape, Box) else _turns(shape, turn)
    motions = [motion for motion in turns if not flat or motion.move_size(shape.size)[2] == 1]
    return tuple(dict.fromkeys(shape.moved(motion) for motion in motions))


@cache
def _turns_of_boxes(turn: Turn) -> list[Motion]:
    """Returns the first turn for each order of a box's sides. The other turns give nothing new."""
    box = Box((1, 2, 3))
    firsts: dict[Box, Motion] = {}
    for motion in _turns(box, turn):
        firsts.setdefault(box.moved(motion), motion)
    return list(firsts.values())


def _turns(shape: Shape, turn: Turn) -> Sequence[Motion]:
    if turn == "none":
        return [IDENTITY]
    rotations = rotations_of(shape)
    return rotations if turn == "any" else [motion for motion in rotations if motion.keeps_up]
