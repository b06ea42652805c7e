"""The cover model as the bit-sliced search reads it.

A state is some item words and, if solutions are kept, some trails, which list its placements in order.
The item words have a bit for each free cell, and then counters: of the copies of a kind that are left, and of
those that are still needed. A counter's top bit is set until it has run down, so for a single copy it is just
that bit. A placement is a pattern of the same form, which is subtracted from a state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import CoverModel, Flags, Ints, starts_of
from packsat.native.compiling import kernel
from packsat.native.words import Shorts, Words, peek, peek_short, peek_singly, poke, poke_short
from packsat.solvers.bitset.sliced.neighbours import Neighbours
from packsat.solvers.bitset.sliced.slices import SLICE, SUMMED_AT_ONCE

PER_TRAIL, TRAIL_WORDS = 8, 2  # a trail has eight placements, of 16 bits each

# The marks that scoring gives a state: it is dead, has no free cell, or branches on item 0, 1 and so on.
DEAD, FILLED, FIRST_ITEM = range(3)


class Groups(NamedTuple):
    """Sets of bits. A group fits the states that have all its members."""

    width: int
    members: Shorts  # `width` positions of slices for each group; a smaller group repeats one
    bits_read: int  # all members are below this bit


class Scoring(NamedTuple):
    """An item's score is the number of fitting groups in its list."""

    groups: Groups  # the last few fit no state, and pad the lists
    starts: Words  # item i has the list `lists[starts[i]:starts[i + 1]]`
    lists: Words  # the numbers of groups, as positions of slices
    least: int = 1  # a state is dead if a free item has a lower score


class Tables(NamedTuple):
    """The items are the cells, the kinds that need just one copy, and last the other kinds that are needed.

    The search does not branch on those last, since it would meet their copies in every order.
    """

    item_words: int
    trails: int
    root: Words
    item_slices: Words  # for each item, the position of its bit's slice
    branching_items: int
    exact: Scoring  # its groups are the placements
    rough: Scoring  # its groups are pairs of neighbouring cells
    # These two have an entry for each of `exact.lists`, so that one item's placements lie side by side.
    listed: Groups
    patterns: Words  # the first word of each, then the second word of each, and so on
    needed: Words  # the top bits of the counters of needed copies


