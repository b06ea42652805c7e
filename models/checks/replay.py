"""Checks the moves of a packing by playing them.

It reads only plain fields and shares no geometry with the searches, so that a fault in one of them cannot
hide a wrong move. The packing itself must have passed the verifier.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

from packsat.models import limits
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.checks.collisions import Surroundings, solid_of, steps_to_overlap, walls_of
from packsat.models.checks.verifier import Verifier
from packsat.models.checks.verifier_grids import Point
from packsat.models.errors import shown
from packsat.models.packing import Move, Packing
from packsat.models.shape import Shape, without_colours
from packsat.models.words import counted

Copies = Counter[Hashable]  # how many pieces there are of each kind

_MOST_SHARINGS = 20_000  # of stuck parts among groups; a real puzzle needs a handful


def first_fault_in_moves(packing: Packing, budget: Budget = NO_LIMIT) -> str | None:
    """Returns a sentence about the first thing that is wrong with the moves or their level, or None."""
    return next(_faults(packing, budget), None)


def _faults(packing: Packing, budget: Budget) -> Iterator[str]:
    """Yields the faults. Each check relies on those before it, so only the first may be taken."""
    if packing.given:
        yield from _position_faults('"given"', packing.given, len(packing.pieces))
    if packing.moves is None:
        if packing.level is not None:
            yield "it has a level, but no moves"
        return
    if not packing.puzzle.lattice.is_cubic:
        yield "it has moves, and those are for squares and cubes alone"
    replay = _Replay(packing)
    for number, move in enumerate(budget.each(packing.moves), 1):
        yield from _position_faults(f"move {number}", move.pieces, len(packing.pieces))
        yield from (f"move {number} {fault}" for fault in replay.faults_of(move))
        replay.play(move)
    yield from _end_faults(packing, replay)
    if packing.level is not None:
        yield from _level_faults(packing.level, replay.splits)


def _position_faults(place: str, positions: Sequence[int], count: int) -> Iterator[str]:
    for position in positions:
        if type(position) is not int or not 0 <= position < count:
            yield f"{place} names piece {shown(position)}, but the positions run from 0 to {count - 1}"
    if len(set(positions)) < len(positions):
        yield f"{place} names a piece twice"


def _as_bits(positions: Iterable[int]) -> int:
    return sum(1 << at for at in positions)


def _set_bits(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


@dataclass(eq=False)
class _Part:
    """What has not come apart yet, and the slides that were made in it."""

    members: int  # one bit for each
    slides: int = 0


class _Replay:
    """Where each piece is, and to which part it belongs, as the moves are played. The walls come last."""

    def __init__(self, packing: Packing) -> None:
        self._pieces = packing.pieces
        self._solids = [solid_of(piece.shape) for piece in packing.pieces]
        self.placed = _placed_pieces(packing)
        self.fixed = {*self.placed, *packing.given}
        if walls := walls_of(packing.board):
            self.fixed.add(len(self._solids))
            self._solids.append(walls)
        count = len(self._solids)
        self._surroundings = Surroundings(self._solids)
        self._displaced = 0  # a bit for each piece that has slid from where `Surroundings` has it
        self._shifts: list[Point] = [(0, 0, 0)] * count
        self._part_of = [_Part(_as_bits(range(count)))] * count
        self.splits: list[int] = []  # for each removal, the moves that it took

    def title(self, at: int) -> str:
        """Returns what a message calls the piece at that position, or the walls."""
        return "the walls" if at == len(self._pieces) else f"piece {at} ({shown(self._pieces[at].name)})"

    def parts(self) -> list[list[int]]:
        """Returns the positions of the pieces in each part."""
        return [list(_set_bits(part.members)) for part in dict.fromkeys(self._part_of)]

    def faults_of(self, move: Move) -> Iterator[str]:
        yield from _form_faults(move)
        part = self._part_of[move.pieces[0]]
        for at in move.pieces:
            if at in self.fixed:
                yield f"moves {self.title(at)}, which is fixed"
            if self._part_of[at] is not part:
                yield f"moves {self.title(at)} with {self.title(move.pieces[0])}, but they have come apart"
        others = part.members & ~_as_bits(move.pieces)
        if not others:
            yield "moves a whole part, and leaves nothing behind"
        for mover in move.pieces:
            yield from self._collisions(move, mover, others)

    def _collisions(self, move: Move, mover: int, others: int) -> Iterator[str]:
        axis = next(axis for axis in range(3) if move.by[axis])
        sign = 1 if move.by[axis] > 0 else -1
        reach = inf if move.remove else abs(move.by[axis])
        ahead = self._surroundings.ahead_of(self._solids[mover], self._shifts[mover], axis, sign)
        for other in _set_bits(others & (ahead | self._displaced)):
            shift = tuple(a - b for a, b in zip(self._shifts[mover], self._shifts[other], strict=True))
            steps = steps_to_overlap(self._solids[mover], shift, self._solids[other], axis, sign)
            if steps is not None and steps <= reach:
                yield f"runs {self.title(mover)} into {self.title(other)} after {counted(steps, 'cell')}"

    def play(self, move: Move) -> None:
        part, movers = self._part_of[move.pieces[0]], _as_bits(move.pieces)
        if move.remove:
            self.splits.append(part.slides + 1)
            part.slides = 0
            part.members &= ~movers
            removed = _Part(movers)
            for at in move.pieces:
                self._part_of[at] = removed
        else:
            part.slides += 1
            self._displaced |= movers
            for at in move.pieces:
                self._shifts[at] = tuple(a + b for a, b in zip(self._shifts[at], move.by, strict=True))


def _form_faults(move: Move) -> Iterator[str]:
    if not move.pieces:
        yield "names no piece"
    if len(move.by) != 3 or any(type(step) is not int for step in move.by):
        yield f"goes by {shown(move.by)}, which is not three whole numbers"
    if move.by.count(0) != 2:
        yield f"goes by {shown(list(move.by))}, which is not along one axis"
    if not move.remove and max(map(abs, move.by)) > limits.SIDE:
        yield f"slides more than {limits.SIDE:,} cells, which is longer than any box"


def _placed_pieces(packing: Packing) -> dict[int, Shape]:
    """Returns, by position, the place of each piece that lies where the puzzle places one."""
    places = {entry.place for entry in packing.puzzle.pieces if entry.place}
    covered = (without_colours(piece.shape) for piece in packing.pieces) if places else ()
    return {at: place for at, place in enumerate(covered) if place in places}


def _end_faults(packing: Packing, replay: _Replay) -> Iterator[str]:
    """Yields a fault if pieces end up together that are neither all fixed nor in one group."""
    stuck = [part for part in replay.parts() if len(part) > 1 and not replay.fixed.issuperset(part)]
    if not stuck:
        return
    kind_of = {
        name: kind for kind, (names, *_) in enumerate(Verifier(packing.puzzle).bounds()) for name in names
    }
    kinds = {at: replay.placed.get(at) or kind_of.get(piece.name) for at, piece in enumerate(packing.pieces)}
    groups = _allowances(packing, kind_of)
    needs: list[Copies] = [Counter(kinds.get(at, "walls") for at in part) for part in stuck]
    for part, need in zip(stuck, needs, strict=True):
        if not any(need <= group for group in groups):
            loose = next(at for at in part if at not in replay.fixed)
            other = len(packing.pieces) if "walls" in need else next(at for at in part if at != loose)
            yield f"the moves end before {replay.title(loose)} is apart from {replay.title(other)}"
    if not _can_share(groups, needs):
        yield "the moves leave more pieces together than the groups hold"


def _allowances(packing: Packing, kind_of: dict[str, int]) -> list[Copies]:
    """Returns the most copies of each kind that each group holds. A placed piece is a kind of its own."""
    groups: dict[str, Copies] = {}
    for entry in packing.puzzle.pieces:
        if entry.group:
            copies = len(packing.pieces) if entry.most is None else entry.most
            groups.setdefault(entry.group, Counter())[entry.place or kind_of[entry.name]] += copies
    return list(groups.values())


def _can_share(groups: list[Copies], needs: Sequence[Copies]) -> bool:
    """Returns whether each stuck part can have a group, with no group giving more copies than it holds."""
    attempts = [(0, groups)]
    for _ in range(_MOST_SHARINGS):
        if not attempts:
            return False
        served, left = attempts.pop()
        if served == len(needs):
            return True
        for at, group in enumerate(left):
            if needs[served] <= group and group not in left[:at]:
                attempts.append((served + 1, [*left[:at], group - needs[served], *left[at + 1 :]]))
    raise limits.TooLargeError(
        "too large: there are too many ways to share the stuck pieces among the groups"
    )


def _level_faults(level: Sequence[int], splits: Sequence[int]) -> Iterator[str]:
    """Yields the faults of a level. Its later numbers may come in any order, or be left out."""
    if any(type(number) is not int or number < 1 for number in level):
        yield f"its level {shown(list(level))} is not a list of whole numbers from 1"
    if list(level[:1]) != splits[:1]:
        first = f"move {splits[0]} is the first removal" if splits else "nothing is removed"
        yield f"its level is {shown(list(level))}, but {first}"
    for number in Counter(number for number in level[1:] if number > 1) - Counter(splits[1:]):
        yield f"its level is {shown(list(level))}, but no further part takes {shown(number)} moves to split"
