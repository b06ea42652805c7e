"""Writes a puzzle as TOML, with pictures wherever a picture can say it."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import prod

from packsat.formats.drawn.marks import is_staggered
from packsat.formats.grids import TYPED_GRIDS
from packsat.formats.toml.tables import require_readable
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.grids import SPHERE_ON_TRIANGLES, TRIANGLE
from packsat.models.lattice import ORIGIN, Cell, Lattice, add
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule, rules_text
from packsat.models.shape import Box, Shape, colour_map, with_fewest_layers

_DRAWABLE_WORD = re.compile(r"(?!che(ck|qu)erboard$)[^\W_][\w'-]*", re.IGNORECASE)
# Beyond so many marks for each cell, a picture shows mostly dots.
_SPARSEST = 200

SECOND_LAYER_COMMENT = "# The empty second layer makes the board solid."

Frame = list[list[range]]  # for each layer and each of its rows, the x of the places that get a mark


def write_toml(puzzle: Puzzle) -> tuple[bytes, list[str]]:
    """Returns the file's content, and a phrase for each thing that it does not keep."""
    named = [rule for rule in puzzle.rules if isinstance(rule, NamedRule)]
    sections = [
        top_lines(puzzle.title, puzzle.lattice, named),
        board_lines(puzzle.board),
        *(piece_lines(piece, puzzle.flat) for piece in puzzle.pieces),
    ]
    losses = []
    if puzzle.rectangles and puzzle.board is not None:
        losses.append("the rectangles form: packings will be given as cells")
    if own := [rule for rule in puzzle.rules if not isinstance(rule, NamedRule)]:
        losses.append(f"{rules_text(own)}: a file holds no function, so counts can differ")
    return text_of(sections).encode(), losses


def text_of(sections: Iterable[Iterable[str]]) -> str:
    """Returns the file that has these sections of lines, or refuses one that could not be read back."""
    text = "\n\n".join(filter(None, map("\n".join, sections))) + "\n"
    require_readable(text)
    limits.require_within(len(text), limits.FILE_BYTES, "characters")
    return text


def top_lines(title: str, grid: Lattice, rules: Sequence[NamedRule]) -> Iterator[str]:
    if grid.name not in TYPED_GRIDS:
        raise InputError(f"TOML cannot hold a puzzle on the {grid.name} grid; write an .xmpuzzle file")
    keys = {"title": title, "grid": not grid.is_cubic and grid.name, "rules": list(map(str, rules))}
    return (_line(key, value) for key, value in keys.items() if value)


def board_lines(board: Board | None) -> Iterator[str]:
    yield "[board]"
    if board is None:
        yield _line("box", "any")
        return
    words = {"colours": board.colours, "labels": {cell: name for name, cell in board.labels}}
    layers = 1 if board.flat or board.shape.lattice.has_balls else 2
    yield from _shape_lines(board.shape, board.flat, words, board.optional, layers)
    yield from board_settings(board)


def board_settings(board: Board) -> Iterator[str]:
    """Yields the lines of the keys that say nothing of single cells of the board."""
    if board.gaps is not None:
        yield _line("gaps", board.gaps)
    if board.fits is not None:
        yield _line("fits", sorted(board.fits))
    if board.opening is not None:  # with three coordinates, since it may lie above a flat board
        yield _line("opening", board.opening if isinstance(board.opening, str) else sorted(board.opening))


def piece_lines(piece: Piece, flat: bool) -> Iterator[str]:
    shape = with_fewest_layers(piece.shape).at(ORIGIN)
    yield "[[pieces]]"
    yield _line("name", piece.name)
    yield from _shape_lines(shape, flat and shape.size[2] == 1, {"colours": colour_map(shape)})
    yield from piece_settings(piece, flat)


def piece_settings(piece: Piece, flat: bool) -> Iterator[str]:
    """Yields the lines of all keys but the piece's name and shape."""
    if (piece.least, piece.most) != (1, 1):
        yield _line("count", _count(piece))
    if piece.turn != "any":
        yield _line("turn", piece.turn)
    if isinstance(piece.at, Box):
        origin, size = (list(each[: 2 if flat else 3]) for each in (piece.at.origin, piece.at.size))
        yield f"at = {{origin = {origin}, size = {size}}}"
    elif piece.at is not None:
        yield _cells_line("at", sorted(piece.at), flat)
    if piece.distinct:
        yield _line("distinct", True)
    if piece.group:
        yield _line("group", piece.group)


def _count(piece: Piece) -> object:
    """Returns the value of the key `count`."""
    if piece.most is None:
        return [piece.least, "any"] if piece.least else "any"
    return piece.least if piece.least == piece.most else [piece.least, piece.most]


