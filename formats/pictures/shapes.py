"""What the marks of a picture mean: the cells of one shape, or a word for each cell."""

from dataclasses import dataclass

from packsat.formats.pictures.marks import BLANKS, Grid, character_grid, word_grid
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell
from packsat.models.shape import Shape

CELL_MARKS = frozenset("#XxOo*1█■")
_NONE_MARKS = BLANKS + "0"
_OPTIONAL_MARK = "+"


@dataclass(frozen=True)
class Drawing:
    cells: list[Cell]
    optional: frozenset[Cell]
    flat: bool


def read_picture(text: str) -> Drawing:
    grid = character_grid(text, _NONE_MARKS)
    blanks = set(_NONE_MARKS)
    marks = {cell: mark for cell, mark in grid.marks.items() if mark not in blanks}
    if not marks:
        raise InputError("it is empty: draw each cell as '#'")
    _require_one_cell_mark(grid, marks)
    if grid.spaced and len(marks) == len(grid.marks):
        raise InputError(
            "it can be read in two ways: the spaces may only separate the cells, or stand for missing ones; "
            "leave them out, and write '.' for a missing cell"
        )
    optional = frozenset(cell for cell, mark in marks.items() if mark == _OPTIONAL_MARK)
    return Drawing(list(marks), optional, grid.layers == 1)


def read_words(text: str, shape: Shape) -> dict[Cell, str]:
    """A picture laid over a shape, with a letter or a word on each cell, or '.' for none."""
    words = word_grid(text)
    fault = _misfit(words, shape)
    if fault is None:
        return _named(words)
    letters = character_grid(text)
    letter_fault = _misfit(letters, shape)
    if letter_fault is None:
        return _named(letters)
    raise InputError(fault if any(x for x, _, _ in words.marks) else letter_fault)


def _require_one_cell_mark(grid: Grid, marks: dict[Cell, str]) -> None:
    first = ""
    for cell, mark in marks.items():
        if mark in (first, _OPTIONAL_MARK):
            continue
        if mark not in CELL_MARKS:
            advice = "; letters name pieces only in 'letters' and --pieces" if mark.isalpha() else ""
            raise InputError(f"{grid.place(cell)}: {shown(mark)} is neither a cell (#) nor none (.){advice}")
        if first and mark.lower() != first.lower():
            raise InputError(
                f"{grid.place(cell)}: {mark!r} can be read in two ways beside {first!r}: "
                "as a cell or as none; write '#' for a cell and '.' for none"
            )
        first = mark


def _named(grid: Grid) -> dict[Cell, str]:
    blanks = set(BLANKS)
    return {cell: mark for cell, mark in grid.marks.items() if mark not in blanks}


def _misfit(grid: Grid, shape: Shape) -> str | None:
    for cell, mark in _named(grid).items():
        if cell not in shape:
            return f"{grid.place(cell)}: {shown(mark)} is not on a cell of the shape"
    for cell in shape.cells:
        if cell not in grid.marks:
            return f"nothing is drawn on cell {list(cell[: 2 + bool(cell[2])])}; write '.' for none"
    return None
