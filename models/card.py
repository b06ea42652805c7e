"""A challenge card: a start position with exactly one completion, and how hard that is to find."""

from bisect import bisect
from dataclasses import dataclass, field

from packsat.models.packing import Packing
from packsat.models.piece import Piece

TIERS = ("starter", "easy", "medium", "hard", "expert")
_LEAST_DIFFICULTIES = (0, 3, 10, 40, 160)  # of each tier

NOT_TESTED = "The difficulty counts a solver's guesses. It was not tested on people."
HOLD = "Hold the pieces that have nothing under them."


@dataclass(frozen=True)
class Card:
    """`difficulty` is the number of options that a solver must try where it has a choice.

    `pieces_left` are the puzzle's entries less the copies on the card, so they do not tell which are spare.
    """

    position: Packing = field(repr=False)
    solution: Packing = field(repr=False)
    pieces_left: tuple[Piece, ...] = field(repr=False)
    difficulty: int
    must_be_held: bool = False  # some piece of the position hangs in the air

    @property
    def tier(self) -> str:
        return TIERS[bisect(_LEAST_DIFFICULTIES, self.difficulty) - 1]

    def _repr_svg_(self) -> str | None:
        return self.position._repr_svg_()
