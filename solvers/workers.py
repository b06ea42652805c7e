"""Where a unit is performed: in the calling thread, or in a child process that the thread owns."""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Protocol, cast

from packsat.models.errors import InternalError
from packsat.solvers.job import Job, Report, Reports, Unit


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
    """A fresh interpreter that gets the jobs once, by cloudpickle, and streams its reports back.

    It never imports the user's script, which therefore needs no `__main__` guard. The pools of
    multiprocessing and loky do not serve here, as they return a result only when it is complete.
    """

    def __init__(self, jobs: Sequence[Job]) -> None:
        self._jobs: Sequence[Job] | None = jobs
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "packsat.solvers.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its children
        )
        self._requests, self._replies = (
            cast(IO[bytes], self._process.stdin),
            cast(IO[bytes], self._process.stdout),
        )

    def perform(self, unit: Unit) -> Reports:
        import cloudpickle

        try:
            cloudpickle.dump((self._jobs, unit), self._requests)
            self._requests.flush()
            self._jobs = None
            while isinstance(reply := pickle.load(self._replies), Report):
                yield reply
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self._process.kill()
            raise InternalError(
                f"a worker process died (status {self._process.wait()}), so the search is incomplete"
            ) from error
        if reply is not None:
            raise reply

    def abort(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()
