"""One message for a name that is not among the choices."""

from collections.abc import Collection
from difflib import get_close_matches

from packsat.models.errors import InputError


def require_choice(what: str, name: object, choices: Collection[str]) -> None:
    if name not in list(choices):
        close = get_close_matches(str(name).lower(), choices, n=1)
        hint = f"did you mean {close[0]!r}? " if close else ""
        raise InputError(f"unknown {what} {name!r}: {hint}choose from {', '.join(choices)}")
