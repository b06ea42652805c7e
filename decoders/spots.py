"""From the spots of a box problem to a packing."""

from collections.abc import Sequence
from itertools import groupby

from packsat.encoders.boxes import Spot
from packsat.models.board import Board
from packsat.models.lattice import Cell, Motion, add, subtract
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape


def packing_of(puzzle: Puzzle, board: Board, unit: Cell, spots: Sequence[Spot]) -> Packing:
    """Placed pieces come first, then the others in the order of the file. A spot is a bounding box."""
    pieces = [PlacedPiece(name, shape) for name, shape in puzzle.placed]
    ordered = sorted(spots, key=lambda spot: (spot[0], spot[1].origin))
    for kind, group in groupby(ordered, lambda spot: spot[0]):
        by_size = {shape.size: shape for shape in puzzle.kinds[kind].orientations}
        shapes = [
            by_size[in_cells(box.size, unit)].at(add(in_cells(box.origin, unit), board.shape.origin))
            for _, box in group
        ]
        pieces += map(PlacedPiece, puzzle.kinds[kind].names(len(shapes)), shapes)
    return Packing(puzzle, board, tuple(pieces))


def turned(packing: Packing, turn: Motion) -> tuple[PlacedPiece, ...]:
    """The pieces of a packing whose box, which is at the origin, is turned as a whole."""

    def moved(shape: Shape) -> Shape:
        corners = shape.origin, subtract(add(shape.origin, shape.size), (1, 1, 1))
        x, y, z = map(min, *(turn.move_cell(corner, packing.board.shape.size) for corner in corners))
        return shape.moved(turn).at((x, y, z))

    return tuple(PlacedPiece(piece.name, moved(piece.shape)) for piece in packing.pieces)


def in_cells(lengths: Cell, unit: Cell) -> Cell:
    return (lengths[0] * unit[0], lengths[1] * unit[1], lengths[2] * unit[2])
