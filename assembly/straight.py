"""An order in which the pieces of a packing go in one by one, each sliding along an axis.

The search takes the packing apart and reverses the result. Taking a piece out never traps another,
so any free piece will do and no choice needs undoing: if an order exists, this finds one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from packsat.assembly.obstacles import Sight, blockers, members
from packsat.decoders.drawing.captions import piece_titles
from packsat.models.errors import InputError, NoAssemblyOrderError
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.shape import Shape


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
        x, y, z = (self.sign * (axis == self.axis) for axis in range(3))
        return x, y, z

    @property
    def text(self) -> str:
        return f"{self.source}, moving {self.heading} ({'-' if self.sign > 0 else '+'}{'xyz'[self.axis]})"


# The best comes first: gravity helps from above, and the front and the right are in view.
WAYS = (
    Way("top", 2, 1, "from above", "down"),
    Way("front", 1, -1, "from the front", "back"),
    Way("right", 0, 1, "from the right", "left"),
    Way("left", 0, -1, "from the left", "right"),
    Way("back", 1, 1, "from the back", "forward"),
    Way("bottom", 2, -1, "from below", "up"),
)
SIDES = tuple(way.side for way in WAYS)


@dataclass(frozen=True)
class Step:
    piece: int  # an index into the packing's pieces
    way: Way


def has_order(packing: Packing, open: str | None = None) -> bool:
    pile = _Pile(packing, open)
    return not pile.stuck(pile.loose)


def assembly_order(packing: Packing, open: str | None = None) -> list[Step]:
    """The steps for all pieces but those that the puzzle places. `open` names the only side to use."""
    pile = _Pile(packing, open)
    if stuck := pile.stuck(pile.loose):
        raise NoAssemblyOrderError(_explanation(pile, stuck, piece_titles(packing)))
    sight = Sight(pile.shapes)
    steps, left = [], pile.loose
    while left:
        steps.append(_best_last_step(pile, left, sight))
        left &= ~(1 << steps[-1].piece)
    return steps[::-1]


def already_placed(packing: Packing) -> list[int]:
    """The indices of the pieces that lie on the board from the start."""
    return [
        index
        for name, shape in packing.puzzle.placed
        for index, piece in enumerate(packing.pieces)
        if (piece.name, piece.shape.size) == (name, shape.size) and piece.cells == shape.cells
    ]


def ways_through(open: str | None) -> Sequence[Way]:
    if open is not None and open not in SIDES:
        raise InputError(f"--open must be one of {', '.join(SIDES)}, not {open!r}")
    return [way for way in WAYS if open in (None, way.side)]


class _Pile:
    """The pieces of a packing, and what blocks each on each way out. Sets of pieces are bit masks."""

    def __init__(self, packing: Packing, open: str | None) -> None:
        self.shapes: list[Shape] = [piece.shape for piece in packing.pieces]
        self.fixed = sum(1 << index for index in already_placed(packing))
        self.loose = (1 << len(self.shapes)) - 1 & ~self.fixed
        self.ways = ways_through(open)[: 1 if packing.board.flat else None]
        by_axis = {axis: blockers(self.shapes, axis) for axis in {way.axis for way in self.ways}}
        self.blockers = [by_axis[way.axis][way.sign] for way in self.ways]

    def stuck(self, pieces: int) -> int:
        """Those of the pieces that stay when all that can come out have."""
        before = None
        while pieces != before:
            before = pieces
            for piece in members(before):
                if not all(ahead[piece] & (pieces | self.fixed) for ahead in self.blockers):
                    pieces &= ~(1 << piece)
        return pieces

    def is_knotted(self, piece: int, present: int) -> bool:
        """Whether the piece could never leave the best way, however many others did."""
        reached = frontier = self.blockers[0][piece] & present
        while frontier and not reached >> piece & 1:
            further = 0
            for other in members(frontier):
                further |= self.blockers[0][other] & present
            frontier = further & ~reached
            reached |= further
        return bool(reached & (1 << piece | self.fixed))


def _best_last_step(pile: _Pile, left: int, sight: Sight) -> Step:
    present = left | pile.fixed

    def free(way: int) -> list[Step]:
        pieces = [piece for piece in members(left) if not pile.blockers[way][piece] & present]
        return [Step(piece, pile.ways[way]) for piece in pieces]

    def awkwardness(step: Step) -> tuple[bool, float, int, int, int, int]:
        x, y, z = pile.shapes[step.piece].origin
        hidden = sight.hidden_share(step.piece, present)
        return step.way.side == "bottom", hidden, WAYS.index(step.way), -z, y, -x

    if best := free(0):
        return min(best, key=awkwardness)
    # Spend a sideways move on a piece that needs one, so that the others can still go in from above.
    others = sorted((step for way in range(1, len(pile.ways)) for step in free(way)), key=awkwardness)
    return next((step for step in others if pile.is_knotted(step.piece, present)), others[0])


def _explanation(pile: _Pile, stuck: int, titles: Sequence[str]) -> str:
    """Names a least set of pieces that cannot be put together, and what stops each."""
    for piece in members(stuck):
        if stuck >> piece & 1:
            stuck = pile.stuck(stuck & ~(1 << piece)) or stuck
    only = f" through the {pile.ways[0].side}" if len(pile.ways) == 1 else ""
    reasons = (
        f"{titles[piece]} is blocked {_blocked(pile, piece, stuck, titles)}" for piece in members(stuck)
    )
    return f"no assembly order{only}: {'; '.join(reasons)}"


def _blocked(pile: _Pile, piece: int, stuck: int, titles: Sequence[str]) -> str:
    sources: dict[str, list[str]] = {}
    for way, ahead in zip(pile.ways, pile.blockers, strict=True):
        others = members(ahead[piece] & (stuck | pile.fixed))
        names = (
            f"the placed {titles[other]}" if pile.fixed >> other & 1 else titles[other] for other in others
        )
        sources.setdefault(" and ".join(names), []).append(way.source)
    if len(sources) == 1 and len(pile.ways) > 1:
        return f"on every side by {next(iter(sources))}"
    return ", ".join(f"{' and '.join(sides)} by {names}" for names, sides in sources.items())
