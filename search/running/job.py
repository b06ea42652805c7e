"""What a worker does with a cube. Jobs and reports are plain data, so that they can go to other processes."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from packsat.encoders.cover.model import CoverModel, Flags, Ints, Rows, Tag
from packsat.encoders.symmetry.classes import Classes, Mean, Shares
from packsat.encoders.tree.simplifying import Simplified
from packsat.encoders.tree.tree import Cube
from packsat.models.budget import Budget
from packsat.models.tuning import TUNING
from packsat.search.running.conquering import Conquest, CubeSizer
from packsat.search.tallies.filing import PARTS, Filing, Totals
from packsat.solvers.backend import Backend, Settings, Task

LEFT_OUT = "packings left out"  # the statistic that counts the packings that `accept` rejected


@dataclass(frozen=True, eq=False)
class Report:
    """A part of one cube's result."""

    share: Fraction = Fraction()  # of the count
    rows: Rows | None = None  # solutions of the whole model
    advance: float = 0  # the amount of the cube's weight that has been done since the last report
    is_last: bool = False
    undecided: int = 0  # in the last report: the number of solutions that `accept` could not decide
    totals: Totals | None = None  # for a tally: the share, split by key

    @property
    def size(self) -> int:
        """About how many bytes it takes to keep."""
        return 500 + 100 * len(self.totals or ()) + (0 if self.rows is None else self.rows.nbytes)


Send = Callable[[Any], None]
# A filter. It returns a flag for each wanted solution, and the number that it could not decide. It must
# pickle, be safe in several threads, and agree on solutions that the plan's actions map to each other.
Accept = Callable[[Rows, Budget], tuple[Flags, int]]
# The position of a cube and one of its reports. None comes now and then while there is nothing to report.
Events = Generator[tuple[int, Report] | None, None, None]


@dataclass(frozen=True, eq=False)
class Job:
    """All that the cubes of one board have in common."""

    task: Task
    model: CoverModel
    classes: Classes | Mean
    backend: Backend
    settings: Settings
    accept: Accept | None = None
    simplified: Simplified | None = None  # if given, it is searched in place of the model
    filing: Filing | None = None  # for a tally
    sizer: CubeSizer = field(default_factory=CubeSizer)  # each process learns its own

    def perform(self, cube: Cube, budget: Budget, send: Send) -> None:
        """Gives the back end the model that the cube leaves, and sends reports on what it finds."""
        if (left := (self.simplified or self.model).assuming(cube.chosen, cube.banned)) is None:
            send(Report(is_last=True))
            return
        rest, kept = left
        reporter = _Reporter(self, cube, rest, kept, budget, send)
        if self.settings.small_cube_encoding and rest.placement_count <= TUNING.most_to_look_ahead:
            Conquest(self.backend.load(), self.settings, self.sizer, budget).find_all(rest, reporter)
        elif self.task != "find":
            self.backend.load().find_all(rest, self.settings, budget, reporter)
        elif (placements := self.backend.load().find_one(rest, self.settings, budget)) is not None:
            reporter.add(placements)
        send(Report(is_last=True, undecided=reporter.undecided))


@dataclass(frozen=True)
class JobCube:
    job: int  # its position among the jobs of a run
    cube: Cube


class _Reporter:
    """Turns the solutions under a cube into shares of the count, or into one member of each class."""

    def __init__(
        self, job: Job, cube: Cube, rest: CoverModel, kept: Ints, budget: Budget, send: Send
    ) -> None:
        self._job, self._cube, self._rest, self._kept, self._send = job, cube, rest, kept, send
        self._budget = budget
        has_keys = job.filing is not None and job.filing.keys.only_tag is None
        needs_rows = job.accept or has_keys or job.classes.needs_solutions(cube)
        self.only_counted = job.task == "count" and not needs_rows
        self.undecided = 0

    def add(self, placements: Sequence[int]) -> None:
        self.add_many(1, None if self.only_counted else self._rest.rows([placements]))

    def add_many(self, number: int, rows: Rows | None = None, tag: Tag = ()) -> None:
        task, classes, filing, cube = self._job.task, self._job.classes, self._job.filing, self._cube
        if isinstance(classes, Mean):
            valid = classes.valid_actions(tag)
            self._send(self._share_report(Fraction(number, sum(valid)), tag, valid))
            return
        if self.only_counted or rows is None:
            self._send(self._share_report(classes.share_of_number(cube, number), tag, []))
            return
        rows = cube.completed(self._job.model, self._kept, rows)
        # Filtering is slow, so test one packing of each symmetry class where possible.
        is_filtered = self._job.accept or (self._job.model.rules and classes.has_partial_actions)
        if task == "count" and not (is_filtered and classes.merges_every_action):
            rows = self._accepted(rows)
            self._send(self._count_report(rows, classes.shares(cube, rows)))
            return
        if task != "find":
            rows = self._accepted(classes.representatives(cube, rows))
        if filing is None:
            self._send(Report(Fraction(len(rows)), None if task == "count" else rows))
        else:
            self._send(self._count_report(rows, classes.whole_shares(rows)))

    def advance(self, weight: float) -> None:
        self._send(Report(advance=weight))

    def _share_report(self, share: Fraction, tag: Tag, valid: list[bool]) -> Report:
        filing = self._job.filing
        return Report(share, totals=filing.of_number(share, tag, valid) if filing and share else None)

    def _count_report(self, rows: Rows, shares: Shares) -> Report:
        if self._job.filing is None or not len(rows):
            return Report(shares.total)
        totals, undecided = self._job.filing.of_solutions(rows, shares, self._budget)
        self.undecided += undecided
        return Report(Fraction(totals.total(), PARTS), totals=totals)

    def _accepted(self, rows: Rows) -> Rows:
        if self._job.accept is None or not len(rows):
            return rows
        wanted, undecided = self._job.accept(rows, self._budget)
        self.undecided += undecided
        if self._job.task == "list":  # a count may meet a class more than once, and skips images
            self._budget.record({LEFT_OUT: len(rows) - int(wanted.sum()) - undecided})
        return rows[wanted]
