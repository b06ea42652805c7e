"""The words on a board's cells, such as a calendar's months and days."""

import re

from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.shape import Shape, shape_of

_ONE_WORD = re.compile(r"\w{1,12}")


def cell_labels(board: Board) -> dict[Cell, str]:
    """Those of blocked cells too."""
    return {cell: label for label, cell in (*board.labels, *board.blocked) if label}


def grid_labels(board: Board) -> dict[Cell, str]:
    """The labels that can stand among pieces. Punctuation would keep the picture from being read back."""
    return {cell: label for cell, label in cell_labels(board).items() if _ONE_WORD.fullmatch(label)}


def labelled_outline(board: Board) -> Shape:
    """The board with those of its blocked cells that have a label. They may lie outside its bounding box."""
    blocked = [cell for label, cell in board.blocked if label]
    return shape_of([*board.shape.cells, *blocked], lattice=board.shape.lattice) if blocked else board.shape
