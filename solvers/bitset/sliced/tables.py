"""The cover model as the bit-sliced search reads it.

A state is some item words and, if solutions are kept, some trails, which list its placements in order.
The item words have a bit for each free cell, and then a counter for each kind that has bounds. A counter's
top bit is set while a copy is left, so for a single copy it is just that bit. A placement is a pattern of
the same form, which is subtracted from a state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import CoverModel, Ints, starts_of
from packsat.models.native.compiling import kernel
from packsat.models.native.words import Shorts, Words
from packsat.solvers.bitset.sliced.neighbours import neighbours
from packsat.solvers.bitset.sliced.slices import SLICE, SUMMED_AT_ONCE

PER_TRAIL = 8  # placements; they have 16 bits each, so a trail is two words

# The marks that choosing makes for a state: it is dead, it branches on item 0, 1 and so on, or it is solved.
DEAD, FIRST_ITEM = 0, 1
OTHER_MARKS = 2

_FEWEST_KINDS_RATED = 2


class Groups(NamedTuple):
    """Sets of bits. A group fits the states that have all its members."""

    width: int
    members: Shorts  # `width` positions of slices for each group; a smaller group repeats one
    bits_read: int  # no member lies beyond


class Scoring(NamedTuple):
    """An item's score is the number of fitting groups in its list."""

    groups: Groups  # the last few fit no state, and pad the lists
    starts: Words  # item i has the list `lists[starts[i]:starts[i + 1]]`
    lists: Words  # the numbers of groups, as positions of slices


class Tables(NamedTuple):
    """The items are those that the search may branch on: the cells, and some kinds of one copy."""

    item_words: int
    trails: int
    root: Words
    item_slices: Words  # for each item, the position of its bit's slice
    exact: Scoring  # its groups are the placements
    rough: Scoring  # its groups are pairs of neighbouring cells
    # These two have an entry for each of `exact.lists`, so that one item's placements lie side by side.
    listed: Groups
    patterns: Words  # the first word of each, then the second word of each, and so on
    leeway: Words  # with this subtracted, a counter keeps its top bit only if its kind was used too little
    required: Words  # the top bits of the kinds that must be used


