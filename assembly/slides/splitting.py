"""The breadth-first search for the moves after which a part can be split.

A state gives each member of the part a place. The first member keeps its place, since shifting everything
changes nothing. A move slides any set of members by any distance. Only the three positive directions are
tried, because sliding a set one way is the same as sliding the rest the other way.

Loose pieces make very many sets. So unless IS_SHORTEST is set, a move is one member with all that it pushes.
Those moves reach the same states, though perhaps in more steps.
"""

from typing import NamedTuple

from packsat.assembly.slides.pairs import (
    EACH_BYTE,
    EVERY_WAY,
    FIELD,
    NEVER,
    Pairs,
    Shapes,
    field,
    measure,
    push,
    set_ways,
    ways_lacking,
    ways_of,
)
from packsat.assembly.slides.states import (
    ALL_VISITED,
    IS_SHORTEST,
    LEAVING,
    OUTSIDERS,
    OVERFLOWED,
    PARENT,
    PLACES,
    PUSHED,
    STACK,
    STORED,
    VISITED,
    WORK,
    Memory,
    clear_slots,
    keep_if_new,
)
from packsat.native.compiling import inlined, pasted
from packsat.native.words import Words, lowest_bit, peek, poke

# The outcomes. FULL means that no split was found, but that some states did not fit into memory.
SPLIT, STUCK, FULL, PAUSED = range(4)

_FIRST_SLOTS = 32  # most searches end after a few states, so the hash table starts small
_WORK_PER_MEMBER = 16  # the work of visiting a state, in units of one comparison of two boxes


class Bodies(NamedTuple):
    shapes: Words
    places: Words  # where a search starts, and where it leaves them if it finds a split
    # The shapes and places for which `Pairs` was last computed, so that only changes are computed again.
    measured_shapes: Words
    measured_places: Words
    scratch: Words


@pasted
def _begin(bodies: Bodies, memory: Memory, members: Words, width: int) -> None:
    """Stores the first state. Bodies outside the part start in every set, so they pass on no push."""
    for word in range(width):
        poke(memory.sets, OUTSIDERS * width + word, EVERY_WAY * EACH_BYTE)
    for index in range(len(members)):
        set_ways(memory.sets, OUTSIDERS * width, peek(members, index), 0)
        poke(memory.states, PLACES + index, peek(bodies.places, peek(members, index)))
    poke(memory.counters, VISITED, 0)
    poke(memory.counters, OVERFLOWED, 0)
    clear_slots(memory, _FIRST_SLOTS)
    keep_if_new(memory, PLACES + len(members))


@inlined
def _usual_shift(bodies: Bodies, members: Words, places: Words) -> int:
    """Returns how far most members have moved since they were measured, by a majority vote."""
    usual = lead = 0
    for index in range(len(members)):
        shift = peek(places, index) - peek(bodies.measured_places, peek(members, index))
        usual = usual if lead else shift
        lead += 1 if shift == usual else -1
    return usual


@pasted
def _measure_changes(shapes: Shapes, pairs: Pairs, bodies: Bodies, members: Words, places: Words) -> int:
    """Brings the tables of pairs up to date, and returns the work that this took."""
    shift, count, work = _usual_shift(bodies, members, places), len(members), 0
    settled, shape_of, lying = bodies.scratch, bodies.measured_shapes, bodies.measured_places
    # The unchanged bodies go to the front of a list, and each changed one is measured against all before it.
    unchanged, back = 0, count
    for index in range(count):
        body, place = peek(members, index), peek(places, index) - shift
        is_same = (peek(lying, body) == place) & (peek(shape_of, body) == peek(bodies.shapes, body))
        poke(lying, body, place)
        poke(shape_of, body, peek(bodies.shapes, body))
        poke(settled, unchanged if is_same else back - 1, body)
        unchanged, back = unchanged + is_same, back - (not is_same)
    for index in range(unchanged, count):
        for earlier in range(index):
            # In a fixed order, so that the cache holds each pair once.
            one, two = peek(settled, index), peek(settled, earlier)
            one, two = (one, two) if peek(shape_of, one) <= peek(shape_of, two) else (two, one)
            offset = peek(lying, two) - peek(lying, one)
            work += measure(shapes, pairs, one, two, peek(shape_of, one), peek(shape_of, two), offset)
    return work


@inlined
def _free_ways(rows: Words, width: int, sets: Words, result: int, body: int) -> int:
    """Returns the directions in which a body leaves some other behind. Set `result` gets all it pushes."""
    for word in range(width):
        poke(sets, result * width + word, peek(sets, OUTSIDERS * width + word))
    push(rows, width, sets, result * width, body, EVERY_WAY)
    return ways_lacking(sets, result * width, width)


