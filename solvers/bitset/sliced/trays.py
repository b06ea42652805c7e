"""Where the states wait for their turn.

A tray fills a block of 512 states, which then joins the stack of full blocks. A block has the first item word
of all its states, then the second, and so on; after those come all first trails, two words each, and so on.
A block is known by its position in `Trays.words`, and a state by that of its first word.
"""

from typing import NamedTuple

import numpy as np

from packsat.native.compiling import inlined
from packsat.native.words import Shorts, Words, aligned, peek, peek_singly, poke
from packsat.solvers.bitset.sliced.slices import STATES

# In `Trays.counts`: the heights of the two stacks, the blocks so far, and a tray before which all are empty.
_FULL, _SPARE, _TAKEN, _EARLIEST = range(4)
_TURNS_PER_LATEST = 128
_EXTRA_BLOCKS = 1000  # most searches never need more; memory that is not written to costs nothing


class Trays(NamedTuple):
    """All trays of a search. They are numbered so that a state only ever moves to a later tray."""

    words: Words
    shorts: Shorts  # the same memory
    ends: Words  # for each tray, the position after its last state; 0 if it has no block
    full: Words  # a stack of pairs: a block, and the tray that filled it
    spare: Words  # a stack of the blocks that are not in use
    counts: Words


def trays_with(root: Words, tray: int, tray_count: int, memory: Words) -> Trays:
    """Returns empty trays, except that `tray` holds the `root` state. They reuse `memory` if it is enough."""
    block_size = STATES * len(root)
    words = memory if len(memory) >= block_size else aligned(block_size)
    ends = np.zeros(tray_count, np.int64)
    words[:block_size:STATES], ends[tray] = root, 1
    first = Trays(words, words.view(np.uint16), ends, *(np.zeros(size, np.int64) for size in (2, 1, 4)))
    return _in_memory(first, words, block_size)


def with_spares(trays: Trays, wanted: int, state_words: int) -> Trays:
    """Returns trays with the same states, and at least `wanted` spare blocks."""
    if trays.counts[_SPARE] >= wanted:
        return trays
    count, block_size = len(trays.spare) * 3 // 2 + wanted + _EXTRA_BLOCKS, STATES * state_words
    return _in_memory(trays, _grown(trays.words, count * block_size), block_size)


def _in_memory(trays: Trays, words: Words, block_size: int) -> Trays:
    """Returns the trays moved to `words`, which begins with their blocks. The rest becomes spare blocks."""
    count = len(words) // block_size
    added = block_size * np.arange(count - 1, len(trays.spare) - 1, -1)
    spare = _grown(np.append(added, trays.spare[: trays.counts[_SPARE]]), count)
    trays.counts[_SPARE] += len(added)
    return Trays(words, words.view(np.uint16), trays.ends, _grown(trays.full, 2 * count), spare, trays.counts)


def _grown(old: Words, size: int) -> Words:
    new = aligned(size)
    new[: len(old)] = old
    return new


@inlined
def spare_count(trays: Trays) -> int:
    return int(peek(trays.counts, _SPARE))


@inlined
def next_position(trays: Trays, tray: int) -> int:
    """Returns where the tray's next state goes. The caller puts it there, and advances the tray's end."""
    end = peek(trays.ends, tray)
    if end & STATES - 1:
        return int(end)
    if end:
        height = peek(trays.counts, _FULL)
        poke(trays.full, height, end - STATES)
        poke(trays.full, height + 1, tray)
        poke(trays.counts, _FULL, height + 2)
    height = peek(trays.counts, _SPARE) - 1
    poke(trays.counts, _SPARE, height)
    return int(peek(trays.spare, height))


@inlined
def take_block(trays: Trays) -> tuple[int, int, int]:
    """Returns the next block to work on, its tray, and its number of states, which is 0 at the end.

    The newest full block goes first, so the search is depth first and few blocks wait. With none full, the
    earliest tray goes, whose states help to fill the later ones. Now and then the latest tray goes although
    it is not full, or rare packings would all wait for the end of the search.
    """
    taken, height = peek(trays.counts, _TAKEN) + 1, peek(trays.counts, _FULL)
    poke(trays.counts, _TAKEN, taken)
    takes_latest = taken % _TURNS_PER_LATEST == 0
    tray_count, earliest = len(trays.ends), peek(trays.counts, _EARLIEST)
    for step in range(tray_count - earliest if takes_latest or not height else 0):
        tray = tray_count - 1 - step if takes_latest else earliest + step
        end = peek_singly(trays.ends, tray)
        if end:
            poke(trays.ends, tray, 0)
            poke(trays.counts, _EARLIEST, earliest if takes_latest else tray)
            block = end - 1 & -STATES
            return block, tray, end - block
    if not height:
        return 0, 0, 0
    poke(trays.counts, _FULL, height - 2)
    return peek(trays.full, height - 2), peek(trays.full, height - 1), STATES


@inlined
def give_back(trays: Trays, block: int) -> None:
    height = peek(trays.counts, _SPARE)
    poke(trays.spare, height, block)
    poke(trays.counts, _SPARE, height + 1)
