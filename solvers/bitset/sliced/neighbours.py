"""Which cells touch, worked out from the placements, since the cover model has no geometry."""

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags
from packsat.native.compiling import kernel
from packsat.native.words import Words, count_shared, peek, poke


def neighbours(model: CoverModel) -> Flags:
    """Returns a matrix of which cells touch, inferred from the placements, as the model has no geometry.

    Each placement on a cell covers one of that cell's neighbours, or no other cell at all. For connected
    pieces these are the true neighbours, or nearly, on any grid.
    """
    cell_count = model.cell_count
    covers = np.zeros((cell_count, (model.placement_count // 64 + 1) * 64), np.bool_)
    covers[model.cells, model.owners] = True
    columns = np.packbits(covers, axis=1).view(np.int64)
    near = np.zeros((cell_count, cell_count), np.int64)
    _pick_greedily(columns.ravel(), cell_count, np.empty(columns.shape[1], np.int64), near.ravel())
    return np.asarray((near | near.T) > 0)


@kernel
def _pick_greedily(columns: Words, cell_count: int, left: Words, near: Words) -> None:
    """Fills `near`: each cell repeatedly picks the cell that most of its remaining placements cover."""
    words = len(left)
    for cell in range(cell_count):
        for word in range(words):
            poke(left, word, peek(columns, cell * words + word))
        while True:
            best, most = 0, 0
            for other in range(cell_count):
                shared = count_shared(left, columns[other * words : (other + 1) * words])
                if shared > most and other != cell:
                    best, most = other, shared
            if not most:
                break
            poke(near, cell * cell_count + best, 1)
            for word in range(words):
                poke(left, word, peek(left, word) & ~peek(columns, best * words + word))
