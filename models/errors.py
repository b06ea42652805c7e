"""What packsat tells the user: the errors that it raises on purpose, their wording, and notices.

A message names an option as Python does, in backquotes: `gaps`, `up_to=none`, `tunnels=False` or `hint()`.
The command line shows these as its own flags and commands.
"""

import logging
import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from importlib import import_module
from threading import Timer
from types import ModuleType

LOGGER = logging.getLogger("packsat")

_listener: ContextVar[Callable[[str], object]] = ContextVar("listener", default=LOGGER.warning)

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 50
_BRIEF.maxlevel = 2


class InputError(ValueError):
    """A file, name or option cannot be used. `place` leads to the fault, as in ("tray.toml", "line 3")."""

    def __init__(self, cause: str, *place: object) -> None:
        self.cause, self.place = cause, tuple(map(str, place))
        super().__init__(cause, *self.place)

    def __str__(self) -> str:
        return ": ".join([*self.place, self.cause])


class TimeLimitError(TimeoutError):
    """A search was stopped before it was complete, by its time limit unless the message says otherwise."""

    def __init__(self, message: str = "the time limit was reached") -> None:
        super().__init__(message)


class UndecidedError(TimeLimitError):
    """The search for slides reached a bound on its memory. Like a time limit, that proves nothing."""

    def __init__(self, packings: int) -> None:
        self.packings = packings
        subject = "1 packing has" if packings == 1 else f"{packings} packings have"
        super().__init__(f"{subject} more states or pieces than the search for slides can hold")

    def __reduce__(self) -> tuple[type, tuple[int]]:
        return UndecidedError, (self.packings,)


class InternalError(RuntimeError):
    """packsat caught itself in a fault, such as a packing that fails the verifier."""


class NoAssemblyOrderError(Exception):
    """A packing cannot be built, and so has no steps. The message says what was tried."""


def interrupt_with(best: object) -> KeyboardInterrupt:
    """Returns what to raise after Ctrl-C, which must end a program. The result so far is its `best`."""
    interrupt = KeyboardInterrupt()
    vars(interrupt)["best"] = best
    return interrupt


@contextmanager
def within(place: str) -> Iterator[None]:
    """Adds the place, such as "line 3", to any InputError from the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.cause, place, *error.place) from None


def shown(value: object) -> str:
    """Returns a user's value as text that is short enough for a message."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python will not write out thousands of digits
        return "a huge number"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """Returns the choice that a mistyped word most likely stands for, or None if none is close."""
    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word[:100].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def unknown(what: str, word: object, choices: Iterable[str]) -> InputError:
    """Returns the error for a word that is none of the choices."""
    names = list(choices)
    guess = nearest(str(word), names)
    hint = f"did you mean {guess!r}? " if guess else ""
    listed = ", ".join(names[:50]) + (", ..." if len(names) > 50 else "")
    return InputError(f"unknown {what} {shown(word)}; {hint}choose from {listed}")


def require_choice(what: str, name: object, choices: Collection[str]) -> None:
    if not isinstance(name, str) or name not in choices:
        raise unknown(what, name, choices)


def notify(notice: str) -> None:
    """Tells the user of something that does not stop the work."""
    _listener.get()(notice)


@contextmanager
def notices_to(listener: Callable[[str], object]) -> Iterator[None]:
    """Passes the notices of the calls in this block to the listener, in place of the logger "packsat".

    Other threads' calls keep their own notices. The listener may be called from a search's worker thread.

    >>> import packsat
    >>> with packsat.notices_to(print):
    ...     result = packsat.solve("soma", up_to="none")
    `up_to=none` has no effect: only one packing is sought.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def notice_after(seconds: float, notice: str) -> Iterator[None]:
    """Gives the notice only if the block lasts so long."""
    timer = Timer(seconds, _listener.get(), [notice])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def warn_of_idle(option: str, reason: str) -> None:
    """Tells the user that an option has no effect, and why."""
    notify(f"{option} has no effect: {reason}.")


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Returns the module, or raises an InputError that says which extra to install."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the extra '{extra}': run pip install \".[{extra}]\" in packsat's folder"
        ) from error
