"""One layer of a scene, seen from above, with each cell in its true shape.

A box is drawn as one rectangle, so that its cost does not grow with its sides.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from math import atan2, cos, dist, sin, tau
from xml.etree.ElementTree import Element

from packsat.decoders.drawing.colours import Colour, hex_code, ink_on, seam_on
from packsat.decoders.geometry.balls import NECK_SHARE
from packsat.decoders.geometry.solids import sides_of, solid_of, thickness_of
from packsat.decoders.geometry.vectors import mean, minus, unit_vector
from packsat.decoders.svg import figure
from packsat.decoders.svg.figure import INK, Figure, Point, areas, element, paint_dot, strokes
from packsat.decoders.svg.scene import Item, Scene
from packsat.models.board import Board
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import Box, Shape, colour_map, cuts_of, unit_cuts

JOINS_KEY = (
    "A dark spot on a ball points to a ball of its piece in the layer above, a white spot to one below"
)
_LARGEST_FONT = 15
_FONT_BETWEEN_MARKS = 0.42  # as a share of a square's side
_BALL_RADIUS = 0.41  # leaves room for the necks, and for a rim of the board's colour


def from_above(scene: Scene, z: int) -> Figure:
    """Returns the picture of the layer at height `z`."""
    layer = _BallLayer(scene, z) if scene.frame.lattice.has_balls else _TileLayer(scene, z)
    nodes = list(layer.board(scene.board)) if scene.board else []
    nodes += [layer.piece(item) for item in scene.items if layer.meets(item.shape)]
    width, depth, _ = scene.extent.size
    return Figure(width * scene.scale, depth * scene.scale, nodes)


def layer_runs(scene: Scene) -> list[range]:
    """Returns the heights of the layers, from the bottom. Equal layers of cubes are one run, drawn once."""
    if not scene.frame.lattice.is_cubic:
        return [range(z, z + 1) for z in heights_of(scene.frame)]
    shapes, marked = [item.shape for item in scene.items], [*scene.words]
    if scene.board:
        shapes.append(scene.board.shape)
        marked += scene.board.optional
    heights = sorted({*cuts_of(shapes)[2], *(z + up for _, _, z in marked for up in (0, 1))})
    return [range(low, high) for low, high in pairwise(heights)]


def heights_of(shape: Shape) -> list[int]:
    """Returns the heights at which the shape has a cell, from the bottom."""
    return sorted({z for _, _, z in shape.cells})


def label_size(label: str, size: Cell, scale: float, most: float = _LARGEST_FONT) -> float:
    """Returns the font size of a label on a box, or 0 if it would be too small to read."""
    return figure.fitting_size(label, size[0] * scale, size[1] * scale, most)


def _label(item: Item, middle: Point, size: float) -> Element:
    return figure.centred_text(item.label, middle, size, ink_on(item.colour))


def _titled_group(item: Item) -> Element:
    """Returns a group for the item's elements, which shows its title on hovering."""
    return element("g", *([element("title", text=item.title)] if item.title else []))


@cache
def _silhouette(lattice: Lattice, sort: Cell) -> list[Point]:
    """Returns a cell's outline from above, measured from its centre. Those of one layer never overlap."""
    if lattice.has_balls:
        return [(cos(tau * part / 24) / 2, sin(tau * part / 24) / 2) for part in range(24)]
    solid = solid_of(lattice, sort)
    upper = {edge for edge, face in solid.face_along.items() if face.normal[2] > 1e-9}
    corners = [solid.corners[start][:2] for start, end in upper if (end, start) not in upper]
    return sorted(corners, key=lambda corner: atan2(round(corner[1], 9) + 0.0, corner[0]))


