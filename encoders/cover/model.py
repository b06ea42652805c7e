"""The model of a packing puzzle, which every back end reads.

There is one boolean for each placement: one way in which one kind of piece can lie on the board. A packing
is a choice of true placements under the two families of constraints in `CoverModel.constraints`.

Copies of a piece are one kind and share their booleans. A cell that may stay empty can be covered by the
one-cell kind "gap", so every cell is covered in every solution. Cells and kinds are together called items.

A puzzle's rules, such as "no four pieces meet", are further constraints on the same booleans.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.literals import Constraint
from packsat.encoders.cover.side_constraints import SideConstraints

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
# One solution in each row: its true placements, in any order, padded with the number of placements.
Rows = NDArray[np.int32]

# For a tally, each placement has a row of integers. Their sum is a solution's tag, which gives its key.
Tags = NDArray[np.int64]
Tag = tuple[int, ...]

UNLIMITED = 2**30

_SORTED_AT_ONCE = 2**21


@dataclass(frozen=True, eq=False)
class Cardinality:
    """From `least` to `most` of these placements are true."""

    placements: Ints
    least: int
    most: int


@dataclass(frozen=True, eq=False)
class CoverModel:
    """Cells, kinds and placements are numbered from 0, and nothing here knows of geometry.

    A kind whose `most` is 0 must have no placements. The compiled searches rely on that.
    """

    cell_count: int
    starts: Ints  # placement p covers `cells[starts[p]:starts[p + 1]]`, in rising order
    cells: Ints
    kind_of: Ints  # for each placement
    least: Ints  # for each kind, the fewest copies to use
    most: Ints
    rules: SideConstraints | None = field(default=None, kw_only=True)
    # From looking ahead: if [a, b] is set, then not both are true. That follows from the constraints.
    exclusions: Flags | None = field(default=None, kw_only=True)

    def constraints(self) -> Iterator[Cardinality]:
        """Yields the constraints, which with the `rules` are the whole model."""
        # Exactly one placement covers each cell.
        for cell in range(self.cell_count):
            yield Cardinality(self.placements_on(cell), least=1, most=1)

        # Exactly one placement of each piece is used; of a piece with copies, as many as its bounds allow.
        for kind in range(self.kind_count):
            placements, least, most = self.placements_of(kind), int(self.least[kind]), int(self.most[kind])
            if least > 0 or most < len(placements):
                reachable = min(most, len(placements))
                yield Cardinality(placements, least, max(least, reachable))

    def on_literals(self) -> Iterator[Constraint]:
        """Yields the `constraints` with each placement p as the literal p + 1."""
        return (Constraint(each.placements + 1, each.least, each.most) for each in self.constraints())

    def placements_on(self, cell: int) -> Ints:
        return self.by_item[cell]

    def placements_of(self, kind: int) -> Ints:
        return self.by_item[self.cell_count + kind]

    @property
    def placement_count(self) -> int:
        return len(self.kind_of)

    @property
    def kind_count(self) -> int:
        return len(self.least)

    @property
    def has_spares(self) -> bool:
        """Whether some kind that has placements may be used more often than it must."""
        return bool((self.most > self.least)[self.kind_of].any())

    @cached_property
    def sizes(self) -> Ints:
        """The number of cells of each placement."""
        return np.diff(self.starts)

    @cached_property
    def owners(self) -> Ints:
        """For each entry of `cells`, the placement that it belongs to."""
        return np.repeat(np.arange(self.placement_count, dtype=np.int32), self.sizes)

    @cached_property
    def copies(self) -> Ints:
        """How many copies of its kind each placement uses."""
        return np.ones(self.placement_count, np.int32)

    @property
    def tags(self) -> Tags:
        """Each placement's tag. A frontier count reports one number for each sum of tags."""
        return np.zeros((self.placement_count, 0), np.int64)

    @cached_property
    def span(self) -> int:
        """The greatest distance from the first cell of a placement to its last, counting both."""
        return int((self.cells[self.starts[1:] - 1] - self.cells[self.starts[:-1]]).max(initial=0)) + 1

    @cached_property
    def depth(self) -> int:
        """No solution has more true placements than this."""
        if not self.placement_count:
            return 0
        return min(self.cell_count // int(self.sizes.min()), int(self.most.clip(0).sum(dtype=np.int64)))

    @cached_property
    def by_item(self) -> list[Ints]:
        """The placements of each cell, and then of each kind."""
        placements = np.arange(self.placement_count, dtype=np.int32)
        kinds = _grouped(self.kind_of, placements, self.kind_count)
        return _grouped(self.cells, self.owners, self.cell_count) + kinds

    def cells_of(self, placement: int) -> Ints:
        return self.cells[self.starts[placement] : self.starts[placement + 1]]

    def rows(self, solutions: Sequence[Sequence[int]]) -> Rows:
        """Returns the solutions as a matrix, padded with the number of placements."""
        rows = np.full((len(solutions), self.depth), self.placement_count, np.int32)
        for row, solution in zip(rows, solutions, strict=True):
            row[: len(solution)] = solution
        return rows

    def only(self, placements: Ints) -> "CoverModel":
        """Returns the model with just these placements: its placement p is the old `placements[p]`."""
        if len(placements) == self.placement_count and (placements == np.arange(len(placements))).all():
            return self
        return self._part(placements, self._rules_on(placements, chosen=()))

    def after(self, chosen: Sequence[int], kept: Ints) -> "CoverModel":
        """Returns the model of the `kept` placements, without the cells and copies that the `chosen` use.

        No kept placement may need those.
        """
        laid, rest = self._part(np.array(chosen, np.int32)), self._part(kept, self._rules_on(kept, chosen))
        is_free = np.ones(self.cell_count, np.bool_)
        is_free[laid.cells] = False
        used = np.bincount(laid.kind_of, minlength=self.kind_count).astype(np.int32)
        return replace(
            rest,
            cell_count=self.cell_count - len(laid.cells),
            cells=(is_free.cumsum(dtype=np.int32) - 1).take(rest.cells),
            least=np.maximum(self.least - used, 0),
            most=np.where(self.most == UNLIMITED, self.most, self.most - used),
        )

    def assuming(self, chosen: Sequence[int], banned: Sequence[int] = ()) -> tuple["CoverModel", Ints]:
        """Returns the model that remains if the `chosen` placements are true and the `banned` ones false.

        The second result gives, for each placement of the smaller model, its number in this one.
        """
        if not chosen and not banned:
            return self, np.arange(self.placement_count, dtype=np.int32)
        laid = self._part(np.array(chosen, np.int32))
        covered = np.zeros(self.cell_count, np.bool_)
        covered[laid.cells] = True
        live = (self.most > np.bincount(laid.kind_of, minlength=self.kind_count)).take(self.kind_of)
        live.put(self.owners.compress(covered.take(self.cells)), False)
        live[list(banned)] = False
        kept = np.flatnonzero(live).astype(np.int32)
        return self.after(chosen, kept), kept

    def _part(self, placements: Ints, rules: SideConstraints | None = None) -> "CoverModel":
        assert self.exclusions is None, "the clauses of a look ahead would be lost"
        sizes = self.sizes.take(placements)
        starts = starts_of(sizes)
        shifts = (self.starts.take(placements) - starts[:-1]).repeat(sizes)
        cells, kind_of = self.cells[shifts + np.arange(len(shifts), dtype=np.int32)], self.kind_of[placements]
        return CoverModel(self.cell_count, starts, cells, kind_of, self.least, self.most, rules=rules)

    def _rules_on(self, kept: Ints, chosen: Sequence[int]) -> SideConstraints | None:
        """Returns the rules for just the `kept` placements, if the `chosen` are true and all others false."""
        if self.rules is None:
            return None
        numbers = np.full(self.placement_count, -1, np.int32)
        numbers[kept] = np.arange(len(kept))
        return self.rules.renumbered(numbers, chosen, len(kept))


def starts_of(sizes: NDArray[np.integer]) -> Ints:
    """Returns the offsets at which lists of these sizes start when joined, and then the total size."""
    starts = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=starts[1:])
    return starts


def _grouped(groups: Ints, members: Ints, group_count: int) -> list[Ints]:
    """Returns the members of each group, in order. It sorts in parts, which takes less memory."""
    parts = [slice(start, start + _SORTED_AT_ONCE) for start in range(0, len(groups), _SORTED_AT_ONCE)]
    counts = [np.bincount(groups[part], minlength=group_count) for part in parts]
    bounds = starts_of(sum(counts, np.zeros(group_count, np.intp)))
    ordered, filled = np.empty_like(members), bounds[:-1]
    for part, sizes in zip(parts, counts, strict=True):
        shifts = np.repeat(filled - starts_of(sizes)[:-1], sizes)
        ordered[shifts + np.arange(len(shifts))] = members[part][np.argsort(groups[part], kind="stable")]
        filled = filled + sizes
    return [ordered[start:end] for start, end in pairwise(bounds.tolist())]
