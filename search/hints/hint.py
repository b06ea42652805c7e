"""A hint: one more piece, after taking back as few as need be, and nothing else of the solution."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.new_pieces import which_piece
from packsat.models.digits import digits, repr_in_full
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.tuning import TUNING
from packsat.models.verifier import Verifier
from packsat.search.building import may_be_unbuildable
from packsat.search.context import Search
from packsat.search.hints.buildable import Course, buildable_course
from packsat.search.hints.next_piece import Outlook, outlook_of
from packsat.search.results import Status, paragraph
from packsat.search.taking_back import fewest_to_take_back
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
        """The hint in words."""
        if self.status == "none":
            return f"No hint can help, since {self.reason}."
        if self.position is None:
            what = "This is a dead end, but what to take back" if self.completions == 0 else "The next piece"
            return f"Stopped early. {what} is not known: {self.reason}."
        if self.place is None and not self.take_back:
            return "The puzzle is solved."
        return f"{self._state(self.position.puzzle)}\n{self._next_step()}\n{self.advice}".rstrip()

    def _repr_html_(self) -> str:
        first, _, rest = str(self).partition("\n")
        return paragraph(first, rest) + ((self.position and self.position._repr_svg_()) or "")

    def _state(self, puzzle: Puzzle) -> str:
        if self.take_back:
            *others, last = (which_piece(piece, puzzle) for piece in self.take_back)
            listed = f"{', '.join(others)} and {last}; no fewer will do" if others else last
            why = "" if self.completions == 0 else ": the other pieces fit, but cannot be put together so"
            return f"This is a dead end{why}. Take back {listed}."
        if self.completions is None:
            return "This can be completed. Counting the ways would take too long."
        return f"This can be completed in {_ways(self.completions)}."

    def _next_step(self) -> str:
        if self.place is None:
            return "The puzzle is then solved."
        words = f"{'Then place' if self.take_back else 'Place'} {printable(self.place.name)}, as shown."
        if self.is_forced:
            words += " It must go there."
        return words if self.remaining is None else f"{words} That leaves {_ways(self.remaining)}."


def _ways(number: int) -> str:
    return "1 way" if number == 1 else f"{digits(number)} ways"


def hint_for(search: Search) -> Hint:
    """Returns the next piece, after any take-backs. The search needs a start position, which may be empty."""
    completions = None
    try:
        outlook = outlook_of(search)
        completions = outlook.completions
        hint = _from_dead_end(search) if completions == 0 else _going_on(search, outlook)
        if (hint.place or hint.take_back) and may_be_unbuildable(search.puzzle):
            hint = _made_buildable(search, hint)
    except TimeLimitError as error:
        hint = Hint("unknown", completions, reason=str(error))
    budget = search.budget
    return replace(hint, backend=search.answered_by, seconds=budget.seconds_used, stats=dict(budget.stats))


def _going_on(search: Search, outlook: Outlook) -> Hint:
    position = search.position_with()
    if outlook.piece is None or Verifier(search.asked).first_fault(position) is None:
        return Hint("found", outlook.completions, remaining=outlook.completions, position=position)
    return Hint(
        "found",
        outlook.completions,
        place=outlook.piece,
        remaining=outlook.remaining,
        is_forced=outlook.remaining is not None and outlook.remaining == outlook.completions,
        position=search.position_with(outlook.piece),
    )


def _from_dead_end(search: Search) -> Hint:
    wrong = fewest_to_take_back(search)
    if wrong is None:
        return Hint("none", 0, reason=explain(search.for_puzzle(search.asked)))
    earlier = search.starting_from(search.position(each for each in search.given if each not in wrong))
    outlook = outlook_of(earlier)
    if outlook.completions == 0:
        raise InternalError("the pieces to take back leave a dead end")
    return replace(_going_on(earlier, outlook), completions=0, take_back=wrong)


def _made_buildable(search: Search, hint: Hint) -> Hint:
    """Returns the hint with advice on building, or another hint if this one leads to nothing buildable."""
    on_paper = Course(tuple(each for each in search.given if each not in hint.take_back), hint.place)
    course = buildable_course(search.within(TUNING.seconds_to_find_buildable), on_paper)
    if (course.kept, course.piece) != (on_paper.kept, on_paper.piece):
        kept = search.starting_from(search.position(course.kept))
        before = _completions(kept)
        after = _completions(kept.starting_from(kept.position_with(course.piece))) if course.piece else None
        take_back = tuple(each for each in search.given if each not in course.kept)
        other = _going_on(kept, Outlook(before, course.piece, after))
        hint = replace(other, completions=hint.completions, take_back=take_back)
    if course.rearranges and hint.position is not None:  # its steps must be free to move every piece
        hint = replace(hint, position=replace(hint.position, given=()))
    return replace(hint, advice=course.advice)


def _completions(search: Search) -> int | None:
    """Returns None if time runs out, since the hint is worth more than its numbers."""
    with suppress(TimeLimitError):
        return outlook_of(search).completions
    return None
