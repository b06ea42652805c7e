"""How far each body can slide before it meets each other body, and which bodies one pushes along.

A shape is a list of boxes, so its size costs nothing. A place or an offset is one word with a field for each
axis, which lets one addition move a body.

A set of bodies has a byte for each body, with a bit for each direction: +x, +y, +z, -x, -y, -z. So one word
operation works on eight bodies in all six directions, and there is no limit of 64 bodies.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined
from packsat.native.words import Words, lowest_bit, peek, poke

FIELD = 21  # bits for one axis
NEVER = (1 << FIELD) - 1  # the gap to a body that is not in the way
BOX = 6  # words: the low corner, and then the high one
ENTRY = 4  # words in the cache: the two shapes, their offset, and the gaps ahead and behind
EVERY_WAY = 0b111111
EACH_BYTE = 0x0101010101010101
STIR = 0x2545F4914F6CDD1D  # an odd number with well mixed bits, for hashing

_HALF = 1 << (FIELD - 1)
_BIAS = _HALF | _HALF << FIELD | _HALF << 2 * FIELD  # added to an offset, it makes all three fields positive


class Shapes(NamedTuple):
    """What all packings of a puzzle share."""

    starts: Words  # shape s has `boxes[starts[s]:starts[s + 1]]`
    boxes: Words
    cache: Words  # the gaps of pairs that were met before; a new entry replaces the one in its slot


class Pairs(NamedTuple):
    """Tables with a row for each body, which says where each other body is in its way."""

    width: int  # words in a set of bodies
    gaps: Words  # how far it can go in the three positive directions
    touching: Words  # a set: the bodies that it would push along with its first step
    blocking: Words  # a set: the bodies that it would meet at any distance


@inlined
def field(word: int, axis: int) -> int:
    """Returns one coordinate of a word that packs three."""
    return (word >> FIELD * axis) & NEVER


@inlined
def ways_of(sets: Words, start: int, body: int) -> int:
    """Returns the directions, a bit for each, in which the set that begins at `start` has this body."""
    word: int = peek(sets, start + (body >> 3))
    return (word >> 8 * (body & 7)) & EVERY_WAY


@inlined
def set_ways(sets: Words, start: int, body: int, ways: int) -> None:
    at, shift = start + (body >> 3), 8 * (body & 7)
    poke(sets, at, peek(sets, at) & ~(EVERY_WAY << shift) | ways << shift)


@inlined
def _nearer(gap: int, distance: int, outside: int) -> int:
    """Returns the lesser of `gap` and `distance`, ignoring a box behind or (`outside` < 0) to one side."""
    return min(gap, distance if distance | outside >= 0 else NEVER)


@inlined
def _work_out_gaps(shapes: Shapes, first: int, second: int, offset: int, entry: int) -> int:
    """Fills in an entry of the cache, and returns the work that this took."""
    boxes, biased = shapes.boxes, offset + _BIAS
    dx, dy, dz = field(biased, 0) - _HALF, field(biased, 1) - _HALF, field(biased, 2) - _HALF
    right = back = up = left = front = down = NEVER
    work = 0
    for own in range(peek(shapes.starts, first), peek(shapes.starts, first + 1), BOX):
        x0, y0, z0 = peek(boxes, own) - dx, peek(boxes, own + 1) - dy, peek(boxes, own + 2) - dz
        x1, y1, z1 = peek(boxes, own + 3) - dx, peek(boxes, own + 4) - dy, peek(boxes, own + 5) - dz
        for other in range(peek(shapes.starts, second), peek(shapes.starts, second + 1), BOX):
            to_right, to_left = peek(boxes, other) - x1, x0 - peek(boxes, other + 3)
            to_back, to_front = peek(boxes, other + 1) - y1, y0 - peek(boxes, other + 4)
            to_top, to_bottom = peek(boxes, other + 2) - z1, z0 - peek(boxes, other + 5)
            # Two boxes overlap along an axis if both distances are negative. Otherwise these are negative.
            off_x, off_y, off_z = ~(to_right & to_left), ~(to_back & to_front), ~(to_top & to_bottom)
            right, left = _nearer(right, to_right, off_y | off_z), _nearer(left, to_left, off_y | off_z)
            back, front = _nearer(back, to_back, off_x | off_z), _nearer(front, to_front, off_x | off_z)
            up, down = _nearer(up, to_top, off_x | off_y), _nearer(down, to_bottom, off_x | off_y)
            work += 1
    poke(shapes.cache, entry + 2, right | back << FIELD | up << 2 * FIELD)
    poke(shapes.cache, entry + 3, left | front << FIELD | down << 2 * FIELD)
    return work


@inlined
def _axes_under(gaps: int, limit: int) -> int:
    """Returns a bit for each axis whose gap is less than the limit."""
    return (field(gaps, 0) < limit) | (field(gaps, 1) < limit) << 1 | (field(gaps, 2) < limit) << 2


@inlined
def _relate(sets: Words, width: int, body: int, other: int, ahead: int, behind: int) -> None:
    set_ways(sets, body * width, other, ahead | behind << 3)
    set_ways(sets, other * width, body, behind | ahead << 3)


@inlined
def measure(shapes: Shapes, pairs: Pairs, body: int, other: int, first: int, second: int, offset: int) -> int:
    """Updates `pairs` for two bodies, of the shapes `first` and `second`. Returns the work that it took."""
    cache, width, key, work = shapes.cache, pairs.width, (first + 1) << 32 | second, 1
    mixed = (key + offset * STIR) * STIR
    entry = ((mixed ^ mixed >> 32) * STIR >> 40) * ENTRY & (len(cache) - 1)
    if peek(cache, entry) != key or peek(cache, entry + 1) != offset:
        poke(cache, entry, key)
        poke(cache, entry + 1, offset)
        work += _work_out_gaps(shapes, first, second, offset, entry)
    ahead, behind = peek(cache, entry + 2), peek(cache, entry + 3)
    poke(pairs.gaps, 8 * width * body + other, ahead)
    poke(pairs.gaps, 8 * width * other + body, behind)
    _relate(pairs.touching, width, body, other, _axes_under(ahead, 1), _axes_under(behind, 1))
    _relate(pairs.blocking, width, body, other, _axes_under(ahead, NEVER), _axes_under(behind, NEVER))
    return work


@inlined
def push(rows: Words, width: int, sets: Words, start: int, body: int, ways: int) -> None:
    """Adds a body to a set in some directions, and all that it pushes along according to `rows`.

    The first set in `sets` is scratch: it has the bodies that were added but have not pushed yet.
    """
    set_ways(sets, start, body, ways_of(sets, start, body) | ways)
    while True:
        spread, waiting = ways * EACH_BYTE, -1
        for word in range(width):
            known = peek(sets, start + word)
            added = peek(rows, body * width + word) & spread & ~known
            poke(sets, start + word, known | added)
            poke(sets, word, peek(sets, word) | added)
            waiting = word if peek(sets, word) else waiting
        if waiting < 0:
            return
        body = 8 * waiting + (lowest_bit(peek(sets, waiting)) >> 3)
        ways = ways_of(sets, 0, body)
        set_ways(sets, 0, body, 0)


@inlined
def ways_lacking(sets: Words, start: int, width: int) -> int:
    """Returns the directions, a bit for each, in which some body is missing from the set."""
    lacking = 0
    for word in range(width):
        lacking |= ~peek(sets, start + word)
    lacking |= lacking >> 32
    lacking |= lacking >> 16
    return (lacking | lacking >> 8) & EVERY_WAY
