"""Sets up and drives the search that branches on the scarcest item."""

from collections.abc import Iterator

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.models.tuning import TUNING
from packsat.native.words import aligned
from packsat.solvers.bitset import scarcest_kernel as kernel
from packsat.solvers.bitset.row_buffer import RowBuffer
from packsat.solvers.bitset.tables import HEADER, MOST_WORDS_WITH_CLASHES, WORDS, table_size


def search(model: CoverModel, order: Ints, buffer: RowBuffer) -> Iterator[tuple[int, int]]:
    """Yields the numbers of solutions and nodes after each call of the kernel. `buffer` has the rows."""
    live_size, tables_size = _memory_sizes(model)
    memory = aligned(live_size + tables_size)
    memory[live_size + WORDS] = 0
    memory[live_size + HEADER : live_size + HEADER + len(order)] = order
    starts = model.starts + np.arange(len(model.starts))
    items = np.insert(model.cells.astype(np.int64), model.starts[1:], model.kind_of + model.cell_count)
    once = np.ones(model.cell_count, np.int64)
    least, most = np.concatenate([once, model.least]), np.concatenate([once, model.most])
    needed = np.argsort(least == 0, kind="stable")
    slots = np.argsort(needed)
    frames = np.zeros((model.depth + 2) * kernel.FRAME, np.int64)
    frames[[kernel.TABLE, kernel.NEEDED, kernel.ITEM]] = live_size, np.count_nonzero(least), kernel.UNOPENED
    state = np.zeros(3, np.int64)
    arrays = memory, starts, items, least, most, needed, slots, frames, state
    while state[kernel.DEPTH] >= 0:
        kernel.advance(*arrays, buffer.entries, TUNING.words_per_call, TUNING.scarce_percent)
        yield int(state[kernel.FOUND]), int(state[kernel.NODES])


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
