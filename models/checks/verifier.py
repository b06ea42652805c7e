"""Checks a packing against its puzzle.

It reads only the puzzle's plain fields and works out orientations and kinds in its own way,
so that a fault in the encoders cannot hide a wrong packing.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set as AbstractSet
from functools import lru_cache
from itertools import repeat
from math import prod

from packsat.models.board import Board
from packsat.models.checks.rules import RuleChecker
from packsat.models.checks.verifier_grids import GRIDS, Grid, Point, Turning, half_turn_of_plane, span_space
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

# A shape without its position: the sides of a plain box, or else its coloured cells from the origin.
Form = Point | frozenset[tuple[Point, str]]


class _Lack(str):
    """A fault that more pieces could mend."""


class Verifier:
    """Finds the faults of packings of one puzzle."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._forms = {piece.name: _allowed_forms(piece, puzzle.flat) for piece in puzzle.pieces}
        self._needed_volume = sum(piece.least * piece.shape.volume for piece in puzzle.pieces)
        self._kind_of: dict[str, object] = {}
        self._entries: dict[object, list[Piece]] = {}
        for piece in puzzle.pieces:
            if piece.at is None:
                kind = self._kind_of[piece.name] = piece.name if piece.distinct else self._forms[piece.name]
                self._entries.setdefault(kind, []).append(piece)
        self._rule_checkers: dict[Board, RuleChecker] = {}

    def first_fault(self, packing: Packing, partial: bool = False) -> str | None:
        """Returns a sentence about the first fault, or None.

        A `partial` packing may lack pieces. It may also break the rules, which are for finished ones.
        """
        for fault in self._faults(packing):
            if not (partial and isinstance(fault, _Lack)):
                return fault
        if partial or not self._puzzle.rules:
            return None
        return self._rule_checker(self.board_for(packing)).first_fault(packing.pieces)

    def bounds(self) -> list[tuple[set[str], int, int | None]]:
        """Returns, for each kind, its names and its least and most copies."""
        return [({entry.name for entry in entries}, *_copies(entries)) for entries in self._entries.values()]

    def board_for(self, packing: Packing) -> Board:
        """Returns the puzzle's board, or else a plain sheet of the packing's size."""
        # The packing may come from another puzzle, so its own board is not trusted.
        x, y, z = (*packing.size, 1)[:3]
        return self._puzzle.board or Board(Box((x, y, z)), packing.board.flat)

    def _rule_checker(self, board: Board) -> RuleChecker:
        if board not in self._rule_checkers:
            pieces = self._puzzle.pieces
            kind_of = {it.name: it.name if it.distinct else self._forms[it.name] for it in pieces}
            checker = RuleChecker(self._puzzle, board, _grid_of(board.shape), kind_of | self._kind_of)
            self._rule_checkers[board] = checker
        return self._rule_checkers[board]

    def _faults(self, packing: Packing) -> Iterator[str]:
        board = self.board_for(packing)
        if packing.board is not board and packing.size != board.size:
            yield f"its size is {list(packing.size)}, but the board's is {list(board.size)}"
        if packing.puzzle.lattice != self._puzzle.lattice:
            yield "it lies on another grid than the puzzle"
        if board.flat != self._puzzle.flat:
            yield f"its size {list(packing.size)} has the wrong number of sides"
        for piece in packing.pieces:
            if piece.name not in self._forms:
                yield f"the puzzle has no piece {piece.name!r}"
            elif _form(piece.shape) not in self._forms[piece.name]:
                yield f"piece {piece.name!r} does not have its shape, in any way it may be turned"
        yield from self._use_faults(packing.pieces)
        boxes_only = isinstance(board.shape, Box) and all(isinstance(p.shape, Box) for p in packing.pieces)
        check = _box_faults if boxes_only and not board.optional else _cell_faults
        yield from check(board, packing.pieces)
        yield from _gap_faults(board, packing.pieces)
        if self._puzzle.board is None and board.shape.volume != self._needed_volume:
            yield (
                f"its size {list(board.size)} has {board.shape.volume} cells, "
                f"but the pieces have {self._needed_volume}"
            )

    def _use_faults(self, pieces: Sequence[PlacedPiece]) -> Iterator[str]:
        loose = list(pieces)
        for entry in self._puzzle.pieces:
            if entry.at is not None:
                there = [p for p in loose if p.name == entry.name and _covers(p.shape, entry.at)]
                if there:
                    loose.remove(there[0])
                else:
                    yield _Lack(f"piece {entry.name!r} is not where the puzzle places it")
        for piece in loose:
            if piece.name not in self._kind_of:
                yield f"piece {piece.name!r} is used again beside the one that the puzzle places"
        used = Counter(self._kind_of.get(piece.name) for piece in loose)
        for kind, entries in self._entries.items():
            least, most = _copies(entries)
            if used[kind] < least:
                yield _Lack(f"it has {used[kind]} of piece {entries[0].name!r}, but needs {least}")
            if most is not None and used[kind] > most:
                yield f"it has {used[kind]} of piece {entries[0].name!r}, but may have only {most}"


def _covers(shape: Shape, at: AbstractSet[Point] | Box) -> bool:
    """Returns whether the shape covers just those cells, without listing the cells of a huge box."""
    if isinstance(at, Box):
        return (shape.origin, shape.size, shape.volume) == (at.origin, at.size, at.volume)
    return shape.volume == len(at) and frozenset(shape.cells) == at


