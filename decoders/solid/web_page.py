"""One web page that works offline: play the steps of a packing, turn it, pull it apart, hide pieces.

This module computes the data, and fills it into `player/page.html` along with the scripts that draw it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib.resources import files
from math import ceil
from string import Template
from typing import Any

from packsat.assembly.straight import walls_of, why_no_order
from packsat.decoders.drawing import step_captions, surfaces
from packsat.decoders.drawing.assembly import Assembly, Step, assembly_of, most_steps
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
from packsat.decoders.geometry.vectors import dot, mean, plus, rounded, scaled
from packsat.models.board import Board
from packsat.models.errors import NoAssemblyOrderError
from packsat.models.lattice import ORIGIN, Cell, Vector, add, subtract
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, colour_map, cuts_of, middle_of, unit_cuts

_MOST_PIECES = 1000
_MOST_CELLS = 20_000
_MOST_PIECES_OVER_ALL_STEPS = _MOST_PIECES**2
_MOST_RULED_CELLS = 200  # a larger box is drawn without the lines between its cubes
_RUN_UP = 0.15  # a piece starts this share of the packing's longest side away from it
_SCRIPTS = ("vectors", "painter", "camera", "timeline", "scene", "stage", "controls")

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
    frame = _frame(packing.board, assembly)
    data: dict[str, Any] = {
        "pieces": [_piece_body(piece, titles[index], index, paints) for index, piece in enumerate(pieces)],
        "steps": list(_steps(assembly, shapes, titles, frame)),
        # A burr is built in the hand, where no board stays in place.
        "board": {**_empty_board(packing.board, paints), "stays": assembly.is_plain or walls is not None},
    }
    if walls:
        data["walls"] = _body(walls, "The box", WALL_GREY, {})
        notes.append(f"{step_captions.box_sentence(packing.board)}.")
    return _page(packing.puzzle, data, frame, notes)


def _empty_board(board: Board, paints: Mapping[str, Colour]) -> dict[str, Any]:
    """Its outline, and a floor that shows its cells. Of a board of balls, only their centres."""
    shape = board.shape
    if shape.lattice.has_balls:
        return {"balls": [rounded(shape.lattice.position(cell), 4) for cell in shape.cells]}
    body = _board_body(board, Exhibit("", shape), paints)
    return {"outline": [] if board.flat else body["edges"], "floor": _floor_of(body)}


def _floor_of(body: Body) -> Body:
    """The underside, turned to face up."""
    points, triangles = body["points"], body["triangles"]
    lowest = min(z for _, _, z in points)
    low = [at for at, triangle in enumerate(triangles) if all(points[end][2] == lowest for end in triangle)]
    return {
        "colour": BOARD_GREY,
        "points": [points[end] for at in low for end in reversed(triangles[at])],
        "triangles": [(first, first + 1, first + 2) for first in range(0, 3 * len(low), 3)],
        "shades": [body["shades"][at] for at in low],
        **{
            key: [ends for ends in body[key] if ends[0][2] == ends[1][2] == lowest]
            for key in ("edges", "seams")
        },
    }


def _steps(
    assembly: Assembly, homes: Sequence[Shape], titles: Sequence[str], frame: Extent
) -> Iterator[dict[str, Any]]:
    """`shifts` says how far each moved piece then is from its place in the packing.

    `part` is 0 for the main assembly, and another number for each one that is built apart.
    """
    parts: dict[tuple[int, ...], int] = {(): 0}
    for number, step in enumerate(assembly.steps, 1):
        heading = step_captions.heading(number, assembly, titles)
        sentence = step_captions.sentence(step, titles)
        travel = _travel(step, frame)
        drops_in = assembly.is_plain and step.way is not None and step.way.side == "top"
        yield {
            "pieces": list(step.moving),
            "shifts": [subtract(shape.origin, homes[at].origin) for at, shape in step.moving.items()],
            "part": parts.setdefault(step.sub_assembly, len(parts)),
            "travel": travel,
            "isSlide": step.distance is not None,
            "hasArrow": travel is not None and not drops_in,
            "text": f"{heading}: {sentence[0].lower()}{sentence[1:]}",
        }


def _travel(step: Step, frame: Extent) -> Vector | None:
    """From where the step leaves its pieces to where they start. None if no straight way is known."""
    if step.way is None or step.under:
        return None
    outward = step.way.outward
    if step.distance is not None:
        return scaled(outward, step.distance)
    moving = joined(map(extent_of, step.moving.values()))
    to_clear = max(_span(frame, outward)) - min(_span(moving, outward))
    return rounded(scaled(outward, to_clear + _RUN_UP * max(frame.size)), 4)


def _span(extent: Extent, direction: Vector) -> tuple[float, float]:
    return dot(extent.origin, direction), dot(plus(extent.origin, extent.size), direction)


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
    return _page(puzzle, {"pieces": bodies, "steps": []}, frame, notes)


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
    """A shape's surface, outline and the seams between its cells. `tints` recolours single cells.

    `shades` has the tint of each triangle, or None where it has the body's colour.
    """
    surface = _cubes(shape, tints) if shape.lattice.is_cubic else _other_cells(shape, tints, shift)
    return {"title": title, "colour": colour, **surface}


def _other_cells(shape: Shape, tints: Mapping[Cell, Colour], shift: Vector) -> Body:
    mesh = seen_mesh(shape, shift)
    return {
        "middle": plus(mean(list(map(shape.lattice.position, shape.cells))), shift),
        "points": mesh.points,
        "triangles": mesh.triangles,
        "shades": [tints.get(cell) for cell in mesh.cells],
        "edges": mesh.edges,
        "seams": mesh.seams,
    }


def _cubes(shape: Shape, tints: Mapping[Cell, Colour]) -> Body:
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
        "shades": [tints.get(blocks.point(block)) for block, _ in faces for _ in range(2)],
        "edges": [[blocks.point(end) for end in edge] for edge in sorted(edges)],
        "seams": [[blocks.point(end) for end in edge] for edge in sorted(rims - edges)],
    }


def _page(puzzle: Puzzle, data: dict[str, Any], frame: Extent, notes: Sequence[str]) -> str:
    data = {**data, "middle": frame.middle, "size": frame.size, "isFlat": puzzle.flat}
    folder = files("packsat.decoders.solid") / "player"
    return Template((folder / "page.html").read_text("utf-8")).substitute(
        title=escape(printable(puzzle.title or "packsat")),
        notes=escape(" ".join(notes)),
        # Inside a script element, only "<" can end it or begin a comment.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=(folder / "page.css").read_text("utf-8"),
        script="\n".join((folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
    )
