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
from packsat.solvers.bitset.sliced.tables import OTHER_MARKS, Tables, tables_of
from packsat.solvers.bitset.sliced.trays import trays_with, with_spares

_WORDS_PER_BLOCK = 2000  # what a block costs, as a number of words that the scarcest search reads

# A worker keeps its trays' memory for the next cube, since fresh pages take longer than a small search.
_THREAD = threading.local()


def search(model: CoverModel, order: Ints, buffer: RowBuffer) -> Iterator[tuple[int, int]]:
    """After each call of the kernel, gives the number of its solutions and nodes."""
    buffer.reserve(STATES)
    tables = tables_of(model, order, keep=len(buffer.entries) > 0)
    longest_list = int(np.diff(tables.exact.starts).max())
    rules, scratch = _rules(tables, longest_list), scratch_for(tables, longest_list)
    tray_count = kernel.STAGES * (model.depth + 1) * rules.trays_per_stage
    memory = vars(_THREAD).pop("memory", np.empty(0, np.int64))
    trays = trays_with(tables.root, kernel.EXACT * rules.trays_per_stage, tray_count, memory)
    is_over = False
    while not is_over:
        trays = with_spares(trays, rules.most_new_blocks, len(tables.root))
        is_over, found, nodes = kernel.advance(tables, scratch, trays, rules, buffer.entries, buffer.width)
        yield found, nodes
    _THREAD.memory = trays.words


def _rules(tables: Tables, longest_list: int) -> kernel.Rules:
    trays_per_stage = 1 + len(tables.item_slices) + OTHER_MARKS
    return kernel.Rules(
        trays_per_stage,
        # Each placement of an item may give a block of children, and each tray of a stage may need a block.
        most_new_blocks=max(longest_list + 2, trays_per_stage),
        blocks_per_call=1 + TUNING.words_per_call // _WORDS_PER_BLOCK,
        crowd=TUNING.crowd,
        most_items_for_rough=TUNING.most_items_for_rough,
    )
