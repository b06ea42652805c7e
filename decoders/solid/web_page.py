"""One web page that works offline: turn a packing, step through it, pull it apart, hide pieces.

This module computes the data, and fills it into `web_page.html` along with `web_page.js`, which draws it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from packsat.assembly.straight import walls_of, why_no_order
from packsat.decoders.drawing import step_captions, surfaces
from packsat.decoders.drawing.assembly import Assembly, assembly_of, most_steps
from packsat.decoders.drawing.captions import board_heading, gap_notes, piece_titles, printable
from packsat.decoders.drawing.colours import (
    BOARD_GREY,
    WALL_GREY,
    WHITE,
    Colour,
    paints_of,
    piece_colour,
    tinted,
)
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.spread import spread_pieces
from packsat.decoders.drawing.style import Style
from packsat.models.board import Board
from packsat.models.errors import NoAssemblyOrderError, import_extra
from packsat.models.lattice import Cell, add, subtract
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, bounding_box, colour_map, cuts_of, unit_cuts

_MOST_PIECES = 1000
_MOST_CELLS = 20_000
_MOST_PIECES_OVER_ALL_STEPS = _MOST_PIECES**2
_MOST_RULED_CELLS = 200  # a larger box is drawn without the lines between its cubes

Body = dict[str, Any]  # one piece or the board, as the script reads it


def draw_packing(packing: Packing, style: Style) -> str:
    shapes, walls = [piece.shape for piece in packing.pieces], walls_of(packing.board)
    _refuse_large(shapes, packing.board, walls)
    drawn = len(shapes) * most_steps(packing)
    refuse_above(_MOST_PIECES_OVER_ALL_STEPS, drawn, "pieces over all steps", "html", "use --format json")
    titles, paints = piece_titles(packing), paints_of(packing.puzzle)
    notes = [f"{note}." for note in gap_notes(packing)]
    try:
        assembly = assembly_of(packing, style.open)
    except NoAssemblyOrderError:
        assembly = Assembly({}, [], walls)
        blockage = why_no_order(packing, style.open, titles)
        notes.append(f"By one straight slide each, this packing has {blockage}.")
    data = {
        "pieces": [_piece_body(shape, titles[index], index, paints) for index, shape in enumerate(shapes)],
        "steps": list(_steps(assembly, shapes, titles)),
        "outline": _body(packing.board.shape, "", WHITE, {})["edges"] if assembly.is_plain else [],
    }
    if walls:
        data["walls"] = _body(walls, "The box", WALL_GREY, {})
        notes.append(f"{step_captions.box_sentence(packing.board)}.")
    return _page(packing.puzzle, data, _frame(packing.board, assembly), notes)


def _steps(assembly: Assembly, homes: Sequence[Shape], titles: Sequence[str]) -> Iterator[dict[str, Any]]:
    """`shifts` says how far each moved piece then is from its place in the packing.

    `part` is 0 for the main assembly, and another number for each one that is built apart.
    """
    parts: dict[tuple[int, ...], int] = {(): 0}
    for number, step in enumerate(assembly.steps, 1):
        heading = step_captions.heading(number, assembly, titles)
        sentence = step_captions.sentence(step, titles)
        yield {
            "pieces": list(step.moving),
            "shifts": [subtract(shape.origin, homes[at].origin) for at, shape in step.moving.items()],
            "part": parts.setdefault(step.sub_assembly, len(parts)),
            "from": step.way.outward if step.way and not assembly.is_plain else None,
            "text": f"{heading}: {sentence[0].lower()}{sentence[1:]}",
        }


def _frame(board: Board, assembly: Assembly) -> Box:
    """The space that holds every step."""
    shapes = [board.shape, *(shape for step in assembly.steps for shape in step.moving.values())]
    return bounding_box([*shapes, assembly.walls] if assembly.walls else shapes)


def draw_puzzle(puzzle: Puzzle, style: Style) -> str:
    """The pieces laid out apart, with the board behind them."""
    pieces = spread_pieces(puzzle, "html")
    shapes = [piece.shape for piece in pieces]
    _refuse_large(shapes, puzzle.board)
    paints = paints_of(puzzle)
    bodies = [_piece_body(p.shape, printable(p.name), index, paints) for index, p in enumerate(pieces)]
    notes = [f"{board_heading(puzzle)}."]
    if puzzle.board:
        shapes.append(puzzle.board.shape.at((0, bounding_box(shapes).size[1] + 2, 0)))
        bodies.append(_board_body(puzzle.board, shapes[-1], paints))
        if puzzle.board.optional:
            notes.append("Cells that may stay empty are drawn lighter.")
    return _page(puzzle, {"pieces": bodies, "steps": [], "outline": []}, bounding_box(shapes), notes)


def _refuse_large(shapes: Sequence[Shape], board: Board | None, walls: Shape | None = None) -> None:
    refuse_above(_MOST_PIECES, len(shapes), "pieces", "html", "use --format svg")
    cells = sum(shape.volume for shape in shapes if not isinstance(shape, Box))
    if walls:
        cells += walls.volume
    if board and (board.optional or not isinstance(board.shape, Box)):
        cells += board.shape.volume
    refuse_above(_MOST_CELLS, cells, "cells", "html")


def _piece_body(shape: Shape, title: str, index: int, paints: Mapping[str, Colour]) -> Body:
    colour = piece_colour(index)
    tints = {cell: tinted(colour, paints[name]) for cell, name in colour_map(shape).items()}
    return _body(shape, title, colour, tints)


def _board_body(board: Board, moved: Shape, paints: Mapping[str, Colour]) -> Body:
    grey = tinted(BOARD_GREY, (150, 150, 150))
    tints = {cell: paints[name] for cell, name in board.colours.items()}
    tints |= {cell: tinted(tints.get(cell, BOARD_GREY), WHITE) for cell in board.optional}
    shift = subtract(moved.origin, board.shape.origin)
    return _body(moved, "Board", grey, {add(cell, shift): tint for cell, tint in tints.items()})


def _body(shape: Shape, title: str, colour: Colour, tints: Mapping[Cell, Colour]) -> Body:
    """A shape's surface, outline and the seams between its cubes. `tints` recolours single cells."""
    cuts = cuts_of([shape])
    if isinstance(shape, Box) and (tints or shape.volume <= _MOST_RULED_CELLS):
        cuts = unit_cuts(shape)
    blocks = surfaces.blocks_of([shape], cuts)
    faces = list(surfaces.exposed_faces(blocks.owners, blocks.owners))
    corners, quads = surfaces.indexed_quads(faces)
    edges = {tuple(sorted(edge)) for face in faces for edge in surfaces.outline_edges(face, blocks.owners)}
    rims = {tuple(sorted((corners[quad[at - 1]], corners[quad[at]]))) for quad in quads for at in range(4)}
    return {
        "title": title,
        "colour": colour,
        "middle": surfaces.middle_of(shape),
        "points": [blocks.point(corner) for corner in corners],
        "triangles": surfaces.triangles_of(quads),
        "shades": [tints.get(blocks.point(block), colour) for block, _ in faces],
        "edges": [[blocks.point(end) for end in edge] for edge in sorted(edges)],
        "seams": [[blocks.point(end) for end in edge] for edge in sorted(rims - edges)],
    }


def _page(puzzle: Puzzle, data: dict[str, Any], frame: Box, notes: Sequence[str]) -> str:
    plotly = import_extra("plotly.offline", "html", "the html format")
    data = {**data, "middle": surfaces.middle_of(frame), "size": frame.size}
    folder = files("packsat.decoders.solid")
    return Template((folder / "web_page.html").read_text("utf-8")).substitute(
        title=escape(printable(puzzle.title or "packsat")),
        notes=escape(" ".join(notes)),
        # Inside a script element, only "<" can end it or begin a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        plotly=plotly.get_plotlyjs(),
        script=(folder / "web_page.js").read_text("utf-8"),
    )