class _Layer:
    """What layers of tiles and of balls share: where things go, and the marks on the board."""

    def __init__(self, scene: Scene, z: int) -> None:
        self._scene, self._z, self._lattice = scene, z, scene.frame.lattice
        self._thickness = thickness_of(self._lattice) * scene.scale  # the room for a mark in a cell
        (left, front, _), depth = scene.extent.origin, scene.extent.size[1]
        half = 0.5 if self._lattice.is_cubic else 0  # an extent of cubes counts from a corner, not a centre
        self._left, self._back = left - half, front + depth - half

    def meets(self, shape: Shape) -> bool:
        """Returns whether the shape has a cell in this layer."""
        if isinstance(shape, Box):
            return 0 <= self._z - shape.origin[2] < shape.size[2]
        return bool(self.cells(shape))

    def cells(self, shape: Shape) -> list[Cell]:
        """Returns the shape's cells in this layer."""
        if isinstance(shape, Box):
            xs, ys, _ = unit_cuts(shape)
            return list(product(xs[:-1], ys[:-1], [self._z])) if self.meets(shape) else []
        return self._in_layer(shape.cells)

    def _in_layer(self, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in cells if cell[2] == self._z]

    def _board_marks(self, board: Board) -> Iterator[Element]:
        """Yields dashes around each optional cell, a cross on each gap, and the board's labels."""
        scene, arm = self._scene, 0.14 * self._thickness
        for cell in self._in_layer(sorted(board.optional)):
            dashed = strokes(sides_of(self._polygon(cell, 0.7)), 1, ink_on(self._ground(board, cell)))
            yield element("g", dashed, stroke_dasharray="2 4")
        if scene.finished and scene.ruled:
            covered = {cell for item in scene.items for cell in self.cells(item.shape)}
            for cell in sorted(set(self.cells(board.shape)).difference(covered, scene.words)):
                (x, y), ink = self._point(cell), ink_on(self._ground(board, cell))
                yield strokes([[(x - arm, y - up), (x + arm, y + up)] for up in (arm, -arm)], 1.2, ink)
        for cell in self._in_layer(scene.words):
            ink = ink_on(self._ground(board, cell))
            yield from figure.board_word(scene.words[cell], self._point(cell), self._thickness, ink)

    def _ground(self, board: Board, cell: Cell) -> Colour:
        """Returns the colour of the board at this cell."""
        return self._scene.paints.get(board.colours.get(cell, ""), self._scene.ground)

    def _point(self, cell: Cell, right: float = 0, back: float = 0) -> Point:
        """Returns the cell's centre in the picture, or the point so many cells to its right and behind it."""
        (x, y, _), scale = cell if self._lattice.is_cubic else self._lattice.position(cell), self._scene.scale
        return (x + right - self._left) * scale, (self._back - y - back) * scale

    def _polygon(self, cell: Cell, share: float = 1) -> list[Point]:
        """Returns the cell's corners in the picture, at this share of their distance from its centre."""
        corners = _silhouette(self._lattice, self._lattice.sort_of(cell))
        (x, y), reach = self._point(cell), share * self._scene.scale
        return [(x + reach * right, y - reach * back) for right, back in corners]


