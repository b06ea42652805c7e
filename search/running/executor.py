"""Running the cubes of a ledger, and choosing where: in threads, in processes or on a cluster."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import partial

from packsat.encoders.cover.model import Rows
from packsat.models.budget import Budget
from packsat.models.errors import UndecidedError
from packsat.models.progress import ProgressCallback
from packsat.models.tuning import TUNING
from packsat.search.running import threads
from packsat.search.running.job import Events, Job, JobCube, Send
from packsat.search.running.ledger import Ledger, Tracker
from packsat.search.running.process import Child, is_child
from packsat.search.running.threads import Perform


class Executor:
    """Its methods raise TimeLimitError when the budget is spent. `tracker` then has what was found so far."""

    def __init__(
        self, budget: Budget, threads: int, progress: ProgressCallback | None = None, client: object = None
    ) -> None:
        self._budget, self._threads, self._progress, self._client = budget, threads, progress, client
        self._updated_at = 0.0
        self.tracker = Tracker(Ledger())

    def total(self, jobs: Sequence[Job], ledger: Ledger) -> Fraction:
        """Runs the unfinished cubes, and returns the sum of the shares of all cubes."""
        for _ in self.rows(jobs, ledger):
            pass
        return self.tracker.share

    def rows(self, jobs: Sequence[Job], ledger: Ledger) -> Generator[tuple[int, Rows], None, None]:
        """Yields (index of the job, batch of solutions) for the unfinished cubes, in their order."""
        self.tracker = Tracker(ledger)
        pending = [index for index in range(len(ledger.cubes)) if index not in ledger.shares]
        self._budget.record({"cubes": len(pending)})
        if pending:
            with closing(self._events(jobs, [ledger.cubes[index] for index in pending])) as events:
                for event in events:
                    if event is not None:
                        position, report = event
                        self.tracker.record(pending[position], report)
                        if report.rows is not None and len(report.rows):
                            yield ledger.cubes[pending[position]].job, report.rows
                    ledger.save_if_due()
                    if self._budget.seconds_used - self._updated_at > TUNING.seconds_between_updates:
                        self._update()
        self._update()

    def require_decided(self) -> None:
        """Raises UndecidedError if the run met a packing that could not be shown buildable or unbuildable."""
        if self.tracker.undecided:
            raise UndecidedError(self.tracker.undecided)

    def _events(self, jobs: Sequence[Job], cubes: Sequence[JobCube]) -> Events:
        ordered = any(job.task != "count" for job in jobs)
        if self._client is None:
            events = self._local_events(jobs, cubes, ordered)
        else:
            from packsat.search.running import cluster

            events = cluster.run(self._client, jobs, cubes, self._budget, ordered)
        started = self._budget.seconds_used
        try:
            yield from events
        finally:
            self._budget.record({"search seconds": round(self._budget.seconds_used - started, 3)})

    def _local_events(self, jobs: Sequence[Job], cubes: Sequence[JobCube], ordered: bool) -> Events:
        backend, nodes = jobs[0].backend, sum(each.cube.weight for each in cubes)
        fewest_nodes = TUNING.nodes_per_cube or backend.nodes_per_cube
        if backend.holds_gil:
            fewest_nodes = TUNING.fewest_nodes_for_processes
        is_long = nodes > fewest_nodes or (jobs[0].accept is not None and not backend.holds_gil)
        workers = min(self._threads, len(cubes)) if is_long else 1
        must_be_killable = backend.needs_process(jobs[0].settings, jobs[0].model) and not is_child()
        in_processes = must_be_killable or (backend.holds_gil and workers > 1)
        if not in_processes:
            backend.load()  # here, so that the import does not count as search
        return threads.run(cubes, partial(_worker, jobs, in_processes), workers, self._budget, ordered)

    def _update(self) -> None:
        if self._progress is not None:
            self._progress(self.tracker.progress(self._budget.seconds_used))
        self._updated_at = self._budget.seconds_used


@contextmanager
def _worker(jobs: Sequence[Job], in_process: bool) -> Iterator[Perform]:
    """Yields a function that searches a cube, here or in a child process, which gets the jobs only once."""

    def ask_child(cube: JobCube, budget: Budget, send: Send) -> None:
        for report in child.ask(cube, budget):
            send(report)

    if in_process:
        with Child(partial(_perform, jobs)) as child:
            yield ask_child
    else:
        yield partial(_perform, jobs)


def _perform(jobs: Sequence[Job], cube: JobCube, budget: Budget, send: Send) -> None:
    jobs[cube.job].perform(cube.cube, budget, send)
