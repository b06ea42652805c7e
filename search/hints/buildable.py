"""Steering a hint for a solid puzzle towards a packing that can really be put together."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from packsat.assembly.disassembler import NOT_TRIED, Disassembler
from packsat.assembly.stacking import can_be_lowered, reaches_under_placed, stacking_order
from packsat.assembly.straight import WAYS, has_order, straight_moves
from packsat.models.packing import Packing, PlacedPiece
from packsat.search.buildable.building import CANNOT_TELL, Found, first_by_slides, straight_one
from packsat.search.buildable.taking_back import nearest_buildable
from packsat.search.context import Search
from packsat.search.hints.next_piece import any_completion
from packsat.search.question import Question, Start

_NONE = f"No packing of this puzzle can be put together by slides along the axes. {NOT_TRIED}."
_NOT_KNOWN = "It is not known whether this leads to a packing that can be put together."
_REARRANGE = (
    "The pieces must go in in a certain order, so some may have to move or come out again. "
    "The format 'steps' shows how to build the position so far."
)
_TILT = "Some pieces may have to be tilted in, as no way was found to lower them all straight down."

# Returns a completion of a position that can be built while the position stays as it is, or None.
Complete = Callable[[Start], Packing | None]


@dataclass(frozen=True)
class Course:
    """The part of the position to keep, the piece to add, and what the user should know about building."""

    kept: Start
    piece: PlacedPiece | None
    advice: str = ""
    rearranges: bool = False  # the kept pieces may have to move again


def buildable_course(search: Search, start: Start, on_paper: Course) -> Course:
    """Returns the course that is best `on_paper` if it leads to a buildable packing, and else one that does.

    The first choice is a piece that goes in now and stays there. The second is a packing for which pieces
    must move again. The last is to take back more pieces.
    """
    builder = _Builder(search)
    try:
        if start.puzzle.lattice.has_balls:
            return _stacking_course(search, on_paper)
        return builder.piece_that_stays(on_paper) or builder.with_rearranging(start, on_paper)
    except CANNOT_TELL:
        return replace(on_paper, advice=_NOT_KNOWN)


def _stacking_course(search: Search, on_paper: Course) -> Course:
    """Returns a course that builds a pile of balls from the bottom up, if need be with another piece."""
    kept, piece = on_paper.kept, on_paper.piece
    if piece is None:
        return on_paper
    if can_be_lowered(kept.position(piece)) and can_be_lowered(_easiest_pile(search, kept.after(piece))):
        return on_paper
    target = _easiest_pile(search, kept)
    new = target.pieces[len(kept.rest.placed) :]
    lowest, _ = next(stacking_order([each.shape for each in new], ()))
    return Course(kept, new[lowest], "" if can_be_lowered(target) else _TILT)


def _easiest_pile(search: Search, start: Start) -> Packing:
    """Returns a completion whose new pieces can all be lowered if it soon finds one, and else any."""
    first = any_completion(search, start)
    assert first.packing is not None, "the hint has found a completion before"
    if start.board.most_gaps == 0 and reaches_under_placed(first.packing):
        return first.packing  # every completion must fill that hollow
    search = search.but(Question(start.puzzle, start, prefers_above=True))
    best, _ = straight_one(search, Found(first.packing, first.backend))
    return best.packing if best else first.packing


class _Builder:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._with_moves = partial(Disassembler().with_moves, budget=search.budget)

    def piece_that_stays(self, course: Course) -> Course | None:
        """Returns None if it finds no such piece, or if the kept pieces cannot be put together themselves."""
        kept = course.kept
        if self._with_moves(replace(kept.position(), given=())) is None:
            return None
        if course.piece is None:
            return course
        for complete in (self._straight_completion, self._sliding_completion):
            if found := self._going_in_first(kept, course.piece, complete):
                return found
            if (target := complete(kept)) and (piece := _first_new(target, kept)):
                return self._going_in_first(kept, piece, partial(self._if_still_buildable, target))
        return None

    def with_rearranging(self, start: Start, course: Course) -> Course:
        """Returns a course to the buildable packing that keeps most of the position, moved if need be."""
        given, search = start.given, self._search
        target = nearest_buildable(search, start, range(len(given) - len(course.kept.given), len(given)))
        # With all pieces taken back, the search may use the board's symmetry.
        if (target := target or first_by_slides(search.but(Question(start.puzzle))).packing) is None:
            return replace(course, advice=_NONE)
        kind_of = {piece.name: at for at, kind in enumerate(start.puzzle.kinds) for piece in kind.pieces}
        places = {(kind_of.get(piece.name), piece.shape) for piece in target.pieces}
        kept = start.with_pieces(piece for piece in given if (kind_of[piece.name], piece.shape) in places)
        rearranging = Course(kept, _first_new(target, kept), _REARRANGE, rearranges=True)
        is_untried = kept.given != course.kept.given
        return (self.piece_that_stays(Course(kept, rearranging.piece)) if is_untried else None) or rearranging

    def _going_in_first(self, kept: Start, piece: PlacedPiece, complete: Complete) -> Course | None:
        """Returns the course of adding this piece, if it can go in now and the rest can follow."""
        position = kept.position(piece)
        if self._with_moves(position) is None or (target := complete(kept.after(piece))) is None:
            return None
        others = tuple(at for at, each in enumerate(target.pieces) if each.shape != piece.shape)
        if has_order(replace(target, given=others)):  # it could even go in last
            return Course(kept, piece)
        way = next((way.source for way in WAYS if has_order(position, way.side)), "by several slides")
        return Course(kept, piece, f"The order matters: put it in now, {way}, before the other pieces.")

    def _straight_completion(self, start: Start) -> Packing | None:
        """Returns a completion whose new pieces each go in by one slide, or None if it finds none."""
        if (first := any_completion(self._search, start)).packing is None:
            return None
        budget = self._search.budget.part(self._search.budget.seconds_left / 2)
        search = self._search.but(Question(start.puzzle, start), budget)
        straight, _ = straight_one(search, Found(first.packing, first.backend))
        return None if straight is None else straight.packing

    def _sliding_completion(self, start: Start) -> Packing | None:
        """Returns a completion whose new pieces go in by any slides, or None if there is none."""
        return first_by_slides(self._search.but(Question(start.puzzle, start))).packing

    def _if_still_buildable(self, target: Packing, start: Start) -> Packing | None:
        """Returns the target with its moves, or None if it cannot be built around this position."""
        return self._with_moves(start.completed_as(target))


def _first_new(target: Packing, start: Start) -> PlacedPiece | None:
    """Returns the first piece to go in among those of the target that the position lacks."""
    new = {piece.shape: piece for piece in start.completed_as(target).pieces[len(start.rest.placed) :]}
    moves = target.moves or straight_moves(target) or ()
    removed = [at for move in moves if move.remove for at in move.pieces]
    order = [at for at in range(len(target.pieces)) if at not in removed] + removed[::-1]
    return next((new[shape] for at in order if (shape := target.pieces[at].shape) in new), None)
