"""Exit codes, and the one place where errors and signals become them."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from enum import IntEnum
from functools import wraps
from typing import Any, NoReturn

import typer

from packsat.cli.streams import OutputError, guarded_streams
from packsat.models.budget import SOLVER_THREAD
from packsat.models.errors import (
    InputError,
    InternalError,
    NoAssemblyOrderError,
    TimeLimitError,
    UndecidedError,
)


class Exit(IntEnum):
    PROVED_NO = 1
    BAD_INPUT = 2
    STOPPED_EARLY = 3
    OUR_FAULT = 4
    INTERRUPTED = 130
    TERMINATED = 143


class Terminated(KeyboardInterrupt):
    """SIGTERM, which unwinds a search just as Ctrl-C does."""


def say(message: str) -> None:
    """All but results goes to standard error."""
    print(message, file=sys.stderr, flush=True)


def leave(code: Exit, message: str) -> NoReturn:
    say(message)
    raise typer.Exit(code)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**values: Any) -> None:
        try:
            command(**values)
        except (typer.Exit, typer.BadParameter, OutputError):
            raise
        except BrokenPipeError:
            pass  # --output names a pipe, and its reader has seen enough
        except KeyboardInterrupt as interrupt:
            _leave_at_once(interrupt)
        except Exception as error:
            leave(*_explained(error))

    return run


def run_to_the_end(program: Callable[[], object]) -> None:
    """Unlike `guarded`, this also covers the help, usage errors and the last flush."""
    try:
        with guarded_streams():
            program()
    except OutputError as error:
        with guarded_streams():
            say(f"Error: standard output cannot be written: {error}")
        sys.exit(Exit.BAD_INPUT)
    except SystemExit as ending:
        if any(thread.name == SOLVER_THREAD for thread in threading.enumerate()):
            os._exit(int(ending.code or 0))  # all is written, and a normal exit would wait for that solver
        raise


def raise_on_sigterm() -> None:
    def terminate(*_: object) -> None:
        raise Terminated

    signal.signal(signal.SIGTERM, terminate)


def _explained(error: Exception) -> tuple[Exit, str]:
    match error:
        case InputError():
            return Exit.BAD_INPUT, f"Error: {error}"
        case NoAssemblyOrderError():
            return Exit.PROVED_NO, sentence(str(error))
        case UndecidedError():
            return Exit.STOPPED_EARLY, f"The answer is not known: {error}."
        case TimeLimitError():
            return Exit.STOPPED_EARLY, f"Stopped early: {error}."
        case InternalError():
            return Exit.OUR_FAULT, f"packsat failed: {error}"
        case OSError(errno=int()):
            return Exit.BAD_INPUT, f"Error: {error.filename or 'the output'}: {error.strerror}"
    return Exit.OUR_FAULT, f"{traceback.format_exc()}packsat failed. This is a fault in the program."


def _leave_at_once(interrupt: KeyboardInterrupt) -> NoReturn:
    """The search has unwound. A normal exit would still wait for a compile or a solver that cannot stop."""
    terminated = isinstance(interrupt, Terminated)
    try:
        say(" ".join(["Terminated." if terminated else "Interrupted.", *getattr(interrupt, "__notes__", [])]))
        sys.stdout.flush()
    finally:
        os._exit(Exit.TERMINATED if terminated else Exit.INTERRUPTED)
