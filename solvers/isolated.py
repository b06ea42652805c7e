"""Runs a generator in a fresh interpreter, which can be killed whatever its solver is doing."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Generic, Self, TypeVar, cast

import cloudpickle

from packsat.models.errors import InternalError, TimeLimitError

Value = TypeVar("Value")

_MARK = "PACKSAT_ISOLATED"


def is_isolated() -> bool:
    """Whether this process is such an interpreter, so that it needs no child to be stoppable."""
    return os.environ.get(_MARK) == str(os.getppid())


class Isolated(Generic[Value]):
    """Leaving its `with` block ends the process. What the generator raises, `take` raises."""

    def __init__(self, generator: Callable[[], Iterator[Value]]) -> None:
        request = cloudpickle.dumps(generator)
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": paths, _MARK: str(os.getpid())},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends the child
        )
        self._replies: SimpleQueue[Value | Exception] = SimpleQueue()
        self._talker = Thread(target=self._talk, args=(request,), name="packsat isolated", daemon=True)
        self._talker.start()

    def take(self, seconds: float | None = None) -> Value:
        """The generator's next value, or TimeLimitError if it takes longer."""
        try:
            reply = self._replies.get(timeout=None if seconds is None else min(seconds, 1e8))
        except Empty:
            raise TimeLimitError from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._talker.join()
        with suppress(OSError):
            self._process.__exit__(None, None, None)
        self._process.wait()

    def _talk(self, request: bytes) -> None:
        requests, replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        try:
            requests.write(request)
            requests.flush()
            while True:
                self._replies.put(pickle.load(replies))
        except Exception:
            self._process.kill()
            self._replies.put(InternalError(f"a solver's process died (status {self._process.wait()})"))


def _serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a solver prints must not mix with the replies
    try:
        generator = pickle.load(sys.stdin.buffer)
        Thread(target=_leave_with_the_parent, daemon=True).start()
        for value in generator():
            cloudpickle.dump(value, replies)
            replies.flush()
    except Exception as error:
        cloudpickle.dump(error, replies)
        replies.flush()
    finally:
        os._exit(0)


def _leave_with_the_parent() -> None:
    os.read(0, 1)
    os._exit(0)
