"""A packing as the rigid bodies that slides move: the fixed body, and each loose piece."""

from dataclasses import dataclass
from functools import lru_cache

from packsat.assembly.groups import sure_groups
from packsat.assembly.straight import already_placed, walls_of
from packsat.models.board import Board
from packsat.models.grids import SIDES, require_cubes
from packsat.models.lattice import add
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, shape_of


@dataclass(frozen=True)
class Body:
    shape: Shape
    pieces: tuple[int, ...]  # positions in the packing's list
    group: str = ""  # its group, if all copies of its kind are in that one
    is_fixed: bool = False


def bodies_of(packing: Packing) -> list[Body]:
    """Returns the fixed body (the walls and the placed pieces), if any, and then each loose piece."""
    fixed, groups = already_placed(packing), sure_groups(packing.puzzle)
    shape = fixed_shape(packing.board, tuple(packing.pieces[at].shape for at in fixed))
    loose = [
        Body(piece.shape, (at,), groups[piece.name])
        for at, piece in enumerate(packing.pieces)
        if at not in fixed
    ]
    return loose if shape is None else [Body(shape, tuple(fixed), is_fixed=True), *loose]


@lru_cache(maxsize=8)
def fixed_shape(board: Board, placed: tuple[Shape, ...]) -> Shape | None:
    """Returns the walls and the placed pieces as one shape, or None if there are neither."""
    walls = walls_of(board)
    shapes = placed if walls is None else (walls, *placed)
    return shape_of(cell for shape in shapes for cell in shape.cells) if shapes else None


def has_overhang(board: Board, side: str) -> bool:
    """Returns whether a box around the board would have a wall between some cell and that side."""
    shape, (axis, sign) = board.shape, SIDES[side]
    if isinstance(shape, Box):
        return False
    last = shape.origin[axis] + (shape.size[axis] - 1 if sign > 0 else 0)
    x, y, z = (sign if each == axis else 0 for each in range(3))
    return any(cell[axis] != last and add(cell, (x, y, z)) not in shape for cell in shape.cells)


def require_slides(puzzle: Puzzle, option: str) -> None:
    instead = "leave it out, and see the pieces with `format=svg` or html"
    require_cubes(puzzle.lattice, option, instead)


def always_comes_apart(puzzle: Puzzle) -> bool:
    """Returns whether the pieces of every packing can be lifted out one by one, so no search is needed."""
    opening = puzzle.board and puzzle.board.opening
    if puzzle.flat:
        return opening in (None, "top")
    # Of box-shaped pieces, the one whose bottom is highest has nothing above it.
    return opening is None and all(isinstance(each.shape, Box) and each.at is None for each in puzzle.pieces)
