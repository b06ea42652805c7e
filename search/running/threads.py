"""Spreads cubes over threads, and releases their reports in the order of the cubes."""

import atexit
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import copy_context
from functools import partial
from threading import Condition, Thread, current_thread

from packsat.models.budget import Budget
from packsat.search.running.job import Events, JobCube, Report, Send

Perform = Callable[[JobCube, Budget, Send], None]
NewWorker = Callable[[], AbstractContextManager[Perform]]

_MOST_BYTES_AHEAD = 8_000_000
_SECONDS_BETWEEN_CHECKS = 0.05
_PATIENCE = 0.35  # seconds to wait for a stopped worker, which may be in the middle of the one-time compile

_unfinished: set["_Run"] = set()


def run(
    cubes: Sequence[JobCube], new_worker: NewWorker, workers: int, budget: Budget, ordered: bool
) -> Events:
    """Yields the cubes' reports, as described at `Events`. Closing the generator stops the workers.

    Even a single worker gets a thread, which keeps the caller free for Ctrl-C and for the deadline.
    """
    state = _Run(cubes, new_worker, budget.part(), ordered)
    try:
        state.start(workers)
        remaining = len(cubes)
        while remaining:
            event = state.take()
            if event is not None and event[1].is_last:
                remaining -= 1
            yield event
    finally:
        state.stop(_PATIENCE)


class _Run:
    def __init__(
        self, cubes: Sequence[JobCube], new_worker: NewWorker, budget: Budget, ordered: bool
    ) -> None:
        self._cubes = enumerate(cubes)
        self._new_worker, self._budget, self._ordered = new_worker, budget, ordered
        self._changed = Condition()
        # A queue for each cube, of which the caller reads the `_head`. If order is no concern, all share one.
        self._queues: defaultdict[int, deque[tuple[int, Report]]] = defaultdict(deque)
        self._head = 0
        self._bytes = 0
        self._error: BaseException | None = None
        self._threads: list[Thread] = []

    def start(self, workers: int) -> None:
        _unfinished.add(self)
        for _ in range(workers):  # each in the caller's context, so that its notices go where the caller's do
            thread = Thread(target=copy_context().run, args=[self._work], name="packsat worker", daemon=True)
            thread.start()
            self._threads.append(thread)

    def take(self) -> tuple[int, Report] | None:
        """Returns the next report with its cube's position, or None if none comes within a short wait."""
        with self._changed:
            queue = self._queues[self._head]
            self._changed.wait_for(lambda: queue or self._error, _SECONDS_BETWEEN_CHECKS)
            if self._error is not None:
                raise self._error
            self._budget.check()
            if not queue:
                return None
            index, report = queue.popleft()
            self._bytes -= report.size
            if report.is_last and self._ordered:
                del self._queues[self._head]
                self._head += 1
            self._changed.notify_all()
            return index, report

    def stop(self, patience: float | None) -> None:
        with self._changed:
            self._budget.stop()
            self._changed.notify_all()
        for thread in self._threads:
            if thread is not current_thread():  # the garbage collector may close a run from anywhere
                thread.join(patience)
        if not any(thread.is_alive() for thread in self._threads):
            _unfinished.discard(self)

    def _work(self) -> None:
        try:
            with self._new_worker() as perform:
                while (claim := self._claim()) is not None:
                    index, cube = claim
                    perform(cube, self._budget, partial(self._put, index))
        except BaseException as error:
            with self._changed:
                self._error = self._error or error
                self._changed.notify_all()

    def _claim(self) -> tuple[int, JobCube] | None:
        """Returns the next cube with its position, or None if there is none or the run has ended."""
        with self._changed:
            return None if self._budget.is_spent else next(self._cubes, None)

    def _put(self, index: int, report: Report) -> None:
        """Queues a report. It waits while the queues are full, unless the caller needs this very report."""
        key = index if self._ordered else 0

        def may_go_on() -> bool:
            is_awaited = key == self._head and not self._queues[key]
            return is_awaited or self._bytes < _MOST_BYTES_AHEAD or self._budget.is_spent

        with self._changed:
            self._changed.wait_for(may_go_on)
            self._queues[key].append((index, report))
            self._bytes += report.size
            self._changed.notify_all()


@atexit.register
def _stop_abandoned_runs() -> None:
    """Stops all workers, since one that is still running at shutdown would crash the interpreter."""
    for state in list(_unfinished):
        state.stop(None)
