"""Getting a puzzle from a file, the catalogue, text or Python data, and writing it to a file."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from packsat.arguments import checked
from packsat.formats.boards import Block
from packsat.formats.files import require_apart, require_writable, write_atomically
from packsat.formats.loading import Name, Source, puzzle_from, puzzle_in
from packsat.formats.named.puzzles import Entry, catalogue_entries, puzzle_text
from packsat.formats.named.sets import set_names, set_size
from packsat.formats.toml.writer import write_toml
from packsat.models.errors import InputError, nearest, within
from packsat.models.puzzle import Puzzle
from packsat.models.rules import NamedRule, require_no_rules


@checked
def load(
    source: Source | None = None,
    *,
    pieces: Name | None = None,
    box: str | Sequence[int] | None = None,
    board: Name | None = None,
    gaps: int | bool | None = None,
    block: Sequence[Block] = (),
    problem: int | None = None,
    spare: bool = False,
    rules: Iterable[str | Callable[[Any], object]] = (),
) -> Puzzle:
    """Returns the puzzle in a file, else the one of that name in the catalogue; "-" is standard input.
    A mapping is read as a TOML file with those keys.

    `pieces` (a set, some of its members as in "pentominoes:F,I,L", or a file) replaces its pieces, and `box`
    or `board` its board. A `board` is a file, or a shape such as "hexagon 4" on the grid of the pieces.
    `gaps` lets cells stay empty: True for any, or a limit. `spare` lets any piece be left over.
    `block` takes cells out: by label, by coordinates, or like "B4" on a board without labels.
    `problem` picks from a BurrTools file, counting from 1.
    `rules` are added to its own. Each is a text such as "touch F X", or a function that yields constraints.

    >>> len(load(pieces="pentominoes", box="6x10").pieces)
    12
    >>> len(load("a-puzzle-a-day", block="Oct 6").board.cells)
    41
    >>> load({"board": {"box": (2, 2)}, "pieces": [{"cells": {(0, 0), (0, 1)}, "count": 2}]}).pieces[0].cells
    ((0, 0, 0), (0, 1, 0))
    """
    replaces_nothing = all(option is None for option in (pieces, box, board, gaps, problem))
    if isinstance(source, Puzzle) and replaces_nothing and not (block or spare or rules):
        return source
    return puzzle_from(source, pieces, box, board, gaps, block, problem, bool(spare), rules)


@checked
def loads(text: str | bytes, *, problem: int | None = None) -> Puzzle:
    """Returns the puzzle that a file with this content would hold.

    >>> [piece.name for piece in loads("2 2  2 3  4 2").pieces]
    ['2x2', '2x3', '4x2']
    """
    return puzzle_in(text, problem)


def catalogue() -> list[Entry]:
    """Returns the puzzles that `load` knows by name, with their known counts."""
    return catalogue_entries()


def from_catalogue(name: str) -> Puzzle:
    """Returns the built-in puzzle, even if a file has that name."""
    return loads(puzzle_text(name))


def piece_sets() -> dict[str, int]:
    """Returns the number of pieces in each named set."""
    return {name: set_size(name) for name in set_names()}


@checked
def convert(source: Source, output: str | os.PathLike[str]) -> list[str]:
    """Writes a .toml or an .xmpuzzle file, and returns a phrase for each thing that it does not keep."""
    path = Path(output)
    writer = writer_for(path)
    require_apart([path], [source])
    require_writable(path)
    puzzle = load(source)
    with within(str(path)):
        content, losses = writer(puzzle)
    write_atomically(path, content)
    return losses


def writer_for(path: Path) -> Callable[[Puzzle], tuple[bytes, list[str]]]:
    """Returns the writer of puzzles that the ending of the name asks for."""
    from packsat.formats.burrtools.writer import write_burrtools

    writers = {".toml": write_toml, ".xmpuzzle": write_burrtools}
    if (writer := writers.get(path.suffix.lower())) is None:
        guess = nearest(path.suffix, writers)
        advice = f"; did you mean {guess}?" if guess else ""
        raise InputError(f"the name must end in {' or '.join(writers)}{advice}", path)
    return writer


@checked
def dumps(puzzle: Source) -> str:
    """Returns the puzzle as TOML, which `loads` reads back.

    >>> loads(dumps("soma")) == load("soma")
    True
    """
    loaded = load(puzzle)
    require_no_rules([rule for rule in loaded.rules if not isinstance(rule, NamedRule)], "TOML")
    return write_toml(loaded)[0].decode()
