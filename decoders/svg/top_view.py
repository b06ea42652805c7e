"""One layer of a scene, seen from above, as an SVG figure."""

from collections.abc import Iterable, Iterator
from itertools import product
from xml.etree.ElementTree import Element

from packsat.decoders.drawing.colours import Colour, hex_code, ink_on, seam_on
from packsat.decoders.drawing.surfaces import TOP, outline_edges
from packsat.decoders.svg import figure
from packsat.decoders.svg.figure import INK, Figure, Point, element, paint_dot, path_data, strokes
from packsat.decoders.svg.scene import Item, Scene
from packsat.models.board import Board
from packsat.models.grids import SQUARE
from packsat.models.lattice import Cell
from packsat.models.shape import Box, Shape, Span, colour_map, spans_of

_LARGEST_FONT = 15
_FONT_BETWEEN_MARKS = 0.42  # as a share of a cell's side


def top_view(scene: Scene, z: int) -> Figure:
    layer = _Layer(scene, z)
    nodes = list(layer.board(scene.board)) if scene.board else []
    nodes += [layer.piece(item) for item in scene.items if layer.spans(item.shape)]
    width, depth, _ = scene.frame.size
    return Figure(width * scene.scale, depth * scene.scale, nodes)


def label_size(label: str, size: Cell, scale: float, most: float = _LARGEST_FONT) -> float:
    """The font size of a label on a box, or 0 if it would be too small to read."""
    return figure.fitting_size(label, size[0] * scale, size[1] * scale, most)


def _label_point(part: list[Cell]) -> Point:
    """The centre of the cell that is nearest to the centre of them all."""
    mean_x, mean_y, _ = (sum(along) / len(part) for along in zip(*part, strict=True))
    x, y, _ = min(part, key=lambda cell: (cell[0] - mean_x) ** 2 + (cell[1] - mean_y) ** 2)
    return x + 0.5, y + 0.5


