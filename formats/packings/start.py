"""The position that a search starts from, given as a file, as text or as Python data."""

import io
import json
import os
import re
from collections.abc import Mapping
from itertools import islice
from typing import IO, Any

from packsat.formats.text import name_of
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle

Position = Packing | str | Mapping[str, Any] | os.PathLike[str]

_FILE_NAME = re.compile(r".*\w\.(?:txt|csv|jsonl?|grid|code|gz)", re.IGNORECASE)


class _StartText(io.StringIO):
    name = "`start`"  # for messages


def position_of(puzzle: Puzzle, start: Position | IO[bytes]) -> Packing:
    """Returns the one position that a `start` stands for. A text is what a file would hold."""
    if isinstance(start, Packing):
        return start
    from packsat.formats.packings.reading import sound, with_faults  # most searches have no start

    content = _as_json(start, puzzle) if isinstance(start, Mapping) else start
    file = _StartText(content) if isinstance(content, str) else content
    try:
        first, *more = islice(sound(with_faults(puzzle, file, partial=True)), 2)
    except InputError as error:
        if isinstance(start, str) and _FILE_NAME.fullmatch(start):
            raise InputError(f"`start` takes a text for the position itself; give Path({start!r})") from None
        if isinstance(start, Mapping):  # its place would begin with a line of the JSON
            raise InputError(error.cause, "`start`", *error.place[2:]) from None
        raise
    if more:
        raise InputError("it holds several positions, and one is wanted", name_of(file))
    return first


def _as_json(position: Mapping[str, Any], puzzle: Puzzle) -> str:
    """Returns the line for Python data that has the keys of one, or that maps each name to its cells."""
    if "pieces" not in position:
        position = {"pieces": [{"name": name, "cells": cells} for name, cells in position.items()]}
    size = {"size": puzzle.board.size} if puzzle.board else {}
    try:
        return json.dumps(
            {**size, **position}, default=lambda it: it.tolist() if hasattr(it, "tolist") else sorted(it)
        )
    except (TypeError, ValueError):
        raise InputError("a position may hold only texts, numbers and lists of them", "`start`") from None
