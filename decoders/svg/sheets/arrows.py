"""The arrows that show which way pieces go, in an oblique view."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import hypot

from packsat.assembly.straight import Way
from packsat.decoders.drawing.surfaces import SEEN_NORMALS
from packsat.decoders.svg.figure import Figure, Point, strokes
from packsat.decoders.svg.oblique_view import oblique_point
from packsat.decoders.svg.scene import Scene
from packsat.models.lattice import ORIGIN, Cell, subtract
from packsat.models.shape import Shape, Span, spans_of

ARROW_LENGTH = 30


def with_arrows_in_view(view: Figure, scene: Scene, shapes: Iterable[Shape], way: Way) -> Figure:
    """Each piece is pushed or pulled, whichever puts its arrow on the end that faces the reader."""
    pushes = way.outward in SEEN_NORMALS
    normal = way.outward if pushes else subtract(ORIGIN, way.outward)

    def prominence(span: Span) -> tuple[int, ...]:
        x, y, z = low = span[0]
        return normal[way.axis] * low[way.axis], -y, z, x

    for shape in shapes:
        view = _with_arrow(view, *_ray(scene, max(spans_of(shape), key=prominence), normal), pushes)
    return view


def _ray(scene: Scene, span: Span, normal: Cell) -> tuple[Point, Point]:
    """The middle of one face of the span, and the direction in which it looks, as they lie in the picture."""
    middle = [(a + b + out * (b - a)) / 2 for a, b, out in zip(*span, normal, strict=True)]
    x, y = oblique_point(scene, middle)
    out_x, out_y = oblique_point(scene, [at + out for at, out in zip(middle, normal, strict=True)])
    length = hypot(out_x - x, out_y - y)
    return (x, y), ((out_x - x) / length, (out_y - y) / length)


def _with_arrow(view: Figure, face: Point, outward: Point, pushes: bool) -> Figure:
    dx, dy = outward
    far = (face[0] + ARROW_LENGTH * dx, face[1] + ARROW_LENGTH * dy)
    lines = _arrow_lines(far, face, outward) if pushes else _arrow_lines(face, far, (-dx, -dy))
    return replace(view, elements=[*view.elements, strokes(lines, 6, "white"), strokes(lines, 3, "#c00000")])


def _arrow_lines(tail: Point, tip: Point, backward: Point) -> list[Sequence[Point]]:
    (x, y), (dx, dy) = tip, backward
    left, right = ((x + 9 * dx + turn * dy, y + 9 * dy - turn * dx) for turn in (-5, 5))
    return [[tail, tip], [left, tip, right]]
