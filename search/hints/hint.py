"""A hint: one more piece, after taking back as few as need be, and nothing else of the solution."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.new_pieces import which_piece
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.tuning import TUNING
from packsat.models.words import counted, listed, repr_in_full, sentence
from packsat.search.buildable.building import doubt_about, may_be_unbuildable
from packsat.search.buildable.taking_back import fewest_to_take_back
from packsat.search.context import Search
from packsat.search.hints.buildable import Course, buildable_course
from packsat.search.hints.next_piece import Outlook, outlook_of
from packsat.search.question import Question, Start
from packsat.search.results import Status, paragraph
from packsat.search.verdict import explain


@dataclass(frozen=True)
class Hint:
    """`status` is "found", "none" if the puzzle itself has no packing, or "unknown" if time ran out.

    The position has so many `completions`, and `remaining` after the hint; None means too many to count.
    `position` is what the hint leads to. Nothing is to `place` if the position is complete.
    For a solid puzzle, `advice` says what the user must know about putting it together, if anything.
    """

    status: Status
    completions: int | None
    take_back: tuple[PlacedPiece, ...] = ()
    place: PlacedPiece | None = None
    remaining: int | None = None
    is_forced: bool = False  # every completion, after taking back, has that piece there
    position: Packing | None = field(default=None, repr=False)
    advice: str = ""
    backend: str = ""
    seconds: float = 0
    reason: str = ""
    stats: Mapping[str, float] = field(default_factory=dict, repr=False)

    __repr__ = repr_in_full

    def __str__(self) -> str:
        """Returns the hint in words."""
        if self.status == "none":
            return f"No hint can help, since {self.reason}."
        if self.position is None:
            what = "This is a dead end, but what to take back" if self.completions == 0 else "The next piece"
            return f"Stopped early. {what} is not known: {self.reason}."
        if self.place is None and not self.take_back:
            return f"The puzzle is solved.\n{self.advice}".rstrip()
        return f"{self._state(self.position.puzzle)}\n{self._next_step()}\n{self.advice}".rstrip()

    def _repr_html_(self) -> str:
        first, _, rest = str(self).partition("\n")
        return paragraph(first, rest) + ((self.position and self.position._repr_svg_()) or "")

    def _state(self, puzzle: Puzzle) -> str:
        """Returns the sentence on whether the position can be completed."""
        if self.take_back:
            pieces = listed([which_piece(piece, puzzle) for piece in self.take_back])
            least = "; no fewer will do" if len(self.take_back) > 1 else ""
            why = "" if self.completions == 0 else ": the other pieces fit, but cannot be put together so"
            return f"This is a dead end{why}. Take back {pieces}{least}."
        if self.completions is None:
            return "This can be completed. Counting the ways would take too long."
        return f"This can be completed in {counted(self.completions, 'way')}."

    def _next_step(self) -> str:
        if self.place is None:
            return "The puzzle is then solved."
        words = f"{'Then place' if self.take_back else 'Place'} {printable(self.place.name)}, as shown."
        if self.is_forced:
            words += " It must go there."
        return words if self.remaining is None else f"{words} That leaves {counted(self.remaining, 'way')}."


def hint_for(search: Search, start: Start) -> Hint:
    """Returns the next piece for the position, after any pieces to take back."""
    completions = None
    try:
        outlook = outlook_of(search, start)
        completions = outlook.completions
        hint = _from_dead_end(search, start) if completions == 0 else _going_on(start, outlook)
        order_matters = may_be_unbuildable(start.rest) or start.rest.lattice.has_balls
        if (hint.place or hint.take_back) and order_matters:
            hint = _made_buildable(search, start, hint)
        elif hint.position is not None and (doubt := doubt_about(start, search.budget)):
            hint = replace(hint, advice=sentence(doubt))
    except TimeLimitError as error:
        hint = Hint("unknown", completions, backend=search.solver("find").backend.name, reason=str(error))
    if hint.position is not None:
        is_partial = start.verifier.first_fault(hint.position) is not None
        marked = replace(
            hint.position, is_partial=is_partial, is_hint=bool(hint.place), taken_back=hint.take_back
        )
        hint = replace(hint, position=marked)
    return replace(hint, seconds=search.budget.seconds_used, stats=dict(search.budget.stats))


def _going_on(start: Start, outlook: Outlook) -> Hint:
    """Returns the hint to add the outlook's piece, or to add nothing if the position is complete."""
    completions, piece, remaining = outlook.completions, outlook.piece, outlook.remaining
    position = start.position()
    hint = Hint("found", completions, remaining=completions, position=position, backend=outlook.found_by)
    if piece is None or start.verifier.first_fault(position) is None:
        return hint
    is_forced = remaining is not None and remaining == completions
    return replace(
        hint, place=piece, remaining=remaining, is_forced=is_forced, position=start.position(piece)
    )


def _from_dead_end(search: Search, start: Start) -> Hint:
    """Returns the hint that takes back the fewest pieces and adds one, or says why none can help."""
    if (wrong := fewest_to_take_back(search, start)) is None:
        reason = explain(search.but(Question(start.puzzle)))
        return Hint("none", 0, backend=search.solver("list").backend.name, reason=reason)
    kept = start.with_pieces(each for each in start.given if each not in wrong)
    if (outlook := outlook_of(search, kept)).completions == 0:
        raise InternalError("the pieces to take back leave a dead end")
    return replace(_going_on(kept, outlook), completions=0, take_back=wrong)


def _made_buildable(search: Search, start: Start, hint: Hint) -> Hint:
    """Returns the hint with advice on building, or another hint if this one leads to nothing buildable."""
    on_paper = Course(
        start.with_pieces(each for each in start.given if each not in hint.take_back), hint.place
    )
    budget = search.budget.part(TUNING.seconds_to_find_buildable)
    course = buildable_course(search.but(budget=budget), start, on_paper)
    kept, piece = course.kept, course.piece
    if (kept.given, piece) != (on_paper.kept.given, on_paper.piece):
        remaining = _completions(search, kept.after(piece)) if piece else None
        other = _going_on(kept, Outlook(hint.backend, _completions(search, kept), piece, remaining))
        take_back = tuple(each for each in start.given if each not in kept.given)
        hint = replace(other, completions=hint.completions, take_back=take_back)
    if course.rearranges and hint.position is not None:  # its steps must be free to move every piece
        hint = replace(hint, position=replace(hint.position, given=()))
    return replace(hint, advice=course.advice)


def _completions(search: Search, start: Start) -> int | None:
    """Returns their number, or None if time runs out, since the hint is worth more than its numbers."""
    with suppress(TimeLimitError):
        return outlook_of(search, start).completions
    return None
