"""One pass of the beam search: lay a piece on the first free cell of each state, and keep the best children.

A child's score is its parent's, plus its piece's weight, plus a bonus for each face that touches something,
less a penalty if the free cells become less balanced between the colours of a chessboard. Scores are whole
numbers, so that every processor keeps the same children. Only a child that is kept gets a state of its own.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined, kernel, pasted
from packsat.native.words import Words, lowest_bit
from packsat.solvers.beam.states import (
    FREE,
    IMBALANCE,
    MOVE_BITS,
    NEXT_CELL,
    SCORE,
    SLACK,
    Workspace,
    copies_left,
    has,
    is_viable,
    key_after,
    lay,
    slack_taken,
)
from packsat.solvers.beam.stock import MOST, SPARE, VOLUME, Stock
from packsat.solvers.beam.sweep import Grid

# The fields of `status`. STATES counts those of the present level, and LEAST_FREE is the fewest free cells
# that one of them has. A unit of WORK takes about 10 ns. HAS_CUT is set once a level was full.
LEVEL, STATES, TRAIL_END, LEAST_FREE, WORK, HAS_CUT, STATUS_FIELDS = range(7)

_TOUCH_BONUS, _IMBALANCE_PENALTY = 500, 50
_RANK, _MOVE = range(2)  # the columns of the heap
_TIE_BITS = 12  # a rank has a score in its high bits, and so many bits of the key
_TOUCH_BITS = 16  # an offset's value has its shade in the high bits, and its touching faces in these


class Levels(NamedTuple):
    weights: Words  # for each kind
    widths: Words  # for each number of free cells, how many states to keep
    status: Words
    states: Words  # two levels, which take turns; each has its best state first
    trail: Words  # level by level, the move that led to each state, and then the number of states
    heap: Words  # the best children so far, with the worst of them at the top
    seen: Words  # a hash table of the keys of recent children; its size is a power of two
    fitting: Words  # the bitset of the orientations that fit on one state's next cell
    values: Words  # for each offset from that cell


@kernel
def advance(grid: Grid, stock: Stock, space: Workspace, levels: Levels, work: int) -> bool:
    """Goes on until a state is full or none has a child, and returns True. After `work` it returns False."""
    status = levels.status
    pause = status[WORK] + work
    while status[LEAST_FREE] > 0:
        if status[WORK] >= pause:
            return False
        width, count = levels.widths[status[LEAST_FREE]], 0
        for parent in range(status[STATES]):
            count = _offer_children(grid, stock, space, levels, parent, count, width)
        if count == 0:
            break
        status[HAS_CUT] |= count == width
        _make_children(grid, stock, space, levels, count)
    return True


@pasted
def _offer_children(
    grid: Grid, stock: Stock, space: Workspace, levels: Levels, parent: int, count: int, width: int
) -> int:
    """Puts a state's children on the heap, if they are among the `width` best. Returns the heap's size."""
    state, heap, seen = levels.states[levels.status[LEVEL] % 2, parent], levels.heap, levels.seen
    cell, work = state[NEXT_CELL], len(levels.values)
    _find_fitting(grid, space, levels, state)
    for word in range(len(levels.fitting)):
        bits = levels.fitting[word]
        while bits:
            orientation = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            work += 1
            score = state[SCORE] + _gain(grid, stock, levels, state, orientation)
            if count == width and score < heap[0, _RANK] >> _TIE_BITS:
                continue
            kind = stock.kinds[stock.kind_of[orientation]]
            key = key_after(grid, stock, space, state, orientation, cell)
            rank, slot = score << _TIE_BITS | key % 2**_TIE_BITS, key >> _TIE_BITS & len(seen) - 1
            is_beaten = count == width and rank <= heap[0, _RANK]
            if is_beaten or seen[slot] == key or slack_taken(state, kind) > state[SLACK]:
                continue
            work += 4 * kind[VOLUME]
            if is_viable(grid, stock, space, state, orientation, cell):
                seen[slot], move = key, (parent << MOVE_BITS | orientation) << MOVE_BITS | cell
                count = _push(heap, count, width, rank, move)
    levels.status[WORK] += work
    return count


@pasted
def _make_children(grid: Grid, stock: Stock, space: Workspace, levels: Levels, count: int) -> None:
    """Empties the heap into the next level."""
    status, heap = levels.status, levels.heap
    parents, children = levels.states[status[LEVEL] % 2], levels.states[1 - status[LEVEL] % 2]
    status[LEAST_FREE] = len(grid.reach)
    for place in range(count - 1, -1, -1):
        move = levels.trail[status[TRAIL_END] + place] = heap[0, _MOVE]
        parent, child = parents[move >> 2 * MOVE_BITS], children[place]
        for word in range(len(child)):
            child[word] = parent[word]
        child[SCORE] = heap[0, _RANK] >> _TIE_BITS
        lay(grid, stock, space, child, move)
        status[LEAST_FREE] = min(status[LEAST_FREE], child[FREE])
        _replace_worst(heap, place, heap[place, _RANK], heap[place, _MOVE])
    levels.trail[status[TRAIL_END] + count] = status[STATES] = count
    status[TRAIL_END] += count + 1
    status[LEVEL] += 1
    status[WORK] += count * children.shape[1] // 16


@pasted
def _find_fitting(grid: Grid, space: Workspace, levels: Levels, state: Words) -> None:
    """Sets `fitting`, and the `values` of the free offsets."""
    cell, fitting, filled = state[NEXT_CELL], levels.fitting, state[space.cells_at :]
    starting, available = grid.starting[cell], state[space.orientations_at :]
    for word in range(len(fitting)):
        fitting[word] = starting[word] & available[word]
    for offset in range(len(levels.values)):
        other = grid.reach[cell, offset]
        if not has(filled, other):
            touching = 0
            for side in range(grid.neighbours.shape[1]):
                touching += has(filled, grid.neighbours[other, side])
            levels.values[offset] = (grid.shades[other] << _TOUCH_BITS) + touching
        elif other < len(grid.reach):  # `starting` already allows for the wall
            covering = grid.covering[offset]
            for word in range(len(fitting)):
                fitting[word] &= ~covering[word]


@inlined
def _gain(grid: Grid, stock: Stock, levels: Levels, state: Words, orientation: int) -> int:
    """Returns what an orientation that fits would add to the score."""
    number, value = stock.kind_of[orientation], 0
    kind, weight = stock.kinds[number], levels.weights[number]
    if kind[MOST] > 1 and kind[VOLUME] > 1:
        weight += stock.urgency[max(copies_left(state, kind) - kind[SPARE], 0)]
    for at in range(kind[VOLUME]):
        value += levels.values[grid.offsets[orientation, at]]
    shade, touching = value >> _TOUCH_BITS, value & 2**_TOUCH_BITS - 1
    growth = shade * (shade - 2 * state[IMBALANCE])  # of the square of the imbalance
    return int(weight + _TOUCH_BONUS * touching - _IMBALANCE_PENALTY * growth)


@inlined
def _push(heap: Words, count: int, width: int, rank: int, move: int) -> int:
    """Adds a child to the heap, in place of the worst if the heap is full. Returns the heap's size."""
    if count == width:
        _replace_worst(heap, count, rank, move)
        return count
    at = count
    while at and heap[(at - 1) >> 1, _RANK] > rank:
        above = (at - 1) >> 1
        heap[at, _RANK], heap[at, _MOVE], at = heap[above, _RANK], heap[above, _MOVE], above
    heap[at, _RANK], heap[at, _MOVE] = rank, move
    return count + 1


@inlined
def _replace_worst(heap: Words, count: int, rank: int, move: int) -> None:
    at, below = 0, 1
    while below < count:
        below += below + 1 < count and heap[below + 1, _RANK] < heap[below, _RANK]
        if heap[below, _RANK] >= rank:
            break
        heap[at, _RANK], heap[at, _MOVE] = heap[below, _RANK], heap[below, _MOVE]
        at, below = below, 2 * below + 1
    heap[at, _RANK], heap[at, _MOVE] = rank, move
