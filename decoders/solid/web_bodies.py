"""Pieces, boards and boxes as the triangles and lines that the web page's script draws."""

from collections.abc import Mapping, Sequence
from typing import Any

from packsat.decoders.drawing import surfaces
from packsat.decoders.drawing.board_labels import cell_labels
from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import (
    BOARD_GREY,
    GLASS_GREY,
    OPENING_BLUE,
    WALL_GREY,
    WHITE,
    Colour,
    tinted,
)
from packsat.decoders.drawing.spread import Exhibit
from packsat.decoders.geometry.meshes import seen_mesh
from packsat.decoders.geometry.vectors import mean, plus, rounded
from packsat.models.board import Board
from packsat.models.lattice import ORIGIN, Cell, Lattice, Vector, add, subtract
from packsat.models.shape import Box, Shape, colour_map, cuts_of, middle_of, unit_cuts

_MOST_RULED_CELLS = 200  # a larger box is drawn without the lines between its cubes
_MOST_LABELS = 1000  # more would be too small to read

BodyData = dict[str, Any]  # its keys are described in player/data.js


def piece_body(piece: Exhibit, title: str, colour: Colour, paints: Mapping[str, Colour]) -> BodyData:
    tints = {cell: tinted(colour, paints[name]) for cell, name in colour_map(piece.shape).items()}
    return _body(piece.shape, title, colour, tints, piece.shift)


def board_body(board: Board, moved: Exhibit, paints: Mapping[str, Colour]) -> BodyData:
    grey = tinted(BOARD_GREY, WALL_GREY)
    tints = {cell: paints[name] for cell, name in board.colours.items()}
    tints |= {cell: tinted(tints.get(cell, BOARD_GREY), WHITE) for cell in board.optional}
    shift = subtract(moved.shape.origin, board.shape.origin)
    tints = {add(cell, shift): tint for cell, tint in tints.items()}
    return _body(moved.shape, moved.name, grey, tints, moved.shift)


def empty_board(board: Board, paints: Mapping[str, Colour]) -> dict[str, Any]:
    """Returns its outline, and a floor that shows its cells. Of a board of balls, only their centres."""
    shape = board.shape
    if shape.lattice.has_balls:
        return {"balls": centres_of(shape)}
    body = board_body(board, Exhibit("", shape), paints)
    return {"outline": [] if board.flat else body["edges"], "floor": _floor_of(body)}


def glass_box(board: Board, walls: Shape, shift: Cell = ORIGIN) -> dict[str, Any]:
    """Returns the inner surface of the walls, and the rim of the opening, as the sheets draw them."""

    def moved(edges: Sequence[surfaces.Edge]) -> list[list[Cell]]:
        return [[add(end, shift) for end in edge] for edge in edges]

    walled, opening = surfaces.walled_and_open(board.shape, walls)
    corners, quads = surfaces.indexed_quads(walled)
    glass = {
        "title": "The box",
        "colour": GLASS_GREY,
        "points": [add(corner, shift) for corner in corners],
        "triangles": surfaces.triangles_of(quads),
        "shades": [],
        "edges": moved(surfaces.plane_outlines(walled)),
        "seams": [],
    }
    return {"glass": glass, "rim": moved(surfaces.plane_outlines(opening)), "rimColour": OPENING_BLUE}


def labels_of(board: Board, shift: Vector) -> list[dict[str, Any]]:
    """Returns the board's labels, each at the centre of its cell plus the shift."""
    labels, lattice = cell_labels(board), board.shape.lattice
    return [
        {"text": printable(text), "at": plus(_centre(cell, lattice), shift)}
        for cell, text in (labels.items() if len(labels) <= _MOST_LABELS else ())
    ]


def centres_of(shape: Shape) -> list[Vector]:
    return [_centre(cell, shape.lattice) for cell in shape.cells]


def _centre(cell: Cell, lattice: Lattice) -> Vector:
    """Returns it as drawn: a cube reaches to the next cell, and any other cell lies around its position."""
    return plus(cell, (0.5, 0.5, 0.5)) if lattice.is_cubic else rounded(lattice.position(cell), 4)


def _floor_of(body: BodyData) -> BodyData:
    """Returns the underside, turned to face up."""
    points, triangles = body["points"], body["triangles"]
    lowest = min(z for _, _, z in points)
    low = [at for at, triangle in enumerate(triangles) if all(points[end][2] == lowest for end in triangle)]
    return {
        "colour": BOARD_GREY,
        "points": [points[end] for at in low for end in reversed(triangles[at])],
        "triangles": [(first, first + 1, first + 2) for first in range(0, 3 * len(low), 3)],
        "shades": [body["shades"][at] for at in low],
        **{key: [(a, b) for a, b in body[key] if a[2] == b[2] == lowest] for key in ("edges", "seams")},
    }


def _body(
    shape: Shape, title: str, colour: Colour, tints: Mapping[Cell, Colour], shift: Vector = ORIGIN
) -> BodyData:
    """Returns a shape's surface, outline and the seams between its cells. `tints` recolours single cells."""
    surface = _cubes(shape, tints) if shape.lattice.is_cubic else _other_cells(shape, tints, shift)
    return {"title": title, "colour": colour, **surface}


def _other_cells(shape: Shape, tints: Mapping[Cell, Colour], shift: Vector) -> BodyData:
    mesh = seen_mesh(shape, shift)
    return {
        "middle": plus(mean(list(map(shape.lattice.position, shape.cells))), shift),
        "points": mesh.points,
        "triangles": mesh.triangles,
        "shades": [tints.get(cell) for cell in mesh.cells],
        "edges": mesh.edges,
        "seams": mesh.seams,
    }


def _cubes(shape: Shape, tints: Mapping[Cell, Colour]) -> BodyData:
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
