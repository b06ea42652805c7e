"""The faces and edges of shapes.

They are those of blocks (see `models.shape`), so a picture's cost follows its detail and not its volume.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

from packsat.models.grids import DIRECTIONS
from packsat.models.lattice import ORIGIN, Cell, add, subtract
from packsat.models.shape import Cuts, Shape, block_ranges, spans_of

Edge = tuple[Cell, Cell]
Face = tuple[Cell, Cell]  # a block, and the normal: the direction in which the face looks

FRONT: Cell = (0, -1, 0)
TOP: Cell = (0, 0, 1)
RIGHT: Cell = (1, 0, 0)
SEEN_NORMALS = (FRONT, TOP, RIGHT)  # every still picture looks at these three


@dataclass(frozen=True)
class Blocks:
    """Some shapes, cut into blocks. `owners` gives the index of the shape that fills each block."""

    cuts: Cuts
    owners: dict[Cell, int]

    def point(self, corner: Cell) -> Cell:
        """Returns where a corner of a block lies in the board's coordinates."""
        return (self.cuts[0][corner[0]], self.cuts[1][corner[1]], self.cuts[2][corner[2]])


def blocks_of(shapes: Sequence[Shape], cuts: Cuts) -> Blocks:
    owners: dict[Cell, int] = {}
    for index, shape in enumerate(shapes):
        for span in spans_of(shape):
            xs, ys, zs = block_ranges(span, cuts)
            owners.update(dict.fromkeys(product(xs, ys, zs), index))
    return Blocks(cuts, owners)


def block_count(shapes: Sequence[Shape], cuts: Cuts) -> int:
    """Returns how many blocks the shapes fill, without listing them."""
    return sum(prod(map(len, block_ranges(span, cuts))) for shape in shapes for span in spans_of(shape))


def exposed_faces(
    blocks: Iterable[Cell], filled: Container[Cell], normals: Sequence[Cell] = DIRECTIONS
) -> Iterator[Face]:
    """Returns the faces of the blocks that look along one of the normals, and that no filled block covers."""
    return ((block, normal) for block in blocks for normal in normals if add(block, normal) not in filled)


def corners_of(face: Face) -> list[Cell]:
    """Returns the four corners, anticlockwise when seen from outside."""
    block, normal = face
    return [add(block, corner) for corner, _ in _rim(normal)]


def outline_edges(face: Face, owners: Mapping[Cell, int]) -> list[Edge]:
    """Returns the edges of a face, except where it merges with a neighbouring face."""
    block, normal = face
    corners = corners_of(face)
    beyond = (add(block, offset) for _, offset in _rim(normal))
    return [
        (corners[index], corners[(index + 1) % 4])
        for index, neighbour in enumerate(beyond)
        if not merges_with(face, neighbour, owners)
    ]


def merges_with(face: Face, neighbour: Cell, owners: Mapping[Cell, int]) -> bool:
    """Returns whether the same piece's surface goes on, flat and uncovered, over a neighbouring block."""
    block, normal = face
    return owners.get(neighbour) == owners[block] and add(neighbour, normal) not in owners


def plane_outlines(faces: Sequence[Face]) -> list[Edge]:
    """Returns the outline of the faces that lie in each plane."""
    edges = []
    for normal in dict.fromkeys(normal for _, normal in faces):
        cells = {cell: 0 for cell, facing in faces if facing == normal}
        edges += [edge for cell in cells for edge in outline_edges((cell, normal), cells)]
    return edges


def walled_and_open(inside: Shape, walls: Shape) -> tuple[list[Face], list[Face]]:
    """Returns the faces of a board that lie against the walls of its box, and those in the opening."""
    faces = list(exposed_faces(inside.cells, frozenset(inside.cells)))
    walled = [face for face in faces if add(*face) in walls]
    return walled, [face for face in faces if add(*face) not in walls]


def indexed_quads(faces: Iterable[Face]) -> tuple[list[Cell], list[list[int]]]:
    """Returns the different corners of the faces, and each face as four indices into them."""
    indices: dict[Cell, int] = {}
    quads = [[indices.setdefault(corner, len(indices)) for corner in corners_of(face)] for face in faces]
    return list(indices), quads


def triangles_of(quads: Iterable[Sequence[int]]) -> list[tuple[int, int, int]]:
    """Returns two triangles for each quadrilateral."""
    return [triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]


@cache
def _rim(normal: Cell) -> list[tuple[Cell, Cell]]:
    """Returns each corner of a unit cube's face, with the offset to the cube beyond the edge from there."""
    x, y, z = map(abs, normal)
    start, across, up = normal, (z, x, y), (y, z, x)  # the next two axes, in cyclic order
    if min(normal) < 0:  # this face is seen from the other side, so its corners run the other way round
        start, across, up = ORIGIN, up, across
    corners = [start, add(start, across), add(add(start, across), up), add(start, up)]
    return list(zip(corners, [subtract(ORIGIN, up), across, up, subtract(ORIGIN, across)], strict=True))
