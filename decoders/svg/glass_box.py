"""A real box around an oblique view, drawn so that it hides no piece.

Only the inner surface of the walls is drawn: solid behind the pieces, and as glass before them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from packsat.decoders.drawing import surfaces
from packsat.decoders.drawing.colours import BLACK, BOARD_GREY, GLASS_GREY, OPENING_BLUE, hex_code, mixed
from packsat.decoders.drawing.surfaces import SEEN_NORMALS, Face
from packsat.decoders.svg.figure import Figure, Point, areas, element, path_data, strokes
from packsat.decoders.svg.oblique_view import oblique_point
from packsat.decoders.svg.scene import Scene
from packsat.models.shape import Shape

_GLASS, _OPENING_BLUE = hex_code(GLASS_GREY), hex_code(OPENING_BLUE)
_FAR_WALL_SHADES = (0.12, 0.0, 0.2)  # across x, y and z


class GlassBox:
    def __init__(self, inside: Shape, walls: Shape) -> None:
        walled, self._open = surfaces.walled_and_open(inside, walls)
        self._near = [face for face in walled if face[1] in SEEN_NORMALS]
        self._far = [face for face in walled if face[1] not in SEEN_NORMALS]

    def around(self, view: Figure, scene: Scene) -> Figure:
        """Returns the view with the far walls behind it, and the glass and the opening's rim before it."""
        glass = element("path", d=path_data(_quads(self._near, scene), True), fill=_GLASS, fill_opacity=0.1)
        before = [glass, _rim(self._near, scene, 1, _GLASS), _rim(self._open, scene, 2.5, _OPENING_BLUE)]
        return replace(view, elements=[*self._far_walls(scene), *view.elements, *before])

    def _far_walls(self, scene: Scene) -> Iterator[Element]:
        for axis, shade in enumerate(_FAR_WALL_SHADES):
            quads = _quads([face for face in self._far if face[1][axis]], scene)
            yield areas(quads, hex_code(mixed(BOARD_GREY, BLACK, shade)), "#999999")


def _quads(faces: Sequence[Face], scene: Scene) -> list[list[Point]]:
    """Returns the corners of each face in the picture."""
    return [[oblique_point(scene, corner) for corner in surfaces.corners_of(face)] for face in faces]


def _rim(faces: Sequence[Face], scene: Scene, width: float, colour: str) -> Element:
    """Returns a path along the outline of the faces."""
    edges = surfaces.plane_outlines(faces)
    return strokes(([oblique_point(scene, end) for end in edge] for edge in edges), width, colour)
