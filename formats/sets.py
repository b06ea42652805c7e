"""Named sets of pieces: families, which are generated, and the pieces of particular puzzles."""

import tomllib
from functools import cache
from typing import Any

from packsat.formats import values
from packsat.formats.data_files import data_names, data_text
from packsat.formats.families import family, standard
from packsat.formats.pictures import read_picture
from packsat.formats.toml_pieces import read_entry
from packsat.models.lattice import MIRROR
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Shape, shape_of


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
    entries = tomllib.loads(data_text(f"sets/{name}"))["pieces"]
    return tuple(piece for entry in entries for piece in read_entry(entry, find_set))


def _generated(
    cells: int, flat: bool, turn: Turn = "any", names: str = "", prefix: str = ""
) -> tuple[Piece, ...]:
    """Members with a conventional name come first, as they are usually drawn. The rest are numbered."""
    unnamed = {standard(shape, turn): shape for shape in family(cells, flat=flat, turn=turn)}
    pieces = []
    for name, shape in _conventional(names):
        if (member := standard(shape, turn)) in unnamed:
            del unnamed[member]
            pieces.append(Piece(shape, name, turn=turn))
    numbered = (
        Piece(shape, f"{prefix}{number}", turn=turn) for number, shape in enumerate(unnamed.values(), 1)
    )
    return (*pieces, *numbered)


def _conventional(table: str) -> list[tuple[str, Shape]]:
    """The names of a table, and then each name with a prime for its mirror image."""
    pictures: dict[str, str] = _families()["names"].get(table, {})
    named = [(name, shape_of(read_picture(rows.replace("/", "\n")).cells)) for name, rows in pictures.items()]
    return named + [(f"{name}'", shape.moved(MIRROR)) for name, shape in named]
