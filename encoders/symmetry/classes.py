"""Packings that a convention takes to be the same form a class. A list shows one member of each class.

For a count, each packing that is found gets a share, such that the shares of a class add up to one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags, Ints, Rows
from packsat.encoders.cubes.tree import Cube
from packsat.encoders.symmetry.actions import Action, image_bounds
from packsat.encoders.symmetry.breaking import moves_something
from packsat.models.lattice import UpTo, merges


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
        self._merging = {
            index: action for index, action in enumerate(actions) if merges(up_to, action.motion)
        }
        self._total_count = sum(action.total for action in self._merging.values())
        self._idle_count = sum(not moves_something(action) for action in self._merging.values())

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
        ranks = self._ranks(cube.anchors)
        own = np.sort(ranks[rows], axis=1)
        for action in rivals:
            images = action.placements[rows]
            other = np.sort(ranks[images], axis=1)
            differ_at = np.arange(len(rows)), (other != own).argmax(axis=1)
            beaten = other[differ_at] < own[differ_at]
            if not action.total:
                beaten &= self._are_packings(action, rows, images)
            rows, own = rows[~beaten], own[~beaten]
        return rows

    def _rivals(self, cube: Cube) -> list[Action]:
        return [self._merging[index] for index in cube.rivals if index in self._merging]

    def _ranks(self, anchors: tuple[int, ...]) -> Ints:
        count = self._model.placement_count + 1
        levels = np.full(count, len(anchors), np.int32)
        for level, anchor in reversed(list(enumerate(anchors))):
            levels[self._model.by_item[anchor]] = level
        return (levels * count + np.arange(count)).astype(np.int32)

    def _are_packings(self, action: Action, rows: Rows, images: Rows) -> Flags:
        model = self._model
        item_images = action.items[model.cell_count :]
        least, most = image_bounds(model, np.where(item_images >= 0, item_images - model.cell_count, -1))
        kinds = np.append(model.kind_of, -1)[rows]
        valid: Flags = np.all(images >= 0, axis=1)
        for kind in np.flatnonzero((least > model.least) | (most < model.most)):
            used = (kinds == kind).sum(axis=1)
            valid &= (least[kind] <= used) & (used <= most[kind])
        return valid
