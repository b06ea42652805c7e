"""Parses TOML within limits, into sections whose keys are checked and may be in any letter case."""

import re
import tomllib
from collections.abc import Callable, Collection
from itertools import accumulate
from typing import TypeVar

from packsat.models import limits
from packsat.models.errors import InputError, shown, unknown, within

Value = TypeVar("Value")
Default = TypeVar("Default")

SHAPE_KEYS = ("box", "picture", "cells", "shape")
_PIECE_RULES = ("name", "colours", "count", "turn", "at", "distinct", "group")
KEYS = {
    "the top of the file": ("title", "grid", "rules", "board", "pieces"),
    "[board]": (*SHAPE_KEYS, "layers", "colours", "labels", "optional", "gaps", "fits", "opening"),
    "[[pieces]]": (*SHAPE_KEYS, "set", "letters", "layers", "without", *_PIECE_RULES),
}
_SPELLINGS = {"colors": "colours", "rule": "rules"}

# A string that is never closed runs to the end, so that nothing is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^\\"]++|\\.|"(?!""))*+"{0,5}|"(?:[^\\"\n]++|\\.)*+"?'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?|#[^\n]*+""",
    re.DOTALL,
)
_PICTURE_KEY = re.compile(r"""(picture|letters|colou?rs|labels)["']?\s*=\s*$""", re.IGNORECASE)
MOST_KEYS = 10 * limits.PIECES
_HEADER = re.compile(r"^[ \t]*+\[[^\n,]*+$", re.MULTILINE)
_LONG_WORD = re.compile(r"\b\w{101}")
_SLIPS = {
    "[\u2018\u2019\u201c\u201d]": 'use straight quotes (")',
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*(\d+\s*[xX×]|[^\W\d])": "put text in quotes",
    r"(?i)^\s*\[pieces\]\s*$": "begin each piece with [[pieces]]",
}
_DEEP_KEY = re.compile(rf"(?:\.[\w \t-]*+){{{limits.NESTING}}}")


class Section:
    """The keys of one section, which is one of `KEYS`. A key whose value is None counts as absent."""

    def __init__(self, content: object, heading: str) -> None:
        if not isinstance(content, dict):
            raise InputError(f"expected a {heading} section, not {shown(content)}")
        self._values: dict[str, object] = {}
        for written, value in content.items():
            key = _known_key(written, heading)
            if value is None:
                continue
            if key in self._values:
                raise InputError(f"{key!r} is given twice")
            self._values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __getitem__(self, key: str) -> object:
        return self._values[key]

    def read(self, key: str, reader: Callable[[object], Value]) -> Value:
        """Returns what the reader makes of the key's value. An error names the key."""
        with within(key):
            return reader(self._values[key])

    def get(self, key: str, reader: Callable[[object], Value], default: Default) -> Value | Default:
        return self.read(key, reader) if key in self else default

    def one_of(self, keys: Collection[str]) -> str:
        """Returns the one of these keys that is given. It is an error if none or several are."""
        given = [key for key in keys if key in self]
        if not given:
            raise InputError(f"needs one of {', '.join(keys)}")
        if len(given) > 1:
            raise InputError(f"has both {given[0]!r} and {given[1]!r}; keep one")
        return given[0]

    def refuse(self, keys: Collection[str], reason: str) -> None:
        for key in keys:
            if key in self:
                raise InputError(f"{key!r} {reason}")


def parse_toml(text: str) -> dict[str, object]:
    require_readable(text)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        # Before Python 3.14, only the error's text has its line.
        fault, _, place = str(error)[:200].removesuffix(")").partition(" (at ")
        raise InputError(f"not valid TOML: {fault}{_hint(text, error)}", *filter(None, [place])) from None


def require_readable(text: str) -> None:
    """Refuses text that would take the parser too much time or memory."""
    bare = _STRING_OR_COMMENT.sub("", text)
    keys = bare.count("=") + bare.count(".") + len(_HEADER.findall(bare))
    limits.require_within(keys, MOST_KEYS, "keys")
    limits.require_within(bare.count(","), limits.CELLS, "values in lists")
    if _LONG_WORD.search(bare):  # a long number takes quadratic time
        raise limits.TooLargeError("too large: a number or a key has more than 100 characters")
    if _DEEP_KEY.search(bare):  # a long dotted key takes quadratic memory
        raise limits.TooLargeError(f"too large: a key is nested more than {limits.NESTING} levels deep")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.sub(r"[^][{}]+", "", bare))
    for depth in depths:  # the parser recurses into brackets
        limits.require_within(depth, limits.NESTING, "levels of nesting")


def require_known_indents(text: str) -> None:
    """Refuses a picture that begins on the line of its quotes, and goes on in indented rows.

    Only the file's text shows this, since the parser drops a line end after the quotes.
    """
    for string in _STRING_OR_COMMENT.finditer(text):
        start = string.start()
        if not string[0].startswith(('"""', "'''")):
            continue
        first, *others = string[0][3:-3].split("\n")
        indents = [row[0].isspace() for row in others if row.strip()]
        key = _PICTURE_KEY.search(text[max(start - 40, 0) : start])
        if key and first.strip(" \t\\") and indents and all(indents):
            line = text.count("\n", 0, start) + 1
            raise InputError(
                "it can be read in two ways: the spaces before the later rows may be "
                "indentation or a part of the picture; begin it on the line after the quotes",
                f"line {line}",
                key[1],
            )


def without_strings(text: str) -> str:
    """Returns the text with its strings emptied, so that a # in it always begins a comment."""
    return _STRING_OR_COMMENT.sub(lambda found: found[0] if found[0].startswith("#") else '""', text)


def plain_key(written: object) -> str:
    """Returns the key as `KEYS` would spell it."""
    if not isinstance(written, str):
        raise InputError(f"a key must be text, not {shown(written)}")
    key = written.strip().casefold()
    return _SPELLINGS.get(key, key)


def _known_key(written: str, heading: str) -> str:
    key = plain_key(written)
    if key in KEYS[heading]:
        return key
    if homes := [home for home, keys in KEYS.items() if key in keys]:
        raise InputError(f"{key!r} belongs in {' or '.join(homes)}, not in {heading}")
    raise unknown("key", written, KEYS[heading])


def _hint(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Returns advice on the line at which the parser stopped, or "" if it has no common slip."""
    place = re.search(r"\(at line (\d+), column \d+\)$", str(error))  # before 3.14, only its text has this
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    return next((f"; {advice}" for slip, advice in _SLIPS.items() if re.search(slip, line)), "")
