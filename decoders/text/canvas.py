"""Cubes drawn with characters: a front is 5 columns by 4 rows, and a step back is 2 right and 2 up.

Each face that can be seen is a stamp of dabs: characters with a depth. Keeping the nearest dab at each pixel
removes the hidden lines.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, product
from operator import itemgetter

from packsat.assembly.sight import CUBE_DEPTH, CUBE_HEIGHT, CUBE_WIDTH, Pixel, pixel_of
from packsat.decoders.drawing.colours import Colour
from packsat.decoders.drawing.surfaces import (
    FRONT,
    RIGHT,
    SEEN_NORMALS,
    TOP,
    Face,
    exposed_faces,
    merges_with,
)
from packsat.models.lattice import ORIGIN, Cell, add
from packsat.models.shape import Shape

_CORNER, _EDGE, _FILL = range(3)  # of dabs at the same depth, the lowest of these shows
_AROUND = [(u, v) for u, v in product((-1, 0, 1), repeat=2) if u or v]  # the neighbours in a face's plane
_NEARBY = [(x, y, z) for x, y, z in product((-1, 0, 1), repeat=3)]

_Dab = tuple[int, int, str, int]  # depth, one of the three ranks above, character, and the key of the item
_Label = tuple[str, int, _Dab]  # the text, its first column, and the dab that each letter would replace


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
    """Returns the lines of the picture. Pictures with the same `left` column line up."""
    if left is None:
        left = left_column(item.shape for item in items)
    return Canvas(left).draw(dict(enumerate(items)))


def left_column(shapes: Iterable[Shape]) -> int:
    """Returns the first column that a picture of these shapes uses."""
    return min((pixel_of(cell)[1] for shape in shapes for cell in shape.cells), default=0)


def picture_area(size: Cell) -> int:
    """Returns the number of characters in the picture of a box."""
    row, column = pixel_of(size)
    return (1 - row) * (1 + column)


class Canvas:
    """Draws one picture after another, and works out again only what differs from the one before.

    A step of an assembly thus costs as much as its text, however many cubes are hidden inside.
    """

    def __init__(self, left: int) -> None:
        self._left = left
        self._items: Mapping[int, TextItem] = {}
        self._owners: dict[Cell, int] = {}
        self._faces: dict[Face, list[tuple[int, int, _Dab]]] = {}  # the row, the column and the dab
        self._dabs: defaultdict[int, dict[int, list[_Dab]]] = defaultdict(dict)  # by row and column
        self._labels: defaultdict[int, dict[Face, _Label]] = defaultdict(dict)  # by row
        self._lines: dict[int, str] = {}

    def draw(self, items: Mapping[int, TextItem]) -> list[str]:
        """Returns the lines of a picture of these items. An item keeps its key from picture to picture."""
        cells = self._replace_items(items)
        rows = {row for face in product(cells, SEEN_NORMALS) for row in self._erase(face)}
        for face in exposed_faces(cells & self._owners.keys(), self._owners, SEEN_NORMALS):
            rows.update(self._add(face))
        self._lines.update((row, self._line(row)) for row in rows)
        used = [row for row, line in self._lines.items() if line]
        return [self._lines.get(row, "") for row in range(min(used), max(used) + 1)] if used else []

    def _replace_items(self, items: Mapping[int, TextItem]) -> set[Cell]:
        """Returns the cells whose faces may look different now: those that changed, and those around them."""
        old, self._items = self._items, items
        gone = {cell for key, item in old.items() if items.get(key) is not item for cell in item.shape.cells}
        for cell in gone:
            del self._owners[cell]
        new = {
            cell: key for key, item in items.items() if old.get(key) is not item for cell in item.shape.cells
        }
        cells = gone | new.keys()
        if self._owners:
            cells |= {add(cell, step) for cell in cells for step in _NEARBY} & self._owners.keys()
        self._owners.update(new)
        return cells

    def _erase(self, face: Face) -> Iterator[int]:
        """Removes a face, and yields the rows that it was in."""
        for row, column, dab in self._faces.pop(face, ()):
            self._dabs[row][column].remove(dab)
            self._labels[row].pop(face, None)
            yield row

    def _add(self, face: Face) -> Iterator[int]:
        """Adds a face, and yields the rows that it is in."""
        cell, normal = face
        owner = self._owners[cell]
        item, (top, left), back = self._items[owner], pixel_of(cell), CUBE_DEPTH * cell[1]
        merged = tuple(merges_with(face, add(cell, step), self._owners) for step in _offsets_around(normal))
        self._faces[face] = [
            (top + row, left + column, (back + depth, rank, char, owner))
            for (row, column), depth, rank, char in _stamp(normal, merged, item.fill)
        ]
        if normal in _LABEL_STARTS and (label := item.marks.get(cell, item.label)[:_LONGEST_LABEL]):
            (row, column), depth = _LABEL_STARTS[normal]
            self._labels[top + row][face] = (label, left + column, (back + depth, _FILL, item.fill, owner))
        for row, column, dab in self._faces[face]:
            self._dabs[row].setdefault(column, []).append(dab)
            yield row

    def _line(self, row: int) -> str:
        """Returns the text of a row, which has the nearest dab in each column."""
        nearest = {column: min(dabs) for column, dabs in self._dabs[row].items() if dabs}
        for label, start, blank in self._labels[row].values():
            if all(nearest[start + at] == blank for at in range(len(label))):  # or S14 could read as S1
                depth, rank, _, owner = blank
                nearest.update((start + at, (depth, rank, char, owner)) for at, char in enumerate(label))
        left = self._left
        chars: list[tuple[str, Colour | None]] = [(" ", None)] * (max(nearest, default=left - 1) + 1 - left)
        for column, (_, rank, char, owner) in nearest.items():
            chars[column - left] = (char, self._items[owner].colour if rank == _FILL else None)
        runs = groupby(chars, key=itemgetter(1))
        return "".join(_on_colour("".join(map(itemgetter(0), run)), colour) for colour, run in runs)


@cache
def _offsets_around(normal: Cell) -> list[Cell]:
    """Returns the step to each neighbour of `_AROUND`, in the plane of a face with this normal."""
    _, across, up = _FACES[normal]
    return [add(across.times(u), up.times(v)) for u, v in _AROUND]


@cache
def _stamp(normal: Cell, merged: tuple[bool, ...], fill: str) -> list[tuple[Pixel, int, int, str]]:
    """Returns the pixel, depth, rank and character of each dab of a face.

    `merged` says for each neighbour of `_AROUND` whether the surface goes on there.
    """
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


def _on_colour(text: str, colour: Colour | None) -> str:
    """Returns the text with the terminal's codes for this background colour, if there is one."""
    return text if colour is None else "\x1b[30;48;2;{};{};{}m{}\x1b[0m".format(*colour, text)
