"""The bit-sliced search: one instruction works on 512 partial packings, which are called states.

A state is a few words with a bit for each item that is still free. A block of states is transposed into
slices: one for each item, with a bit for each state. Here are three states of a strip of cells a b c d:

                state 1   state 2   state 3
    free[a]        1         1         0
    free[b]        1         0         1
    free[c]        1         1         1
    free[d]        1         1         0

    domino ab      1         0         0      free[a] & free[b]: the states that it fits
    domino bc      1         0         1
    domino cd      1         1         0

    score of a     1         0         -      ab
    score of b     2         -         1      ab + bc, added digit by digit in all states at once
    score of c     2         1         1
    score of d     1         1         -

Each state branches on its free item with the lowest score: state 1 on a, and state 3 on b. State 2 is dead.
States are dealt into trays by that item, so that a later block needs only the placements of one item.
Each placement that fits such a state gives a child, which starts over on the next level.

Scoring with all placements is dear. So a small state is first scored roughly, by the pairs of free cells
around each cell. Only if many placements then fit the chosen cell is it scored again, exactly.

Blocks have 512 states on every processor, so the order of the solutions is the same on all.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined, kernel
from packsat.native.lanes import splat_wide
from packsat.native.words import Words, count_ones, peek, peek_singly, prefetch
from packsat.solvers.bitset.sliced import steps
from packsat.solvers.bitset.sliced.slices import STATES
from packsat.solvers.bitset.sliced.steps import Block, Scratch
from packsat.solvers.bitset.sliced.tables import DEAD, FILLED, FIRST_ITEM, PER_TRAIL, TRAIL_WORDS, Tables
from packsat.solvers.bitset.sliced.trays import Trays, give_back, spare_count, take_block

# Each level has two stages. A stage has a tray for the states that it is to score, then one for each mark.
ROUGH, EXACT, STAGES = range(3)
_UNSCORED = -1  # in place of a mark


class Rules(NamedTuple):
    trays_per_stage: int
    most_new_blocks: int  # the most that the work on one block can need
    blocks_per_call: int
    crowd: int  # a state is scored again if this many placements fit its roughly chosen cell
    most_items_for_rough: int  # the children of a state with more free items are scored exactly at once


@kernel
def advance(
    tables: Tables, scratch: Scratch, trays: Trays, rules: Rules, rows: Words, row_size: int
) -> tuple[bool, int, int]:
    """Searches on for a while, or until spare blocks or `rows` run short. With no `rows` it only counts.

    Returns whether the search is over, and the numbers of solutions and of nodes.
    """
    found = nodes = 0
    for _ in range(rules.blocks_per_call):
        if spare_count(trays) < rules.most_new_blocks or 0 < len(rows) < (found + STATES) * row_size:
            break
        position, tray, count = take_block(trays)
        if not count:
            return True, found, nodes
        stage, mark = tray // rules.trays_per_stage, tray % rules.trays_per_stage - 1
        level = stage // STAGES
        trails = min(tables.trails, (level + PER_TRAIL - 1) // PER_TRAIL)
        block = Block(position, count, level, tables.item_words, trails)
        if mark != DEAD:
            for later in range(
                position + STATES, position + (block.item_words + TRAIL_WORDS * trails) * STATES, 8
            ):
                prefetch(trays.words, later)
        if mark == _UNSCORED:
            _score(tables, scratch, trays, block, stage % STAGES == EXACT, tray + 1)
        elif mark == FILLED:
            found = steps.collect(tables, trays, block, rows, row_size, found)
        elif mark != DEAD:
            nodes += _branch(tables, scratch, trays, rules, block, stage, mark - FIRST_ITEM)
        give_back(trays, position)
    return False, found, nodes


@inlined
def _score(
    tables: Tables, scratch: Scratch, trays: Trays, block: Block, exactly: bool, first_tray: int
) -> None:
    """Deals the states into trays by the item that each is to branch on."""
    scoring = tables.exact if exactly else tables.rough
    groups = scoring.groups
    steps.slice_up(scratch, trays, block, groups.bits_read)
    steps.fit(scratch, groups, 0, len(groups.members) // groups.width)
    mark_count = steps.mark_scarcest(scratch, tables, scoring)
    steps.deal(scratch, trays, block, mark_count, first_tray)


@inlined
def _branch(
    tables: Tables, scratch: Scratch, trays: Trays, rules: Rules, block: Block, stage: int, item: int
) -> int:
    """Tries each placement of the item in each state, and returns the number of children."""
    first = peek(tables.exact.starts, item)
    placement_count = peek(tables.exact.starts, item + 1) - first
    steps.slice_up(scratch, trays, block, tables.listed.bits_read)
    steps.fit(scratch, tables.listed, first, placement_count)
    crowded = splat_wide(0)
    if stage % STAGES == ROUGH:
        crowded = steps.crowded_states(scratch, placement_count, rules.crowd)
        steps.move(scratch, trays, block, crowded, (STAGES * block.level + EXACT) * rules.trays_per_stage)
    children = steps.list_children(scratch, placement_count, crowded)
    is_small = _free_items(tables, trays, block.position) <= rules.most_items_for_rough
    next_stage = STAGES * (block.level + 1) + (ROUGH if is_small else EXACT)
    steps.make_children(scratch, tables, trays, block, first, children, next_stage * rules.trays_per_stage)
    return children


@inlined
def _free_items(tables: Tables, trays: Trays, state: int) -> int:
    """Returns about how many items a state has free: it counts bits, and a counter may have several."""
    count = 0
    for word in range(tables.item_words):
        count += count_ones(peek_singly(trays.words, state + word * STATES))
    return count
