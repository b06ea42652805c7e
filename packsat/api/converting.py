"""Writing a puzzle in another format."""

import os
from pathlib import Path

from packsat.api.files import require_writable, write_atomically
from packsat.api.loading import Source, load
from packsat.formats.messages import nearest, within
from packsat.formats.toml_writer import write_toml
from packsat.formats.writing import WRITERS, Writer
from packsat.models.errors import InputError


def convert(source: Source, output: str | os.PathLike[str]) -> list[str]:
    """Writes a .toml or an .xmpuzzle file, and returns a phrase for each thing that it does not keep."""
    path = Path(output)
    writer = _writer_for(path)
    require_writable(path)
    puzzle = load(source)
    with within(str(path)):
        content, losses = writer(puzzle)
    write_atomically(path, content)
    return losses


def dumps(source: Source) -> str:
    """The puzzle as TOML, which `loads` reads back."""
    return write_toml(load(source))[0].decode()


def _writer_for(path: Path) -> Writer:
    if writer := WRITERS.get(path.suffix.lower()):
        return writer
    guess = nearest(path.suffix, WRITERS)
    advice = f"; did you mean {guess}?" if guess else ""
    raise InputError(f"{path}: the name must end in {' or '.join(WRITERS)}{advice}")
