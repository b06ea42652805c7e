"""Cubes drawn with characters: a front is 5 columns by 4 rows, and a step back is 2 right and 2 up.

Each face that can be seen is a stamp of dabs: characters with a depth. Keeping the nearest dab at each pixel
removes the hidden lines.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, product

from packsat.assembly.sight import CUBE_DEPTH, CUBE_HEIGHT, CUBE_WIDTH, Pixel, pixel_of
from packsat.decoders.drawing.colours import Colour
from packsat.decoders.drawing.surfaces import FRONT, RIGHT, SEEN_NORMALS, TOP, exposed_faces, merges_with
from packsat.models.lattice import ORIGIN, Cell, add
from packsat.models.shape import Shape

_CORNER, _EDGE, _FILL = range(3)  # of dabs at the same depth, the lowest of these shows
_AROUND = [(u, v) for u, v in product((-1, 0, 1), repeat=2) if u or v]  # the neighbours in a face's plane

_Dab = tuple[int, int, str, int]  # depth, one of the three ranks above, character, and the index of the item


@dataclass(frozen=True)
class TextItem:
    """One shape in a picture. `marks` replace the label on single cells."""

    shape: Shape
    label: str = ""
    fill: str = " "
    colour: Colour | None = None
    marks: Mapping[Cell, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Axis:
    direction: Cell
    length: int  # of a cube's edge, in characters
    line: str

    def times(self, factor: int) -> Cell:
        x, y, z = self.direction
        return (x * factor, y * factor, z * factor)


_X = _Axis((1, 0, 0), CUBE_WIDTH, "-")
_Y = _Axis((0, 1, 0), CUBE_DEPTH, "/")
_Z = _Axis((0, 0, 1), CUBE_HEIGHT, "|")
_FACES = {FRONT: (ORIGIN, _X, _Z), TOP: (TOP, _X, _Y), RIGHT: (RIGHT, _Y, _Z)}  # first corner, axes u and v
# The pixel and the depth of a label's first letter. The right face is too narrow for a label.
_LABEL_STARTS = {FRONT: ((-2, 2), 0), TOP: ((-CUBE_HEIGHT - 1, 3), 1)}
_LONGEST_LABEL = CUBE_WIDTH - 2


def draw_items(items: Sequence[TextItem], left: int | None = None) -> list[str]:
    """The lines of the picture. Pictures with the same `left` column line up."""
    dabs = _nearest_dabs(items)
    if not dabs:
        return []
    rows: dict[int, dict[int, _Dab]] = {}
    for (row, column), dab in dabs.items():
        rows.setdefault(row, {})[column] = dab
    if left is None:
        left = min(column for _, column in dabs)
    return [_line(rows.get(row, {}), left, items) for row in range(min(rows), max(rows) + 1)]


def picture_area(size: Cell) -> int:
    """The number of characters in the picture of a box."""
    row, column = pixel_of(size)
    return (1 - row) * (1 + column)


def _nearest_dabs(items: Sequence[TextItem]) -> dict[Pixel, _Dab]:
    owners = {cell: index for index, item in enumerate(items) for cell in item.shape.cells}
    dabs: dict[Pixel, _Dab] = {}
    labels: list[tuple[str, dict[Pixel, _Dab]]] = []  # each with the dabs that it would replace
    for face in exposed_faces(owners, owners, SEEN_NORMALS):
        cell, normal = face
        owner = owners[cell]
        item = items[owner]
        merged = tuple(merges_with(face, add(cell, offset), owners) for offset in _offsets_around(normal))
        top, left = pixel_of(cell)
        for (row, column), depth, rank, char in _stamp(normal, merged, item.fill):
            pixel = (top + row, left + column)
            dab = (CUBE_DEPTH * cell[1] + depth, rank, char, owner)
            if pixel not in dabs or dab < dabs[pixel]:
                dabs[pixel] = dab
        if normal in _LABEL_STARTS and (label := item.marks.get(cell, item.label)[:_LONGEST_LABEL]):
            (row, column), depth = _LABEL_STARTS[normal]
            blank = (CUBE_DEPTH * cell[1] + depth, _FILL, item.fill, owner)
            labels.append((label, {(top + row, left + column + at): blank for at in range(len(label))}))
    for label, blanks in labels:
        if all(dabs[pixel] == blank for pixel, blank in blanks.items()):  # or S14 could read as S1
            for char, (pixel, (depth, rank, _, owner)) in zip(label, blanks.items(), strict=True):
                dabs[pixel] = (depth, rank, char, owner)
    return dabs


@cache
def _offsets_around(normal: Cell) -> list[Cell]:
    _, across, up = _FACES[normal]
    return [add(across.times(u), up.times(v)) for u, v in _AROUND]


@cache
def _stamp(normal: Cell, merged: tuple[bool, ...], fill: str) -> list[tuple[Pixel, int, int, str]]:
    """Pixel, depth, rank and character of each dab of a face. `merged` has a flag for each of `_AROUND`."""
    start, across, up = _FACES[normal]
    top, left = pixel_of(start)
    apart = {neighbour for neighbour, merges in zip(_AROUND, merged, strict=True) if not merges}
    stamp = []
    for u, v in product(range(across.length + 1), range(up.length + 1)):
        right, back, rise = add(across.times(u), up.times(v))
        # Which neighbour a dab on the rim borders on; 0 inside the face.
        rim_u, rim_v = {0: -1, across.length: 1}.get(u, 0), {0: -1, up.length: 1}.get(v, 0)
        if apart.isdisjoint([(rim_u, 0), (0, rim_v), (rim_u, rim_v)]):
            rank, char = _FILL, fill
        elif rim_u and rim_v:
            rank, char = _CORNER, "+"
        else:
            rank, char = _EDGE, up.line if rim_u else across.line
        stamp.append(((top - rise - back, left + right + back), back, rank, char))
    return stamp


def _line(dabs: Mapping[int, _Dab], left: int, items: Sequence[TextItem]) -> str:
    chars: list[tuple[str, Colour | None]] = [(" ", None)] * (max(dabs, default=left - 1) + 1 - left)
    for column, (_, rank, char, owner) in dabs.items():
        chars[column - left] = (char, items[owner].colour if rank == _FILL else None)
    runs = groupby(chars, key=lambda pair: pair[1])
    return "".join(_on_colour("".join(char for char, _ in run), colour) for colour, run in runs)


def _on_colour(text: str, colour: Colour | None) -> str:
    return text if colour is None else "\x1b[30;48;2;{};{};{}m{}\x1b[0m".format(*colour, text)
