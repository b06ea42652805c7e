"""Runs units on a dask.distributed cluster, with the same events as the local runner."""

import logging
import pickle
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from packsat.models.errors import InputError, InternalError, TimeLimitError, import_extra
from packsat.models.version import VERSION
from packsat.search.running.job import Job, Report, Unit
from packsat.search.running.threads import Event, Events

Client = Any  # a distributed.Client
Parcel = list[tuple[int, Unit]]  # the units of one task, with their positions

_TASKS_PER_THREAD = 3  # in flight
_GRAINS_PER_TASK = 10  # a task costs the scheduler some milliseconds
_MOST_BYTES_PER_TASK = 200_000_000
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1


@contextmanager
def connected(scheduler: str | Client) -> Iterator[Client]:
    """A client of the user's stays open; one that is made here from an address is closed."""
    distributed = import_extra("distributed", "dask", "a cluster")
    if not isinstance(scheduler, str):
        yield scheduler
        return
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {scheduler!r}: {error}") from error
    with client:
        yield client


def run(
    client: Client, jobs: Sequence[Job], units: Sequence[Unit], deadline: float | None, ordered: bool
) -> Events:
    """Dask reruns the tasks of a lost worker. Each task's result is taken once, so each unit counts once."""
    import cloudpickle

    if not units:
        return
    name = f"packsat-{uuid.uuid4().hex}"
    # A task rather than scattered data: it reaches each worker once, and can be made again if all are lost.
    shared = client.submit(_unpacked, VERSION, cloudpickle.dumps(jobs), key=f"jobs-{name}")
    capacity = _Capacity(client)
    waiting = deque(_parcels(jobs, units, capacity.threads()))
    flying: dict[str, Any] = {}
    finished: SimpleQueue[object] = SimpleQueue()
    try:
        while waiting or flying:
            while waiting and len(flying) < _TASKS_PER_THREAD * capacity.threads():
                key = f"{name}-{waiting[0][0][0]}"
                flying[key] = client.submit(
                    _performed, shared, waiting.popleft(), key=key, priority=len(waiting)
                )
                flying[key].add_done_callback(lambda _: finished.put(None))
            if deadline is not None and time.monotonic() >= deadline:
                raise TimeLimitError
            ready = [key for key in list(flying)[: 1 if ordered else None] if flying[key].done()]
            for key in ready:
                if (events := _result(flying[key])) is not None:
                    del flying[key]
                    yield from events
            if not ready:
                with suppress(Empty):
                    finished.get(timeout=_POLL_SECONDS)
                yield 0, Report()
    finally:
        if client.status == "running":
            with suppress(OSError):
                client.cancel([*flying.values(), shared])


class _Capacity:
    """The number of threads in the cluster, which may change during a run."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._threads = -1
        self._asked_at = float("-inf")

    def threads(self) -> int:
        if time.monotonic() - self._asked_at > 1:
            try:
                threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise InternalError(
                    f"the Dask scheduler was lost, so the search is incomplete: {error}"
                ) from error
            if not threads and self._threads:
                logging.getLogger("packsat").warning("The cluster has no workers. Waiting for one.")
            self._threads, self._asked_at = threads, time.monotonic()
        return max(self._threads, 1)


def _parcels(jobs: Sequence[Job], units: Sequence[Unit], threads: int) -> Iterator[Parcel]:
    full = min(
        _GRAINS_PER_TASK * jobs[0].backend.grain, sum(unit.cube.weight for unit in units) / (32 * threads)
    )
    parcel: Parcel = []
    for index, unit in enumerate(units):
        parcel.append((index, unit))
        if sum(each.cube.weight for _, each in parcel) >= full or index == len(units) - 1:
            yield parcel
            parcel = []


def _result(future: Any) -> list[Event] | None:
    """None if the result went with its worker, and is being made again."""
    try:
        events: list[Event] = future.result(timeout=1)
    except InputError:
        raise
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        if isinstance(error, TimeoutError):
            return None
        cause = f"{type(error).__name__}: {error}"
        raise InternalError(f"a task failed on the cluster, so the search is incomplete: {cause}") from error
    return events


def _unpacked(version: str, jobs: bytes) -> Any:
    if version != VERSION:
        raise InputError(f"a worker has packsat {VERSION}, but this run needs {version}")
    return pickle.loads(jobs)


def _performed(jobs: Sequence[Job], parcel: Parcel) -> list[Event]:
    events: list[Event] = []
    size = 0
    for index, unit in parcel:
        with closing(jobs[unit.job].perform(unit.cube)) as reports:
            for report in reports:
                if _is_cancelled():
                    raise InternalError(
                        "the run was stopped"
                    )  # an error, so that no part passes for the whole
                if report.share or report.effort or report.gave_up:
                    events.append((index, report))
                    size += 0 if report.rows is None else report.rows.nbytes
                if size > _MOST_BYTES_PER_TASK:
                    raise InputError(
                        "this puzzle has too many packings to list on a cluster; list them locally"
                    )
        events.append((index, None))
    return events


def _is_cancelled() -> bool:
    """Dask cannot stop a running task, so the task looks whether it is still wanted."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return task is None or task.state == "cancelled"
