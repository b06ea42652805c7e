"""Who tries next. A search for one packing goes down the list below until it has an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal

from packsat.search.options import Options

Method = Literal["greedy", "gluing", "skyline", "beam", "intervals", "attempts", "exhaustive"]

_HEURISTICS = ("greedy", "gluing", "skyline", "beam")


@dataclass(frozen=True)
class Finder:
    """One way to look for a packing. A finder that does not suit the puzzle is skipped."""

    method: Method
    backend: str | None = None  # None: the back end that the options lead to
    brief: bool = False  # it gives up soon; an exhaustive search does not start unless it looks short
    work: float = inf  # in CP-SAT's deterministic seconds, which the skyline and the beam scale


def _turns(*works: float) -> list[Finder]:
    """Returns the skyline and the intervals by turns, since on any puzzle either may be far the faster."""
    return [
        finder for work in works for finder in (Finder("skyline", work=work), Finder("intervals", work=work))
    ]


SCHEDULE = (
    # For boxes, with no search. They prove nothing.
    Finder("greedy"),
    Finder("gluing"),
    # For boxes with long sides. The skyline is for rectangles that leave no gap.
    *_turns(0.12, 0.36),
    # For many pieces of other shapes. It needs no model, and proves nothing.
    Finder("beam", brief=True, work=1),
    # For the cover model. CP-SAT comes first because it needs no compile, but `bitset` is far faster.
    Finder("attempts", "cpsat", brief=True),
    Finder("attempts", "bitset"),
    Finder("exhaustive", "bitset", brief=True),
    Finder("beam", work=10),
    *_turns(1, 3),
    Finder("attempts"),
    Finder("beam", work=100),
    *_turns(9, 27, 81, 243, 729),
    # These never give up.
    Finder("intervals"),
    Finder("exhaustive", "bitset"),
    Finder("exhaustive"),
    # For a board whose model is too large to build.
    Finder("beam"),
)

# For a packing that may well not exist, but that would end the search for an optimum.
QUICK_LOOK = (
    Finder("skyline", work=0.12),
    Finder("beam", brief=True, work=1),
    Finder("attempts", brief=True),
)


def allowed_finders(finders: Sequence[Finder], options: Options) -> list[Finder]:
    """Returns all finders under `auto`. A back end that the user has chosen must do the search itself."""
    if options.leaves_the_choice_to_us:
        return list(finders)
    return [each for each in finders if each.backend is None and each.method not in _HEURISTICS]
