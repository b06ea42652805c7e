"""Depth-first search that branches on the scarcest item: the one with the fewest live placements."""

from collections.abc import Iterator

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.models.tuning import TUNING
from packsat.native.compiling import inlined, kernel
from packsat.native.lanes import Lanes, load, nonzero_lanes, splat, store
from packsat.native.words import Words, aligned, lowest_bit, peek, poke
from packsat.solvers.bitset.row_buffer import RowBuffer
from packsat.solvers.bitset.tables import (
    CLASHES,
    COLUMNS,
    HEADER,
    MOST_WORDS_WITH_CLASHES,
    NEXT_TABLE,
    ROWS_PER_WORD,
    WORDS,
    Items,
    clash_row,
    copy_live,
    count_all,
    count_common,
    fill_table,
    table_size,
    words_for,
    write_clashes,
)

# A level's frame: where its table and its live set are, how many items it needs, the item it branches on,
# and the placement it is trying.
TABLE, LIVE, NEEDED, ITEM, PLACEMENT, FRAME = range(6)
UNOPENED, DEAD = -2, -1  # in place of an item

_FEWEST_TO_RENUMBER = 100  # below this, the search ends too soon to repay a new table
_SEVERAL_COPIES = 1 << 62
_ITEM_BITS = 24


def search(model: CoverModel, order: Ints, buffer: RowBuffer) -> Iterator[tuple[int, int]]:
    """Yields the numbers of solutions and nodes after each call of the kernel. `buffer` has the rows."""
    live_size, tables_size = _memory_sizes(model)
    memory = aligned(live_size + tables_size)
    memory[live_size + WORDS] = 0
    memory[live_size + HEADER : live_size + HEADER + len(order)] = order
    starts = model.starts + np.arange(len(model.starts))
    lists = np.insert(model.cells.astype(np.int64), model.starts[1:], model.kind_of + model.cell_count)
    once = np.ones(model.cell_count, np.int64)
    least, most = np.concatenate([once, model.least]), np.concatenate([once, model.most])
    needed = np.argsort(least == 0, kind="stable")
    items = Items(starts, lists, least, most, needed, slots=np.argsort(needed))
    frames = np.zeros((model.depth + 2) * FRAME, np.int64)
    frames[[TABLE, NEEDED, ITEM]] = live_size, np.count_nonzero(least), UNOPENED
    depth, tuning = 0, (TUNING.words_per_call, TUNING.scarce_percent)
    while depth >= 0:
        depth, found, nodes = _advance(memory, items, frames, depth, buffer.entries, *tuning)
        yield found, nodes


