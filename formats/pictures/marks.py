"""The layout of a picture: which mark stands at which cell.

Each layer is seen from above, so its last row is y = 0. The bottom layer comes first.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import gcd
from textwrap import dedent

from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.lattice import Cell

BLANKS = ".-_·"


@dataclass(frozen=True)
class Grid:
    """`marks` holds all but spaces. `spaced` says that the spaces between them were left out."""

    marks: dict[Cell, str]
    layers: int
    spaced: bool
    row_numbers: dict[tuple[int, int], int]

    def place(self, cell: Cell) -> str:
        return f"row {self.row_numbers[cell[1], cell[2]]}, column {cell[0] + 1}"


def character_grid(text: str, blanks: str = BLANKS) -> Grid:
    """One character for each cell."""
    limits.require_within(len(text) - sum(map(text.count, " \t\n")), limits.CELLS, "marks in a picture")
    rows = _rows(text)
    if any(blank in text for blank in blanks):
        rows = _evenly_indented(rows)
    if any("\t" in row for row in rows):
        return _grid(rows, _fields)
    pitch = gcd(*{mark.start() for row in rows for mark in re.finditer(r"\S", row)})
    return _grid(rows, lambda row: row[:: pitch or 1], spaced=pitch > 1)


def word_grid(text: str) -> Grid:
    """One word for each cell."""
    limits.require_within(sum(1 for _ in re.finditer(r"\S+", text)), limits.CELLS, "marks in a picture")
    return _grid(_rows(text), str.split)


def draw(marks: Mapping[Cell, str], size: Cell) -> str:
    """The picture of marks that lie in a box at the origin."""
    width = max(map(len, marks.values()))

    def row(y: int, z: int) -> str:
        line = [marks.get((x, y, z), ".") for x in range(size[0])]
        return (" " if width > 1 else "").join(word.ljust(width) for word in line).rstrip() + "\n"

    return "\n".join("".join(row(y, z) for y in reversed(range(size[1]))) for z in range(size[2]))


def _rows(text: str) -> list[str]:
    limits.require_within(text.count("\n"), 2 * limits.COORDINATE, "rows in a picture")
    return dedent("\n".join(row.rstrip() for row in text.split("\n"))).split("\n")


def _evenly_indented(rows: list[str]) -> list[str]:
    """Where a mark stands for no cell, spaces before a row may mean the same, or nothing."""
    drawn = [row for row in rows if row]
    indents = [len(row) - len(row.lstrip()) for row in drawn]
    if not any(indents) or len(set(map(len, drawn))) == 1:
        return rows
    # The first row cannot be indented if it follows the opening quotes.
    if rows[0] and not indents[0] and len(set(indents[1:])) == 1 == len({len(row.lstrip()) for row in drawn}):
        return [row.lstrip() for row in rows]
    odd = next(row for row, indent in zip(drawn, indents, strict=True) if indent != indents[0] or indent)
    raise InputError(
        f"row {rows.index(odd) + 1} can be read in two ways: the spaces before it may be indentation "
        "or missing cells; indent all rows alike and write '.' for a missing cell"
    )


def _fields(row: str) -> list[str]:
    """A row pasted from a spreadsheet."""
    return [field.strip() for field in row.split("\t")]


def _grid(rows: list[str], split: Callable[[str], Sequence[str]], *, spaced: bool = False) -> Grid:
    marks: dict[Cell, str] = {}
    row_numbers = {}
    layers = list(_layers(enumerate(rows, 1)))
    for z, layer in enumerate(layers):
        for y, (number, row) in zip(reversed(range(len(layer))), layer, strict=True):
            fields = split(row)
            limits.require_within(max(len(fields), y), limits.COORDINATE, "cells along a picture's side")
            marks.update(((x, y, z), mark) for x, mark in enumerate(fields) if mark.strip())
            row_numbers[y, z] = number
    return Grid(marks, len(layers), spaced, row_numbers)


def _layers(rows: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    return (list(layer) for drawn, layer in groupby(rows, key=lambda row: bool(row[1])) if drawn)
