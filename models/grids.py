"""The grids, each as the few facts from which `Lattice` works out the rest.

A flat board has one layer of a grid's cells, so squares are cubes, and triangles and hexagons are prisms.
"""

from collections.abc import Iterable
from functools import partial
from math import sqrt

from packsat.models.errors import InputError
from packsat.models.lattice import ORIGIN, Cell, Centring, Lattice, Motion

_SQUARE_AXES = ((1, 0, 0), (0, 1, 0), (0, 0, 1))
_SIXTY_DEGREES = ((1, 0, 0), (1 / 2, sqrt(3) / 2, 0), (0, 0, 1))
_STACKED_SQUARES = ((1, 0, 0), (0, 1, 0), (1 / 2, 1 / 2, sqrt(1 / 2)))
_STACKED_TRIANGLES = ((1, 0, 0), (1 / 2, sqrt(3) / 2, 0), (1 / 2, sqrt(3) / 6, sqrt(2 / 3)))

_BESIDE, _ABOVE = (ORIGIN, (1, 0, 0)), (ORIGIN, (0, 0, 1))

SQUARE = Lattice("square", "cubes", _SQUARE_AXES, (_BESIDE,))

# x runs to the right, and y up and to the right.
HEXAGON = Lattice("hexagon", "hexagons", _SIXTY_DEGREES, (_BESIDE, _ABOVE), stagger=(2, 1, 0))


def _triangle_centre(cell: Cell) -> Cell:
    x, y, z = cell
    points_down = (x + y) % 2
    return (3 * ((x - y) // 2) + 1 + points_down, 3 * y + 1 + points_down, 3 * z)


def _triangle_at(centre: Cell) -> Cell:
    y, points_down = divmod(centre[1] - 1, 3)
    return (2 * (centre[0] // 3) + y + points_down, y, centre[2] // 3)


# x counts along a row, and a triangle points up where x + y is even.
TRIANGLE = Lattice(
    "triangle",
    "triangles",
    _SIXTY_DEGREES,
    (_BESIDE, _ABOVE),
    Centring(3, _triangle_centre, _triangle_at),
    even_axes=(0, 1),
)

# One stack of balls, seen in two ways. (x, y, z + 1) rests on the four balls from (x, y, z) to
# (x + 1, y + 1, z), or on the three balls (x, y, z), (x + 1, y, z) and (x, y + 1, z).
SPHERE = Lattice("sphere", "balls", _STACKED_SQUARES, (_BESIDE,), layers="square")
SPHERE_ON_TRIANGLES = Lattice(
    "sphere", "balls", _STACKED_TRIANGLES, (_BESIDE,), stagger=(2, 1, 1), layers="triangle"
)

_ONTO_LAYERS = {
    "square": Motion(((1, 0, 0), (0, 0, -1), (0, 1, 1))),
    "triangle": Motion(((1, 0, 0), (0, 1, 1), (0, -1, 0))),
}


def restacked(balls: Iterable[Cell], onto: Lattice) -> list[Cell]:
    """Returns the balls in the coordinates of `onto`, given those of the other layers. It never mirrors."""
    return _ONTO_LAYERS[onto.layers].move(balls)


# BurrTools cuts a cube into smaller solids, and stores each as one voxel of a block. These grids keep its
# coordinates. The tables give a centre's place in its cube, in eighths, for each place in the block.
_RHOMBIC_EIGHTHS, _TETRA_OCTA_EIGHTHS = (1, 2, 4, 6, 7), (2, 4, 6)


def _voxel_centre(eighths: tuple[int, ...], cell: Cell) -> Cell:
    x, y, z = (8 * (each // len(eighths)) + eighths[each % len(eighths)] for each in cell)
    return (x, y, z)


def _voxel_at(eighths: tuple[int, ...], centre: Cell) -> Cell:
    x, y, z = (len(eighths) * each // 8 for each in centre)  # each centre lies within its own voxel
    return (x, y, z)


def _in_eighths(eighths: tuple[int, ...]) -> Centring:
    return Centring(8, partial(_voxel_centre, eighths), partial(_voxel_at, eighths))


# 24 tetrahedra in each cube, each with one of its edges, the middle of a face, and its centre.
RHOMBIC = Lattice(
    "rhombic",
    "the rhombic grid",
    _SQUARE_AXES,
    (((2, 1, 0), (2, 1, -1)), ((2, 1, 0), (2, 0, 1)), ((2, 1, 0), (1, 2, 0))),
    _in_eighths(_RHOMBIC_EIGHTHS),
    period=5,
)

# A regular tetrahedron in each cube. The four corners that it leaves are eighths of octahedra.
TETRA_OCTA = Lattice(
    "tetra-octa",
    "tetrahedra and octahedra",
    _SQUARE_AXES,
    (((2, 0, 0), (1, 1, 1)), ((2, 0, 0), (3, 0, 0))),
    _in_eighths(_TETRA_OCTA_EIGHTHS),
    period=3,
    even_axes=(0, 1, 2),
)

# Only squares and cubes have slides along three axes, and boxes with six sides.
DIRECTIONS: tuple[Cell, ...] = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))

# Each side of a box lies at one end of an axis.
SIDES = {"top": (2, 1), "front": (1, -1), "right": (0, 1), "left": (0, -1), "back": (1, 1), "bottom": (2, -1)}


def require_cubes(lattice: Lattice, what: str, instead: str) -> None:
    if not lattice.is_cubic:
        raise InputError(f"{what} is for squares and cubes alone, not for {lattice.noun}; {instead}")
