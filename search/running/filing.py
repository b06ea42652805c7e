"""Files the shares of a count under keys. A job takes this to the workers, so only sums come back.

A class is filed under the least key among its members. A count also skips the images under motions that its
convention tells apart, so each share is split evenly among those images, and their keys.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import Flags, Rows, Tag, Tags
from packsat.encoders.symmetry.actions import Action
from packsat.encoders.symmetry.classes import Shares
from packsat.models.budget import Budget
from packsat.models.lattice import UpTo

Totals = Counter[str]  # for each key, its share of the count in `PARTS`

# A board has at most 48 motions, so each share is a whole number of these. Checkpoints depend on it.
PARTS = lcm(*range(1, 49))


class Keys(Protocol):
    """What a tally goes by. Solutions with one tag have one key, and so do their images."""

    @property
    def only_tag(self) -> Tag | None:
        """The tag of all solutions, if they cannot differ."""

    @property
    def placement_tags(self) -> Tags | None:
        """None unless a solution's tag is the sum of one for each placement."""

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        """The tag of each solution, and whether it could be told."""

    def effect(self, first: Action, second: Action) -> Hashable:
        """What two actions in a row do to keys. Most actions have the same effect as some other."""

    def keys(self, tag: Tag, effects: Iterable[Any]) -> Iterable[str]:
        """The key after each effect."""


class Filing:
    def __init__(self, keys: Keys, actions: Sequence[Action], up_to: UpTo) -> None:
        self.keys = keys
        self._merging = [each for each in actions if each.merges(up_to)]
        apart = [each for each in actions if each.total and not each.merges(up_to)]
        # All reflections lead to the same class of rotations, so one of them will do.
        self._skipped = [actions[0], *(apart[:1] if up_to == "rotation" else apart)]
        self._effects: dict[int, list[set[Hashable]]] = {}
        self._known: dict[Tag, list[str]] = {}

    def of_number(self, share: Fraction, tag: Tag) -> Totals:
        """For solutions that were only counted. All actions are then total."""
        totals: Totals = Counter()
        self._add(totals, (0, *(self.keys.only_tag or tag)), int(share * PARTS))
        return totals

    def of_solutions(self, rows: Rows, shares: Shares, budget: Budget) -> tuple[Totals, int]:
        """Also gives the number of solutions whose key could not be told, which are left out."""
        tags, is_told = self.keys.tags_of(rows, budget)
        partial = np.zeros(len(rows), np.int64)  # a bit for each action that gives an image of just some
        for bit, action in enumerate(self._merging):
            if not action.total:
                partial |= shares.has_image[action].astype(np.int64) << bit
        columns = np.vstack([shares.valid, partial, tags.T])[:, is_told]
        totals: Totals = Counter()
        for (valid, *sort), fixing in _summed(columns, shares.fixing[is_told]):
            self._add(totals, tuple(sort), PARTS // valid * shares.multiplicity * fixing)
        return totals, len(rows) - int(is_told.sum())

    def _add(self, totals: Totals, sort: Tag, parts: int) -> None:
        """A sort of solution is its bits for the partial actions, followed by its tag."""
        if sort not in self._known:
            images = self._effects_of(sort[0])
            self._known[sort] = [min(self.keys.keys(sort[1:], members)) for members in images]
        for key in self._known[sort] if parts else ():
            totals[key] += parts // len(self._skipped)

    def _effects_of(self, partial: int) -> list[set[Hashable]]:
        """For each skipped image of a class, the effects that lead to its members."""
        if partial not in self._effects:
            members = [each for bit, each in enumerate(self._merging) if each.total or partial >> bit & 1]
            self._effects[partial] = [
                {self.keys.effect(member, skipped) for member in members} for skipped in self._skipped
            ]
        return self._effects[partial]


def _summed(columns: Tags, amounts: NDArray[np.intp]) -> Iterable[tuple[list[int], int]]:
    """Each different column, with the sum of its amounts."""
    if not len(amounts):
        return []
    varying = columns[(columns != columns[:, :1]).any(axis=1)]
    order = np.lexsort(varying) if len(varying) else np.arange(len(amounts))
    starts = np.flatnonzero(np.append(True, np.diff(varying[:, order], axis=1).any(axis=0)))
    sums = np.add.reduceat(amounts[order], starts)
    return zip(columns[:, order[starts]].T.tolist(), sums.tolist(), strict=True)
