"""Lets puzzles and packings show themselves in a notebook, without models knowing any decoder."""

from collections.abc import Callable
from typing import Any, ClassVar


class Drawable:
    svg_painter: ClassVar[Callable[[Any], str | None] | None] = None  # the API sets it

    def _repr_svg_(self) -> str | None:
        painter = Drawable.svg_painter
        return None if painter is None else painter(self)
