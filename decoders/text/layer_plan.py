"""The layers of some shapes in text, side by side. Unlike a picture from a corner, it hides nothing."""

from collections.abc import Mapping, Sequence

from packsat.models.lattice import Cell
from packsat.models.shape import Box, Shape, bounding_box, unit_cuts

MOST_CELL_WIDTH = 5  # a label, a mark and a space
_LINE_WIDTH = 100
_BETWEEN_LAYERS = "   "


def layer_plan(marked: Sequence[tuple[str, Shape]]) -> list[str]:
    """Each shape's cells show its mark, and empty ones a dot. The bottom layer comes first."""
    frame = bounding_box(shape for _, shape in marked)
    marks = {cell: mark for mark, shape in marked for cell in shape.cells}
    cell_width = max(len(mark) for mark, _ in marked)
    layers = [_layer(marks, frame, z, cell_width) for z in unit_cuts(frame)[2][:-1]]
    width = max(len(line) for layer in layers for line in layer)
    abreast = max(_LINE_WIDTH // (width + len(_BETWEEN_LAYERS)), 1)
    lines = []
    for first in range(0, len(layers), abreast):
        rows = zip(*layers[first : first + abreast], strict=True)
        lines += ["", *(_BETWEEN_LAYERS.join(part.ljust(width) for part in row).rstrip() for row in rows)]
    return lines[1:]


def _layer(marks: Mapping[Cell, str], frame: Box, z: int, cell_width: int) -> list[str]:
    xs, ys, _ = (cuts[:-1] for cuts in unit_cuts(frame))
    rows = (" ".join(marks.get((x, y, z), ".").ljust(cell_width) for x in xs) for y in reversed(ys))
    return [f"z = {z}", *rows]
