"""Placements of boxes that tile a box, on compressed coordinates.

In an exact tiling, the room on either side of a piece is filled by a row of other pieces, so both
distances to the walls are sums of their sides. Only those positions get a boolean, and the slabs
between neighbouring positions are the model's cells. Longer sides thus cost nothing.
"""

from collections.abc import Iterable, Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.cells import CellNumbering, Positions
from packsat.encoders.cover.model import starts_of
from packsat.encoders.cover.sums import all_sums
from packsat.models import limits
from packsat.models.budget import Budget
from packsat.models.kind import Kind
from packsat.models.shape import Shape

_MOST_KINDS_APART = 40  # beyond this, sums that leave out each kind in turn cost more than they save

KindCopies = Sequence[tuple[Kind, int]]  # kinds, with the most copies of each


def row_lengths(kinds: KindCopies, axis: int, limit: int, budget: Budget) -> set[int]:
    """Returns the lengths up to `limit` that a row of these pieces can have along an axis."""
    terms = [({shape.size[axis] for shape in kind.orientations}, copies) for kind, copies in kinds]
    return all_sums(limit, terms, budget)


class Slabs:
    """Finds positions among the slabs. A tick is a coordinate at which a piece can begin or end."""

    def __init__(self, board: Shape, kinds: KindCopies, budget: Budget) -> None:
        self._board = board
        self._kinds = kinds
        self._sums = [row_lengths(kinds, axis, board.size[axis], budget) for axis in range(3)]
        ticks = [self._lows(sums, axis, 0) for axis, sums in enumerate(self._sums)]
        # Axes of one length share their ticks, so that the board's motions map slabs to slabs.
        self._ticks = [
            _ordered({0, side}.union(*(ticks[other] for other in range(3) if board.size[other] == side)))
            for side in board.size
        ]
        x, y, z = (len(ticks) - 1 for ticks in self._ticks)
        limits.require_within(x * y * z, limits.CELLS, "cells on the board")
        self.numbering = CellNumbering.full((x, y, z))
        self._spans: dict[tuple[int, Shape], list[NDArray[np.int64]]] = {}
        for index, (kind, _) in enumerate(kinds):
            budget.check()
            sums = self._sums_without(index, budget)
            for shape in kind.orientations:
                self._spans[index, shape] = [
                    self._spans_along(axis, sums[axis], shape.size[axis]) for axis in range(3)
                ]
        placements = sum(prod(len(along) for along in spans) for spans in self._spans.values())
        limits.require_within(placements, limits.PLACEMENTS, "placements")
        coverings = sum(prod(int(along[:, 1].sum()) for along in spans) for spans in self._spans.values())
        limits.require_within(coverings, limits.COVERINGS, "cells in all placements together")

    def positions(self, kind: int, shape: Shape) -> Positions:
        spans = self._spans[kind, shape]
        picks = np.indices([len(along) for along in spans]).reshape(3, -1)
        lows, extents = np.stack([along[pick] for along, pick in zip(spans, picks, strict=True)], axis=1).T
        sizes = extents.prod(axis=0).astype(np.int32)
        # Count through each placement's slabs like an odometer, so that its cell numbers rise.
        step = np.arange(sizes.sum(), dtype=np.int32) - np.repeat(starts_of(sizes)[:-1], sizes)
        cells = np.repeat((self.numbering.strides @ lows).astype(np.int32), sizes)
        for axis in np.argsort(self.numbering.strides, kind="stable"):
            step, along = np.divmod(step, np.repeat(extents[axis].astype(np.int32), sizes))
            cells += along * int(self.numbering.strides[axis])
        origins = np.stack([ticks[low] for ticks, low in zip(self._ticks, lows, strict=True)], axis=1)
        return Positions(origins + self._board.origin, sizes, cells)

    def _sums_without(self, index: int, budget: Budget) -> list[set[int]]:
        """Returns, for each axis, the lengths of the rows that can lie beside one copy of this kind."""
        if len(self._kinds) > _MOST_KINDS_APART:
            return self._sums
        others = list(self._kinds)
        kind, copies = others[index]
        others[index] = kind, copies - 1
        return [row_lengths(others, axis, self._board.size[axis], budget) for axis in range(3)]

    def _lows(self, sums: set[int], axis: int, side: int) -> set[int]:
        """Returns where a piece of this length can begin, so that rows fill the room on both sides."""
        room = self._board.size[axis] - side
        return {low for low in sums if room - low in sums}

    def _spans_along(self, axis: int, sums: set[int], side: int) -> NDArray[np.int64]:
        """Returns a row for each position along an axis, with the first slab and the number of slabs."""
        lows = _ordered(self._lows(sums, axis, side))
        ticks = self._ticks[axis]
        lows = lows[np.isin(lows, ticks) & np.isin(lows + side, ticks)]
        first = np.searchsorted(ticks, lows)
        return np.stack([first, np.searchsorted(ticks, lows + side) - first], axis=1)


def _ordered(values: Iterable[int]) -> NDArray[np.int64]:
    return np.array(sorted(values), np.int64)
