"""Counting and listing all packings: plan each board, run the cubes, and decode what they give."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Self

from packsat.assembly.disassembler import Disassembler
from packsat.assembly.straight import has_order
from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import Rows
from packsat.encoders.tree.tree import Cube
from packsat.models.errors import InternalError, TimeLimitError, UndecidedError, notify
from packsat.models.packing import Packing
from packsat.models.progress import Progress, ProgressCallback, duration_text
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.options import Options, choose_backend
from packsat.search.plan import BoardPlan, plans_of
from packsat.search.results import STOP, Count
from packsat.search.running.checkpoints.fingerprint import as_begun, fingerprint
from packsat.search.running.executor import Executor
from packsat.search.running.job import Job, JobCube
from packsat.search.running.ledger import Ledger, Tracker
from packsat.search.tallies.table import Tally
from packsat.solvers.backend import Task

_SECONDS_WORTH_ADVICE = 120


class Enumeration:
    """One run over all packings. `progress` is called a few times a second, and `client` is for Dask.

    Any `layouts` are searched in place of the puzzle's own.
    """

    def __init__(
        self,
        search: Search,
        progress: ProgressCallback | None = None,
        client: object = None,
        layouts: Sequence[Layout] | None = None,
    ) -> None:
        self.search, self.backend = search, search.solver("list").backend
        self._progress, self._layouts = progress, layouts
        self._executor = Executor(search.budget, search.options.thread_count, self._update, client)
        self._disassembler = Disassembler()
        self._advice = ""  # said once, and only if the run turns out to last

    @property
    def found_so_far(self) -> int:
        """A lower bound on the number of packings."""
        return self._executor.tracker.found

    def count(self, checkpoint: Path | None = None) -> Count:
        by = self.search.question.tally_by
        with closing(_ledger_in(checkpoint, is_tally=by is not None)) as ledger:
            try:
                jobs = self._jobs(self._plans("count", ledger), ledger, f"count by {by}" if by else "count")
                total = self._executor.total(jobs, ledger)
                self._executor.require_decided()
            except TimeLimitError as error:
                return self.counted(self.found_so_far, complete=False, reason=str(error))
        if total.denominator != 1:
            raise InternalError(f"the shares of the packings add up to {total}, which is no whole number")
        return self.counted(total.numerator, complete=True)

    def tally(self, checkpoint: Path | None = None) -> Tally:
        whole = self.count(checkpoint)
        return Tally.of(str(self.search.question.tally_by), self._executor.tracker.totals, whole)

    def count_with(self, on_solution: Callable[[Packing], object]) -> Count:
        """Calls back with each packing until that returns STOP, and returns how many there were."""
        reason = ""
        with Packings(self) as packings:
            while True:
                try:  # the callback's own errors are not caught
                    packing = next(packings)
                except (StopIteration, TimeLimitError) as ending:
                    reason = str(ending)
                    break
                if on_solution(packing) is STOP:
                    break
        return self.counted(packings.found, packings.complete, reason)

    def packings(self) -> Generator[Packing, None, None]:
        """Yields one packing of each symmetry class. If any may be missing, it ends with TimeLimitError."""
        with closing(self.batches()) as batches:
            for plan, rows in batches:
                yield from self.decoded(plan, rows)

    def batches(
        self, ledger: Ledger | None = None, purpose: str = "list"
    ) -> Generator[tuple[BoardPlan, Rows], None, None]:
        """Yields the packings as unverified rows of placements. A checkpoint must match the `purpose`."""
        ledger = ledger or Ledger()
        plans = self._plans("list", ledger)
        with closing(self._executor.rows(self._jobs(plans, ledger, purpose), ledger)) as batches:
            for job, rows in batches:
                yield plans[job], rows
        self._executor.require_decided()

    def decoded(self, plan: BoardPlan, rows: Rows) -> Iterator[Packing]:
        """Yields the rows as verified packings, with their moves if the question is for buildable ones."""
        for row in self.search.budget.each(rows.tolist()):
            packing = self._member_to_show(plan, row)
            try:
                yield self._with_moves(packing) if self.search.question.buildable else packing
            except UndecidedError:  # finding the fewest moves takes more states than finding any
                self._executor.tracker.add_undecided(1)

    def counted(self, number: int, complete: bool, reason: str = "") -> Count:
        """Returns the number as a result, with the run's time and statistics."""
        budget, up_to = self.search.budget, self.search.question.up_to
        return Count(
            number, up_to, complete, self.backend.name, budget.seconds_used, dict(budget.stats), reason
        )

    def _member_to_show(self, plan: BoardPlan, row: list[int]) -> Packing:
        """Returns the row's packing, turned or mirrored if only that lets it go in from the wanted side."""
        question, decode = self.search.question, plan.decoder.packing
        for member in plan.classes.members(row) if question.side else ():
            if has_order(packing := question.verified(decode(member), self.backend.name), question.side):
                return packing
        return question.verified(decode(row), self.backend.name)

    def _with_moves(self, packing: Packing) -> Packing:
        if (built := self._disassembler.with_moves(packing, self.search.budget)) is None:
            raise InternalError("a packing was taken for buildable, but it does not come apart")
        return built

    def _plans(self, task: Task, ledger: Ledger) -> list[BoardPlan]:
        """Returns a plan for each board. A checkpoint finishes as the release that began it would."""
        plans = plans_of(self.search, task, self._layouts)
        begun = as_begun(self.search.question, ledger.stored_facts())
        self.backend = plans[0].backend if plans else self.backend
        if begun is self.search.question:
            return plans
        self.search = self.search.but(begun)
        if not any(action.moves_labels for plan in plans for action in plan.actions):
            return plans
        notify(
            "This checkpoint was begun by an earlier packsat, which took symmetric packings for the same "
            "even if they show different labels. It goes on so; a new checkpoint tells them apart."
        )
        return plans_of(self.search, task, self._layouts)

    def _jobs(self, plans: Sequence[BoardPlan], ledger: Ledger, purpose: str) -> list[Job]:
        """Returns the plans' jobs, and fills the ledger with their cubes unless an earlier run has."""

        def facts() -> dict[str, str]:
            boards = [(plan.layout, plan.actions) for plan in plans]
            return fingerprint(self.search.question, purpose, plans[0].task if plans else "", boards)

        if not ledger.resume(facts):
            cubes: list[JobCube] = []
            done = {}
            for job, plan in enumerate(plans):
                if (counted := plan.count_on_frontier(self._executor)) is None:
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

    def _faster_back_end(self, plans: Sequence[BoardPlan]) -> str:
        """Returns advice on another back end if this one looks like taking minutes, and else nothing."""
        fastest, threads = choose_backend(Options(), "count").backend, self.search.options.thread_count
        forecasts = [(plan.forecast, plan.roots) for plan in plans if plan.forecast]
        seconds = sum(plan.seconds for plan in plans if plan.forecast) / threads
        if (
            self.backend == fastest
            or any(plan.model.rules for plan in plans)
            or seconds < _SECONDS_WORTH_ADVICE
        ):
            return ""
        quicker = 1 + sum(fastest.forecast(each.tree, roots).seconds for each, roots in forecasts) / threads
        return (
            f"On {self.backend.name} the whole search may take {duration_text(seconds)}, and with "
            f"`backend={fastest.name}` about {duration_text(quicker)}. Carrying on."
        )

    def _update(self, progress: Progress) -> None:
        if self._advice and progress.seconds > TUNING.seconds_before_advice and progress.share < 1:
            notify(self._advice)
            self._advice = ""
        if self._progress is not None:
            self._progress(progress)


class Packings:
    """A lazy iterator over distinct packings. Closing it, or leaving its `with` block, stops the search.

    At the time limit it raises TimeLimitError, so that a short list is never taken for the whole.
    """

    def __init__(self, enumeration: Enumeration) -> None:
        self._budget, self._packings = enumeration.search.budget, enumeration.packings()
        self._enumeration, self._stopped = enumeration, False
        self.found = 0
        self.complete = False

    @property
    def backend(self) -> str:
        """Under `auto`, a puzzle with rules may get another one when the search begins."""
        return self._enumeration.backend.name

    @property
    def seconds(self) -> float:
        return self._budget.seconds_used

    @property
    def stats(self) -> Mapping[str, float]:
        return dict(self._budget.stats)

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
    from packsat.search.running.checkpoints.checkpoint import Checkpoint

    return Checkpoint(checkpoint, is_tally=is_tally)
