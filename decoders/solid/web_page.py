"""One web page that works offline: turn a packing, step through it, pull it apart, hide pieces.

This module computes the data, and fills it into `web_page.html` along with `web_page.js`, which draws it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby
from math import ceil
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
from packsat.decoders.drawing.limits import refuse_above, refuse_large_meshes
from packsat.decoders.drawing.spread import Exhibit, exhibit_at, exhibits_of
from packsat.decoders.drawing.stacking import can_be_stacked
from packsat.decoders.drawing.style import Style
from packsat.decoders.geometry.extents import Extent, extent_of, joined
from packsat.decoders.geometry.meshes import seen_mesh
from packsat.decoders.geometry.vectors import mean, plus
from packsat.models.board import Board
from packsat.models.errors import NoAssemblyOrderError, import_extra
from packsat.models.lattice import ORIGIN, Cell, Vector, add, subtract
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, colour_map, cuts_of, middle_of, unit_cuts

_MOST_PIECES = 1000
_MOST_CELLS = 20_000
_MOST_PIECES_OVER_ALL_STEPS = _MOST_PIECES**2
_MOST_RULED_CELLS = 200  # a larger box is drawn without the lines between its cubes

Body = dict[str, Any]  # one piece or the board, as the script reads it


def draw_packing(packing: Packing, style: Style) -> str:
    pieces = exhibits_of(packing, "html")
    shapes, walls = [piece.shape for piece in pieces], walls_of(packing.board)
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
    notes += step_captions.tilting_notes(assembly)
    if not packing.puzzle.lattice.is_cubic and not can_be_stacked(packing.puzzle):
        notes.append("There are no steps for a solid puzzle on this grid: pull it apart, or hide pieces.")
    data = {
        "pieces": [_piece_body(piece, titles[index], index, paints) for index, piece in enumerate(pieces)],
        "steps": list(_steps(assembly, shapes, titles)),
        "outline": _outline(packing.board.shape) if assembly.is_plain else [],
    }
    if walls:
        data["walls"] = _body(walls, "The box", WALL_GREY, {})
        notes.append(f"{step_captions.box_sentence(packing.board)}.")
    return _page(packing.puzzle, data, _frame(packing.board, assembly), notes)


def _outline(board: Shape) -> Any:
    return [] if board.lattice.has_balls else _body(board, "", WHITE, {})["edges"]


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


def _frame(board: Board, assembly: Assembly) -> Extent:
    """The space that holds every step."""
    shapes = [board.shape, *(shape for step in assembly.steps for shape in step.moving.values())]
    return joined(map(extent_of, [*shapes, assembly.walls] if assembly.walls else shapes))


def draw_puzzle(puzzle: Puzzle, style: Style) -> str:
    """The pieces laid out apart, with the board behind them."""
    pieces = exhibits_of(puzzle, "html")
    shapes = [piece.shape for piece in pieces]
    refuse_large_meshes([*shapes, puzzle.board.shape] if puzzle.board else shapes, "html")
    _refuse_large(shapes, puzzle.board)
    paints = paints_of(puzzle)
    bodies = [_piece_body(piece, printable(piece.name), index, paints) for index, piece in enumerate(pieces)]
    notes, frame = [f"{board_heading(puzzle)}."], joined(piece.extent for piece in pieces)
    if puzzle.board:
        board = exhibit_at((0, ceil(frame.size[1]) + 2, 0), "Board", puzzle.board.shape)
        bodies.append(_board_body(puzzle.board, board, paints))
        frame = joined(each.extent for each in [*pieces, board])
        if puzzle.board.optional:
            notes.append("Cells that may stay empty are drawn lighter.")
    return _page(puzzle, {"pieces": bodies, "steps": [], "outline": []}, frame, notes)


def _refuse_large(shapes: Sequence[Shape], board: Board | None, walls: Shape | None = None) -> None:
    refuse_above(_MOST_PIECES, len(shapes), "pieces", "html", "use --format svg")
    cells = sum(shape.volume for shape in shapes if not isinstance(shape, Box))
    if walls:
        cells += walls.volume
    if board and (board.optional or not isinstance(board.shape, Box)):
        cells += board.shape.volume
    refuse_above(_MOST_CELLS, cells, "cells", "html")


def _piece_body(piece: Exhibit, title: str, index: int, paints: Mapping[str, Colour]) -> Body:
    colour = piece_colour(index)
    tints = {cell: tinted(colour, paints[name]) for cell, name in colour_map(piece.shape).items()}
    return _body(piece.shape, title, colour, tints, piece.shift)


def _board_body(board: Board, moved: Exhibit, paints: Mapping[str, Colour]) -> Body:
    grey = tinted(BOARD_GREY, (150, 150, 150))
    tints = {cell: paints[name] for cell, name in board.colours.items()}
    tints |= {cell: tinted(tints.get(cell, BOARD_GREY), WHITE) for cell in board.optional}
    shift = subtract(moved.shape.origin, board.shape.origin)
    return _body(
        moved.shape, moved.name, grey, {add(cell, shift): tint for cell, tint in tints.items()}, moved.shift
    )


def _body(
    shape: Shape, title: str, colour: Colour, tints: Mapping[Cell, Colour], shift: Vector = ORIGIN
) -> Body:
    """A shape's surface, outline and the seams between its cells. `tints` recolours single cells."""
    surface = (
        _cubes(shape, colour, tints) if shape.lattice.is_cubic else _other_cells(shape, colour, tints, shift)
    )
    return {"title": title, "colour": colour, **surface}


