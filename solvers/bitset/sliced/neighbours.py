"""Which cells touch, inferred from the placements, as the cover model has no geometry."""

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags
from packsat.native.compiling import inlined, kernel
from packsat.native.words import Words, count_shared, peek, poke


class Neighbours:
    """Each placement on a cell covers one of that cell's neighbours, or no other cell at all.

    For connected pieces these are the true neighbours, or nearly, on any grid. `near` is their matrix,
    and `pairs` has a row for each pair of them.
    """

    def __init__(self, model: CoverModel) -> None:
        cell_count, words = model.cell_count, model.placement_count // 64 + 1
        covers = np.zeros(cell_count * 64 * words, np.bool_)
        covers.put(model.cells * 64 * words + model.owners, True)
        self._columns = np.packbits(covers).view(np.int64)  # for each cell, a bitset of its placements
        self._left = np.empty(words, np.int64)
        self.near: Flags = np.zeros((cell_count, cell_count), np.bool_)
        _pick_greedily(self._columns, self._left, np.empty(cell_count, np.int64), self.near)
        first, second = self.near.nonzero()
        self.pairs: Words = np.column_stack([first, second])[first < second]

    def has_lone_pair(self) -> bool:
        """Returns whether some placement covers two neighbours, but no other neighbour of either."""
        return _has_lone_pair(self._columns, self._left, self.near, self.pairs)


@kernel
def _pick_greedily(columns: Words, left: Words, shared: Words, near: Flags) -> None:
    """Fills `near`: each cell repeatedly picks the cell that most of its remaining placements cover."""
    words, cell_count = len(left), len(shared)
    for cell in range(cell_count):
        for word in range(words):
            poke(left, word, peek(columns, cell * words + word))
        for other in range(cell_count):
            poke(shared, other, 0 if other == cell else 64 * words)
        while True:
            best, most = 0, 0
            for other in range(cell_count):
                if peek(shared, other) > most:  # the number only falls, so an old one may rule the cell out
                    poke(shared, other, count_shared(left, columns[other * words : (other + 1) * words]))
                if peek(shared, other) > most:
                    best, most = other, peek(shared, other)
            if not most:
                break
            near[cell, best] = near[best, cell] = True
            _remove(left, columns, best)


@kernel
def _has_lone_pair(columns: Words, left: Words, near: Flags, pairs: Words) -> bool:
    words = len(left)
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        for word in range(words):
            poke(left, word, peek(columns, first * words + word) & peek(columns, second * words + word))
        for other in range(len(near)):
            if (near[first, other] | near[second, other]) and other != first and other != second:
                _remove(left, columns, other)
        if count_shared(left, left):
            return True
    return False


@inlined
def _remove(left: Words, columns: Words, cell: int) -> None:
    """Removes the cell's placements from `left`."""
    for word in range(len(left)):
        poke(left, word, peek(left, word) & ~peek(columns, cell * len(left) + word))
