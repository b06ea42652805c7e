"""A child process that answers requests, and can be killed whatever its solver is doing.

It is a fresh interpreter that never imports the user's script, which therefore needs no `__main__` guard.
The pools of multiprocessing and loky do not serve here: they return a result only when it is complete.

All messages are pickles. The child begins with its process id. The parent then writes to its standard input:
first the function that answers, then the requests. For each request the child writes back any number of
"value", "stats" and "notice" messages, and then "done" or "error".
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from queue import Empty, Queue, SimpleQueue
from threading import Thread
from typing import IO, Any, BinaryIO, Self, cast

import cloudpickle

from packsat.models.budget import Budget
from packsat.models.errors import InternalError, notices_to, notify

Answerer = Callable[[Any, Budget, Callable[[Any], None]], None]

_SECONDS_BETWEEN_CHECKS = 0.05
_MOST_WAITING_MESSAGES = 64  # beyond this the pipe fills up, which holds the child back
_KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, SIGTERM cannot be caught either

_is_child = False


class Child:
    """`answer(request, budget, send)` runs in the process. Leaving the `with` block ends the process."""

    def __init__(self, answer: Answerer) -> None:
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._messages: Queue[tuple[str, Any]] = Queue(_MOST_WAITING_MESSAGES)
        self._unsent = _pickled(answer)
        self._process = _start_interpreter()
        self._interpreter_id = self._process.pid
        self._is_ending = False
        # A read or write on a pipe cannot be given a time limit on every system, so a thread does them.
        self._talker = Thread(target=self._talk, name="packsat child", daemon=True)
        self._talker.start()

    def ask(self, request: object, budget: Budget) -> Iterator[Any]:
        """Yields what the child sends for this request. Its errors are raised, and its stats recorded."""
        self._requests.put(self._unsent + _pickled(request))
        self._unsent = b""
        while True:
            budget.check()
            try:
                kind, content = self._messages.get(timeout=_SECONDS_BETWEEN_CHECKS)
            except Empty:
                continue
            if kind == "done":
                return
            if kind == "error":
                raise content
            if kind == "stats":
                budget.record(content)
            elif kind == "notice":
                notify(content)
            else:
                yield content

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_ending = True
        self._kill()
        self._requests.put(None)
        while self._talker.is_alive():
            with suppress(Empty):
                self._messages.get_nowait()  # the talker may be waiting for room
            self._talker.join(0.001)
        with suppress(OSError):  # a pipe to a dead process gives EPIPE, or on Windows EINVAL
            self._process.__exit__(None, None, None)  # closes the pipes
        self._process.wait()

    def _kill(self) -> None:
        """Kills the interpreter itself. On Windows, a virtual environment's python.exe only launches it."""
        if self._interpreter_id == self._process.pid:
            self._process.kill()
        elif self._process.poll() is None:  # or the id may be another process's by now
            with suppress(OSError):
                os.kill(self._interpreter_id, _KILL)

    def _talk(self) -> None:
        requests, replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        try:
            self._interpreter_id = pickle.load(replies)
            # An interpreter whose id came too late for the kill gets no work, and ends with its input.
            while not self._is_ending and (request := self._requests.get()) is not None:
                requests.write(request)
                requests.flush()
                kind = ""
                while kind not in ("done", "error"):
                    kind, content = pickle.load(replies)
                    self._messages.put((kind, content))
        except Exception:
            self._kill()
            died = f"a worker process died (status {self._process.wait()}), so the search is incomplete"
            self._messages.put(("error", InternalError(died)))


def _start_interpreter() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL if sys.__stderr__ is None else None,  # as under pythonw.exe, or 2>&-
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        # Ctrl-C is for the parent, which then ends its children. Windows has groups instead of sessions.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def is_child() -> bool:
    """Returns whether this process is a `Child`, which can be killed and so needs no child of its own."""
    return _is_child


def serve() -> None:
    """Runs the child. Its main thread only reads, so that it notices when the parent is gone."""
    global _is_child
    _is_child = True
    requests: SimpleQueue[Any] = SimpleQueue()
    from_parent, replies = _take_over_pipes()
    replies.write(_pickled(os.getpid()))
    replies.flush()
    Thread(target=_answer_all, args=(requests, replies), daemon=True).start()
    try:
        while True:
            requests.put(pickle.load(from_parent))
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)


def _take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, loading a library can hang for as long as another thread waits for the standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # what a solver prints must not mix with the messages
    return pipes


def _answer_all(requests: SimpleQueue[Any], replies: BinaryIO) -> None:
    def write(kind: str, content: object = None) -> None:
        replies.write(_pickled((kind, content)))
        replies.flush()

    class RelayingBudget(Budget):
        def record(self, amounts: Mapping[str, float]) -> None:
            write("stats", amounts)

    try:
        answer: Answerer = requests.get()
        while True:
            request = requests.get()
            try:
                with notices_to(partial(write, "notice")):
                    answer(request, RelayingBudget(), partial(write, "value"))
                write("done")
            except Exception as error:
                write("error", error)
    finally:
        os._exit(1)


def _pickled(content: object) -> bytes:
    """Returns a pickle by cloudpickle, which can also send a function of the user's script or notebook."""
    pickled: bytes = cloudpickle.dumps(content)
    return pickled
