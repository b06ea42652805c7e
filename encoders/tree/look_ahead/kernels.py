"""Probing and looking ahead, on sets of placements that have one bit for each.

`columns[i]` holds the placements of item i. The first `needed` items take exactly one placement; the others
are kinds that take at most `most[i]`. `clashes[p]` holds the placements that cannot be true beside p. A
placement is chosen by dropping all that clashes with it, which leaves it alone on its cells.
"""

from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, count_shared, lowest_bit

DEAD, SETTLED = -2, -1  # in place of an item to branch on
FORCED, COMMON, TRIAL, COUNTS, SCRATCH_ROWS = range(5)  # the rows of `scratch`

_DROPS_PER_PROBE = 8  # probe after this many drops: they may rule out others, which saves assuming those
_MOST_TO_PROBE = 24  # hardly any placement clashes with all those of an item that has more


@kernel
def fill_tables(
    starts: Words, items: Words, members: Words, most: Words, columns: Words, clashes: Words
) -> None:
    """Fills `columns` and `clashes` for the placements in `members`, which are renumbered from 0."""
    for number, placement in enumerate(members):
        for item in items[starts[placement] : starts[placement + 1]]:
            columns[item, number >> 6] |= 1 << (number & 63)
    for number, placement in enumerate(members):
        row = clashes[number]
        for item in items[starts[placement] : starts[placement + 1]]:
            if most[item] == 1:
                for word in range(len(row)):
                    row[word] |= columns[item, word]
        row[number >> 6] &= ~(1 << (number & 63))


@kernel
def probe(
    columns: Words, clashes: Words, most: Words, needed: int, live: Words, scratch: Words
) -> tuple[int, int]:
    """Drops from `live` each placement that clashes with all those of a needed item, until none is left.

    Returns the undecided item with the fewest placements (or DEAD or SETTLED), and the number of undecided
    placements. `scratch[FORCED]` gets the placements that are the only one of some item.
    """
    forced, common, counts = scratch[FORCED], scratch[COMMON], scratch[COUNTS]
    counts[:needed] = 0
    has_changed, scarcest = True, SETTLED
    while has_changed:
        has_changed, scarcest, fewest = False, SETTLED, len(clashes) + 1
        for word in range(len(live)):
            forced[word] = 0
        for item in range(needed):
            column = columns[item]
            count = count_shared(column, live)
            if count == 0:
                return DEAD, 0
            if count == 1:
                for word in range(len(live)):
                    forced[word] |= column[word] & live[word]
            elif count < fewest:
                scarcest, fewest = item, count
            is_news, counts[item] = count != counts[item], count
            if is_news and count <= _MOST_TO_PROBE and _clash_with_all(column, clashes, live, common):
                has_changed = True
                for word in range(len(live)):
                    live[word] &= ~common[word]
        for item in range(needed, 0 if has_changed else len(columns)):
            used = count_shared(columns[item], forced)
            if used > most[item]:
                return DEAD, 0
            if used == most[item] and count_shared(columns[item], live) > used:
                has_changed = True
                for word in range(len(live)):
                    live[word] &= forced[word] | ~columns[item, word]
    return scarcest, count_shared(live, live) - count_shared(live, forced)


@kernel
def look_ahead(
    columns: Words,
    clashes: Words,
    most: Words,
    needed: int,
    live: Words,
    scratch: Words,
    first: int,
    end: int,
) -> bool:
    """Assumes each placement from `first` to `end`, and probes. Returns False if there is no solution.

    A placement that fails is dropped from `live`. Otherwise those that it rules out join its `clashes`.
    """
    trial, dropped = scratch[TRIAL, : len(live)], 0
    for assumed in range(first, end):
        own_word, own_bit = assumed >> 6, 1 << (assumed & 63)
        if not live[own_word] & own_bit:
            continue
        row = clashes[assumed]
        for word in range(len(live)):
            trial[word] = live[word] & ~row[word]
        if probe(columns, clashes, most, needed, trial, scratch)[0] == DEAD:
            live[own_word] &= ~own_bit
            dropped += 1
            if (
                dropped % _DROPS_PER_PROBE == 0
                and probe(columns, clashes, most, needed, live, scratch)[0] == DEAD
            ):
                return False
            continue
        for word in range(len(live)):
            fallen = live[word] & ~trial[word] & ~row[word]
            row[word] |= fallen
            while fallen:
                clashes[64 * word + lowest_bit(fallen), own_word] |= own_bit
                fallen &= fallen - 1
    return True


@kernel
def list_scarcest_first(columns: Words, unlisted: Words, order: Words) -> None:
    """Fills `order` item by item, always taking next the item with the fewest unlisted placements."""
    listed = 0
    while listed < len(order):
        scarcest, fewest = 0, len(order) + 1
        for item in range(len(columns)):
            count = count_shared(columns[item], unlisted)
            if 0 < count < fewest:
                scarcest, fewest = item, count
        for word in range(len(unlisted)):
            bits = columns[scarcest, word] & unlisted[word]
            unlisted[word] ^= bits
            while bits:
                order[listed] = 64 * word + lowest_bit(bits)
                listed, bits = listed + 1, bits & bits - 1


@inlined
def _clash_with_all(column: Words, clashes: Words, live: Words, common: Words) -> bool:
    """Returns whether any live placements clash with all live ones of the column; `common` gets them."""
    source = live
    for at in range(len(live)):
        bits = column[at] & live[at]
        while bits:
            row, remaining = clashes[64 * at + lowest_bit(bits)], 0
            for word in range(len(live)):
                common[word] = source[word] & row[word]
                remaining |= common[word]
            if not remaining:
                return False
            source, bits = common, bits & bits - 1
    return True
