"""One layer of a scene, seen from above, with each cell in its true shape."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import atan2, cos, dist, sin, tau
from xml.etree.ElementTree import Element

from packsat.decoders.drawing.colours import Colour, hex_code, ink_on, seam_on
from packsat.decoders.geometry.balls import NECK_SHARE
from packsat.decoders.geometry.solids import sides_of, solid_of, thickness_of
from packsat.decoders.geometry.vectors import mean, minus, unit
from packsat.decoders.svg import figure
from packsat.decoders.svg.figure import INK, Figure, Point, element, paint_dot, path_data, strokes
from packsat.decoders.svg.scene import Item, Scene
from packsat.models.board import Board
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import Shape, colour_map

JOINS_KEY = (
    "A dark spot on a ball points to a ball of its piece in the layer above, a white spot to one below"
)
_LARGEST_FONT = 15
_BALL_RADIUS = 0.41  # leaves room for the necks, and for a rim of the board's colour


def layer_view(scene: Scene, z: int) -> Figure:
    layer = _BallLayer(scene, z) if scene.frame.lattice.has_balls else _TileLayer(scene, z)
    nodes = list(layer.board(scene.board)) if scene.board else []
    nodes += [layer.piece(item) for item in scene.items if layer.cells(item.shape)]
    width, depth, _ = scene.extent.size
    return Figure(width * scene.scale, depth * scene.scale, nodes)


@cache
def _silhouette(lattice: Lattice, sort: Cell) -> list[Point]:
    """A cell's outline from above, measured from its centre. Those of one layer never overlap."""
    if lattice.has_balls:
        return [(cos(tau * part / 24) / 2, sin(tau * part / 24) / 2) for part in range(24)]
    solid = solid_of(lattice, sort)
    upper = {edge for edge, face in solid.face_along.items() if face.normal[2] > 1e-9}
    corners = [solid.corners[start][:2] for start, end in upper if (end, start) not in upper]
    return sorted(corners, key=lambda corner: atan2(round(corner[1], 9) + 0.0, corner[0]))


class _Layer:
    """What the layers of all these grids share: the board's marks, and where things go."""

    def __init__(self, scene: Scene, z: int) -> None:
        self._scene, self._z, self._lattice = scene, z, scene.frame.lattice
        self._thickness = thickness_of(self._lattice) * scene.scale  # the room for a mark in a cell

    def cells(self, shape: Shape) -> list[Cell]:
        return [cell for cell in shape.cells if cell[2] == self._z]

    def _marks(self, board: Board) -> Iterator[Element]:
        covered = {cell for item in self._scene.items for cell in self.cells(item.shape)}
        for cell in self.cells(board.shape):
            ink = ink_on(self._ground(board, cell))
            if cell in board.optional:
                dashed = strokes(sides_of(self._polygon(cell, 0.7)), 1, ink)
                yield element("g", dashed, stroke_dasharray="2 4")
            if self._scene.finished and cell not in covered and cell not in self._scene.words:
                (x, y), arm = self._point(cell), 0.14 * self._thickness
                yield strokes([[(x - arm, y - up), (x + arm, y + up)] for up in (arm, -arm)], 1.2, ink)
        for cell, word in self._scene.words.items():
            if cell[2] == self._z:
                ink = ink_on(self._ground(board, cell))
                yield from figure.board_word(word, self._point(cell), self._thickness, ink)

    def _ground(self, board: Board, cell: Cell) -> Colour:
        return self._scene.paints.get(board.colours.get(cell, ""), self._scene.ground)

    def _group(self, item: Item) -> Element:
        return element("g", *([element("title", text=item.title)] if item.title else []))

    def _labels(self, item: Item, cells: Iterable[Cell], room: float) -> Iterator[Element]:
        if item.label and (size := figure.fitting_size(item.label, room, room, _LARGEST_FONT)):
            for cell in cells:
                yield figure.centred_text(item.label, self._point(cell), size, ink_on(item.colour))

    def _point(self, cell: Cell, right: float = 0, back: float = 0) -> Point:
        """The cell's centre in the picture, or a point so far from it."""
        (x, y, _), extent, scale = self._lattice.position(cell), self._scene.extent, self._scene.scale
        return (x + right - extent.origin[0]) * scale, (extent.origin[1] + extent.size[1] - y - back) * scale

    def _polygon(self, cell: Cell, share: float = 1) -> list[Point]:
        corners = _silhouette(self._lattice, self._lattice.sort_of(cell))
        return [self._point(cell, share * x, share * y) for x, y in corners]


