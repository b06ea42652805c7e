"""Cuts a model into small cubes, and gives each the clauses that looking ahead finds for it.

To probe is to drop every placement that clashes with all the placements of some cell or piece. To look ahead
is to assume a placement a, and probe. If a cell is then left empty, a is false. Otherwise, each placement b
that falls gives the clause (not a or not b). All this follows from the model, so no solution is lost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags, Ints
from packsat.encoders.look_ahead import kernels
from packsat.encoders.look_ahead.kernels import Words
from packsat.models.budget import Budget

_ROUNDS = 2  # the second uses the clauses of the first
_ASSUMED_PER_CALL = 128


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


class Prober:
    """The tree of one model, which branches on the scarcest item and probes at each node."""

    def __init__(self, model: CoverModel) -> None:
        self.model = model
        is_single = (model.least == 1) & (model.most == 1)
        kinds = np.argsort(~is_single, kind="stable")  # those that need exactly one placement come first
        item_of_kind = np.argsort(kinds) + model.cell_count
        starts = model.starts + np.arange(len(model.starts))
        items = np.insert(model.cells.astype(np.int64), model.starts[1:], item_of_kind[model.kind_of])
        most = np.concatenate([np.ones(model.cell_count, np.int64), model.most[kinds]])
        words = (model.placement_count // 256 + 1) * 4  # whole vectors
        self._columns = np.zeros((len(most), words), np.int64)
        self._clashes = np.zeros((model.placement_count, words), np.int64)
        kernels.fill_tables(starts, items, most, self._columns, self._clashes)
        self._tables = self._columns, self._clashes, most, model.cell_count + int(is_single.sum())
        self._scratch = np.zeros((kernels.SCRATCH_ROWS, words), np.int64)
        self._everything = np.bitwise_or.reduce(self._columns, axis=0)

    def root(self) -> Branch | None:
        return self._probed(self._everything.copy())

    def children(self, branch: Branch) -> Iterator[tuple[int, Branch]]:
        """Each placement of the branch's item that survives probing, and what it leaves."""
        for placement in self._members(branch.live & self._columns[branch.item]).tolist():
            if (child := self._probed(branch.live & ~self._clashes[placement])) is not None:
                yield placement, child

    def small_cube(self, branch: Branch, budget: Budget) -> SmallCube | None:
        """None if looking ahead shows that the branch has no solution."""
        cut = self._left_by(branch)
        rest = Prober(cut.model)._looked_ahead(budget)  # anew, since narrower sets are far faster
        budget.record(
            {"placements dropped": len(cut.kept) - (len(rest.kept) + len(rest.chosen) if rest else 0)}
        )
        if rest is None:
            return None
        return SmallCube(cut.chosen + cut.kept[rest.chosen].tolist(), rest.model, cut.kept[rest.kept])

    def in_tree_order(self, branch: Branch, solutions: Sequence[list[int]]) -> list[list[int]]:
        """The solutions under a branch, in the order in which the smallest cubes would give them."""
        ordered, waiting = [], [(branch, list(solutions))]
        while waiting:
            branch, group = waiting.pop()
            if len(group) < 2:
                ordered += group
                continue
            parts = [
                (child, [each for each in group if placement in each])
                for placement, child in self.children(branch)
            ]
            waiting += reversed(parts)
        return ordered

    def _looked_ahead(self, budget: Budget) -> SmallCube | None:
        plain_clashes, count = self._clashes.copy(), self.model.placement_count
        branch = self.root()
        for _ in range(_ROUNDS):
            for first in budget.each(range(0, count, _ASSUMED_PER_CALL)):
                if branch is None:
                    return None
                end = min(first + _ASSUMED_PER_CALL, count)
                kernels.look_ahead(*self._tables, branch.live, self._scratch, first, end)
                branch = self._probed(branch.live)
        if branch is None:
            return None
        cube = self._left_by(branch)
        order = _scarcest_first(cube.model)
        kept = cube.kept[order]
        exclusions = np.triu(_flags(self._clashes[kept] & ~plain_clashes[kept])[:, kept])
        budget.record({"look-ahead clauses": int(np.count_nonzero(exclusions))})
        return SmallCube(cube.chosen, replace(cube.model.reordered(order), exclusions=exclusions), kept)

    def _probed(self, live: Words) -> Branch | None:
        item = kernels.probe(*self._tables, live, self._scratch)
        if item == kernels.DEAD:
            return None
        forced = self._scratch[kernels.FORCED].copy()
        return Branch(live, forced, int(np.count_nonzero(_flags(live & ~forced))), item)

    def _left_by(self, branch: Branch) -> SmallCube:
        chosen = self._members(branch.forced).tolist()
        return SmallCube(chosen, *self.model.assuming(chosen, self._members(~branch.live).tolist()))

    def _members(self, placements: Words) -> Words:
        return np.flatnonzero(_flags(placements)[: self.model.placement_count])


def _flags(words: Words) -> Flags:
    return np.unpackbits(words.view(np.uint8), axis=-1, bitorder="little").view(np.bool_)


def _scarcest_first(model: CoverModel) -> Ints:
    """An order for the solver: cell by cell, next the one with the fewest placements not yet listed."""
    on_cell = np.zeros((model.cell_count, model.placement_count), np.bool_)
    on_cell[model.cells, model.owners] = True
    order = [np.empty(0, np.intp)]
    while (counts := on_cell.sum(axis=1)).any():
        order.append(np.flatnonzero(on_cell[np.where(counts, counts, model.placement_count + 1).argmin()]))
        on_cell[:, order[-1]] = False
    return np.concatenate(order).astype(np.int32)
