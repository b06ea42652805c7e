"""Quick proofs that a board has no packing, such as volumes that differ. They come before each search."""

from collections.abc import Iterator, Sequence

import numpy as np

from packsat.encoders.boxes.problem import box_problem, fits_within, only_boxes
from packsat.encoders.cover.cells import Positions, translation_count, unit_cells
from packsat.encoders.cover.layout import GAP
from packsat.encoders.cover.sums import Use, declared_uses, free_volume, most_volume, tightened
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.kind import Kind
from packsat.models.puzzle import Puzzle
from packsat.models.words import counted
from packsat.search.reasons.colourings import (
    Colouring,
    Imbalance,
    colourings,
    find_imbalance,
    find_imbalance_anywhere,
    unshared_period,
)
from packsat.search.reasons.regions import hole_reason, part_reason

# Arguments about single cells are made only within these limits. Coverings are the cells of all placements.
_MOST_COVERINGS = 2_000_000
_MOST_COVERINGS_OF_BOXES = 200_000
_MOST_CELLS = 250_000
_FEW_COVERINGS = 50_000  # with so few, a search soon finds that a separate part of the board cannot be filled


def quick_reason(puzzle: Puzzle, board: Board, budget: Budget = NO_LIMIT) -> str | None:
    """Returns a sentence that proves that the board has no packing, or None if there is no quick proof."""
    if not only_boxes(puzzle, board):
        limits.require_within(board.shape.volume, limits.CELLS, "cells on the board")
    declared, room = declared_uses(puzzle, board), free_volume(puzzle, board)
    uses = tightened(declared, room)
    if (reason := _volume_reason(puzzle, declared, room)) or uses is None:
        return reason or f"the volumes differ: no choice of the pieces has the {room} cells to be covered"
    for kind in puzzle.kinds:
        if kind.least and not any(fits_within(each.size, board.shape.size) for each in kind.orientations):
            return _fits_nowhere(kind)
    return next(filter(None, _arguments(puzzle, board, declared, uses, budget)), None)


def _arguments(
    puzzle: Puzzle, board: Board, declared: Sequence[Use], uses: Sequence[Use], budget: Budget
) -> Iterator[str | None]:
    """Yields the outcome of each argument that suits the puzzle, and is quick at its size."""
    boxes = only_boxes(puzzle, board)
    tiling = boxes and not uses[-1].most and not puzzle.placed
    if tiling:
        yield _row_reason(puzzle, board)
    if board.shape.volume <= _MOST_CELLS:
        coverings = _coverings(puzzle, board)
        if coverings <= (_MOST_COVERINGS_OF_BOXES if boxes else _MOST_COVERINGS):
            yield _cell_reason(puzzle, board, declared, uses, budget)
        elif not boxes:
            yield _shape_reason(puzzle, board, uses, budget)
        if coverings > _FEW_COVERINGS and not boxes:
            yield part_reason(puzzle, board, uses, budget)
    if tiling:
        yield _brick_reason(puzzle, board, uses)


def _volume_reason(puzzle: Puzzle, declared: Sequence[Use], room: int) -> str | None:
    *uses, gaps = declared
    free = " free" if puzzle.placed else ""
    needed = sum(use.least * use.volume for use in uses)
    if needed > room:
        sizes = f"the pieces need {counted(needed, 'cell')} and the board has {room}{free}"
        return f"the volumes differ by {needed - room}: {sizes}"
    covered, to_cover = most_volume(uses, room), room - gaps.most
    if covered < to_cover:
        has_ranges = any(kind.least != kind.most for kind in puzzle.kinds)
        amount = f"{'can fill' if has_ranges else 'have'} {counted(covered, 'cell')}"
        wanted = f"{to_cover} must be covered" if gaps.most else f"the board has {room}{free}"
        return f"the volumes differ by {to_cover - covered}: the pieces {amount} and {wanted}"
    return None


def _fits_nowhere(kind: Kind) -> str:
    return f"piece {kind.pieces[0].name!r} fits nowhere on the board"


