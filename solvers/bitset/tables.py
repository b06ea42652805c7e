"""Tables of live placements, as bitsets, for the search that branches on the scarcest item.

A table numbers some placements from 0, and lies in `memory` at an offset. It has a column for each item:
the set of its placements. A small table also has a row of clashes for each placement. Every set is
`words` long, a multiple of four. As placements die, the search moves on to narrower tables.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined
from packsat.native.lanes import load, splat, store
from packsat.native.words import Words, count_ones, lowest_bit, peek, poke

# A table's header: its width, and the offsets of its parts. Its placements' own numbers follow the header.
WORDS, COLUMNS, CLASHES, NEXT_TABLE, HEADER = range(5)

MOST_WORDS_WITH_CLASHES = 64
# Each word's 64 rows of clashes are followed by a row of ones, which is what an empty word picks.
ROWS_PER_WORD = 65


class Items(NamedTuple):
    """The cells and then the kinds, as the search has left them so far."""

    starts: Words  # placement p has the items `lists[starts[p]:starts[p + 1]]`: its cells, and last its kind
    lists: Words
    least: Words  # how many more placements each item needs
    most: Words  # how many more it can take
    needed: Words  # all items, with those that need a placement first; undoing a step restores their number
    slots: Words  # the index of each item in `needed`


def table_size(words: int, item_count: int) -> int:
    clashes = ROWS_PER_WORD * words * words if words <= MOST_WORDS_WITH_CLASHES else 0
    return HEADER + (64 + item_count) * words + clashes


@inlined
def words_for(placements: int) -> int:
    return max(4, (placements + 255) >> 8 << 2)


@inlined
def count_all(memory: Words, words: int, bits: int) -> int:
    return count_common(memory, words, bits, bits)


@inlined
def count_common(memory: Words, words: int, first: int, second: int) -> int:
    count = 0
    for at in range(0, words, 4):
        for lane in range(4):
            count += count_ones(peek(memory, first + at + lane) & peek(memory, second + at + lane))
    return count


@inlined
def copy_live(memory: Words, table: int, live: int, narrower: int) -> None:
    """Gives a new table the live placements of the old one, in the same order."""
    at = narrower + HEADER
    for word in range(peek(memory, table + WORDS)):
        bits = peek(memory, live + word)
        while bits:
            poke(memory, at, peek(memory, table + HEADER + 64 * word + lowest_bit(bits)))
            at += 1
            bits &= bits - 1


@inlined
def fill_table(memory: Words, words: int, table: int, count: int, live: int, items: Items) -> None:
    """Completes a table whose `count` placements are listed, and makes them all live."""
    columns = table + HEADER + 64 * words
    clashes = columns + len(items.most) * words
    has_clashes = words <= MOST_WORDS_WITH_CLASHES
    poke(memory, table + WORDS, words)
    poke(memory, table + COLUMNS, columns)
    poke(memory, table + CLASHES, clashes if has_clashes else 0)
    poke(memory, table + NEXT_TABLE, clashes + has_clashes * ROWS_PER_WORD * words * words)
    for at in range(columns, clashes, 4):
        store(memory, at, splat(0))
    for word in range(words):
        bits = min(max(count - 64 * word, 0), 64)
        poke(memory, live + word, -1 if bits == 64 else (1 << bits) - 1)
    for index in range(count):
        placement = peek(memory, table + HEADER + index)
        for entry in range(peek(items.starts, placement), peek(items.starts, placement + 1)):
            at = columns + peek(items.lists, entry) * words + (index >> 6)
            poke(memory, at, peek(memory, at) | 1 << (index & 63))
    if not has_clashes:
        return
    for index in range(count):
        placement = peek(memory, table + HEADER + index)
        write_clashes(memory, words, columns, placement, items, clash_row(clashes, words, index))
    for word in range(words):
        for at in range(0, words, 4):
            store(memory, clashes + (ROWS_PER_WORD * word + 64) * words + at, splat(-1))


@inlined
def clash_row(clashes: int, words: int, index: int) -> int:
    """Returns the offset of a placement's row of clashes."""
    return clashes + (index + (index >> 6)) * words


@inlined
def write_clashes(memory: Words, words: int, columns: int, placement: int, items: Items, row: int) -> None:
    """Writes at `row` the placements that share a cell with this one, or its kind if one copy is left."""
    first, last = peek(items.starts, placement), peek(items.starts, placement + 1) - 1
    kind = peek(items.lists, last)
    exclusive = splat(-(peek(items.most, kind) == 1))
    for at in range(0, words, 4):
        clashing = load(memory, columns + kind * words + at) & exclusive
        for entry in range(first, last):
            clashing |= load(memory, columns + peek(items.lists, entry) * words + at)
        store(memory, row + at, clashing)
