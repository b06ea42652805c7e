"""Shapes on a grid that is cut only where one of them begins or ends, and the faces of its blocks.

A box is a few blocks however long its sides are, so the cost of a picture follows its detail, not its volume.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from packsat.models.lattice import DIRECTIONS, ORIGIN, Cell, add, subtract
from packsat.models.shape import Cuts, Shape, block_ranges, spans_of

Edge = tuple[Cell, Cell]
Face = tuple[Cell, Cell]  # a block and the direction in which the face looks

FRONT: Cell = (0, -1, 0)
TOP: Cell = (0, 0, 1)
RIGHT: Cell = (1, 0, 0)
SEEN_SIDES = (FRONT, TOP, RIGHT)  # every still picture looks at these three


@dataclass(frozen=True)
class Blocks:
    """`owners` gives the index of the shape that fills each block."""

    cuts: Cuts
    owners: dict[Cell, int]

    def point(self, corner: Cell) -> Cell:
        """Where a corner of the grid lies in the board's coordinates."""
        return (self.cuts[0][corner[0]], self.cuts[1][corner[1]], self.cuts[2][corner[2]])


def blocks_of(shapes: Sequence[Shape], cuts: Cuts) -> Blocks:
    owners: dict[Cell, int] = {}
    for index, shape in enumerate(shapes):
        for span in spans_of(shape):
            xs, ys, zs = block_ranges(span, cuts)
            owners.update(dict.fromkeys(product(xs, ys, zs), index))
    return Blocks(cuts, owners)


def open_faces(
    blocks: Iterable[Cell], filled: Container[Cell], sides: Sequence[Cell] = DIRECTIONS
) -> Iterator[Face]:
    return ((block, side) for block in blocks for side in sides if add(block, side) not in filled)


def corners_of(face: Face) -> list[Cell]:
    """Anticlockwise, seen from outside."""
    block, side = face
    return [add(block, corner) for corner, _ in _rim(side)]


def outline_edges(face: Face, owners: Mapping[Cell, int]) -> list[Edge]:
    """The edges of a face, less those over which the same piece goes on flat and uncovered."""
    block, side = face
    corners = corners_of(face)
    beyond = (add(block, step) for _, step in _rim(side))
    return [
        (corners[index], corners[(index + 1) % 4])
        for index, neighbour in enumerate(beyond)
        if owners.get(neighbour) != owners[block] or add(neighbour, side) in owners
    ]


@cache
def _rim(side: Cell) -> list[tuple[Cell, Cell]]:
    """Each corner of a unit cube's face, and the step across the edge that starts there."""
    axis = next(axis for axis in range(3) if side[axis])
    across, up = DIRECTIONS[(axis + 1) % 3 * 2], DIRECTIONS[(axis + 2) % 3 * 2]
    start = side
    if side[axis] < 0:
        start, across, up = ORIGIN, up, across
    corners = [start, add(start, across), add(add(start, across), up), add(start, up)]
    return list(zip(corners, [subtract(ORIGIN, up), across, up, subtract(ORIGIN, across)], strict=True))


def indexed_quads(faces: Iterable[Face]) -> tuple[list[Cell], list[list[int]]]:
    """The different corners of some faces, and each face as four indices into them."""
    indices: dict[Cell, int] = {}
    quads = [[indices.setdefault(corner, len(indices)) for corner in corners_of(face)] for face in faces]
    return list(indices), quads


def triangles_of(quads: Iterable[Sequence[int]]) -> list[tuple[int, int, int]]:
    return [triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]
