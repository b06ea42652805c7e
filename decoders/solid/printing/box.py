"""The box or tray for a board: a block, less the hollow in which the pieces lie.

The hollow is a union of convex solids, one around each cell, so the same steps serve every grid.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from math import cos, pi, sin
from typing import Any

import numpy as np

from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.geometry.solids import face_normals, solid_of
from packsat.decoders.solid.printing.mesh3d import Floats, Mesh3D, least_clearance
from packsat.models.board import Board
from packsat.models.errors import InputError, import_extra
from packsat.models.grids import SIDES
from packsat.models.lattice import Cell, Lattice, add, subtract
from packsat.models.shape import Box, Shape, shape_of, spans_of

_SIDES_OF_A_CIRCLE = 24  # a multiple of 4 and 6, so that flat sides face along every row of balls


def room_of(board: Board) -> Shape:
    """Returns the cells that the box has room for. A tray includes blocked cells, which change daily."""
    if board.opening is not None or not board.blocked:
        return board.shape
    cells = {*board.shape.cells, *(cell for _, cell in board.blocked)}
    return shape_of(cells, lattice=board.shape.lattice)


def box_for(board: Board, unit: float, slack: float, wall: float) -> Mesh3D:
    """Returns the tray, or the box if the board has an opening, lying around the board's cells."""
    if not _can_be_filled(board):
        raise InputError("the box cannot be filled: its 'opening' does not lead to every cell of the board")
    room = room_of(board)
    hair = least_clearance(unit, max(extent_of(room).size))
    # With a hair more, two walls cannot meet exactly along an edge, as they might with round measures.
    builder = _Builder(room, unit, slack + hair, wall)
    solid = builder.tray() if board.opening is None else builder.box(board.opening)
    mesh = solid.simplify(hair / 10).to_mesh64()
    return Mesh3D(np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, dtype=np.int64))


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

    def __init__(self, room: Shape, unit: float, slack: float, wall: float) -> None:
        self._library = import_extra("manifold3d", "mesh", "`with_box`")
        self._room, self._unit, self._slack, self._wall = room, unit, slack, wall
        extent = extent_of(room)
        self._low = np.array(extent.origin) * unit
        self._high = self._low + np.array(extent.size) * unit
        self._far = unit + 2 * (slack + wall)  # a step that leads out through any wall
        self._padding = self._padding_for(room.lattice)

    def tray(self) -> Any:
        """Returns a tray. Everything above a cell is taken away, so that the pieces go in from above."""
        cores = self._cores()
        shafts = [self._shaft(core) for core in cores]
        hollow = self._union(shafts)
        outline = hollow.slice(self._high[2] + self._slack)
        floor = self._low[2] - self._slack - self._wall
        outside = outline.offset(self._wall, self._library.JoinType.Miter, 2.1)
        block = outside.extrude(self._rim(cores, shafts, outline) - floor).translate((0, 0, floor))
        return block - hollow

    def box(self, opening: str | frozenset[Cell]) -> Any:
        """Returns a box with this opening: the walls that `buildable` knows, cut down to their thickness."""
        low, high = self._low - self._slack - self._wall, self._high + self._slack + self._wall
        if isinstance(opening, str):
            axis, sign = SIDES[opening]
            end, board_end = (high, self._high) if sign > 0 else (low, self._low)
            end[axis] = board_end[axis]
        doors = [] if isinstance(opening, str) else [self._door(cell) for cell in sorted(opening)]
        hollow = self._union(map(self._padded, self._cores() + doors))
        return self._library.Manifold.hull_points(_corners(low, high)) - hollow

    def _cores(self) -> list[Floats]:
        """Returns sets of points whose convex hulls, with the padding around them, make up the hollow."""
        room, lattice = self._room, self._room.lattice
        if lattice.is_cubic:
            return [_corners(*span) * self._unit for span in spans_of(room)]
        if not lattice.has_balls:
            cells = (np.add(solid_of(lattice, cell).corners, lattice.position(cell)) for cell in room.cells)
            return [corners * self._unit for corners in cells]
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
        solid = self._library.Manifold.cube((4, 4, 4), True)
        for normal in face_normals(lattice):
            solid = solid.trim_by_plane(normal, -1)
        return np.array(solid.to_mesh64().vert_properties[:, :3] * self._slack, dtype=float)

    def _door(self, cell: Cell) -> Floats:
        """Returns the corners of a cell of the opening. In the outer layer it reaches through any wall."""
        low, high = np.array(cell) * self._unit, (np.array(cell) + 1) * self._unit
        half = self._unit / 2
        return _corners(
            low - self._far * (low + half < self._low), high + self._far * (high - half > self._high)
        )

    def _shaft(self, core: Floats) -> Any:
        """Returns the solid that a padded core sweeps on its way up and out of the tray."""
        raised = core.copy()
        raised[:, 2] = self._high[2] + self._far
        return self._padded(np.vstack([core, raised]))

    def _rim(self, cores: list[Floats], shafts: list[Any], outline: Any) -> float:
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

    def _padded(self, core: Floats) -> Any:
        """Returns the convex solid of a core with the padding around it."""
        return self._library.Manifold.hull_points((core[:, None] + self._padding).reshape(-1, 3))

    def _union(self, solids: Iterable[Any]) -> Any:
        return self._library.Manifold.batch_boolean(list(solids), self._library.OpType.Add)


def _corners(low: Sequence[float] | Floats, high: Sequence[float] | Floats) -> Floats:
    """Returns the eight corners of the box between two points."""
    return np.array(list(product(*zip(low, high, strict=True))), dtype=float)
