"""The words on a board's cells, such as a calendar's months and days."""

import re

from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.shape import Shape, shape_of

_ONE_WORD = re.compile(r"\w{1,12}")


def cell_labels(board: Board) -> dict[Cell, str]:
    """Returns the label of each cell that has one, blocked cells included."""
    return {cell: label for label, cell in (*board.labels, *board.blocked) if label}


def grid_labels(board: Board) -> dict[Cell, str]:
    """Returns the labels that the `grid` format shows: single words, which can be read back."""
    return {cell: label for cell, label in cell_labels(board).items() if _ONE_WORD.fullmatch(label)}


def labelled_outline(board: Board) -> Shape:
    """Returns the board's shape plus its labelled blocked cells, which may lie outside its bounding box."""
    blocked = [cell for label, cell in board.blocked if label]
    return shape_of([*board.shape.cells, *blocked], lattice=board.shape.lattice) if blocked else board.shape
