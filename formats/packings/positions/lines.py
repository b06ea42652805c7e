"""The lines of a typed picture: its rows of marks, and the captions around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from packsat.decoders.drawing.board_labels import cell_labels
from packsat.decoders.drawing.captions import printable
from packsat.models.errors import InputError, unknown
from packsat.models.puzzle import Puzzle

DOTS = frozenset([*".·•∙⋅_-\u2013\u2014", ""])  # all mean a free cell; the last is a spreadsheet's empty one

# Separators become tabs. The rest undoes a spreadsheet's quotes and a word processor's corrections.
_PLAIN = str.maketrans({",": "\t", ";": "\t", "|": "\t", '"': "", "…": "...", "\u2019": "'"})
_HEADING = re.compile(r"z\s*=\s*(-?\d{1,9})|(?i:(?:layer|level)\s*(\d{1,9})|\b(top|bottom)\b)")
_SPREADSHEET_SEPARATOR = re.compile(r"sep=\W")  # Excel's first line
_WORD = re.compile(r"[^\W_]+")
_FREE_CELLS = re.compile(r"\.\.|…|(?<!\S)\.(?!\S)")  # dots that end no sentence
_ISO_EDGE = "+----+"


class Mark(NamedTuple):
    text: str
    column: int


class Spelling(Enum):
    """The ways to cut a row into marks, in the order in which they are tried."""

    FIELDS = re.compile(r"\t")  # between the cells of a spreadsheet, where an empty one counts
    WORDS = re.compile(r"\S+")
    STARRED_LETTERS = re.compile(r"\w'*\*?|\S")
    LETTERS = re.compile(r"\w'*|\S")


@dataclass
class TypedRow:
    line: int
    text: str
    follows_a_gap: bool  # a blank line or a caption stands before it
    _marks: dict[Spelling, list[Mark]] = field(default_factory=dict)

    def marks(self, spelling: Spelling) -> list[Mark]:
        if spelling not in self._marks:
            if spelling is Spelling.FIELDS:  # evenly spaced, whatever their widths
                marks = [Mark(text.strip(), 100 * at) for at, text in enumerate(self.text.split("\t"))]
            else:  # the added space keeps a tab wider than the single spaces around it
                found = spelling.value.finditer(self.text.replace("\t", " \t").expandtabs())
                marks = [Mark(match[0], match.start()) for match in found]
            self._marks[spelling] = marks
        return self._marks[spelling]


def row_of(number: int, line: str, follows_a_gap: bool) -> TypedRow:
    if _ISO_EDGE in line:
        raise InputError("an iso picture hides cells and cannot be read; use `format=grid`", f"line {number}")
    return TypedRow(number, line.translate(_PLAIN), follows_a_gap)


class Captions:
    """Recognises the lines of a picture that are no rows: headings, legends and remarks."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._names = {printable(piece.name).strip(): piece.name for piece in puzzle.pieces}
        for name in puzzle.numbers:  # a saved picture may have the joiners in a name spelled out
            spelled = "".join(char if char.isprintable() else repr(char)[1:-1] for char in name)
            self._names.setdefault(spelled.strip(), name)
        self._names_in_any_case = {shown.casefold(): name for shown, name in self._names.items()}
        labels = cell_labels(puzzle.board).values() if puzzle.board else ()
        self._known = {word.casefold() for word in (*puzzle.numbers, *labels)}

    def layers_in(self, line: str) -> list[str]:
        """Returns the numbers, "top" and "bottom" in a heading like "z = 0" or "Layer 1 (top)", else []."""
        if not _HEADING.match(line.lstrip(" \t#(")):
            return []
        words = ["".join(groups).lower() for groups in _HEADING.findall(line)]
        return [] if words[0].isalpha() and words[0] in self._known else words

    def legend_in(self, line: str) -> dict[str, str]:
        """Returns the piece's name for each label in a line such as "A B = Door", and {} for other lines."""
        left, sign, name = (part.strip() for part in line.partition("="))
        labels = left.replace(",", " ").split()
        are_labels = labels and all(label.rstrip("'").isalnum() for label in labels)
        if not (sign and are_labels) or _SPREADSHEET_SEPARATOR.match(line):
            return {}
        name = name if name in self._names else name.rstrip("\t,; ")  # a spreadsheet fills up its rows
        name = self._puzzle.own_spelling(name)
        piece = self._names.get(name) or self._names_in_any_case.get(name.casefold())
        if piece is None:
            raise unknown("piece", name, self._names)
        return dict.fromkeys(labels, piece)

    def is_remark(self, line: str) -> bool:
        """Returns whether it is like "New: F", or a comment, a title, or a sentence that packsat printed."""
        start = line.lstrip(' \t"')
        if ":" in line or "=" in line or start.startswith("//"):
            return True
        words = [word for word in _WORD.findall(line) if word.casefold() not in self._known]
        if not any(map(_is_prose, words)):
            return False
        if start.startswith("# "):  # without prose it is a row that begins with a hole
            return True
        # A row may begin with a capital too, as "Pink Pink . ." does.
        is_like_a_row = _FREE_CELLS.search(line) or any(a == b for a, b in pairwise(words))
        is_capitalised = start.startswith(words[0]) and words[0].istitle() and words[0][1:].islower()
        return is_capitalised and not is_like_a_row


def _is_prose(word: str) -> bool:
    # A row without spaces, such as "Ccccjjjj", repeats its letters more than a word does.
    repeats = sum(a == b for a, b in pairwise(word.casefold()))
    return len(word) > 3 and word[1:].islower() and len(set(word)) > 2 and 3 * repeats < len(word)


def is_top_first(headings: Sequence[str]) -> bool:
    """Returns whether the headings of the layers reverse their usual order."""
    words = [word for word in headings if word.isalpha()]
    numbers = [int(word) for word in headings if not word.isalpha()]
    if numbers not in (sorted(numbers), sorted(numbers, reverse=True)):
        raise InputError("the headings of the layers are out of order; begin with the bottom one")
    if not words:
        return numbers != sorted(numbers)
    # "Layer 3 (top)" alone names the last layer, and "Layer 1 (top)" the first.
    comes_first = sum(not word.isalpha() for word in headings[: headings.index(words[0])]) <= 1
    return (words[0] == "top") == comes_first
