"""One search of one puzzle: plans it, runs it, and verifies what it finds."""

import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from math import ceil

from packsat.api.backends import choose_backend
from packsat.api.completing import Completion
from packsat.api.options import Options
from packsat.api.plan import Plan, Planner
from packsat.api.reasons import quick_reason
from packsat.decoders.assignment import Decoder
from packsat.encoders.layout import Layout, lay_out
from packsat.encoders.sheets import boards_for
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier
from packsat.solvers import runner
from packsat.solvers.job import Report, Task
from packsat.solvers.workers import ProcessWorker, ThreadWorker


class Search:
    """Its methods raise TimeLimitError at the time limit."""

    def __init__(self, puzzle: Puzzle, options: Options, task: Task, start: Packing | None = None) -> None:
        self._completion = None if start is None else Completion(puzzle, start)
        self._asked = puzzle
        self.puzzle = puzzle if self._completion is None else self._completion.rest
        self.options = options
        self.turn_to(task)
        self.stats: Counter[str] = Counter()
        self._share = Fraction()
        self._started = time.monotonic()
        self._deadline = None if options.time_limit is None else self._started + options.time_limit

    def turn_to(self, task: Task) -> None:
        self.backend, self._entry, self._settings = choose_backend(self.options, task)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def found_so_far(self) -> int:
        """There are at least so many packings."""
        return ceil(self._share)

    def first(self, seed: int | None = None) -> Packing | None:
        """Any one packing, or None if there is none."""
        settings = self._settings if seed is None else replace(self._settings, seed=seed)
        for layout in self._layouts():
            planner = Planner(layout, self._entry, settings, self.options)
            for task in ("find", "list"):
                gave_up = False
                with closing(self._reports(planner.add_to(Plan(), task))) as reports:
                    for _, report in reports:
                        gave_up |= report.gave_up
                        if report.rows is not None and len(report.rows):
                            return self._verified(Decoder(layout).packing(report.rows[0].tolist()))
                if not gave_up:
                    break
        return None

    def packings(self) -> Generator[Packing, None, None]:
        """One packing of each class."""
        plan = self._plan("list")
        decoders = [Decoder(layout) for layout in plan.layouts]
        with closing(self._reports(plan)) as reports:
            for job, report in reports:
                for row in [] if report.rows is None else report.rows.tolist():
                    self._mind_the_time()
                    yield self._verified(decoders[job].packing(row))

    def count(self) -> int:
        with closing(self._reports(self._plan("count"))) as reports:
            for _, report in reports:
                self._share += report.share
        if self._share.denominator != 1:
            raise InternalError(
                f"the shares of the packings add up to {self._share}, which is no whole number"
            )
        return self.found_so_far

    def _layouts(self) -> Iterator[Layout]:
        for board in boards_for(self.puzzle):
            self._mind_the_time()
            if not (self.options.precheck and quick_reason(self.puzzle, board)):
                layout = lay_out(self.puzzle, board)
                self.stats.update(cells=layout.model.cell_count, placements=layout.model.placement_count)
                yield layout

    def _plan(self, task: Task) -> Plan:
        plan = Plan()
        for layout in self._layouts():
            Planner(layout, self._entry, self._settings, self.options).add_to(plan, task)
        return plan

    def _reports(self, plan: Plan) -> Generator[tuple[int, Report], None, None]:
        backend = self._entry
        worth_sharing = sum(unit.cube.weight for unit in plan.units) > backend.grain
        threads = self.options.thread_count if worth_sharing else 1
        worker = partial(
            ProcessWorker if backend.cannot_pause or (backend.holds_gil and threads > 1) else ThreadWorker,
            plan.jobs,
        )
        ordered = any(job.task != "count" for job in plan.jobs)
        self.stats["cubes"] += len(plan.units)
        with closing(runner.run(plan.units, worker, threads, self._deadline, ordered)) as events:
            for index, report in events:
                if report is not None:
                    self.stats.update(report.effort)
                    yield plan.units[index].job, report

    def _mind_the_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise TimeLimitError

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self._asked)

    def _verified(self, packing: Packing) -> Packing:
        packing = packing if self._completion is None else self._completion.restored(packing)
        if fault := self._verifier.first_fault(packing):
            raise InternalError(f"the {self.backend} back end gave a wrong packing: {fault}")
        return packing
