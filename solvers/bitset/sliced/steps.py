"""What the bit-sliced search does to one block of states. `kernel.py` puts these steps together."""

from typing import NamedTuple

import numpy as np

from packsat.native.compiling import inlined
from packsat.native.lanes import (
    Wide,
    append_where,
    load_wide,
    lowest_bits,
    nonzero_wide_lanes,
    splat_wide,
    store_wide,
)
from packsat.native.words import (
    Words,
    aligned,
    copy_two,
    lowest_bit,
    peek,
    peek_short,
    peek_singly,
    poke,
    prefetch,
)
from packsat.solvers.bitset.sliced.slices import (
    LARGEST,
    SLICE,
    STATES,
    chosen,
    constant,
    is_at_least,
    is_zero,
    sum_of,
    transpose,
)
from packsat.solvers.bitset.sliced.tables import (
    DEAD,
    FILLED,
    FIRST_ITEM,
    PER_TRAIL,
    TRAIL_WORDS,
    Groups,
    Scoring,
    Tables,
)
from packsat.solvers.bitset.sliced.trays import Trays, next_position

_FITTED_AT_ONCE = 4
_SHORTS_PER_WORD = 4
_WORDS_AHEAD = 16  # of a write, to prefetch: the processor cannot foresee so many streams of writes


class Block(NamedTuple):
    position: int
    size: int  # its number of states
    level: int  # the number of placements in each
    item_words: int
    trails: int  # the number of trails in use on its level


class Scratch(NamedTuple):
    free: Words  # a slice for each bit of the item words, and one that is always empty
    fitting: Words  # a slice for each group being tested: the states that it fits
    in_a_row: Words  # the positions of slice 0, 1, 2 and so on
    marks: Words  # a slice for each mark; a state's first mark says where it goes
    turned: Words  # a word for each state
    positions: Words  # another word for each state
    lanes: Words  # the numbers 0 to 7
    first_children: Words  # for each word in `fitting`, the child that its lowest bit stands for
    children: Words  # each is `STATES` times a placement's place in its item's list, plus the parent


