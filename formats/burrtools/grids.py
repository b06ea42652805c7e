"""BurrTools' five grids, and how its voxels stand for their cells.

Only for balls do the coordinates differ: BurrTools keeps them in the voxels whose x + y + z is even.
"""

from collections.abc import Sequence

from packsat.models.errors import InputError
from packsat.models.grids import RHOMBIC, SPHERE, SQUARE, TETRA_OCTA, TRIANGLE, restacked
from packsat.models.lattice import Cell, Lattice, low_corner, subtract
from packsat.models.shape import Shape

_GRIDS = (SQUARE, TRIANGLE, SPHERE, RHOMBIC, TETRA_OCTA)  # in the order of their type numbers


def lattice_of_type(number: int) -> Lattice:
    if number >= len(_GRIDS):
        raise InputError(
            f"grid type {number} is from a later BurrTools, whose source of 2026 adds types 5 to 10; "
            f"packsat reads the types of BurrTools 0.7.1, which are 0 to {len(_GRIDS) - 1}"
        )
    return _GRIDS[number]


def type_of_lattice(lattice: Lattice) -> int:
    names = [grid.name for grid in _GRIDS]
    if lattice.name not in names:
        raise InputError(f"BurrTools has no grid of {lattice.noun}; write a .toml file")
    return names.index(lattice.name)


def cells_of_voxels(voxels: list[Cell], lattice: Lattice) -> list[Cell]:
    """In the same order. Balls are brought to the origin, since their new coordinates may be negative."""
    if lattice.is_cubic:
        return voxels
    for voxel in voxels:
        if sum(voxel) % 2 if lattice.has_balls else voxel not in lattice:
            raise InputError(f"voxel {list(voxel)} is filled, but it is no cell of the {lattice.name} grid")
    if not lattice.has_balls:
        return voxels
    return lattice.normalised([((x + y - z) // 2, (y - x - z) // 2, z) for x, y, z in voxels])


def voxels_of_cells(shape: Shape) -> Sequence[Cell]:
    """In the order of the cells, and as near to the origin as the grid allows."""
    if not shape.lattice.has_balls:
        return shape.lattice.normalised(shape.cells)
    balls = shape.cells if shape.lattice == SPHERE else restacked(shape.cells, SPHERE)
    voxels = [(x - y, x + y + z, z) for x, y, z in balls]
    low = low_corner(voxels)
    shift = subtract(low, (sum(low) % 2, 0, 0))
    return [subtract(voxel, shift) for voxel in voxels]


def array_size(shape: Shape) -> Cell:
    """Where several voxels make one cube, BurrTools turns only whole blocks of them."""
    if shape.lattice.is_cubic:
        return shape.size
    block = shape.lattice.period
    x, y, z = (block * (max(along) // block + 1) for along in zip(*voxels_of_cells(shape), strict=True))
    return (x, y, z)
