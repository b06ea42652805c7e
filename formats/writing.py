"""The formats that a puzzle can be written in, by the ending of the file's name."""

from collections.abc import Callable
from pathlib import Path

from packsat.formats.burrtools.writer import write_burrtools
from packsat.formats.toml.writer import write_toml
from packsat.models.errors import InputError, nearest
from packsat.models.puzzle import Puzzle

# A writer returns the file, and a phrase for each thing that the file does not keep.
Writer = Callable[[Puzzle], tuple[bytes, list[str]]]

WRITERS: dict[str, Writer] = {".toml": write_toml, ".xmpuzzle": write_burrtools}


def writer_for(path: Path) -> Writer:
    if writer := WRITERS.get(path.suffix.lower()):
        return writer
    guess = nearest(path.suffix, WRITERS)
    advice = f"; did you mean {guess}?" if guess else ""
    raise InputError(f"{path}: the name must end in {' or '.join(WRITERS)}{advice}")
