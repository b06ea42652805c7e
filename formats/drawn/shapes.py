"""What the marks of a picture mean: the cells of one shape, or a word for each cell."""

from packsat.formats.draft import Outline
from packsat.formats.drawn.marks import BLANKS, Marks, character_marks, word_marks
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell
from packsat.models.shape import Shape, shape_of

CELL_MARKS = frozenset("#XxOo*1█■")
_NONE_MARKS = BLANKS + "0"
_OPTIONAL_MARK = "+"


def read_picture(text: str) -> Outline:
    marks = character_marks(text, _NONE_MARKS)
    drawn = marks.without(_NONE_MARKS)
    if not drawn:
        raise InputError("it is empty: draw each cell as '#'")
    _require_one_cell_mark(marks, drawn)
    if marks.spaced and len(drawn) == len(marks.by_cell):
        raise InputError(
            "it can be read in two ways: the spaces may only separate the cells, or stand for missing ones; "
            "leave them out, and write '.' for a missing cell"
        )
    optional = frozenset(cell for cell, mark in drawn.items() if mark == _OPTIONAL_MARK)
    return Outline(shape_of(drawn), flat=marks.layers == 1, optional=optional)


def read_words(text: str, shape: Shape) -> dict[Cell, str]:
    """A picture laid over a shape, with a letter or a word on each cell, or '.' for none."""
    words = word_marks(text)
    fault = _misfit(words, shape)
    if fault is None:
        return words.without(BLANKS)
    letters = character_marks(text)
    letter_fault = _misfit(letters, shape)
    if letter_fault is None:
        return letters.without(BLANKS)
    has_several_words_in_a_row = any(x > 0 for x, _, _ in words.by_cell)
    raise InputError(fault if has_several_words_in_a_row else letter_fault)


def _require_one_cell_mark(marks: Marks, drawn: dict[Cell, str]) -> None:
    first = ""
    for cell, mark in drawn.items():
        if mark in (first, _OPTIONAL_MARK):
            continue
        if mark not in CELL_MARKS:
            advice = "; letters name pieces only in 'letters' and --pieces" if mark.isalpha() else ""
            raise InputError(f"{marks.place(cell)}: {shown(mark)} is neither a cell (#) nor none (.){advice}")
        if first and mark.lower() != first.lower():
            raise InputError(
                f"{marks.place(cell)}: {mark!r} can be read in two ways beside {first!r}: "
                "as a cell or as none; write '#' for a cell and '.' for none"
            )
        first = mark


def _misfit(marks: Marks, shape: Shape) -> str | None:
    """Why the marks are not one for each cell of the shape, or None if they are."""
    for cell, mark in marks.without(BLANKS).items():
        if cell not in shape:
            return f"{marks.place(cell)}: {shown(mark)} is not on a cell of the shape"
    for cell in shape.cells:
        if cell not in marks.by_cell:
            return f"nothing is drawn on cell {list(cell if cell[2] else cell[:2])}; write '.' for none"
    return None
