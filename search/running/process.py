"""Both ends of a child process that talks in pickles.

It is a fresh interpreter that never imports the user's script, which therefore needs no `__main__` guard.
The pools of multiprocessing and loky do not serve here: they return a result only when it is complete.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, cast

import cloudpickle

_PARENT = "PACKSAT_PARENT"


class Child:
    """Runs the function `serve` of a module."""

    def __init__(self, module: str) -> None:
        paths = os.pathsep.join(map(os.path.abspath, sys.path))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {module} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": paths, _PARENT: str(os.getpid())},
            start_new_session=True,  # Ctrl-C is for the parent, which then ends its children
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def send(self, request: bytes) -> None:
        self._requests.write(request)
        self._requests.flush()

    def receive(self) -> Any:
        return pickle.load(self._replies)

    def kill(self) -> int:
        """Returns its exit status."""
        self._process.kill()
        return self._process.wait()

    def close(self) -> None:
        self.kill()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


def is_child() -> bool:
    """Whether this process is one, so that it needs no child of its own to be stoppable."""
    return os.environ.get(_PARENT) == str(os.getppid())


def replier() -> Callable[[object], None]:
    """In the child: takes standard output for the replies, so that a solver's prints do not mix with them."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(message: object) -> None:
        cloudpickle.dump(message, replies)
        replies.flush()

    return reply
