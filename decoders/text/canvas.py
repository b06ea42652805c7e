"""Cubes drawn with characters: a front is 5 columns by 4 rows, and a step back is 2 right and 2 up.

Every character stands for one point on a face, so keeping the nearest point removes the hidden lines.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, product

from packsat.decoders.drawing.colours import Colour
from packsat.decoders.drawing.sight import CUBE_DEPTH, CUBE_HEIGHT, CUBE_WIDTH, Pixel, pixel_of
from packsat.decoders.drawing.surfaces import FRONT, RIGHT, SEEN_SIDES, TOP, open_faces
from packsat.models.lattice import ORIGIN, Cell, add
from packsat.models.shape import Shape

_CORNER, _EDGE, _FILL = range(3)  # where faces share a point, the lowest rank shows


@dataclass(frozen=True)
class Solid:
    """One piece in a picture. `marks` replace the label on single cells."""

    shape: Shape
    label: str = ""
    fill: str = " "
    colour: Colour | None = None
    marks: Mapping[Cell, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Axis:
    step: Cell
    length: int  # of a cube's edge, in characters
    line: str


_X = _Axis((1, 0, 0), CUBE_WIDTH, "-")
_Y = _Axis((0, 1, 0), CUBE_DEPTH, "/")
_Z = _Axis((0, 0, 1), CUBE_HEIGHT, "|")
_FACES = {FRONT: (ORIGIN, _X, _Z), TOP: (TOP, _X, _Y), RIGHT: (RIGHT, _Y, _Z)}  # first corner and axes

# Depth, rank, character and the index of the solid: the least of these is what a pixel shows.
_Point = tuple[int, int, str, int]


def picture_area(size: Cell) -> int:
    """The characters in the picture of a box."""
    row, column = pixel_of(size)
    return (1 - row) * (1 + column)


def draw_solids(solids: Sequence[Solid], left: int | None = None) -> list[str]:
    """The lines of the picture. Pictures with the same `left` column line up."""
    points = _nearest_points(solids)
    if not points:
        return []
    rows: dict[int, dict[int, _Point]] = {}
    for (row, column), point in points.items():
        rows.setdefault(row, {})[column] = point
    if left is None:
        left = min(column for _, column in points)
    return [_line(rows.get(row, {}), left, solids) for row in range(min(rows), max(rows) + 1)]


def left_column(shapes: Sequence[Shape]) -> int:
    return min((pixel_of(cell)[1] for shape in shapes for cell in shape.cells), default=0)


def _nearest_points(solids: Sequence[Solid]) -> dict[Pixel, _Point]:
    owners = {cell: index for index, solid in enumerate(solids) for cell in solid.shape.cells}
    points: dict[Pixel, _Point] = {}
    for cell, side in open_faces(owners, owners, SEEN_SIDES):
        owner = owners[cell]
        solid = solids[owner]
        beside = (add(cell, step) for step in _steps_around(side))
        joined = tuple(owners.get(other) == owner and add(other, side) not in owners for other in beside)
        top, left = pixel_of(cell)
        stamp = _stamp(side, joined, solid.marks.get(cell, solid.label), solid.fill)
        for row, column, depth, rank, char in stamp:
            pixel = (top + row, left + column)
            point = (_Y.length * cell[1] + depth, rank, char, owner)
            if pixel not in points or point < points[pixel]:
                points[pixel] = point
    return points


_AROUND = [(u, v) for u, v in product((-1, 0, 1), repeat=2) if u or v]


@cache
def _steps_around(side: Cell) -> list[Cell]:
    """From a cube to the eight around it in the plane of one face."""
    _, across, up = _FACES[side]
    return [add(_times(across.step, u), _times(up.step, v)) for u, v in _AROUND]


@cache
def _stamp(
    side: Cell, joined: tuple[bool, ...], label: str, fill: str
) -> list[tuple[int, int, int, int, str]]:
    """Row, column, depth, rank and character of each point of a face that merges with those `joined`."""
    start, across, up = _FACES[side]
    top, left = pixel_of(start)
    apart = {step for step, is_joined in zip(_AROUND, joined, strict=True) if not is_joined}
    text = dict(_label_points(side, label))
    stamp = []
    for u, v in product(range(across.length + 1), range(up.length + 1)):
        right, back, rise = add(_times(across.step, u), _times(up.step, v))
        rim_u, rim_v = (u == across.length) - (u == 0), (v == up.length) - (v == 0)
        if apart.isdisjoint([(rim_u, 0), (0, rim_v), (rim_u, rim_v)]):
            rank, char = _FILL, text.get((u, v), fill)
        elif rim_u and rim_v:
            rank, char = _CORNER, "+"
        else:
            rank, char = _EDGE, up.line if rim_u else across.line
        stamp.append((top - rise - back, left + right + back, back, rank, char))
    return stamp


def _label_points(side: Cell, label: str) -> Iterator[tuple[tuple[int, int], str]]:
    if side != RIGHT:  # which is one column wide
        _, across, up = _FACES[side]
        for u, char in zip(range(2, across.length), label, strict=False):
            yield (u, up.length // 2), char


def _times(step: Cell, factor: int) -> Cell:
    return (step[0] * factor, step[1] * factor, step[2] * factor)


def _line(points: Mapping[int, _Point], left: int, solids: Sequence[Solid]) -> str:
    found = (points.get(column) for column in range(left, max(points, default=left - 1) + 1))
    inked = [
        (" ", None) if point is None else (point[2], solids[point[3]].colour if point[1] == _FILL else None)
        for point in found
    ]
    runs = groupby(inked, key=lambda pair: pair[1])
    return "".join(_on_colour("".join(char for char, _ in run), colour) for colour, run in runs)


def _on_colour(text: str, colour: Colour | None) -> str:
    return text if colour is None else "\x1b[30;48;2;{};{};{}m{}\x1b[0m".format(*colour, text)
