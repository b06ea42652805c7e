"""Standard streams that are closed, full or unable to encode a character.

Trouble with a message must not cost the result, and a reader who leaves must not change the exit code.
"""

import errno
import io
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, TextIO, cast


class OutputError(Exception):
    """Standard output cannot be written. The message is the system's reason."""


class _Guarded:
    """Stands in for a text stream or its buffer, and hands the errors of writing to `on_error`."""

    def __init__(self, stream: IO[Any], on_error: Callable[[OSError], None]) -> None:
        self._stream, self._on_error = stream, on_error

    def __getattr__(self, name: str) -> object:
        value = getattr(self._stream, name)
        return _Guarded(value, self._on_error) if name == "buffer" else value

    def write(self, content: str | bytes) -> int:
        self._attempt(self._stream.write, content)
        return len(content)

    def writelines(self, lines: Iterable[str | bytes]) -> None:
        for line in lines:
            self.write(line)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except OSError as error:
            self._on_error(error)


class _Results(_Guarded):
    def __init__(self, stream: TextIO) -> None:
        super().__init__(stream, self._fail)
        self.reader_has_left = False

    def _fail(self, error: OSError) -> None:
        is_pipe = stat.S_ISFIFO(os.fstat(self._stream.fileno()).st_mode)
        # Windows reports a closed pipe as an invalid argument.
        if not (isinstance(error, BrokenPipeError) or (is_pipe and error.errno == errno.EINVAL)):
            raise OutputError(error.strerror) from error
        self.reader_has_left = True


def reader_has_left() -> bool:
    """Returns whether standard output is a pipe that nobody reads any more, so that a long list can stop."""
    return isinstance(sys.stdout, _Results) and sys.stdout.reader_has_left


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Within it, messages that cannot be written are dropped, and such results raise OutputError."""
    _open_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    results, messages = _Results(sys.stdout), _Guarded(sys.stderr, lambda _: None)
    try:
        with redirect_stdout(cast(TextIO, results)), redirect_stderr(cast(TextIO, messages)):
            yield
    finally:
        try:
            results.flush()
        finally:
            _drop_what_is_stuck(sys.stdout)
            _drop_what_is_stuck(sys.stderr)


def _open_closed_streams() -> None:
    """Otherwise the next file to be opened gets a stream's descriptor, and with it what a solver prints.

    Standard output is opened only for reading, so that writing a result still fails.
    """
    for name, mode, access in (
        ("stdin", "r", os.O_RDONLY),
        ("stdout", "w", os.O_RDONLY),
        ("stderr", "w", os.O_WRONLY),
    ):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, access)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, mode, errors="backslashreplace", closefd=False))


def _drop_what_is_stuck(stream: TextIO) -> None:
    """Otherwise Python tries again as it ends, and replaces the exit code by 120."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