def tables_of(model: CoverModel, order: Ints, keep: bool) -> Tables:
    """Each item tries its placements in the given order."""
    counters = _Counters(model)
    trails = -(-model.depth // PER_TRAIL) if keep else 0
    kinds = _kinds_to_rate(model)
    item_slices = SLICE * np.concatenate([np.arange(model.cell_count), counters.top[kinds]])
    placements = _groups(_members(model, counters), counters)
    on_cells = np.bincount(model.cells, minlength=model.cell_count)
    starts = _padded_starts(
        np.append(on_cells, np.bincount(model.kind_of, minlength=model.kind_count)[kinds])
    )
    entries, width = int(starts[-1]), max(placements.width - 1, 1)
    tables = Tables(
        counters.words,
        trails,
        np.pad(counters.as_words(counters.root), (0, 2 * trails)),
        item_slices,
        Scoring(placements, starts, np.full(entries, SLICE * model.placement_count)),
        _rough_scoring(model, counters),
        Groups(width, np.full(entries * width, placements.members[-1]), placements.bits_read),
        np.zeros(counters.words * entries, np.int64),
        counters.as_words(counters.leeway),
        counters.as_words(counters.required),
    )
    ends = np.full(64 * counters.words, -1)
    ends[item_slices // SLICE] = starts[:-1]
    _fill_lists(tables, order, model.starts, model.cells, model.kind_of, counters.low, counters.top, ends)
    return tables


@kernel
def _fill_lists(
    tables: Tables, order: Ints, starts: Ints, cells: Ints, kind_of: Ints, low: Words, top: Words, ends: Words
) -> None:
    """Enters each placement in the lists of its items. `ends` says where each bit's list goes on, or -1."""
    members, width = tables.exact.groups.members, tables.exact.groups.width
    for placement in order:
        first, end, kind = starts[placement], starts[placement + 1], kind_of[placement]
        for place in range(first, end + 1):
            bit = cells[place] if place < end else top[kind]
            if bit < 0 or ends[bit] < 0:
                continue
            entry = ends[bit]
            ends[bit] += 1
            tables.exact.lists[entry] = SLICE * placement
            # A state that branches on an item has that item free, so the last member can take its place.
            for at in range(tables.listed.width):
                member = members[placement * width + at]
                last = members[placement * width + width - 1]
                tables.listed.members[entry * tables.listed.width + at] = (
                    last if member == SLICE * bit else member
                )
            for at in range(first, end + (low[kind] >= 0)):
                taken = cells[at] if at < end else low[kind]
                tables.patterns[(taken >> 6) * len(tables.exact.lists) + entry] |= 1 << (taken & 63)


class _Counters:
    """Where each kind's counter lies: its `low` and its `top` bit, or -1 if it has none."""

    def __init__(self, model: CoverModel) -> None:
        self.cell_count = model.cell_count
        self.low, self.top = np.full((2, model.kind_count), -1)
        self.root, self.leeway, self.required = 2**model.cell_count - 1, 0, 0
        is_offered = np.bincount(model.kind_of, minlength=model.kind_count) > 0
        at = model.cell_count
        for kind in np.flatnonzero((model.least > 0) | (is_offered & (model.most < model.depth))).tolist():
            least = int(model.least[kind])
            most = max(least, min(int(model.most[kind]), model.depth))
            width = (most - 1).bit_length()  # of the bits below the top
            if at % 64 + width >= 64:  # a subtraction does not borrow from the next word
                at += -at % 64
            self.low[kind], self.top[kind] = at, at + width
            self.root |= 2**width - 1 + most << at
            if least:
                self.leeway |= most - least << at
                self.required |= 2**width << at
            at += width + 1
        self.words = -(-at // 64)

    def as_words(self, number: int) -> Words:
        return np.frombuffer(bytearray(number.to_bytes(8 * self.words, "little")), "<i8")


def _kinds_to_rate(model: CoverModel) -> NDArray[np.intp]:
    """The scarcest kinds of one copy, as many as need no further word of marks."""
    kinds = np.flatnonzero((model.least == 1) & (model.most == 1))
    room = -(model.cell_count + OTHER_MARKS + _FEWEST_KINDS_RATED) % 64 + _FEWEST_KINDS_RATED
    choices = np.bincount(model.kind_of, minlength=model.kind_count)[kinds]
    return kinds[np.argsort(choices, kind="stable")[:room]]


def _members(model: CoverModel, counters: _Counters) -> Words:
    """A placement needs its cells, and a copy of its kind."""
    places = np.minimum(np.arange(model.sizes.max(initial=1)), model.sizes[:, None] - 1)
    cells = model.cells[model.starts[:-1, None] + places]
    tops = counters.top[model.kind_of]
    if (tops < 0).all():
        return cells.astype(np.int64)
    return np.column_stack([cells, np.where(tops >= 0, tops, cells[:, 0])])


def _rough_scoring(model: CoverModel, counters: _Counters) -> Scoring:
    """A cell's groups are the pairs with one of its neighbours in them, and its placements of one cell.

    Each placement on the cell contains one of these. So if none fits, the state is dead.
    """
    near = neighbours(model)
    first, second = np.nonzero(np.triu(near))
    small = np.flatnonzero(model.sizes == 1)
    cells, tops = model.cells[model.starts[small]], counters.top[model.kind_of[small]]
    members = np.column_stack([np.append(first, cells), np.append(second, np.where(tops >= 0, tops, cells))])
    is_listed = np.hstack([near[:, first] | near[:, second], np.arange(model.cell_count)[:, None] == cells])
    (owners, groups), lengths = np.nonzero(is_listed), is_listed.sum(axis=1)
    starts = _padded_starts(lengths)
    lists = np.full(starts[-1], len(members))
    lists[np.arange(len(groups)) + (starts - starts_of(lengths))[owners]] = groups
    return Scoring(_groups(members, counters), starts, SLICE * lists)


def _groups(members: Words, counters: _Counters) -> Groups:
    """From a row of bits for each, with at least one more group as padding."""
    (count, width), never_free = members.shape, 64 * counters.words
    padded = np.append(members, [never_free] * width * (SUMMED_AT_ONCE - count % SUMMED_AT_ONCE))
    bits_read = max(int(members.max(initial=0)) + 1, counters.cell_count)
    return Groups(width, (SLICE * padded).astype(np.uint16), bits_read)


def _padded_starts(lengths: NDArray[np.integer]) -> Words:
    return starts_of(-(-lengths // SUMMED_AT_ONCE) * SUMMED_AT_ONCE).astype(np.int64)
