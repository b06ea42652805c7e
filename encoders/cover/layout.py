"""From a puzzle to its cover model, with what each placement means."""

from dataclasses import dataclass, replace

import numpy as np

from packsat.encoders.cover.cells import CellNumbering, Points, Positions, UnitCells, unit_cells
from packsat.encoders.cover.model import UNLIMITED, CoverModel, Ints, starts_of
from packsat.encoders.cover.slabs import Slabs
from packsat.encoders.cover.sums import Use, declared_uses, free_volume, tightened
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.lattice import ORIGIN
from packsat.models.packing import PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

GAP = Box((1, 1, 1))  # on every grid it stands for one cell of any sort


@dataclass(frozen=True, eq=False)
class Layout:
    """Placement p is `orientations[orientation_of[p]]` with its anchor at `origins[p]`.

    The model's kinds are those of the puzzle, followed by the gap.
    """

    puzzle: Puzzle
    board: Board
    model: CoverModel
    numbering: CellNumbering
    orientations: tuple[tuple[int, Shape], ...]  # a kind and one way it lies
    orientation_of: Ints
    origins: Points
    # Some rule has helpers and may not be symmetric. Helpers have no images, so that cannot be tested.
    has_opaque_helpers: bool = False

    @property
    def gap_kind(self) -> int:
        return len(self.puzzle.kinds)

    def shape_of(self, placement: int) -> Shape:
        x, y, z = self.origins[placement].tolist()
        return self.orientations[int(self.orientation_of[placement])][1].at((x, y, z))

    def placement_of(self, piece: PlacedPiece) -> int:
        """Returns the number of the placement in which the piece lies, or -1 if the model has none."""
        names = [{entry.name for entry in kind.pieces} for kind in self.puzzle.kinds]
        way = (next(kind for kind, each in enumerate(names) if piece.name in each), piece.shape.at(ORIGIN))
        if way not in self.orientations:
            return -1
        is_turned_so = self.orientation_of == self.orientations.index(way)
        found = np.flatnonzero(is_turned_so & (self.origins == piece.shape.anchor).all(axis=1))
        return int(found[0]) if len(found) else -1

    def only(self, placements: Ints) -> "Layout":
        """Returns the layout with just these placements, in this order."""
        orientation_of, origins = self.orientation_of[placements], self.origins[placements]
        return replace(
            self, model=self.model.only(placements), orientation_of=orientation_of, origins=origins
        )


def lay_out(puzzle: Puzzle, board: Board, budget: Budget = NO_LIMIT) -> Layout:
    """Returns the model with every placement of every kind: each orientation, wherever it fits.

    The puzzle's rules are not in it yet: `encoders/rules/stating.py` adds them.
    """
    room = free_volume(puzzle, board)
    declared = declared_uses(puzzle, board)
    narrowed = tightened(declared, room)
    *piece_uses, gap_use = uses = narrowed or declared
    cells: Slabs | UnitCells
    orientations = [
        (index, shape)
        for index, kind in enumerate(puzzle.kinds)
        for shape in kind.orientations
        if uses[index].most > 0
    ]
    if _boxes_tile_a_box(puzzle, board, gap_use):
        copies = [(kind, use.most) for kind, use in zip(puzzle.kinds, piece_uses, strict=True)]
        cells = Slabs(board.shape, copies, budget)
        positions = [cells.positions(kind, shape) for kind, shape in budget.each(orientations)]
    else:
        cells = unit_cells(puzzle, board)
        cells.require_room_for([shape for _, shape in orientations])
        positions = [cells.positions(shape) for _, shape in budget.each(orientations)]
        if gap_use.most > 0:
            orientations.append((len(puzzle.kinds), GAP))
            positions.append(cells.gap_positions())
    bounds = _stated_bounds(uses, room, volumes_add_up=narrowed is not None)
    return _assembled(puzzle, board, cells.numbering, orientations, positions, bounds, budget)


def _boxes_tile_a_box(puzzle: Puzzle, board: Board, gaps: Use) -> bool:
    shapes = [board.shape, *(piece.shape for piece in puzzle.pieces)]
    is_plain = gaps.most == 0 and not puzzle.placed and not puzzle.rules
    return is_plain and all(isinstance(shape, Box) for shape in shapes)


def _stated_bounds(uses: list[Use], room: int, volumes_add_up: bool) -> list[tuple[int, int]]:
    """Returns (least, most) for each kind, without bounds that the cells imply, as those slow a solver."""
    is_one_kind = volumes_add_up and sum(use.most > 0 for use in uses) == 1

    def stated(use: Use) -> tuple[int, int]:
        is_unbounded = use.least == 0 and use.most >= room // use.volume
        if use.most > 1 and (is_one_kind or is_unbounded):
            return 0, UNLIMITED
        return min(use.least, UNLIMITED), min(use.most, UNLIMITED)

    return list(map(stated, uses))


def _assembled(
    puzzle: Puzzle,
    board: Board,
    numbering: CellNumbering,
    orientations: list[tuple[int, Shape]],
    positions: list[Positions],
    bounds: list[tuple[int, int]],
    budget: Budget,
) -> Layout:
    """Returns the layout, with the placements sorted by their first cell: solvers do best in that order."""
    nothing = np.empty(0, np.int32)
    sizes = np.concatenate([nothing, *(each.sizes for each in positions)])
    cells = np.concatenate([nothing, *(each.cells for each in positions)])
    origins = np.concatenate([np.empty((0, 3), np.int64), *(each.origins for each in positions)])
    counts = np.array([len(each.sizes) for each in positions], np.intp)
    starts = starts_of(sizes)
    order = np.argsort(cells[starts[:-1]], kind="stable").astype(np.int32)
    orientation_of = np.repeat(np.arange(len(positions), dtype=np.int32), counts)
    kind_of = np.array([kind for kind, _ in orientations], np.int32)[orientation_of]
    least, most = np.array(bounds, np.int32).T.copy()
    budget.check()
    model = CoverModel(len(numbering.keys), starts, cells, kind_of, least, most).only(order)
    budget.check()
    return Layout(puzzle, board, model, numbering, tuple(orientations), orientation_of[order], origins[order])
