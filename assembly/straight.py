"""An order in which the pieces of a packing go in one by one, each sliding along an axis.

The search takes the packing apart and reverses the result. Taking a piece out never traps another,
so any free piece will do and no choice needs undoing: if an order exists, this finds one.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod
from typing import NamedTuple

from packsat.assembly.blocking import blockers
from packsat.assembly.comfort import most_comfortable
from packsat.assembly.sight import Sight
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.errors import InputError
from packsat.models.grids import SIDES
from packsat.models.lattice import Cell
from packsat.models.packing import Move, Packing
from packsat.models.shape import Shape, shape_of, without_colours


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


def ways_through(open: str | None) -> Sequence[Way]:
    """Returns the ways into a box that is open at this side only, or all six for None."""
    if open is not None and open not in SIDES:
        raise InputError(f"`open` must be one of {', '.join(SIDES)}, not {open!r}")
    return [way for way in WAYS if open in (None, way.side)]


def has_order(packing: Packing, open: str | None = None) -> bool:
    pile = _Pile(packing, open)
    return not pile.stuck(pile.loose)


def why_no_order(packing: Packing, open: str | None, titles: Sequence[str]) -> str:
    """Returns a message that says which pieces block each other, or "" if there is an order."""
    pile = _Pile(packing, open)
    stuck = pile.stuck(pile.loose)
    return _explanation(pile, stuck, titles) if stuck else ""


def straight_moves(
    packing: Packing, open: str | None = None, budget: Budget = NO_LIMIT
) -> tuple[Move, ...] | None:
    """Returns an assembly order backwards, as removals of single pieces, or None if there is none."""
    pile = _Pile(packing, open)
    if pile.stuck(pile.loose):
        return None
    sight = Sight(packing)
    must_precede = {at: pile.blockers[way][at] for at, way in budget.each(_last_to_first(pile, sight))}
    order = most_comfortable(list(must_precede)[::-1], must_precede, pile.fixed, pile.shapes, sight)
    moves = tuple(pile.removals(order))
    return moves if pile.fixed else moves[:-1]  # the last piece has nothing left to be removed from


def already_placed(packing: Packing) -> list[int]:
    """Returns the indices of the pieces that are on the board from the start: placed, then given ones."""
    placed = [
        index
        for name, shape in packing.puzzle.placed
        for index, piece in enumerate(packing.pieces)
        if piece.name == name and without_colours(piece.shape) == without_colours(shape)
    ]
    return list(dict.fromkeys([*placed, *packing.given]))


@lru_cache(maxsize=8)
def walls_of(board: Board) -> Shape | None:
    """Returns the walls around a board with an opening as one shape, or None if it has no walls."""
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
        self.blocked = {way: by_axis[way.axis][-way.sign] for way in self.ways}  # those that each one blocks

    def stuck(self, pieces: int) -> int:
        """Returns the pieces that remain when free ones are taken out for as long as there are any."""
        before = None
        while pieces != before:
            before = pieces
            for piece in _members(before):
                if not all(ahead[piece] & (pieces | self.fixed) for ahead in self.blockers.values()):
                    pieces &= ~(1 << piece)
        return pieces

    def removals(self, order: Sequence[int]) -> Iterator[Move]:
        """Yields the moves that undo an assembly order. Each piece leaves by the best way that is free."""
        present = self.loose | self.fixed
        for piece in reversed(order):
            way = next(way for way in self.ways if not self.blockers[way][piece] & present)
            yield Move((piece,), way.outward, remove=True)
            present &= ~(1 << piece)

    def needs_another_way(self, piece: int, present: int) -> bool:
        """Returns whether its blockers on the best way, and theirs, include a fixed piece or itself."""
        ahead = self.blockers[self.ways[0]]
        reached = frontier = ahead[piece] & present
        while frontier and not reached & (1 << piece):
            further = 0
            for other in _members(frontier):
                further |= ahead[other] & present
            frontier = further & ~reached
            reached |= further
        return bool(reached & ((1 << piece) | self.fixed))


class _Choice(NamedTuple):
    """A piece that is free along a way. Choices compare by these fields, and the least goes in last."""

    is_from_below: bool
    hidden_share: float
    way: int  # an index into WAYS
    place: tuple[int, int, int]  # the highest is the least, then the nearest, then the furthest right
    piece: int


class _Choices:
    """The choices along some ways, while the pile shrinks.

    Only the pieces behind one that has left are looked at again, which keeps thousands of pieces quick.
    """

    def __init__(self, pile: _Pile, sight: Sight, ways: Sequence[Way]) -> None:
        self._pile, self._sight = pile, sight
        self._ways = [(way, pile.blockers[way]) for way in ways]
        self._sorted: list[_Choice] = []
        self._of_piece: dict[int, list[_Choice]] = {}
        self._stale = pile.loose

    def best_first(self, present: int) -> Sequence[_Choice]:
        for piece in _members(self._stale & present & self._pile.loose):
            self._withdraw(piece)
            self._of_piece[piece] = [
                self._choice(piece, way, present) for way, ahead in self._ways if not ahead[piece] & present
            ]
            for choice in self._of_piece[piece]:
                insort(self._sorted, choice)
        self._stale = 0
        return self._sorted

    def take_out(self, piece: int) -> None:
        self._withdraw(piece)
        self._stale |= self._sight.hidden_by(piece)
        for way, _ in self._ways:
            self._stale |= self._pile.blocked[way][piece]

    def _withdraw(self, piece: int) -> None:
        for choice in self._of_piece.pop(piece, ()):
            del self._sorted[bisect_left(self._sorted, choice)]

    def _choice(self, piece: int, way: Way, present: int) -> _Choice:
        x, y, z = self._pile.shapes[piece].origin
        hidden = self._sight.hidden_share(piece, present)
        return _Choice(way.side == "bottom", hidden, WAYS.index(way), (-z, y, -x), piece)


def _last_to_first(pile: _Pile, sight: Sight) -> Iterator[tuple[int, Way]]:
    """Yields each piece with its way in, last first. The most visible free piece goes in last."""
    best_way, other_ways = _Choices(pile, sight, pile.ways[:1]), _Choices(pile, sight, pile.ways[1:])
    present = pile.loose | pile.fixed
    while present & pile.loose:
        if choices := best_way.best_first(present):
            last = choices[0]
        else:
            # Spend a sideways slide on a piece that needs one, so that the others can still go in from above.
            choices = other_ways.best_first(present)
            last = next((each for each in choices if pile.needs_another_way(each.piece, present)), choices[0])
        yield last.piece, WAYS[last.way]
        present &= ~(1 << last.piece)
        best_way.take_out(last.piece)
        other_ways.take_out(last.piece)


def _explanation(pile: _Pile, stuck: int, titles: Sequence[str]) -> str:
    """Returns a message that names a minimal set of pieces with no order, and what blocks each."""
    for piece in _members(stuck):
        if stuck & (1 << piece):  # leave the piece out if others are stuck without it
            stuck = pile.stuck(stuck & ~(1 << piece)) or stuck
    only = f" through the {pile.ways[0].side}" if len(pile.ways) == 1 else ""
    reasons = (
        f"{titles[piece]} is blocked {_how_blocked(pile, piece, stuck, titles)}" for piece in _members(stuck)
    )
    return f"no assembly order{only}: {'; '.join(reasons)}"


def _how_blocked(pile: _Pile, piece: int, stuck: int, titles: Sequence[str]) -> str:
    """Returns words such as "from above by A, from the left and from the right by B"."""
    sources: dict[str, list[str]] = {}
    for way, ahead in pile.blockers.items():
        others = _members(ahead[piece] & (stuck | pile.fixed))
        names = (_obstacle_name(pile, other, titles) for other in others)
        sources.setdefault(" and ".join(names), []).append(way.source)
    if len(sources) == 1 and len(pile.ways) > 1:
        return f"on every side by {next(iter(sources))}"
    return ", ".join(f"{' and '.join(sides)} by {names}" for names, sides in sources.items())


def _obstacle_name(pile: _Pile, obstacle: int, titles: Sequence[str]) -> str:
    if obstacle == len(titles):
        return "the walls"
    return f"the placed {titles[obstacle]}" if pile.fixed & (1 << obstacle) else titles[obstacle]


def _members(pieces: int) -> Iterator[int]:
    """Yields the positions of the set bits."""
    while pieces:
        lowest_bit = pieces & -pieces
        yield lowest_bit.bit_length() - 1
        pieces ^= lowest_bit
