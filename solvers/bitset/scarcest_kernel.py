"""Depth-first search that branches on the item with the fewest live placements.

A placement is a mask with a bit for each of its items, `width` words long. Each level of the search
has a list of the masks that are still live, followed by the candidates that it will try. The lists lie
on one stack; word w of the mask at position i is `stack[w * plane + i]`, so that four masks are tested
at once. Lists are padded to a multiple of eight with masks of all ones, which clash with everything.

`words` stands for the width. It is a tuple where the compiler should unroll for that width, else an array.
"""

from collections.abc import Sized

import numpy as np
from numpy.typing import NDArray

from packsat.solvers.bitset.compiling import inlined, kernel
from packsat.solvers.bitset.lanes import (
    add_bytes,
    bytes_equal,
    count_ones,
    least_byte,
    lesser_bytes,
    load,
    lowest_bit,
    packed,
    peek,
    poke,
    splat,
    staggered,
    store,
    union,
    where_zero,
    zero_bytes,
    zero_lanes,
)

Words = NDArray[np.int64]

# A level's frame: five numbers, then four masks.
START, END, CURSOR, STOP, COUNTED, MASKS = range(6)
NEEDED = 0  # items that need another placement
LASTING = 1  # kinds that one more copy does not use up
WANTING = 2  # kinds that one more copy does not satisfy
CLOSED = 3  # items that the placement which led here has used up

# The state between calls.
DEPTH, FRESH, FOUND, NODES = range(4)

_LOW_BITS = 0x0101010101010101
_NO_ITEM = 255
_MOST_WORDS_TO_LOOK_AHEAD = 2


@kernel
def advance(
    words: Sized,
    stack: Words,
    frames: Words,
    copies: Words,
    state: Words,
    budget: int,
    order: Words,
    rows: Words,
) -> None:
    """Searches on for about `budget` masks, or until `rows` is full. The depth is -1 at the end.

    `copies` holds, for each bit of a mask, the most and least copies that its kind may still have.
    With no `rows`, solutions are only counted.
    """
    width = len(words)
    plane, frame_size = len(stack) // width, MASKS + 4 * width
    row_size = len(frames) // frame_size
    frame, fresh = state[DEPTH] * frame_size, state[FRESH]
    found = nodes = 0
    while frame >= 0 and budget > 0:
        if fresh:
            nodes += _choose_candidates(width, stack, plane, frames, frame)
            fresh = 0
        cursor = peek(frames, frame + CURSOR)
        if cursor == peek(frames, frame + STOP):
            _give_back(copies, peek(frames, frame + COUNTED))
            frame -= frame_size
            continue
        poke(frames, frame + CURSOR, cursor + 1)
        budget -= width * (peek(frames, frame + END) - peek(frames, frame + START))
        if _place(width, stack, plane, frames, frame, cursor, copies):
            _filter(width, stack, plane, frames, frame)
            frame += frame_size
            fresh = 1
            continue
        _give_back(copies, peek(frames, frame + frame_size + COUNTED))
        found += 1
        if len(rows):
            _write_row(width, stack, plane, frames, frame, order, rows, (found - 1) * row_size)
            if found * row_size == len(rows):
                break
    state[DEPTH], state[FRESH], state[FOUND], state[NODES] = frame // frame_size, fresh, found, nodes


@inlined
def _place(width: int, stack: Words, plane: int, frames: Words, frame: int, at: int, copies: Words) -> bool:
    """Writes the masks of the next frame. Returns whether anything is still needed."""
    child = frame + MASKS + 4 * width
    anything = 0
    poke(frames, child + COUNTED, -1)
    for word in range(width):
        mask = peek(stack, word * plane + at)
        own, next_ = frame + MASKS + 4 * word, child + MASKS + 4 * word
        lasting, wanting = peek(frames, own + LASTING), peek(frames, own + WANTING)
        needed = peek(frames, own + NEEDED) & ~(mask & ~wanting)
        poke(frames, next_ + NEEDED, needed)
        poke(frames, next_ + CLOSED, mask & ~lasting)
        if mask & lasting:
            counted = 2 * (64 * word + lowest_bit(mask & lasting))
            poke(frames, child + COUNTED, counted)
            most, least = peek(copies, counted) - 1, peek(copies, counted + 1) - 1
            poke(copies, counted, most)
            poke(copies, counted + 1, least)
            lasting &= ~mask if most < 2 else -1
            wanting &= ~mask if least < 2 else -1
        poke(frames, next_ + LASTING, lasting)
        poke(frames, next_ + WANTING, wanting)
        anything |= needed
    return anything != 0


@inlined
def _give_back(copies: Words, counted: int) -> None:
    if counted >= 0:
        poke(copies, counted, peek(copies, counted) + 1)
        poke(copies, counted + 1, peek(copies, counted + 1) + 1)


@inlined
def _filter(width: int, stack: Words, plane: int, frames: Words, frame: int) -> None:
    """Lists, for the next frame, the masks that do not clash with the placement just made."""
    child = frame + MASKS + 4 * width
    start = end = (peek(frames, frame + STOP) + 3) & ~3
    first_closed = splat(peek(frames, child + MASKS + CLOSED))
    for eight in range(peek(frames, frame + START), peek(frames, frame + END), 8):
        for at in (eight, eight + 4):
            clashes = load(stack, at) & first_closed
            for word in range(1, width):
                clashes |= load(stack, word * plane + at) & splat(
                    peek(frames, child + MASKS + 4 * word + CLOSED)
                )
            keep = zero_lanes(clashes)
            for word in range(width):
                store(stack, word * plane + end, packed(load(stack, word * plane + at), keep))
            end += count_ones(keep)
    for word in range(width):
        store(stack, word * plane + end, splat(-1))
        store(stack, word * plane + end + 4, splat(-1))
    poke(frames, child + START, start)
    poke(frames, child + END, end)


