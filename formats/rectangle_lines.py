"""Finds the lines of numbers in a rectangles file, below any title or header."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from packsat.formats.messages import notices, shown, within
from packsat.models import limits
from packsat.models.errors import InputError

_MOST_WORDS = 10 * limits.PIECES
# A spreadsheet's #DIV/0! or #N/A stands for a side that is missing.
_COMMENT = re.compile(r"#(?!N/A\b|[A-Z/0]{3,7}[!?]).*")
_NUMBERED_TITLE = re.compile(r"(?!Nan|Inf|None|Null)[A-Z][^\W\dA-Z]+:? \d+")
_WORD = re.compile(r"""[^\s,;|"'()\[\]]+""")
_TIMES = re.compile(r"(?<=[\d.]) ?[x×*] ?(?=[\d.+\N{MINUS SIGN}-])", re.IGNORECASE)
_NUMBER = re.compile(r"[+\N{MINUS SIGN}-]?\.?\d[\d.]*")
_TALLY = re.compile(r"\d+ (rect|square|box|cuboid|piece|tile|part)\D*", re.IGNORECASE)
_TWO_DECIMALS = re.compile(r'"?(\d+)(?:,(\d+))?"?(?: ?[;|×] ?| |(?<="), ?|, ?(?="))"?(\d+)(?:,(\d+))?"?;?')


@dataclass(frozen=True)
class Line:
    """`groups` holds what stands between separators: one word, or several numbers joined by x."""

    number: int
    text: str
    groups: list[list[str]]

    @property
    def place(self) -> str:
        return f"line {self.number}"

    @property
    def words(self) -> list[str]:
        return [word for group in self.groups for word in group]


def number_lines(text: str) -> list[Line]:
    limits.require_within(text.count("\n"), _MOST_WORDS, "lines")
    text = _COMMENT.sub("", text)
    if next(islice(re.finditer(r"\d+|[^\W\d]+|[^\w\s]", text), _MOST_WORDS, None), None):
        raise limits.TooLargeError(f"too large: the limit is {limits.PIECES:,} pieces")
    lines = list(_lines(text))
    start = next((index for index, line in enumerate(lines) if not _is_heading(line)), len(lines))
    if 0 < start < len(lines):
        _check_headings(lines[:start], lines[start:])
    return lines[start:]


def _lines(text: str) -> Iterator[Line]:
    for number, written in enumerate(text.split("\n"), 1):
        line = " ".join(written.split())
        with within(f"line {number}"):
            words = _WORD.findall(_without_decimal_commas(_TIMES.sub("×", line)))
        if words:
            yield Line(number, line, [word.split("×") for word in words])


def _without_decimal_commas(line: str) -> str:
    """In '2,0;3,0' the commas must be decimal. In '2,5 3,5' they may be."""
    match = _TWO_DECIMALS.fullmatch(line)
    if not match or not (match[2] or match[4]):
        return line
    if {match[2], match[4]} <= {None, "0", "00"}:
        return f"{match[1]} {match[3]}"
    raise InputError(
        f"{shown(line)} can be read in two ways: a comma may separate two sides or be part of a number; "
        "sides are whole numbers, so write each piece like 2x3"
    )


def _is_heading(line: Line) -> bool:
    """Words, unless they may be a piece with a name or a slip in it."""
    numeric = [bool(_NUMBER.fullmatch(word)) for word in line.words]
    if not any(map(str.isdigit, line.text)) or _TALLY.fullmatch(line.text):
        return True
    if numeric == [False, True]:
        return bool(_NUMBERED_TITLE.fullmatch(line.text))
    return not numeric[0] and numeric[-2:] != [True, True] and bool(re.search(r"[^\W\d]{3}", line.text))


def _check_headings(headings: list[Line], rows: list[Line]) -> None:
    columns = len(headings[-1].groups)
    if columns > 2 and len(rows) > 1 and all(len(row.groups) == columns for row in rows):
        raise InputError(
            f"{headings[-1].place}: the rows below can be read in two ways: as a table of {columns} columns "
            "or as sides in pairs; write one piece to a line, such as 2x3, or 1x2x3 for a cuboid"
        )
    for line in headings:
        if any(map(_NUMBER.fullmatch, line.words)):
            notices.warning("Line %d, %s, is taken as a title.", line.number, shown(line.text))
