"""Counting and listing all packings: plan each board, run the cubes, and decode what they give."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from fractions import Fraction
from pathlib import Path
from typing import Self

from packsat.assembly.straight import has_order
from packsat.decoders.answers import Decoder
from packsat.encoders.cover.model import Rows
from packsat.encoders.cubes.tree import Cube
from packsat.models.budget import GaveUpError
from packsat.models.errors import InternalError, TimeLimitError, UndecidedError, notices
from packsat.models.packing import Packing
from packsat.models.progress import Progress, ProgressCallback, duration_text
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.options import Options, choose_backend
from packsat.search.plan import Plan, fingerprint, plans_of
from packsat.search.results import STOP, Count
from packsat.search.running.executor import Executor
from packsat.search.running.filing import Totals
from packsat.search.running.job import Job, JobCube
from packsat.search.running.ledger import Ledger, Tracker
from packsat.search.tallies.table import Tally
from packsat.solvers.backend import Task

_SECONDS_WORTH_ADVICE = 120


class Enumeration:
    """`progress` is called a few times a second. `client` is a Dask client, or a scheduler's address."""

    def __init__(
        self, search: Search, progress: ProgressCallback | None = None, client: object = None
    ) -> None:
        self.search = search
        self._progress = progress
        self._executor = Executor(search.budget, search.options.thread_count, self._update, client)
        self._plan_of: dict[Decoder, Plan] = {}
        self._advice = ""  # said once, and only if the run turns out to last

    @property
    def found_so_far(self) -> int:
        """There are at least so many packings."""
        return self._executor.tracker.found

    def count(self, checkpoint: Path | None = None) -> Count:
        by = self.search.tally_by
        with closing(_ledger_in(checkpoint, is_tally=by is not None)) as ledger:
            try:
                jobs = self._jobs(self._plans("count", ledger), ledger, f"count by {by}" if by else "count")
                total = self._executor.total(jobs, ledger)
                self._require_decided()
            except TimeLimitError as error:
                return self.counted(self.found_so_far, complete=False, reason=str(error))
        if total.denominator != 1:
            raise InternalError(f"the shares of the packings add up to {total}, which is no whole number")
        return self.counted(total.numerator, complete=True)

    def tally(self, checkpoint: Path | None = None) -> Tally:
        whole = self.count(checkpoint)
        return Tally.of(str(self.search.tally_by), self._executor.tracker.totals, whole)

    def count_with(self, on_solution: Callable[[Packing], object]) -> Count:
        """Calls back with each packing, until that returns STOP. The callback's own errors pass through."""
        reason = ""
        with Packings(self) as packings:
            while True:
                try:
                    packing = next(packings)
                except (StopIteration, TimeLimitError) as ending:
                    reason = str(ending)
                    break
                if on_solution(packing) is STOP:
                    break
        return self.counted(packings.found, packings.complete, reason)

    def packings(self) -> Generator[Packing, None, None]:
        """One of each class. It raises TimeLimitError at the time limit, or last if any was undecided."""
        with closing(self.batches(Ledger())) as batches:
            for decoder, rows in batches:
                yield from self.decoded(decoder, rows)

    def batches(self, ledger: Ledger, purpose: str = "list") -> Generator[tuple[Decoder, Rows], None, None]:
        """The packings as rows of placements, not yet verified. A checkpoint must match the `purpose`."""
        plans = self._plans("list", ledger)
        decoders = [Decoder(plan.layout) for plan in plans]
        self._plan_of = dict(zip(decoders, plans, strict=True))
        with closing(self._executor.rows(self._jobs(plans, ledger, purpose), ledger)) as batches:
            for job, rows in batches:
                yield decoders[job], rows
        self._require_decided()

    def decoded(self, decoder: Decoder, rows: Rows) -> Iterator[Packing]:
        for row in self.search.budget.each(rows.tolist()):
            try:
                packing = self._member_to_show(decoder, row)
            except UndecidedError:  # finding the fewest moves takes more states than finding any
                self._executor.tracker.add_undecided(1)
            else:
                yield packing

    def _member_to_show(self, decoder: Decoder, row: list[int]) -> Packing:
        """Returns the row's packing, turned or mirrored if only that lets it go in from the wanted side."""
        search = self.search
        if search.side is not None:
            for member in self._plan_of[decoder].classes.members(row):
                if has_order(packing := search.verified(decoder.packing(member)), search.side):
                    return packing
        return search.verified(decoder.packing(row))

    def _require_decided(self) -> None:
        if undecided := self._executor.tracker.undecided:
            raise UndecidedError(undecided)

    def _plans(self, task: Task, ledger: Ledger) -> list[Plan]:
        """Returns a plan for each board. A checkpoint finishes by the rules of the release that began it."""
        search, plans, facts = self.search, plans_of(self.search, task), ledger.stored_facts()
        if not facts or "id" in facts:
            return plans
        search.side = None  # the releases that stored no id took each packing as it lay
        if not any(plan.depends_on_labels for plan in plans):
            return plans
        notices.warning(
            "This checkpoint was begun by an earlier packsat, which took symmetric packings for the same "
            "even if they show different labels. It goes on so; a new checkpoint tells them apart."
        )
        search.minds_labels = False
        return plans_of(search, task)

    def _jobs(self, plans: Sequence[Plan], ledger: Ledger, purpose: str) -> list[Job]:
        """Also fills the ledger with their cubes, unless it has them from an earlier run."""
        search = self.search
        if not ledger.resume(lambda: fingerprint(search, plans, purpose)):
            cubes: list[JobCube] = []
            done = {}
            for job, plan in enumerate(plans):
                if (counted := self.on_frontier(plan)) is None:
                    cubes += [JobCube(job, cube) for cube in plan.cubes()]
                else:  # the whole board goes down as one cube that is already done
                    done[len(cubes)] = counted
                    cubes.append(JobCube(job, Cube()))
            ledger.begin(cubes)
            for index, (share, totals) in done.items():
                ledger.finish(index, share, totals)
        self._executor.tracker = Tracker(ledger)  # what is done counts, even if the time ends in planning
        if len(ledger.shares) == len(ledger.cubes):
            return []
        self._advice = self._faster_back_end(plans)
        return [plan.job for plan in plans]

    def on_frontier(self, plan: Plan) -> tuple[Fraction, Totals] | None:
        """The board's whole count and its tally, if it can be had without enumerating."""
        jobs = plan.frontier_jobs()
        cubes = [JobCube(index, Cube(weight=job.model.cell_count + 1)) for index, job in enumerate(jobs)]
        try:
            return (
                (self._executor.total(jobs, Ledger(cubes)), self._executor.tracker.totals) if jobs else None
            )
        except GaveUpError:
            return None

    def _faster_back_end(self, plans: Sequence[Plan]) -> str:
        own, threads = self.search.backend, self.search.options.thread_count
        fastest, _ = choose_backend(Options(), "count")
        forecasts = [(plan.forecast, plan.roots) for plan in plans if plan.forecast]
        seconds = sum(plan.seconds for plan in plans if plan.forecast) / threads
        if own == fastest or seconds < _SECONDS_WORTH_ADVICE:
            return ""
        quicker = 1 + sum(fastest.forecast(each.tree, roots).seconds for each, roots in forecasts) / threads
        return (
            f"On {own.name} the whole search may take {duration_text(seconds)}, and with "
            f"--backend {fastest.name} about {duration_text(quicker)}. Carrying on."
        )

    def _update(self, progress: Progress) -> None:
        if self._advice and progress.seconds > TUNING.seconds_before_advice and progress.share < 1:
            notices.warning(self._advice)
            self._advice = ""
        if self._progress is not None:
            self._progress(progress)

    def counted(self, number: int, complete: bool, reason: str = "") -> Count:
        search, budget = self.search, self.search.budget
        return Count(
            number,
            search.options.up_to,
            complete,
            search.answered_by,
            budget.seconds_used,
            dict(budget.stats),
            reason,
        )


class Packings:
    """A lazy iterator over distinct packings. Closing it, or leaving its `with` block, stops the search.

    At the time limit it raises TimeLimitError, so that a short list is never taken for the whole.
    """

    def __init__(self, enumeration: Enumeration) -> None:
        self._search = enumeration.search
        self._packings = enumeration.packings()
        self._stopped = False
        self.found = 0
        self.complete = False

    @property
    def backend(self) -> str:
        return self._search.answered_by

    @property
    def seconds(self) -> float:
        return self._search.budget.seconds_used

    @property
    def stats(self) -> Mapping[str, float]:
        return dict(self._search.budget.stats)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Packing:
        try:
            packing = next(self._packings)
        except StopIteration:
            self.complete = self.complete or not self._stopped
            raise
        except BaseException:
            self._stopped = True
            raise
        self.found += 1
        return packing

    def close(self) -> None:
        self._stopped = True
        self._packings.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _ledger_in(checkpoint: Path | None, is_tally: bool) -> Ledger:
    if checkpoint is None:
        return Ledger()
    from packsat.search.running.checkpoint import Checkpoint

    return Checkpoint(checkpoint, is_tally=is_tally)
