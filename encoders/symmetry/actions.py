"""Which motions map the board onto itself, and what they do to cells, kinds and placements."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.cells import indices_in
from packsat.encoders.cover.layout import GAP, Layout
from packsat.encoders.cover.model import CoverModel, Flags, Ints, Rows
from packsat.models.board import Board
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.lattice import IDENTITY, ORIGIN, Cell, Lattice, Motion, UpTo, add
from packsat.models.shape import Shape, rotations_of, shift_after

_SMALL_PIECE = 32  # cells


@dataclass(frozen=True, eq=False)
class Action:
    """What one motion of the board does: the image of each item and placement, or -1 where there is none.

    `placements` has one more entry, which maps the padding of a row to itself. With ranges an action
    `is_partial` if it maps only some packings to packings, such as those that use a piece whose mirror twin
    is available, or those whose image keeps the rules too.

    If it moves labels, `shows` has a number for the label that each placement leaves showing.
    """

    motion: Motion
    items: Ints
    placements: Ints
    is_partial: bool
    is_rotation: bool  # for a board of balls in one plane, reflections count as rotations too
    shows: Ints | None = None

    @property
    def total(self) -> bool:
        """Whether every packing's image is a packing with the same labels showing, so none need be tested."""
        return not (self.is_partial or self.moves_labels)

    @cached_property
    def moves_something(self) -> bool:
        """False for the identity, and for a motion that acts like it, such as flipping a single layer."""
        return not self.total or bool((self.placements != np.arange(len(self.placements))).any())

    @property
    def moves_labels(self) -> bool:
        return self.shows is not None

    def keeps_labels(self, rows: Rows) -> Flags:
        """Returns whether the image of each solution leaves the same labels showing as the solution."""
        if self.shows is None:
            return np.ones(len(rows), np.bool_)
        before, after = (
            np.sort(self.shows.take(each), axis=1) for each in (rows, self.placements.take(rows))
        )
        return np.asarray((before == after).all(axis=1))

    def merges(self, up_to: UpTo) -> bool:
        """Returns whether the convention puts a packing and its image into one symmetry class."""
        return self.motion == IDENTITY or up_to == "mirror" or (up_to == "rotation" and self.is_rotation)


def identity_on(model: CoverModel) -> Action:
    """Returns the action that moves nothing, which is the only one of a model without a board."""
    items, placements = model.cell_count + model.kind_count, model.placement_count + 1
    return Action(
        IDENTITY, np.arange(items, dtype=np.int32), np.arange(placements, dtype=np.int32), False, True
    )


def _board_motions(board: Board, outlines: frozenset[frozenset[Cell]], budget: Budget) -> list[Motion]:
    """Returns the motions that keep the board, its optional cells, colours, walls and placed pieces."""
    shape, at_origin, group = board.shape, board.shape.at(ORIGIN), _group_of(board)
    optional = frozenset() if board.all_optional else board.optional

    def keeps(motion: Motion) -> bool:
        if shape.moved(motion) != at_origin:
            return False
        if not (optional or board.walls or outlines):
            return True
        shift = shift_after(shape, motion)

        def move(cells: frozenset[Cell]) -> frozenset[Cell]:
            return frozenset(add(cell, shift) for cell in shape.lattice.moved(cells, motion))

        return (
            move(optional) == optional
            and move(board.walls) == board.walls
            and frozenset(map(move, outlines)) == outlines
        )

    def may_keep(motion: Motion) -> bool:
        """Returns False if the bounding box changes, which is far quicker to see than moving each cell."""
        return not shape.lattice.is_cubic or motion.move_size(shape.size) == shape.size

    return group.subgroup(lambda motion: may_keep(motion) and keeps(motion), budget)


