"""The parts of a refusal: its place, the value at fault and a better spelling."""

import logging
import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

from packsat.models.errors import InputError

notices = logging.getLogger("packsat")

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 50
_BRIEF.maxlevel = 2


@contextmanager
def within(place: str) -> Iterator[None]:
    """Puts the place in front of any refusal from the block."""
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
    spellings = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(word[:100].casefold(), spellings, n=1, cutoff=cutoff)
    return spellings[close[0]] if close else None


def unknown(what: str, word: str, choices: Iterable[str]) -> InputError:
    names = list(choices)
    if guess := nearest(word, names):
        return InputError(f"unknown {what} {shown(word)}; did you mean {guess!r}?")
    listed = ", ".join(names[:50]) + (", ..." if len(names) > 50 else "")
    return InputError(f"unknown {what} {shown(word)}; choose from {listed}")
