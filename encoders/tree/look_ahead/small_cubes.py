"""Cuts a model into small cubes, and gives each the clauses that looking ahead finds for it.

To probe is to drop every placement that clashes with all the placements of some cell or piece. To look ahead
is to assume a placement a, and probe. If a cell is then left empty, a is false. Otherwise, each placement b
that falls gives the clause (not a or not b). All this follows from the model, so no solution is lost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags, Ints
from packsat.encoders.rules.propagating import Propagator
from packsat.encoders.tree.look_ahead import kernels
from packsat.models.budget import Budget
from packsat.native.words import Words

_ROUNDS = 2  # the second uses the clauses of the first
_ASSUMED_PER_CALL = 512
_WORD_GROUP = 256  # bits; sets are padded to a multiple of this, which is whole vectors


@dataclass(frozen=True, eq=False)
class Branch:
    """A node of the tree, after probing. `size` is its number of placements that are still undecided."""

    live: Words
    forced: Words
    size: int
    item: int  # to branch on, unless it is `kernels.SETTLED`


@dataclass(frozen=True, eq=False)
class SmallCube:
    """Its solutions are the `chosen` placements, and `kept[p]` for each p in a solution of `model`."""

    chosen: list[int]
    model: CoverModel
    kept: Ints


class _Tables:
    """Some placements of a model, numbered anew, in the form that the kernels take."""

    def __init__(self, columns: Words, clashes: Words, most: Words, needed: int) -> None:
        self.columns, self.clashes, self.needed = columns, clashes, needed
        self._scratch = np.empty((kernels.SCRATCH_ROWS, max(columns.shape)), np.int64)
        self._arguments = columns, clashes, most, needed

    def root(self) -> Branch | None:
        return self.probed(np.bitwise_or.reduce(self.columns, axis=0))

    def probed(self, live: Words) -> Branch | None:
        """Returns the branch that remains after probing, or None if it has no solution."""
        item, size = kernels.probe(*self._arguments, live, self._scratch)
        if item == kernels.DEAD:
            return None
        return Branch(live, self._scratch[kernels.FORCED, : len(live)].copy(), size, item)

    def looked_ahead(self, budget: Budget) -> Branch | None:
        """Returns the root after looking ahead, or None if it has no solution. It adds to `clashes`."""
        live, count = np.bitwise_or.reduce(self.columns, axis=0), len(self.clashes)
        for first in budget.each([*range(0, count, _ASSUMED_PER_CALL)] * _ROUNDS):
            end = min(first + _ASSUMED_PER_CALL, count)
            if not kernels.look_ahead(*self._arguments, live, self._scratch, first, end):
                return None
        return self.probed(live)


class Prober:
    """The tree of one model, which branches on the scarcest item and probes at each node."""

    def __init__(self, model: CoverModel) -> None:
        self._model = model
        is_single = (model.least == 1) & (model.most == 1)
        kinds = np.argsort(~is_single, kind="stable")  # those that need exactly one placement come first
        self._item_of = (np.argsort(kinds) + model.cell_count)[model.kind_of]  # each placement's kind
        self._starts = model.starts + np.arange(len(model.starts))
        self._items = np.insert(model.cells.astype(np.int64), model.starts[1:], self._item_of)
        self._most = np.concatenate([np.ones(model.cell_count, np.int64), model.most[kinds]])
        columns, clashes = self._columns_and_clashes(np.arange(model.placement_count), self._most)
        self._tables = _Tables(columns, clashes, self._most, model.cell_count + int(is_single.sum()))
        self._propagator = Propagator(model) if model.rules else None

    def root(self) -> Branch | None:
        return self._minding_rules(self._tables.root())

    def children(self, branch: Branch) -> Iterator[tuple[int, Branch]]:
        """Yields each placement of the branch's item that survives probing, with the branch under it."""
        tables = self._tables
        for placement in _set_bits(branch.live & tables.columns[branch.item]).tolist():
            if child := self._minding_rules(tables.probed(branch.live & ~tables.clashes[placement])):
                yield placement, child

    def _minding_rules(self, branch: Branch | None) -> Branch | None:
        """Returns the branch without what the rules forbid in it, of which probing knows nothing."""
        if branch is None or self._propagator is None:
            return branch
        live, count = _bits_as_flags(branch.live), self._model.placement_count
        if (possible := self._propagator.narrowed(live[:count])).sum() == live.sum():
            return branch
        live[:count] = possible
        return self._tables.probed(np.packbits(live, bitorder="little").view(np.int64))

    def small_cube(self, branch: Branch, budget: Budget) -> SmallCube | None:
        """Returns the branch as a model with extra clauses, or None if looking ahead refutes it."""
        chosen, members = _set_bits(branch.forced), _set_bits(branch.live & ~branch.forced)
        tables = self._narrowed(members, chosen)
        plain_clashes = tables.clashes.copy()
        if (rest := tables.looked_ahead(budget)) is None:
            budget.record({"placements dropped": branch.size})
            return None
        order = np.empty(rest.size, np.int64)
        kernels.list_scarcest_first(tables.columns[: tables.needed], rest.live & ~rest.forced, order)
        exclusions = np.triu(_bits_as_flags(tables.clashes[order] & ~plain_clashes[order])[:, order])
        forced, kept = members[_set_bits(rest.forced)], members[order].astype(np.int32)
        dropped = branch.size - rest.size - len(forced)
        budget.record(
            {"placements dropped": dropped, "look-ahead clauses": int(np.count_nonzero(exclusions))}
        )
        all_chosen = [*chosen.tolist(), *forced.tolist()]
        model = self._model.after(all_chosen, kept)
        return SmallCube(all_chosen, replace(model, exclusions=exclusions), kept)

    def in_tree_order(self, branch: Branch, solutions: Sequence[list[int]]) -> list[list[int]]:
        """Returns a branch's solutions in depth-first order, which does not depend on the cubes' size."""
        ordered, waiting = [], [(branch, list(solutions))]
        while waiting:
            branch, group = waiting.pop()
            if len(group) < 2:
                ordered += group
                continue
            for placement, child in reversed(list(self.children(branch))):
                waiting.append((child, [each for each in group if placement in each]))
        return ordered

    def _narrowed(self, members: Words, chosen: Words) -> _Tables:
        """Returns tables of only the undecided placements and open items, which are far faster to probe."""
        most = self._most - np.bincount(self._item_of[chosen], minlength=len(self._most))
        columns, clashes = self._columns_and_clashes(members, most)
        is_open = np.count_nonzero(columns, axis=1) > 0
        return _Tables(columns[is_open], clashes, most[is_open], int(is_open[: self._tables.needed].sum()))

    def _columns_and_clashes(self, members: Words, most: Words) -> tuple[Words, Words]:
        words = (len(members) // _WORD_GROUP + 1) * _WORD_GROUP // 64
        columns, clashes = np.zeros((len(most), words), np.int64), np.zeros((len(members), words), np.int64)
        kernels.fill_tables(self._starts, self._items, members, most, columns, clashes)
        return columns, clashes


def _set_bits(placements: Words) -> Words:
    return _bits_as_flags(placements).nonzero()[0]


def _bits_as_flags(words: Words) -> Flags:
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little").view(np.bool_)
