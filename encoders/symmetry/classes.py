"""Symmetry classes: the packings that a convention takes to be the same. A list has one of each class.

For a count, each packing that is found gets a share, such that the shares of a class add up to one. A count
that does not enumerate uses Burnside's lemma: it is the mean number of packings that a motion keeps.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import CoverModel, Flags, Ints, Rows, Tag, Tags, starts_of
from packsat.encoders.symmetry.actions import Action, image_bounds
from packsat.encoders.tree.tree import Cube
from packsat.models.budget import Budget
from packsat.models.lattice import UpTo


@dataclass(frozen=True, eq=False)
class Mean:
    """Stands in for `Classes` when the count is the mean of a plain count for each action, by Burnside.

    Where actions move labels, the mean is only over those that leave the same labels showing. Those are told
    from a solution's tag, for which `gap_tags` has a bit for each placement of a gap.
    """

    actions: Sequence[Action]
    gap_tags: Tags | None = None

    def needs_solutions(self, cube: Cube) -> bool:
        return False

    def valid_actions(self, tag: Tag) -> list[bool]:
        """Returns whether each action leads to a member of the class of a solution with this tag."""
        if self.gap_tags is None:
            return [True] * len(self.actions)
        gaps = np.flatnonzero((self.gap_tags & tag).any(axis=1)).astype(np.int32)[None]
        return [bool(each.keeps_labels(gaps)[0]) for each in self.actions]


@dataclass(frozen=True, eq=False)
class Shares:
    """Solution i stands for `multiplicity * fixing[i] / valid[i]` classes.

    Its class has its images under the total actions, and under each other action whose flag is set.
    """

    multiplicity: int
    fixing: NDArray[np.intp]  # the number of motions that map it to itself
    valid: NDArray[np.intp]  # the number of motions that map it to a packing
    has_image: dict[Action, Flags]

    @property
    def total(self) -> Fraction:
        sizes = set(self.valid.tolist())
        shares = (Fraction(int(self.fixing[self.valid == size].sum()), size) for size in sizes)
        return self.multiplicity * sum(shares, Fraction())


class Classes:
    """Turns solutions into shares or representatives of classes. Their cubes must come from `actions`."""

    def __init__(self, model: CoverModel, actions: Sequence[Action], up_to: UpTo) -> None:
        self._model = model
        self._merging = {index: action for index, action in enumerate(actions) if action.merges(up_to)}
        self._bounds: dict[Action, list[tuple[Flags, int, int]]] = {}
        self.merges_every_action = len(self._merging) == len(actions)
        self.has_partial_actions = any(action.is_partial for action in self._merging.values())
        self._total_count = sum(action.total for action in self._merging.values())
        self._idle_count = sum(not action.moves_something for action in self._merging.values())

    def needs_solutions(self, cube: Cube) -> bool:
        """Returns False if the number of the cube's solutions is enough to give its share of the count."""
        return bool(self._rivals(cube))

    def share_of_number(self, cube: Cube, solutions: int) -> Fraction:
        return Fraction(solutions * cube.multiplicity * self._idle_count, self._total_count)

    def shares(self, cube: Cube, rows: Rows) -> Shares:
        """Returns the solutions' shares of the count, such that each class adds up to one."""
        valid, fixing = np.full(len(rows), self._total_count), np.full(len(rows), self._idle_count)
        has_image = {}
        rivals = self._rivals(cube)
        rows = np.sort(self._trimmed(rows), axis=1) if rivals else rows
        for action in rivals:
            images = action.placements.take(rows)
            fixing += (np.sort(images, axis=1) == rows).all(axis=1)
            if not action.total:
                has_image[action] = self._are_packings(action, rows, images)
                valid += has_image[action]
        return Shares(cube.multiplicity, fixing, valid, has_image)

    def whole_shares(self, rows: Rows) -> Shares:
        """Returns a share of one for each solution. No two of them may be in one class."""
        partial = (action for action in self._merging.values() if not action.total)
        has_image = {each: self._are_packings(each, rows, each.placements.take(rows)) for each in partial}
        return Shares(1, np.ones(len(rows), np.intp), np.ones(len(rows), np.intp), has_image)

    def representatives(self, cube: Cube, rows: Rows) -> Rows:
        """Returns the solutions that are least in their class, comparing the anchors' placements first."""
        rivals = self._rivals(cube)
        if not rivals or not rows.size:
            return rows
        ranks, left = self._ranks(cube.anchors), np.arange(len(rows))
        used = self._trimmed(rows)
        own = np.sort(ranks.take(used), axis=1)
        for action in rivals:
            images = action.placements.take(used)
            other = np.sort(ranks.take(images), axis=1)
            differ_at = (other != own).argmax(axis=1) + np.arange(0, own.size, own.shape[1])
            beaten = other.take(differ_at) < own.take(differ_at)
            if not action.total and beaten.any():
                beaten[beaten] = self._are_packings(action, used[beaten], images[beaten])
            if beaten.any():
                kept = np.flatnonzero(~beaten)
                left, used, own = left.take(kept), used.take(kept, axis=0), own.take(kept, axis=0)
            if not len(left):
                break
        return rows[left]

    def members(self, row: Sequence[int]) -> Iterator[list[int]]:
        """Yields the solutions that count as the same as this one, itself first."""
        rows = np.array([row], np.int32)
        for action in self._merging.values():
            images = action.placements.take(rows)
            if action.total or self._are_packings(action, rows, images)[0]:
                yield images[0].tolist()

    def _trimmed(self, rows: Rows) -> Rows:
        """Returns the rows without the columns that are all padding, as most are if there are gaps."""
        count = self._model.placement_count
        width = 1 + np.flatnonzero(rows.min(axis=0, initial=count) < count).max(initial=0)
        return np.ascontiguousarray(rows[:, :width])

    def _rivals(self, cube: Cube) -> list[Action]:
        """Returns those of the cube's rival actions that count two packings as the same."""
        return [self._merging[index] for index in cube.rivals if index in self._merging]

    def _ranks(self, anchors: tuple[int, ...]) -> Ints:
        """Returns a sort key for each placement, which puts those of the anchors first."""
        count = self._model.placement_count + 1
        levels = np.full(count, len(anchors), np.int32)
        for level, anchor in reversed(list(enumerate(anchors))):
            levels[self._model.by_item[anchor]] = level
        return (levels * count + np.arange(count)).astype(np.int32)

    def _are_packings(self, action: Action, rows: Rows, images: Rows) -> Flags:
        """Returns whether each image is a packing that keeps the rules, and shows the labels of its row."""
        valid: Flags = np.all(images >= 0, axis=1)
        for is_of_kind, least, most in self._tighter_bounds(action):
            used = is_of_kind.take(rows).sum(axis=1)
            valid &= (least <= used) & (used <= most)
        valid &= action.keeps_labels(rows)
        if action.is_partial and self._model.rules is not None:
            valid[valid] = self._keep_rules(images[valid])
        return valid

    @cached_property
    def _keep_rules(self) -> Callable[[Rows], Flags]:
        from packsat.encoders.rules.filtering import RuleFilter

        return RuleFilter(self._model)

    def _tighter_bounds(self, action: Action) -> list[tuple[Flags, int, int]]:
        """Returns (placements, least, most) for each kind whose image has tighter bounds than its own."""
        if action not in self._bounds:
            model = self._model
            item_images = action.items[model.cell_count :]
            has_image = item_images >= 0  # the other kinds' placements have no image either
            least, most = image_bounds(model, np.where(has_image, item_images - model.cell_count, -1))
            tighter = np.flatnonzero(has_image & ((least > model.least) | (most < model.most)))
            kinds = np.append(model.kind_of, -1)
            self._bounds[action] = [(kinds == kind, least[kind], most[kind]) for kind in tighter]
        return self._bounds[action]


