"""The line of sight of all still pictures, and which pieces hide which along it.

An assembly order is easiest to follow if each place can be seen when its piece goes in.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.shape import Shape

Pixel = tuple[int, int]  # the row (downwards) and column of a character

CUBE_WIDTH, CUBE_DEPTH, CUBE_HEIGHT = 5, 2, 4  # in pixels; a step back goes as far right as up

# The pixels that the cell at the origin covers: a rectangle without its upper left and lower right corners.
_CELL_PIXELS = [
    (-up, across)
    for up in range(CUBE_HEIGHT + CUBE_DEPTH)
    for across in range(CUBE_WIDTH + CUBE_DEPTH)
    if across - CUBE_WIDTH <= up < across + CUBE_HEIGHT
]
_MOST_SIGHTED_CELLS = 5000  # larger packings are ordered without regard to sight, which is slow to work out


def pixel_of(corner: Cell) -> Pixel:
    """Returns where a corner of a cell is drawn."""
    x, y, z = corner
    return -CUBE_HEIGHT * z - CUBE_DEPTH * y, CUBE_WIDTH * x + CUBE_DEPTH * y


def seen_pixels(shape: Shape) -> list[int]:
    """Returns the number of visible pixels of each of the shape's cells."""
    nearest = Counter(line[0] for line in _cells_on_lines(shape.cells))
    return [nearest[cell] for cell in shape.cells]


class Sight:
    """How much of each piece the others hide. A set of pieces is an integer with one bit for each."""

    def __init__(self, packing: Packing) -> None:
        # For each piece and set of pieces: on how many lines exactly that set lies in front of the piece.
        self._in_front: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._behind: defaultdict[int, int] = defaultdict(int)
        for line, count in Counter(_sight_lines(packing)).items():
            nearer, further = 0, sum(1 << piece for piece in line)
            for piece in line:
                further ^= 1 << piece
                self._in_front[piece][nearer] += count
                self._behind[piece] |= further
                nearer |= 1 << piece

    def hidden_by(self, piece: int) -> int:
        """Returns the pieces that lie behind this one on some line of sight."""
        return self._behind[piece]

    def hidden_share(self, piece: int, present: int) -> float:
        """Returns the share of the piece's pixels that the pieces `present` cover."""
        in_front = self._in_front[piece]
        hidden = sum(lines for nearer, lines in in_front.items() if nearer & present)
        return hidden / in_front.total() if hidden else 0


def _sight_lines(packing: Packing) -> Iterator[tuple[int, ...]]:
    """Yields, for each pixel, the pieces on its line of sight, nearest first."""
    if sum(piece.shape.volume for piece in packing.pieces) > _MOST_SIGHTED_CELLS:
        return
    owners = {cell: index for index, piece in enumerate(packing.pieces) for cell in piece.cells}
    yield from (tuple(dict.fromkeys(map(owners.__getitem__, line))) for line in _cells_on_lines(owners))


def _cells_on_lines(cells: Iterable[Cell]) -> Iterable[list[Cell]]:
    lines: defaultdict[Pixel, list[Cell]] = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: (cell[1], -cell[2], -cell[0])):
        top, left = pixel_of(cell)
        for row, column in _CELL_PIXELS:
            lines[top + row, left + column].append(cell)
    return lines.values()