@inlined
def _choose_candidates(width: int, stack: Words, plane: int, frames: Words, frame: int) -> int:
    """Lists the placements of the scarcest item that are worth trying. Returns how many it has in all."""
    start, end = peek(frames, frame + START), peek(frames, frame + END)
    fewest, best_word, best_bit = _NO_ITEM, 0, 0
    for word in range(width):
        masks = frame + MASKS + 4 * word
        single = peek(frames, masks + NEEDED) & ~peek(frames, masks + LASTING)
        if width == 1 or single:
            count, bit = _scarcest(stack, word * plane + start, word * plane + end, single)
            if count < fewest:
                fewest, best_word, best_bit = count, word, bit
    first = stop = start + ((end - start + 7) & ~7)
    if fewest != _NO_ITEM:
        item = splat(1 << best_bit)
        for eight in range(start, end, 8):
            for at in (eight, eight + 4):
                keep = 15 ^ zero_lanes(load(stack, best_word * plane + at) & item)
                for word in range(width):
                    store(stack, word * plane + stop, packed(load(stack, word * plane + at), keep))
                stop += count_ones(keep)
        stop -= first - end  # the padding
    poke(frames, frame + CURSOR, first)
    if width <= _MOST_WORDS_TO_LOOK_AHEAD:
        poke(frames, frame + STOP, _drop_dead_ends(width, stack, plane, frames, frame, first, stop))
    else:
        poke(frames, frame + STOP, stop)
    return stop - first


@inlined
def _scarcest(stack: Words, start: int, end: int, among: int) -> tuple[int, int]:
    """The bit that fewest of these words have, and their number (at most 254, and with the padding).

    All 64 bits are counted at once: in half bytes for eight words, which are then added to whole bytes.
    Byte b of lane n counts bit 8b + n in `low`, and bit 8b + n + 4 in `high`.
    """
    ones, nibbles, four = splat(_LOW_BITS), splat(_LOW_BITS * 15), splat(4)
    low = high = splat(0)
    for eight in range(start, end, 8):
        counts = splat(0)
        for at in range(8):
            counts += staggered(peek(stack, eight + at)) & splat(_LOW_BITS * 17)
        low, high = add_bytes(low, counts & nibbles), add_bytes(high, (counts >> four) & nibbles)
    cap = splat(~_LOW_BITS)
    low = lesser_bytes(low, cap) | zero_bytes(staggered(among) & ones)
    high = lesser_bytes(high, cap) | zero_bytes((staggered(among) >> four) & ones)
    fewest = least_byte(lesser_bytes(low, high))
    byte = lowest_bit(bytes_equal(low, fewest) | bytes_equal(high, fewest) << 32)
    return fewest, (byte & 7) * 8 + (byte >> 3)


@inlined
def _drop_dead_ends(
    width: int, stack: Words, plane: int, frames: Words, frame: int, first: int, stop: int
) -> int:
    """Keeps the candidates after which every needed item still has a placement. Returns their new end."""
    start, end, masks = peek(frames, frame + START), peek(frames, frame + END), frame + MASKS
    last = width - 1  # with one word, the compiler drops all that is done for the second
    kept = first
    for candidate in range(first, stop):
        mask, more = peek(stack, candidate), peek(stack, last * plane + candidate)
        closed = splat(mask & ~peek(frames, masks + LASTING))
        more_closed = splat(more & ~peek(frames, masks + 4 * last + LASTING))
        reached = more_reached = splat(0)
        for eight in range(start, end, 8):
            for at in (eight, eight + 4):
                live, more_live = load(stack, at), load(stack, last * plane + at)
                clashes = live & closed | more_live & more_closed
                reached |= where_zero(clashes, live)
                more_reached |= where_zero(clashes, more_live)
        missed = peek(frames, masks + NEEDED) & ~(mask | union(reached))
        missed |= peek(frames, masks + 4 * last + NEEDED) & ~(more | union(more_reached))
        poke(stack, kept, mask)
        poke(stack, last * plane + kept, more)
        kept += missed == 0
    return kept


@inlined
def _write_row(
    width: int, stack: Words, plane: int, frames: Words, last_frame: int, order: Words, rows: Words, row: int
) -> None:
    """Looks up each level's mask in the first list, which `order` sorts."""
    for frame in range(0, last_frame + 1, MASKS + 4 * width):
        at = peek(frames, frame + CURSOR) - 1
        low, size = 0, len(order)
        while size > 1:
            half = size // 2
            low += half * (_compare(width, stack, plane, peek(order, low + half - 1), at) < 0)
            size -= half
        # Placements that differ only in colour have one mask, and keep their order in every list.
        start, end = peek(frames, frame + START), peek(frames, frame + END)
        for earlier in range(start + ((end - start + 7) & ~7), at):
            low += _compare(width, stack, plane, earlier, at) == 0
        poke(rows, row, peek(order, low))
        row += 1


@inlined
def _compare(width: int, stack: Words, plane: int, first: int, second: int) -> int:
    """-1, 0 or 1; the last word weighs most."""
    result = 0
    for word in range(width):
        one, other = peek(stack, word * plane + first), peek(stack, word * plane + second)
        result = result if one == other else -1 if one < other else 1
    return result