class _Layer:
    """Draws what lies at one height."""

    def __init__(self, scene: Scene, z: int) -> None:
        self._scene = scene
        self._z = z

    def spans(self, shape: Shape) -> list[Span]:
        return [(low, high) for low, high in spans_of(shape) if low[2] <= self._z < high[2]]

    def board(self, board: Board) -> Iterator[Element]:
        yield self._area(self.spans(board.shape), self._scene.ground)
        for cell in self._in_layer(board.colours):
            yield self._area(spans_of(Box((1, 1, 1), cell)), self._scene.paints[board.colours[cell]])
        if self._scene.ruled:
            yield strokes(self._rulings(board.shape), 0.6, "#999999")
        yield strokes(self._outline(board.shape), 1, "#666666")
        for cell in self._in_layer(sorted(board.optional)):
            square = strokes([self._inset_square(cell, 0.14)], 1, self._ink(board, cell))
            yield element("g", square, stroke_dasharray="2 4")
        if self._scene.finished and self._scene.ruled:
            yield from (self._cross(board, at) for at in self._gaps(board) if at not in self._scene.words)
        for cell in self._in_layer(self._scene.words):
            middle, word = self._point(cell[0] + 0.5, cell[1] + 0.5), self._scene.words[cell]
            yield from figure.board_word(word, middle, self._scene.scale, self._ink(board, cell))

    def piece(self, item: Item) -> Element:
        group = element("g", self._area(self.spans(item.shape), item.colour))
        if item.title:
            group.insert(0, element("title", text=item.title))
        if self._scene.ruled:
            group.append(strokes(self._rulings(item.shape), 0.6, hex_code(seam_on(item.colour))))
        board_colours = self._board_colours_under(item.shape)
        group.extend(self._corner(cell, name) for cell, name in board_colours.items())
        group.append(strokes(self._outline(item.shape), 2 if self._scene.ruled else 1))
        colours = colour_map(item.shape)
        for cell in self._in_layer(colours):
            middle = self._point(cell[0] + 0.78, cell[1] + 0.78)
            group.append(paint_dot(middle, 0.14 * self._scene.scale, self._scene.paints[colours[cell]]))
        group.extend(self._labels(item, has_marks=bool(board_colours or colours)))
        return group

    def _board_colours_under(self, shape: Shape) -> dict[Cell, str]:
        colours = self._scene.board.colours if self._scene.board else {}
        return {cell: colours[cell] for cell in self._cells(shape) if cell in colours} if colours else {}

    def _corner(self, cell: Cell, colour_name: str) -> Element:
        """The board's colour shows in a corner of each cell that a piece covers."""
        corner = [self._point(cell[0] + x, cell[1] + y) for x, y in ((0, 0), (0.3, 0), (0, 0.3))]
        paint = hex_code(self._scene.paints[colour_name])
        return element("path", d=path_data([corner], True), fill=paint, stroke=INK, stroke_width=0.4)

    def _labels(self, item: Item, has_marks: bool) -> Iterator[Element]:
        """Marks of colour lie in the corners of cells, so among them a label keeps to the middle of one."""
        shape, scale = item.shape, self._scene.scale
        spans_cells = isinstance(shape, Box) and not has_marks
        most = min(_LARGEST_FONT, _FONT_BETWEEN_MARKS * scale) if has_marks else _LARGEST_FONT
        size = label_size(item.label, shape.size if spans_cells else (1, 1, 1), scale, most)
        if not item.label or not size:
            return
        if spans_cells:
            middles = [(shape.origin[0] + shape.size[0] / 2, shape.origin[1] + shape.size[1] / 2)]
        else:  # one layer of a piece often has several parts
            middles = [_label_point(part) for part in SQUARE.connected_parts(list(self._cells(shape)))]
        for middle in middles:
            yield figure.centred_text(item.label, self._point(*middle), size, ink_on(item.colour))

    def _gaps(self, board: Board) -> list[Cell]:
        covered = {cell for item in self._scene.items for cell in self._cells(item.shape)}
        return sorted(set(self._cells(board.shape)) - covered)

    def _cells(self, shape: Shape) -> Iterator[Cell]:
        for (left, near, _), (right, far, _) in self.spans(shape):
            yield from product(range(left, right), range(near, far), [self._z])

    def _cross(self, board: Board, cell: Cell) -> Element:
        square = self._inset_square(cell, 0.36)
        return strokes([(square[0], square[2]), (square[1], square[3])], 1.2, self._ink(board, cell))

    def _ink(self, board: Board, cell: Cell) -> str:
        return ink_on(self._scene.paints.get(board.colours.get(cell, ""), self._scene.ground))

    def _in_layer(self, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in cells if cell[2] == self._z]

    def _point(self, x: float, y: float) -> Point:
        frame, scale = self._scene.frame, self._scene.scale
        return (x - frame.origin[0]) * scale, (frame.origin[1] + frame.size[1] - y) * scale

    def _rectangle(self, left: float, near: float, right: float, far: float) -> list[Point]:
        corners = [(left, near), (right, near), (right, far), (left, far), (left, near)]
        return [self._point(x, y) for x, y in corners]

    def _inset_square(self, cell: Cell, inset: float) -> list[Point]:
        return self._rectangle(cell[0] + inset, cell[1] + inset, cell[0] + 1 - inset, cell[1] + 1 - inset)

    def _area(self, spans: Iterable[Span], colour: Colour) -> Element:
        rectangles = (self._rectangle(*low[:2], *high[:2])[:4] for low, high in spans)
        return element("path", d=path_data(rectangles, closed=True), fill=hex_code(colour))

    def _outline(self, shape: Shape) -> list[list[Point]]:
        if isinstance(shape, Box):
            return [self._rectangle(*low[:2], *high[:2]) for low, high in self.spans(shape)]
        owners = dict.fromkeys(self._in_layer(shape.cells), 0)
        edges = (edge for cell in owners for edge in outline_edges((cell, TOP), owners))
        return [[self._point(x, y) for x, y, _ in edge] for edge in edges]

    def _rulings(self, shape: Shape) -> Iterator[list[Point]]:
        """The thin lines between cells."""
        for (left, near, _), (right, far, _) in self.spans(shape):
            yield from ([self._point(x, near), self._point(x, far)] for x in range(left, right))
            yield from ([self._point(left, y), self._point(right, y)] for y in range(near, far))
