"""How far a run has come, and rough times and amounts in words."""

from collections.abc import Callable
from dataclasses import dataclass

from packsat.models.words import digits, repr_in_full

_UNITS = (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("minutes", 60))


@dataclass(frozen=True)
class Progress:
    """`share` runs from 0 to 1. At least `found` packings exist. `seconds_left` is None while unknown.

    A search for one packing cannot tell how much is left to do. Its `share` is how much of the board it has
    managed to fill, and its `note` says so in words.
    """

    share: float
    found: int
    seconds: float
    seconds_left: float | None
    note: str = ""

    __repr__ = repr_in_full


ProgressCallback = Callable[[Progress], object]


def duration_text(seconds: float) -> str:
    for name, length in _UNITS:
        if seconds >= 2 * length:
            return f"{rounded(seconds / length)} {name}"
    return f"{rounded(max(seconds, 0.1))} s"


def rounded(value: float) -> str:
    """Returns the value as text with two significant digits, which is all that an estimate has."""
    value = float(f"{value:.2g}")
    return f"{value:,.0f}" if 10 <= value < 1e12 else f"{value:.2g}"


def progress_text(progress: Progress) -> str:
    if progress.note:
        return progress.note
    found = digits(progress.found, grouped=True)
    if progress.share == 1:
        return f"100% done, {found} packings"
    left = "time left not known yet"
    if progress.seconds_left is not None:
        left = f"about {duration_text(progress.seconds_left)} left"
    return f"{progress.share:.1%} done, at least {found} packings so far, {left}"
