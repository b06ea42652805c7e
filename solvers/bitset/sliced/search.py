"""Sets up and drives the bit-sliced search."""

import threading
from collections.abc import Iterator

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.models.tuning import TUNING
from packsat.solvers.bitset.row_buffer import RowBuffer
from packsat.solvers.bitset.sliced import kernel
from packsat.solvers.bitset.sliced.slices import STATES
from packsat.solvers.bitset.sliced.steps import scratch_for
from packsat.solvers.bitset.sliced.tables import FIRST_ITEM, Tables, tables_of
from packsat.solvers.bitset.sliced.trays import trays_with, with_spares

_WORDS_PER_BLOCK = 2000  # what a block costs, as a number of words that the scarcest search reads
_FEW_FILLERS = 4  # up to this many small pieces or gaps are soon used up

# A worker keeps its trays' memory for the next cube, since fresh pages take longer than a small search.
_THREAD = threading.local()


def search(model: CoverModel, order: Ints, buffer: RowBuffer) -> Iterator[tuple[int, int]]:
    """Yields the numbers of solutions and nodes after each call of the kernel. `buffer` has the rows."""
    buffer.reserve(STATES)
    tables = tables_of(model, order, keep=len(buffer.entries) > 0)
    longest_list = int(np.diff(tables.exact.starts).max())
    rules, scratch = _rules(model, tables, longest_list), scratch_for(tables, longest_list)
    tray_count = kernel.STAGES * (model.depth + 1) * rules.trays_per_stage
    memory = vars(_THREAD).pop("memory", np.empty(0, np.int64))
    trays = trays_with(tables.root, kernel.EXACT * rules.trays_per_stage, tray_count, memory)
    is_over = False
    while not is_over:
        trays = with_spares(trays, rules.most_new_blocks, len(tables.root))
        is_over, found, nodes = kernel.advance(tables, scratch, trays, rules, buffer.entries, buffer.width)
        yield found, nodes
    _THREAD.memory = trays.words


def _rules(model: CoverModel, tables: Tables, longest_list: int) -> kernel.Rules:
    trays_per_stage = 1 + FIRST_ITEM + tables.branching_items
    return kernel.Rules(
        trays_per_stage,
        # Each placement of an item may give a block of children, and each tray of a stage may need a block.
        most_new_blocks=max(longest_list + 2, trays_per_stage),
        blocks_per_call=1 + TUNING.words_per_call // _WORDS_PER_BLOCK,
        crowd=TUNING.crowd,
        most_items_for_rough=0 if _has_fillers(model) else TUNING.most_items_for_rough,
    )


def _has_fillers(model: CoverModel) -> bool:
    """Returns whether spare or many small pieces can go on filling a board with no room for a needed one.

    A rough score sees only the cells, so it would not notice.
    """
    sizes, is_needed = model.sizes, (model.least > 0)[model.kind_of]
    if not is_needed.any():
        return False
    is_small = 2 * sizes <= sizes[is_needed].max()
    return bool(model.has_spares or model.most[np.unique(model.kind_of[is_small])].sum() > _FEW_FILLERS)
