"""Runs cubes on a dask.distributed cluster, with the same events as the local runner."""

import pickle
import time
import uuid
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle

from packsat.models.budget import Budget, GaveUpError
from packsat.models.errors import InputError, InternalError, TimeLimitError, import_extra, notify
from packsat.models.version import VERSION
from packsat.search.running.job import Events, Job, JobCube, Report

Client = Any  # a distributed.Client
Parcel = list[tuple[int, JobCube]]  # the cubes of one task, with their positions
TaskResult = tuple[list[tuple[int, Report]], dict[str, float]]  # its reports and its stats

_TASKS_PER_THREAD = 3  # submitted and not yet finished
_CUBES_PER_TASK = 10  # of the usual size, since a task costs the scheduler some milliseconds
_MOST_BYTES_PER_TASK = 200_000_000
_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.1


@contextmanager
def _connected(scheduler: str | Client) -> Iterator[Client]:
    """Yields a client. The user's own stays open; one that is made here from an address is closed."""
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
    scheduler: str | Client, jobs: Sequence[Job], cubes: Sequence[JobCube], budget: Budget, ordered: bool
) -> Events:
    with _connected(scheduler) as client:
        yield from _run_on(client, jobs, cubes, budget, ordered)


def _run_on(
    client: Client, jobs: Sequence[Job], cubes: Sequence[JobCube], budget: Budget, ordered: bool
) -> Events:
    """Yields the cubes' reports. Dask reruns a lost worker's tasks, but each result is taken only once."""
    name = f"packsat-{uuid.uuid4().hex}"
    # A task rather than scattered data: it reaches each worker once, and can be made again if all are lost.
    shared = client.submit(_unpickled_jobs, VERSION, cloudpickle.dumps(jobs), key=f"jobs-{name}")
    capacity = _Capacity(client)
    waiting = deque(_parcels(jobs, cubes, capacity.threads()))
    running: dict[str, Any] = {}
    finished: SimpleQueue[object] = SimpleQueue()
    try:
        while waiting or running:
            while waiting and len(running) < _TASKS_PER_THREAD * capacity.threads():
                key = f"{name}-{waiting[0][0][0]}"
                running[key] = client.submit(
                    _performed, shared, waiting.popleft(), key=key, priority=len(waiting)
                )
                running[key].add_done_callback(lambda _: finished.put(None))
            budget.check()
            awaited = list(running)[:1] if ordered else list(running)
            ready = [key for key in awaited if running[key].done()]
            for key in ready:
                if (result := _result(running[key])) is not None:
                    del running[key]
                    events, stats = result
                    budget.record(stats)
                    yield from events
            if not ready:
                with suppress(Empty):
                    finished.get(timeout=_POLL_SECONDS)
                yield None
    finally:
        if client.status == "running":
            with suppress(OSError):
                client.cancel([*running.values(), shared])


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
                notify("The cluster has no workers. Waiting for one.")
            self._threads, self._asked_at = threads, time.monotonic()
        return max(self._threads, 1)


def _parcels(jobs: Sequence[Job], cubes: Sequence[JobCube], threads: int) -> Iterator[Parcel]:
    nodes = sum(each.cube.weight for each in cubes)
    full = min(_CUBES_PER_TASK * jobs[0].backend.nodes_per_cube, nodes / (32 * threads))
    parcel: Parcel = []
    for index, cube in enumerate(cubes):
        parcel.append((index, cube))
        if sum(each.cube.weight for _, each in parcel) >= full or index == len(cubes) - 1:
            yield parcel
            parcel = []


def _result(future: Any) -> TaskResult | None:
    """Returns the task's result, or None if that was lost with its worker and is being recomputed."""
    try:
        result: TaskResult = future.result(timeout=1)
    except (InputError, GaveUpError, KeyboardInterrupt):
        raise
    except TimeoutError:
        return None
    except BaseException as error:
        cause = f"{type(error).__name__}: {error}"
        raise InternalError(f"a task failed on the cluster, so the search is incomplete: {cause}") from error
    return result


def _unpickled_jobs(version: str, jobs: bytes) -> Any:
    if version != VERSION:
        raise InputError(f"a worker has packsat {VERSION}, but this run needs {version}")
    return pickle.loads(jobs)


def _performed(jobs: Sequence[Job], parcel: Parcel) -> TaskResult:
    budget = _TaskBudget()
    events: list[tuple[int, Report]] = []
    size = 0

    def keep(index: int, report: Report) -> None:
        nonlocal size
        if report.share or report.advance or report.is_last:
            events.append((index, report))
            size += 0 if report.rows is None else report.rows.nbytes
        if size > _MOST_BYTES_PER_TASK:
            raise InputError("this puzzle has too many packings to list on a cluster; list them locally")

    try:
        for index, each in parcel:
            jobs[each.job].perform(each.cube, budget, partial(keep, index))
    except TimeLimitError:  # the client would take this for a result that is still on its way
        raise InternalError("the run was stopped") from None
    return events, budget.stats


class _TaskBudget(Budget):
    """A budget that is spent once its task is cancelled, since Dask cannot stop a running task."""

    def __init__(self) -> None:
        from distributed import get_worker

        super().__init__()
        self._worker = get_worker()
        self._key = self._worker.get_current_task()

    @property
    def is_spent(self) -> bool:
        task = self._worker.state.tasks.get(self._key)
        return task is None or task.state == "cancelled"
