"""Checks the moves of a packing by playing them.

It reads only plain fields and works out the walls and all collisions in its own way, so that a fault in a
search cannot hide a wrong move. The packing itself must have passed the verifier.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import inf, prod

from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import shown
from packsat.models.packing import Move, Packing
from packsat.models.shape import Box, Shape
from packsat.models.verifier import Verifier

Point = tuple[int, ...]
Copies = Counter[Hashable]  # how many pieces there are of each kind

_WALLS = -1  # stands for the walls among the positions of the pieces
_SIDES = ("left", "right", "front", "back", "bottom", "top")  # the low and the high end of x, y and z
_MOST_SHARINGS = 20_000  # of stuck parts among groups; a real puzzle needs a handful


def first_fault_in_moves(packing: Packing) -> str | None:
    """A sentence about the first thing that is wrong with the moves or their level, or None."""
    return next(_faults(packing), None)


def _faults(packing: Packing) -> Iterator[str]:
    """Each check relies on those before it, so only the first fault may be taken."""
    if packing.given:
        yield from _position_faults('"given"', packing.given, len(packing.pieces))
    if packing.moves is None:
        if packing.level is not None:
            yield "it has a level, but no moves"
        return
    table = _Table(packing)
    for number, move in enumerate(packing.moves, 1):
        yield from _position_faults(f"move {number}", move.pieces, len(packing.pieces))
        yield from (f"move {number} {fault}" for fault in table.faults_of(move))
        table.play(move)
    yield from _end_faults(packing, table)
    if packing.level is not None:
        yield from _level_faults(packing.level, table.splits)


def _position_faults(place: str, positions: Sequence[int], count: int) -> Iterator[str]:
    for position in positions:
        if type(position) is not int or not 0 <= position < count:
            yield f"{place} names piece {shown(position)}, but the positions run from 0 to {count - 1}"
    if len(set(positions)) < len(positions):
        yield f"{place} names a piece twice"


@dataclass(eq=False)
class _Part:
    """What has not come apart yet, and the slides that were made in it."""

    members: set[int]
    slides: int = 0


class _Table:
    """Where each piece is, and to which part it belongs, as the moves are played."""

    def __init__(self, packing: Packing) -> None:
        self._pieces = packing.pieces
        self._solids = {at: _solid_of(piece.shape) for at, piece in enumerate(packing.pieces)}
        self.placed = _placed_pieces(packing)
        self.fixed = {*self.placed, *packing.given}
        if walls := _walls_of(packing.board):
            self._solids[_WALLS] = walls
            self.fixed.add(_WALLS)
        self._shifts: dict[int, Point] = dict.fromkeys(self._solids, (0, 0, 0))
        self.part_of = dict.fromkeys(self._solids, _Part(set(self._solids)))
        self.splits: list[int] = []  # for each removal, the moves that it took

    def title(self, at: int) -> str:
        return "the walls" if at == _WALLS else f"piece {at} ({shown(self._pieces[at].name)})"

    def faults_of(self, move: Move) -> Iterator[str]:
        yield from _form_faults(move)
        part = self.part_of[move.pieces[0]]
        for at in move.pieces:
            if at in self.fixed:
                yield f"moves {self.title(at)}, which is fixed"
            if at not in part.members:
                yield f"moves {self.title(at)} with {self.title(move.pieces[0])}, but they have come apart"
        others = sorted(part.members.difference(move.pieces))
        if not others:
            yield "moves a whole part, and leaves nothing behind"
        yield from self._collisions(move, others)

    def _collisions(self, move: Move, others: Sequence[int]) -> Iterator[str]:
        axis = next(axis for axis in range(3) if move.by[axis])
        sign = 1 if move.by[axis] > 0 else -1
        reach = inf if move.remove else abs(move.by[axis])
        for mover, other in product(move.pieces, others):
            shift = tuple(a - b for a, b in zip(self._shifts[mover], self._shifts[other], strict=True))
            steps = _steps_to_overlap(self._solids[mover], shift, self._solids[other], axis, sign)
            if steps is not None and steps <= reach:
                cells = "1 cell" if steps == 1 else f"{steps} cells"
                yield f"runs {self.title(mover)} into {self.title(other)} after {cells}"

    def play(self, move: Move) -> None:
        part = self.part_of[move.pieces[0]]
        if move.remove:
            self.splits.append(part.slides + 1)
            part.slides = 0
            part.members.difference_update(move.pieces)
            self.part_of.update(dict.fromkeys(move.pieces, _Part(set(move.pieces))))
        else:
            part.slides += 1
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


def _placed_pieces(packing: Packing) -> dict[int, frozenset[Point]]:
    """The position and the cells of each piece that lies where the puzzle places one."""
    places = {entry.at for entry in packing.puzzle.pieces if entry.at is not None}
    volumes = set(map(len, places))  # a huge box must not be asked for its cells
    cells = {at: frozenset(p.cells) for at, p in enumerate(packing.pieces) if p.shape.volume in volumes}
    return {at: place for at, place in cells.items() if place in places}


class _Solid:
    """Some cells, or a full box if `cells` is None. `low` and `high` are the corners of its bounding box."""

    def __init__(self, low: Point, size: Point, cells: Iterable[Point] | None) -> None:
        self.low, self.high = low, tuple(at + side - 1 for at, side in zip(low, size, strict=True))
        self.cells = None if cells is None else tuple(cells)
        self._lines: dict[tuple[int, int], dict[Point, list[int]]] = {}

    def steps_from(self, cell: Point, axis: int, sign: int) -> int | None:
        """How far a cell outside can go until it is inside. None if it never is."""
        if self.cells is None:
            return _steps_between_boxes(cell, cell, self, axis, sign)
        line = self._lines_along(axis, sign).get((cell[axis - 1], cell[axis - 2]), ())
        ahead = bisect_right(line, sign * cell[axis])
        return line[ahead] - sign * cell[axis] if ahead < len(line) else None

    def _lines_along(self, axis: int, sign: int) -> dict[Point, list[int]]:
        """For each line along the axis, the cells on it as rising distances in that direction."""
        if (axis, sign) not in self._lines:
            lines = self._lines[axis, sign] = {}
            for cell in sorted(self.cells or (), key=lambda cell: sign * cell[axis]):
                lines.setdefault((cell[axis - 1], cell[axis - 2]), []).append(sign * cell[axis])
        return self._lines[axis, sign]


@lru_cache(maxsize=1 << 12)
def _solid_of(shape: Shape) -> _Solid:
    return _Solid(shape.origin, shape.size, None if isinstance(shape, Box) else shape.cells)


@lru_cache(maxsize=8)
def _walls_of(board: Board) -> _Solid | None:
    if board.opening is None:
        return None
    low, size = board.shape.origin, board.shape.size
    spans = [range(at - 1, at + side + 1) for at, side in zip(low, size, strict=True)]
    limits.require_within(prod(map(len, spans)), limits.CELLS, "cells in a box with an opening")
    absent: set[Point] = set(board.shape.cells)
    if isinstance(board.opening, str):
        axis, is_high = divmod(_SIDES.index(board.opening), 2)
        layer = spans[axis][-1] if is_high else spans[axis][0]
        absent.update(product(*spans[:axis], [layer], *spans[axis + 1 :]))
    else:
        absent.update(board.opening)
    cells = [cell for cell in product(*spans) if cell not in absent]
    return _Solid(tuple(span[0] for span in spans), tuple(map(len, spans)), cells) if cells else None


def _steps_to_overlap(mover: _Solid, shift: Point, other: _Solid, axis: int, sign: int) -> int | None:
    """After how many steps the mover, which has been shifted, first overlaps the other. None if never."""
    dx, dy, dz = shift
    low, high = ((x + dx, y + dy, z + dz) for x, y, z in (mover.low, mover.high))
    steps = _steps_between_boxes(low, high, other, axis, sign)
    if steps is None or (mover.cells is None and other.cells is None):
        return steps
    if mover.cells is None:  # a box may have too many cells, so the other's cells come towards it instead
        return _steps_to_overlap(other, (-dx, -dy, -dz), mover, axis, -sign)
    each = (other.steps_from((x + dx, y + dy, z + dz), axis, sign) for x, y, z in mover.cells)
    return min((steps for steps in each if steps is not None), default=None)


def _steps_between_boxes(low: Point, high: Point, other: _Solid, axis: int, sign: int) -> int | None:
    """When the box from `low` to `high` meets the other's bounding box. None if it misses, or is past it."""
    for across in axis - 1, axis - 2:
        if high[across] < other.low[across] or other.high[across] < low[across]:
            return None
    if sign > 0:
        return other.low[axis] - high[axis] if low[axis] <= other.high[axis] else None
    return low[axis] - other.high[axis] if high[axis] >= other.low[axis] else None


