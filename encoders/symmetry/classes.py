"""Packings that a convention takes to be the same form a class. A list shows one member of each class.

For a count, each packing that is found gets a share, such that the shares of a class add up to one.
A count that meets no packings uses Burnside's lemma: it is the mean number of packings that a motion keeps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags, Ints, Rows, starts_of
from packsat.encoders.cubes.tree import Cube
from packsat.encoders.symmetry.actions import Action, image_bounds
from packsat.models.budget import Budget
from packsat.models.lattice import UpTo


@dataclass(frozen=True)
class Mean:
    """Stands in for `Classes` when the count is the mean of `terms` plain counts, by Burnside's lemma."""

    terms: int

    def needs_solutions(self, cube: Cube) -> bool:
        return False

    def share_of_number(self, cube: Cube, solutions: int) -> Fraction:
        return Fraction(solutions, self.terms)


class Classes:
    """Judges solutions that were found in cubes made from the same actions."""

    def __init__(self, model: CoverModel, actions: Sequence[Action], up_to: UpTo) -> None:
        self._model = model
        self._merging = {index: action for index, action in enumerate(actions) if action.merges(up_to)}
        self._bounds: dict[Action, list[tuple[Flags, int, int]]] = {}
        self.merges_every_action = len(self._merging) == len(actions)
        self._total_count = sum(action.total for action in self._merging.values())
        self._idle_count = sum(not action.moves_something for action in self._merging.values())

    def needs_solutions(self, cube: Cube) -> bool:
        """False if the mere number of the cube's solutions gives its share of the count."""
        return bool(self._rivals(cube))

    def share_of_number(self, cube: Cube, solutions: int) -> Fraction:
        return Fraction(solutions * cube.multiplicity * self._idle_count, self._total_count)

    def share_of_solutions(self, cube: Cube, rows: Rows) -> Fraction:
        """Each packing counts as one over the size of its class, so that each class counts as one.

        That size is the number of motions that map it to a packing over the number that map it to itself.
        """
        rows = np.sort(rows, axis=1)
        valid = np.full(len(rows), self._total_count)
        fixing = np.full(len(rows), self._idle_count)
        for action in self._rivals(cube):
            images = action.placements[rows]
            fixing += (np.sort(images, axis=1) == rows).all(axis=1)
            if not action.total:
                valid += self._are_packings(action, rows, images)
        shares = (Fraction(int(fixing[valid == size].sum()), size) for size in set(valid.tolist()))
        return cube.multiplicity * sum(shares, Fraction())

    def representatives(self, cube: Cube, rows: Rows) -> Rows:
        """The solutions that come first in their class: by their anchors' placements, then by the rest."""
        rivals = self._rivals(cube)
        if not rivals or not rows.size:
            return rows
        ranks, left = self._ranks(cube.anchors), np.arange(len(rows))
        # With gaps, most columns are nothing but padding.
        width = 1 + np.flatnonzero(rows.min(axis=0) < self._model.placement_count).max(initial=0)
        used = np.ascontiguousarray(rows[:, :width])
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

    def _rivals(self, cube: Cube) -> list[Action]:
        return [self._merging[index] for index in cube.rivals if index in self._merging]

    def _ranks(self, anchors: tuple[int, ...]) -> Ints:
        count = self._model.placement_count + 1
        levels = np.full(count, len(anchors), np.int32)
        for level, anchor in reversed(list(enumerate(anchors))):
            levels[self._model.by_item[anchor]] = level
        return (levels * count + np.arange(count)).astype(np.int32)

    def _are_packings(self, action: Action, rows: Rows, images: Rows) -> Flags:
        valid: Flags = np.all(images >= 0, axis=1)
        for is_of_kind, least, most in self._tighter_bounds(action):
            used = is_of_kind.take(rows).sum(axis=1)
            valid &= (least <= used) & (used <= most)
        return valid

    def _tighter_bounds(self, action: Action) -> list[tuple[Flags, int, int]]:
        """The placements of each kind whose image allows fewer numbers of copies, and those numbers."""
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
    """Here one placement may use several copies of its kind, which only the frontier count allows for."""

    orbit_copies: Ints

    @cached_property
    def copies(self) -> Ints:
        return self.orbit_copies


def kept_by(model: CoverModel, action: Action, budget: Budget) -> OrbitModel:
    """The model of the solutions that a total action maps to themselves.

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
    kinds = model.kind_of[placements]
    return OrbitModel(
        cell_count=int(numbers.max(initial=-1)) + 1,
        starts=starts_of(np.array([len(each) for each in cells], np.int32)),
        cells=np.concatenate([np.empty(0, np.int32), *cells]).astype(np.int32),
        kind_of=kind_leaders[kinds],
        least=np.where(kind_leaders == np.arange(model.kind_count), model.least, 0),
        most=model.most,
        orbit_copies=orbit_sizes[placements] // kind_orbit_sizes[kinds],
    )


def _orbits(images: Ints) -> tuple[Ints, Ints]:
    """For each thing, the lowest member of its orbit and the orbit's size."""
    start = np.arange(len(images), dtype=np.int32)
    leaders, moved = start, images
    while (moved != start).any():
        leaders, moved = np.minimum(leaders, moved), images[moved]
    return leaders.astype(np.int32), np.bincount(leaders, minlength=len(images))[leaders].astype(np.int32)
