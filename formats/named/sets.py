"""Named sets of pieces: families, which are generated, and the pieces of particular puzzles."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import Any

from packsat.formats import values
from packsat.formats.draft import gather
from packsat.formats.drawn.shapes import read_picture
from packsat.formats.grids import TYPED_GRIDS
from packsat.formats.named.puzzles import data_names, data_text
from packsat.formats.toml.reader import read_toml
from packsat.models.errors import InputError, nearest
from packsat.models.grids import SQUARE
from packsat.models.kind import letters
from packsat.models.lattice import Lattice
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Shape, shape_of

# Editors and phones put these in the place of the prime in a name such as F'.
_PRIMES = re.compile("[\u2018\u2019\u2032\xb4]")


def set_names() -> list[str]:
    return [*_families_file()["families"], *data_names("sets")]


def set_size(name: str) -> int:
    """Returns the number of pieces in a set. That of a large family is looked up, which spares growing it."""
    return int(_families_file()["sizes"].get(name) or len(_members(name)))


def set_grid(name: str) -> str:
    """Returns the name of a set's grid, without growing a family."""
    keys = _families_file()["families"].get(name) or tomllib.loads(data_text(f"sets/{name}"))
    return str(keys.get("grid", SQUARE.name))


def find_set(name: object, grid: Lattice | None = None) -> tuple[Piece, ...]:
    """Returns the pieces of the set of that name. With `grid`, a set from another grid is refused."""
    name = values.choice(name, "set", set_names())
    own = _members(name)[0].shape.lattice
    if grid is not None and own.name != grid.name:
        advice = twin_advice(name, grid) or f'; for this set, write grid = "{own.name}" at the top'
        raise InputError(
            f"{name!r} is on the {own.name} grid, but this file is on the {grid.name} grid{advice}"
        )
    return _members(name)


def names_members(text: str) -> bool:
    """Returns whether it has the form SET:A,B, even with a slip in the set's name. C:x.txt has not."""
    name, colon, _ = text.partition(":")
    return bool(colon) and nearest(name.strip(), set_names(), cutoff=0.75) is not None


def chosen_members(text: str) -> tuple[Piece, ...]:
    """Returns the pieces that SET:A,B names, in that order. Each mention of a name is one copy."""
    name, _, listed = text.partition(":")
    members = {piece.name: piece for piece in find_set(name)}
    words = _PRIMES.sub("'", listed).replace(",", " ").split()
    if not words:
        raise InputError(f"name its pieces after the colon; choose from {', '.join(members)}")
    copies = Counter(values.choice(word, "piece", members) for word in words)
    return gather(replace(members[each], least=number, most=number) for each, number in copies.items())


def twin_advice(name: str, grid: Lattice) -> str:
    """Returns a clause that names the set with the same pieces on that grid, or "" if there is none."""
    name = values.folded(name.partition(":")[0])
    twin = name.removesuffix("-balls") if name.endswith("-balls") else f"{name}-balls"
    if twin in set_names() and _members(twin)[0].shape.lattice.name == grid.name:
        return f"; the set {twin!r} has these pieces on the {grid.name} grid"
    return ""


@cache
def _families_file() -> dict[str, Any]:
    return tomllib.loads(data_text("families"))


@cache
def _members(name: str) -> tuple[Piece, ...]:
    if name in _families_file()["families"]:
        return _generated(**_families_file()["families"][name])
    return read_toml(data_text(f"sets/{name}"), find_set).pieces


def _generated(
    cells: int, flat: bool, turn: Turn = "any", names: str = "", prefix: str = "", grid: str = "square"
) -> tuple[Piece, ...]:
    """Returns a family's pieces: the named ones, their mirror images with a prime, and the rest numbered."""
    lattice = TYPED_GRIDS[grid]
    shapes = family(cells, flat=flat, turn=turn, lattice=lattice)
    if not lattice.is_cubic:
        named = _lettered(cells, flat, lattice)
    elif names:
        named = _conventional(names)
    else:
        named = [
            (f"{prefix}{at}", it)
            for at, it in enumerate(family(cells, flat=flat, turn="any", lattice=lattice), 1)
        ]
    # All may have their names already, and then none has a mirror image to add.
    if turn == "any" and len(named) == len(shapes):
        return tuple(Piece(shape, name) for name, shape in named)
    unnamed = {_standard(shape, turn): shape for shape in shapes}
    pieces = []
    mirrored = [(f"{name}'", shape.moved(lattice.upright_mirror)) for name, shape in named]
    for name, shape in named + mirrored:
        if (member := _standard(shape, turn)) in unnamed:
            del unnamed[member]
            pieces.append(Piece(shape, name, turn=turn))
    pieces += (Piece(shape, f"{prefix}{at}", turn=turn) for at, shape in enumerate(unnamed.values(), 1))
    return tuple(pieces)


def _conventional(table: str) -> list[tuple[str, Shape]]:
    """Returns the names and shapes in a table of families.toml, as they are usually drawn."""
    pictures: dict[str, str] = _families_file()["names"][table]
    return [(name, read_picture(rows.replace("/", "\n")).shape) for name, rows in pictures.items()]


def _lettered(cells: int, flat: bool, lattice: Lattice) -> list[tuple[str, Shape]]:
    """Returns a family's shapes with a letter for each, those with the fewest rows first."""
    shapes = sorted(family(cells, flat=flat, turn="any", lattice=lattice), key=lambda shape: shape.size[1])
    return list(zip(letters(), shapes, strict=False))


@cache
def family(cells: int, *, flat: bool, turn: Turn, lattice: Lattice = SQUARE) -> list[Shape]:
    """Returns all connected shapes of so many cells, in a fixed order. Those equal by `turn` come once."""
    shapes = _different((shape_of([cell], lattice=lattice) for cell in lattice.sorts), turn)
    for _ in range(cells - 1):
        grown = [larger for shape in shapes for larger in _grown(shape, flat)]
        # A plane shape of balls was grown from only one of its two hands, which misses some mirror images.
        mirrored = [shape.moved(lattice.mirror) for shape in grown] if lattice.has_balls else []
        shapes = _different(grown + mirrored, turn)
    standards = sorted((_standard(shape, turn) for shape in shapes), key=attrgetter("cells"))
    return [_lying_down(shape, turn) for shape in standards]


def _different(shapes: Iterable[Shape], turn: Turn) -> list[Shape]:
    """Returns the shapes that are no orientation of an earlier one. Only those are turned, which is slow."""
    different, seen = [], set[Shape]()
    for shape in shapes:
        if shape not in seen:
            different.append(shape)
            seen.update(Piece(shape, turn=turn).orientations(flat=False))
    return different


def _standard(shape: Shape, turn: Turn) -> Shape:
    """Returns the orientation that stands for all of a shape's orientations."""
    return min(Piece(shape, turn=turn).orientations(flat=False), key=attrgetter("cells"))


def _lying_down(shape: Shape, turn: Turn) -> Shape:
    """Returns the lowest and then the widest orientation, which is the easiest to read in a picture."""
    return min(Piece(shape, turn=turn).orientations(flat=False), key=lambda other: other.size[::-1])


def _grown(shape: Shape, flat: bool) -> Iterator[Shape]:
    """Yields the shape with one more cell, in each possible way."""
    lattice = shape.lattice
    around = {other for cell in shape.cells for other in lattice.neighbours(cell) if other not in shape}
    allowed = (cell for cell in around if not flat or cell[2] == 0)
    return (shape_of(lattice.normalised([*shape.cells, cell]), lattice=lattice) for cell in allowed)
