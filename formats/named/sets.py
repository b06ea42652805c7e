"""Named sets of pieces: families, which are generated, and the pieces of particular puzzles."""

import tomllib
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from typing import Any

from packsat.formats import values
from packsat.formats.drawn.shapes import read_picture
from packsat.formats.named.puzzles import data_names, data_text
from packsat.formats.toml.reader import read_toml
from packsat.models.cubic import MIRROR
from packsat.models.lattice import ORIGIN
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Box, Shape, shape_of


def set_names() -> list[str]:
    return [*_families()["families"], *data_names("sets")]


def find_set(name: object) -> tuple[Piece, ...]:
    return _members(values.choice(name, "set", set_names()))


@cache
def _families() -> dict[str, Any]:
    return tomllib.loads(data_text("families"))


@cache
def _members(name: str) -> tuple[Piece, ...]:
    if name in _families()["families"]:
        return _generated(**_families()["families"][name])
    return read_toml(data_text(f"sets/{name}"), find_set).pieces


def _generated(
    cells: int, flat: bool, turn: Turn = "any", names: str = "", prefix: str = ""
) -> tuple[Piece, ...]:
    """Members with a conventional name come first, as they are usually drawn. The rest are numbered."""
    unnamed = {_standard(shape, turn): shape for shape in family(cells, flat=flat, turn=turn)}
    pieces = []
    for name, shape in _conventional(names):
        if (member := _standard(shape, turn)) in unnamed:
            del unnamed[member]
            pieces.append(Piece(shape, name, turn=turn))
    numbered = (
        Piece(shape, f"{prefix}{number}", turn=turn) for number, shape in enumerate(unnamed.values(), 1)
    )
    return (*pieces, *numbered)


def _conventional(table: str) -> list[tuple[str, Shape]]:
    """The named shapes in a table of families.toml, and then their mirror images, named with a prime."""
    pictures: dict[str, str] = _families()["names"].get(table, {})
    named = [(name, read_picture(rows.replace("/", "\n")).shape) for name, rows in pictures.items()]
    return named + [(f"{name}'", shape.moved(MIRROR)) for name, shape in named]


def family(cells: int, *, flat: bool, turn: Turn) -> list[Shape]:
    """All connected shapes of so many cells, in a fixed order. Those that `turn` makes equal come once."""
    shapes: set[Shape] = {Box((1, 1, 1))}
    for _ in range(cells - 1):
        shapes = {
            _standard(grown, turn) for shape in shapes for grown in _grown(_lying_down(shape, turn), flat)
        }
    return [_lying_down(shape, turn) for shape in sorted(shapes, key=attrgetter("cells"))]


def _standard(shape: Shape, turn: Turn) -> Shape:
    """The orientation that stands for all of a shape's orientations."""
    return min(Piece(shape, turn=turn).orientations(flat=False), key=attrgetter("cells"))


def _lying_down(shape: Shape, turn: Turn) -> Shape:
    """The lowest and then the widest orientation, which is the easiest to read in a picture."""
    return min(Piece(shape, turn=turn).orientations(flat=False), key=lambda other: other.size[::-1])


def _grown(shape: Shape, flat: bool) -> Iterator[Shape]:
    around = {other for cell in shape.cells for other in shape.lattice.neighbours(cell) if other not in shape}
    return (shape_of((*shape.cells, cell)).at(ORIGIN) for cell in around if not flat or cell[2] == 0)
