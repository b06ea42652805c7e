"""What searches return. Each keeps "none exists" and "stopped early" apart."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from packsat.models.lattice import CONVENTIONS, UpTo
from packsat.models.packing import Packing
from packsat.models.words import counted, digits, repr_in_full

NO_TEX = 'class="tex2jax_ignore mathjax_ignore"'  # keeps a notebook from reading a name as a formula

Status = Literal["found", "none", "unknown"]


class Signal(Enum):
    STOP = "stop"


STOP = Signal.STOP  # an `on_solution` callback returns this to end the search


@dataclass(frozen=True)
class Result:
    """`status` is "found", "none" (proved) or "unknown" (stopped early); `reason` explains the last two."""

    status: Status
    packing: Packing | None
    backend: str
    seconds: float
    reason: str = ""
    stats: Mapping[str, float] = field(default_factory=dict, repr=False)
    was_interrupted: bool = field(default=False, repr=False)  # by Ctrl-C, with a packing in hand

    def __bool__(self) -> bool:
        return self.packing is not None

    def _repr_svg_(self) -> str | None:
        return None if self.packing is None else self.packing._repr_svg_()

    def _repr_html_(self) -> str | None:
        """Returns None if there is a packing, so that a notebook shows its picture."""
        if self.packing is not None:
            return None
        return paragraph("None" if self.status == "none" else "Not known", f"({self.reason})")


@dataclass(frozen=True)
class Count:
    """Unless it is `complete`, `count` is only a lower bound, `int()` refuses it, and `reason` says why."""

    count: int
    up_to: UpTo
    complete: bool
    backend: str
    seconds: float
    stats: Mapping[str, float] = field(default_factory=dict, repr=False)
    reason: str = field(default="", repr=False)

    __repr__ = repr_in_full

    def __int__(self) -> int:
        if not self.complete:
            raise ValueError(f"the count was stopped early; there are at least {digits(self.count)} packings")
        return self.count

    def _repr_html_(self) -> str:
        doubt = "" if self.complete else " (the count was stopped early)"
        return paragraph(amount_text(self.count, self.complete), CONVENTIONS[self.up_to] + doubt)


@dataclass(frozen=True)
class Optimum:
    """The best packing found. Its `objective` is "cells" or "pieces" (maximised) or "volume" (minimised).

    No packing has a better value than `bound`. Unless it is `proved`, `reason` says why the search ended.
    """

    packing: Packing
    objective: str
    value: int
    bound: int
    backend: str
    seconds: float
    reason: str = ""
    stats: Mapping[str, float] = field(default_factory=dict, repr=False)
    was_interrupted: bool = field(default=False, repr=False)  # by Ctrl-C

    @property
    def proved(self) -> bool:
        return self.value == self.bound

    def _repr_html_(self) -> str:
        measure = "area" if self.objective == "volume" and len(self.packing.size) == 2 else self.objective
        doubt = f"(not proved optimal: the bound is {self.bound}; {self.reason})"
        verdict = "(proved optimal)" if self.proved else doubt
        return paragraph(f"{measure.capitalize()}: {self.value}", verdict) + (self.packing._repr_svg_() or "")


@dataclass(frozen=True)
class Interval:
    """A value, with a range that holds the true value about 19 times in 20."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """`seconds` is for enumerating on `threads` cores. `exact` is the count, if it took no longer."""

    count: Interval
    seconds: Interval
    up_to: UpTo
    backend: str
    threads: int
    exact: int | None = None

    __repr__ = repr_in_full


def amount_text(count: int, complete: bool) -> str:
    return f"{'' if complete else 'At least '}{counted(count, 'packing')}"


def paragraph(answer: str, remark: str) -> str:
    """Returns HTML for a notebook, in which the user's names are read neither as HTML nor as TeX."""
    from html import escape

    return f"<p {NO_TEX}><b>{escape(answer)}</b> {escape(remark)}</p>"
