"""A partial packing as one row of words, and the tests of whether a piece may be added to it.

A state has the fields below, the counters of `stock.py`, a bit for each orientation whose kind has a copy
left, and a bit for each filled cell. The wall counts as filled.
"""

from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.model import Flags
from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, lowest_bit
from packsat.solvers.beam.stock import COUNTER, END, FIRST, MASK, MOST, SHIFT, SPARE, VOLUME, Stock
from packsat.solvers.beam.sweep import Grid, bitset

# KEY is a hash of the filled cells and the pieces used. SLACK is the room that the needed copies leave.
# IMBALANCE is the sum of the free cells' shades. A *unit* is a gap or a piece of one cell. UNITS counts those
# that are left, less those that are committed to pockets too small for any other piece.
SCORE, KEY, NEXT_CELL, FREE, SLACK, IMBALANCE, UNITS, FIELDS = range(8)
# A move is three numbers of so many bits: the parent's place in its level, an orientation and its cell.
MOVE_BITS = 21


class Workspace(NamedTuple):
    """What one thread needs in order to work on states."""

    orientations_at: int  # where a state's two bitsets begin
    cells_at: int
    exits: int  # if not 0, each piece must slide out past those before it, to a side whose bit is set
    cell_keys: Words
    kind_keys: Words
    stamps: Words  # for each cell, the latest visit to it; after the wall's entry, the number of visits
    queue: Words


def first_state(grid: Grid, stock: Stock, taken: Flags) -> Words:
    """Returns the state in which only the `taken` cells are filled. Some cell must be free."""
    kinds, free = stock.kinds, np.flatnonzero(~taken)
    head = np.zeros(FIELDS + kinds[-1, COUNTER] + 1, np.int64)
    np.add.at(head, FIELDS + kinds[:, COUNTER], kinds[:, MOST] << kinds[:, SHIFT])
    needed = (kinds[:, MOST] - kinds[:, SPARE]) @ kinds[:, VOLUME]
    units = kinds[kinds[:, VOLUME] == 1, MOST].sum()
    head[NEXT_CELL:FIELDS] = free[0], len(free), len(free) - needed, grid.shades[free].sum(), units
    return np.concatenate([head, bitset(stock.kind_of >= 0), bitset(np.append(taken, True))])


def new_workspace(grid: Grid, stock: Stock, exits: int, random: np.random.Generator) -> Workspace:
    """Returns a workspace with random keys, which also decide between children of equal score."""
    cells, orientations_at = len(grid.reach), FIELDS + int(stock.kinds[-1, COUNTER]) + 1
    return Workspace(
        orientations_at,
        orientations_at + grid.starting.shape[1],
        exits,
        cell_keys=random.integers(2**63, size=cells),
        kind_keys=random.integers(2**63, size=len(stock.kinds)),
        stamps=np.zeros(cells + 2, np.int64),
        queue=np.zeros(len(stock.fillable) + grid.neighbours.shape[1], np.int64),
    )


@kernel
def lay(grid: Grid, stock: Stock, space: Workspace, state: Words, move: int) -> None:
    """Adds a piece, which must fit, to the state. The score is left as it is."""
    orientation, cell = (move >> MOVE_BITS) % 2**MOVE_BITS, move % 2**MOVE_BITS
    kind, filled = stock.kinds[stock.kind_of[orientation]], state[space.cells_at :]
    state[KEY] = key_after(grid, stock, space, state, orientation, cell)
    if state[UNITS]:
        state[UNITS] -= _units_taken(grid, stock, space, state, orientation, cell)
    for at in range(kind[VOLUME]):
        covered = grid.reach[cell, grid.offsets[orientation, at]]
        _flip(filled, covered)
        state[IMBALANCE] -= grid.shades[covered]
    state[FREE] -= kind[VOLUME]
    state[SLACK] -= slack_taken(state, kind)
    state[FIELDS + kind[COUNTER]] -= 1 << kind[SHIFT]
    if copies_left(state, kind) == 0:
        for each in range(kind[FIRST], kind[END]):
            _flip(state[space.orientations_at :], each)
    while state[FREE] and has(filled, state[NEXT_CELL]):
        state[NEXT_CELL] += 1


@kernel
def list_places(grid: Grid, stock: Stock, space: Workspace, state: Words, kind: int, moves: Words) -> int:
    """Lists the kind's viable moves anywhere on the board, until `moves` is full. Returns their number."""
    count, filled = 0, state[space.cells_at :]
    for cell in range(len(grid.reach)):
        for orientation in range(stock.kinds[kind, FIRST], stock.kinds[kind, END]):
            fits = has(grid.starting[cell], orientation)
            for at in range(stock.kinds[kind, VOLUME] if fits else 0):
                fits &= not has(filled, grid.reach[cell, grid.offsets[orientation, at]])
            if fits and is_viable(grid, stock, space, state, orientation, cell):
                moves[count] = orientation << MOVE_BITS | cell
                count += 1
                if count == len(moves):
                    return count
    return count


