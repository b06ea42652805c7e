"""The kinds of piece that may be used, and their orientations. The gap is a kind of one cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.sums import Use, sums_up_to
from packsat.models.shape import Shape, is_connected
from packsat.native.words import Words

# The columns of `kinds`. A kind's orientations run from FIRST to before END. A state counts its remaining
# copies in the bits MASK of its counter word COUNTER, after a SHIFT. The last SPARE of them are not needed.
VOLUME, MOST, SPARE, FIRST, END, COUNTER, SHIFT, MASK = range(8)

_PIECES_IN_A_POCKET = 2  # an enclosed region is measured if it has no room for more of the largest piece
# This uses up the kinds side by side. Otherwise the end could be left to many copies of one awkward piece.
_URGENCY_PER_DOUBLING = 700


class Supply(NamedTuple):
    number: int | None  # the kind's place among those of the puzzle; None for the gap
    use: Use
    orientations: Sequence[Shape]


class Stock(NamedTuple):
    """What the kernels read of the pieces."""

    kinds: Words
    kind_of: Words  # for each orientation
    fillable: Words  # for each small number of cells, 1 if some pieces have that volume together
    least_volume: int  # of the pieces that have more than one cell
    urgency: Words  # for each number of needed copies that are left, the bonus for laying one of them


@dataclass(frozen=True, eq=False)
class Pieces:
    supplies: Sequence[Supply]  # in order of rising volume, each with a copy that may be used

    @cached_property
    def shapes(self) -> list[Shape]:
        return [shape for supply in self.supplies for shape in supply.orientations]

    @cached_property
    def stock(self) -> Stock:
        uses, counts = (
            [each.use for each in self.supplies],
            [len(each.orientations) for each in self.supplies],
        )
        rows, counter, shift = [], 0, 0
        for use, count, end in zip(uses, counts, accumulate(counts), strict=True):
            bits, spare = use.most.bit_length(), use.most - use.least
            if shift + bits > 63:
                counter, shift = counter + 1, 0
            rows.append([use.volume, use.most, spare, end - count, end, counter, shift, 2**bits - 1])
            shift += bits
        copies = np.arange(max(use.least for use in uses) + 1).clip(1)
        urgency = np.round(_URGENCY_PER_DOUBLING * np.log2(copies)).astype(np.int64)
        kind_of = np.repeat(np.arange(len(uses)), counts)
        return Stock(np.array(rows, np.int64), kind_of, *self._pockets(), urgency)

    def _pockets(self) -> tuple[Words, int]:
        """Returns `fillable` and `least_volume`. A piece in several parts can reach into any pocket."""
        uses, shapes = [each.use for each in self.supplies], [each.orientations[0] for each in self.supplies]
        if not all(map(is_connected, shapes)):
            return np.ones(1, np.int64), 1
        largest = _PIECES_IN_A_POCKET * uses[-1].volume
        sums = sums_up_to(largest, [([use.volume], use.most) for use in uses])
        fillable = np.array([sums is None or size in sums for size in range(largest + 1)], np.int64)
        return fillable, min((use.volume for use in uses if use.volume > 1), default=1)
