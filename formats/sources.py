"""Finds what a name stands for: standard input, a file, a puzzle of the catalogue or a set."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from packsat.formats.draft import Draft
from packsat.formats.named.puzzles import puzzle_names, puzzle_text
from packsat.formats.named.sets import find_set, set_names
from packsat.formats.values import folded
from packsat.models import limits
from packsat.models.errors import InputError, nearest

Reader = Callable[[bytes | str], Draft]


def read_source(name: str, reader: Reader) -> Draft:
    if (content := _file_content(name)) is not None:
        return reader(content)
    if folded(name) in puzzle_names():
        return reader(puzzle_text(folded(name)))
    if folded(name) in set_names():
        return Draft(find_set(name))
    if Path(name).is_dir():
        raise InputError("it is a folder, not a file")
    guess = nearest(name, [*set_names(), *puzzle_names(), *_files_beside(Path(name))], cutoff=0.75)
    advice = f"did you mean {guess!r}?" if guess else "'packsat list' shows the names"
    raise InputError(f"no such file, and no puzzle or set of that name; {advice}")


def _file_content(name: str) -> bytes | None:
    """One byte more than the limit is enough to refuse a file that never ends."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for an unknown user)
        if path.is_dir():
            return None
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _files_beside(path: Path) -> list[str]:
    with suppress(OSError, ValueError):
        return [
            str(other) for other in path.parent.iterdir() if other.name[:1].lower() == path.name[:1].lower()
        ]
    return []
