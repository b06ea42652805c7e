"""Which cubes a run has, what the finished ones gave, and how far that is."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from math import ceil

from packsat.models.progress import Progress
from packsat.search.running.job import JobCube, Report
from packsat.search.tallies.filing import Totals

_FEWEST_CUBES = 3  # before the time left is guessed


class Ledger:
    """The cubes of a run, and the results of the finished ones. `Checkpoint` also saves them to a file."""

    def __init__(self, cubes: Sequence[JobCube] = ()) -> None:
        self.cubes = list(cubes)
        self.shares: dict[int, Fraction] = {}  # by the position of each finished cube
        self.totals: Totals = Counter()  # of a tally, over the finished cubes

    def stored_facts(self) -> Mapping[str, str]:
        """Returns what an earlier run has recorded about its search, not yet checked for damage."""
        return {}

    def resume(self, fingerprint: Callable[[], Mapping[str, str]]) -> bool:
        """Loads an earlier run of the same search, and returns whether there was one."""
        return False

    def begin(self, cubes: Sequence[JobCube]) -> None:
        self.cubes = list(cubes)

    def finish(self, index: int, share: Fraction, totals: Totals) -> None:
        self.shares[index] = share
        self.totals.update(totals)

    def leave_open(self) -> None:
        """Notes that the current cube has an undecided packing, so that a later run must search it again."""

    def save_if_due(self) -> None:
        """Is called often during the run."""

    def close(self) -> None:
        pass


class Tracker:
    """Adds up reports, and weighs each finished cube by its estimated size."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._open: dict[int, Fraction] = {}  # the shares so far of the cubes under way
        self._open_totals: defaultdict[int, Totals] = defaultdict(Counter)
        self._advanced: dict[int, float] = {}
        self._total = sum(each.cube.weight for each in ledger.cubes)
        self._done = self._done_before = sum(ledger.cubes[index].cube.weight for index in ledger.shares)
        self._finished_cubes = 0
        self._first_report: float | None = None  # the pace is measured from here, which leaves out a compile
        self.undecided = 0
        self.share = sum(ledger.shares.values(), Fraction())

    @property
    def found(self) -> int:
        return ceil(self.share)

    @property
    def totals(self) -> Totals:
        """The rows of a tally so far."""
        return sum(self._open_totals.values(), self._ledger.totals)

    def record(self, index: int, report: Report) -> None:
        self._first_report = self._first_report or time.monotonic()
        if report.share:
            self.share += report.share
            self._open[index] = self._open.get(index, Fraction()) + report.share
        if report.totals:
            self._open_totals[index].update(report.totals)
        if report.advance:
            self._advanced[index] = self._advanced.get(index, 0) + report.advance
            self._done += report.advance
        if report.is_last:
            self._done += self._ledger.cubes[index].cube.weight - self._advanced.pop(index, 0)
            self._finished_cubes += 1
            share = self._open.pop(index, Fraction())
            if report.undecided:
                self.add_undecided(report.undecided)
            else:
                self._ledger.finish(index, share, self._open_totals.pop(index, Counter()))

    def add_undecided(self, packings: int) -> None:
        self.undecided += packings
        self._ledger.leave_open()

    def progress(self, seconds: float) -> Progress:
        if len(self._ledger.shares) == len(self._ledger.cubes):
            return Progress(1.0, self.found, seconds, 0.0)
        seconds_left = None
        if self._first_report and self._done > self._done_before and self._finished_cubes >= _FEWEST_CUBES:
            pace = (time.monotonic() - self._first_report) / (self._done - self._done_before)
            seconds_left = max(0.0, pace * (self._total - self._done))
        return Progress(min(self._done / self._total, 0.999), self.found, seconds, seconds_left)
