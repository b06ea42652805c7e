"""The steps of the bit-sliced search that turn the placements that fit into new states."""

from packsat.native.compiling import inlined
from packsat.native.lanes import (
    Wide,
    append_where,
    interleaved,
    load_wide,
    lowest_bits,
    splat_wide,
    store_wide,
)
from packsat.native.words import copy_two, peek, peek_singly, poke, poke_short
from packsat.solvers.bitset.sliced.slices import SLICE, STATES
from packsat.solvers.bitset.sliced.steps import Block, Scratch, step_at, trail_at
from packsat.solvers.bitset.sliced.tables import PER_TRAIL, TRAIL_WORDS, Tables
from packsat.solvers.bitset.sliced.trays import Trays, next_position


@inlined
def list_children(scratch: Scratch, placement_count: int, left_out: Wide) -> int:
    """Fills `children` from the set bits of `fitting`, and returns their number.

    A loop over one word's bits would end unpredictably. So each round takes two bits of every word, eight
    words at a time, and keeps the words that have bits left for the next round.
    """
    words, firsts, one = scratch.fitting, scratch.first_children, splat_wide(1)
    waiting, count = _keep_nonzero_words(scratch, placement_count, left_out), 0
    while waiting:
        store_wide(words, waiting, splat_wide(0))
        kept = 0
        for at in range(0, waiting, SLICE):
            bits, first = load_wide(words, at), load_wide(firsts, at)
            later_bits = bits & bits - one
            pairs, their_firsts = interleaved(bits, later_bits), interleaved(first, first)
            count = _append_children(scratch, count, pairs[0], their_firsts[0])
            count = _append_children(scratch, count, pairs[1], their_firsts[1])
            kept = _append_words(scratch, kept, later_bits & later_bits - one, first)
        waiting = kept
    return count


@inlined
def _keep_nonzero_words(scratch: Scratch, placement_count: int, left_out: Wide) -> int:
    """Clears `left_out` from `fitting`, moves its nonzero words to the front, and returns their number."""
    count, first = 0, load_wide(scratch.lanes, 0)
    for placement in range(placement_count):
        count = _append_words(
            scratch, count, load_wide(scratch.fitting, SLICE * placement) & ~left_out, first
        )
        first += splat_wide(STATES)
    return count


@inlined
def _append_words(scratch: Scratch, end: int, words: Wide, first_children: Wide) -> int:
    append_where(scratch.first_children, end, first_children, words)
    return int(append_where(scratch.fitting, end, words, words))


@inlined
def _append_children(scratch: Scratch, end: int, words: Wide, first_children: Wide) -> int:
    """Appends the child of each word's lowest set bit. Bit b of a lane is `SLICE * b` states further on."""
    children = first_children + (lowest_bits(words) << splat_wide(3))
    return int(append_where(scratch.children, end, children, words))


@inlined
def make_children(
    scratch: Scratch, tables: Tables, trays: Trays, block: Block, first: int, count: int, tray: int
) -> None:
    """Appends the listed children to the tray. Their item's list starts at `first`."""
    children, done = scratch.children, 0
    while done < count:
        position = next_position(trays, tray)
        end = min(count, done + STATES - position % STATES)
        for word in range(tables.item_words):
            parents, target = block.position + word * STATES, position + word * STATES - done
            patterns = word * len(tables.exact.lists) + first
            for at in range(done, end):
                child = peek_singly(children, at)
                entry, parent = child // STATES, child % STATES
                state = peek(trays.words, parents + parent) - peek(tables.patterns, patterns + entry)
                poke(trays.words, target + at, state)
        for trail in range(block.trails):
            parents, target = trail_at(block, block.position, trail), trail_at(block, position, trail)
            for at in range(done, end):
                parent = peek_singly(children, at) % STATES
                copy_two(trays.words, parents + TRAIL_WORDS * parent, target + TRAIL_WORDS * (at - done))
        target = step_at(block, position, block.level)
        for at in range(done, end if tables.trails else done):
            placement = peek(tables.exact.lists, first + peek_singly(children, at) // STATES) // SLICE
            poke_short(trays.shorts, target + PER_TRAIL * (at - done), placement)
        poke(trays.ends, tray, position + end - done)
        done = end