@dataclass(frozen=True, eq=False)
class OrbitModel(CoverModel):
    """A model in which a placement may use several copies of its kind. Only a frontier can count it."""

    orbit_copies: Ints
    orbit_tags: Tags

    @cached_property
    def copies(self) -> Ints:
        """For each placement, which is an orbit, the number of copies of its kind that it uses."""
        return self.orbit_copies

    @property
    def tags(self) -> Tags:
        """For each placement, which is an orbit, the sum of its members' tags."""
        return self.orbit_tags


def kept_by(model: CoverModel, action: Action, tags: Tags, budget: Budget) -> OrbitModel:
    """Returns the model of the solutions that an action maps to themselves. It must not be partial.

    They are made of whole orbits, so its cells, kinds and placements are orbits of the old ones.
    """
    cell_leaders, cell_orbit_sizes = _orbits(action.items[: model.cell_count])
    kind_images = action.items[model.cell_count :] - model.cell_count
    kind_leaders, kind_orbit_sizes = _orbits(
        np.where(model.most > 0, kind_images, np.arange(model.kind_count))
    )
    leaders, orbit_sizes = _orbits(action.placements[:-1])
    numbers = np.cumsum(cell_leaders == np.arange(model.cell_count)) - 1
    placements, cells = [], []
    for placement in budget.each(np.flatnonzero(leaders == np.arange(model.placement_count)).tolist()):
        touched = np.unique(cell_leaders[model.cells_of(placement)])
        # The orbit's placements cover the touched orbits of cells; they overlap unless the sizes agree.
        if cell_orbit_sizes[touched].sum() == orbit_sizes[placement] * model.sizes[placement]:
            placements.append(placement)
            cells.append(numbers[touched])
    kinds, orbit_tags = model.kind_of[placements], np.zeros_like(tags)
    np.add.at(orbit_tags, leaders, tags)
    return OrbitModel(
        cell_count=int(numbers.max(initial=-1)) + 1,
        starts=starts_of(np.array([len(each) for each in cells], np.int32)),
        cells=np.concatenate([np.empty(0, np.int32), *cells]).astype(np.int32),
        kind_of=kind_leaders[kinds],
        least=np.where(kind_leaders == np.arange(model.kind_count), model.least, 0),
        most=model.most,
        orbit_copies=orbit_sizes[placements] // kind_orbit_sizes[kinds],
        orbit_tags=orbit_tags[placements],
    )


def _orbits(images: Ints) -> tuple[Ints, Ints]:
    """Returns, for each element of a permutation, the lowest member of its orbit and the orbit's size."""
    start = np.arange(len(images), dtype=np.int32)
    leaders, moved = start, images
    while (moved != start).any():
        leaders, moved = np.minimum(leaders, moved), images[moved]
    return leaders.astype(np.int32), np.bincount(leaders, minlength=len(images))[leaders].astype(np.int32)
