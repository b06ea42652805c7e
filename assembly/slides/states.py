"""The memory of one search: its counters, its sets of bodies, and the states that it has reached."""

from typing import NamedTuple

from packsat.assembly.slides.pairs import STIR
from packsat.native.compiling import inlined
from packsat.native.words import Words, peek, poke

# The counters. A search begins anew if STORED is 0, and pauses when WORK has fallen below 0.
STORED, VISITED, SLOT_MASK, OVERFLOWED, WORK, ALL_VISITED, MOST_STATES, IS_SHORTEST, COUNTERS = range(9)
# A stored state is the number of the one that it was reached from, its hash, and then the places.
PARENT, HASH, PLACES = range(3)
# The sets after the scratch one: the bodies outside the part, two results of `push`, and a stack.
OUTSIDERS, LEAVING, PUSHED, STACK = range(1, 5)


class Memory(NamedTuple):
    counters: Words
    sets: Words
    states: Words  # in the order in which they were found, which makes them the queue too
    slots: Words  # a hash table of the states' numbers, with -1 for none


@inlined
def _are_equal(states: Words, one: int, other: int, size: int) -> bool:
    """Returns whether two states are equal in full. The hash comes first, so most differ at once."""
    for at in range(HASH, size):  # noqa: SIM110 (Numba has no `all`)
        if peek(states, one + at) != peek(states, other + at):
            return False
    return True


@inlined
def _enter(memory: Memory, number: int, size: int) -> bool:
    """Puts a state into the hash table and returns True, unless an equal one is there."""
    states, mask, own = memory.states, peek(memory.counters, SLOT_MASK), number * size
    slot = peek(states, own + HASH) >> 32 & mask
    while peek(memory.slots, slot) >= 0:
        if _are_equal(states, own, peek(memory.slots, slot) * size, size):
            return False
        slot = (slot + 1) & mask
    poke(memory.slots, slot, number)
    return True


@inlined
def clear_slots(memory: Memory, count: int) -> None:
    poke(memory.counters, SLOT_MASK, count - 1)
    for slot in range(count):
        poke(memory.slots, slot, -1)


@inlined
def keep_if_new(memory: Memory, size: int) -> None:
    """Adds the state that was written just after the last stored one, unless it is a duplicate."""
    counters, number, digest = memory.counters, peek(memory.counters, STORED), 0
    for at in range(number * size + PLACES, (number + 1) * size):
        digest = (digest ^ digest >> 29 ^ peek(memory.states, at)) * STIR
    poke(memory.states, number * size + HASH, (digest ^ digest >> 29) * STIR)
    if not _enter(memory, number, size):
        return
    if (number + 2) * size > len(memory.states) or number + 1 >= peek(counters, MOST_STATES):
        poke(counters, OVERFLOWED, 1)
    poke(counters, STORED, number + 1)
    if 2 * number > peek(counters, SLOT_MASK):
        clear_slots(memory, 2 * (peek(counters, SLOT_MASK) + 1))
        for each in range(number + 1):
            _enter(memory, each, size)
