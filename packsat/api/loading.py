"""Getting a puzzle from a file, the catalogue, standard input or text."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from packsat.formats.catalogue import Entry, entries, puzzle_names, puzzle_text
from packsat.formats.draft import Draft
from packsat.formats.messages import within
from packsat.formats.reading import read_puzzle
from packsat.formats.sets import find_set, set_names
from packsat.formats.toml_shapes import box_outline
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.puzzle import Puzzle

__all__ = ["Entry", "Source", "catalogue", "load", "loads", "piece_sets"]

Source = str | os.PathLike[str] | Puzzle


def load(
    source: Source | None = None, *, pieces: str | None = None, box: str | Sequence[int] | None = None
) -> Puzzle:
    """The puzzle in a file, else the one of that name in the catalogue; "-" is standard input."""
    if isinstance(source, Puzzle):
        return source
    name = os.fspath(source or pieces or "-")
    with within(name):
        if pieces:
            draft = Draft(find_set(pieces))
        elif name == "-":
            draft = read_puzzle(sys.stdin.buffer.read())
        elif Path(name).is_file():
            draft = read_puzzle(Path(name).read_bytes())
        elif name in puzzle_names():
            draft = read_puzzle(puzzle_text(name))
        else:
            raise InputError("no such file, and no puzzle of that name in the catalogue")
        if box:
            outline = box_outline(box)
            draft = replace(draft, board=Board(outline.shape, outline.flat))
        return draft.finish()


def loads(text: str | bytes) -> Puzzle:
    """The puzzle that a file with this content would hold."""
    return read_puzzle(text).finish()


def catalogue() -> list[Entry]:
    """The puzzles that `load` knows by name, with their known counts."""
    return entries()


def piece_sets() -> dict[str, int]:
    """The names of the sets of pieces, and how many pieces each has."""
    return {name: len(find_set(name)) for name in set_names()}