class _TileLayer(_Layer):
    def board(self, board: Board) -> Iterator[Element]:
        """Yields the board's cells, its outline and its marks."""
        tiles = self._tiles(board.shape)
        yield from self._filled(board.shape, tiles, self._scene.ground, "#999999")
        for cell in self._in_layer(board.colours):
            yield from self._filled(board.shape, [self._polygon(cell)], self._ground(board, cell), "#999999")
        yield strokes(self._outline(tiles), 1, "#666666")
        yield from self._board_marks(board)

    def piece(self, item: Item) -> Element:
        """Returns a group with the piece's cells, outline, marks of colour and labels."""
        scene, tiles, group = self._scene, self._tiles(item.shape), _titled_group(item)
        group.extend(self._filled(item.shape, tiles, item.colour, hex_code(seam_on(item.colour))))
        corners = list(self._coloured_corners(item.shape))
        group.extend([*corners, strokes(self._outline(tiles), 2 if scene.ruled else 1)])
        colours = colour_map(item.shape)
        for cell in self._in_layer(colours):
            spots = self._polygon(cell, 0.56)
            middle = spots[len(spots) // 2]  # away from the first corner, which shows the board's colour
            group.append(paint_dot(middle, 0.14 * self._thickness, scene.paints[colours[cell]]))
        group.extend(self._labels(item, has_marks=bool(corners or colours)) if item.label else ())
        return group

    def _tiles(self, shape: Shape) -> list[list[Point]]:
        """Returns a polygon for each of the shape's cells in this layer, or one for a whole box."""
        if not isinstance(shape, Box):
            return list(map(self._polygon, self.cells(shape)))
        width, depth, _ = shape.size
        corners = [(0, 0), (width, 0), (width, depth), (0, depth)]
        return [[self._in_box(shape, x, y) for x, y in corners]] if self.meets(shape) else []

    def _in_box(self, box: Box, x: float, y: float) -> Point:
        """Returns the point of the picture that lies so many cells from the box's front left corner."""
        return self._point(box.origin, x - 0.5, y - 0.5)

    def _filled(
        self, shape: Shape, tiles: Sequence[Sequence[Point]], colour: Colour, seam: str
    ) -> Iterator[Element]:
        """Yields the coloured tiles, with thin lines between the cells if those are large enough."""
        yield areas(tiles, hex_code(colour), seam if self._scene.ruled else hex_code(colour))
        if isinstance(shape, Box) and tiles and self._scene.ruled:
            width, depth, _ = shape.size
            lines = [(self._in_box(shape, x, 0), self._in_box(shape, x, depth)) for x in range(1, width)]
            lines += [(self._in_box(shape, 0, y), self._in_box(shape, width, y)) for y in range(1, depth)]
            yield strokes(lines, 0.6, seam)

    def _outline(self, tiles: Iterable[Sequence[Point]]) -> list[tuple[Point, Point]]:
        """Returns the sides that no two of the tiles share."""
        sides, scale = [side for tile in tiles for side in sides_of(tile)], 2 * self._scene.scale
        middles = [(round((a + c) / scale, 4), round((b + d) / scale, 4)) for (a, b), (c, d) in sides]
        uses = Counter(middles)
        return [side for side, middle in zip(sides, middles, strict=True) if uses[middle] == 1]

    def _coloured_corners(self, piece: Shape) -> Iterator[Element]:
        """Yields a triangle of the board's colour for each coloured cell that the piece covers."""
        colours = self._scene.board.colours if self._scene.board else {}
        for cell in filter(colours.__contains__, self.cells(piece) if colours else ()):
            polygon = self._polygon(cell)
            (x, y), ends = polygon[0], (polygon[-1], polygon[1])
            reach = {4: 0.3, 6: 0.7}.get(len(polygon), 0.36)  # along the sides; a hexagon's corner is blunt
            corner = [(x, y), *((x + reach * (u - x), y + reach * (v - y)) for u, v in ends)]
            yield areas([corner], hex_code(self._scene.paints[colours[cell]]), INK, 0.4)

    def _labels(self, item: Item, has_marks: bool) -> Iterator[Element]:
        """Yields a label for each connected part. Among marks of colour, it keeps to the middle of a cell."""
        shape, room = item.shape, self._thickness
        most = _FONT_BETWEEN_MARKS * room if has_marks and self._lattice.is_cubic else _LARGEST_FONT
        if isinstance(shape, Box) and not has_marks:
            if size := label_size(item.label, shape.size, room):
                yield _label(item, self._in_box(shape, shape.size[0] / 2, shape.size[1] / 2), size)
        elif size := label_size(item.label, (1, 1, 1), room, min(most, _LARGEST_FONT)):
            for part in self._lattice.connected_parts(self.cells(shape)):
                yield _label(item, self._point(self._middle_cell(part)), size)

    def _middle_cell(self, part: Sequence[Cell]) -> Cell:
        middle = mean(list(map(self._lattice.position, part)))
        return min(part, key=lambda cell: round(dist(self._lattice.position(cell), middle), 6))


class _BallLayer(_Layer):
    def board(self, board: Board) -> Iterator[Element]:
        """Yields the board's places, over a faint layer below that tells which hollow each ball lies in."""
        for cell in board.shape.cells:
            if cell[2] == self._z - 1:
                yield self._disc(self._point(cell), 0.5, "none", "#dddddd")
        for cell in self.cells(board.shape):
            yield self._disc(self._point(cell), 0.5, hex_code(self._ground(board, cell)), "#aaaaaa")
        yield from self._board_marks(board)

    def piece(self, item: Item) -> Element:
        """Returns its balls and necks, drawn over a larger dark copy that leaves one outline around them."""
        cells, group = self.cells(item.shape), _titled_group(item)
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
        if item.label and (size := label_size(item.label, (1, 1, 1), 0.6 * self._scene.scale)):
            group.extend(_label(item, self._point(cell), size) for cell in cells)
        return group

    def _spot(self, cell: Cell, other: Cell) -> Point:
        """Returns the point on a ball's picture that lies towards its neighbour in another layer."""
        x, y, _ = minus(self._lattice.position(other), self._lattice.position(cell))
        right, back, _ = unit_vector((x, y, 0))
        return self._point(cell, 0.36 * right, 0.36 * back)

    def _disc(self, middle: Point, radius: float, fill: str, rim: str = "none") -> Element:
        (x, y), size = middle, radius * self._scene.scale
        return element("circle", cx=x, cy=y, r=size, fill=fill, stroke=rim, stroke_width=0.6)
