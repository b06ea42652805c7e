"""A hint: one more piece, after taking back as few as need be, and nothing else of the solution."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from packsat.decoders.drawing.captions import cells_text, printable
from packsat.models.digits import digits, repr_in_full
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier
from packsat.search.context import Search
from packsat.search.hints.next_piece import Outlook, outlook_of, with_piece
from packsat.search.hints.taking_back import fewest_to_take_back
from packsat.search.results import Status, paragraph
from packsat.search.verdict import explain


@dataclass(frozen=True)
class Hint:
    """`status` is "found", "none" if the puzzle itself has no packing, or "unknown" if time ran out.

    The position has so many `completions`, and `remaining` after the hint; None means too many to count.
    `position` is what the hint leads to. Nothing is to `place` if the position is complete.
    """

    status: Status
    completions: int | None
    take_back: tuple[PlacedPiece, ...] = ()
    place: PlacedPiece | None = None
    remaining: int | None = None
    is_forced: bool = False  # every completion, after taking back, has that piece there
    position: Packing | None = field(default=None, repr=False)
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
        return f"{self._state(self.position.puzzle)}\n{self._next_step()}"

    def _repr_html_(self) -> str:
        first, _, rest = str(self).partition("\n")
        return paragraph(first, rest) + ((self.position and self.position._repr_svg_()) or "")

    def _state(self, puzzle: Puzzle) -> str:
        if self.take_back:
            *others, last = (_which(piece, puzzle) for piece in self.take_back)
            listed = f"{', '.join(others)} and {last}; no fewer will do" if others else last
            return f"This is a dead end. Take back {listed}."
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


def _which(piece: PlacedPiece, puzzle: Puzzle) -> str:
    """Copies share a name, so one of them is told by its cells."""
    is_only_one = [each.most for each in puzzle.pieces if each.name == piece.name] == [1]
    name = printable(piece.name)
    return name if is_only_one else f"the {name} on {cells_text(piece.shape, puzzle.flat)}"


def hint_for(search: Search) -> Hint:
    """For a search with a `start`, which may be empty."""
    completions = None
    try:
        outlook = outlook_of(search)
        completions = outlook.completions
        hint = _from_dead_end(search) if completions == 0 else _going_on(search, outlook)
    except TimeLimitError as error:
        hint = Hint("unknown", completions, reason=str(error))
    budget = search.budget
    return replace(hint, backend=search.answered_by, seconds=budget.seconds_used, stats=dict(budget.stats))


def _going_on(search: Search, outlook: Outlook) -> Hint:
    position = with_piece(search)
    if outlook.piece is None or Verifier(search.asked).first_fault(position) is None:
        return Hint("found", outlook.completions, remaining=outlook.completions, position=position)
    return Hint(
        "found",
        outlook.completions,
        place=outlook.piece,
        remaining=outlook.remaining,
        is_forced=outlook.remaining is not None and outlook.remaining == outlook.completions,
        position=with_piece(search, outlook.piece),
    )


def _from_dead_end(search: Search) -> Hint:
    assert search.completion is not None
    given, whole = search.completion.given, search.for_puzzle(search.asked)
    wrong = fewest_to_take_back(whole, given)
    if wrong is None:
        return Hint("none", 0, reason=explain(whole))
    kept = tuple(piece for at, piece in enumerate(given) if at not in wrong)
    earlier = search.starting_from(replace(with_piece(search), pieces=kept))
    outlook = outlook_of(earlier)
    if outlook.completions == 0:
        raise InternalError("the pieces to take back leave a dead end")
    return replace(_going_on(earlier, outlook), completions=0, take_back=tuple(given[at] for at in wrong))
