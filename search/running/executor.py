"""Running units, here or on a cluster, with a clock, statistics and progress."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial

from packsat.models.errors import TimeLimitError
from packsat.search.options import Options
from packsat.search.running import threads as runner
from packsat.search.running.job import ADVANCE, Job, Report, Unit
from packsat.search.running.ledger import Ledger, Progress as Progress, Tracker
from packsat.search.running.workers import ProcessWorker, ThreadWorker

ProgressCallback = Callable[[Progress], object]

_SECONDS_BETWEEN_UPDATES = 0.1
_SECONDS_BEFORE_ADVICE = 1.5


@dataclass(frozen=True)
class LongRun:
    progress: ProgressCallback | None = None
    scheduler: object = None  # an address, or a Dask client


class Execution:
    def __init__(self, options: Options, long_run: LongRun) -> None:
        self._options = options
        self._long_run = long_run
        self._started = self._updated = time.monotonic()
        self._deadline = None if options.time_limit is None else self._started + options.time_limit
        self.stats: defaultdict[str, float] = defaultdict(int)
        self.tracker = Tracker(Ledger())
        self.advice = ""  # said once, if the run turns out to last

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def add_stats(self, amounts: Mapping[str, float]) -> None:
        for name, amount in amounts.items():
            if name != ADVANCE:
                self.stats[name] += amount

    def mind_the_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise TimeLimitError

    def reports(self, jobs: Sequence[Job], ledger: Ledger) -> Generator[tuple[int, Report], None, None]:
        """Each report of the ledger's unfinished units, with the position of its job."""
        self.tracker = Tracker(ledger)
        pending = [index for index in range(len(ledger.units)) if index not in ledger.shares]
        self.stats["cubes"] += len(pending)
        with ExitStack() as stack:
            if pending and self._long_run.scheduler is None and not jobs[0].backend.cannot_pause:
                jobs[0].backend.load()  # so that the import is not taken for search
            stack.callback(self._add_search_time, time.monotonic())
            events = self._events(jobs, [ledger.units[index] for index in pending], stack) if pending else ()
            for position, report in events:
                index = pending[position]
                if report is not None:
                    self.add_stats(report.effort)
                self.tracker.record(index, report)
                if report is not None:
                    yield ledger.units[index].job, report
                ledger.keep_up()
                if time.monotonic() - self._updated > _SECONDS_BETWEEN_UPDATES:
                    self._update()
        self.advice = ""
        self._update()

    def _add_search_time(self, started: float) -> None:
        self.stats["search seconds"] = round(self.stats["search seconds"] + time.monotonic() - started, 3)

    def _events(self, jobs: Sequence[Job], units: Sequence[Unit], stack: ExitStack) -> runner.Events:
        ordered = any(job.task != "count" for job in jobs)
        if self._long_run.scheduler is not None:
            from packsat.search.running import cluster

            client = stack.enter_context(cluster.connected(self._long_run.scheduler))
            return stack.enter_context(closing(cluster.run(client, jobs, units, self._deadline, ordered)))
        backend = jobs[0].backend
        worth_sharing = len(units) > 1 and sum(unit.cube.weight for unit in units) > backend.grain
        threads = self._options.thread_count if worth_sharing else 1
        in_processes = backend.cannot_pause or (backend.holds_gil and threads > 1)
        worker = partial(ProcessWorker if in_processes else ThreadWorker, jobs)
        return stack.enter_context(closing(runner.run(units, worker, threads, self._deadline, ordered)))

    def _update(self) -> None:
        if self.advice and self.seconds > _SECONDS_BEFORE_ADVICE:
            logging.getLogger("packsat").warning(self.advice)
            self.advice = ""
        if self._long_run.progress is not None:
            self._long_run.progress(self.tracker.progress(self.seconds))
        self._updated = time.monotonic()
