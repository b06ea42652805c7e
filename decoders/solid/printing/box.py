"""The box or tray for a board: a block, less the hollow in which the pieces lie.

The hollow is a union of convex solids, one around each cell, so the same steps serve every grid.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from math import cos, pi, sin

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold, OpType

from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.geometry.solids import face_normals, solid_of
from packsat.decoders.making.contents import room_of
from packsat.decoders.making.measures import least_clearance
from packsat.decoders.making.outlines import NOTHING, Area, Floats
from packsat.decoders.solid.printing.mesh3d import Mesh3D, engrave, mesh_of_solid
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.grids import SIDES
from packsat.models.lattice import Cell, Lattice, add, subtract
from packsat.models.shape import Box, Shape, spans_of

_SIDES_OF_A_CIRCLE = 24  # a multiple of 4 and 6, so that flat sides face along every row of balls


def box_for(
    board: Board,
    unit: float,
    slack: float,
    wall: float,
    height: float | None = None,
    engraved: Area = NOTHING,
) -> Mesh3D:
    """Returns the tray, or the box if the board has an opening, lying around the board's cells.

    A flat board has a `height` of its own, and an area that is `engraved` on its floor.
    """
    if not _can_be_filled(board):
        raise InputError("the box cannot be filled: its 'opening' does not lead to every cell of the board")
    room = room_of(board)
    hair = least_clearance(unit, max(extent_of(room).size))
    # With a hair more, two walls cannot meet exactly along an edge, as they might with round measures.
    builder = _Builder(room, unit, height or unit, slack + hair, wall)
    solid = builder.tray() if board.opening is None else builder.box(board.opening)
    return mesh_of_solid(engrave(solid.simplify(hair / 10), engraved, builder.floor, wall))


def _can_be_filled(board: Board) -> bool:
    """Returns whether the opening leads to every cell of the board."""
    shape = board.shape
    if board.opening is None or (isinstance(shape, Box) and isinstance(board.opening, str)):
        return True
    inner = Box(shape.size, shape.origin)
    outer = Box(add(shape.size, (2, 2, 2)), subtract(shape.origin, (1, 1, 1)))
    hollows = shape.lattice.connected_parts(set(outer.cells) - board.walls)
    sealed = (hollow for hollow in hollows if all(cell in inner for cell in hollow))
    return not any(cell in shape for hollow in sealed for cell in hollow)


class _Builder:
    """Builds a tray or a box as a solid of the library Manifold."""

    def __init__(self, room: Shape, unit: float, height: float, slack: float, wall: float) -> None:
        self._room, self._unit, self._slack, self._wall = room, unit, slack, wall
        self._scale = np.array([unit, unit, height])
        extent = extent_of(room)
        self._low = np.array(extent.origin) * self._scale
        self._high = self._low + np.array(extent.size) * self._scale
        self.floor = float(self._low[2] - slack)  # the height of its upper side
        self._far = max(unit, height) + 2 * (slack + wall)  # a step that leads out through any wall
        self._padding = self._padding_for(room.lattice)

    def tray(self) -> Manifold:
        """Returns a tray. Everything above a cell is taken away, so that the pieces go in from above."""
        cores = self._cores()
        shafts = [self._shaft(core) for core in cores]
        hollow = self._union(shafts)
        outline = hollow.slice(self._high[2] + self._slack)
        bottom = self.floor - self._wall
        outside = outline.offset(self._wall, JoinType.Miter, 2.1)
        block = outside.extrude(self._rim(cores, shafts, outline) - bottom).translate((0, 0, bottom))
        return block - hollow

    def box(self, opening: str | frozenset[Cell]) -> Manifold:
        """Returns a box with this opening: the walls that `buildable` knows, cut down to their thickness."""
        low, high = self._low - self._slack - self._wall, self._high + self._slack + self._wall
        if isinstance(opening, str):
            axis, sign = SIDES[opening]
            end, board_end = (high, self._high) if sign > 0 else (low, self._low)
            end[axis] = board_end[axis]
        doors = [] if isinstance(opening, str) else [self._door(cell) for cell in sorted(opening)]
        hollow = self._union(map(self._padded, self._cores() + doors))
        return Manifold.hull_points(_corners(low, high)) - hollow

    def _cores(self) -> list[Floats]:
        """Returns sets of points whose convex hulls, with the padding around them, make up the hollow."""
        room, lattice = self._room, self._room.lattice
        if lattice.is_cubic:
            return [_corners(*span) * self._scale for span in spans_of(room)]
        if not lattice.has_balls:
            cells = (np.add(solid_of(lattice, cell).corners, lattice.position(cell)) for cell in room.cells)
            return [corners * self._scale for corners in cells]
        # Touching balls share a core, which leaves room for the neck between them.
        pairs = ((cell, other) for cell in room.cells for other in (cell, *lattice.neighbours(cell)))
        kept = (pair for pair in pairs if pair[0] <= pair[1] and pair[1] in room)
        return [np.array([lattice.position(cell) for cell in pair]) * self._unit for pair in kept]

    def _padding_for(self, lattice: Lattice) -> Floats:
        """Returns the corners of a small solid that moves each face of a cell out by the slack.

        A ball's core is its centre, and its padding is an upright cylinder, so a tray's floor is flat.
        """
        if lattice.has_balls:
            reach, step = self._unit / 2 + self._slack, 2 * pi / _SIDES_OF_A_CIRCLE
            radius = reach / cos(step / 2)
            angles = [(number + 1 / 2) * step for number in range(_SIDES_OF_A_CIRCLE)]
            return np.array(
                [(radius * cos(at), radius * sin(at), z) for at in angles for z in (-reach, reach)]
            )
        solid = Manifold.cube((4, 4, 4), True)
        for normal in face_normals(lattice):
            solid = solid.trim_by_plane(normal, -1)
        return np.array(solid.to_mesh64().vert_properties[:, :3] * self._slack, dtype=float)

    def _door(self, cell: Cell) -> Floats:
        """Returns the corners of a cell of the opening. In the outer layer it reaches through any wall."""
        low, high = np.array(cell) * self._scale, (np.array(cell) + 1) * self._scale
        half = self._scale / 2
        return _corners(
            low - self._far * (low + half < self._low), high + self._far * (high - half > self._high)
        )

    def _shaft(self, core: Floats) -> Manifold:
        """Returns the solid that a padded core sweeps on its way up and out of the tray."""
        raised = core.copy()
        raised[:, 2] = self._high[2] + self._far
        return self._padded(np.vstack([core, raised]))

    def _rim(self, cores: list[Floats], shafts: list[Manifold], outline: CrossSection) -> float:
        """Returns the tray's height: the top of the highest cell at a wall. So a pyramid gets a low tray."""
        has_balls = self._room.lattice.has_balls
        # A pair of balls is as high as its lower one. The upper one also has a core of its own.
        tops = [core[:, 2].min() + self._unit / 2 if has_balls else core[:, 2].max() for core in cores]
        reach = self._unit / 50

        def touches_a_wall(top: float) -> bool:
            layer = (shaft for shaft, own in zip(shafts, tops, strict=True) if round(own, 6) == top)
            shadow = self._union(layer).slice(self._high[2] + self._slack)
            return bool((shadow.offset(reach) - outline).area() > reach**2 / 10)

        return float(next(filter(touches_a_wall, sorted({round(top, 6) for top in tops}, reverse=True))))

    def _padded(self, core: Floats) -> Manifold:
        """Returns the convex solid of a core with the padding around it."""
        return Manifold.hull_points((core[:, None] + self._padding).reshape(-1, 3))

    def _union(self, solids: Iterable[Manifold]) -> Manifold:
        return Manifold.batch_boolean(list(solids), OpType.Add)


def _corners(low: Sequence[float] | Floats, high: Sequence[float] | Floats) -> Floats:
    """Returns the eight corners of the box between two points."""
    return np.array(list(product(*zip(low, high, strict=True))), dtype=float)
