"""A piece as a watertight surface in mm."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from manifold3d import CrossSection, Manifold
from numpy.typing import NDArray

from packsat.decoders.drawing.surfaces import blocks_of, exposed_faces, indexed_quads, triangles_of
from packsat.decoders.geometry.meshes import printed_mesh
from packsat.decoders.making.outlines import Area, Floats, offset, outline_of, rings_of
from packsat.models.lattice import ORIGIN, Cell, Vector
from packsat.models.shape import Shape, cuts_of

_ENGRAVING_DEPTH = 0.6  # in mm, which is three layers on most printers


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


def mesh_of_solid(solid: Manifold) -> Mesh3D:
    mesh = solid.to_mesh64()
    return Mesh3D(np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, dtype=np.int64))


def prism(area: Area, height: float) -> Manifold:
    """Returns the solid that stands on the area."""
    return CrossSection(list(rings_of(area))).extrude(height)


def engrave(solid: Manifold, area: Area, surface: float, thickness: float) -> Manifold:
    """Returns the solid with the area sunk into a plate of this thickness, whose top is at `surface`."""
    depth = min(_ENGRAVING_DEPTH, thickness / 3)
    return solid if area.is_empty else solid - prism(area, 2 * depth).translate((0, 0, surface - depth))


def flat_mesh(shape: Shape, unit: float, clearance: float, thickness: float, engraved: Area) -> Mesh3D:
    """Returns the mesh of a flat puzzle's piece, with every side moved inwards by half the clearance."""
    plate = prism(offset(outline_of(shape, unit), -clearance / 2), thickness)
    return mesh_of_solid(engrave(plate, engraved, thickness, thickness))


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
