"""Splits a count into the rows of a tally. A job takes this to the workers, so only sums come back.

Each solution that the search finds stands for a share of the count. Its class, the solutions that count as
the same, is filed under the least key among them. The search also skips symmetric images that do not count as
the same, such as mirror images in a count up to rotation. They may have other keys, so the share is split
evenly among the solution and those skipped images.
"""

import sys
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

# A board has at most 48 motions, so each share is a multiple of 1 / PARTS. Checkpoints depend on this.
PARTS = lcm(*range(1, 49))


class Keys(Protocol):
    """Gives each solution the key of its row in a tally, by way of a tag: equal tags mean equal keys."""

    @property
    def only_tag(self) -> Tag | None:
        """The tag of all solutions, if they cannot differ."""

    @property
    def placement_tags(self) -> Tags | None:
        """Each placement's tag, if a solution's tag is the sum of those; else None."""

    def tags_of(self, rows: Rows, budget: Budget) -> tuple[Tags, Flags]:
        """Returns each solution's tag, and a flag that is False where the tag could not be decided."""

    def effect(self, first: Action, second: Action) -> Hashable:
        """Returns what `first` and then `second` do to keys, as a value that is equal for equal effects."""

    def keys(self, tags: Tags, effects: Iterable[Any]) -> Iterable[list[str]]:
        """Returns, for each effect, the key that each tag has after it."""


class Filing:
    """Adds up solutions' shares by key. It caches the keys of each sort of solution.

    A sort is a row of numbers: a bit mask, and then the solution's tag. The mask says which actions work on
    the solution: a reflection, for example, needs the mirror twins of the pieces used.
    """

    def __init__(self, keys: Keys, actions: Sequence[Action], up_to: UpTo) -> None:
        self.keys = keys
        self._merging = [each for each in actions if each.merges(up_to)]
        apart = [each for each in actions if each.total and not each.merges(up_to)]
        # All reflections lead to the same class of rotations, so one of them will do.
        self._skipped = [actions[0], *(apart[:1] if up_to == "rotation" else apart)]
        self._effects: dict[int, list[set[Hashable]]] = {}
        self._known: dict[bytes, tuple[str, ...]] = {}  # for each sort, the key of each skipped image

    def of_number(self, share: Fraction, tag: Tag, valid: Sequence[bool]) -> Totals:
        """Returns the totals of solutions that were only counted. `valid` tells which actions apply."""
        partial = sum(
            1 << bit for bit, applies in enumerate(valid) if applies and not self._merging[bit].total
        )
        sorts = np.array([(partial, *(self.keys.only_tag or tag))], np.int64)
        return self._filed(sorts, [int(share * PARTS) // len(self._skipped)])

    def of_solutions(self, rows: Rows, shares: Shares, budget: Budget) -> tuple[Totals, int]:
        """Returns the solutions' totals, and the number left out because their key is undecided."""
        tags, is_told = self.keys.tags_of(rows, budget)
        partial = np.zeros(len(rows), np.int64)
        for bit, action in enumerate(self._merging):
            if not action.total:
                partial |= shares.has_image[action].astype(np.int64) << bit
        if not is_told.any():
            return Counter(), len(rows)
        columns, fixing = _summed(
            np.vstack([shares.valid, partial, tags.T])[:, is_told], shares.fixing[is_told]
        )
        whole = PARTS * shares.multiplicity // len(self._skipped)
        parts = [whole * each // valid for each, valid in zip(fixing, columns[0].tolist(), strict=True)]
        return self._filed(columns[1:].T, parts), len(rows) - int(is_told.sum())

    def _filed(self, sorts: Tags, parts: Sequence[int]) -> Totals:
        """Returns the totals that result from adding `parts[i]` to each key of sort i."""
        names = _as_bytes(sorts)
        if new := [at for at, name in enumerate(names) if name not in self._known]:
            self._learn(sorts[new])
        totals: dict[str, int] = {}  # a Counter is several times slower with a new key
        for name, amount in zip(names, parts, strict=True):
            for key in self._known[name]:
                totals[key] = totals.get(key, 0) + amount
        return Counter(totals)

    def _learn(self, sorts: Tags) -> None:
        for partial in set(sorts[:, 0].tolist()):
            alike = sorts[sorts[:, 0] == partial]
            least = [_least(self.keys.keys(alike[:, 1:], members)) for members in self._effects_of(partial)]
            self._known.update(zip(_as_bytes(alike), list(zip(*least, strict=True)), strict=True))

    def _effects_of(self, partial: int) -> list[set[Hashable]]:
        """Returns, for each skipped image of a class, the effects that lead to its members."""
        if partial not in self._effects:
            members = [each for bit, each in enumerate(self._merging) if each.total or partial >> bit & 1]
            self._effects[partial] = [
                {self.keys.effect(member, skipped) for member in members} for skipped in self._skipped
            ]
        return self._effects[partial]


def _least(lists: Iterable[list[str]]) -> Iterable[str]:
    """Returns the least key at each position, interned to save memory and comparisons."""
    return map(sys.intern, map(min, zip(*lists, strict=True)))


def _as_bytes(sorts: Tags) -> list[bytes]:
    """Returns each row as bytes, which are quick to look up."""
    return list(np.ascontiguousarray(sorts).view(f"V{sorts[0].nbytes}").ravel().tolist())


def _summed(columns: Tags, amounts: NDArray[np.intp]) -> tuple[Tags, list[int]]:
    """Returns the distinct columns, and the sum of the amounts of each."""
    varying = columns[(columns != columns[:, :1]).any(axis=1)]
    order = np.lexsort(varying) if len(varying) else np.arange(len(amounts))
    starts = np.flatnonzero(np.append(True, np.diff(varying[:, order], axis=1).any(axis=0)))
    return columns[:, order[starts]], np.add.reduceat(amounts[order], starts).tolist()