def _row_reason(puzzle: Puzzle, board: Board) -> str | None:
    problem = box_problem(puzzle, board)
    for side, unit, lengths in zip(board.shape.size, problem.unit, problem.row_lengths, strict=True):
        if side % unit or (lengths is not None and side // unit not in lengths):
            return f"no row of the pieces has the length of the board's side, {side}"
    return None


def _brick_reason(puzzle: Puzzle, board: Board, uses: Sequence[Use]) -> str | None:
    sizes = [kind.pieces[0].shape.size for kind, use in zip(puzzle.kinds, uses, strict=False) if use.most]
    if (period := unshared_period(board.shape.size, sizes)) is None:
        return None
    return (
        f"a colouring argument: paint the diagonals in {period} colours by turns; "
        "each piece covers equally many cells of each colour, but the board does not have equally many"
    )


def _coverings(puzzle: Puzzle, board: Board) -> int:
    """Returns an upper bound on the cells of all placements together."""
    return sum(
        min(translation_count(shape.size, board.shape.size), board.shape.volume) * kind.volume
        for kind in puzzle.kinds
        for shape in kind.orientations
    )


def _cell_reason(
    puzzle: Puzzle, board: Board, declared: Sequence[Use], uses: Sequence[Use], budget: Budget
) -> str | None:
    cells = unit_cells(puzzle, board)
    positions = [
        [cells.positions(shape) for shape in budget.each(kind.orientations) if use.most]
        for kind, use in zip(puzzle.kinds, declared, strict=False)
    ]
    for kind, use, ways in zip(puzzle.kinds, uses, positions, strict=False):
        if use.least and not any(len(way.sizes) for way in ways):
            return _fits_nowhere(kind)
    gaps = [cells.gap_positions()] if declared[-1].most else []
    points = cells.numbering.points + board.shape.origin
    unreached = _out_of_reach(len(points), [way for ways in positions for way in ways])
    if len(stranded := np.intersect1d(unreached, _out_of_reach(len(points), gaps))):
        return f"no piece can cover the cell {points[stranded[0]].tolist()[: len(board.size)]}"
    if len(unreached) > declared[-1].most:
        return (
            f"no piece can cover {len(unreached)} of the cells, and only {declared[-1].most} may stay empty"
        )
    kinds = list(zip(uses, [*positions, gaps], strict=True))
    imbalance = find_imbalance(points, kinds, _colourings(puzzle, board, budget))
    return None if imbalance is None else _colouring_reason(imbalance, len(points), uses[-1].most > 0)


def _shape_reason(puzzle: Puzzle, board: Board, uses: Sequence[Use], budget: Budget) -> str | None:
    """Returns a proof from the shapes alone, for a puzzle with too many placements to list."""
    if sum(kind.volume * len(kind.orientations) for kind in puzzle.kinds) > _MOST_CELLS:
        return None
    points = unit_cells(puzzle, board).numbering.points + board.shape.origin
    kinds = list(zip(uses, [*(kind.orientations for kind in puzzle.kinds), [GAP]], strict=True))
    if imbalance := find_imbalance_anywhere(points, kinds, _colourings(puzzle, board, budget)):
        return _colouring_reason(imbalance, len(points), uses[-1].most > 0)
    return hole_reason(puzzle, board, uses, budget)


def _colourings(puzzle: Puzzle, board: Board, budget: Budget) -> Iterator[Colouring]:
    return budget.each(
        colourings(board.shape, {side for piece in puzzle.pieces for side in piece.shape.size})
    )


def _out_of_reach(cell_count: int, positions: Sequence[Positions]) -> Sequence[int]:
    reached = np.zeros(cell_count, np.bool_)
    if positions:
        reached[np.concatenate([each.cells for each in positions])] = True
    return np.flatnonzero(~reached).tolist()


def _colouring_reason(imbalance: Imbalance, cell_count: int, gaps: bool) -> str:
    who = "the pieces and the gaps" if gaps else "the pieces"
    covered = "never cover exactly these"
    if imbalance.covered is not None:
        covered = f"always cover {imbalance.covered} dark and {cell_count - imbalance.covered} light"
    return (
        f"a colouring argument: coloured {imbalance.colouring.description}, the board has "
        f"{imbalance.dark} dark and {cell_count - imbalance.dark} light cells to fill, but {who} {covered}"
    )
