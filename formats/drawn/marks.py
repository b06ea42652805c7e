"""The layout of a picture: which mark stands at which cell.

Each layer is seen from above, so its last row is y = 0. The bottom layer comes first.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import gcd
from textwrap import dedent

from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.lattice import Cell

BLANKS = ".-_·"


@dataclass(frozen=True)
class Marks:
    """A picture, cut into a character or a word for each cell. Spaces are not marks."""

    by_cell: dict[Cell, str]
    layers: int
    spaced: bool  # whether columns of spaces between the marks were taken out
    row_numbers: dict[tuple[int, int], int]  # for each (y, z), its row in the text

    def without(self, blanks: str) -> dict[Cell, str]:
        left_out = set(blanks)
        return {cell: mark for cell, mark in self.by_cell.items() if mark not in left_out}

    def place(self, cell: Cell) -> str:
        return f"row {self.row_numbers[cell[1], cell[2]]}, column {cell[0] + 1}"


def character_marks(text: str, blanks: str = BLANKS) -> Marks:
    """One character for each cell."""
    limits.require_within(len(text) - sum(map(text.count, " \t\n")), limits.CELLS, "marks in a picture")
    rows = _rows(text)
    if any(blank in text for blank in blanks):
        rows = _evenly_indented(rows)
    if any("\t" in row for row in rows):
        return _marks(rows, _fields)
    # In '# . #' the marks stand in every second column, so the pitch is 2.
    pitch = gcd(*{mark.start() for row in rows for mark in re.finditer(r"\S", row)})
    return _marks(rows, lambda row: row[:: pitch or 1], spaced=pitch > 1)


def word_marks(text: str) -> Marks:
    """One word for each cell."""
    limits.require_within(sum(1 for _ in re.finditer(r"\S+", text)), limits.CELLS, "marks in a picture")
    return _marks(_rows(text), str.split)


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
    """In a picture that has a mark for no cell, leading spaces could be missing cells or just indentation."""
    drawn = [row for row in rows if row]
    indents = [len(row) - len(row.lstrip()) for row in drawn]
    if not any(indents) or len(set(map(len, drawn))) == 1:
        return rows
    # The first row cannot be indented if it follows the opening quotes.
    only_first_differs = rows[0] and not indents[0] and len(set(indents[1:])) == 1
    if only_first_differs and len({len(row.lstrip()) for row in drawn}) == 1:
        return [row.lstrip() for row in rows]
    odd = next(row for row in drawn if row[0].isspace())
    raise InputError(
        f"row {rows.index(odd) + 1} can be read in two ways: the spaces before it may be indentation "
        "or missing cells; indent all rows alike and write '.' for a missing cell"
    )


def _fields(row: str) -> list[str]:
    """A row pasted from a spreadsheet."""
    return [field.strip() for field in row.split("\t")]


def _marks(rows: list[str], split: Callable[[str], Sequence[str]], *, spaced: bool = False) -> Marks:
    marks: dict[Cell, str] = {}
    row_numbers = {}
    runs = groupby(enumerate(rows, 1), key=lambda numbered: bool(numbered[1]))
    layers = [list(run) for is_drawn, run in runs if is_drawn]
    for z, layer in enumerate(layers):
        for y, (number, row) in zip(reversed(range(len(layer))), layer, strict=True):
            fields = split(row)
            limits.require_within(max(len(fields), y), limits.COORDINATE, "cells along a picture's side")
            marks.update(((x, y, z), mark) for x, mark in enumerate(fields) if mark.strip())
            row_numbers[y, z] = number
    return Marks(marks, len(layers), spaced, row_numbers)
