"""A scene seen from the front, above and to the right, as an SVG figure.

The line of sight is that of the ASCII pictures, so an assembly order shows its places equally well in both.
Blocks are drawn from back to front. Whole pieces cannot be, since two may each hide part of the other.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from packsat.decoders.drawing import surfaces
from packsat.decoders.drawing.colours import BLACK, WHITE, hex_code, ink_on, mixed
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.surfaces import FRONT, RIGHT, SEEN_NORMALS, TOP, Face
from packsat.decoders.svg import figure
from packsat.decoders.svg.figure import Figure, Point, areas, paint_dot
from packsat.decoders.svg.painting import Painting
from packsat.decoders.svg.scene import Scene
from packsat.models.lattice import Cell, add, subtract
from packsat.models.shape import Box, Shape, bounding_box, colour_map, cuts_of, spans_of, unit_cuts

_RIGHT_PER_DEPTH, _UP_PER_DEPTH = 0.4, 0.5
# The colour that is mixed into each face, and its share.
_LIGHT = {FRONT: (WHITE, 0.0), TOP: (WHITE, 0.35), RIGHT: (BLACK, 0.22)}
_MOST_RULED_CELLS = 8000
_MOST_BLOCKS = 1_000_000


def oblique_view(scene: Scene) -> Figure:
    view = _View(scene)
    nodes = [view.floor(scene.board.shape)] if scene.board else []
    nodes += view.faces()
    width, height = oblique_extent(scene.frame.size)
    return Figure(width * scene.scale, height * scene.scale, nodes)


def oblique_extent(size: Cell) -> Point:
    """Returns the width and height of the picture of a box, in cells."""
    return size[0] + _RIGHT_PER_DEPTH * size[1], size[2] + _UP_PER_DEPTH * size[1]


def oblique_point(scene: Scene, point: Sequence[float]) -> Point:
    """Returns where a point of the board's space lies in the picture."""
    x, y, z = (at - low for at, low in zip(point, scene.frame.origin, strict=True))
    height = oblique_extent(scene.frame.size)[1]
    return (x + _RIGHT_PER_DEPTH * y) * scene.scale, (height - z - _UP_PER_DEPTH * y) * scene.scale


class _View:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._ruled = scene.ruled and scene.frame.volume <= _MOST_RULED_CELLS
        shapes = [item.shape for item in scene.items]
        cuts = unit_cuts(bounding_box([scene.frame])) if self._ruled else cuts_of(shapes)
        refuse_above(_MOST_BLOCKS, surfaces.block_count(shapes, cuts), "blocks", "svg", "use `format=json`")
        self._blocks = surfaces.blocks_of(shapes, cuts)
        self._cell_colours = {cell: name for shape in shapes for cell, name in colour_map(shape).items()}

    def floor(self, board: Shape) -> Element:
        """Returns the ground under the board, which shows where the first pieces go."""
        ground = board.origin[2]
        tiles = sorted({(*low[:2], *high[:2]) for low, high in spans_of(board)})
        if self._ruled and isinstance(board, Box):
            xs, ys, _ = unit_cuts(board)
            tiles = [(x, y, x + 1, y + 1) for x in xs[:-1] for y in ys[:-1]]
        quads = [
            [oblique_point(self._scene, (x, y, ground)) for x, y in [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]]
            for x0, y0, x1, y1 in tiles
        ]
        return areas(quads, hex_code(self._scene.ground), "#999999")

    def faces(self) -> list[Element]:
        """Returns the faces that look at the reader, from back to front, and then their labels."""
        owners, painting = self._blocks.owners, Painting()
        faces = surfaces.exposed_faces(owners, owners, SEEN_NORMALS)
        for face in sorted(faces, key=lambda face: (-face[0][1], face[0][2], face[0][0])):
            self._paint(painting, face)
        return painting.elements

    def _paint(self, painting: Painting, face: Face) -> None:
        block, normal = face
        item = self._scene.items[self._blocks.owners[block]]
        corners = [self._point(corner) for corner in surfaces.corners_of(face)]
        colour = mixed(item.colour, *_LIGHT[normal])
        edges = surfaces.outline_edges(face, self._blocks.owners)
        painting.face(
            corners, [(self._point(start), self._point(end)) for start, end in edges], colour, self._ruled
        )
        middle = ((corners[0][0] + corners[2][0]) / 2, (corners[0][1] + corners[2][1]) / 2)
        if name := self._cell_colours.get(self._blocks.point(block)):
            radius = self._scene.scale * (0.26 if normal == FRONT else 0.15)
            painting.paint(paint_dot(middle, radius, self._scene.paints[name]))
        elif item.label and normal != RIGHT and (size := self._font_size(item.label, face)):
            painting.label(item.label, middle, size, ink_on(colour))

    def _font_size(self, label: str, face: Face) -> float:
        block, normal = face
        low, high = self._blocks.point(block), self._blocks.point(add(block, (1, 1, 1)))
        width, depth, height = (side * self._scene.scale for side in subtract(high, low))
        room = height if normal == FRONT else depth * _UP_PER_DEPTH
        return figure.fitting_size(label, 0.85 * width, room, 13)

    def _point(self, corner: Cell) -> Point:
        """Returns where a corner of a block lies in the picture."""
        return oblique_point(self._scene, self._blocks.point(corner))
