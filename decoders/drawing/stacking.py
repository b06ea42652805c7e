"""The order in which to lay the pieces of a flat packing or a pile of balls, off the square grid.

A piece can be lowered straight down if nothing that is already in lies above it. So each piece must come
before those above it, and any piece with nothing left to go under it can be next: no choice needs undoing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import dist, floor

from packsat.models.lattice import Vector
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape

_TOUCHING = 1 - 1e-6  # balls whose columns are this far apart pass each other


def can_be_stacked(puzzle: Puzzle) -> bool:
    return puzzle.flat or puzzle.lattice.has_balls


def stacking_order(shapes: Sequence[Shape], fixed: Collection[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each loose piece, with the earlier ones that lie above it. There are none if an order allows that."""
    above = _pieces_above(shapes)
    waiting = sorted((at for at in range(len(shapes)) if at not in fixed), key=lambda at: _place(shapes[at]))
    still_under = [0] * len(shapes)
    for at in waiting:
        for other in above[at]:
            still_under[other] += 1
    present = set(fixed)
    while waiting:
        piece = next((at for at in waiting if not still_under[at]), waiting[0])
        yield piece, tuple(sorted(above[piece] & present))
        waiting.remove(piece)
        present.add(piece)
        for other in above[piece]:
            still_under[other] -= 1


def _place(shape: Shape) -> tuple[float, int, int]:
    """Low pieces come first, then those at the back, then those on the left."""
    height = sum(z for _, _, z in shape.cells) / shape.volume
    return height, *min((-cell[1], shape.lattice.column(cell)) for cell in shape.cells)


def _pieces_above(shapes: Sequence[Shape]) -> list[set[int]]:
    """For each piece, the others that it would hit on its way straight up."""
    squares: defaultdict[tuple[int, int], list[tuple[Vector, int]]] = defaultdict(list)
    for at, shape in enumerate(shapes):
        for centre in map(shape.lattice.position, shape.cells if shape.lattice.has_balls else ()):
            squares[floor(centre[0]), floor(centre[1])].append((centre, at))
    above: list[set[int]] = [set() for _ in shapes]
    for (x, y), balls in squares.items():
        around = product((x - 1, x, x + 1), (y - 1, y, y + 1))
        near = [ball for square in around for ball in squares.get(square, ())]
        for (low, at), (high, other) in product(balls, near):
            if other != at and high[2] > low[2] and dist(low[:2], high[:2]) < _TOUCHING:
                above[at].add(other)
    return above
