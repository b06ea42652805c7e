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

Scoring with all placements is slow. So a small state is first scored roughly, by the pairs of free cells
around each cell. Only if many placements then fit the chosen cell is it scored again, exactly.

Blocks have 512 states on every processor, so the order of the solutions is the same on all. That order
depends on how the blocks fill, and must not change between releases. So three short cuts are only for a
search that keeps no solutions: it takes a state with a pocket of two cells for dead, drops dead states
without dealing them, and scores no state again on the last levels.
"""

import threading
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.models.tuning import TUNING
from packsat.native.compiling import inlined, kernel
from packsat.native.lanes import splat_wide
from packsat.native.words import Words, count_ones, peek, peek_singly, prefetch
from packsat.solvers.bitset.row_buffer import RowBuffer
from packsat.solvers.bitset.sliced import steps
from packsat.solvers.bitset.sliced.children import list_children, make_children
from packsat.solvers.bitset.sliced.slices import STATES
from packsat.solvers.bitset.sliced.steps import Block, Scratch
from packsat.solvers.bitset.sliced.tables import (
    DEAD,
    FILLED,
    FIRST_ITEM,
    PER_TRAIL,
    TRAIL_WORDS,
    Tables,
    tables_of,
)
from packsat.solvers.bitset.sliced.trays import (
    Trays,
    give_back,
    spare_count,
    take_block,
    trays_with,
    with_spares,
)

# Each level has two stages. A stage has a tray for the states that it is to score, then one for each mark.
ROUGH, EXACT, STAGES = range(3)
_UNSCORED = -1  # in place of a mark
_WORDS_PER_BLOCK = 1000  # what a block costs, as a number of words that the scarcest search reads
_LAST_LEVELS = 3  # with so few pieces left, an exact score costs more than it saves
_FEW_FILLERS = 4  # up to this many small pieces or gaps are soon used up

# A worker keeps its trays' memory for the next cube, since fresh pages take longer than a small search.
_THREAD = threading.local()


class _Rules(NamedTuple):
    trays_per_stage: int
    most_new_blocks: int  # the most that the work on one block can need
    blocks_per_call: int
    crowd: int  # a state is scored again if this many placements fit its roughly chosen cell
    levels_scored_again: int  # on later levels, the rough choice always stands
    most_items_for_rough: int  # the children of a state with more free items are scored exactly at once


def search(model: CoverModel, order: Ints, buffer: RowBuffer) -> Iterator[tuple[int, int]]:
    """Yields the numbers of solutions and nodes after each call of the kernel. `buffer` has the rows."""
    buffer.reserve(STATES)
    tables = tables_of(model, order, keep=len(buffer.entries) > 0)
    longest_list = int(np.diff(tables.exact.starts).max())
    rules, scratch = _rules(model, tables, longest_list), steps.scratch_for(tables, longest_list)
    tray_count = STAGES * (model.depth + 1) * rules.trays_per_stage
    memory = vars(_THREAD).pop("memory", np.empty(0, np.int64))
    trays = trays_with(tables.root, EXACT * rules.trays_per_stage, tray_count, memory)
    is_over = False
    while not is_over:
        trays = with_spares(trays, rules.most_new_blocks, len(tables.root))
        is_over, found, nodes = _advance(tables, scratch, trays, rules, buffer.entries, buffer.width)
        yield found, nodes
    _THREAD.memory = trays.words


def _rules(model: CoverModel, tables: Tables, longest_list: int) -> _Rules:
    trays_per_stage = 1 + FIRST_ITEM + tables.branching_items
    return _Rules(
        trays_per_stage,
        # Each placement of an item may give a block of children, and each tray of a stage may need a block.
        most_new_blocks=max(longest_list + 2, trays_per_stage),
        blocks_per_call=1 + TUNING.words_per_call // _WORDS_PER_BLOCK,
        crowd=TUNING.crowd,
        levels_scored_again=model.depth + 1 if tables.trails else model.depth - _LAST_LEVELS,
        most_items_for_rough=0 if _has_fillers(model) else TUNING.most_items_for_rough,
    )


def _has_fillers(model: CoverModel) -> bool:
    """Returns whether spare or many small pieces can go on filling a board with no room for a needed one.

    A rough score sees only the cells, so it would not notice.
    """
    largest_needed = model.sizes.max(where=model.least.take(model.kind_of) > 0, initial=0)
    if not largest_needed:
        return False
    small_kinds = list(set(model.kind_of[2 * model.sizes <= largest_needed].tolist()))
    return bool(model.has_spares or model.most[small_kinds].sum() > _FEW_FILLERS)


@kernel
def _advance(
    tables: Tables, scratch: Scratch, trays: Trays, rules: _Rules, rows: Words, row_size: int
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
    steps.find_first_marks(scratch, steps.mark_scarcest(scratch, tables, scoring))
    dealt = block if tables.trails else steps.without_dead(scratch, trays, block)
    steps.deal(scratch, trays, dealt, first_tray)


@inlined
def _branch(
    tables: Tables, scratch: Scratch, trays: Trays, rules: _Rules, block: Block, stage: int, item: int
) -> int:
    """Tries each placement of the item in each state, and returns the number of children."""
    first = peek(tables.exact.starts, item)
    placement_count = peek(tables.exact.starts, item + 1) - first
    steps.slice_up(scratch, trays, block, tables.listed.bits_read)
    steps.fit(scratch, tables.listed, first, placement_count)
    crowded = splat_wide(0)
    if stage % STAGES == ROUGH and block.level < rules.levels_scored_again:
        crowded = steps.crowded_states(scratch, placement_count, rules.crowd)
        steps.move_to_tray(
            scratch, trays, block, crowded, (STAGES * block.level + EXACT) * rules.trays_per_stage
        )
    children = list_children(scratch, placement_count, crowded)
    is_small = _free_items(tables, trays, block.position) <= rules.most_items_for_rough
    next_stage = STAGES * (block.level + 1) + (ROUGH if is_small else EXACT)
    make_children(scratch, tables, trays, block, first, children, next_stage * rules.trays_per_stage)
    return children


@inlined
def _free_items(tables: Tables, trays: Trays, state: int) -> int:
    """Returns about how many items a state has free: it counts bits, and a counter may have several."""
    count = 0
    for word in range(tables.item_words):
        count += count_ones(peek_singly(trays.words, state + word * STATES))
    return count
