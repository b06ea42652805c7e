"""All positions with exactly one completion, from a table of all packings."""

from collections.abc import Iterator
from contextlib import closing
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.symmetry.breaking import unbroken_cube
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.search.plan import BoardPlan

Position = tuple[int, ...]  # the placements of its pieces, rising

_Table = NDArray[np.integer]  # a packing's placements in each row, padded

_MOST_ENTRIES = 60_000_000  # sorting them takes about 1.2 GB


class Census:
    """The table is made on first use. That raises TooLargeError if the packings are too many."""

    def __init__(self, plan: BoardPlan, budget: Budget) -> None:
        self.plan, self._budget = plan, budget
        self._is_piece = np.append(plan.model.kind_of != plan.layout.gap_kind, False)  # last is the padding

    def positions(self, size: int) -> Iterator[Position]:
        """Yields each position of so many pieces that is part of just one packing."""
        return self._in_one_row(self.table, size, first=0)

    def _in_one_row(self, table: _Table, size: int, first: int) -> Iterator[Position]:
        """Yields the sets of placements, from `first` up, that are in just one of the table's rows."""
        if not size:
            yield from [()] if len(table) == 1 else []
            return
        counts = np.bincount(table.ravel(), minlength=len(self._is_piece))
        is_usable = self._is_piece & (counts == 1 if size == 1 else counts > 0)
        usable = (np.flatnonzero(is_usable[first:]) + first).tolist()
        if size == 1:
            yield from ((placement,) for placement in usable)
            return
        if (self._is_piece[table] & (table >= first)).sum(axis=1).max(initial=0) < size:
            return
        entries, ends = np.argsort(table, axis=None, kind="stable"), np.cumsum(counts)
        for placement in self._budget.each(usable):
            rows = entries[ends[placement] - counts[placement] : ends[placement]] // table.shape[1]
            yield from ((placement, *rest) for rest in self._in_one_row(table[rows], size - 1, placement + 1))

    @cached_property
    def table(self) -> _Table:
        """Every packing. It is far quicker to list one of each symmetry class, and to add its images."""
        plan, dtype = self.plan, np.min_scalar_type(self.plan.model.placement_count)
        parts, entries = [np.empty((0, plan.model.depth), dtype)], 0
        with closing(plan.rows(self._budget)) as batches:
            for rows in batches:
                shares = plan.classes.shares(unbroken_cube(plan.actions), rows)
                kept = [shares.has_image.get(action, slice(None)) for action in plan.actions]
                images = np.vstack(
                    [it.placements[rows[at]] for it, at in zip(plan.actions, kept, strict=True)]
                )
                # A packing that is symmetric itself has the same image several times.
                repeats = np.concatenate([shares.fixing[at] > 1 for at in kept])
                parts += [
                    images[~repeats].astype(dtype),
                    np.unique(np.sort(images[repeats]), axis=0).astype(dtype),
                ]
                entries += images.size
                limits.require_within(entries, _MOST_ENTRIES, "or more pieces in all packings together")
        return np.vstack(parts)
