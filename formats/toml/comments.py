"""Carries a file's comments over to the file that is written in its place. The parser drops them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from packsat.formats.toml.tables import plain_key, without_strings
from packsat.formats.toml.writer import SECOND_LAYER_COMMENT

Comments = dict[str, list[str]]  # those of one section, by the key that they go with, or "" for its header

TOP, BOARD = "top", "board"  # the entries of pieces go by their numbers, from 0

_HEADER = re.compile(r"\s*\[+\s*(board|pieces)\s*\]", re.IGNORECASE)
_KEY = re.compile(r"\s*(\w+)\s*=")


def comments_in(text: str) -> defaultdict[str | int, Comments]:
    """Returns the comments of each section. A comment goes with its own line, or else with the next."""
    found: defaultdict[str | int, Comments] = defaultdict(dict)
    section: str | int = TOP
    key, entries, waiting = "", 0, list[str]()
    for line in without_strings(text).split("\n"):
        code, mark, words = line.partition("#")
        if mark and mark + words != SECOND_LAYER_COMMENT:
            waiting.append(mark + words.rstrip())
        if header := _HEADER.match(code):
            is_board = header[1].lower() == BOARD
            section, key, entries = (BOARD, "", entries) if is_board else (entries, "", entries + 1)
        elif start := _KEY.match(code):
            key = plain_key(start[1])
        if waiting and code.strip():
            found[section].setdefault(key, []).extend(waiting)
            waiting = []
    if waiting:
        found[section].setdefault(key, []).extend(waiting)
    return found


def commented(lines: Iterable[str], comments: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Yields a section's lines, each below its comments. Those of a key that has gone come first."""
    keyed = [(found[1] if (found := _KEY.match(line)) else None, line) for line in lines]
    keys = {key for key, _ in keyed}
    yield from _as_comments(each for key, texts in comments.items() if key not in keys for each in texts)
    for key, line in keyed:
        yield from _as_comments(comments.get(key, ()) if key else ())
        yield line


def _as_comments(texts: Iterable[str]) -> Iterator[str]:
    return (f"#{line.removeprefix('#')}" for text in texts for line in text.splitlines())
