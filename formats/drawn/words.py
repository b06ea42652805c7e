"""A picture that is laid over a shape, and gives each cell a word: its colour or its label."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from packsat.formats.draft import Outline
from packsat.formats.drawn.marks import BLANKS, Marks, character_marks, is_staggered, word_marks
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell
from packsat.models.shape import Shape


def read_words(text: str, outline: Outline) -> dict[Cell, str]:
    """Returns the letter or word that stands on each cell. A cell with '.' is left out."""
    shape, words = outline.shape, word_marks(text)
    faults = []
    for marks in _readings(text, words, outline):
        if (fault := _misfit(marks, shape)) is None:
            return marks.without(BLANKS)
        faults.append(fault)
    has_several_words_in_a_row = any(x > 0 for x, _, _ in words.by_cell)
    # The first fault comes from reading words, and the second from reading characters.
    raise faults[0] if has_several_words_in_a_row or is_staggered(shape.lattice) else faults[1]


def _readings(text: str, words: Marks, outline: Outline) -> Iterator[Marks]:
    """Yields the ways to lay the text over the shape: as words, and as one character for each cell.

    Off the square grid, the text may begin at the left edge of the shape's picture, or at its leftmost cell.
    """
    shape, lattice = outline.shape, outline.shape.lattice
    left = min((x for x, _, _ in outline.frame), default=0)
    shifts = [0] if lattice.is_cubic else [left, shape.origin[0]]
    if not is_staggered(lattice):
        for shift in shifts:
            yield words.shifted(shift)
            if not lattice.has_balls or all(x == 0 for x, _, _ in words.by_cell):
                yield character_marks(text, lattice).shifted(shift)
    elif any(len(word) > 1 for word in words.by_cell.values()):
        yield _along_rows(words, outline)
    else:
        yield from map(character_marks(text, lattice).shifted, shifts)


def _along_rows(words: Marks, outline: Outline) -> Marks:
    """Returns each row's words on that row's cells, in order, since long words cannot keep to a stagger."""
    framed, filled = _rows_of(outline.frame), _rows_of(outline.shape.cells)
    placed: dict[Cell, str] = {}
    for (y, z), indices in _rows_of(words.by_cell).items():
        row, cells = [words.by_cell[index, y, z] for index in indices], filled[y, z]
        with_holes = range(cells[0], cells[-1] + 1) if cells else range(0)
        places = next((xs for xs in (framed[y, z], cells, with_holes) if len(xs) == len(row)), None)
        if places is not None:
            placed.update(((x, y, z), word) for x, word in zip(places, row, strict=True))
        elif cells or set(row) - set(BLANKS):
            raise InputError(
                f"{len(row)} words for {len(cells)} cells; put spaces between them, and write '.' for none",
                f"row {words.row_numbers[y, z]}",
            )
    return replace(words, by_cell=placed)


def _rows_of(cells: Iterable[Cell]) -> defaultdict[tuple[int, int], list[int]]:
    """Returns, for each (y, z), the rising x of its cells."""
    rows = defaultdict(list)
    for x, y, z in sorted(cells):
        rows[y, z].append(x)
    return rows


def _misfit(marks: Marks, shape: Shape) -> InputError | None:
    """Returns the error if the marks are not one for each cell of the shape, and else None."""
    for cell, mark in marks.without(BLANKS).items():
        if cell not in shape:
            return InputError(f"{shown(mark)} is not on a cell of the shape", marks.place(cell))
    for cell in shape.cells:
        if cell not in marks.by_cell:
            return InputError(
                f"nothing is drawn on cell {list(cell if cell[2] else cell[:2])}; write '.' for none"
            )
    return None
