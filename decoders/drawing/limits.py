"""Refusals for pictures that would be too large, decided by arithmetic before any drawing."""

from collections.abc import Iterable
from math import prod

from packsat.decoders.drawing.captions import size_text
from packsat.models.limits import TooLargeError
from packsat.models.shape import Shape

_MOST_CELLS = 100_000  # for formats that draw every cube
_MOST_TEXT_CELLS, _LONGEST_TEXT_SIDE = 250_000, 2_000  # for the dots and grid formats
_USE_SVG = "--format svg draws boxes of any size"


def refuse_above(most: int, amount: int, things: str, format_name: str, advice: str = _USE_SVG) -> None:
    if amount > most:
        cause = f"{amount:,} {things}, and the limit is {most:,}"
        raise TooLargeError(f"too large for the {format_name} format: {cause}; {advice}")


def refuse_many_cells(shapes: Iterable[Shape], format_name: str) -> None:
    refuse_above(_MOST_CELLS, sum(shape.volume for shape in shapes), "cells", format_name)


def fits_text(shape: Shape) -> bool:
    return prod(shape.size) <= _MOST_TEXT_CELLS and max(shape.size) <= _LONGEST_TEXT_SIDE


def refuse_large_text(shape: Shape) -> None:
    if not fits_text(shape):
        sides = size_text(shape.size, flat=True)
        raise TooLargeError(f"{sides} is too big for a text picture: use --format svg")