def tables_of(model: CoverModel, order: Ints, keep: bool) -> Tables:
    """Returns tables in which each item's placements are in `order`. `keep` adds room for the trails."""
    counters = _Counters(model)
    trails = -(-model.depth // PER_TRAIL) if keep else 0
    is_single = (model.least == 1) & (model.most == 1)
    kinds = np.append(np.flatnonzero(is_single), np.flatnonzero((model.least > 0) & ~is_single))
    item_slices = SLICE * np.concatenate([np.arange(model.cell_count), counters.needed_bit[kinds]])
    placements = _groups(_members(model, counters), counters)._replace(bits_read=counters.bit_count)
    on_cells = np.bincount(model.cells, minlength=model.cell_count)
    starts = _padded_starts(
        np.append(on_cells, np.bincount(model.kind_of, minlength=model.kind_count)[kinds])
    )
    entries, width = int(starts[-1]), max(placements.width - 1, 1)
    tables = Tables(
        counters.words,
        trails,
        np.append(counters.as_words(counters.root), np.zeros(TRAIL_WORDS * trails, np.int64)),
        item_slices,
        model.cell_count + int(is_single.sum()),
        Scoring(placements, starts, np.full(entries, SLICE * model.placement_count)),
        _rough_scoring(model, counters, keep),
        Groups(width, np.full(entries * width, placements.members[-1]), placements.bits_read),
        np.zeros(counters.words * entries, np.int64),
        counters.as_words(sum(1 << bit for bit in counters.needed_bit[kinds].tolist())),
    )
    ends = np.full(64 * counters.words, -1)
    ends[item_slices // SLICE] = starts[:-1]
    placed = order, model.starts, model.cells, model.kind_of
    _fill_lists(
        tables, *placed, counters.needed_bit, counters.steps, ends, np.empty(counters.words, np.int64)
    )
    return tables


@kernel
def _fill_lists(
    tables: Tables,
    order: Ints,
    starts: Ints,
    cells: Ints,
    kind_of: Ints,
    needed_bit: Words,
    steps: Words,
    ends: Words,
    pattern: Words,
) -> None:
    """Enters each placement in the lists of its items.

    `ends` says where each bit's list goes on, or has -1. `pattern` is room for one placement's.
    """
    members, width = tables.exact.groups.members, tables.exact.groups.width
    listed, entries = tables.listed, len(tables.exact.lists)
    for placement in order:
        first, end, kind = starts[placement], starts[placement + 1], kind_of[placement]
        for word in range(tables.item_words):
            poke(pattern, word, peek(steps, kind * tables.item_words + word))
        for cell in cells[first:end]:
            poke(pattern, cell >> 6, peek(pattern, cell >> 6) | 1 << (cell & 63))
        last = peek_short(members, placement * width + width - 1)
        for place in range(first, end + 1):
            bit = cells[place] if place < end else needed_bit[kind]
            entry = peek(ends, bit) if bit >= 0 else -1
            if entry < 0:
                continue
            poke(ends, bit, entry + 1)
            poke(tables.exact.lists, entry, SLICE * placement)
            # A state that branches on an item has that item free, so the last member can take its place.
            for at in range(listed.width):
                member = peek_short(members, placement * width + at)
                poke_short(
                    listed.members, entry * listed.width + at, last if member == SLICE * bit else member
                )
            for word in range(tables.item_words):
                poke(tables.patterns, word * entries + entry, peek_singly(pattern, word))


class _Counters:
    """For each kind, `left_bit` and `needed_bit` are the top bits of its counters, or -1 where it has none.

    A kind with a fixed number of copies has one counter for both. `steps` has what a copy subtracts.
    """

    def __init__(self, model: CoverModel) -> None:
        self.cell_count = self.bit_count = model.cell_count
        self.root = 2**model.cell_count - 1
        self.left_bit, self.needed_bit = np.full((2, model.kind_count), -1)
        steps = [0] * model.kind_count
        has_placements = np.bincount(model.kind_of, minlength=model.kind_count) > 0
        for kind in np.flatnonzero(has_placements | (model.least > 0)).tolist():
            least, most = int(model.least[kind]), int(model.most[kind])
            if most < model.depth or most == least:
                steps[kind], self.left_bit[kind] = self._add(most, most)
            if least == most > 0:
                self.needed_bit[kind] = self.left_bit[kind]
            elif least:
                step, self.needed_bit[kind] = self._add(least, min(most, model.depth))
                steps[kind] += step
        self.words = -(-self.bit_count // 64)
        self.steps = self.as_words(*steps)

    def _add(self, start: int, most_steps: int) -> tuple[int, int]:
        """Adds a counter whose top bit clears after `start` steps. Returns a step, and that bit's place."""
        width = max(start - 1, most_steps - start).bit_length()  # of the bits below the top
        if self.bit_count % 64 + width >= 64:  # a subtraction does not borrow from the next word
            self.bit_count += -self.bit_count % 64
        low, self.bit_count = self.bit_count, self.bit_count + width + 1
        self.root |= 2**width - 1 + start << low
        return 1 << low, low + width

    def as_words(self, *numbers: int) -> Words:
        content = b"".join(number.to_bytes(8 * self.words, "little") for number in numbers)
        return np.frombuffer(bytearray(content), "<i8")


def _members(model: CoverModel, counters: _Counters) -> Words:
    """Returns a row for each placement, of the bits that it needs free: its cells, and its kind's."""
    places = np.arange(model.sizes.max(initial=1))[:, None] + model.starts[:-1]
    cells = model.cells.take(np.minimum(places, model.starts[1:] - 1)).T
    tops = counters.left_bit.take(model.kind_of)
    if (tops < 0).all():
        return cells.astype(np.int64)
    return np.column_stack([cells, np.where(tops >= 0, tops, cells[:, 0])])


def _rough_scoring(model: CoverModel, counters: _Counters, keep: bool) -> Scoring:
    """Returns a scoring by the pairs of cells around each cell, and by its placements of one cell.

    Each placement on the cell contains one of these. So if none fits, the state is dead. If just one pair
    fits, it is a pocket of two cells, which most puzzles cannot fill either.
    """
    neighbours, small = Neighbours(model), (model.sizes == 1).nonzero()[0]
    members = neighbours.pairs
    is_listed = neighbours.near[members[:, 0]] | neighbours.near[members[:, 1]]  # a row for each group
    if len(small):
        cells, tops = model.cells[model.starts[small]], counters.left_bit[model.kind_of[small]]
        members = np.vstack([members, np.column_stack([cells, np.where(tops >= 0, tops, cells)])])
        is_listed = np.vstack([is_listed, cells[:, None] == np.arange(model.cell_count)])
    starts = _padded_starts(is_listed.sum(axis=0))
    lists = np.full(starts[-1], SLICE * len(members))
    _fill_rough_lists(is_listed, starts, lists)
    least = 1 if keep or len(small) or neighbours.has_lone_pair() else 2
    return Scoring(_groups(members, counters), starts, lists, least)


@kernel
def _fill_rough_lists(is_listed: Flags, starts: Words, lists: Words) -> None:
    """Enters each group in the lists of the cells for which `is_listed[group, cell]` is set."""
    for cell in range(len(starts) - 1):
        end = starts[cell]
        for group in range(len(is_listed)):
            if is_listed[group, cell]:
                lists[end] = SLICE * group
                end += 1


def _groups(members: Words, counters: _Counters) -> Groups:
    """Returns a group for each row of bits, followed by at least one that never fits, as padding."""
    (count, width), never_free = members.shape, 64 * counters.words
    padded = np.append(members, [never_free] * width * (SUMMED_AT_ONCE - count % SUMMED_AT_ONCE))
    bits_read = max(int(members.max(initial=0)) + 1, counters.cell_count)
    return Groups(width, (SLICE * padded).astype(np.uint16), bits_read)


def _padded_starts(lengths: NDArray[np.integer]) -> Words:
    return starts_of(-(-lengths // SUMMED_AT_ONCE) * SUMMED_AT_ONCE).astype(np.int64)
