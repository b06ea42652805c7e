"""A scene seen from the front, above and a little to the right, with each cell in its true shape.

Each wall between two cells stands square to the line between their centres. So a cell can hide only those
whose centres are further away, and drawing from far to near is exact.
"""

from collections.abc import Callable, Iterator
from functools import partial
from math import cos, dist, sin, tau

from packsat.decoders.drawing.colours import BLACK, WHITE, Colour, hex_code, ink_on, mixed
from packsat.decoders.geometry.balls import NECK_SHARE
from packsat.decoders.geometry.extents import outer_points
from packsat.decoders.geometry.meshes import SEEN_BALL_RADIUS
from packsat.decoders.geometry.polyhedra import Patch, patches_of
from packsat.decoders.geometry.solids import sides_of
from packsat.decoders.geometry.vectors import between, cross, dot, mean, unit_vector
from packsat.decoders.svg import figure
from packsat.decoders.svg.figure import INK, Figure, Point, element, paint_dot, strokes
from packsat.decoders.svg.oblique_view import oblique_extent, oblique_view
from packsat.decoders.svg.painting import Painting
from packsat.decoders.svg.scene import Item, Scene
from packsat.models.lattice import Cell, Vector, add
from packsat.models.shape import Shape, colour_map

_TO_EYE = unit_vector((0.33, -1, 0.62))
_RIGHT = unit_vector(cross((0, 0, 1), _TO_EYE))
_UP = cross(_TO_EYE, _RIGHT)
_TO_LIGHT = unit_vector((-0.35, -0.55, 1))
_LARGEST_FONT = 13

_Deferred = tuple[float, Callable[[], None]]  # how near it is, and what paints it


def from_a_corner(scene: Scene) -> Figure:
    """Returns the view that suits the grid. That of cubes draws a huge box as quickly as a small one."""
    return oblique_view(scene) if scene.frame.lattice.is_cubic else corner_view(scene)


def size_from_a_corner(shape: Shape) -> Point:
    """Returns the width and height of the shape's picture, at a scale of 1."""
    return oblique_extent(shape.size) if shape.lattice.is_cubic else _bounds(shape)[1]


def corner_view(scene: Scene) -> Figure:
    """Returns the scene drawn cell by cell, on any grid."""
    view = _View(scene)
    parts = view.balls() if scene.frame.lattice.has_balls else view.faces()
    for _, paint in sorted(parts, key=lambda part: part[0]):
        paint()
    width, height = view.size
    return Figure(width * scene.scale, height * scene.scale, view.painting.elements)


def _bounds(shape: Shape) -> tuple[Point, Point]:
    """Returns the upper left corner of a shape's picture, and its size."""
    if shape.lattice.has_balls:
        points, margin = list(map(shape.lattice.position, shape.cells)), 1 / 2
    else:
        points, margin = outer_points(shape), 0
    xs, ys = zip(*map(_projected, points), strict=True)
    left, top = min(xs) - margin, min(ys) - margin
    return (left, top), (max(xs) + margin - left, max(ys) + margin - top)


def _projected(point: Vector) -> Point:
    return dot(point, _RIGHT), -dot(point, _UP)


def _lit(colour: Colour, normal: Vector) -> Colour:
    """Returns the colour of a face that looks in this direction, lighter or darker by the light on it."""
    light = dot(normal, _TO_LIGHT) - 0.45
    return mixed(colour, WHITE, 0.7 * light) if light > 0 else mixed(colour, BLACK, -0.3 * light)


