"""Decides for many packings in one call whether they come apart, without keeping their moves.

The same kernel finds a single split for a caller that wants the moves: a second one would double the compile.
"""

from typing import NamedTuple

from packsat.assembly.slides.pairs import Pairs, Shapes, ways_lacking, ways_of
from packsat.assembly.slides.splitting import FULL, PAUSED, SPLIT, STUCK, Bodies, find_split
from packsat.assembly.slides.states import LEAVING, STORED, Memory
from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, lowest_bit, peek, poke

# A row of the body table. Bodies with the same group, unless that is 0, need not come apart.
SHAPE, PLACE, GROUP, ROW = range(4)
# The position: the current packing, its number of bodies, and where its next part starts.
PACKING, COUNT, START, POSITION = range(4)


class Batch(NamedTuple):
    body_table: Words
    starts: Words  # packing p has the bodies `indices[starts[p]:starts[p + 1]]` of the table
    indices: Words
    outcomes: Words  # for each packing: SPLIT if it comes apart, else STUCK or FULL
    position: Words
    members: Words  # the bodies of the current packing, one part after another
    ends: Words  # for the start of each part, its end
    groups: Words
    stops_early: bool  # return after searching one part, so that the caller can read its states


@inlined
def _take_packing(batch: Batch, bodies: Bodies, packing: int) -> None:
    start, before = peek(batch.starts, packing), peek(batch.position, COUNT)
    count = peek(batch.starts, packing + 1) - start
    # Successive packings share most pieces. But only pairs within one part have been kept up to date.
    is_stale = count != before or peek(batch.ends, 0) != before
    for body in range(count):
        row = ROW * peek(batch.indices, start + body)
        poke(bodies.shapes, body, peek(batch.body_table, row + SHAPE))
        poke(bodies.places, body, peek(batch.body_table, row + PLACE))
        poke(batch.groups, body, peek(batch.body_table, row + GROUP))
        poke(batch.members, body, body)
        if is_stale:
            poke(bodies.measured_shapes, body, -1)
    poke(batch.outcomes, packing, SPLIT)
    poke(batch.ends, 0, count)
    poke(batch.position, PACKING, packing)
    poke(batch.position, COUNT, count)
    poke(batch.position, START, 0)


@inlined
def _may_stay_together(groups: Words, members: Words) -> bool:
    group = peek(groups, peek(members, 0))
    for index in range(1, len(members)):
        if not group or peek(groups, peek(members, index)) != group:
            return False
    return True


@inlined
def _separate(sets: Words, width: int, members: Words) -> int:
    """Moves the members that leave to the front, and returns their number."""
    way, leaving = lowest_bit(ways_lacking(sets, LEAVING * width, width)), 0
    for index in range(len(members)):
        body = peek(members, index)
        if ways_of(sets, LEAVING * width, body) >> way & 1:
            poke(members, index, peek(members, leaving))
            poke(members, leaving, body)
            leaving += 1
    return leaving


@kernel
def decide(shapes: Shapes, pairs: Pairs, bodies: Bodies, memory: Memory, batch: Batch) -> int:
    """Fills in `batch.outcomes`. Returns PAUSED if it must be called again to finish.

    With `stops_early` it returns the outcome of the first part's search instead. It never backtracks: moves
    can be undone, and those that take the whole apart take each part apart, so any split will do.
    """
    position = batch.position
    while True:
        packing, start = peek(position, PACKING), peek(position, START)
        if start == peek(position, COUNT):
            if packing + 1 == len(batch.outcomes):
                return SPLIT
            _take_packing(batch, bodies, packing + 1)
            continue
        end = peek(batch.ends, start)
        members = batch.members[start:end]
        if _may_stay_together(batch.groups, members):
            poke(position, START, end)
            continue
        outcome = find_split(shapes, pairs, bodies, memory, members)
        if outcome == PAUSED or batch.stops_early:
            return outcome
        poke(memory.counters, STORED, 0)
        if outcome == SPLIT:
            middle = start + _separate(memory.sets, pairs.width, members)
            poke(batch.ends, start, middle)
            poke(batch.ends, middle, end)
        else:
            # After FULL, another part may still prove that the packing is stuck.
            poke(batch.outcomes, packing, FULL if outcome == FULL else STUCK)
            poke(position, START, end if outcome == FULL else peek(position, COUNT))