def actions_on(
    layout: Layout, budget: Budget = NO_LIMIT, marks: Sequence[Hashable] | None = None
) -> Iterator[Action]:
    """Yields the action of each motion that may map some packing to a packing, the identity first.

    If the kinds have `marks`, a kind is mapped only to one with the same mark.
    """
    model = layout.model
    shapes = _Shapes(layout, budget, marks or [None] * layout.gap_kind)
    index = _Index(_keys(model, layout.orientation_of, model.cells))
    outlines = frozenset(frozenset(shape.cells) for _, shape in layout.puzzle.placed)
    totals, rotations = _Totals(_group_of(layout.board)), set(rotations_of(layout.board.shape))
    for motion in budget.each(_board_motions(layout.board, outlines, budget)):
        if (product := totals.product_for(motion, motion in rotations)) is not None:
            yield product
            continue
        kind_images, orientation_images = shapes.images(motion)
        if not _may_keep_bounds(model, kind_images):
            continue
        cell_images = layout.numbering.images(motion)
        moved = _keys(model, orientation_images[layout.orientation_of], cell_images[model.cells])
        found = index.positions(moved)
        placements = np.append(found, np.int32(model.placement_count))
        items = np.append(cell_images, np.where(kind_images >= 0, kind_images + model.cell_count, -1))
        total = bool((found >= 0).all()) and _keeps_bounds(model, kind_images)
        total = total and _keeps_rules(layout, found)
        yield totals.remembered(Action(motion, items, placements, not total, motion in rotations))


def minding_labels(layout: Layout, actions: Sequence[Action]) -> list[Action]:
    """Returns the actions, changed so that packings that leave different labels showing stay different."""
    model, labels = layout.model, {cell: label for label, cell in layout.board.labels}
    if not labels or not model.most[layout.gap_kind :].any():
        return list(actions)
    numbers = {label: number for number, label in enumerate(dict.fromkeys(["", *labels.values()]))}
    gaps = np.flatnonzero(model.kind_of == layout.gap_kind)
    shows = np.zeros(model.placement_count + 1, np.int32)
    shows[gaps] = [numbers[labels.get((x, y, z), "")] for x, y, z in layout.origins[gaps].tolist()]
    return [
        each if (shows[each.placements[gaps]] == shows[gaps]).all() else replace(each, shows=shows)
        for each in actions
    ]


class _Totals:
    """The total actions found so far. Composing two is far quicker than moving each placement."""

    def __init__(self, group: "_Group") -> None:
        self._group = group
        self._by_number: dict[int, tuple[Action, list[int]]] = {}  # each with its motion's products

    def remembered(self, action: Action) -> Action:
        if action.total:
            products = self._group.products(action.motion).tolist()
            self._by_number[products[0]] = action, products  # motion 0 is the identity
        return action

    def product_for(self, motion: Motion, is_rotation: bool) -> Action | None:
        """Returns the motion's action if it is the product of two known ones, else None."""
        number = self._group.numbers[motion]
        for second, products in self._by_number.values():
            if (known := self._by_number.get(products.index(number))) is not None:
                first, _ = known
                items = np.where(first.items >= 0, second.items.take(first.items), -1)
                placements = second.placements.take(first.placements)
                return self.remembered(Action(motion, items, placements, False, is_rotation))
        return None


class _Shapes:
    """Gives a number to every image of every kind's shape, so that moving an orientation is a look-up."""

    def __init__(self, layout: Layout, budget: Budget, marks: Sequence[Hashable]) -> None:
        marked = zip(layout.puzzle.kinds, marks, strict=True)
        kinds = [(kind.orientations, (kind.rank, mark)) for kind, mark in marked] + [((GAP,), (-1, None))]
        self._group = group = _group_of(layout.board)
        self._ranks = [rank for _, rank in kinds]
        numbers: dict[Shape, int] = {}
        # For each kind: the shape that each motion makes of its first, and a motion for each orientation.
        self._variants, self._made_by = np.full((2, len(kinds), len(group.motions)), -1)
        for kind, (orientations, _) in enumerate(budget.each(kinds)):
            if orientations:
                variants = [numbers.setdefault(each, len(numbers)) for each in _moved(orientations[0], group)]
                self._variants[kind] = variants
                self._made_by[kind, : len(orientations)] = [
                    variants.index(numbers[each]) for each in orientations
                ]
        self._kinds = {key: kind for kind, key in enumerate(self._kind_keys(group.products(IDENTITY)))}
        self._shape_count = len(numbers)
        self._kind_of = np.array([kind for kind, _ in layout.orientations], np.intp)
        shapes = np.array([numbers[shape] for _, shape in layout.orientations], np.intp)
        self._motion_of = (self._variants[self._kind_of] == shapes[:, None]).argmax(axis=1)
        self._orientations = _Index(self._kind_of * self._shape_count + shapes)

    def images(self, motion: Motion) -> tuple[Ints, Ints]:
        """Returns the image of each kind and of each of the layout's orientations, with -1 for none."""
        then = self._group.products(motion)
        kinds = np.array([self._kinds.get(key, -1) for key in self._kind_keys(then)], np.int32)
        shapes = self._variants[self._kind_of, then[self._motion_of]]
        return kinds, self._orientations.positions(
            kinds[self._kind_of].astype(np.intp) * self._shape_count + shapes
        )

    def _kind_keys(self, then: NDArray[np.intp]) -> Iterator[tuple[bytes, Hashable]]:
        """Yields what identifies each kind after a motion: its set of orientations, and its rank."""
        shapes = self._variants[np.arange(len(self._ranks))[:, None], then[self._made_by]]
        shapes[self._made_by < 0] = -1
        shapes.sort(axis=1)
        return zip(map(np.ndarray.tobytes, shapes), self._ranks, strict=True)


