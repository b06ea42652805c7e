"""The arrows that show which way pieces go, in an oblique view."""

from collections.abc import Iterable
from dataclasses import replace
from math import hypot
from xml.etree.ElementTree import Element

from packsat.assembly.straight import Way
from packsat.decoders.svg.figure import Figure, strokes
from packsat.decoders.svg.oblique_view import oblique_point
from packsat.decoders.svg.scene import Scene
from packsat.models.shape import Shape, spans_of

ARROW_LENGTH = 30


def with_arrows(view: Figure, scene: Scene, shapes: Iterable[Shape], way: Way) -> Figure:
    arrows = [node for shape in shapes for node in _arrow(scene, shape, way)]
    return replace(view, elements=[*view.elements, *arrows])


def _arrow(scene: Scene, shape: Shape, way: Way) -> list[Element]:
    """It points along the piece's way in, at the middle of its trailing face."""
    low, high = max(spans_of(shape), key=lambda span: way.sign * span[0][way.axis])
    middle = [(a + b + out * (b - a)) / 2 for a, b, out in zip(low, high, way.outward, strict=True)]
    x, y = oblique_point(scene, middle)
    out_x, out_y = oblique_point(scene, [at + out for at, out in zip(middle, way.outward, strict=True)])
    length = hypot(out_x - x, out_y - y)
    dx, dy = (out_x - x) / length, (out_y - y) / length
    barbs = [(x + 9 * dx + turn * dy, y + 9 * dy - turn * dx) for turn in (-5, 5)]
    tail = (x + ARROW_LENGTH * dx, y + ARROW_LENGTH * dy)
    lines = [[tail, (x, y)], [barbs[0], (x, y), barbs[1]]]
    return [strokes(lines, 6, "white"), strokes(lines, 3, "#c00000")]