def _other_cells(shape: Shape, colour: Colour, tints: Mapping[Cell, Colour], shift: Vector) -> Body:
    """The script takes one shade for every two triangles, so an odd one of a cell is given twice."""
    mesh = seen_mesh(shape, shift)
    triangles, shades = [], []
    for cell, group in groupby(zip(mesh.cells, mesh.triangles, strict=True), lambda pair: pair[0]):
        own = [triangle for _, triangle in group]
        triangles += own + own[: len(own) % 2]
        shades += [tints.get(cell, colour)] * ceil(len(own) / 2)
    return {
        "middle": plus(mean(list(map(shape.lattice.position, shape.cells))), shift),
        "points": mesh.points,
        "triangles": triangles,
        "shades": shades,
        "edges": mesh.edges,
        "seams": mesh.seams,
    }


def _cubes(shape: Shape, colour: Colour, tints: Mapping[Cell, Colour]) -> Body:
    cuts = cuts_of([shape])
    if isinstance(shape, Box) and (tints or shape.volume <= _MOST_RULED_CELLS):
        cuts = unit_cuts(shape)
    blocks = surfaces.blocks_of([shape], cuts)
    faces = list(surfaces.exposed_faces(blocks.owners, blocks.owners))
    corners, quads = surfaces.indexed_quads(faces)
    edges = {tuple(sorted(edge)) for face in faces for edge in surfaces.outline_edges(face, blocks.owners)}
    rims = {tuple(sorted((corners[quad[at - 1]], corners[quad[at]]))) for quad in quads for at in range(4)}
    return {
        "middle": middle_of(shape),
        "points": [blocks.point(corner) for corner in corners],
        "triangles": surfaces.triangles_of(quads),
        "shades": [tints.get(blocks.point(block), colour) for block, _ in faces],
        "edges": [[blocks.point(end) for end in edge] for edge in sorted(edges)],
        "seams": [[blocks.point(end) for end in edge] for edge in sorted(rims - edges)],
    }


def _page(puzzle: Puzzle, data: dict[str, Any], frame: Extent, notes: Sequence[str]) -> str:
    plotly = import_extra("plotly.offline", "html", "the html format")
    data = {**data, "middle": frame.middle, "size": frame.size}
    folder = files("packsat.decoders.solid")
    return Template((folder / "web_page.html").read_text("utf-8")).substitute(
        title=escape(printable(puzzle.title or "packsat")),
        notes=escape(" ".join(notes)),
        # Inside a script element, only "<" can end it or begin a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        plotly=plotly.get_plotlyjs(),
        script=(folder / "web_page.js").read_text("utf-8"),
    )
