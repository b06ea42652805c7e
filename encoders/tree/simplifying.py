"""Makes a model smaller before it is searched. Puzzles with large pieces, such as burrs, shrink tenfold.

A placement is dropped if it fails at once: it leaves some cell, or some piece that must be used, without a
placement. Cells that are then covered by the same placements say the same, so one of them stands for all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from packsat.encoders.cover.cells import indices_in
from packsat.encoders.cover.model import CoverModel, Ints, starts_of
from packsat.encoders.tree.tree import Node, Tree
from packsat.models.budget import Budget
from packsat.models.tuning import TUNING

_MOST_CACHED_BITS = 2**29  # of clashes; on a larger model they are worked out each time
_MOST_BITS_READ = 5 * 10**10  # about a second; stopping then only leaves the model larger


@dataclass(frozen=True, eq=False)
class Simplified:
    """A smaller model with the same solutions. Cubes still use the whole model's placement numbers."""

    model: CoverModel
    kept: Ints  # for each of its placements, the number in the whole model; rising

    @classmethod
    def at_root(cls, tree: Tree) -> "Simplified":
        """Returns the model of the placements that are live at the root, on the cells that are open there."""
        kept = np.array(tree.live_placements(tree.root), np.int32)
        cells = tree.root.open_items[: tree.open_cell_count]
        return cls(_on_cells(tree.model.only(kept), cells), kept)

    def assuming(self, chosen: Sequence[int], banned: Sequence[int]) -> tuple[CoverModel, Ints] | None:
        """Returns the same as `CoverModel.assuming`, or None if a chosen placement has been dropped."""
        numbers = self._numbers_of(chosen)
        if len(numbers) < len(chosen):
            return None
        rest, kept = self.model.assuming(numbers, self._numbers_of(banned))
        return rest, self.kept[kept]

    def _numbers_of(self, placements: Sequence[int]) -> list[int]:
        numbers = indices_in(self.kept, np.array(placements, np.int32))
        return [number for number in numbers.tolist() if number >= 0]


def simplified_tree(tree: Tree, budget: Budget) -> Tree | None:
    """Returns the tree with a simpler root, or None if too little would be dropped to matter."""
    if tree.is_small:
        return None
    live = _Prober(tree, budget).survivors()
    model, root = tree.model, replace(tree.root, live=live)
    first_cells = {tree.placements_bits(root, cell): cell for cell in reversed(range(model.cell_count))}
    size_before, size_after = len(model.cells), sum(bits.bit_count() for bits in first_cells)
    if size_after > TUNING.share_left_by_simplifying * size_before:
        return None
    items = (*sorted(first_cells.values()), *root.open_items[model.cell_count :])
    return tree.rooted_at(Node(live, items, ()))


class _Prober:
    def __init__(self, tree: Tree, budget: Budget) -> None:
        self._tree, self._budget = tree, budget
        model = tree.model
        self._needed = [*range(model.cell_count), *(np.flatnonzero(model.least) + model.cell_count).tolist()]
        self._clashes: dict[int, int] = {}
        self._bits_left = _MOST_BITS_READ

    def survivors(self) -> int:
        """Returns a bitset of the placements that remain once a pass over the items drops nothing."""
        node, before = self._tree.root, None
        last_counts: dict[int, int] = {}  # an item that has lost no placement since has no new spoilers
        while node.live != before:
            before = node.live
            for item in self._budget.each(self._scarcest_first(node)):
                if self._bits_left < 0:
                    return node.live
                own = self._tree.placements_bits(node, item)
                if last_counts.get(item) != (count := own.bit_count()):
                    last_counts[item] = count
                    if spoilers := self._spoilers(own, node.live):
                        node = replace(node, live=node.live & ~spoilers)
        return node.live

    def _scarcest_first(self, node: Node) -> list[int]:
        """Returns the needed items, but only one of those that have the same placements.

        Scarce ones drop most and cost least, and they leave less to do for the others.
        """
        items = {self._tree.placements_bits(node, item): item for item in self._budget.each(self._needed)}
        return [items[own] for own in sorted(items, key=int.bit_count)]

    def _spoilers(self, own: int, live: int) -> int:
        """Returns a bitset of the other live placements that clash with all of an item's own."""
        spoilers = live & ~own
        from_the_top = True
        while own and spoilers:
            self._budget.check()  # with huge pieces, a single item can take seconds
            # The first and last placements have least in common, so taking them by turns ends the loop soon.
            placement = (own if from_the_top else own & -own).bit_length() - 1
            own, from_the_top = own ^ 1 << placement, not from_the_top
            spoilers &= self._clashes_of(placement)
        return spoilers

    def _clashes_of(self, placement: int) -> int:
        model = self._tree.model
        self._bits_left -= 8 * model.placement_count + 20_000
        if (clashes := self._clashes.get(placement)) is None:
            clashes = self._tree.clashes(placement)
            self._bits_left -= int(model.sizes[placement]) * (model.placement_count + 2000)
            if len(self._clashes) * model.placement_count < _MOST_CACHED_BITS:
                self._clashes[placement] = clashes
        return clashes


def _on_cells(model: CoverModel, cells: Sequence[int]) -> CoverModel:
    numbers = np.full(model.cell_count, -1, np.int32)
    numbers[list(cells)] = np.arange(len(cells))
    renumbered = numbers[model.cells]
    stays = renumbered >= 0
    sizes = np.bincount(model.owners[stays], minlength=model.placement_count)
    return replace(model, cell_count=len(cells), starts=starts_of(sizes), cells=renumbered[stays])
