"""Exit codes, and the one place where errors and signals become them."""

import os
import re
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
    LOGGER,
    InputError,
    InternalError,
    NoAssemblyOrderError,
    TimeLimitError,
    UndecidedError,
    notices_to,
)
from packsat.models.words import sentence


class Exit(IntEnum):
    PROVED_NO = 1
    BAD_INPUT = 2
    STOPPED_EARLY = 3
    OUR_FAULT = 4
    INTERRUPTED = 130
    TERMINATED = 143


# Words in backquotes are Python's names for options. These have another name here, or are commands.
_OTHER_NAMES = {
    "start": "--from",
    "client": "--scheduler",
    "cpsat_params": "--cpsat-param",
    "rules": "--rule",
    "catalogue": "list",
}
_SAME_NAMES = (
    "backend bed block board box buildable by checkpoint clearance convert cubes fit format gaps given hint "
    "maximize open pieces problem slack solid solve solver_log spare threads time_limit tunnels unit up_to "
    "look_ahead wall width with_box kerf thickness paper gzip "
    "shuffle untuned grid holes level parts sizes port"
)
# What the user has typed stands in single quotes, and stays as it is.
_OPTION = re.compile(rf"(?<!')`({'|'.join([*_OTHER_NAMES, *_SAME_NAMES.split()])})(?:=([^`]*)|\(([^`]*)\))?`")

_terminated = threading.Event()


def say(message: str) -> None:
    """All but results goes to standard error."""
    print(with_flags(message), file=sys.stderr, flush=True)


def with_flags(message: str) -> str:
    """Returns the message with `up_to=none` as --up-to none, `fit(width=3)` as a command, and so on."""

    def flag(match: re.Match[str]) -> str:
        name, value, arguments = match.groups()
        if arguments is not None:
            words = [with_flags(f"`{it}`") if "=" in it else it.strip('"') for it in arguments.split(", ")]
            return f"'packsat {' '.join([_OTHER_NAMES.get(name, name), *words]).rstrip()}'"
        word = _OTHER_NAMES.get(name, f"--{'no-' if value == 'False' else ''}{name.replace('_', '-')}")
        return word if value in (None, "True", "False") else f"{word} {value}"

    return _OPTION.sub(flag, message)


def leave(code: Exit, message: str) -> NoReturn:
    say(message)
    raise typer.Exit(code)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Returns the command wrapped so that its errors become messages and exit codes."""

    @wraps(command)
    def run(**values: Any) -> None:
        try:
            with notices_to(lambda notice: LOGGER.warning(with_flags(notice))):
                command(**values)
        except (typer.Exit, typer.BadParameter, OutputError):
            raise
        except BrokenPipeError:
            pass  # --output names a pipe, and its reader has seen enough
        except KeyboardInterrupt:
            leave_interrupted()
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
    """Makes SIGTERM unwind a search just as Ctrl-C does."""

    def terminate(*_: object) -> None:
        _terminated.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGTERM, terminate)


def _explained(error: Exception) -> tuple[Exit, str]:
    """Returns the exit code and the message for an error."""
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


def leave_interrupted(so_far: str = "") -> NoReturn:
    """Exits at once. The search must have unwound, but a compile or a solver that cannot stop is left."""
    terminated = _terminated.is_set()
    try:
        say(f"{'Terminated' if terminated else 'Interrupted'}. {so_far}".rstrip())
        sys.stdout.flush()
    finally:
        os._exit(Exit.TERMINATED if terminated else Exit.INTERRUPTED)
