"""VRML97 worlds: a colour for each piece, and tunnels through every cube to walk along."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from math import acos, atan2, cos, hypot, pi, sin

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import Colour, paints_of, tinted
from packsat.decoders.drawing.limits import refuse_many_cells
from packsat.decoders.drawing.new_pieces import colours_with_old_paled, hint_notes
from packsat.decoders.drawing.piece_colours import colour_of_name
from packsat.decoders.drawing.spread import Exhibit, exhibits_of
from packsat.decoders.drawing.style import Style
from packsat.decoders.drawing.surfaces import exposed_faces, indexed_quads
from packsat.decoders.geometry.extents import Extent, joined
from packsat.decoders.geometry.meshes import CellMesh, seen_mesh
from packsat.decoders.registry import OutputFile
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import colour_map

_GOLDEN_RATIO = (1 + 5**0.5) / 2
_WALL = (1 - 1 / _GOLDEN_RATIO) / 2  # what is left of a cube on each side of a tunnel
_ROUND_BELOW = 0.7  # faces that meet at a smaller angle, in radians, are shaded as one curved surface

# The direction from the middle of the world to the camera, in the board's axes.
_VIEWS = {
    "Overview": (0.7, -1.0, 0.75),
    "Front": (0.0, -1.0, 0.0),
    "Right": (1.0, 0.0, 0.0),
    "Back": (0.0, 1.0, 0.0),
    "Left": (-1.0, 0.0, 0.0),
    "Top": (0.0, -0.001, 1.0),
}
_EYE_HEIGHT = 0.4  # with the other two figures of avatarSize, small enough to step into a tunnel
_UP_IS_Y = "# Up is y in VRML and z on the board."

# The headlight alone would leave the walls of a tunnel black.
_SURROUNDINGS = f"""\
NavigationInfo {{ type [ "EXAMINE" "WALK" "FLY" "ANY" ] avatarSize [ 0.1 {_EYE_HEIGHT} 0.25 ] speed 1.5 }}
Background {{ skyColor [ 1 1 1 ] }}
DirectionalLight {{ direction -0.6 -1 0 intensity 0.45 ambientIntensity 0.6 }}
DirectionalLight {{ direction 1 0.7 0 intensity 0.4 }}"""


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    """Returns one world: a packing as it is assembled, or a puzzle's pieces laid out apart."""
    pieces = exhibits_of(subject, "vrml")
    refuse_many_cells((piece.shape for piece in pieces), "vrml")
    if isinstance(subject, Packing):
        puzzle, colours, notes = (
            subject.puzzle,
            colours_with_old_paled(subject),
            hint_notes(subject, has_labels=False),
        )
    else:
        puzzle, colours, notes = subject, [colour_of_name(subject, piece.name) for piece in pieces], []
    box, paints = joined(piece.extent for piece in pieces), paints_of(puzzle)
    lines = ["#VRML V2.0 utf8", _world_info(puzzle, pieces, notes), _SURROUNDINGS, *_viewpoints(box)]
    if puzzle.lattice.is_cubic:
        lines += [
            _way_in(box),
            _floor(box),
            f"{_UP_IS_Y} Inside this node, a cube's translation is its cell.",
        ]
        nodes = _cube_nodes(pieces, colours, paints, style)
    else:
        lines += [_floor(box), _UP_IS_Y]
        nodes = _mesh_nodes(pieces, colours, paints)
    lines += [f"Transform {{ rotation 1 0 0 {-pi / 2:.7f} children [", *nodes, "] }"]
    return [OutputFile("\n".join(lines) + "\n")]


def _world_info(puzzle: Puzzle, pieces: Sequence[Exhibit], notes: Sequence[str]) -> str:
    """Returns the node with the title, the notes and the pieces' names, which may not be names of nodes."""
    names = " ".join(_quoted(f"PIECE_{number} = {piece.name}") for number, piece in enumerate(pieces, 1))
    title = ". ".join([puzzle.title or "packsat", *notes])
    return f"WorldInfo {{ title {_quoted(title)} info [ {names} ] }}"


def _mesh_nodes(
    pieces: Sequence[Exhibit], colours: Sequence[Colour], paints: Mapping[str, Colour]
) -> Iterator[str]:
    """Yields the lines for pieces off the square grid: one surface each, with a node for each paint."""
    for index, piece in enumerate(pieces):
        mesh, paint_names = seen_mesh(piece.shape, piece.shift), colour_map(piece.shape)
        faces: dict[str, list[str]] = {}
        for (a, b, c), cell in zip(mesh.triangles, mesh.cells, strict=True):
            faces.setdefault(paint_names.get(cell, ""), []).append(f"{a} {b} {c} -1")
        yield f"DEF PIECE_{index + 1} Group {{ children ["
        points = f"DEF POINTS_{index + 1} {_coordinates(mesh.points)}"
        crease = _ROUND_BELOW if piece.shape.lattice.has_balls else 0
        for name, triangles in faces.items():
            yield f"  Shape {{\n    {_appearance(tinted(colours[index], paints.get(name)))}"
            yield f"    geometry IndexedFaceSet {{\n      creaseAngle {crease}\n      coord {points}"
            yield f"      coordIndex [ {' '.join(triangles)} ]\n    }}\n  }}"
            points = f"USE POINTS_{index + 1}"
        yield from _line_nodes(mesh)
        yield "] }"


