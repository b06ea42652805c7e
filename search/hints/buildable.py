"""Steering a hint for a solid puzzle towards a packing that can really be put together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from packsat.assembly.disassembler import NOT_TRIED
from packsat.assembly.straight import WAYS, has_order, straight_moves
from packsat.models.packing import Packing, PlacedPiece
from packsat.search.building import CANNOT_TELL, first_by_slides, straight_one
from packsat.search.context import Search
from packsat.search.hints.next_piece import any_packing
from packsat.search.taking_back import nearest_buildable

_NONE = f"No packing of this puzzle can be put together by slides along the axes. {NOT_TRIED}."
_NOT_KNOWN = "It is not known whether this leads to a packing that can be put together."
_REARRANGE = (
    "The pieces must go in in a certain order, so some may have to move or come out again. "
    "The format 'steps' shows how to build the position so far."
)

# Returns a completion of a search's position that can be built while the position stays as it is, or None.
Complete = Callable[[Search], Packing | None]


@dataclass(frozen=True)
class Course:
    """The pieces of the position to keep, the piece to add, and what the user should know about building."""

    kept: tuple[PlacedPiece, ...]
    piece: PlacedPiece | None
    advice: str = ""

    @property
    def rearranges(self) -> bool:
        return self.advice == _REARRANGE


def buildable_course(search: Search, on_paper: Course) -> Course:
    """Returns the course that is best `on_paper` if it leads to a buildable packing, and else one that does.

    The first choice is a piece that goes in now and stays there. The second is a packing for which pieces
    must move again. The last is to take back more pieces.
    """
    try:
        return _piece_that_stays(search, on_paper) or _with_rearranging(search, on_paper)
    except CANNOT_TELL:
        return replace(on_paper, advice=_NOT_KNOWN)


def _piece_that_stays(search: Search, course: Course) -> Course | None:
    """Returns None if it finds no such piece, or if the kept pieces cannot be put together themselves."""
    kept = search.starting_from(search.position(course.kept))
    if search.with_moves(replace(kept.position_with(), given=())) is None:
        return None
    if course.piece is None:
        return course
    for complete in (_straight_completion, _sliding_completion):
        if found := _going_in_first(kept, course.piece, complete):
            return found
        if (target := complete(kept)) and (piece := _first_new(target, kept)):
            return _going_in_first(kept, piece, partial(_if_still_buildable, target))
    return None


def _going_in_first(kept: Search, piece: PlacedPiece, complete: Complete) -> Course | None:
    """Returns the course of adding this piece, if it can go in now and the rest can follow."""
    position = kept.position_with(piece)
    if kept.with_moves(position) is None or (target := complete(kept.starting_from(position))) is None:
        return None
    others = tuple(at for at, each in enumerate(target.pieces) if each.shape != piece.shape)
    if has_order(replace(target, given=others)):  # it could even go in last
        return Course(kept.given, piece)
    way = next((way.source for way in WAYS if has_order(position, way.side)), "by several slides")
    return Course(kept.given, piece, f"The order matters: put it in now, {way}, before the other pieces.")


def _straight_completion(search: Search) -> Packing | None:
    first = any_packing(search)
    found = first and straight_one(search.within(search.budget.seconds_left / 2), first, [])
    return found.packing if found else None


def _sliding_completion(search: Search) -> Packing | None:
    return first_by_slides(search).packing


def _if_still_buildable(target: Packing, search: Search) -> Packing | None:
    return search.with_moves(search.continued_as(target))


def _with_rearranging(search: Search, course: Course) -> Course:
    """Returns a course to the buildable packing that keeps most of the position, whose pieces may move."""
    given = search.given
    target = nearest_buildable(search, range(len(given) - len(course.kept), len(given)))
    # With all pieces taken back, the search may use the board's symmetry.
    if (target := target or _sliding_completion(search.for_puzzle(search.asked))) is None:
        return replace(course, advice=_NONE)
    kind_of = {piece.name: at for at, kind in enumerate(search.asked.kinds) for piece in kind.pieces}
    places = {(kind_of.get(piece.name), piece.shape) for piece in target.pieces}
    kept = tuple(piece for piece in given if (kind_of[piece.name], piece.shape) in places)
    piece = _first_new(target, search.starting_from(search.position(kept)))
    staying = None if kept == course.kept else _piece_that_stays(search, Course(kept, piece))
    return staying or Course(kept, piece, _REARRANGE)


def _first_new(target: Packing, search: Search) -> PlacedPiece | None:
    """Returns the first piece to go in among those of the target that the search's position lacks."""
    new = {piece.shape: piece for piece in search.continued_as(target).pieces[len(search.puzzle.placed) :]}
    moves = target.moves or straight_moves(target) or ()
    removed = [at for move in moves if move.remove for at in move.pieces]
    order = [at for at in range(len(target.pieces)) if at not in removed] + removed[::-1]
    return next((new[shape] for at in order if (shape := target.pieces[at].shape) in new), None)