class _Index:
    """Looks up many keys at once in an array of distinct keys."""

    def __init__(self, keys: NDArray[np.integer]) -> None:
        order = np.argsort(keys)
        self._ordered, self._positions = keys[order], np.append(order, -1).astype(np.int32)

    def positions(self, keys: NDArray[np.integer]) -> Ints:
        """Returns the index of each key in the array, or -1 where it is missing."""
        return self._positions[indices_in(self._ordered, keys)]


class _Group:
    """The motions that a board of some grid could have, by number."""

    def __init__(self, motions: Sequence[Motion]) -> None:
        self.motions = motions
        self.numbers = {motion: number for number, motion in enumerate(motions)}
        self.products = cache(self._products)

    def subgroup(self, belongs: Callable[[Motion], bool], budget: Budget) -> list[Motion]:
        """Returns the motions that belong, which must form a group. Products of members need no test."""
        members, generators = {0}, []
        for number, motion in budget.each(enumerate(self.motions)):
            if number not in members and belongs(motion):
                generators.append(self.products(motion).tolist())
                while more := {products[each] for products in generators for each in members} - members:
                    members |= more
        return [self.motions[number] for number in sorted(members)]

    def _products(self, motion: Motion) -> NDArray[np.intp]:
        """Returns, for each motion m, the number of the motion "first m, then `motion`"."""
        return np.array([self.numbers[motion.after(first)] for first in self.motions])


def _group_of(board: Board) -> _Group:
    return _group(board.shape.lattice, board.flat)


@cache
def _group(lattice: Lattice, flat: bool) -> _Group:
    return _Group(lattice.flat_motions if flat else lattice.motions)


def _moved(shape: Shape, group: _Group) -> tuple[Shape, ...]:
    """Returns the shape's image under each motion. Puzzles share small pieces, so those are cached."""
    if shape == GAP:
        return (GAP,) * len(group.motions)
    return (_remembered_images if shape.volume <= _SMALL_PIECE else _images)(shape, group)


def _images(shape: Shape, group: _Group) -> tuple[Shape, ...]:
    return tuple(shape.moved(motion) for motion in group.motions)


_remembered_images = lru_cache(maxsize=256)(_images)


def image_bounds(model: CoverModel, kind_images: Ints) -> tuple[Ints, Ints]:
    """Returns the least and the most copies of each kind's image, or zeros where it has none."""
    return np.append(model.least, 0)[kind_images], np.append(model.most, 0)[kind_images]


def _keys(model: CoverModel, orientations: Ints, cells: Ints) -> NDArray[np.int64]:
    """Returns a number that identifies each placement, made from its orientation and first cell."""
    first_cells = np.minimum.reduceat(cells, model.starts[:-1]) if len(cells) else cells
    return orientations.astype(np.int64) * model.cell_count + first_cells


def _may_keep_bounds(model: CoverModel, kind_images: Ints) -> bool:
    least, most = image_bounds(model, kind_images)
    reached = set(np.flatnonzero(model.least).tolist()) <= set(kind_images.tolist())
    return reached and bool((np.maximum(least, model.least) <= np.minimum(most, model.most)).all())


def _keeps_bounds(model: CoverModel, kind_images: Ints) -> bool:
    least, most = image_bounds(model, kind_images)
    return bool((least == model.least).all() and (most == model.most).all())


def _keeps_rules(layout: Layout, images: Ints) -> bool:
    """Returns whether the placements' images are shown to keep the rules whenever the placements do.

    That is so if they map the constraints onto themselves, apart from those with helpers, whose rule must be
    known to be symmetric.
    """
    if (rules := layout.model.rules) is None or np.array_equal(images, np.arange(len(images))):
        return True
    plain = rules.where_helpers(are_used=False)
    return not layout.has_opaque_helpers and plain.as_set(images) == plain.as_set()