class _View:
    def __init__(self, scene: Scene) -> None:
        self._scene, self._lattice = scene, scene.frame.lattice
        self._corner, self.size = _bounds(scene.frame)
        self.painting = Painting()
        # A later item replaces an earlier one, as a placed piece does the cells of the board.
        self._owners = {cell: at for at, item in enumerate(scene.items) for cell in item.shape.cells}
        self._paints = {
            cell: scene.paints[name] for item in scene.items for cell, name in colour_map(item.shape).items()
        }

    def faces(self) -> Iterator[_Deferred]:
        """Yields the nearness and the painter of each face that looks at the reader."""
        for item, cells in self._items():
            for patch in patches_of(self._lattice, cells):
                is_covered = add(patch.cell, patch.face.step) in self._owners
                if dot(patch.face.normal, _TO_EYE) > 0 and not is_covered:
                    yield dot(self._lattice.position(patch.cell), _TO_EYE), partial(self._face, item, patch)

    def balls(self) -> Iterator[_Deferred]:
        """Yields the nearness and the painter of each ball and each neck."""
        for item, cells in self._items():
            for cell in cells:
                centre = self._lattice.position(cell)
                yield dot(centre, _TO_EYE), partial(self._ball, item, cell)
                for other in self._lattice.neighbours(cell):
                    if item.has_necks and other in cells and cell < other:
                        yield self._neck(item, centre, self._lattice.position(other))

    def _items(self) -> Iterator[tuple[Item, dict[Cell, None]]]:
        """Yields each item with those of its cells that no later item takes."""
        for at, item in enumerate(self._scene.items):
            yield item, dict.fromkeys(cell for cell in item.shape.cells if self._owners[cell] == at)

    def _face(self, item: Item, patch: Patch) -> None:
        colour, corners = _lit(item.colour, patch.face.normal), list(map(self._point, patch.corners))
        outline = [(self._point(start), self._point(end)) for start, end in patch.outline]
        self.painting.face(corners, outline, colour, self._scene.ruled)
        middle = self._point(mean(patch.corners))
        room = 2 * min(_distance_to_line(middle, *side) for side in sides_of(corners))
        self._mark(item, patch.cell, middle, room, colour)

    def _ball(self, item: Item, cell: Cell) -> None:
        (x, y), radius = self._point(self._lattice.position(cell)), SEEN_BALL_RADIUS * self._scene.scale
        shade, colour = hex_code(mixed(item.colour, BLACK, 0.16)), hex_code(item.colour)
        self.painting.paint(
            element("circle", cx=x, cy=y, r=radius, fill=shade, stroke=INK, stroke_width=1),
            element("circle", cx=x - 0.09 * radius, cy=y - 0.12 * radius, r=0.8 * radius, fill=colour),
            covering=[(x + radius * cos(tau * at / 16), y + radius * sin(tau * at / 16)) for at in range(16)],
        )
        self._mark(item, cell, (x, y), 1.4 * radius, item.colour)

    def _neck(self, item: Item, one: Vector, other: Vector) -> _Deferred:
        """Returns the nearness and the painter of a neck, which begins on the skin of the further ball."""
        far, near = sorted([one, other], key=lambda centre: dot(centre, _TO_EYE))
        line = [self._point(between(far, near, share)) for share in (0.42, 0.7)]
        width = 2 * SEEN_BALL_RADIUS * NECK_SHARE * self._scene.scale
        sides = element("g", strokes([line], width + 2), stroke_linecap="butt")
        rod = [sides, strokes([line], width, hex_code(item.colour))]
        return dot(between(far, near, 0.5), _TO_EYE), partial(self.painting.paint, *rod)

    def _mark(self, item: Item, cell: Cell, middle: Point, room: float, ground: Colour) -> None:
        """Paints the cell's dot of colour, or else its piece's label if there is room."""
        if cell in self._paints:
            self.painting.paint(paint_dot(middle, 0.3 * room, self._paints[cell]))
        elif item.label and (size := figure.fitting_size(item.label, room, room, _LARGEST_FONT)):
            self.painting.label(item.label, middle, size, ink_on(ground))

    def _point(self, point: Vector) -> Point:
        """Returns where a point of space lies in the picture."""
        (x, y), (left, top) = _projected(point), self._corner
        return (x - left) * self._scene.scale, (y - top) * self._scene.scale


def _distance_to_line(point: Point, start: Point, end: Point) -> float:
    (x, y), (a, b), (c, d) = point, start, end
    return abs((c - a) * (y - b) - (d - b) * (x - a)) / dist(start, end)
