"""Draws the pictures that the other modules here read."""

from collections.abc import Mapping

from packsat.formats.drawn.marks import is_staggered
from packsat.models.grids import TRIANGLE
from packsat.models.lattice import Cell, Lattice, add
from packsat.models.shape import Shape

Frame = list[list[range]]  # for each layer and each of its rows, the x of the places that get a mark


def frame_of(shape: Shape, least_layers: int) -> Frame:
    """It reaches back to the origin, so that the picture keeps the shape's coordinates."""
    width, depth, height = add(shape.origin, shape.size)
    height = max(height, least_layers)
    if is_staggered(shape.lattice) or shape.lattice.has_balls:
        return _close_frame(shape, height)
    # The directions of triangles tell the reader whether the first column is 0 or 1.
    left = 1 if shape.lattice == TRIANGLE and shape.origin[0] else 0
    return [[range(left, width)] * depth] * height


def draw(marks: Mapping[Cell, str], frame: Frame, lattice: Lattice) -> str:
    """A place without a mark gets a dot."""
    width = max(map(len, marks.values()))
    staggered = is_staggered(lattice)
    # In a staggered picture, half the distance between two marks must be whole.
    pitch = 2 * (width // 2 + 1) if staggered else width + (width > 1)
    starts = {
        (y, z): lattice.column((xs.start, y, z)) for z, rows in enumerate(frame) for y, xs in enumerate(rows)
    }
    margin = min(starts.values())

    def row(y: int, z: int) -> str:
        indent = " " * ((starts[y, z] - margin) * pitch // 2)
        return indent + "".join(marks.get((x, y, z), ".").ljust(pitch) for x in frame[z][y]).rstrip() + "\n"

    return "\n".join("".join(row(y, z) for y in reversed(range(len(rows)))) for z, rows in enumerate(frame))


def _close_frame(shape: Shape, height: int) -> Frame:
    """Only the dots that are needed. An empty row has one, since a blank line would end the layer."""
    frame = [[range(0)] for _ in range(height)]
    for x, y, z in shape.cells:  # they come with x rising
        rows = frame[z]
        rows += [range(0)] * (y + 1 - len(rows))
        first = rows[y].start if rows[y] else x
        rows[y] = range(first if is_staggered(shape.lattice) else 0, x + 1)
    frame = [[xs or range(1) for xs in rows] for rows in frame]
    if all(xs.start for rows in frame for xs in rows):
        frame[0][0] = range(frame[0][0].stop)
    return frame
