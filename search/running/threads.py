"""Spreads units over workers, and releases their reports in the order of the units."""

import atexit
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from threading import Condition, Thread, current_thread

from packsat.models.errors import TimeLimitError
from packsat.search.running.job import Report, Unit
from packsat.search.running.workers import Worker

# A unit's position and one of its reports, or None once it has no more.
Event = tuple[int, Report | None]
Events = Generator[Event, None, None]

_MOST_BYTES_AHEAD = 8_000_000
_PATIENCE = 0.5  # seconds to wait for a stopped worker, which may be in the middle of the one-time compile

_unfinished: set["_Run"] = set()


def run(
    units: Sequence[Unit],
    new_worker: Callable[[], Worker],
    threads: int,
    deadline: float | None,
    ordered: bool,
) -> Events:
    """Closing the generator stops the workers. At the deadline, a `time.monotonic`, it raises TimeLimitError.

    Even a single worker gets a thread, which keeps the caller free for Ctrl-C and for the deadline.
    """
    state = _Run(units, new_worker, ordered)
    try:
        state.start(min(threads, len(units)))
        remaining = len(units)
        while remaining:
            event = state.take(deadline)
            remaining -= event[1] is None
            yield event
    finally:
        state.stop(_PATIENCE)


class _Run:
    def __init__(self, units: Sequence[Unit], new_worker: Callable[[], Worker], ordered: bool) -> None:
        self._units = enumerate(units)
        self._new_worker = new_worker
        self._ordered = ordered
        self._changed = Condition()
        self._queues: dict[
            int, deque[Event]
        ] = {}  # one for each unit, or a single one if order is no concern
        self._head = 0
        self._bytes = 0
        self._stopped = False
        self._error: BaseException | None = None
        self._threads: list[Thread] = []
        self._workers: list[Worker] = []

    def start(self, threads: int) -> None:
        _unfinished.add(self)
        for _ in range(threads):
            thread = Thread(target=self._work, name="packsat worker", daemon=True)
            thread.start()
            self._threads.append(thread)

    def take(self, deadline: float | None) -> Event:
        with self._changed:
            while True:
                if self._error is not None:
                    raise self._error
                if deadline is not None and time.monotonic() >= deadline:
                    raise TimeLimitError
                if self._queues.get(self._head):
                    break
                self._changed.wait(0.05)
            index, report = self._queues[self._head].popleft()
            if report is not None:
                self._bytes -= report.size
            elif self._ordered:
                del self._queues[self._head]
                self._head += 1
            self._changed.notify_all()
            return index, report

    def stop(self, patience: float | None) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.abort()
        for thread in self._threads:
            if thread is not current_thread():  # the garbage collector may close a run from anywhere
                thread.join(patience)
        if not any(thread.is_alive() for thread in self._threads):
            _unfinished.discard(self)

    def _work(self) -> None:
        try:
            with closing(self._new_worker()) as worker:
                self._workers.append(worker)
                while (claim := self._claim()) is not None:
                    self._perform(worker, *claim)
        except BaseException as error:
            with self._changed:
                self._error = self._error or error
                self._changed.notify_all()

    def _claim(self) -> tuple[int, Unit] | None:
        with self._changed:
            return None if self._stopped else next(self._units, None)

    def _perform(self, worker: Worker, index: int, unit: Unit) -> None:
        with closing(worker.perform(unit)) as reports:
            for report in reports:
                if not self._put(index, report):
                    return
        self._put(index, None)

    def _put(self, index: int, report: Report | None) -> bool:
        """Waits while too much is held back, unless the caller is waiting for this very unit."""
        key = index if self._ordered else 0
        with self._changed:
            queue = self._queues.setdefault(key, deque())
            self._changed.wait_for(
                lambda: self._stopped or self._bytes < _MOST_BYTES_AHEAD or (key == self._head and not queue)
            )
            queue.append((index, report))
            self._bytes += 0 if report is None else report.size
            self._changed.notify_all()
            return not self._stopped


@atexit.register
def _stop_abandoned_runs() -> None:
    """A solver that is still running when the interpreter shuts down would crash it."""
    for state in list(_unfinished):
        state.stop(None)
