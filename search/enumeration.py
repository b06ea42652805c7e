"""One search of one puzzle: plans it, runs it, and verifies what it finds."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from packsat.decoders.answers import Decoder
from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.layout import Layout, lay_out
from packsat.encoders.cover.model import Rows
from packsat.encoders.cubes.cube import Cube
from packsat.models.errors import InternalError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier
from packsat.search.completion import Completion
from packsat.search.options import Options, choose_backend
from packsat.search.plan import Plan
from packsat.search.reasons.precheck import quick_reason
from packsat.search.running.durations import duration_text
from packsat.search.running.executor import Execution, LongRun
from packsat.search.running.fingerprint import fingerprint
from packsat.search.running.job import Report, Task, Unit
from packsat.search.running.ledger import Ledger
from packsat.search.schedule import turns
from packsat.solvers.bitset.costs import general_solver_cost

_SECONDS_WORTH_ADVICE = 120


class Search:
    """Its methods raise TimeLimitError at the time limit."""

    def __init__(
        self,
        puzzle: Puzzle,
        options: Options,
        task: Task,
        start: Packing | None = None,
        long_run: LongRun | None = None,
    ) -> None:
        self.execution = Execution(options, long_run or LongRun())
        self.completion = None if start is None else Completion(puzzle, start)
        self.asked = puzzle
        self.puzzle = puzzle if self.completion is None else self.completion.rest
        self.options = options
        self.turn_to(task)

    def turn_to(self, task: Task) -> None:
        self.backend, self._entry, self._settings = choose_backend(self.options, task)

    @property
    def seconds(self) -> float:
        return self.execution.seconds

    @property
    def stats(self) -> Mapping[str, float]:
        return self.execution.stats

    @property
    def found_so_far(self) -> int:
        """There are at least so many packings."""
        return self.execution.tracker.found

    def first(self, seed: int | None = None) -> Packing | None:
        """Any one packing, or None if there is none."""
        options = self.options if seed is None else replace(self.options, seed=seed)
        for layout in self._layouts():
            for backend, plan in turns(layout, options):
                self.backend, gave_up = backend, False
                ledger = Ledger([Unit(0, cube) for cube in plan.cubes()])
                with closing(self.execution.reports([plan.job], ledger)) as reports:
                    for _, report in reports:
                        gave_up |= report.gave_up
                        if report.rows is not None and len(report.rows):
                            return self.verified(Decoder(layout).packing(report.rows[0].tolist()))
                if not gave_up:
                    break
        return None

    def batches(self, ledger: Ledger, purpose: str = "list") -> Generator[tuple[Decoder, Rows], None, None]:
        """One solution of each class, not yet verified."""
        plans = self.plans("list")
        decoders = [Decoder(plan.layout) for plan in plans]
        with closing(self._planned_reports(plans, ledger, purpose)) as reports:
            for job, report in reports:
                if report.rows is not None and len(report.rows):
                    yield decoders[job], report.rows

    def packings(self) -> Generator[Packing, None, None]:
        with closing(self.batches(Ledger())) as batches:
            for decoder, rows in batches:
                for row in rows.tolist():
                    self.execution.mind_the_time()
                    yield self.verified(decoder.packing(row))

    def count(self, ledger: Ledger | None = None) -> int:
        with closing(self._planned_reports(self.plans("count"), ledger or Ledger(), "count")) as reports:
            for _ in reports:
                pass
        if (total := self.execution.tracker.share).denominator != 1:
            raise InternalError(f"the shares of the packings add up to {total}, which is no whole number")
        return self.found_so_far

    def plans(self, task: Task) -> list[Plan]:
        return [Plan(layout, task, self._entry, self._settings, self.options) for layout in self._layouts()]

    def verified(self, packing: Packing) -> Packing:
        packing = packing if self.completion is None else self.completion.restored(packing)
        if fault := self._verifier.first_fault(packing):
            raise InternalError(f"the {self.backend} back end gave a wrong packing: {fault}")
        return packing

    def _layouts(self) -> Iterator[Layout]:
        for board in boards_for(self.puzzle):
            self.execution.mind_the_time()
            if not (self.options.precheck and quick_reason(self.puzzle, board)):
                layout = lay_out(self.puzzle, board)
                model = layout.model
                self.execution.add_stats({"cells": model.cell_count, "placements": model.placement_count})
                yield layout

    def _planned_reports(
        self, plans: Sequence[Plan], ledger: Ledger, purpose: str
    ) -> Generator[tuple[int, Report], None, None]:
        if not ledger.resume(lambda: fingerprint(self.puzzle, self.options.up_to, plans, purpose)):
            units: list[Unit] = []
            shares = {}
            for index, plan in enumerate(plans):
                if (share := self._frontier_count(plan)) is not None:
                    shares[len(units)] = share
                units += [Unit(index, cube) for cube in (plan.cubes() if share is None else [Cube()])]
            ledger.begin(units, shares)
        self.execution.advice = self._advice(plans)
        return self.execution.reports([plan.job for plan in plans], ledger)

    def _frontier_count(self, plan: Plan) -> Fraction | None:
        """The board's whole count, if it can be had without enumerating."""
        jobs = plan.frontier_jobs()
        if not jobs:
            return None
        units = [Unit(index, Cube(weight=job.model.cell_count + 1)) for index, job in enumerate(jobs)]
        with closing(self.execution.reports(jobs, Ledger(units))) as reports:
            if any(report.gave_up for _, report in reports):
                return None
        return self.execution.tracker.share

    def _advice(self, plans: Sequence[Plan]) -> str:
        courses = [plan.course for plan in plans if plan.course and self.backend != "bitset"]
        seconds = sum(map(general_solver_cost, courses)) / 1e9 / self.options.thread_count
        if seconds < _SECONDS_WORTH_ADVICE:
            return ""
        quicker = 1 + sum(course.cost for course in courses) / 1e9 / self.options.thread_count
        return (
            f"On {self.backend} the whole search may take {duration_text(seconds)}, and with "
            f"--backend bitset about {duration_text(quicker)}. Carrying on."
        )

    @cached_property
    def _verifier(self) -> Verifier:
        return Verifier(self.asked)
