"""The layout of a picture: which mark stands at which cell.

Each layer is seen from above, so its last row is y = 0. The bottom layer comes first.
In a staggered picture, marks stand two columns apart, and each row is one column off from the next.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import gcd
from textwrap import dedent

from packsat.models import limits
from packsat.models.errors import InputError, notify, shown
from packsat.models.grids import SQUARE
from packsat.models.lattice import Cell, Lattice

BLANKS = ".-_·"
_SPACE_AMONG_BALLS = (
    "a space in square layers of balls can be read in two ways: as centring or as a missing ball; "
    "begin every row at the left edge and write '.' for none, or use layers = \"triangle\" for staggered rows"
)


@dataclass(frozen=True)
class Marks:
    """A picture, cut into a character or a word for each cell. Spaces are not marks."""

    by_cell: dict[Cell, str]
    layers: int
    spaced: bool  # whether columns of spaces between the marks were taken out
    row_numbers: dict[tuple[int, int], int]  # for each (y, z), its row in the text
    lattice: Lattice = SQUARE
    margin: int = 0  # the column of the text in which the origin would stand

    def without(self, blanks: str) -> dict[Cell, str]:
        """Returns the mark at each cell, except those among the blanks."""
        left_out = set(blanks)
        return {cell: mark for cell, mark in self.by_cell.items() if mark not in left_out}

    def place(self, cell: Cell) -> str:
        """Returns where the cell's mark was typed, as "row 2, column 5"."""
        column = self.margin + self.lattice.column(cell)
        return f"row {self.row_numbers[cell[1], cell[2]]}, column {column + 1}"

    def shifted(self, right: int) -> "Marks":
        """Returns the same marks, with this much added to the x of each cell."""
        if not right:
            return self
        by_cell = {(x + right, y, z): mark for (x, y, z), mark in self.by_cell.items()}
        return replace(self, by_cell=by_cell, margin=self.margin - self.lattice.column((right, 0, 0)))


def is_staggered(lattice: Lattice) -> bool:
    return lattice.stagger[0] > 1


def character_marks(text: str, lattice: Lattice, blanks: str = BLANKS, *, apart: bool = False) -> Marks:
    """Returns the marks of a picture with one character for each cell.

    With `apart`, a blank line separates unrelated pictures, so the layers need not share a stagger.
    """
    limits.require_within(len(text) - sum(map(text.count, " \t\n")), limits.CELLS, "marks in a picture")
    rows = _rows(text)
    if is_staggered(lattice):
        _refuse(rows, "\t", "a tab has no fixed width; stagger the rows with spaces")
        return _staggered(_marks(rows, str), lattice, apart)
    if lattice.has_balls:
        _refuse(rows, r"\s", _SPACE_AMONG_BALLS)
    if any(blank in text for blank in blanks):
        rows = _evenly_indented(rows)
    if any("\t" in row for row in rows):
        return _marks(rows, _fields)
    # In '# . #' the marks stand in every second column, so the pitch is 2.
    pitch = gcd(*{mark.start() for row in rows for mark in re.finditer(r"\S", row)})
    return _marks(rows, lambda row: row[:: pitch or 1], spaced=pitch > 1)


def warn_of_uneven_layers(text: str, marks: Marks, drawn: Iterable[Cell]) -> None:
    # Missing rows are taken to be at the back, as stored files expect. The user may mean the front.
    rows = Counter(z for _, z in marks.row_numbers)
    if len({rows[z] for _, _, z in drawn}) > 1:
        picture = shown(dedent(text).strip("\n"))
        notify(
            f"The layers of the picture {picture} have different numbers of rows, and are lined up at "
            "their last rows. To be sure, give each layer all rows, with '.' for each missing cell."
        )


def word_marks(text: str) -> Marks:
    """Returns the marks of a picture with one word for each cell."""
    limits.require_within(sum(1 for _ in re.finditer(r"\S+", text)), limits.CELLS, "marks in a picture")
    return _marks(_rows(text), str.split)


def _refuse(rows: list[str], pattern: str, cause: str) -> None:
    for number, row in enumerate(rows, 1):
        if found := re.search(pattern, row):
            raise InputError(cause, f"row {number}, column {found.start() + 1}")


def _staggered(typed: Marks, lattice: Lattice, apart: bool) -> Marks:
    """Returns marks whose x was their column on the cells of the grid. The least x becomes 0."""
    # Without the offset of its row and layer, a mark's column is twice its x, plus a margin that all share.
    doubled = {(column, y, z): column - lattice.column((0, y, z)) for column, y, z in typed.by_cell}
    for _, group in groupby(doubled, key=lambda place: place[2] if apart else 0):
        places = list(group)
        ((usual, _),) = Counter(doubled[place] % 2 for place in places).most_common(1)
        if stray := next((place for place in places if doubled[place] % 2 != usual), None):
            also = " and each layer" if lattice.has_balls else ""
            raise InputError(
                f"{typed.by_cell[stray]!r} is off the stagger: marks stand two columns "
                f"apart, and each row{also} is one column off from the next",
                typed.place(stray),
            )
    margin = min(doubled.values(), default=0)
    by_cell = {((doubled[at] - margin) // 2, at[1], at[2]): mark for at, mark in typed.by_cell.items()}
    return replace(typed, by_cell=by_cell, lattice=lattice, margin=margin)


def _rows(text: str) -> list[str]:
    limits.require_within(text.count("\n"), 2 * limits.COORDINATE, "rows in a picture")
    return dedent("\n".join(row.rstrip() for row in text.split("\n"))).split("\n")


def _evenly_indented(rows: list[str]) -> list[str]:
    """Returns the rows, with a stray indentation taken out. Refuses one that could be missing cells."""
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
    """Returns the cells of a row that was pasted from a spreadsheet."""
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
