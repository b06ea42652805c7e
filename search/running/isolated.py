"""Runs a generator in a child process, which can be killed whatever its solver is doing."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Generic, Self, TypeVar

import cloudpickle

from packsat.models.errors import InternalError, TimeLimitError
from packsat.search.running.process import Child, replier

Value = TypeVar("Value")


class Isolated(Generic[Value]):
    """Leaving its `with` block ends the process. What the generator raises, `take` raises."""

    def __init__(self, generator: Callable[[], Iterator[Value]]) -> None:
        request = cloudpickle.dumps(generator)
        self._child = Child(__name__)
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
        self._child.kill()
        self._talker.join()
        self._child.close()

    def _talk(self, request: bytes) -> None:
        try:
            self._child.send(request)
            while True:
                self._replies.put(self._child.receive())
        except Exception:
            self._replies.put(InternalError(f"a solver's process died (status {self._child.kill()})"))


def serve() -> None:
    reply = replier()
    try:
        generator = pickle.load(sys.stdin.buffer)
        Thread(target=_leave_with_the_parent, daemon=True).start()
        for value in generator():
            reply(value)
    except Exception as error:
        reply(error)
    finally:
        os._exit(0)


def _leave_with_the_parent() -> None:
    os.read(0, 1)
    os._exit(0)
