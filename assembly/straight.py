"""An order in which the pieces of a packing go in one by one, each sliding along an axis.

The search takes the packing apart and reverses the result. Taking a piece out never traps another,
so any free piece will do and no choice needs undoing: if an order exists, this finds one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from packsat.assembly.obstacles import Sight, blockers, members
from packsat.models.errors import InputError, NoAssemblyOrderError
from packsat.models.lattice import Cell
from packsat.models.packing import Packing


@dataclass(frozen=True)
class Way:
    """A side through which a piece comes in: it lies along `axis`, at the end that `sign` gives."""

    side: str
    axis: int
    sign: int
    source: str
    heading: str

    @property
    def outward(self) -> Cell:
        x, y, z = (self.sign if axis == self.axis else 0 for axis in range(3))
        return x, y, z

    @property
    def text(self) -> str:
        return f"{self.source}, moving {self.heading}"


# The best comes first: gravity helps from above, and the front and the right are in view.
WAYS = (
    Way("top", 2, 1, "from above", "down (-z)"),
    Way("front", 1, -1, "from the front", "back (+y)"),
    Way("right", 0, 1, "from the right", "left (-x)"),
    Way("left", 0, -1, "from the left", "right (+x)"),
    Way("back", 1, 1, "from the back", "forward (-y)"),
    Way("bottom", 2, -1, "from below", "up (+z)"),
)
SIDES = tuple(way.side for way in WAYS)


@dataclass(frozen=True)
class Move:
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


def assembly_order(
    packing: Packing, open: str | None, titles: Sequence[str], sight_lines: Iterable[Sequence[int]]
) -> list[Move]:
    """A move for each piece that the puzzle does not place itself.

    The order avoids hiding a piece along `sight_lines`. If there is no order, the error uses `titles`.
    """
    pile = _Pile(packing, open)
    if stuck := pile.stuck(pile.loose):
        raise NoAssemblyOrderError(_explanation(pile, stuck, titles))
    sight = Sight(sight_lines)
    moves, remaining = [], pile.loose
    while remaining:
        moves.append(_best_last_move(pile, remaining, sight))
        remaining &= ~(1 << moves[-1].piece)
    return moves[::-1]


def already_placed(packing: Packing) -> list[int]:
    """The indices of the pieces that lie on the board from the start."""
    return [
        index
        for name, shape in packing.puzzle.placed
        for index, piece in enumerate(packing.pieces)
        if (piece.name, piece.shape.size) == (name, shape.size) and piece.cells == shape.cells
    ]


class _Pile:
    """The pieces of a packing, and what blocks each on each way out. Sets of pieces are bit masks."""

    def __init__(self, packing: Packing, open: str | None) -> None:
        self.shapes = [piece.shape for piece in packing.pieces]
        self.fixed = sum(1 << index for index in already_placed(packing))
        self.loose = ((1 << len(self.shapes)) - 1) & ~self.fixed
        # Flat pieces are laid in from above, unless `open` names another side.
        self.ways = ways_through(open)[:1] if packing.board.flat else ways_through(open)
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


def _best_last_move(pile: _Pile, remaining: int, sight: Sight) -> Move:
    present = remaining | pile.fixed

    def free_moves(way: Way) -> list[Move]:
        ahead = pile.blockers[way]
        return [Move(piece, way) for piece in members(remaining) if not ahead[piece] & present]

    def awkwardness(move: Move) -> tuple[bool, float, int, int, int, int]:
        """Among equals, the piece that is highest, then nearest, then furthest right goes in last."""
        x, y, z = pile.shapes[move.piece].origin
        hidden = sight.hidden_share(move.piece, present)
        return move.way.side == "bottom", hidden, WAYS.index(move.way), -z, y, -x

    if best := free_moves(pile.ways[0]):
        return min(best, key=awkwardness)
    # Spend a sideways move on a piece that needs one, so that the others can still go in from above.
    others = sorted((move for way in pile.ways[1:] for move in free_moves(way)), key=awkwardness)
    return next((move for move in others if pile.needs_another_way(move.piece, present)), others[0])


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
        names = (f"the placed {titles[at]}" if pile.fixed & (1 << at) else titles[at] for at in others)
        sources.setdefault(" and ".join(names), []).append(way.source)
    if len(sources) == 1 and len(pile.ways) > 1:
        return f"on every side by {next(iter(sources))}"
    return ", ".join(f"{' and '.join(sides)} by {names}" for names, sides in sources.items())
