"""The breadth-first search for the fewest moves after which a part can be split.

A state gives each member of the part a place. The first member keeps its place, since shifting everything
changes nothing. A move slides any set of members by any distance. Only the three positive directions are
tried, because sliding a set one way is the same as sliding the rest the other way.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numba

from packsat.assembly.slides.pairs import (
    EACH_BYTE,
    EVERY_WAY,
    FIELD,
    NEVER,
    STIR,
    Pairs,
    Shapes,
    field,
    measure,
    push,
    set_ways,
    ways_lacking,
    ways_of,
)
from packsat.models.native.compiling import Function, inlined
from packsat.models.native.words import Words, lowest_bit, peek, poke

# The outcomes. FULL means that no split was found, but that some states did not fit into memory.
SPLIT, STUCK, FULL, PAUSED = range(4)
# The counters. A search begins anew if STORED is 0, and pauses when WORK has fallen below 0.
STORED, VISITED, SLOT_MASK, OVERFLOWED, WORK, ALL_VISITED, COUNTERS = range(7)
# A stored state is the number of the one that it was reached from, its hash, and then the places.
PARENT, HASH, PLACES = range(3)
# The sets after the scratch one: the bodies outside the part, two results of `push`, and a stack.
OUTSIDERS, LEAVING, PUSHED, STACK = range(1, 5)

_FIRST_SLOTS = 32  # most searches end after a few states, so the hash table starts small
_WORK_PER_MEMBER = 16  # of one visit, where comparing two boxes is 1

# An `inlined` function is also compiled by itself, with all that it calls. This spares that for a large one.
_pasted = cast(Callable[[Function], Function], numba.njit(inline="always"))


class Bodies(NamedTuple):
    shapes: Words
    places: Words  # where a search starts, and where it leaves them if it finds a split
    # The tables of pairs describe the bodies as they were then, and only the changes are worked out again.
    measured_shapes: Words
    measured_places: Words
    scratch: Words


class Memory(NamedTuple):
    counters: Words
    sets: Words
    states: Words  # in the order in which they were found, which makes them the queue too
    slots: Words  # a hash table of the states' numbers, with -1 for none


@inlined
def _are_equal(states: Words, one: int, other: int, size: int) -> bool:
    """The hash comes first, so most states differ at once. Equal hashes alone are not trusted."""
    for at in range(HASH, size):  # noqa: SIM110 (Numba has no `all`)
        if peek(states, one + at) != peek(states, other + at):
            return False
    return True


@inlined
def _enter(memory: Memory, number: int, size: int) -> bool:
    """Puts a state into the hash table, unless an equal one is there."""
    states, mask, own = memory.states, peek(memory.counters, SLOT_MASK), number * size
    slot = peek(states, own + HASH) >> 32 & mask
    while peek(memory.slots, slot) >= 0:
        if _are_equal(states, own, peek(memory.slots, slot) * size, size):
            return False
        slot = (slot + 1) & mask
    poke(memory.slots, slot, number)
    return True


@inlined
def _clear_slots(memory: Memory, count: int) -> None:
    poke(memory.counters, SLOT_MASK, count - 1)
    for slot in range(count):
        poke(memory.slots, slot, -1)


@inlined
def _keep_if_new(memory: Memory, size: int) -> None:
    """The state has been written after the last stored one."""
    counters, number, digest = memory.counters, peek(memory.counters, STORED), 0
    for at in range(number * size + PLACES, (number + 1) * size):
        digest = (digest ^ digest >> 29 ^ peek(memory.states, at)) * STIR
    poke(memory.states, number * size + HASH, (digest ^ digest >> 29) * STIR)
    if not _enter(memory, number, size):
        return
    if (number + 2) * size > len(memory.states) or 2 * (number + 1) >= len(memory.slots):
        poke(counters, OVERFLOWED, 1)
    poke(counters, STORED, number + 1)
    if 2 * number > peek(counters, SLOT_MASK):
        _clear_slots(memory, 2 * (peek(counters, SLOT_MASK) + 1))
        for each in range(number + 1):
            _enter(memory, each, size)


@inlined
def _begin(bodies: Bodies, memory: Memory, members: Words, width: int) -> None:
    """Outsiders count as members of every set from the start, so that nothing is pushed through them."""
    for word in range(width):
        poke(memory.sets, OUTSIDERS * width + word, EVERY_WAY * EACH_BYTE)
    for index in range(len(members)):
        set_ways(memory.sets, OUTSIDERS * width, peek(members, index), 0)
        poke(memory.states, PLACES + index, peek(bodies.places, peek(members, index)))
    poke(memory.counters, VISITED, 0)
    poke(memory.counters, OVERFLOWED, 0)
    _clear_slots(memory, _FIRST_SLOTS)
    _keep_if_new(memory, PLACES + len(members))


@inlined
def _usual_shift(bodies: Bodies, members: Words, places: Words) -> int:
    """How far most members are from where they were measured, by a majority vote."""
    usual = lead = 0
    for index in range(len(members)):
        shift = peek(places, index) - peek(bodies.measured_places, peek(members, index))
        usual = usual if lead else shift
        lead += 1 if shift == usual else -1
    return usual


@inlined
def _measure_changes(shapes: Shapes, pairs: Pairs, bodies: Bodies, members: Words, places: Words) -> int:
    """Brings the tables of pairs up to date, and returns the work that this took."""
    shift, count, work = _usual_shift(bodies, members, places), len(members), 0
    settled, kinds, lying = bodies.scratch, bodies.measured_shapes, bodies.measured_places
    # The unchanged bodies go to the front of a list, and each changed one is measured against all before it.
    unchanged, back = 0, count
    for index in range(count):
        body, place = peek(members, index), peek(places, index) - shift
        is_same = (peek(lying, body) == place) & (peek(kinds, body) == peek(bodies.shapes, body))
        poke(lying, body, place)
        poke(kinds, body, peek(bodies.shapes, body))
        poke(settled, unchanged if is_same else back - 1, body)
        unchanged, back = unchanged + is_same, back - (not is_same)
    for index in range(unchanged, count):
        for earlier in range(index):
            # In a fixed order, so that the cache holds each pair once.
            one, two = peek(settled, index), peek(settled, earlier)
            one, two = (one, two) if peek(kinds, one) <= peek(kinds, two) else (two, one)
            offset = peek(lying, two) - peek(lying, one)
            work += measure(shapes, pairs, one, two, peek(kinds, one), peek(kinds, two), offset)
    return work


@inlined
def _free_ways(rows: Words, width: int, sets: Words, result: int, body: int) -> int:
    """The directions in which a body does not push all the others along. `result` gets those that it does."""
    for word in range(width):
        poke(sets, result * width + word, peek(sets, OUTSIDERS * width + word))
    push(rows, width, sets, result * width, body, EVERY_WAY)
    return ways_lacking(sets, result * width, width)


@inlined
def _free_distance(pairs: Pairs, sets: Words, start: int, members: Words, axis: int, sides: Words) -> int:
    """How far the set can slide. 0 if it has all members or none."""
    movers, back = 0, len(members)
    for index in range(len(members)):
        moves = ways_of(sets, start, peek(members, index)) >> axis & 1
        poke(sides, movers if moves else back - 1, peek(members, index))
        movers, back = movers + moves, back - 1 + moves
    distance = NEVER
    for mover in range(movers):
        row = 8 * pairs.width * peek(sides, mover)
        for stayer in range(movers, len(members)):
            distance = min(distance, field(peek(pairs.gaps, row + peek(sides, stayer)), axis))
    return distance if distance < NEVER else 0


@inlined
def _store_slide(memory: Memory, start: int, members: Words, axis: int, distance: int) -> None:
    """Stores the state that the one being visited becomes, when the set slides so far."""
    size, parent, step = PLACES + len(members), peek(memory.counters, VISITED), distance << FIELD * axis
    old, new = parent * size + PLACES, peek(memory.counters, STORED) * size
    first_moves = ways_of(memory.sets, start, peek(members, 0)) >> axis & 1
    poke(memory.states, new + PARENT, parent)
    for index in range(len(members)):
        moves = ways_of(memory.sets, start, peek(members, index)) >> axis & 1
        poke(
            memory.states,
            new + PLACES + index,
            peek(memory.states, old + index) + (moves - first_moves) * step,
        )
    _keep_if_new(memory, size)


@inlined
def _undecided_body(sets: Words, start: int, width: int, axis: int) -> int:
    """A body that the set has in neither direction of the axis, or -1."""
    for word in range(width):
        ways = peek(sets, start + word) >> axis
        undecided = ~(ways | ways >> 3) & EACH_BYTE
        if undecided:
            body: int = 8 * word + (lowest_bit(undecided) >> 3)
            return body
    return -1


@inlined
def _store_slides(pairs: Pairs, memory: Memory, members: Words, axis: int, scratch: Words) -> int:
    """Stores all states that one move along the axis leads to, and returns the work that this took.

    Each body goes either forwards or, as seen from those that do, backwards. All that it pushes go the
    same way. No choice can fail, so each way to decide all bodies is a set that can slide.
    """
    sets, width, work = memory.sets, pairs.width, 0
    forwards, backwards, bottom = 1 << axis, 8 << axis, STACK * width
    for word in range(width):  # what the first member pushes is known already
        pushed, outsiders = peek(sets, PUSHED * width + word), peek(sets, OUTSIDERS * width + word)
        poke(sets, bottom + word, pushed & forwards * EACH_BYTE | outsiders)
        poke(sets, bottom + width + word, pushed & backwards * EACH_BYTE | outsiders)
    top = bottom + width
    while top >= bottom and not peek(memory.counters, OVERFLOWED):
        body = _undecided_body(sets, top, width, axis)
        if body >= 0:
            for word in range(width):
                poke(sets, top + width + word, peek(sets, top + word))
            for choice in range(2):
                push(
                    pairs.touching, width, sets, top + choice * width, body, forwards if choice else backwards
                )
            top += width
            continue
        for distance in range(1, _free_distance(pairs, sets, top, members, axis, scratch) + 1):
            if not peek(memory.counters, OVERFLOWED):
                _store_slide(memory, top, members, axis, distance)
                work += 4 * len(members)
        top -= width
    return work


@_pasted
def find_split(shapes: Shapes, pairs: Pairs, bodies: Bodies, memory: Memory, members: Words) -> int:
    """After SPLIT, VISITED is the number of the state, and the set LEAVING has all that the first member
    would take along for ever. When memory is full, the stored states are still visited: a split among them
    is as short as any.
    """
    counters, width, first, size = memory.counters, pairs.width, peek(members, 0), PLACES + len(members)
    if not peek(counters, STORED):
        _begin(bodies, memory, members, width)
    while peek(counters, VISITED) < peek(counters, STORED):
        visited = peek(counters, VISITED)
        if peek(counters, WORK) < 0:
            return PAUSED
        poke(counters, ALL_VISITED, peek(counters, ALL_VISITED) + 1)
        places = memory.states[visited * size + PLACES :]
        work = _WORK_PER_MEMBER * len(members) + _measure_changes(shapes, pairs, bodies, members, places)
        poke(counters, WORK, peek(counters, WORK) - work)
        free = _free_ways(pairs.touching, width, memory.sets, PUSHED, first)
        if free and _free_ways(pairs.blocking, width, memory.sets, LEAVING, first):
            for index in range(len(members)):
                poke(bodies.places, peek(members, index), peek(places, index))
            return SPLIT
        for axis in range(3):
            if (free | free >> 3) >> axis & 1:
                work = _store_slides(pairs, memory, members, axis, bodies.scratch)
                poke(counters, WORK, peek(counters, WORK) - work)
        poke(counters, VISITED, visited + 1)
    return FULL if peek(counters, OVERFLOWED) else STUCK
