"""From what a search found, true placements or the positions of boxes, to a packing.

In a packing, the pieces that the puzzle places come first, then the others in the order of the file.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from packsat.encoders.boxes.problem import Spot
from packsat.encoders.cover.layout import Layout
from packsat.models.board import Board
from packsat.models.lattice import Cell, Motion, add, subtract
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, shift_after


class Decoder:
    """Makes packings of a cover model's true placements. Pieces are cached, since packings share them."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        # Short rows are padded with the number after the last placement. Like a gap, it is no piece.
        self._kind_of: list[int] = [*layout.model.kind_of.tolist(), layout.gap_kind]
        self._placed = tuple(PlacedPiece(name, shape) for name, shape in layout.puzzle.placed)
        self._piece = lru_cache(maxsize=1 << 16)(lambda at, name: PlacedPiece(name, layout.shape_of(at)))
        self._names = lru_cache(maxsize=1 << 12)(lambda kind, copies: layout.puzzle.kinds[kind].names(copies))

    def packing(self, placements: Iterable[int]) -> Packing:
        """Returns the packing, not yet verified, in which these placements are true."""
        pieces = list(self._placed)
        kind_of = self._kind_of.__getitem__
        by_kind = sorted(sorted(placements), key=kind_of)  # stable, so each kind's placements stay sorted
        for kind, group in groupby(by_kind, kind_of):
            if kind != self.layout.gap_kind:
                copies = list(group)
                pieces += map(self._piece, copies, self._names(kind, len(copies)))
        return Packing(self.layout.puzzle, self.layout.board, tuple(pieces))


def packing_of(puzzle: Puzzle, board: Board, unit: Cell, spots: Sequence[Spot]) -> Packing:
    """Returns the packing of the puzzle's placed pieces and of one box for each spot.

    A spot is a kind, and the bounding box of one copy in multiples of `unit` from the board's corner.
    """
    by_size = [{shape.size: shape for shape in kind.orientations} for kind in puzzle.kinds]
    laid = [
        (
            kind,
            by_size[kind][in_cells(box.size, unit)].at(add(in_cells(box.origin, unit), board.shape.origin)),
        )
        for kind, box in spots
    ]
    return packing_of_shapes(puzzle, board, laid)


def packing_of_shapes(puzzle: Puzzle, board: Board, laid: Iterable[tuple[int, Shape]]) -> Packing:
    """Returns the packing of the puzzle's placed pieces and of these, each given with its kind."""
    pieces = [PlacedPiece(name, shape) for name, shape in puzzle.placed]
    ordered = sorted(laid, key=lambda each: (each[0], each[1].origin))
    for kind, group in groupby(ordered, lambda each: each[0]):
        shapes = [shape for _, shape in group]
        pieces += map(PlacedPiece, puzzle.kinds[kind].names(len(shapes)), shapes)
    return Packing(puzzle, board, tuple(pieces))


def turned(packing: Packing, turn: Motion) -> tuple[PlacedPiece, ...]:
    """Returns the pieces as they lie after the whole box, which is at the origin, is turned."""

    shift = shift_after(packing.board.shape, turn)

    def moved(shape: Shape) -> Shape:
        return shape.moved(turn).at(add(subtract(shape.anchor, shift_after(shape, turn)), shift))

    return tuple(PlacedPiece(piece.name, moved(piece.shape)) for piece in packing.pieces)


def in_cells(lengths: Cell, unit: Cell) -> Cell:
    """Returns lengths that are given in multiples of `unit`, as numbers of cells."""
    return (lengths[0] * unit[0], lengths[1] * unit[1], lengths[2] * unit[2])
