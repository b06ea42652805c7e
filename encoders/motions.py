"""Which motions map the board onto itself, and what they do to cells, kinds and placements."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover import CoverModel, Ints
from packsat.encoders.grid import positions_in
from packsat.encoders.layout import GAP, Layout
from packsat.models.board import Board
from packsat.models.lattice import FLAT_MOTIONS, MOTIONS, Cell, Motion, add, subtract
from packsat.models.shape import Box


@dataclass(frozen=True, eq=False)
class Action:
    """The image of each item and placement, or -1 where the puzzle has none.

    `placements` has one more entry, which maps the padding of a row to itself. A `total` action maps
    every packing to a packing; others arise from ranges, and are decided packing by packing.
    """

    motion: Motion
    items: Ints
    placements: Ints
    total: bool


def board_motions(board: Board, outlines: frozenset[frozenset[Cell]] = frozenset()) -> list[Motion]:
    """The motions that keep the board, its optional cells and colours, and the set of outlines."""
    shape = board.shape
    optional = frozenset() if board.all_optional else board.optional

    def keeps(motion: Motion) -> bool:
        def move(cells: frozenset[Cell]) -> frozenset[Cell]:
            moved = (motion.move_cell(subtract(cell, shape.origin), shape.size) for cell in cells)
            return frozenset(add(cell, shape.origin) for cell in moved)

        return (
            motion.move_size(shape.size) == shape.size
            and (isinstance(shape, Box) or shape.moved(motion).at(shape.origin) == shape)
            and move(optional) == optional
            and frozenset(map(move, outlines)) == outlines
        )

    return [motion for motion in (FLAT_MOTIONS if board.flat else MOTIONS) if keeps(motion)]


def actions_on(layout: Layout) -> Iterator[Action]:
    """The board's motions that may map some packing to a packing, the identity first."""
    model, kinds = layout.model, layout.puzzle.kinds
    kind_numbers = {(frozenset(kind.orientations), kind.rank): index for index, kind in enumerate(kinds)}
    numbers = {orientation: index for index, orientation in enumerate(layout.orientations)}
    keys = _keys(model, layout.orientation_of, model.cells)
    order = np.argsort(keys).astype(np.int32)
    outlines = frozenset(frozenset(shape.cells) for _, shape in layout.puzzle.placed)
    for motion in board_motions(layout.board, outlines):
        moved = {shape: shape.moved(motion) for kind in kinds for shape in kind.orientations} | {GAP: GAP}
        moved_keys = ((frozenset(map(moved.__getitem__, kind.orientations)), kind.rank) for kind in kinds)
        kind_images = np.array(
            [*(kind_numbers.get(key, -1) for key in moved_keys), layout.gap_kind], np.int32
        )
        if not _may_keep_bounds(model, kind_images):
            continue
        turned = [
            numbers.get((int(kind_images[kind]), moved[shape]), -1) for kind, shape in layout.orientations
        ]
        cell_images = layout.grid.images(motion)
        moved_orientations = np.array(turned, np.int32)[layout.orientation_of]
        found = positions_in(keys[order], _keys(model, moved_orientations, cell_images[model.cells]))
        placements = np.append(np.where(found >= 0, order[found], -1), model.placement_count).astype(np.int32)
        items = np.append(cell_images, np.where(kind_images >= 0, kind_images + model.cell_count, -1))
        total = bool((found >= 0).all()) and _keeps_bounds(model, kind_images)
        yield Action(motion, items, placements, total)


def image_bounds(model: CoverModel, kind_images: Ints) -> tuple[Ints, Ints]:
    """How often each kind may be used in a packing whose image is to be a packing too."""
    return np.append(model.least, 0)[kind_images], np.append(model.most, 0)[kind_images]


def _keys(model: CoverModel, orientations: Ints, cells: Ints) -> NDArray[np.int64]:
    """An orientation and a first cell tell which placement it is."""
    first_cells = np.minimum.reduceat(cells, model.starts[:-1]) if len(cells) else cells
    return orientations.astype(np.int64) * model.cell_count + first_cells


def _may_keep_bounds(model: CoverModel, kind_images: Ints) -> bool:
    least, most = image_bounds(model, kind_images)
    reached = np.isin(np.flatnonzero(model.least), kind_images)
    return bool(reached.all() and (np.maximum(least, model.least) <= np.minimum(most, model.most)).all())


def _keeps_bounds(model: CoverModel, kind_images: Ints) -> bool:
    least, most = image_bounds(model, kind_images)
    return bool((least == model.least).all() and (most == model.most).all())