def _end_faults(packing: Packing, table: _Table) -> Iterator[str]:
    """Pieces may stay together only as the fixed body, or in a group."""
    parts = (part.members for part in dict.fromkeys(table.part_of.values()))
    stuck = [sorted(part) for part in parts if len(part) > 1 and not part <= table.fixed]
    if not stuck:
        return
    kind_of = {
        name: kind for kind, (names, *_) in enumerate(Verifier(packing.puzzle).bounds()) for name in names
    }
    kinds = {at: table.placed.get(at) or kind_of.get(piece.name) for at, piece in enumerate(packing.pieces)}
    groups = _allowances(packing, kind_of)
    needs: list[Copies] = [Counter(kinds.get(at, "walls") for at in part) for part in stuck]
    for part, need in zip(stuck, needs, strict=True):
        if not any(need <= group for group in groups):
            loose = next(at for at in part if at not in table.fixed)
            other = next(at for at in part if at != loose)
            yield f"the moves end before {table.title(loose)} is apart from {table.title(other)}"
    if not _can_share(groups, needs):
        yield "the moves leave more pieces together than the groups hold"


def _allowances(packing: Packing, kind_of: dict[str, int]) -> list[Copies]:
    """For each group, the most copies that it holds of each kind. A placed piece is a kind of its own."""
    groups: dict[str, Copies] = {}
    for entry in packing.puzzle.pieces:
        if entry.group:
            copies = len(packing.pieces) if entry.most is None else entry.most
            groups.setdefault(entry.group, Counter())[entry.at or kind_of[entry.name]] += copies
    return list(groups.values())


def _can_share(groups: list[Copies], needs: Sequence[Copies]) -> bool:
    """Whether each stuck part can have a group, with no group giving more copies than it holds."""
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
    """The order of the later numbers, and which of them are written, is left open."""
    if any(type(number) is not int or number < 1 for number in level):
        yield f"its level {shown(list(level))} is not a list of whole numbers from 1"
    if list(level[:1]) != splits[:1]:
        first = f"move {splits[0]} is the first removal" if splits else "nothing is removed"
        yield f"its level is {shown(list(level))}, but {first}"
    for number in Counter(number for number in level[1:] if number > 1) - Counter(splits[1:]):
        yield f"its level is {shown(list(level))}, but no further part takes {shown(number)} moves to split"
