"""What only squares and cubes have: boxes with six sides, and slides along three axes."""

from packsat.models.errors import InputError
from packsat.models.lattice import Cell, Lattice

DIRECTIONS: tuple[Cell, ...] = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))

# Each side of a box lies at one end of an axis.
SIDES = {"top": (2, 1), "front": (1, -1), "right": (0, 1), "left": (0, -1), "back": (1, 1), "bottom": (2, -1)}


def require_cubes(lattice: Lattice, what: str, instead: str) -> None:
    if not lattice.is_cubic:
        raise InputError(f"{what} is for squares and cubes alone, not for {lattice.noun}; {instead}")
