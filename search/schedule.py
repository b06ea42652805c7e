"""Who tries next. `solve`, `fit` and `--maximize` all go down the list below until they have an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal, Protocol

from packsat.encoders.boxes.problem import only_boxes
from packsat.models.errors import InputError
from packsat.search.context import Search

Method = Literal["greedy", "gluing", "skyline", "intervals", "attempts", "exhaustive"]


@dataclass(frozen=True)
class Finder:
    """One that does not suit the puzzle is skipped. So is a hand-over, if the user has chosen a back end."""

    method: Method
    backend: str | None = None  # None: the back end that the options lead to
    brief: bool = False  # it gives up soon; an exhaustive search does not start unless it looks short
    work: float = inf  # in CP-SAT's deterministic seconds; the skyline gets a like amount of nodes

    @property
    def is_hand_over(self) -> bool:
        return self.backend is not None or self.method == "skyline"


def _turns(*works: float) -> list[Finder]:
    """The skyline and the intervals take turns, since on a given puzzle either may be far the faster."""
    return [
        finder for work in works for finder in (Finder("skyline", work=work), Finder("intervals", work=work))
    ]


SCHEDULE = (
    # For boxes, with no search. They prove nothing.
    Finder("greedy"),
    Finder("gluing"),
    # For boxes with long sides. The skyline is for rectangles that leave no gap.
    *_turns(0.12, 0.36),
    # For the cover model. CP-SAT comes first because it needs no compile, but `bitset` is far faster.
    Finder("attempts", "cpsat", brief=True),
    Finder("attempts", "bitset"),
    Finder("exhaustive", "bitset", brief=True),
    *_turns(1, 3),
    Finder("attempts"),
    *_turns(9, 27, 81, 243, 729),
    # These never give up.
    Finder("intervals"),
    Finder("exhaustive", "bitset"),
    Finder("exhaustive"),
)

# For a packing that may well not exist, but that would end the search for an optimum.
QUICK_LOOK = (Finder("skyline", work=0.12), Finder("attempts", brief=True))


class Goal(Protocol):
    """One packing, the fullest, the smallest box or the shortest strip."""

    search: Search

    @property
    def is_open(self) -> bool: ...

    def try_greedy(self) -> None: ...

    def try_gluing(self) -> None: ...

    def try_search(self, finder: Finder) -> None:
        """An optimum may be settled at the first call, such as by following the schedule for each box."""


def follow_schedule(goal: Goal, schedule: Sequence[Finder] = SCHEDULE) -> None:
    for finder in schedule:
        if not goal.is_open:
            return
        if finder.method == "greedy":
            goal.try_greedy()
        elif finder.method == "gluing":
            goal.try_gluing()
        elif goal.search.options.leaves_the_choice_to_us or not finder.is_hand_over:
            goal.try_search(finder)


def may_use_intervals(search: Search) -> bool:
    """Raises InputError if the user has asked for intervals, and the puzzle cannot have them."""
    is_boxes = only_boxes(search.puzzle, search.puzzle.board)
    if search.options.encoding == "intervals" and not is_boxes:
        raise InputError("the intervals encoding is for plain boxes in a plain box, with no marked cells")
    return is_boxes and search.backend.optimises and search.options.encoding in (None, "intervals")
