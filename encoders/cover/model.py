"""The cover model that every back end reads.

There is one boolean for each placement of each kind. Every cell is covered exactly once, and every
kind is used between its bounds. A cell that may stay empty can be covered by a placement of the
one-cell kind "gap", whose bounds say how many stay empty. Cells and kinds are together called items.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]
# One solution in each row: its true placements, in any order, padded with the number of placements.
Rows = NDArray[np.int32]

UNLIMITED = 2**30


@dataclass(frozen=True, eq=False)
class Cardinality:
    """From `least` to `most` of these placements are true."""

    placements: Ints
    least: int
    most: int


@dataclass(frozen=True, eq=False)
class CoverModel:
    """Placement p covers `cells[starts[p]:starts[p + 1]]`, in rising order, with kind `kind_of[p]`."""

    cell_count: int
    starts: Ints
    cells: Ints
    kind_of: Ints
    least: Ints
    most: Ints

    @property
    def placement_count(self) -> int:
        return len(self.kind_of)

    @property
    def kind_count(self) -> int:
        return len(self.least)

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

    @cached_property
    def span(self) -> int:
        """The most cells, in order, that one placement reaches over."""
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
        kinds = _grouped(self.kind_of, np.arange(self.placement_count, dtype=np.int32), self.kind_count)
        return _grouped(self.cells, self.owners, self.cell_count) + kinds

    def cells_of(self, placement: int) -> Ints:
        return self.cells[self.starts[placement] : self.starts[placement + 1]]

    def constraints(self) -> Iterator[Cardinality]:
        """The whole model: a constraint for each cell, then one for each kind that has bounds."""
        for placements in self.by_item[: self.cell_count]:
            yield Cardinality(placements, 1, 1)
        for kind, placements in enumerate(self.by_item[self.cell_count :]):
            least, most = int(self.least[kind]), int(self.most[kind])
            if least > 0 or most < len(placements):
                yield Cardinality(placements, least, min(most, max(least, len(placements))))

    def rows(self, solutions: Sequence[Sequence[int]]) -> Rows:
        rows = np.full((len(solutions), self.depth), self.placement_count, np.int32)
        for row, solution in zip(rows, solutions, strict=True):
            row[: len(solution)] = solution
        return rows

    def assuming(self, chosen: Sequence[int], banned: Sequence[int] = ()) -> tuple["CoverModel", Ints]:
        """What is left once compatible placements are chosen, and which placements it keeps."""
        if not chosen and not banned:
            return self, np.arange(self.placement_count, dtype=np.int32)
        covered = np.zeros(self.cell_count, np.bool_)
        used = np.zeros(self.kind_count, np.int32)
        for placement in chosen:
            covered[self.cells_of(placement)] = True
            used[self.kind_of[placement]] += 1
        most = np.where(self.most == UNLIMITED, self.most, self.most - used)
        live = (most > 0)[self.kind_of]
        live[self.owners[covered[self.cells]]] = False
        live[list(banned)] = False
        kept = np.flatnonzero(live).astype(np.int32)
        renumbered = np.cumsum(~covered, dtype=np.int32) - 1
        rest = CoverModel(
            cell_count=self.cell_count - int(covered.sum()),
            starts=starts_of(self.sizes[kept]),
            cells=renumbered[self.cells[np.repeat(live, self.sizes)]],
            kind_of=self.kind_of[kept],
            least=np.maximum(self.least - used, 0),
            most=most,
        )
        return rest, kept


def starts_of(sizes: NDArray[np.integer]) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=starts[1:])
    return starts


def _grouped(groups: Ints, members: Ints, group_count: int) -> list[Ints]:
    ordered = members[np.argsort(groups, kind="stable")]
    bounds = starts_of(np.bincount(groups, minlength=group_count)).tolist()
    return [ordered[bounds[group] : bounds[group + 1]] for group in range(group_count)]