def _memory_sizes(model: CoverModel) -> tuple[int, int]:
    """Returns the words needed for all levels' live sets, and for a chain of ever narrower tables."""
    words = max(4, (model.placement_count + 255) // 256 * 4)
    live_size, tables_size = (model.depth + 2) * words, 0
    item_count = model.cell_count + model.kind_count
    while words:
        tables_size += max(
            table_size(words, item_count), table_size(min(words, MOST_WORDS_WITH_CLASHES), item_count)
        )
        words = words // 6 * 4
    return live_size, tables_size


@kernel
def _advance(
    memory: Words, items: Items, frames: Words, depth: int, rows: Words, words_left: int, scarce_percent: int
) -> tuple[int, int, int]:
    """Searches on for about `words_left` words read, or until `rows` is full. With no `rows` it only counts.

    Returns the depth, or -1 at the end, and the numbers of solutions and nodes.
    """
    row_size = len(frames) // FRAME
    frame = depth * FRAME
    found = nodes = 0
    while frame >= 0 and words_left > 0 and (found * row_size < len(rows) or not len(rows)):
        if peek(frames, frame + ITEM) == UNOPENED:
            words_left -= _open(memory, items, frames, frame, scarce_percent)
        index = _next_candidate(memory, frames, frame)
        if index >= 0:
            nodes += 1
            _place(memory, items, frames, frame, index)
            if peek(frames, frame + FRAME + NEEDED):
                frame += FRAME
                continue
            for level in range(frame // FRAME + 1 if len(rows) else 0):
                poke(rows, found * row_size + level, peek(frames, level * FRAME + PLACEMENT))
            found += 1
        else:
            frame -= FRAME
        if frame >= 0:
            kind = peek(items.lists, peek(items.starts, peek(frames, frame + PLACEMENT) + 1) - 1)
            poke(items.least, kind, peek(items.least, kind) + 1)
            poke(items.most, kind, peek(items.most, kind) + 1)
    return frame // FRAME, found, nodes


@inlined
def _open(memory: Words, items: Items, frames: Words, frame: int, scarce_percent: int) -> int:
    """Chooses a level's item, and a narrower table if that pays. Returns about how many words it read."""
    table, live, count = peek(frames, frame + TABLE), peek(frames, frame + LIVE), peek(frames, frame + NEEDED)
    words = peek(memory, table + WORDS)
    if not words:  # the first table, which so far only lists its placements
        words = words_for(len(items.starts) - 1)
        fill_table(memory, words, table, len(items.starts) - 1, live, items)
    # The same code thrice, so that the compiler unrolls it for the two widths where the time goes.
    if words == 4:
        item = _choose(memory, 4, table, live, items, count, scarce_percent)
    elif words == 8:
        item = _choose(memory, 8, table, live, items, count, scarce_percent)
    else:
        item = _choose(memory, words, table, live, items, count, scarce_percent)
    poke(frames, frame + ITEM, item)
    if item != DEAD and words > 4:
        alive = count_all(memory, words, live)
        if alive >= _FEWEST_TO_RENUMBER and 3 * words_for(alive) <= 2 * words:
            narrower = peek(memory, table + NEXT_TABLE)
            copy_live(memory, table, live, narrower)
            if alive <= 256:
                fill_table(memory, 4, narrower, alive, live, items)
            else:
                fill_table(memory, words_for(alive), narrower, alive, live, items)
            poke(frames, frame + TABLE, narrower)
    return int(count * words + 16)


@inlined
def _choose(
    memory: Words, words: int, table: int, live: int, items: Items, count: int, scarce_percent: int
) -> int:
    """Returns the scarcest item that takes exactly one more placement, the first of equals; or DEAD."""
    columns, clashes = peek(memory, table + COLUMNS), peek(memory, table + CLASHES)
    if clashes and scarce_percent:
        scarce = 3 + count_all(memory, words, live) * scarce_percent // 100
        for slot in range(count):
            column = columns + peek(items.needed, slot) * words
            choices = count_common(memory, words, column, live)
            if choices <= scarce:
                if not choices:
                    return DEAD
                _drop_spoilers(memory, words, clashes, column, live)
    best = _SEVERAL_COPIES
    for slot in range(count):
        item = peek(items.needed, slot)
        choices = count_common(memory, words, columns + item * words, live)
        if choices < peek(items.least, item):
            return DEAD
        best = min(best, _SEVERAL_COPIES if peek(items.most, item) > 1 else choices << _ITEM_BITS | item)
    return best & (1 << _ITEM_BITS) - 1


@inlined
def _drop_spoilers(memory: Words, words: int, clashes: int, column: int, live: int) -> None:
    """Drops what clashes with every placement of a needed item, such as a piece that walls in a cell."""
    rows = ROWS_PER_WORD * words
    for low in range(0, words, 8):
        high = low + 4 if low + 4 < words else low  # in the narrowest table, the compiler sees one half twice
        spoilers = load(memory, live + low) & ~load(memory, column + low)
        more = load(memory, live + high) & ~load(memory, column + high)
        for at in range(0, words, 4):
            # Taking a bit from four words at a time leaves one loop exit to mispredict instead of four.
            a = peek(memory, column + at) & peek(memory, live + at)
            b = peek(memory, column + at + 1) & peek(memory, live + at + 1)
            c = peek(memory, column + at + 2) & peek(memory, live + at + 2)
            d = peek(memory, column + at + 3) & peek(memory, live + at + 3)
            first = clashes + at * rows
            while True:
                row_a, row_b = first + lowest_bit(a) * words, first + rows + lowest_bit(b) * words
                row_c = first + 2 * rows + lowest_bit(c) * words
                row_d = first + 3 * rows + lowest_bit(d) * words
                spoilers &= _common(memory, row_a + low, row_b + low, row_c + low, row_d + low)
                more &= _common(memory, row_a + high, row_b + high, row_c + high, row_d + high)
                a, b, c, d = a & a - 1, b & b - 1, c & c - 1, d & d - 1
                if not a | b | c | d:
                    break
            if words > 8 and not nonzero_lanes(spoilers | more):
                break
        kept, more_kept = load(memory, live + low) & ~spoilers, load(memory, live + high) & ~more
        store(memory, live + low, kept)
        store(memory, live + high, more_kept)


@inlined
def _common(memory: Words, a: int, b: int, c: int, d: int) -> Lanes:
    """Returns the intersection of four vectors."""
    return load(memory, a) & load(memory, b) & load(memory, c) & load(memory, d)


@inlined
def _next_candidate(memory: Words, frames: Words, frame: int) -> int:
    """Takes the item's first placement out of the live set, and returns its number in the table, or -1."""
    table, live, item = peek(frames, frame + TABLE), peek(frames, frame + LIVE), peek(frames, frame + ITEM)
    if item == DEAD:
        return -1
    words = peek(memory, table + WORDS)
    column = peek(memory, table + COLUMNS) + item * words
    for at in range(0, words, 4):
        lanes = nonzero_lanes(load(memory, live + at) & load(memory, column + at))
        if lanes:
            word = at + lowest_bit(lanes)
            bit = lowest_bit(peek(memory, live + word) & peek(memory, column + word))
            poke(memory, live + word, peek(memory, live + word) ^ 1 << bit)
            return int(64 * word + bit)
    return -1


@inlined
def _place(memory: Words, items: Items, frames: Words, frame: int, index: int) -> None:
    """Lays the table's placement `index`, and writes the next level's frame."""
    table, live, count = peek(frames, frame + TABLE), peek(frames, frame + LIVE), peek(frames, frame + NEEDED)
    words, columns = peek(memory, table + WORDS), peek(memory, table + COLUMNS)
    clashes = peek(memory, table + CLASHES)
    placement = peek(memory, table + HEADER + index)
    first, last = peek(items.starts, placement), peek(items.starts, placement + 1) - 1
    kind = peek(items.lists, last)
    row = clash_row(clashes, words, index) if clashes else live + words
    if not clashes:
        write_clashes(memory, words, columns, placement, items, row)
    used_up = splat(-(peek(items.most, kind) == 1))
    for at in range(0, words, 4):
        gone = load(memory, row + at) | load(memory, columns + kind * words + at) & used_up
        store(memory, live + words + at, load(memory, live + at) & ~gone)
    for entry in range(first, last + (peek(items.least, kind) == 1)):
        item, count = peek(items.lists, entry), count - 1
        slot, other = peek(items.slots, item), peek(items.needed, count)
        poke(items.needed, slot, other)
        poke(items.slots, other, slot)
        poke(items.needed, count, item)
        poke(items.slots, item, count)
    poke(items.least, kind, peek(items.least, kind) - 1)
    poke(items.most, kind, peek(items.most, kind) - 1)
    poke(frames, frame + PLACEMENT, placement)
    poke(frames, frame + FRAME + TABLE, table)
    poke(frames, frame + FRAME + LIVE, live + words)
    poke(frames, frame + FRAME + NEEDED, count)
    poke(frames, frame + FRAME + ITEM, UNOPENED)