@inlined
def _free_distance(pairs: Pairs, sets: Words, start: int, members: Words, axis: int, sides: Words) -> int:
    """Returns how far the set at `start` can slide along the axis, or 0 if nothing would ever stop it."""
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
    """Stores the state that results from the current one when the set at `start` slides this far."""
    size, parent, step = PLACES + len(members), peek(memory.counters, VISITED), distance << FIELD * axis
    old, new = parent * size + PLACES, peek(memory.counters, STORED) * size
    first_moves = ways_of(memory.sets, start, peek(members, 0)) >> axis & 1
    poke(memory.states, new + PARENT, parent)
    for index in range(len(members)):
        moves = ways_of(memory.sets, start, peek(members, index)) >> axis & 1
        place = peek(memory.states, old + index) + (moves - first_moves) * step
        poke(memory.states, new + PLACES + index, place)
    keep_if_new(memory, size)


@inlined
def _undecided_body(sets: Words, start: int, width: int, axis: int) -> int:
    """Returns a body that the set moves neither forwards nor backwards along the axis, or -1."""
    for word in range(width):
        ways = peek(sets, start + word) >> axis
        undecided = ~(ways | ways >> 3) & EACH_BYTE
        if undecided:
            body: int = 8 * word + (lowest_bit(undecided) >> 3)
            return body
    return -1


@inlined
def _stack_all_sets(sets: Words, width: int, axis: int) -> int:
    """Stacks two sets, in which the first member goes forwards and backwards. Returns the stack's top."""
    for word in range(width):
        pushed, outsiders = peek(sets, PUSHED * width + word), peek(sets, OUTSIDERS * width + word)
        poke(sets, STACK * width + word, pushed & EACH_BYTE << axis | outsiders)
        poke(sets, (STACK + 1) * width + word, pushed & EACH_BYTE << axis + 3 | outsiders)
    return (STACK + 1) * width


@pasted
def _stack_least_sets(pairs: Pairs, sets: Words, members: Words, axis: int) -> int:
    """Stacks each member with all that it pushes, unless it pushes the first. Returns the stack's top."""
    width = pairs.width
    top = (STACK - 1) * width
    for choice in range(2 * len(members)):  # each member forwards, and then backwards
        body = peek(members, choice >> 1)
        way, against = (axis + 3, axis) if choice & 1 else (axis, axis + 3)
        if not ways_of(sets, PUSHED * width, body) >> against & 1:
            top += width
            for word in range(width):
                poke(sets, top + word, peek(sets, OUTSIDERS * width + word))
            push(pairs.touching, width, sets, top, body, 1 << way)
            for word in range(top, top + width):  # all the others go the opposite way
                poke(sets, word, peek(sets, word) | (~peek(sets, word) >> way & EACH_BYTE) << against)
    return top


@pasted
def _store_slides(pairs: Pairs, memory: Memory, members: Words, axis: int, scratch: Words) -> int:
    """Stores the states that one move along the axis leads to, and returns the work that this took.

    Each body goes either forwards or, as seen from those that do, backwards. All that it pushes go the
    same way. No choice can fail, so each way to decide all bodies is a set that can slide.
    """
    sets, width, work = memory.sets, pairs.width, 0
    if peek(memory.counters, IS_SHORTEST):
        top = _stack_all_sets(sets, width, axis)
    else:
        top = _stack_least_sets(pairs, sets, members, axis)
    while top >= STACK * width and not peek(memory.counters, OVERFLOWED):
        body = _undecided_body(sets, top, width, axis)
        if body >= 0:
            for word in range(width):
                poke(sets, top + width + word, peek(sets, top + word))
            for goes_forwards in range(2):
                way = axis if goes_forwards else axis + 3
                push(pairs.touching, width, sets, top + goes_forwards * width, body, 1 << way)
            top += width
            continue
        for distance in range(1, _free_distance(pairs, sets, top, members, axis, scratch) + 1):
            if not peek(memory.counters, OVERFLOWED):
                _store_slide(memory, top, members, axis, distance)
                work += 4 * len(members)
        top -= width
    return work


@pasted
def find_split(shapes: Shapes, pairs: Pairs, bodies: Bodies, memory: Memory, members: Words) -> int:
    """Returns SPLIT, STUCK, FULL or PAUSED. After PAUSED, another call continues the search.

    After SPLIT, the counter VISITED numbers the final state, and the set LEAVING has the bodies that leave
    with the first member. When memory is full, the stored states are still visited.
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
            if (free | free >> 3) >> axis & 1 and not peek(counters, OVERFLOWED):
                work = _store_slides(pairs, memory, members, axis, bodies.scratch)
                poke(counters, WORK, peek(counters, WORK) - work)
        poke(counters, VISITED, visited + 1)
    return FULL if peek(counters, OVERFLOWED) else STUCK
