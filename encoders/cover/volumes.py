"""What the volumes alone say about how often each kind is used, and how many cells stay empty."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import gcd

from packsat.encoders.cover.sums import sums_up_to
from packsat.models.board import Board
from packsat.models.puzzle import Puzzle


@dataclass(frozen=True)
class Use:
    """A kind of this volume is used from `least` to `most` times."""

    volume: int
    least: int
    most: int


def free_volume(puzzle: Puzzle, board: Board) -> int:
    return board.shape.volume - sum(shape.volume for _, shape in puzzle.placed)


def declared_uses(puzzle: Puzzle, board: Board) -> list[Use]:
    """The bounds of each kind as the puzzle states them, and last those of the gaps."""
    room = free_volume(puzzle, board)
    uses = [
        Use(kind.volume, kind.least, max(kind.least, room // kind.volume) if kind.most is None else kind.most)
        for kind in puzzle.kinds
    ]
    return [*uses, Use(1, 0, min(board.most_gaps, room))]


def tightened(uses: list[Use], room: int) -> list[Use] | None:
    """Narrower bounds that lose no packing, or None if the volumes cannot add up to the room."""
    for _ in range(8):  # nearly always settled in two rounds; more would only narrow further
        excess = sum(use.most * use.volume for use in uses) - room
        slack = room - sum(use.least * use.volume for use in uses)
        if excess < 0 or slack < 0:
            return None
        narrower = [
            replace(
                use,
                least=max(use.least, use.most - excess // use.volume),
                most=min(use.most, use.least + slack // use.volume),
            )
            for use in uses
        ]
        if any(use.least > use.most for use in narrower):
            return None
        if narrower == uses:
            break
        uses = narrower
    return uses


def most_volume(uses: Sequence[Use], room: int) -> int:
    """An upper bound on the volume that copies can fill. The needed copies must fit the room."""
    needed = sum(use.least * use.volume for use in uses)
    spare = [use for use in uses if use.most > use.least]
    step = gcd(*(use.volume for use in spare)) or 1
    limit = min(room - needed, sum((use.most - use.least) * use.volume for use in spare)) // step
    sums = sums_up_to(limit, [([use.volume // step], use.most - use.least) for use in spare])
    return needed + step * (limit if sums is None else sums.largest)


def most_copies(uses: Sequence[Use], room: int) -> int:
    """An upper bound on the number of copies in the room."""
    copies = 0
    for use in sorted(uses, key=lambda use: use.volume):
        taken = min(use.most, room // use.volume)
        copies, room = copies + taken, room - taken * use.volume
    return copies
