"""What packsat tells the user: the errors that it raises on purpose, their wording, and notices."""

import logging
import reprlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType

notices = logging.getLogger("packsat")  # for warnings that do not stop the work

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 50
_BRIEF.maxlevel = 2


class InputError(ValueError):
    """A file, name or option cannot be used. The message names the place and the cause."""


class ArgumentError(InputError, TypeError, AttributeError):
    """An argument has the wrong type or an unknown name. It is also what Python would raise for that."""


class TimeLimitError(TimeoutError):
    """The time limit ended a search before it was complete."""

    def __init__(self, message: str = "the time limit was reached before the search was complete") -> None:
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


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts the place, such as "line 3", before the message of any InputError from the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python will not write out thousands of digits
        return "a huge number"


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The choice that a mistyped word most likely stands for."""
    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word[:100].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def unknown(what: str, word: object, choices: Iterable[str]) -> InputError:
    """The error for a word that is none of the choices."""
    names = list(choices)
    guess = nearest(str(word), names)
    hint = f"did you mean {guess!r}? " if guess else ""
    listed = ", ".join(names[:50]) + (", ..." if len(names) > 50 else "")
    return InputError(f"unknown {what} {shown(word)}; {hint}choose from {listed}")


def require_choice(what: str, name: object, choices: Collection[str]) -> None:
    if not isinstance(name, str) or name not in choices:
        raise unknown(what, name, choices)


def warn_of_idle(option: str, reason: str) -> None:
    """An option that does not apply is never passed over in silence."""
    notices.warning("%s has no effect: %s.", option, reason)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the extra '{extra}': run pip install \".[{extra}]\" in packsat's folder"
        ) from error
