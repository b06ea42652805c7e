"""Completing a partial packing: its pieces become placed pieces of a smaller puzzle."""

from collections import Counter
from dataclasses import replace

from packsat.models.errors import InputError
from packsat.models.kind import Kind, with_names
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, first_overlap, without_colours
from packsat.models.verifier import Verifier


class Completion:
    def __init__(self, puzzle: Puzzle, start: Packing) -> None:
        placed = {(name, without_colours(shape)) for name, shape in puzzle.placed}
        verifier = Verifier(puzzle)
        if fault := verifier.first_fault(start, partial=True):
            raise InputError(f"the partial packing breaks a rule: {fault}")
        board = verifier.board_for(start)
        self._puzzle = puzzle
        self.given = tuple(
            each for each in start.pieces if (each.name, without_colours(each.shape)) not in placed
        )
        if clash := first_overlap([*(shape for _, shape in placed), *(each.shape for each in self.given)]):
            name = self.given[clash[1] - len(placed)].name
            raise InputError(f"the partial packing has {name!r} on a piece that the puzzle places")
        used = Counter(piece.name for piece in self.given)
        lying = [
            *(piece for piece in puzzle.pieces if piece.at is not None),
            *(Piece(piece.shape, turn="none", at=_at(piece.shape)) for piece in self.given),
        ]
        loose = [piece for kind in puzzle.kinds for piece in _left_of(kind, used)]
        # Naming the pieces that lie can also rename their loose twins, which must keep the puzzle's names.
        named = with_names([*lying, *loose], puzzle.flat)[: len(lying)]
        self.rest = replace(puzzle, pieces=(*named, *loose), board=board)

    def restored(self, packing: Packing) -> Packing:
        """A packing of the rest, as one of the whole puzzle."""
        start = len(self._puzzle.placed)
        pieces = (*packing.pieces[:start], *self.given, *packing.pieces[start + len(self.given) :])
        return Packing(
            self._puzzle, packing.board, pieces, given=tuple(range(start, start + len(self.given)))
        )


def _at(shape: Shape) -> frozenset[Cell] | Box:
    return shape if isinstance(shape, Box) else frozenset(shape.cells)


def _left_of(kind: Kind, used: Counter[str]) -> list[Piece]:
    """The kind's entries, less the copies that are used."""
    least = _lowered([piece.least for piece in kind.pieces], kind, used)
    most = _lowered([piece.most or 0 for piece in kind.pieces], kind, used)
    return [
        replace(piece, least=low, most=None if kind.most is None else high)
        for piece, low, high in zip(kind.pieces, least, most, strict=True)
    ]


def _lowered(bounds: list[int], kind: Kind, used: Counter[str]) -> list[int]:
    """Each used copy is taken from an entry of its own name if it can be, and else from any of its kind."""
    owed = Counter({piece.name: used[piece.name] for piece in kind.pieces})
    for index, piece in enumerate(kind.pieces):
        taken = min(bounds[index], owed[piece.name])
        bounds[index] -= taken
        owed[piece.name] -= taken
    still_owed = owed.total()
    for index, bound in enumerate(bounds):
        taken = min(bound, still_owed)
        bounds[index] -= taken
        still_owed -= taken
    return bounds
