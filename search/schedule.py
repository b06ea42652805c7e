"""Who tries next. `solve`, `fit` and `--maximize` all go down the list below until they have an answer."""

from dataclasses import dataclass
from typing import Literal, Protocol

from packsat.encoders.boxes.problem import only_boxes
from packsat.models.errors import InputError
from packsat.search.context import Search

Method = Literal["gluing", "greedy", "intervals", "attempts", "exhaustive"]


@dataclass(frozen=True)
class Finder:
    """A finder that names a back end is a hand-over, and is skipped if the user has chosen one."""

    method: Method
    backend: str | None = None  # None: the back end that the options lead to
    brief: bool = False  # it gives up soon; an exhaustive search does not start unless it looks short


SCHEDULE = (
    # For boxes. The first two take no search and prove nothing; the third suits long sides.
    Finder("greedy"),
    Finder("gluing"),
    Finder("intervals"),
    # For the cover model. CP-SAT comes first because it needs no compile, but `bitset` is far faster.
    Finder("attempts", "cpsat", brief=True),
    Finder("attempts", "bitset"),
    Finder("exhaustive", "bitset", brief=True),
    Finder("attempts"),
    # These never give up.
    Finder("exhaustive", "bitset"),
    Finder("exhaustive"),
)


class Goal(Protocol):
    """One packing, the fullest, or the smallest box. A method does nothing if it does not suit the puzzle."""

    search: Search

    @property
    def is_open(self) -> bool: ...

    def try_gluing(self) -> None: ...

    def try_greedy(self) -> None: ...

    def try_intervals(self) -> None: ...

    def try_placements(self, finder: Finder) -> None:
        """An optimum is settled on the first call: `fit` follows the whole schedule for each box."""


def follow_schedule(goal: Goal) -> None:
    may_hand_over = goal.search.options.leaves_the_choice_to_us
    intervals_allowed = may_use_intervals(goal.search)
    for finder in SCHEDULE:
        if not goal.is_open:
            return
        if finder.method == "gluing":
            goal.try_gluing()
        elif finder.method == "greedy":
            goal.try_greedy()
        elif finder.method == "intervals":
            if intervals_allowed:
                goal.try_intervals()
        elif may_hand_over or finder.backend is None:
            goal.try_placements(finder)


def may_use_intervals(search: Search) -> bool:
    """Raises InputError if the user has asked for intervals, and the puzzle cannot have them."""
    is_boxes = only_boxes(search.puzzle, search.puzzle.board)
    if search.options.encoding == "intervals" and not is_boxes:
        raise InputError("the intervals encoding is for plain boxes in a plain box, with no marked cells")
    return is_boxes and search.backend.optimises and search.options.encoding in (None, "intervals")
