"""A piece as a watertight surface in mm."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from packsat.decoders.drawing.surfaces import blocks_of, exposed_faces, indexed_quads, triangles_of
from packsat.decoders.geometry.meshes import printed_mesh
from packsat.models.lattice import ORIGIN, Cell, Vector
from packsat.models.shape import Shape, cuts_of

Floats = NDArray[np.float64]

MOST_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Mesh3D:
    points: Floats
    triangles: NDArray[np.int64]  # indices into the points, anticlockwise when seen from outside

    @property
    def size(self) -> Floats:
        return np.asarray(np.ptp(self.points, axis=0))

    def shifted(self, by: Vector | Floats) -> "Mesh3D":
        return Mesh3D(self.points + by, self.triangles)

    def turned(self, rotation: Floats) -> "Mesh3D":
        """Returns the turned mesh, with its low corner at the origin."""
        points = self.points @ rotation.T
        return Mesh3D(points - points.min(axis=0), self.triangles)


def least_clearance(unit: float, longest: float) -> float:
    """Returns a clearance in mm that no printer shows, but that survives rounding `longest` cells away.

    Readers merge equal corners, which would fuse touching pieces, and cubes that meet at an edge only.
    """
    return unit * max(1e-4, 1e-6 * longest)


def mesh_off_cubes(shape: Shape, unit: float, clearance: float, shift: Vector = ORIGIN) -> Mesh3D:
    """Returns the mesh of a piece on any grid but the square one."""
    surface = printed_mesh(shape, clearance / unit)
    return Mesh3D((np.array(surface.points) + shift) * unit, np.array(surface.triangles))


def mesh_of_cubes(shape: Shape, unit: float, clearance: float, origin: Cell = ORIGIN) -> Mesh3D:
    """Returns the mesh of a piece of cubes, with every face moved inwards by half the clearance.

    Each cut widens into a slab as thick as the clearance: part 2i + 1 along an axis is what remains
    of block i, and part 2i is the slab before it. A part is kept if every block that it touches is filled.
    """
    cuts = cuts_of([shape])
    filled = blocks_of([shape], cuts).owners
    parts = dict.fromkeys(
        (2 * x + 1 + dx, 2 * y + 1 + dy, 2 * z + 1 + dz)
        for x, y, z in filled
        for dx, dy, dz in product((0, 1), repeat=3)
        if all(block in filled for block in product({x, x + dx}, {y, y + dy}, {z, z + dz}))
    )

    def millimetres(axis: int, part: int) -> float:
        cut = (cuts[axis][part // 2] - origin[axis]) * unit
        return cut if part % 2 else cut - clearance

    corners, quads = indexed_quads(exposed_faces(parts, parts))
    points = [list(map(millimetres, range(3), corner)) for corner in corners]
    return Mesh3D(np.array(points, dtype=float), np.array(triangles_of(quads)))


def mesh_of(shape: Shape, unit: float, clearance: float) -> Mesh3D:
    return (mesh_of_cubes if shape.lattice.is_cubic else mesh_off_cubes)(shape, unit, clearance)
