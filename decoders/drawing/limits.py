"""Refusals for pictures that would be too large, decided by arithmetic before any drawing."""

from collections.abc import Iterable
from math import prod

from packsat.models.limits import TooLargeError
from packsat.models.shape import Shape

MOST_CELLS = 100_000
USE_SVG = "--format svg draws boxes of any size"


def refuse_above(most: int, amount: int, things: str, format_name: str, advice: str = USE_SVG) -> None:
    if amount > most:
        cause = f"{amount:,} {things}, and the limit is {most:,}"
        raise TooLargeError(f"too large for the {format_name} format: {cause}; {advice}")


def refuse_many_cells(shapes: Iterable[Shape], format_name: str) -> None:
    refuse_above(MOST_CELLS, sum(shape.volume for shape in shapes), "cells", format_name)


_MOST_CELLS = 250_000
_LONGEST_SIDE = 2_000


def require_text_sized(shape: Shape) -> None:
    if prod(shape.size) > _MOST_CELLS or max(shape.size) > _LONGEST_SIDE:
        sides = "x".join(map(str, shape.size[:2] if shape.size[2] == 1 else shape.size))
        raise TooLargeError(f"{sides} is too big for a text picture: use --format svg")
