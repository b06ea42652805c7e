"""Takes cells out of a board, for --block and for pieces that already lie on it."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from packsat.formats import values
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown, within
from packsat.models.lattice import Cell
from packsat.models.shape import shape_of

Block = str | int | Sequence[int]


def blocked(board: Board, blocks: Iterable[Block]) -> Board:
    """Each block is a label or the coordinates of a cell."""
    taken: set[Cell] = set()
    for block in blocks:
        with within(shown(block)):
            cells = _cells_of(block, board)
            if not taken.isdisjoint(cells):
                raise InputError("the cell is repeated")
            taken.update(cells)
    return without_cells(board, taken)


def without_cells(board: Board, taken: Set[Cell]) -> Board:
    limits.require_within(board.shape.volume, limits.CELLS, "cells")
    cells = [cell for cell in board.shape.cells if cell not in taken]
    if not cells:
        raise InputError("no cell of the board is left")
    optional = board.optional - taken
    # A limit on the optional cells must not spread to the others when the last of them goes.
    drop_limit = board.optional and not optional and board.gaps is not True
    labels = {cell: name for name, cell in board.labels}
    return replace(
        board,
        shape=shape_of(cells, (board.colours.get(cell, "") for cell in cells), board.shape.lattice),
        optional=optional,
        gaps=None if drop_limit else board.gaps,
        labels=tuple((name, cell) for name, cell in board.labels if cell not in taken),
        blocked=(*board.blocked, *((labels.get(cell, ""), cell) for cell in sorted(taken))),
    )


def _cells_of(block: Block, board: Board) -> list[Cell]:
    labels = dict(board.labels)
    is_word = isinstance(block, str) and (block in labels or not re.search(r"\d\s*,", block))
    if is_word or isinstance(block, int):
        if not labels:
            raise InputError("the board has no labels; give a cell as X,Y or X,Y,Z")
        label = values.choice(block, "label", labels)
        return [cell for name, cell in board.labels if name == label]
    numbers = values.point(block)
    if len(numbers) == 2 and board.shape.size[2] > 1:
        raise InputError("mixed dimensions: the board has layers, so a cell is X,Y,Z")
    if values.as_cell(numbers) not in board.shape:
        raise InputError("the cell is not on the board; coordinates start from 0 at the lower left")
    return [values.as_cell(numbers)]
