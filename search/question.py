"""What is asked: a puzzle, a position to start from, and which packings count."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from packsat.models.checks.verifier import Verifier
from packsat.models.errors import InputError, InternalError, require_choice
from packsat.models.kind import Kind, with_names
from packsat.models.lattice import Cell, UpTo
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, first_overlap, without_colours


@dataclass(frozen=True, eq=False)
class Question:
    puzzle: Puzzle
    start: "Start | None" = None
    up_to: UpTo = "mirror"  # which symmetric packings count as the same
    minds_labels: bool = True  # packings that leave different labels showing never do
    buildable: bool = False  # only packings that come apart by slides count, and they get their moves
    holds_start: bool = False  # the user, not a format, asks for `buildable`, so given pieces never move
    side: str | None = None  # each piece is to go in by one straight slide from this side
    prefers_above: bool = False  # it is worth some seconds if each piece can be lowered from above
    tally_by: str | None = None  # "pieces", "gaps" or "level", if the count is split into rows

    def __post_init__(self) -> None:
        require_choice("up-to convention", self.up_to, get_args(UpTo))

    @property
    def rest(self) -> Puzzle:
        """The puzzle that is searched: the one that the start position leaves."""
        return self.puzzle if self.start is None else self.start.rest

    @property
    def given(self) -> tuple[PlacedPiece, ...]:
        return () if self.start is None else self.start.given

    @property
    def for_any_packing(self) -> "Question":
        """The question with no wishes. Any member of a symmetry class answers it, which is the quickest."""
        return Question(self.puzzle, self.start, minds_labels=False)

    def verified(self, packing: Packing, found_by: str, partial: bool = False) -> Packing:
        """Returns a packing of the `rest` as one of the whole puzzle. All that is found is checked here."""
        if self.start is not None:
            packing = self.start.restored(packing)
        if fault := self._verifier.first_fault(packing, partial):
            raise InternalError(f"{found_by} gave a wrong packing: {fault}")
        return packing

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self.puzzle) if self.start is None else self.start.verifier


class Start:
    """A position to be completed. Its `given` pieces become placed pieces of a smaller puzzle, the `rest`."""

    def __init__(self, puzzle: Puzzle, position: Packing) -> None:
        placed = {(name, without_colours(shape)) for name, shape in puzzle.placed}
        self.verifier = Verifier(puzzle)
        if fault := self.verifier.first_fault(position, partial=True):
            raise InputError(f"the partial packing is faulty: {fault}")
        self.puzzle, self.board = puzzle, self.verifier.board_for(position)
        self.given = tuple(
            each for each in position.pieces if (each.name, without_colours(each.shape)) not in placed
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
        self.rest = replace(puzzle, pieces=(*named, *loose), board=self.board)

    def restored(self, packing: Packing) -> Packing:
        """Returns a packing of the rest as one of the whole puzzle."""
        first, end = len(self.puzzle.placed), len(self.rest.placed)
        pieces = (*packing.pieces[:first], *self.given, *packing.pieces[end:])
        return Packing(self.puzzle, packing.board, pieces, given=tuple(range(first, end)))

    def position(self, *added: PlacedPiece) -> Packing:
        """Returns the position as a verified partial packing, with these pieces last."""
        lying = (PlacedPiece(*each) for each in self.rest.placed)
        packing = Packing(self.rest, self.board, (*lying, *added))
        return Question(self.puzzle, self).verified(packing, "the search", partial=True)

    def completed_as(self, packing: Packing) -> Packing:
        """Returns a packing that contains the position as a completion of it, with the given pieces first."""
        lying, added = {shape for _, shape in self.rest.placed}, list[PlacedPiece]()
        for kind in self.rest.kinds:  # copies are named anew, since the position may have used any name
            names = {piece.name for piece in kind.pieces}
            shapes = [each.shape for each in packing.pieces if each.name in names and each.shape not in lying]
            added += map(PlacedPiece, kind.names(len(shapes)), shapes)
        return self.position(*added)

    def with_pieces(self, pieces: Iterable[PlacedPiece]) -> "Start":
        """Returns another position on the same board, which has just these pieces."""
        return Start(self.puzzle, Packing(self.puzzle, self.board, tuple(pieces)))

    def after(self, piece: PlacedPiece) -> "Start":
        return self.with_pieces([*self.given, piece])


def _at(shape: Shape) -> frozenset[Cell] | Box:
    return shape if isinstance(shape, Box) else frozenset(shape.cells)


def _left_of(kind: Kind, used: Counter[str]) -> list[Piece]:
    """Returns the kind's entries, less the copies that are used."""
    least = _lowered([piece.least for piece in kind.pieces], kind, used)
    most = _lowered([piece.most or 0 for piece in kind.pieces], kind, used)
    return [
        replace(piece, least=low, most=None if kind.most is None else high)
        for piece, low, high in zip(kind.pieces, least, most, strict=True)
    ]


def _lowered(bounds: list[int], kind: Kind, used: Counter[str]) -> list[int]:
    """Returns the bounds less the used copies, each taken from an entry of its own name if it can be."""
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
