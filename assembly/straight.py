"""An order in which the pieces of a packing go in one by one, each sliding along an axis.

The search takes the packing apart and reverses the result. Taking a piece out never traps another,
so any free piece will do and no choice needs undoing: if an order exists, this finds one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod

from packsat.assembly.obstacles import blockers, members
from packsat.assembly.sight import Sight
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.lattice import SIDES, Cell
from packsat.models.packing import Move, Packing
from packsat.models.shape import Shape, shape_of


@dataclass(frozen=True)
class Way:
    """A side through which a piece comes in, and the words for that."""

    side: str
    source: str
    heading: str

    @property
    def axis(self) -> int:
        return SIDES[self.side][0]

    @property
    def sign(self) -> int:
        return SIDES[self.side][1]

    @property
    def outward(self) -> Cell:
        x, y, z = (self.sign if axis == self.axis else 0 for axis in range(3))
        return x, y, z

    @property
    def text(self) -> str:
        return f"{self.source}, moving {self.heading}"


# The best comes first: gravity helps from above, and the front and the right are in view.
WAYS = (
    Way("top", "from above", "down (-z)"),
    Way("front", "from the front", "back (+y)"),
    Way("right", "from the right", "left (-x)"),
    Way("left", "from the left", "right (+x)"),
    Way("back", "from the back", "forward (-y)"),
    Way("bottom", "from below", "up (+z)"),
)


@dataclass(frozen=True)
class _Insertion:
    """One piece goes to its place by one straight slide."""

    piece: int  # an index into the packing's pieces
    way: Way


def ways_through(open: str | None) -> Sequence[Way]:
    """The ways into a box that is open at this side only. None allows all."""
    if open is not None and open not in SIDES:
        raise InputError(f"--open must be one of {', '.join(SIDES)}, not {open!r}")
    return [way for way in WAYS if open in (None, way.side)]


def has_order(packing: Packing, open: str | None = None) -> bool:
    pile = _Pile(packing, open)
    return not pile.stuck(pile.loose)


def why_no_order(packing: Packing, open: str | None, titles: Sequence[str]) -> str:
    """Which pieces block each other, by their `titles`. Empty if there is an order."""
    pile = _Pile(packing, open)
    stuck = pile.stuck(pile.loose)
    return _explanation(pile, stuck, titles) if stuck else ""


def straight_moves(packing: Packing, open: str | None = None) -> tuple[Move, ...] | None:
    """The assembly order backwards, as removals of single pieces. None if there is no such order."""
    pile = _Pile(packing, open)
    if pile.stuck(pile.loose):
        return None
    order = _last_to_first(pile, Sight(packing))
    if not pile.fixed:  # the last piece has nothing left to be removed from
        order = order[:-1]
    return tuple(Move((each.piece,), each.way.outward, remove=True) for each in order)


def already_placed(packing: Packing) -> list[int]:
    """The indices of the pieces that lie on the board from the start: placed ones, then given ones."""
    placed = [
        index
        for name, shape in packing.puzzle.placed
        for index, piece in enumerate(packing.pieces)
        if (piece.name, piece.shape.size) == (name, shape.size) and piece.cells == shape.cells
    ]
    return list(dict.fromkeys([*placed, *packing.given]))


@lru_cache(maxsize=8)
def walls_of(board: Board) -> Shape | None:
    """The real box around a board with an opening, as one shape."""
    if board.opening is None:
        return None
    outer_volume = prod(side + 2 for side in board.shape.size)
    limits.require_within(outer_volume, limits.CELLS, "cells in a box with an opening")
    return shape_of(board.walls) if board.walls else None


class _Pile:
    """The pieces of a packing, and what blocks each on each way out. Sets of pieces are bit masks."""

    def __init__(self, packing: Packing, open: str | None) -> None:
        self.shapes = [piece.shape for piece in packing.pieces]
        self.fixed = sum(1 << index for index in already_placed(packing))
        self.loose = ((1 << len(self.shapes)) - 1) & ~self.fixed
        self.ways = ways_through(open)
        if packing.board.opening is not None and (walls := walls_of(packing.board)):
            self.fixed |= 1 << len(self.shapes)  # the walls come after the pieces
            self.shapes.append(walls)
        elif packing.board.flat:  # flat pieces are laid in from above, unless `open` names another side
            self.ways = self.ways[:1]
        by_axis = {axis: blockers(self.shapes, axis) for axis in {way.axis for way in self.ways}}
        self.blockers = {way: by_axis[way.axis][way.sign] for way in self.ways}

    def stuck(self, pieces: int) -> int:
        """What is left of these pieces after taking out free ones for as long as there are any."""
        before = None
        while pieces != before:
            before = pieces
            for piece in members(before):
                if not all(ahead[piece] & (pieces | self.fixed) for ahead in self.blockers.values()):
                    pieces &= ~(1 << piece)
        return pieces

    def needs_another_way(self, piece: int, present: int) -> bool:
        """Whether the chain of its blockers on the best way leads to a fixed piece, or back to itself."""
        ahead = self.blockers[self.ways[0]]
        reached = frontier = ahead[piece] & present
        while frontier and not reached & (1 << piece):
            further = 0
            for other in members(frontier):
                further |= ahead[other] & present
            frontier = further & ~reached
            reached |= further
        return bool(reached & ((1 << piece) | self.fixed))


def _last_to_first(pile: _Pile, sight: Sight) -> list[_Insertion]:
    """The order avoids putting a piece in where it cannot be seen."""
    order, remaining = [], pile.loose
    while remaining:
        order.append(_best_last(pile, remaining, sight))
        remaining &= ~(1 << order[-1].piece)
    return order


def _best_last(pile: _Pile, remaining: int, sight: Sight) -> _Insertion:
    present = remaining | pile.fixed

    def free_along(way: Way) -> list[_Insertion]:
        ahead = pile.blockers[way]
        return [_Insertion(piece, way) for piece in members(remaining) if not ahead[piece] & present]

    def awkwardness(last: _Insertion) -> tuple[bool, float, int, int, int, int]:
        """Among equals, the piece that is highest, then nearest, then furthest right goes in last."""
        x, y, z = pile.shapes[last.piece].origin
        hidden = sight.hidden_share(last.piece, present)
        return last.way.side == "bottom", hidden, WAYS.index(last.way), -z, y, -x

    if best := free_along(pile.ways[0]):
        return min(best, key=awkwardness)
    # Spend a sideways slide on a piece that needs one, so that the others can still go in from above.
    others = sorted((last for way in pile.ways[1:] for last in free_along(way)), key=awkwardness)
    return next((last for last in others if pile.needs_another_way(last.piece, present)), others[0])


def _explanation(pile: _Pile, stuck: int, titles: Sequence[str]) -> str:
    """Names a minimal set of pieces that cannot be put together, and what stops each."""
    for piece in members(stuck):
        if stuck & (1 << piece):  # leave the piece out if others are stuck without it
            stuck = pile.stuck(stuck & ~(1 << piece)) or stuck
    only = f" through the {pile.ways[0].side}" if len(pile.ways) == 1 else ""
    reasons = (
        f"{titles[piece]} is blocked {_how_blocked(pile, piece, stuck, titles)}" for piece in members(stuck)
    )
    return f"no assembly order{only}: {'; '.join(reasons)}"


def _how_blocked(pile: _Pile, piece: int, stuck: int, titles: Sequence[str]) -> str:
    """Such as "from above by A, from the left and from the right by B"."""
    sources: dict[str, list[str]] = {}
    for way, ahead in pile.blockers.items():
        others = members(ahead[piece] & (stuck | pile.fixed))
        names = (_obstacle_name(pile, other, titles) for other in others)
        sources.setdefault(" and ".join(names), []).append(way.source)
    if len(sources) == 1 and len(pile.ways) > 1:
        return f"on every side by {next(iter(sources))}"
    return ", ".join(f"{' and '.join(sides)} by {names}" for names, sides in sources.items())


def _obstacle_name(pile: _Pile, obstacle: int, titles: Sequence[str]) -> str:
    if obstacle == len(titles):
        return "the walls"
    return f"the placed {titles[obstacle]}" if pile.fixed & (1 << obstacle) else titles[obstacle]
