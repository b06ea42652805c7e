"""When a board is too big to be drawn as text."""

from math import prod

from packsat.models.limits import TooLargeError
from packsat.models.shape import Shape

_MOST_CELLS = 250_000
_LONGEST_SIDE = 2_000


def require_text_sized(shape: Shape) -> None:
    if prod(shape.size) > _MOST_CELLS or max(shape.size) > _LONGEST_SIDE:
        sides = "x".join(map(str, shape.size[:2] if shape.size[2] == 1 else shape.size))
        raise TooLargeError(f"{sides} is too big for a text picture: use --format svg")