def scratch_for(tables: Tables, longest_list: int) -> Scratch:
    groups = max(len(each.members) // each.width for each in (tables.exact.groups, tables.rough.groups))
    free = aligned(tables.item_words * STATES + SLICE)
    marks = aligned(-(-(FIRST_ITEM + tables.branching_items) // 64) * STATES)
    free[:] = marks[:] = 0
    return Scratch(
        free=free,
        fitting=aligned(SLICE * (max(groups, longest_list) + 1)),
        in_a_row=SLICE * np.arange(longest_list),
        marks=marks,
        turned=aligned(STATES),
        positions=aligned(STATES),
        lanes=np.arange(SLICE),
        first_children=aligned(SLICE * (longest_list + 1)),
        children=aligned(STATES * longest_list + SLICE),
    )


@inlined
def slice_up(scratch: Scratch, trays: Trays, block: Block, bits: int) -> None:
    """Fills `free`. The rest of a block that is not full becomes states in which nothing is free."""
    for word in range((bits + 63) >> 6):
        start = block.position + word * STATES
        for state in range(start + block.size, start + STATES):
            poke(trays.words, state, 0)
        transpose(trays.words, start, scratch.free, word * STATES, bits - 64 * word)


@inlined
def fit(scratch: Scratch, groups: Groups, first: int, count: int) -> None:
    """Fills `fitting` for `count` groups from `first` on. `count` is a multiple of four."""
    free, members, width = scratch.free, groups.members, groups.width
    for at in range(0, count, _FITTED_AT_ONCE):
        fits_a = fits_b = fits_c = fits_d = splat_wide(-1)
        start = (first + at) * width
        for member in range(start, start + width):
            fits_a &= load_wide(free, peek_short(members, member))
            fits_b &= load_wide(free, peek_short(members, member + width))
            fits_c &= load_wide(free, peek_short(members, member + 2 * width))
            fits_d &= load_wide(free, peek_short(members, member + 3 * width))
        store_wide(scratch.fitting, SLICE * at, fits_a)
        store_wide(scratch.fitting, SLICE * (at + 1), fits_b)
        store_wide(scratch.fitting, SLICE * (at + 2), fits_c)
        store_wide(scratch.fitting, SLICE * (at + 3), fits_d)


@inlined
def mark_scarcest(scratch: Scratch, tables: Tables, scoring: Scoring) -> int:
    """Going backwards, marks each item in the states where no later one has a lower score.

    So a state's first mark is on its scarcest item. `fitting` must have all the groups.
    Returns the number of marks in use.
    """
    scored = len(scoring.starts) - 1
    lowest, dead, branching = constant(LARGEST), splat_wide(0), splat_wide(0)
    for item in range(scored - 1, -1, -1):
        marked = load_wide(scratch.free, peek(tables.item_slices, item))
        if nonzero_wide_lanes(marked):
            first, end = peek(scoring.starts, item), peek(scoring.starts, item + 1)
            score = sum_of(scratch.fitting, scoring.lists, first, end)
            if item < tables.branching_items:
                marked &= is_at_least(lowest, score)
                lowest, branching = chosen(marked, score, lowest), branching | marked
            else:
                dead |= marked & is_zero(score)
        if item < tables.branching_items:
            store_wide(scratch.marks, SLICE * (FIRST_ITEM + item), marked)
    store_wide(scratch.marks, SLICE * DEAD, dead | ~is_at_least(lowest, constant(scoring.least)))
    store_wide(scratch.marks, SLICE * FILLED, ~branching)
    return FIRST_ITEM + min(scored, tables.branching_items)


@inlined
def find_first_marks(scratch: Scratch, mark_count: int) -> None:
    """Fills `positions` with each state's first mark."""
    for word in range((mark_count - 1) // 64, -1, -1):
        transpose(scratch.marks, word * STATES, scratch.turned, 0, 64)
        for at in range(0, STATES, SLICE):
            first = lowest_bits(load_wide(scratch.turned, at))
            has_none = splat_wide(0) - (first >> splat_wide(6))
            store_wide(scratch.positions, at, first + (load_wide(scratch.positions, at) & has_none))


@inlined
def without_dead(scratch: Scratch, trays: Trays, block: Block) -> Block:
    """Returns the block with its live states, and their marks, moved together. It must have no trails."""
    marks, dead, size = scratch.positions, splat_wide(DEAD), 0
    for state in range(block.size, block.size + -block.size % SLICE):
        poke(marks, state, DEAD)
    for start in range(block.position + STATES, block.position + block.item_words * STATES, STATES):
        end = start
        for at in range(0, block.size, SLICE):
            words = load_wide(trays.words, start + at)
            end = append_where(trays.words, end, words, load_wide(marks, at) ^ dead)
    for at in range(0, block.size, SLICE):  # the marks move last, with the first word
        mark, words = load_wide(marks, at), load_wide(trays.words, block.position + at)
        append_where(trays.words, block.position + size, words, mark ^ dead)
        size = append_where(marks, size, mark, mark ^ dead)
    return Block(block.position, size, block.level, block.item_words, 0)


@inlined
def deal(scratch: Scratch, trays: Trays, block: Block, first_tray: int) -> None:
    """Puts each state into the tray of its first mark."""
    positions = scratch.positions  # each state's first mark, and then its place in that tray
    for state in range(block.size):
        tray = first_tray + peek(positions, state)
        position = next_position(trays, tray)
        poke(trays.ends, tray, position + 1)
        poke(positions, state, position)
        _copy(trays, block.position + state, position)
    for offset in range(STATES, block.item_words * STATES, STATES):
        for state in range(block.size):
            _copy(trays, block.position + state + offset, peek_singly(positions, state) + offset)
    for trail in range(block.trails):
        for state in range(block.size):
            target = trail_at(block, peek_singly(positions, state), trail)
            prefetch(trays.words, target + _WORDS_AHEAD)
            copy_two(trays.words, trail_at(block, block.position, trail) + TRAIL_WORDS * state, target)


@inlined
def trail_at(block: Block, state: int, trail: int) -> int:
    """Returns the position of one of a state's trails. The state need not be in this block."""
    start, number = state & -STATES, state & STATES - 1
    return start + block.item_words * STATES + TRAIL_WORDS * (trail * STATES + number)


@inlined
def step_at(block: Block, state: int, step: int) -> int:
    """Returns the position in `Trays.shorts` of the placement that a state laid on level `step`."""
    return trail_at(block, state, step // PER_TRAIL) * _SHORTS_PER_WORD + step % PER_TRAIL


@inlined
def _copy(trays: Trays, source: int, target: int) -> None:
    prefetch(trays.words, target + _WORDS_AHEAD)
    poke(trays.words, target, peek(trays.words, source))


@inlined
def crowded_states(scratch: Scratch, placement_count: int, crowd: int) -> Wide:
    """Returns the states that at least `crowd` of the placements in `fitting` fit."""
    return is_at_least(sum_of(scratch.fitting, scratch.in_a_row, 0, placement_count), constant(crowd))


@inlined
def move_to_tray(scratch: Scratch, trays: Trays, block: Block, states: Wide, tray: int) -> None:
    store_wide(scratch.turned, 0, states)
    for lane in range(SLICE):
        bits = peek(scratch.turned, lane)
        while bits:
            state, position = block.position + SLICE * lowest_bit(bits) + lane, next_position(trays, tray)
            poke(trays.ends, tray, position + 1)
            for offset in range(0, block.item_words * STATES, STATES):
                poke(trays.words, position + offset, peek_singly(trays.words, state + offset))
            for trail in range(block.trails):
                copy_two(trays.words, trail_at(block, state, trail), trail_at(block, position, trail))
            bits &= bits - 1


@inlined
def collect(tables: Tables, trays: Trays, block: Block, rows: Words, row_size: int, found: int) -> int:
    """Writes the states that have enough copies of each kind to `rows`, and returns the new `found`."""
    for state in range(block.position, block.position + block.size):
        lacking = 0
        for word in range(tables.item_words):
            lacking |= peek_singly(trays.words, state + word * STATES) & peek(tables.needed, word)
        if not lacking:
            for step in range(block.level if len(rows) else 0):
                poke(rows, found * row_size + step, peek_short(trays.shorts, step_at(block, state, step)))
            found += 1
    return found
