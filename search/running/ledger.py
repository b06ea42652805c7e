"""Which units a run has, and what the finished ones gave."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from packsat.search.running.job import ADVANCE, Report, Unit


class Ledger:
    """Kept in memory. A checkpoint is a ledger that is also kept in a file."""

    def __init__(self, units: Sequence[Unit] = ()) -> None:
        self.units = list(units)
        self.shares: dict[int, Fraction] = {}  # by the position of each finished unit

    def resume(self, fingerprint: Callable[[], Mapping[str, str]]) -> bool:
        """Takes up an earlier run of the same search, if there is one."""
        return False

    def begin(self, units: Sequence[Unit], shares: Mapping[int, Fraction]) -> None:
        self.units, self.shares = list(units), dict(shares)

    def finish(self, index: int, share: Fraction) -> None:
        self.shares[index] = share

    def keep_up(self) -> None:
        """Called often during the run."""

    def close(self) -> None:
        pass


_FEWEST_UNITS = 3  # before the time left is guessed


@dataclass(frozen=True)
class Progress:
    """`share` runs from 0 to 1. At least `found` packings exist. `seconds_left` is None while unknown."""

    share: float
    found: int
    seconds: float
    seconds_left: float | None


class Tracker:
    """Adds up reports, and weighs each finished unit by its estimated size."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._open: dict[int, Fraction] = {}
        self._advanced: dict[int, float] = {}
        self._total = sum(unit.cube.weight for unit in ledger.units)
        self._done = self._done_before = sum(ledger.units[index].cube.weight for index in ledger.shares)
        self._finished_units = 0
        self._first_report: float | None = None  # what comes before, such as a compile, will not come again
        self.share = sum(ledger.shares.values(), Fraction())

    @property
    def found(self) -> int:
        return ceil(self.share)

    def record(self, index: int, report: Report | None) -> None:
        self._first_report = self._first_report or time.monotonic()
        if report is None:
            self._done += self._ledger.units[index].cube.weight - self._advanced.pop(index, 0)
            self._finished_units += 1
            self._ledger.finish(index, self._open.pop(index, Fraction()))
            return
        if report.share:
            self.share += report.share
            self._open[index] = self._open.get(index, Fraction()) + report.share
        if advance := report.effort.get(ADVANCE):
            self._advanced[index] = self._advanced.get(index, 0) + advance
            self._done += advance

    def progress(self, seconds: float) -> Progress:
        if len(self._ledger.shares) == len(self._ledger.units):
            return Progress(1.0, self.found, seconds, 0.0)
        seconds_left = None
        if self._first_report and self._done > self._done_before and self._finished_units >= _FEWEST_UNITS:
            pace = (time.monotonic() - self._first_report) / (self._done - self._done_before)
            seconds_left = max(0.0, pace * (self._total - self._done))
        return Progress(min(self._done / self._total, 0.999), self.found, seconds, seconds_left)