class _TileLayer(_Layer):
    def board(self, board: Board) -> Iterator[Element]:
        cells = self.cells(board.shape)
        yield self._area(cells, self._scene.ground, "#999999")
        yield from (
            self._area([at], self._ground(board, at), "#999999") for at in cells if at in board.colours
        )
        yield strokes(self._outline(cells), 1, "#666666")
        yield from self._marks(board)

    def piece(self, item: Item) -> Element:
        cells, group = self.cells(item.shape), self._group(item)
        group.append(self._area(cells, item.colour, hex_code(seam_on(item.colour))))
        group.extend(self._board_colours(cells))
        group.append(strokes(self._outline(cells), 2 if self._scene.ruled else 1))
        colours = colour_map(item.shape)
        for cell in filter(colours.__contains__, cells):
            spots = self._polygon(cell, 0.56)
            middle = spots[len(spots) // 2]  # away from the first corner, which shows the board's colour
            group.append(paint_dot(middle, 0.14 * self._thickness, self._scene.paints[colours[cell]]))
        middles = map(self._middle_cell, self._lattice.connected_parts(cells))
        group.extend(self._labels(item, middles, self._thickness))
        return group

    def _board_colours(self, covered: Iterable[Cell]) -> Iterator[Element]:
        """The board's colour shows in a corner of each cell that a piece covers."""
        board = self._scene.board
        for cell in covered:
            if board and cell in board.colours:
                polygon = self._polygon(cell)
                (x, y), ends = polygon[0], (polygon[-1], polygon[1])
                reach = 0.36 if len(polygon) < 6 else 0.7  # a hexagon's corner is blunt
                corner = [(x, y), *((x + reach * (u - x), y + reach * (v - y)) for u, v in ends)]
                paint = hex_code(self._ground(board, cell))
                yield element("path", d=path_data([corner], True), fill=paint, stroke=INK, stroke_width=0.4)

    def _middle_cell(self, part: Sequence[Cell]) -> Cell:
        middle = mean(list(map(self._lattice.position, part)))
        return min(part, key=lambda cell: round(dist(self._lattice.position(cell), middle), 6))

    def _area(self, cells: Iterable[Cell], colour: Colour, seam: str) -> Element:
        data, fill = path_data(map(self._polygon, cells), closed=True), hex_code(colour)
        return element(
            "path", d=data, fill=fill, stroke=seam if self._scene.ruled else fill, stroke_width=0.6
        )

    def _outline(self, cells: Iterable[Cell]) -> list[tuple[Point, Point]]:
        """The sides that no two of the cells share."""
        sides = [side for cell in cells for side in sides_of(self._polygon(cell))]
        scale = 2 * self._scene.scale
        middles = [(round((a + c) / scale, 4), round((b + d) / scale, 4)) for (a, b), (c, d) in sides]
        uses = Counter(middles)
        return [side for side, middle in zip(sides, middles, strict=True) if uses[middle] == 1]


class _BallLayer(_Layer):
    def board(self, board: Board) -> Iterator[Element]:
        """The layer below shows faintly, to tell which hollow each ball lies in."""
        for cell in board.shape.cells:
            if cell[2] == self._z - 1:
                yield self._disc(self._point(cell), 0.5, "none", "#dddddd")
        for cell in self.cells(board.shape):
            yield self._disc(self._point(cell), 0.5, hex_code(self._ground(board, cell)), "#aaaaaa")
        yield from self._marks(board)

    def piece(self, item: Item) -> Element:
        """The colour goes over a larger dark copy, which leaves one outline around balls and necks."""
        cells, group = self.cells(item.shape), self._group(item)
        joins = [
            (cell, other) for cell in cells for other in self._lattice.neighbours(cell) if other in item.shape
        ]
        necks = [(self._point(a), self._point(b)) for a, b in joins if a < b and a[2] == b[2]]
        for colour, rim in (INK, 0.035), (hex_code(item.colour), 0):
            if necks:
                group.append(strokes(necks, (NECK_SHARE + 2 * rim) * self._scene.scale, colour))
            group.extend(self._disc(self._point(cell), _BALL_RADIUS + rim, colour) for cell in cells)
        for rise, radius, fill, edge in (-1, 0.1, "#ffffff", INK), (1, 0.075, INK, "#ffffff"):
            spots = (self._spot(cell, other) for cell, other in joins if other[2] - cell[2] == rise)
            group.extend(self._disc(spot, radius, fill, edge) for spot in spots)
        colours = colour_map(item.shape)
        for cell in filter(colours.__contains__, cells):
            paint = self._scene.paints[colours[cell]]
            group.append(paint_dot(self._point(cell, 0.33), 0.12 * self._scene.scale, paint))
        group.extend(self._labels(item, cells, 0.6 * self._scene.scale))
        return group

    def _spot(self, cell: Cell, other: Cell) -> Point:
        x, y, _ = minus(self._lattice.position(other), self._lattice.position(cell))
        right, back, _ = unit((x, y, 0))
        return self._point(cell, 0.36 * right, 0.36 * back)

    def _disc(self, middle: Point, radius: float, fill: str, rim: str = "none") -> Element:
        (x, y), size = middle, radius * self._scene.scale
        return element("circle", cx=x, cy=y, r=size, fill=fill, stroke=rim, stroke_width=0.6)