def _copies(entries: Sequence[Piece]) -> tuple[int, int | None]:
    """Returns the least and the most copies of one kind. None is no limit."""
    limits = [entry.most for entry in entries if entry.most is not None]
    return sum(entry.least for entry in entries), sum(limits) if len(limits) == len(entries) else None


def _cell_faults(board: Board, pieces: Sequence[PlacedPiece]) -> Iterator[str]:
    axes = 2 if board.flat else 3
    free = dict(_painted(board.shape))
    owners: dict[Point, str] = {}
    for piece in pieces:
        for cell, colour in _painted(piece.shape):
            if cell in owners:
                yield f"pieces {owners[cell]!r} and {piece.name!r} overlap at {list(cell[:axes])}"
            elif cell not in free:
                yield f"piece {piece.name!r} is off the board at {list(cell[:axes])}"
            elif (under := free.pop(cell)) and colour:
                fits = colour == under if board.fits is None else (colour, under) in board.fits
                if not fits:
                    yield f"piece {piece.name!r} has {colour!r} on {under!r} at {list(cell[:axes])}"
            owners[cell] = piece.name
    gaps_may_be_anywhere = board.gaps is True or (board.gaps and not board.optional)
    if not gaps_may_be_anywhere:
        for cell in sorted(free.keys() - board.optional):
            yield _Lack(f"cell {list(cell[:axes])} is empty")


def _box_faults(board: Board, pieces: Sequence[PlacedPiece]) -> Iterator[str]:
    """Yields the overlaps of plain boxes, and those that are off the board.

    They may be too large to check cell by cell, so a plane sweeps along the axis on which it cuts fewest.
    """
    crowding = [sum(each.shape.size[axis] for each in pieces) / board.shape.size[axis] for axis in range(3)]
    axes = sorted(range(3), key=crowding.__getitem__)
    in_reach: list[tuple[int, int, int, int, int, str]] = []
    for piece in sorted(pieces, key=lambda piece: (piece.shape.origin[axes[0]], piece.shape.origin)):
        shape = piece.shape
        if _shared_volume(shape, board.shape) != shape.volume:
            yield f"piece {piece.name!r} is off the board"
        (front, back), (left, right), (bottom, top) = (
            (shape.origin[axis], shape.origin[axis] + shape.size[axis]) for axis in axes
        )
        in_reach = [other for other in in_reach if other[0] > front]
        for _, other_left, other_right, other_bottom, other_top, name in in_reach:
            if other_left < right and left < other_right and other_bottom < top and bottom < other_top:
                yield f"pieces {name!r} and {piece.name!r} overlap"
        in_reach.append((back, left, right, bottom, top, piece.name))


def _gap_faults(board: Board, pieces: Sequence[PlacedPiece]) -> Iterator[str]:
    if board.gaps is True or (board.gaps is None and board.optional):
        return
    empty = board.shape.volume - sum(piece.shape.volume for piece in pieces)
    if empty > (board.gaps or 0):
        yield _Lack(f"its empty cells number {empty}, but at most {board.gaps or 0} may be empty")


def _shared_volume(first: Shape, second: Shape) -> int:
    spans = zip(first.origin, first.size, second.origin, second.size, strict=True)
    return prod(max(0, min(a + a_side, b + b_side) - max(a, b)) for a, a_side, b, b_side in spans)


def _painted(shape: Shape) -> Iterator[tuple[Point, str]]:
    """Yields each cell with its colour, or with ""."""
    return zip(shape.cells, shape.colours or repeat(""), strict=False)


@lru_cache(maxsize=1 << 15)
def _form(shape: Shape) -> Form:
    return shape.size if isinstance(shape, Box) else _form_of_cells(list(_painted(shape)), _grid_of(shape))


def _grid_of(shape: Shape) -> Grid:
    return GRIDS[shape.lattice.name, shape.lattice.layers]


def _form_of_cells(painted: list[tuple[Point, str]], grid: Grid) -> Form:
    dx, dy, dz = grid.homeward(tuple(map(min, zip(*[cell for cell, _ in painted], strict=True))))
    return frozenset([((x + dx, y + dy, z + dz), colour) for (x, y, z), colour in painted])


def _turned(form: Form, turning: Turning, grid: Grid) -> Form:
    if isinstance(form, tuple):
        return tuple(map(abs, turning(form)))
    return _form_of_cells([(turning(cell), colour) for cell, colour in form], grid)


def _allowed_forms(piece: Piece, flat: bool) -> frozenset[Form]:
    """Returns every form that the piece can reach by the turns that it may take."""
    grid = _grid_of(piece.shape)
    turnings = {"none": [], "upright": [grid.upright], "any": [grid.upright, grid.over]}[piece.turn]
    if piece.turn == "any" and piece.shape.lattice.has_balls and not span_space(piece.shape.cells):
        turnings.append(half_turn_of_plane)
    forms = [_form(piece.shape)]
    for form in forms:  # the list grows as it is walked
        forms += {_turned(form, turning, grid) for turning in turnings}.difference(forms)
    return frozenset(form for form in forms if not flat or _is_one_layer(form))


def _is_one_layer(form: Form) -> bool:
    return form[2] == 1 if isinstance(form, tuple) else all(cell[2] == 0 for cell, _ in form)
