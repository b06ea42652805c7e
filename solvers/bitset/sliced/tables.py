"""The cover model as the bit-sliced search reads it.

A state is some item words and, if solutions are kept, some trails, which list its placements in order.
The item words have a bit for each free cell, and then a counter for each kind that has bounds. A counter's
top bit is set while a copy is left, so for a single copy it is just that bit. A placement is a pattern of
the same form, which is subtracted from a state.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover.model import CoverModel, Flags, Ints, starts_of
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
    bits = _bits(model, counters)
    item_bits = np.concatenate([np.arange(model.cell_count), counters.top[_kinds_to_rate(model)]])
    covers = bits[order].T[item_bits]
    exact = _scoring(_members(model, counters), covers, order, counters)
    patterns = np.packbits(bits, axis=1, bitorder="little").view("<i8")
    return Tables(
        counters.words,
        trails,
        np.pad(counters.as_words(counters.root), (0, 2 * trails)),
        SLICE * item_bits,
        exact,
        _rough_scoring(model, counters, covers[: model.cell_count] & (model.sizes[order] > 1)),
        _listed(exact, item_bits),
        patterns.T.take(exact.lists // SLICE, axis=1).ravel(),
        counters.as_words(counters.leeway),
        counters.as_words(counters.required),
    )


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


def _bits(model: CoverModel, counters: _Counters) -> Flags:
    """The pattern of each placement, and an empty one for the group that pads."""
    bits = np.zeros((model.placement_count + 1, 64 * counters.words), np.bool_)
    bits[model.owners, model.cells] = True
    counted = np.flatnonzero(counters.low[model.kind_of] >= 0)
    bits[counted, counters.low[model.kind_of[counted]]] = True
    return bits


def _members(model: CoverModel, counters: _Counters) -> Words:
    """A placement needs its cells, and a copy of its kind."""
    places = np.minimum(np.arange(model.sizes.max(initial=1)), model.sizes[:, None] - 1)
    cells = model.cells[model.starts[:-1, None] + places]
    tops = counters.top[model.kind_of]
    if (tops < 0).all():
        return cells.astype(np.int64)
    return np.column_stack([cells, np.where(tops >= 0, tops, cells[:, 0])])


def _rough_scoring(model: CoverModel, counters: _Counters, covers: Flags) -> Scoring:
    """A cell's groups are the pairs with one of its neighbours in them, and its placements of one cell.

    Each placement on the cell contains one of these. So if none fits, the state is dead.
    """
    near = neighbours(covers)
    first, second = np.nonzero(np.triu(near))
    small = np.flatnonzero(model.sizes == 1)
    cells, tops = model.cells[model.starts[small]], counters.top[model.kind_of[small]]
    members = np.column_stack([np.append(first, cells), np.append(second, np.where(tops >= 0, tops, cells))])
    owns = np.hstack([near[:, first] | near[:, second], np.arange(model.cell_count)[:, None] == cells])
    return _scoring(members, owns, np.arange(len(members), dtype=np.int32), counters)


def _scoring(members: Words, owns: Flags, order: Ints, counters: _Counters) -> Scoring:
    """`owns[i, n]` says whether item i has the group `order[n]`."""
    never_free = 64 * counters.words
    items, places = np.divmod(np.flatnonzero(owns), max(len(order), 1))
    counts = np.bincount(items, minlength=len(owns))
    starts = starts_of(-(-counts // SUMMED_AT_ONCE) * SUMMED_AT_ONCE).astype(np.int64)
    lists = np.full(starts[-1], len(members))
    lists[np.arange(len(items)) + (starts - starts_of(counts))[items]] = order[places]
    width = members.shape[1]
    padded = np.append(members, [never_free] * width * (SUMMED_AT_ONCE - len(members) % SUMMED_AT_ONCE))
    bits_read = max(int(members.max(initial=0)) + 1, counters.cell_count)
    return Scoring(Groups(width, (SLICE * padded).astype(np.uint16), bits_read), starts, SLICE * lists)


def _listed(exact: Scoring, item_bits: Words) -> Groups:
    """A state that branches on an item has that item free, so the last member can take its place."""
    width, members, bits_read = exact.groups
    listed = members.reshape(-1, width).take(exact.lists // SLICE, axis=0)
    if width > 1:
        own = np.repeat((SLICE * item_bits).astype(np.uint16), np.diff(exact.starts))
        listed = np.where(listed[:, :-1] == own[:, None], listed[:, -1:], listed[:, :-1])
    return Groups(listed.shape[1], listed.ravel(), bits_read)
