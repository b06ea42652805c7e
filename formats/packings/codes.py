"""Reading packings from codes such as `1a.2b._.3c`, which `decoders/records/code.py` describes."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from string import ascii_letters

from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.records.code import GAP, first_cell, scan_key
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, within
from packsat.models.lattice import Cell, add, subtract
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

# A code, perhaps after its sheet. `ctpz -verbose` adds "#number" before it and "@..." after it.
_LINE = re.compile(r"(?:#\d+\s+)?(?:(\d{1,10}(?:x\d{1,10}){1,2}):)?(\S+)(?:\s+@.*)?")
_TOKEN = re.compile(r"(\d{1,9})([a-zA-Z])")
_MOST_UNCLEAR_LINES = 10_000
_START = re.compile(
    r"""\#\d+\s+(?:\d+[a-zA-Z]|_)                  # after the number that ctpz gives it
    | \d+x[\dx]+:                                 # after its sheet
    | (?:_|\d+[a-zA-Z]) \. (?:_|\d+[a-zA-Z])      # two tokens
    | \d+[a-z] \. [^.]                            # a token, and a damaged one
    | \d+[a-zA-Z]\s+@""",
    re.VERBOSE,
)


def are_codes(lines: Iterable[str], puzzle: Puzzle) -> bool:
    """Returns whether the lines are codes and not a picture.

    A picture's row can look like a count or like a code of one token, so the first other line decides.
    """
    has_a_code = False
    for line in islice(lines, _MOST_UNCLEAR_LINES):
        if lone := _TOKEN.fullmatch(line):
            has_a_code |= int(lone[1]) <= len(puzzle.pieces)
        elif line.isdigit() or line == GAP:
            has_a_code |= line in ("0", GAP)
        else:
            return bool(_START.match(line))
    return has_a_code


def read_packings(lines: Iterable[str], puzzle: Puzzle) -> Iterator[tuple[str, Packing]]:
    """Yields each packing's place in the file, and the unverified packing. A line with a count is skipped."""
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.isdigit():
            with within(f"line {number}"):
                yield f"line {number}", _packing(line, puzzle)


def _packing(line: str, puzzle: Puzzle) -> Packing:
    match = _LINE.fullmatch(line)
    if match is None:
        raise InputError(f"{line[:40]!r} is neither JSON nor a code such as 1a.2b.3c")
    board = puzzle.board or _sheet(match[1])
    only_boxes = all(isinstance(shape, Box) for shape in puzzle_shapes(puzzle))
    filler = _BoxFiller(board.shape) if only_boxes else _CellFiller(board.shape)
    pieces = []
    for text in match[2].split("."):
        name, shape = ("", Box((1, 1, 1))) if text == GAP else _oriented(text, puzzle)
        anchor = subtract(filler.first_empty(), first_cell(shape))
        if not shape.lattice.is_translation(anchor):
            raise InputError(f"{text!r} does not begin with the sort of cell that comes next on the board")
        shape = shape.at(anchor)
        filler.cover(shape)
        if name:
            pieces.append(PlacedPiece(name, shape))
    return Packing(puzzle, board, tuple(pieces))


def _sheet(sides: str | None) -> Board:
    """Returns the board for a size such as "9x2"."""
    if sides is None or 0 in map(int, sides.split("x")):
        raise InputError("this puzzle has no board, so a code starts with the sheet, as in 9x2:1a.2b.3c")
    width, height, *depth = map(int, sides.split("x"))
    return Board(Box((width, height, depth[0] if depth else 1)), flat=not depth)


def _oriented(text: str, puzzle: Puzzle) -> tuple[str, Shape]:
    """Returns the name and the turned shape that a token such as "3c" stands for."""
    match = _TOKEN.fullmatch(text)
    if match is None:
        raise InputError(f"{text[:40]!r} is neither JSON nor a piece number with a letter, such as 3c")
    if not 1 <= int(match[1]) <= len(puzzle.pieces):
        raise InputError(f"the puzzle's pieces are numbered 1 to {len(puzzle.pieces)}", repr(text))
    piece = puzzle.pieces[int(match[1]) - 1]
    orientations = piece.orientations(puzzle.flat)
    if ascii_letters.index(match[2]) >= len(orientations):
        raise InputError(f"piece {match[1]} has only {len(orientations)} orientations", repr(text))
    return piece.name, orientations[ascii_letters.index(match[2])]


class _CellFiller:
    """Finds the first empty cell. Where there is none it gives the origin, for the verifier to object to."""

    def __init__(self, board: Shape) -> None:
        limits.require_within(board.volume, limits.CELLS, "cells on the board")
        self._origin = board.origin
        self._cells = iter(sorted(board.cells, key=scan_key))
        self._covered: set[Cell] = set()

    def first_empty(self) -> Cell:
        return next((cell for cell in self._cells if cell not in self._covered), self._origin)

    def cover(self, shape: Shape) -> None:
        self._covered.update(shape.cells)


class _BoxFiller:
    """Finds the first empty cell among boxes of any size: it is a low corner of the space that is left."""

    def __init__(self, board: Shape) -> None:
        self._origin = board.origin
        self._empty = [board]

    def first_empty(self) -> Cell:
        return min((box.origin for box in self._empty), key=scan_key, default=self._origin)

    def cover(self, shape: Shape) -> None:
        self._empty = [part for box in self._empty for part in _without(box, shape)]


def _without(box: Shape, hole: Shape) -> list[Shape]:
    """Returns disjoint boxes that make up what the hole leaves of the box."""
    low, high = list(box.origin), list(add(box.origin, box.size))
    hole_low, hole_high = hole.origin, add(hole.origin, hole.size)
    if any(hole_low[axis] >= high[axis] or hole_high[axis] <= low[axis] for axis in range(3)):
        return [box]
    parts: list[Shape] = []
    for axis in (2, 1, 0):
        # Cut off what lies before and after the hole along this axis, and go on with the rest.
        for start, end in ((low[axis], hole_low[axis]), (hole_high[axis], high[axis])):
            if start < end:
                x, y, z = (start if other == axis else low[other] for other in range(3))
                a, b, c = (end if other == axis else high[other] for other in range(3))
                parts.append(Box((a - x, b - y, c - z), (x, y, z)))
        low[axis], high[axis] = max(low[axis], hole_low[axis]), min(high[axis], hole_high[axis])
    return parts
