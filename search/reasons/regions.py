"""Regions that nothing can fill: separate parts of the board, and holes in pieces."""

from collections.abc import Collection, Sequence
from math import prod

from packsat.encoders.cover.sums import Use, sums_up_to
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.lattice import Cell
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, is_connected
from packsat.models.words import counted

_MOST_CELLS = 50_000  # in the bounding boxes of the pieces together, and in that of the board
_LARGEST_PIECE = 125  # cells in its bounding box; a puzzle of larger ones is searched sooner than their holes


def part_reason(puzzle: Puzzle, board: Board, uses: Sequence[Use], budget: Budget) -> str | None:
    """Returns a proof that there is no packing, if no pieces have the volume of a part of the board."""
    if board.shape.volume > _MOST_CELLS or (isinstance(board.shape, Box) and not puzzle.placed):
        return None
    lattice, taken = puzzle.lattice, {cell for _, shape in puzzle.placed for cell in shape.cells}
    parts = list(lattice.connected_parts(cell for cell in board.shape.cells if cell not in taken))
    if len(parts) < 2 or not _all_connected(puzzle, budget):
        return None
    sums = sums_up_to(max(map(len, parts)), [([use.volume], use.most) for use in uses])
    for part in sorted(parts, key=len):
        if sums is not None and len(part) not in sums:
            which = f"{counted(len(part), 'cell')} around {list(part[0][: len(board.size)])}"
            return f"no choice of the pieces has the volume of a separate part of the board, the {which}"
    return None


def hole_reason(puzzle: Puzzle, board: Board, uses: Sequence[Use], budget: Budget) -> str | None:
    """Returns a proof that there is no packing, if the pieces have more unfillable holes than the board."""
    needed = [
        (kind, use)
        for kind, use in zip(puzzle.kinds, uses, strict=False)
        if use.least and kind.orientations and prod(kind.orientations[0].size) <= _LARGEST_PIECE
    ]
    if max(sum(prod(kind.orientations[0].size) for kind, _ in needed), prod(board.shape.size)) > _MOST_CELLS:
        return None
    smallest = min((use.volume for use in uses if use.most), default=1)
    if smallest == 1:  # a gap or a single cell fills any hole
        return None
    names = [
        kind.pieces[0].name
        for kind, use in budget.each(needed)
        for _ in range(use.least * _small_holes(kind.orientations[0], (), board.flat, smallest))
    ]
    taken = {cell for _, shape in puzzle.placed for cell in shape.cells}
    if not names or not _all_connected(puzzle, budget):
        return None
    if (holes := _small_holes(board.shape, taken, board.flat, smallest)) >= len(names):
        return None
    return (
        f"the pieces have {counted(len(names), 'hole')} that no piece can fill, as in piece {names[0]!r}, "
        f"and the board has {f'only {holes}' if holes else 'none'} to match"
    )


def _all_connected(puzzle: Puzzle, budget: Budget) -> bool:
    """A piece in several parts can reach into a region smaller than itself, and spoil both proofs."""
    return all(is_connected(kind.pieces[0].shape) for kind in budget.each(puzzle.kinds))


def _small_holes(shape: Shape, taken: Collection[Cell], flat: bool, volume: int) -> int:
    """Returns how many regions of less than this volume the shape encloses, once it lacks the `taken`."""
    frame, lattice = Box(shape.size, shape.origin), shape.lattice
    outside = [cell for cell in frame.cells if (cell not in shape or cell in taken) and cell in lattice]

    def is_enclosed(part: list[Cell]) -> bool:
        around = (other for cell in part for other in lattice.neighbours(cell))
        return all(other in frame or (flat and other[2] != part[0][2]) for other in around)

    return sum(len(part) < volume and is_enclosed(part) for part in lattice.connected_parts(outside))
