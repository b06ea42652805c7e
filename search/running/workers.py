"""Where a unit is performed: in the calling thread, or in a child process that the thread owns."""

import pickle
from collections.abc import Sequence
from typing import Protocol

import cloudpickle

from packsat.models.errors import InternalError
from packsat.search.running.job import Job, Report, Reports, Unit
from packsat.search.running.process import Child


class Worker(Protocol):
    def perform(self, unit: Unit) -> Reports: ...

    def abort(self) -> None:
        """Called from another thread, to make `perform` return soon."""

    def close(self) -> None: ...


class ThreadWorker:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs = jobs

    def perform(self, unit: Unit) -> Reports:
        return self._jobs[unit.job].perform(unit.cube)

    def abort(self) -> None:
        """Back ends report often enough by themselves."""

    def close(self) -> None:
        pass


class ProcessWorker:
    """Its child gets the jobs once, by cloudpickle, and streams its reports back."""

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs: Sequence[Job] | None = jobs
        self._child = Child("packsat.search.running.child")

    def perform(self, unit: Unit) -> Reports:
        try:
            self._child.send(cloudpickle.dumps((self._jobs, unit)))
            self._jobs = None
            while isinstance(reply := self._child.receive(), Report):
                yield reply
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            raise InternalError(
                f"a worker process died (status {self._child.kill()}), so the search is incomplete"
            ) from error
        if reply is not None:
            raise reply

    def abort(self) -> None:
        self._child.kill()

    def close(self) -> None:
        self._child.close()
