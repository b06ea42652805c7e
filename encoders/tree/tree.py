"""Cubes, and the top of the search tree, which is walked in plain Python to cut it into cubes."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from math import log, log1p

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags, Ints, Rows
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.tuning import TUNING

_MOST_BITS_FOR_BULK = 2**21  # for larger models, `bulk` only counts the live placements
_FEW_LEVELS = 10
_COVERINGS_AT_ONCE = 2**21  # between two looks at the time limit
_WEIGHT_OF_SCARCEST = 9  # fitted to the times of cubes


@dataclass(frozen=True)
class Cube:
    """A part of the search: the solutions that have every `chosen` placement and no `banned` one.

    The other fields say what symmetry breaking did, so that the solutions can be counted right.
    """

    chosen: tuple[int, ...] = ()
    banned: tuple[int, ...] = ()
    multiplicity: int = 1  # the cube stands for this many symmetric cubes, itself included
    anchors: tuple[int, ...] = ()  # the items that were held to one placement of each orbit
    rivals: tuple[int, ...] = ()  # the actions that may still map a solution to one that is also found
    weight: float = 1.0  # the estimated number of nodes in its search

    def choosing(self, placement: int) -> "Cube":
        """Returns the part of this cube in which the placement is chosen too."""
        chosen = (*self.chosen, placement)
        return Cube(chosen, self.banned, self.multiplicity, self.anchors, self.rivals, self.weight)

    def completed(self, model: CoverModel, kept: Ints, rest: Rows) -> Rows:
        """Returns solutions of the whole model, given those of the smaller model that the cube leaves."""
        rows = np.full((len(rest), model.depth), model.placement_count, np.int32)
        start = len(self.chosen)
        width = min(rest.shape[1], model.depth - start)
        rows[:, :start] = self.chosen
        rows[:, start : start + width] = np.append(kept, model.placement_count)[rest[:, :width]]
        return rows


@dataclass(slots=True)
class Node:
    live: int  # a bit for each placement that is still possible
    open_items: tuple[int, ...]  # those that still need exactly one placement
    used: tuple[int, ...]  # the kinds chosen so far
    chosen: tuple[int, ...] = ()  # their placements
    # The number of live placements of each open item, once the tree has counted them.
    counts: list[int] | None = field(default=None, init=False, compare=False)


class Tree:
    """Branches on the item with the fewest live placements."""

    def __init__(self, model: CoverModel, budget: Budget = NO_LIMIT) -> None:
        self.model = model
        self._budget = budget
        self._bitsets = _bitsets_of_items(model, budget)
        single = np.flatnonzero((model.least == 1) & (model.most == 1)) + model.cell_count
        self.root = Node((1 << model.placement_count) - 1, (*range(model.cell_count), *single.tolist()), ())
        self._in_cell_order = False
        self._narrowed: Callable[[Flags], Flags] | None = None  # propagates the rules

    @property
    def items_read(self) -> int:
        """About how many items one step looks at."""
        return 8 if self._in_cell_order else len(self.root.open_items)

    @property
    def is_small(self) -> bool:
        """Whether the search may well take only a millisecond, so that planning must be quicker still."""
        return (
            self.root.live.bit_count() <= TUNING.most_placements_if_small and self.model.depth <= _FEW_LEVELS
        )

    @property
    def open_cell_count(self) -> int:
        """The number of open cells at the root. Simplifying may have left fewer than the model has."""
        return bisect_left(self.root.open_items, self.model.cell_count)

    def in_cell_order(self) -> "Tree":
        """Returns the tree that branches on the first empty cell instead."""
        tree = copy(self)
        tree._in_cell_order = True
        return tree

    def minding_rules(self) -> "Tree":
        """Returns the tree that also drops the placements which the rules forbid, as a SAT solver would."""
        if self.model.rules is None:
            return self
        from packsat.encoders.rules.propagating import Propagator

        tree = copy(self)
        tree._narrowed = Propagator(self.model).narrowed
        return tree

    def rooted_at(self, root: Node) -> "Tree":
        tree = copy(self)
        tree.root = root
        return tree

    @staticmethod
    def can_hold(model: CoverModel) -> bool:
        return (model.cell_count + model.kind_count) * model.placement_count <= TUNING.most_tree_bits

    def node_of(self, cube: Cube) -> Node:
        node = self.without(self.root, cube.banned)
        for placement in cube.chosen:
            node = self.after(node, placement)
        return node

    def without(self, node: Node, placements: Sequence[int]) -> Node:
        return replace(node, live=node.live & ~self._bitset_of(np.array(placements, np.int32)))

    def after(self, node: Node, placement: int) -> Node:
        self._budget.check()  # every walk of the tree passes here
        used = (*node.used, int(self.model.kind_of[placement]))
        closed = self._closed_by(placement, copies=used.count(used[-1]))
        live, chosen = node.live & ~self._bitset_on_any(closed), (*node.chosen, placement)
        if self._narrowed is not None:
            possible = np.zeros(self.model.placement_count, np.bool_)
            possible[[*self._listed(live), *chosen]] = True
            live &= self._bitset_of(self._narrowed(possible))
        if len(closed) == 1 and node.live ^ live == 1 << placement:
            return _after_forced_gap(node, live, closed.pop(), used, chosen)
        return Node(live, tuple([item for item in node.open_items if item not in closed]), used, chosen)

    def clashes(self, placement: int) -> int:
        """Returns a bitset of the placements that cannot be true with this one, and of itself."""
        return self._bitset_on_any(self._closed_by(placement, copies=1))

    def _closed_by(self, placement: int, copies: int) -> set[int]:
        """Returns the items that the placement uses up: its cells, and its kind if `copies` is the most."""
        model = self.model
        closed, kind = set(model.cells_of(placement).tolist()), int(model.kind_of[placement])
        if copies == model.most[kind]:
            closed.add(model.cell_count + kind)
        return closed

    def _bitset_on_any(self, items: set[int]) -> int:
        placements = 0
        for item in items:
            placements |= self._bitsets[item]
        return placements

    def live_placements(self, node: Node) -> list[int]:
        return self._listed(node.live)

    def placements(self, node: Node, item: int) -> list[int]:
        return self._listed(self.placements_bits(node, item))

    def placements_bits(self, node: Node, item: int) -> int:
        return node.live & self._bitsets[item]

    def placement_count(self, node: Node, item: int) -> int:
        return (node.live & self._bitsets[item]).bit_count()

    def branches(self, node: Node) -> list[int]:
        """Returns the placements of the item to branch on, or none at a dead end or a leaf."""
        if not node.open_items:
            return []
        if self._in_cell_order:
            return self.placements(node, node.open_items[0])
        counts = self._placement_counts(node)
        return self.placements(node, node.open_items[counts.index(min(counts))])

    def bulk(self, node: Node) -> float:
        """Returns a quick guess at the subtree's size, on a roughly logarithmic scale; 0 at a dead end."""
        if self.items_read * self.model.placement_count > _MOST_BITS_FOR_BULK or self._in_cell_order:
            return log1p(node.live.bit_count())
        counts = self._placement_counts(node)
        if not (fewest := min(counts, default=0)):
            return 0
        return sum(map(log1p, counts)) + _WEIGHT_OF_SCARCEST * log(fewest)

    def _placement_counts(self, node: Node) -> list[int]:
        if node.counts is None:
            live, bitsets = node.live, self._bitsets
            node.counts = [(live & bitsets[item]).bit_count() for item in node.open_items]
        return node.counts

    def _listed(self, placements: int) -> list[int]:
        if placements.bit_count() == 1:
            return [placements.bit_length() - 1]
        bits = placements.to_bytes(self.model.placement_count // 8 + 1, "little")
        return np.unpackbits(np.frombuffer(bits, np.uint8), bitorder="little").nonzero()[0].tolist()

    def _bitset_of(self, placements: Ints | Flags) -> int:
        flags = np.zeros(self.model.placement_count, np.bool_)
        flags[placements] = True
        return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _after_forced_gap(
    node: Node, live: int, cell: int, used: tuple[int, ...], chosen: tuple[int, ...]
) -> Node:
    """Returns the child in which a cell has got its only placement, which touches no other item.

    Most levels of a burr's tree are such gaps. All other items keep their counts, so none is counted again.
    """
    at = bisect_left(node.open_items, cell)
    child = Node(live, node.open_items[:at] + node.open_items[at + 1 :], used, chosen)
    if node.counts is not None:
        child.counts = node.counts[:at] + node.counts[at + 1 :]
    return child


def _bitsets_of_items(model: CoverModel, budget: Budget) -> list[int]:
    """Returns a bitset of the placements of each cell, and then of each kind."""
    width = model.placement_count // 8 + 1
    table = np.zeros((model.cell_count + model.kind_count) * width, np.uint8)
    on_kinds = model.kind_of + model.cell_count, np.arange(model.placement_count)
    for items, placements in (model.cells, model.owners), on_kinds:
        for start in budget.each(range(0, len(items), _COVERINGS_AT_ONCE)):
            part = slice(start, start + _COVERINGS_AT_ONCE)
            places = items[part].astype(np.intp) * width + (placements[part] >> 3)
            np.add.at(table, places, 1 << (placements[part] & 7).astype(np.uint8))  # no bit is added twice
    return [int.from_bytes(row.tobytes(), "little") for row in budget.each(table.reshape(-1, width))]
