"""From a puzzle to its cover model, with what each placement means."""

from dataclasses import dataclass

import numpy as np

from packsat.encoders.cover.cells import Grid, Points, Positions, UnitCells
from packsat.encoders.cover.model import UNLIMITED, CoverModel, Ints, starts_of
from packsat.encoders.cover.slabs import CompressedCells
from packsat.encoders.cover.volumes import Use, declared_uses, free_volume, tightened
from packsat.models.board import Board
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

GAP = Box((1, 1, 1))


@dataclass(frozen=True, eq=False)
class Layout:
    """Placement p is `orientations[orientation_of[p]]` with its low corner at `origins[p]`.

    The model's kinds are those of the puzzle, followed by the gap.
    """

    puzzle: Puzzle
    board: Board
    model: CoverModel
    grid: Grid
    orientations: tuple[tuple[int, Shape], ...]  # a kind and one way it lies
    orientation_of: Ints
    origins: Points

    @property
    def gap_kind(self) -> int:
        return len(self.puzzle.kinds)

    def shape_of(self, placement: int) -> Shape:
        x, y, z = self.origins[placement].tolist()
        return self.orientations[int(self.orientation_of[placement])][1].at((x, y, z))


def lay_out(puzzle: Puzzle, board: Board) -> Layout:
    room = free_volume(puzzle, board)
    declared = declared_uses(puzzle, board)
    narrowed = tightened(declared, room)
    uses = narrowed or declared
    orientations = [
        (index, shape)
        for index, kind in enumerate(puzzle.kinds)
        for shape in kind.orientations
        if uses[index].most > 0
    ]
    if _boxes_tile_a_box(puzzle, board, uses[-1]):
        slabs = CompressedCells(
            board.shape, [(kind, use.most) for kind, use in zip(puzzle.kinds, uses, strict=False)]
        )
        grid, positions = slabs.grid, [slabs.positions(index, shape) for index, shape in orientations]
    else:
        cells = UnitCells(board, {cell for _, shape in puzzle.placed for cell in shape.cells})
        cells.require_room_for([shape for _, shape in orientations])
        grid, positions = cells.grid, [cells.positions(shape) for _, shape in orientations]
        if uses[-1].most > 0:
            orientations.append((len(puzzle.kinds), GAP))
            positions.append(cells.gap_positions())
    bounds = _stated_bounds(uses, room, volumes_add_up=narrowed is not None)
    return _assembled(puzzle, board, grid, orientations, positions, bounds)


def _boxes_tile_a_box(puzzle: Puzzle, board: Board, gaps: Use) -> bool:
    shapes = [board.shape, *(piece.shape for piece in puzzle.pieces)]
    return gaps.most == 0 and not puzzle.placed and all(isinstance(shape, Box) for shape in shapes)


def _stated_bounds(uses: list[Use], room: int, volumes_add_up: bool) -> list[tuple[int, int]]:
    """Bounds that covering the cells already enforces are left out: counting copies slows every solver."""
    alone = volumes_add_up and sum(use.most > 0 for use in uses) == 1
    return [
        (0, UNLIMITED)
        if use.most > 1 and (alone or (use.least == 0 and use.most >= room // use.volume))
        else (min(use.least, UNLIMITED), min(use.most, UNLIMITED))
        for use in uses
    ]


def _assembled(
    puzzle: Puzzle,
    board: Board,
    grid: Grid,
    orientations: list[tuple[int, Shape]],
    positions: list[Positions],
    bounds: list[tuple[int, int]],
) -> Layout:
    """Numbers the placements by their first cell, the order in which the solvers do best to try them."""
    nothing = np.empty(0, np.int32)
    sizes = np.concatenate([nothing, *(each.sizes for each in positions)])
    cells = np.concatenate([nothing, *(each.cells for each in positions)])
    origins = np.concatenate([np.empty((0, 3), np.int64), *(each.origins for each in positions)])
    counts = np.array([len(each.sizes) for each in positions], np.intp)
    old_starts = starts_of(sizes)[:-1]
    order = np.argsort(cells[old_starts], kind="stable")
    starts = starts_of(sizes[order])
    entries = np.repeat(old_starts[order] - starts[:-1], sizes[order]) + np.arange(len(cells), dtype=np.int32)
    orientation_of = np.repeat(np.arange(len(positions), dtype=np.int32), counts)[order]
    kind_of = np.array([kind for kind, _ in orientations], np.int32)[orientation_of]
    least, most = np.array(bounds, np.int32).T.copy()
    model = CoverModel(len(grid.keys), starts, cells[entries], kind_of, least, most)
    return Layout(puzzle, board, model, grid, tuple(orientations), orientation_of, origins[order])