@inlined
def key_after(grid: Grid, stock: Stock, space: Workspace, state: Words, orientation: int, cell: int) -> int:
    kind = stock.kind_of[orientation]
    key: int = state[KEY] + space.kind_keys[kind]
    for at in range(stock.kinds[kind, VOLUME]):
        key += space.cell_keys[grid.reach[cell, grid.offsets[orientation, at]]]
    return key


@inlined
def slack_taken(state: Words, kind: Words) -> int:
    """Returns the room that the kind's next copy takes from the slack, which is 0 for a needed copy."""
    return int(kind[VOLUME]) if copies_left(state, kind) <= kind[SPARE] else 0


@inlined
def is_viable(grid: Grid, stock: Stock, space: Workspace, state: Words, orientation: int, cell: int) -> bool:
    """Returns whether a piece that fits leaves no pocket that cannot be filled, and can slide if it must."""
    if space.exits and not _can_slide(grid, stock, space.exits, state[space.cells_at :], orientation, cell):
        return False
    return bool(_units_taken(grid, stock, space, state, orientation, cell) <= state[UNITS])


@inlined
def _units_taken(
    grid: Grid, stock: Stock, space: Workspace, state: Words, orientation: int, cell: int
) -> int:
    """Returns the units that a piece uses or commits, or more than there are if it leaves a dead pocket."""
    filled, stamps = state[space.cells_at :], space.stamps
    offsets = grid.offsets[orientation, : stock.kinds[stock.kind_of[orientation], VOLUME]]
    own = stamps[-1] = stamps[-1] + 1
    for offset in offsets:
        stamps[grid.reach[cell, offset]] = own
    units, region = int(len(offsets) == 1), len(offsets)
    for offset in offsets:
        for start in grid.neighbours[grid.reach[cell, offset]]:
            if stamps[start] < own and not has(filled, start):
                size = _region_size(grid, space, filled, start, own, len(stock.fillable))
                if size < len(stock.fillable) and not _may_be_filled(grid, stock, space, state, size):
                    return int(state[UNITS] + 1)
                units += size if size < stock.least_volume else 0
                region += size
    return 0 if region < stock.least_volume else units  # the units of a tiny pocket are already committed


@inlined
def _region_size(grid: Grid, space: Workspace, filled: Words, start: int, own: int, limit: int) -> int:
    """Returns the size of the free region around `start`, or at least `limit`. Its cells are in the queue.

    The cells with the stamp `own` are those of the new piece. Later stamps mark regions beside it.
    """
    stamps, queue = space.stamps, space.queue
    stamp = stamps[start] = stamps[-1] = stamps[-1] + 1
    queue[0], size, done = start, 1, 0
    while done < size < limit:
        for other in grid.neighbours[queue[done]]:
            if own < stamps[other] < stamp:  # an earlier visit was cut short there, so the region is large
                return limit
            if stamps[other] < own and not has(filled, other):
                stamps[other], queue[size] = stamp, other
                size += 1
        done += 1
    return size


@inlined
def _may_be_filled(grid: Grid, stock: Stock, space: Workspace, state: Words, size: int) -> bool:
    """Returns False if the pocket in the queue has a hopeless size, or no piece for its first cell."""
    if not stock.fillable[size]:
        return False
    first = space.queue[0]
    for cell in space.queue[:size]:
        first = min(first, cell)
    for word in range(grid.starting.shape[1]):
        bits = grid.starting[first, word] & state[space.orientations_at + word]
        if bits:
            smallest = stock.kind_of[64 * word + lowest_bit(bits)]
            return bool(stock.kinds[smallest, VOLUME] <= size)
    return False


@inlined
def _can_slide(grid: Grid, stock: Stock, exits: int, filled: Words, orientation: int, cell: int) -> bool:
    """Returns whether, towards one of the exits, no filled cell lies between the piece and the wall."""
    for side in range(grid.neighbours.shape[1]):
        is_clear = bool(exits >> side & 1)
        for at in range(stock.kinds[stock.kind_of[orientation], VOLUME]):
            other = grid.reach[cell, grid.offsets[orientation, at]]
            while is_clear and other < len(grid.reach):
                is_clear, other = not has(filled, other), grid.neighbours[other, side]
        if is_clear:
            return True
    return False


@inlined
def copies_left(state: Words, kind: Words) -> int:
    return int(state[FIELDS + kind[COUNTER]] >> kind[SHIFT] & kind[MASK])


@inlined
def has(bits: Words, number: int) -> bool:
    return bool(bits[number >> 6] >> (number & 63) & 1)


@inlined
def _flip(bits: Words, number: int) -> None:
    bits[number >> 6] ^= 1 << (number & 63)
