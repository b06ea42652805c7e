"""The order in which to lay the pieces of a flat packing or a pile of balls, off the square grid.

A piece can be lowered straight down if nothing that is already in lies above it. So each piece must come
before those above it, and any piece with nothing left to go under it can be next: no choice needs undoing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import product
from math import dist, floor

from packsat.assembly.straight import already_placed, has_order
from packsat.models.lattice import Vector
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape

_TOUCHING = 1 - 1e-6  # a ball can be lowered past another whose centre is this far to the side


def can_be_stacked(puzzle: Puzzle) -> bool:
    """Returns whether the puzzle is flat or of balls, so that its pieces can be laid from the bottom up."""
    return puzzle.flat or puzzle.lattice.has_balls


def can_be_lowered(packing: Packing) -> bool:
    """Returns whether there is an order in which each piece, of cubes or of balls, goes straight down."""
    if packing.puzzle.lattice.is_cubic:
        return has_order(packing, "top")
    order = stacking_order([piece.shape for piece in packing.pieces], already_placed(packing))
    return not any(under for _, under in order)


def reaches_under_placed(packing: Packing) -> bool:
    """Returns whether a loose piece of balls lies under one that is on the board from the start."""
    placed, above = set(already_placed(packing)), _pieces_above([piece.shape for piece in packing.pieces])
    return any(over & placed for at, over in enumerate(above) if at not in placed)


def stacking_order(shapes: Sequence[Shape], fixed: Collection[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yields the loose pieces in order, each with the pieces that are already in and lie above it.

    If some order lets every piece be lowered straight down, this is one, and nothing lies above any piece.
    """
    above = _pieces_above(shapes)
    waiting = sorted((at for at in range(len(shapes)) if at not in fixed), key=lambda at: _place(shapes[at]))
    below: list[set[int]] = [set() for _ in shapes]
    for at in waiting:
        for other in above[at]:
            below[other].add(at)
    present = set(fixed)
    while waiting:
        free = next((at for at in waiting if not below[at]), None)
        piece = _lowest_in_a_tangle(waiting, above, below) if free is None else free
        yield piece, tuple(sorted(above[piece] & present))
        waiting.remove(piece)
        present.add(piece)
        for other in above[piece]:
            below[other].discard(piece)


def _lowest_in_a_tangle(waiting: Sequence[int], above: Sequence[set[int]], below: Sequence[set[int]]) -> int:
    """Returns a piece of a lowest cycle of pieces that lie over each other.

    There is such a cycle when every waiting piece has another under it. Pieces on top of it can wait.
    """
    piece, unplaced = waiting[0], set(waiting)
    while deeper := _reached(piece, below, unplaced) - _reached(piece, above, unplaced):
        piece = next(at for at in waiting if at in deeper)
    return piece


def _reached(start: int, links: Sequence[set[int]], among: set[int]) -> set[int]:
    """Returns the pieces to which the links lead from `start`, through those `among` the given ones only."""
    reached, newest = {start}, {start}
    while newest := {other for at in newest for other in links[at] & among} - reached:
        reached |= newest
    return reached


def _place(shape: Shape) -> tuple[int, float, int, int]:
    """Returns a sort key that puts low pieces first, then those at the back, then those on the left."""
    height = sum(z for _, _, z in shape.cells) / shape.volume
    return shape.origin[2], height, *min((-cell[1], shape.lattice.column(cell)) for cell in shape.cells)


def _pieces_above(shapes: Sequence[Shape]) -> list[set[int]]:
    """Returns, for each piece, the others that it would hit on its way straight up. Only balls hit any."""
    # Balls are filed by the unit square under their centre, so that each is compared only with those nearby.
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
