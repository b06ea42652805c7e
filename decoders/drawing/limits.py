"""Refusals for pictures that would be too large, decided by arithmetic before any drawing."""

from collections.abc import Iterable, Sequence
from math import prod

from packsat.assembly.straight import walls_of
from packsat.decoders.drawing.captions import amount_text, size_text
from packsat.models.board import Board
from packsat.models.limits import TooLargeError
from packsat.models.shape import Shape

_MOST_CELLS = 100_000  # for formats that draw every cube
_MOST_TEXT_CELLS, _LONGEST_TEXT_SIDE = 250_000, 2_000  # for the dots and grid formats
_MOST_MESHED_CELLS, _MOST_MESHED_BALLS = 20_000, 1000  # a ball takes about a thousand triangles
_MOST_GLAZED_CELLS = 8000
_USE_SVG = "`format=svg` draws boxes of any size"


def refuse_above(most: int, amount: int, things: str, format_name: str, advice: str = _USE_SVG) -> None:
    """Raises TooLargeError if the `amount` of these `things` is more than `most`."""
    if amount > most:
        cause = f"{amount:,} {things}, and the limit is {most:,}"
        raise TooLargeError(f"too large for the {format_name} format: {cause}; {advice}")


def refuse_many_cells(shapes: Iterable[Shape], format_name: str) -> None:
    refuse_above(_MOST_CELLS, sum(shape.volume for shape in shapes), "cells", format_name)


def refuse_large_meshes(shapes: Sequence[Shape], format_name: str) -> None:
    """Refuses too many cells that are no cubes. For cubes, each format has a limit of its own."""
    has_balls = any(shape.lattice.has_balls for shape in shapes)
    most, things = (_MOST_MESHED_BALLS, "balls") if has_balls else (_MOST_MESHED_CELLS, "cells")
    amount = sum(shape.volume for shape in shapes if not shape.lattice.is_cubic)
    refuse_above(most, amount, things, format_name, "use `format=svg`")


def glazed_walls(board: Board) -> Shape | None:
    """Returns the walls of its box. They are drawn cell by cell, so a large box is drawn without."""
    return walls_of(board) if prod(board.shape.size) <= _MOST_GLAZED_CELLS else None


def fits_text(shape: Shape) -> bool:
    """Returns whether the shape is small enough for the `dots` and `grid` formats."""
    return prod(shape.size) <= _MOST_TEXT_CELLS and max(shape.size) <= _LONGEST_TEXT_SIDE


def refuse_large_text(shape: Shape) -> None:
    if not fits_text(shape):
        sides = size_text(shape.size, True) if shape.lattice.is_cubic else f"a board of {amount_text(shape)}"
        raise TooLargeError(f"{sides} is too big for a text picture: use `format=svg`")
