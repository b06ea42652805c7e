"""Takes cells out of a board, for `block` and for pieces that already lie on it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence, Set
from dataclasses import replace

from packsat.formats import values
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown, within
from packsat.models.lattice import Cell
from packsat.models.shape import shape_of

Block = str | int | Sequence[int]

_ROW_AND_COLUMN = re.compile(r"([A-Za-z]{1,7})([0-9]{1,10})")


def blocked(board: Board, blocks: Iterable[Block]) -> Board:
    """Returns the board without the cells that the blocks name: by coordinates, by label or like B4."""
    taken: set[Cell] = set()
    for block in blocks:
        with within(shown(block)):
            for cell in _cells_of(block, board):
                if cell in taken:
                    raise InputError("the cell is repeated")
                taken.add(cell)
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
        unblocked=board.unblocked or board.shape,
    )


def _cells_of(block: Block, board: Board) -> Iterator[Cell]:
    # In reading order, since a message may list them.
    labels = dict(sorted(board.labels, key=lambda each: (each[1][2], -each[1][1], each[1][0])))
    if not isinstance(block, str | int) or (block not in labels and _is_point(block)):
        yield _cell_at(block, board)
        return
    for word in _words(block, labels) if isinstance(block, str) else [values.name(block)]:
        if labels:
            label = values.choice(word, "label", labels)
            yield from (cell for name, cell in board.labels if name == label)
        else:
            yield _cell_in_row(word, board)


def _is_point(block: str | int) -> bool:
    """Returns whether it has the form of coordinates, as "2,0" has even if the labels are numbers."""
    if isinstance(block, int) or not re.search(r"\d\s*,", block):
        return False
    # An x may stand between coordinates, but "X1, X2" names two cells in row X.
    has_only_names = all(map(_ROW_AND_COLUMN.fullmatch, block.replace(",", " ").split()))
    return not has_only_names and not any(map(str.isalpha, "".join(values.numbers_in(block))))


def _words(text: str, labels: Collection[str]) -> list[str]:
    """Returns the text cut at commas and then at spaces, but never inside a label."""
    known = set(map(values.folded, labels))

    def is_label(part: str) -> bool:
        return values.folded(" ".join(part.split())) in known

    parts = [text] if is_label(text) else text.split(",")
    return [word for part in parts for word in ([part] if is_label(part) else part.split())] or [text]


def _cell_at(block: Block, board: Board) -> Cell:
    numbers = values.point(block)
    if len(numbers) == 2 and board.shape.size[2] > 1:
        raise InputError("mixed dimensions: the board has layers, so a cell is X,Y,Z")
    if values.as_cell(numbers) not in board.shape:
        start = "from 0 at the lower left" if board.shape.lattice.is_cubic else "as in `format=json`"
        raise InputError(f"the cell is not on the board; coordinates are counted {start}")
    return values.as_cell(numbers)


def _cell_in_row(word: str, board: Board) -> Cell:
    """Returns the cell that a word names: B4 is in the second row from the top. After row Z comes AA."""
    (left, bottom, z), (columns, rows, layers) = board.shape.origin, board.shape.size
    if layers > 1 or not board.shape.lattice.is_cubic:
        raise InputError(
            "the board has no labels, and names like B4 are for one layer of squares; "
            f"give a cell as {'X,Y,Z' if layers > 1 else 'X,Y'}"
        )
    if (match := _ROW_AND_COLUMN.fullmatch(word)) is None:
        raise InputError("the board has no labels; give a cell as X,Y, or by row and column like B4")
    row = 0
    for letter in match[1].upper():
        row = 26 * row + ord(letter) - ord("A") + 1
    cell = (left + int(match[2]) - 1, bottom + rows - row, z)
    if cell not in board.shape:
        raise InputError(
            f"{word} is not on the board; the letter is one of {rows} rows, from A at the top, "
            f"and the number one of {columns} columns, from 1 at the left"
        )
    return cell