def _line_nodes(mesh: CellMesh) -> Iterator[str]:
    """Yields the nodes that draw the mesh's edges and the seams between its cells."""
    for lines, grey in (mesh.edges, 0.1), (mesh.seams, 0.45):
        if lines:
            look = f"appearance Appearance {{ material Material {{ emissiveColor {grey} {grey} {grey} }} }}"
            points = _coordinates([end for line in lines for end in line])
            indices = " ".join(f"{2 * at} {2 * at + 1} -1" for at in range(len(lines)))
            yield f"  Shape {{\n    {look}\n    geometry IndexedLineSet {{\n      coord {points}"
            yield f"      coordIndex [ {indices} ]\n    }}\n  }}"


def _coordinates(points: Sequence[Sequence[float]]) -> str:
    """Returns a Coordinate node."""
    return f"Coordinate {{ point [ {', '.join(map(_numbers, points))} ] }}"


def _cube_nodes(
    pieces: Sequence[Exhibit], colours: Sequence[Colour], paints: Mapping[str, Colour], style: Style
) -> Iterator[str]:
    """Yields the lines for pieces of cubes. A cube is defined once for each piece and paint, then reused."""
    geometry = f"DEF CUBE {_cube(style.tunnels)}"
    for index, piece in enumerate(pieces):
        yield f"DEF PIECE_{index + 1} Group {{ children ["
        paint_names = colour_map(piece.shape)
        defined: dict[str, str] = {}
        for cell in piece.shape.cells:
            name = paint_names.get(cell, "")
            if name in defined:
                shape = f"USE {defined[name]}"
            else:
                defined[name] = f"CUBE_{index + 1}_{len(defined) + 1}"
                look = _appearance(tinted(colours[index], paints.get(name)))
                shape = f"DEF {defined[name]} Shape {{\n    {look}\n    geometry {geometry}\n  }}"
                geometry = "USE CUBE"
            yield f"  Transform {{ translation {cell[0]} {cell[1]} {cell[2]} children [ {shape} ] }}"
        yield "] }"


@cache
def _cube(tunnels: bool) -> str:
    """Returns the geometry of the cube from 0 to 1. Tunnels take away its middle and those of its faces."""
    cuts = (0, _WALL, 1 - _WALL, 1) if tunnels else (0, 1)
    inner = range(len(cuts) - 1)
    parts = [part for part in product(inner, inner, inner) if part.count(1) < 2]
    corners, quads = indexed_quads(exposed_faces(parts, parts))
    points = _coordinates([[cuts[at] for at in corner] for corner in corners])
    faces = " ".join(f"{a} {b} {c} {d} -1" for a, b, c, d in quads)
    return f"IndexedFaceSet {{\n      coord {points}\n      coordIndex [ {faces} ]\n    }}"


def _appearance(colour: Colour) -> str:
    """Returns the field that gives a shape this colour."""
    diffuse = " ".join(f"{part / 255:.3f}" for part in colour)
    return f"appearance Appearance {{ material Material {{ diffuseColor {diffuse} }} }}"


def _floor(box: Extent) -> str:
    """Returns the node of a floor to walk on, which lies under every viewpoint and shows from above only."""
    reach = 1.5 * _distance(box)
    x, y, _ = box.middle
    corner = _numbers([x - reach, box.origin[2] - 0.01, -y - reach])
    spacing = _numbers([2 * reach])
    grid = f"xDimension 2 zDimension 2 xSpacing {spacing} zSpacing {spacing} height [ 0 0 0 0 ]"
    shape = f"Shape {{\n  {_appearance((225, 225, 220))}\n  geometry ElevationGrid {{ {grid} }}\n}}"
    return f"DEF FLOOR Transform {{ translation {corner} children [ {shape} ] }}"


def _viewpoints(box: Extent) -> Iterator[str]:
    """Yields a Viewpoint node for each of the views from outside."""
    for name, direction in _VIEWS.items():
        reach = _distance(box) / hypot(*direction)
        position = [middle + part * reach for middle, part in zip(box.middle, direction, strict=True)]
        yield _viewpoint(name, position, direction)


def _way_in(box: Extent) -> str:
    """Returns the Viewpoint node that stands before the mouth of a tunnel."""
    x, y, z = box.origin
    return _viewpoint("Walk in", [x + box.size[0] // 2 + 0.5, y - 2, z + _EYE_HEIGHT], _VIEWS["Front"])


def _viewpoint(name: str, position: Sequence[float], direction: Sequence[float]) -> str:
    """Returns a Viewpoint node whose camera lies in this `direction` from what it looks at."""
    x, y, z = position
    place = f"position {_numbers([x, z, -y])} orientation {_numbers(_orientation(*direction))}"
    return f'Viewpoint {{ description "{name}" {place} }}'


def _orientation(x: float, y: float, z: float) -> list[float]:
    """Returns the axis and angle for an upright camera that lies in this direction from what it looks at."""
    half_turn, half_tilt = atan2(x, -y) / 2, -atan2(z, hypot(x, y)) / 2
    axis = [
        cos(half_turn) * sin(half_tilt),
        sin(half_turn) * cos(half_tilt),
        -sin(half_turn) * sin(half_tilt),
    ]
    length = hypot(*axis)
    if not length:
        return [0, 1, 0, 0]
    return [*(part / length for part in axis), 2 * acos(cos(half_turn) * cos(half_tilt))]


def _distance(box: Extent) -> float:
    """Returns the distance from which the whole box is inside VRML's default field of view of 45 degrees."""
    return max(hypot(*box.size), 1) / 2 / sin(pi / 8)


def _numbers(values: Sequence[float]) -> str:
    """Returns the values, rounded and with spaces between them."""
    return " ".join(f"{round(value, 6):z.9g}" for value in values)  # z drops the sign of -0


def _quoted(text: str) -> str:
    """Returns the text as a VRML string."""
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'
