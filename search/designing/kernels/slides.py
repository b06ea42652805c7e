"""The level of a cut of cubes, by the moves of `assembly/slides/`, for pieces that change all the time.

For each pair of pieces, a table counts the cells that overlap at each offset between the two. Giving a cell
to another piece updates the tables in one pass over the board, and a collision is then one look-up.

A place or an offset is one word, with a field for each axis. A set of pieces is a word with a bit for each.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined
from packsat.native.words import Shorts, Words, lowest_bit, peek, peek_short, poke_short
from packsat.search.designing.kernels.chance import hashed

_FIELD = 16
_FAR = 1 << _FIELD - 1
_BIAS = _FAR | _FAR << _FIELD | _FAR << 2 * _FIELD
# A state's row has the place of each piece, and ends with these.
_MOVES, _HASH, _SLOT = -3, -2, -1


class Slider(NamedTuple):
    sides: tuple[int, int, int]  # of the board
    strides: tuple[int, int, int]  # of a table, which reaches a cell further than the sides in each direction
    points: Words  # each cell's offset from the origin, as a distance in a table
    # The middle of each pair's table. The reversed pair has it negated, so the absolute value of middle plus
    # offset serves both. A pair that is not two different pieces has 0, and its counts mean nothing.
    middles: Words
    overlaps: Shorts  # the last table stays empty
    owners: Words  # the cut that the tables describe
    states: Words  # in the order in which they were found, which makes them the queue too
    slots: Words  # a hash table of the states' numbers
    blockers: Words  # for each axis and piece, the pieces that it pushes when it slides forward
    sets: Words  # those that can slide along one axis
    waiting: Words  # the parts that are still to be split


@inlined
def update_tables(slider: Slider, cut: Words) -> None:
    owners, points, overlaps = slider.owners, slider.points, slider.overlaps
    for cell in range(len(owners)):
        if owners[cell] != cut[cell]:
            before, after = slider.middles[owners[cell]], slider.middles[cut[cell]]
            owners[cell] = len(slider.middles) - 1  # as a hole, it is not paired with itself
            for other in range(len(owners)):
                owner, offset = peek(owners, other), peek(points, other) - peek(points, cell)
                lost, gained = abs(peek(before, owner) + offset), abs(peek(after, owner) + offset)
                poke_short(overlaps, lost, peek_short(overlaps, lost) - 1)
                poke_short(overlaps, gained, peek_short(overlaps, gained) + 1)
            owners[cell] = cut[cell]


@inlined
def _along(offset: int, axis: int) -> int:
    return ((offset + _BIAS) >> _FIELD * axis & 2 * _FAR - 1) - _FAR


@inlined
def _entry(slider: Slider, one: int, other: int, offset: int) -> int:
    """Returns where to look up the overlap if `one` is shifted so far against `other`."""
    x, y, z = _along(offset, 0), _along(offset, 1), _along(offset, 2)
    if (abs(x) > slider.sides[0]) | (abs(y) > slider.sides[1]) | (abs(z) > slider.sides[2]):
        return len(slider.overlaps) - 1 - slider.strides[2]
    middle: int = peek(slider.middles[one], other)
    return abs(middle + x + y * slider.strides[1] + z * slider.strides[2])


@inlined
def _find_blockers(slider: Slider, places: Words, part: int) -> None:
    """Works out what each piece of the part pushes along each axis, directly or through others."""
    blockers, pieces = slider.blockers, len(slider.waiting)
    for one in range(pieces):
        for axis in range(3):
            blockers[axis, one] = 1 << one
        for other in range(one):
            if part >> one & part >> other & 1:
                entry = _entry(slider, one, other, peek(places, one) - peek(places, other))
                for axis in range(3):
                    blockers[axis, one] |= (
                        peek_short(slider.overlaps, entry + slider.strides[axis]) > 0
                    ) << other
                    blockers[axis, other] |= (
                        peek_short(slider.overlaps, entry - slider.strides[axis]) > 0
                    ) << one
    for via in range(pieces):
        for one in range(pieces):
            for axis in range(3):
                blockers[axis, one] |= blockers[axis, via] & -(blockers[axis, one] >> via & 1)


@inlined
def _movable_sets(slider: Slider, part: int, axis: int) -> int:
    """Lists the sets that push nothing outside themselves, the empty one first, and returns their number."""
    sets, count = slider.sets, 1
    for piece in range(len(slider.waiting)):
        pushed = slider.blockers[axis, piece]
        if part >> piece & 1 and pushed != part:
            for at in range(count):
                # A set is listed only once: when the lowest of the pieces that it gains has its turn.
                is_turn = lowest_bit(pushed & ~sets[at]) == piece
                if is_turn and sets[at] | pushed != part and count < len(sets):
                    sets[count] = sets[at] | pushed
                    count += 1
    return count


@inlined
def _room(slider: Slider, places: Words, moving: int, still: int, axis: int) -> int:
    """Returns how far a movable set can slide forward, or _FAR if it can leave."""
    room = _FAR
    while moving:
        one, others = lowest_bit(moving), still
        moving &= moving - 1
        while others:
            other = lowest_bit(others)
            others &= others - 1
            offset = peek(places, one) - peek(places, other)
            for distance in range(2, min(room + 1, slider.sides[axis] - _along(offset, axis))):
                if peek_short(
                    slider.overlaps, _entry(slider, one, other, offset + (distance << _FIELD * axis))
                ):
                    room = distance - 1
                    break
    return room


@inlined
def _is_new(states: Words, slots: Words, number: int, part: int) -> bool:
    """Enters the state in the hash table and returns True, unless an earlier one has the same hash."""
    state, digest = states[number], 0
    for piece in range(len(state) + _MOVES):
        digest = hashed(digest + (state[piece] - state[lowest_bit(part)]) * (part >> piece & 1))
    slot = digest >> 32 & len(slots) - 1
    # The table is never cleared. A slot is in use only if a state of this search points back to it.
    while slots[slot] < number and states[slots[slot], _SLOT] == slot:
        if states[slots[slot], _HASH] == digest:
            return False
        slot = slot + 1 & len(slots) - 1
    slots[slot], state[_HASH], state[_SLOT] = number, digest, slot
    return True


@inlined
def split(slider: Slider, part: int, most_states: int) -> tuple[int, int, int]:
    """Searches breadth first from the first state, which it then replaces by the one before the removal.

    Returns the set that leaves, or 0 if it found none; the number of moves; and the number of states.
    """
    states, pieces = slider.states, len(slider.waiting)
    states[0, _MOVES], stored, visited = 1, 1, 0
    _is_new(states, slider.slots, visited, part)
    while visited < min(stored, most_states):
        places = states[visited]
        visited += 1
        _find_blockers(slider, places, part)
        for axis in range(3):
            for at in range(1, _movable_sets(slider, part, axis)):
                moving = slider.sets[at]
                room = _room(slider, places, moving, part & ~moving, axis)
                if room == _FAR:
                    for piece in range(pieces):
                        states[0, piece] = places[piece]
                    return moving, places[_MOVES], visited
                for distance in range(1, min(room, most_states - stored) + 1):
                    for piece in range(pieces):
                        states[stored, piece] = places[piece] + (
                            (moving >> piece & 1) * distance << _FIELD * axis
                        )
                    states[stored, _MOVES] = places[_MOVES] + 1
                    stored += _is_new(states, slider.slots, stored, part)
    return 0, 0, visited


@inlined
def looseness(slider: Slider, part: int) -> int:
    """Returns the number of pieces and axes with room to slide, in the last state that was visited."""
    count = 0
    for axis in range(3):
        for piece in range(len(slider.waiting)):
            count += slider.blockers[axis, piece] != part
    return count