def _shape_lines(
    shape: Shape,
    flat: bool,
    words: Mapping[str, Mapping[Cell, str]],
    optional: frozenset[Cell] = frozenset(),
    layers: int = 1,
) -> Iterator[str]:
    """Yields a box, else a picture of at least `layers` layers, else a list, and any colours and labels."""
    words = {key: names for key, names in words.items() if names}
    # A '+' does not show which way a triangle points.
    shows_no_direction = shape.lattice == TRIANGLE and len(optional) == shape.volume
    drawable = _is_drawable(shape, words) and not shows_no_direction
    if shape.lattice == SPHERE_ON_TRIANGLES:
        yield _line("layers", shape.lattice.layers)
    is_plain_box = isinstance(shape, Box) and shape.origin == ORIGIN and not words
    if is_plain_box and not (optional and drawable):
        yield _line("box", shape.size[: 2 if flat else 3])
    elif drawable:
        yield from _picture_lines(shape, words, optional, layers)
        return
    else:
        limits.require_within(shape.volume, limits.CELLS, "cells")
        yield _cells_line("cells", shape.cells, flat)
        yield from (_line(key, [names.get(cell, "") for cell in shape.cells]) for key, names in words.items())
    if optional:
        yield _cells_line("optional", sorted(optional), flat)


def _is_drawable(shape: Shape, words: Mapping[str, Mapping[Cell, str]]) -> bool:
    _, rows, layers = far = add(shape.origin, shape.size)
    frame = (shape.lattice.column(far), rows, layers)
    return (
        min(shape.origin) >= 0
        and max(frame) <= limits.COORDINATE // 2
        and prod(frame) <= min(limits.CELLS // 2, _SPARSEST * shape.volume)
        and all(_DRAWABLE_WORD.fullmatch(word) for names in words.values() for word in names.values())
    )


def _picture_lines(
    shape: Shape, words: Mapping[str, Mapping[Cell, str]], optional: frozenset[Cell], layers: int
) -> Iterator[str]:
    lattice, frame, height = shape.lattice, _frame_of(shape, layers), shape.origin[2] + shape.size[2]
    if height < layers:
        yield SECOND_LAYER_COMMENT
    marks = {cell: "^v"[sum(cell[:2]) % 2] if lattice == TRIANGLE else "#" for cell in shape.cells}
    yield f'picture = """\n{_picture(marks | dict.fromkeys(optional, "+"), frame, lattice)}"""'
    for key, names in words.items():
        yield f'{key} = """\n{_picture(names, frame[:height], lattice)}"""'


def _cells_line(key: str, cells: Iterable[Cell], flat: bool) -> str:
    return _line(key, [cell[: 2 if flat else 3] for cell in cells])


def _line(key: str, value: object) -> str:
    """Returns `key = value`. JSON's values are also TOML's, once all that cannot be seen is escaped."""
    text = json.dumps(value, ensure_ascii=False)
    return f"{key} = " + "".join(mark if mark.isprintable() else f"\\U{ord(mark):08X}" for mark in text)


def _frame_of(shape: Shape, least_layers: int) -> Frame:
    """Returns the frame of a picture. It reaches back to the origin, to keep the shape's coordinates."""
    width, depth, height = add(shape.origin, shape.size)
    height = max(height, least_layers)
    if is_staggered(shape.lattice) or shape.lattice.has_balls:
        return _close_frame(shape, height)
    # The directions of triangles tell the reader whether the first column is 0 or 1.
    left = 1 if shape.lattice == TRIANGLE and shape.origin[0] else 0
    return [[range(left, width)] * depth] * height


def _picture(marks: Mapping[Cell, str], frame: Frame, lattice: Lattice) -> str:
    """Returns the picture's text, with a dot at each place of the frame that has no mark."""
    width = max(map(len, marks.values()))
    staggered = is_staggered(lattice)
    # In a staggered picture, half the distance between two marks must be whole.
    pitch = 2 * (width // 2 + 1) if staggered else width + (width > 1)
    starts = {
        (y, z): lattice.column((xs.start, y, z)) for z, rows in enumerate(frame) for y, xs in enumerate(rows)
    }
    margin = min(starts.values())

    def row(y: int, z: int) -> str:
        indent = " " * ((starts[y, z] - margin) * pitch // 2)
        return indent + "".join(marks.get((x, y, z), ".").ljust(pitch) for x in frame[z][y]).rstrip() + "\n"

    return "\n".join("".join(row(y, z) for y in reversed(range(len(rows)))) for z, rows in enumerate(frame))


def _close_frame(shape: Shape, height: int) -> Frame:
    """Returns a frame with only the dots that are needed. An empty row gets one, or the layer would end."""
    # Only a pile of balls narrows towards its top. Other layers of unequal rows would get a notice when read.
    depth = 1 if shape.lattice.has_balls else shape.origin[1] + shape.size[1]
    frame = [[range(0)] * depth for _ in range(height)]
    for x, y, z in shape.cells:  # they come with x rising
        rows = frame[z]
        rows += [range(0)] * (y + 1 - len(rows))
        first = rows[y].start if rows[y] else x
        rows[y] = range(first if is_staggered(shape.lattice) else 0, x + 1)
    frame = [[xs or range(1) for xs in rows] for rows in frame]
    if all(xs.start for rows in frame for xs in rows):
        frame[0][0] = range(frame[0][0].stop)
    return frame
