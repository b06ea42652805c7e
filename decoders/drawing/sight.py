"""The line of sight of the still pictures, and the assembly order that is easiest to follow along it."""

from collections import defaultdict
from collections.abc import Iterator

from packsat.assembly.straight import Move, assembly_order
from packsat.decoders.drawing.captions import piece_titles
from packsat.models.lattice import Cell
from packsat.models.packing import Packing

Pixel = tuple[int, int]  # the row (downwards) and column of a character

CUBE_WIDTH, CUBE_DEPTH, CUBE_HEIGHT = 5, 2, 4  # in pixels; a step back goes as far right as up

# The pixels inside the front, top and right faces of the cube at the origin.
_CUBE_PIXELS = [
    *((-up, across) for up in range(1, CUBE_HEIGHT) for across in range(1, CUBE_WIDTH)),
    *((-CUBE_HEIGHT - 1, across + 1) for across in range(1, CUBE_WIDTH)),
    *((-up - 1, CUBE_WIDTH + 1) for up in range(1, CUBE_HEIGHT)),
]
_MOST_SIGHTED_CELLS = 5000  # lines of sight cost by the cell, and only refine an order that is sound anyway


def pixel_of(corner: Cell) -> Pixel:
    x, y, z = corner
    return -CUBE_HEIGHT * z - CUBE_DEPTH * y, CUBE_WIDTH * x + CUBE_DEPTH * y


def visible_order(packing: Packing, open: str | None) -> list[Move]:
    return assembly_order(packing, open, piece_titles(packing), _sight_lines(packing))


def _sight_lines(packing: Packing) -> Iterator[list[int]]:
    """The pieces behind each pixel, nearest first."""
    if sum(piece.shape.volume for piece in packing.pieces) > _MOST_SIGHTED_CELLS:
        return
    owners = {cell: index for index, piece in enumerate(packing.pieces) for cell in piece.cells}
    lines: defaultdict[Pixel, list[int]] = defaultdict(list)
    for cell in sorted(owners, key=lambda cell: (cell[1], -cell[2], -cell[0])):
        top, left = pixel_of(cell)
        for row, column in _CUBE_PIXELS:
            lines[top + row, left + column].append(owners[cell])
    yield from lines.values()
