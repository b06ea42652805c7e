"""Which motions map the board onto itself, and what they do to cells, kinds and placements."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.cells import indices_in
from packsat.encoders.cover.layout import GAP, Layout
from packsat.encoders.cover.model import CoverModel, Ints
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.lattice import FLAT_MOTIONS, MOTIONS, Cell, Motion, add, subtract
from packsat.models.shape import Box, Shape


@dataclass(frozen=True, eq=False)
class Action:
    """What one motion of the board does: the image of each item and placement, or -1 where there is none.

    `placements` has one more entry, which maps the padding of a row to itself. A `total` action maps
    every packing to a packing. With ranges an action may do so only for some, such as those that use
    a piece whose mirror twin is on offer, and each packing must then be tested.
    """

    motion: Motion
    items: Ints
    placements: Ints
    total: bool


def _board_motions(board: Board, outlines: frozenset[frozenset[Cell]], budget: Budget) -> list[Motion]:
    """The motions that keep the board, its optional cells, colours and walls, and placed pieces' outlines."""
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
            and move(board.walls) == board.walls
            and frozenset(map(move, outlines)) == outlines
        )

    return [motion for motion in budget.each(FLAT_MOTIONS if board.flat else MOTIONS) if keeps(motion)]


def actions_on(
    layout: Layout, budget: Budget = NO_LIMIT, marks: Sequence[Hashable] | None = None
) -> Iterator[Action]:
    """The board's motions that may map some packing to a packing, the identity first.

    If the kinds have `marks`, a kind is mapped only to one with the same mark.
    """
    model = layout.model
    shapes = _Shapes(layout, budget, marks or [None] * layout.gap_kind)
    keys = _keys(model, layout.orientation_of, model.cells)
    order = np.argsort(keys).astype(np.int32)
    outlines = frozenset(frozenset(shape.cells) for _, shape in layout.puzzle.placed)
    for motion in budget.each(_board_motions(layout.board, outlines, budget)):
        kind_images, orientation_images = shapes.images(motion)
        if not _may_keep_bounds(model, kind_images):
            continue
        cell_images = layout.numbering.images(motion)
        moved = _keys(model, orientation_images[layout.orientation_of], cell_images[model.cells])
        found = indices_in(keys[order], moved)
        placements = np.append(np.where(found >= 0, order[found], -1), model.placement_count).astype(np.int32)
        items = np.append(cell_images, np.where(kind_images >= 0, kind_images + model.cell_count, -1))
        total = bool((found >= 0).all()) and _keeps_bounds(model, kind_images)
        yield Action(motion, items, placements, total)


class _Shapes:
    """Gives a number to every image of every kind's shape, so that moving an orientation is a look-up."""

    def __init__(self, layout: Layout, budget: Budget, marks: Sequence[Hashable]) -> None:
        marked = zip(layout.puzzle.kinds, marks, strict=True)
        kinds = [(kind.orientations, (kind.rank, mark)) for kind, mark in marked] + [((GAP,), (-1, None))]
        motions = FLAT_MOTIONS if layout.board.flat else MOTIONS
        numbers: dict[Shape, int] = {}
        self._variants: list[list[int]] = []  # for each kind, the shape that each motion makes of its first
        self._made_by: list[list[int]] = []  # for each kind, a motion that makes each of its orientations
        for orientations, _ in budget.each(kinds):
            moved = [shape.moved(motion) for shape in orientations[:1] for motion in motions]
            self._variants.append([numbers.setdefault(shape, len(numbers)) for shape in moved])
            self._made_by.append([self._variants[-1].index(numbers[shape]) for shape in orientations])
        self._flat = layout.board.flat
        self._ranks = [rank for _, rank in kinds]
        self._kinds = {key: index for index, key in enumerate(self._kind_keys(range(len(motions))))}
        self._orientations = {
            (kind, numbers[shape]): at for at, (kind, shape) in enumerate(layout.orientations)
        }

    def images(self, motion: Motion) -> tuple[Ints, Ints]:
        """The image of each kind and of each of the layout's orientations, or -1."""
        then = _products(motion, self._flat)
        kinds = [self._kinds.get(key, -1) for key in self._kind_keys(then)]
        moved = (
            (kinds[kind], self._variants[kind][then[self._variants[kind].index(shape)]])
            for kind, shape in self._orientations
        )
        orientations = [self._orientations.get(key, -1) for key in moved]
        return np.array(kinds, np.int32), np.array(orientations, np.int32)

    def _kind_keys(self, then: Sequence[int]) -> Iterator[tuple[frozenset[int], Hashable]]:
        for variants, made_by, rank in zip(self._variants, self._made_by, self._ranks, strict=True):
            yield frozenset(variants[then[motion]] for motion in made_by), rank


@cache
def _products(motion: Motion, flat: bool) -> list[int]:
    """For each motion, the number of the one that does it first and then this `motion`."""
    motions = FLAT_MOTIONS if flat else MOTIONS
    return [motions.index(motion.after(first)) for first in motions]


def image_bounds(model: CoverModel, kind_images: Ints) -> tuple[Ints, Ints]:
    """How often each kind may be used in a packing whose image is to be a packing too."""
    return np.append(model.least, 0)[kind_images], np.append(model.most, 0)[kind_images]


def _keys(model: CoverModel, orientations: Ints, cells: Ints) -> NDArray[np.int64]:
    """An orientation and a first cell tell which placement it is."""
    first_cells = np.minimum.reduceat(cells, model.starts[:-1]) if len(cells) else cells
    return orientations.astype(np.int64) * model.cell_count + first_cells


def _may_keep_bounds(model: CoverModel, kind_images: Ints) -> bool:
    least, most = image_bounds(model, kind_images)
    reached = set(np.flatnonzero(model.least).tolist()) <= set(kind_images.tolist())
    return reached and bool((np.maximum(least, model.least) <= np.minimum(most, model.most)).all())


def _keeps_bounds(model: CoverModel, kind_images: Ints) -> bool:
    least, most = image_bounds(model, kind_images)
    return bool((least == model.least).all() and (most == model.most).all())
