"""How to turn a mesh so that it needs the least support."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import sqrt

import numpy as np

from packsat.decoders.geometry.solids import face_normals
from packsat.decoders.geometry.vectors import cross, dot, rounded, unit_vector
from packsat.decoders.making.measures import least_clearance
from packsat.decoders.making.outlines import Floats
from packsat.decoders.solid.printing.mesh3d import Mesh3D, mesh_of
from packsat.models.lattice import Lattice, Vector
from packsat.models.shape import Shape

_UPRIGHT = np.eye(3)

# A face needs support if it leans out by more than 45 degrees. Faces at just that angle pass.
_STEEPEST_FREE_NORMAL = -sqrt(1 / 2) - 1e-3


@dataclass(frozen=True, eq=False)
class Pose:
    rotation: Floats
    cost: tuple[float, ...]  # less is better
    overhangs: bool


AS_IT_LIES = Pose(_UPRIGHT, (), overhangs=False)


def poses_of(shape: Shape) -> list[Pose]:
    """Returns a pose for each side on which the piece can rest, the best first."""
    rotations = _rotations(shape.lattice)
    if shape.lattice.has_balls:
        centres = np.array([shape.lattice.position(cell) for cell in shape.cells])
        poses = [_pose_of_balls(centres, rotation) for rotation in rotations]
    else:
        # The real clearance would make equal overhangs differ slightly, and so decide the ties.
        cells = mesh_of(shape, 1, least_clearance(1, 1) / 100)
        poses = [pose_of(cells, rotation) for rotation in rotations]
    return sorted(poses, key=lambda pose: pose.cost)


def cheapest_poses(mesh: Mesh3D, lattice: Lattice) -> list[Pose]:
    """Returns the poses with the least overhang, the best first."""
    poses = sorted((pose_of(mesh, rotation) for rotation in _rotations(lattice)), key=lambda pose: pose.cost)
    return [pose for pose in poses if pose.cost[:2] == poses[0].cost[:2]]


def pose_of(mesh: Mesh3D, rotation: Floats) -> Pose:
    """Returns the rotation with its cost for this mesh.

    Standing on a face counts most, then the area that needs support, then the area that leans out.
    Ties go to the larger footprint, and then to the lower height.
    """
    corners = mesh.turned(rotation).points[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2  # as long as areas
    shadows, tops = -normals[:, 2], corners[:, :, 2].max(axis=1)
    on_bed = tops < 1e-4
    leans = ~on_bed & (shadows > 0)
    hangs = leans & (normals[:, 2] < _STEEPEST_FREE_NORMAL * np.linalg.norm(normals, axis=1))
    footprint, leaning, hanging = (round(shadows[faces].sum(), 3) for faces in (on_bed, leans, hangs))
    return Pose(rotation, (footprint == 0, hanging, leaning, -footprint, round(tops.max(), 3)), leaning > 0)


def _pose_of_balls(centres: Floats, rotation: Floats) -> Pose:
    """Returns the rotation with the height of the supports as its cost, as all balls overhang alike."""
    heights = centres @ rotation[2]
    heights = np.round(heights - heights.min(), 6)
    return Pose(rotation, (round(heights.sum(), 3), -int((heights == 0).sum()), heights.max()), True)


@cache
def _rotations(lattice: Lattice) -> list[Floats]:
    """Returns a matrix for each direction that can point up. The first turns nothing, and wins a tie."""
    normals = face_normals(lattice)
    if lattice.has_balls:  # they rest on any plane through two rows of balls
        crossings = (cross(*pair) for pair in combinations(normals, 2) if abs(dot(*pair)) < 0.99)
        normals = normals + [unit_vector(each) for each in crossings]
    ups = {rounded(up): up for x, y, z in normals for up in ((x, y, z), (-x, -y, -z))}
    return [_UPRIGHT, *(_turning_up(up) for key, up in ups.items() if key != (0, 0, 1))]


def _turning_up(up: Vector) -> Floats:
    """Returns a matrix that makes this direction point up. It is right-handed, so it mirrors no piece."""
    away = unit_vector(cross(up, (1, 0, 0) if abs(up[0]) < 0.9 else (0, 0, 1)))
    return np.array([cross(away, up), away, up])
