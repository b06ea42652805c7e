"""Cuts of a board into connected pieces, and small random changes to them.

A cut is one array: the owner of each cell, then the size of each owner, and last the cut's misfit. The owners
are the pieces and, after them, one for all holes. The misfit is the number of cells by which the sizes miss
their bounds, plus the holes on the rim. A walk starts with holes alone, and grows pieces until it is 0.
"""

from typing import NamedTuple

from packsat.native.compiling import inlined
from packsat.native.words import Words
from packsat.search.designing.kernels.chance import below

_MOST_TRANSFERS = 6  # in one change; where all sizes are fixed, cells must go round a ring of pieces


class Cutter(NamedTuple):
    neighbours: Words  # a row for each cell, filled up with the cell itself
    rim: Words  # 1 for each cell that is not to be a hole
    bounds: Words  # a row for each owner, with its least and most cells
    reached: Words  # for the flood fill: a row of flags, and a row for its queue


@inlined
def _can_spare(cutter: Cutter, cut: Words, cell: int) -> bool:
    """Returns whether the cell's piece stays connected without it."""
    neighbours, owner = cutter.neighbours, cut[cell]
    size, end = cut[len(neighbours) + owner], 1
    cutter.reached[0, cell], cutter.reached[1, 0] = 1, cell
    at = 0
    while at < end < size:
        for side in range(neighbours.shape[1]):
            other = neighbours[cutter.reached[1, at], side]
            # The fill leaves the cell itself by only one of its neighbours.
            if cut[other] == owner and not cutter.reached[0, other] and (at > 0 or end == 1):
                cutter.reached[0, other], cutter.reached[1, end] = 1, other
                end += 1
        at += 1
    for at in range(end):
        cutter.reached[0, cutter.reached[1, at]] = 0
    return bool(end == size)


@inlined
def _resize(bounds: Words, cut: Words, owner: int, change: int) -> None:
    at = len(cut) - 1 - len(bounds) + owner
    least, most = bounds[owner, 0], bounds[owner, 1]
    cut[-1] -= max(least - cut[at], cut[at] - most, 0)
    cut[at] += change
    cut[-1] += max(least - cut[at], cut[at] - most, 0)


@inlined
def change(cutter: Cutter, cut: Words, random: Words) -> bool:
    """Gives one or two nearby cells to other owners, and then more if the sizes need that.

    Returns False, and leaves the cut unusable, if it finds no change that keeps the misfit as low.
    """
    (cells, sides), bounds = cutter.neighbours.shape, cutter.bounds
    holes, misfit = len(bounds) - 1, cut[-1]
    wanted, done, last = 1 + below(random, 2), 0, 0
    for attempt in range(4 * cells):
        if done == 0 or attempt % 8 == 7:
            cell = below(random, cells)
        else:
            cell = cutter.neighbours[cutter.neighbours[last, below(random, sides)], below(random, sides)]
        giver, taker = cut[cell], cut[cutter.neighbours[cell, below(random, sides)]]
        if taker == giver:  # a hole, or the first cell of a piece, needs no neighbour
            taker = below(random, holes + 1)
            if taker == giver or cut[cells + taker] >= (bounds[holes, 0] if taker == holes else 1):
                continue
        mends = cut[cells + giver] > bounds[giver, 1] or cut[cells + taker] < bounds[taker, 0]
        if (done >= wanted and not mends) or (done > 0 and cell == last):
            continue
        if giver != holes and not _can_spare(cutter, cut, cell):
            continue
        cut[cell], last, done = taker, cell, done + 1
        cut[-1] += cutter.rim[cell] * ((taker == holes) - (giver == holes))
        _resize(bounds, cut, giver, -1)
        _resize(bounds, cut, taker, 1)
        if done >= wanted and cut[-1] <= misfit:
            return True
        if done == _MOST_TRANSFERS:
            break
    return False
