"""A sketch is a TOML file as an editor holds it: plain data with listed cells, which may be unfinished.

The board and each piece are a *part*, a mapping with the keys of its section. The editor changes the keys
that it knows and leaves the others alone. A part differs from a section in three ways:

- Its shape is always `cells` with three coordinates, except that a box stays a `box` if it is large,
  or if the small pieces have too many cells between them.
- Its `cells` may be empty. The file then has no such section.
- It may have `comments`.
"""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from packsat.formats import values
from packsat.formats.draft import gather
from packsat.formats.grids import read_grid
from packsat.formats.named.sets import find_set
from packsat.formats.rules import rules_in, unchecked_rule
from packsat.formats.toml import writer
from packsat.formats.toml.comments import BOARD, TOP, Comments, commented, comments_in
from packsat.formats.toml.reader import entries_in, top_section
from packsat.formats.toml.sections import read_board_section, read_pieces_section
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, within
from packsat.models.grids import SQUARE
from packsat.models.kind import with_names
from packsat.models.lattice import ORIGIN
from packsat.models.piece import Piece
from packsat.models.rules import NamedRule
from packsat.models.shape import Box, Shape

Part = dict[str, Any]


@dataclass(frozen=True)
class Sketch:
    title: str = ""
    grid: str = "square"
    flat: bool = True
    rules: list[NamedRule] = field(default_factory=list)
    board: Part = field(default_factory=lambda: {"cells": []})
    pieces: list[Part] = field(default_factory=list)
    comments: Comments = field(default_factory=dict)  # those at the top of the file


def read_sketch(text: str) -> Sketch:
    """Returns the sketch of a TOML file. Each section must be sound, but they need not go together."""
    (top, header_lines), comments = top_section(text), comments_in(text)
    grid = top.get("grid", read_grid, SQUARE)
    board = top.get("board", lambda content: read_board_section(content, grid), None)
    pieces, their_comments = list[Piece](), dict[int, Comments]()
    for number, (_, members) in enumerate(entries_in(top, header_lines, grid, find_set)):
        their_comments[len(pieces)] = comments[number]
        pieces += members
        limits.require_within(len(pieces), limits.PIECES, "pieces")
    flat = board.flat if board else not grid.has_balls and all(it.shape.size[2] == 1 for it in pieces)
    lists_boxes = sum(it.shape.volume for it in pieces if _is_small(it.shape)) <= limits.PIECE_CELLS
    no_board: Part = {"box": "any"} if "board" in top else {"cells": []}
    return Sketch(
        top.get("title", values.name, ""),
        grid.name,
        flat,
        [unchecked_rule(values.name(rule)) for rule in top.get("rules", rules_in, ())],
        {**(_board_part(board) if board else no_board), "comments": comments[BOARD]},
        [
            {**_piece_part(piece, flat, lists_boxes), "comments": their_comments.get(at, {})}
            for at, piece in enumerate(with_names(gather(pieces), flat))
        ],
        comments[TOP],
    )


def _board_part(board: Board) -> Part:
    labels = {cell: label for label, cell in board.labels}
    shape = _shape_part(board.shape, board.flat, lists_box=bool(labels) or _is_small(board.shape))
    part = shape | _keys(writer.board_settings(board))
    if labels:
        part["labels"] = [labels.get(cell, "") for cell in board.cells]
    return part | ({"optional": sorted(board.optional)} if board.optional else {})


def _piece_part(piece: Piece, flat: bool, lists_boxes: bool) -> Part:
    shape = _shape_part(piece.shape, flat, lists_box=lists_boxes and _is_small(piece.shape))
    return {"name": piece.name} | shape | _keys(writer.piece_settings(piece, flat))


def _is_small(shape: Shape) -> bool:
    return shape.volume <= limits.SKETCHED_BOX_CELLS and max(shape.size) <= limits.SKETCHED_BOX_SIDE


def _shape_part(shape: Shape, flat: bool, lists_box: bool) -> Part:
    if isinstance(shape, Box) and shape.origin == ORIGIN and not lists_box:
        return {"box": shape.size[: 2 if flat and shape.size[2] == 1 else 3]}
    keys = {"cells": shape.cells, "colours": shape.colours, "layers": shape.lattice.layers}
    return {key: value for key, value in keys.items() if value}


def _keys(lines: Iterable[str]) -> Part:
    return tomllib.loads("\n".join(lines))


def write_sketch(sketch: Sketch) -> str:
    """Returns the TOML file, which holds a puzzle if the sketch is finished."""
    with within("title"):
        top = writer.top_lines(values.name(sketch.title), read_grid(sketch.grid), sketch.rules)
    sections = [commented(top, sketch.comments)]
    board_lines = writer.board_lines(board_of(sketch)) if is_drawn(sketch.board) else ()
    sections.append(commented(board_lines, sketch.board.get("comments", {})))
    for part, piece in zip(sketch.pieces, pieces_of(sketch), strict=True):
        sections.append(
            commented(writer.piece_lines(piece, sketch.flat) if piece else (), part.get("comments", {}))
        )
    return writer.text_of(sections)


def board_of(sketch: Sketch) -> Board | None:
    """Returns the board, or None if it has no cells yet or any box will do."""
    if not is_drawn(sketch.board):
        return None
    grid = read_grid(sketch.grid)
    with within("board"):
        board = read_board_section(_section(sketch.board), grid)
        if board and sketch.flat and board.shape.size[2] > 1:
            raise InputError("it has several layers, but the puzzle is flat")
    return board and replace(board, flat=sketch.flat and not grid.has_balls)


def pieces_of(sketch: Sketch) -> list[Piece | None]:
    """Returns the piece of each part, or None for a part that has no cells yet."""
    limits.require_within(len(sketch.pieces), limits.PIECES, "pieces")
    grid, pieces = read_grid(sketch.grid), list[Piece | None]()
    for number, part in enumerate(sketch.pieces, 1):
        with within(f"piece {number}"):
            pieces.append(read_pieces_section(_section(part), grid, find_set)[0] if is_drawn(part) else None)
    return pieces


def mirrored_part(sketch: Sketch, index: int) -> Part:
    """Returns the keys that make this piece its mirror image: its layers reversed, if it has several."""
    [piece] = pieces_of(replace(sketch, pieces=sketch.pieces[index : index + 1] or [{}]))
    if piece is None:
        raise InputError("the piece has no cells yet")
    lattice = piece.shape.lattice
    shape = piece.shape.moved(lattice.mirror if piece.shape.size[2] > 1 else lattice.upright_mirror)
    return _shape_part(shape, sketch.flat, lists_box="cells" in sketch.pieces[index])


def is_drawn(part: Part) -> bool:
    return bool(part.get("cells") or part.get("box"))


def _section(part: Mapping[str, Any]) -> Part:
    return {key: value for key, value in part.items() if key != "comments"}
