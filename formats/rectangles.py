"""Reads a rectangles file: two sides for each piece in any arrangement of lines, or cuboids as 1x2x3."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from packsat.formats import values
from packsat.formats.draft import Draft, gather
from packsat.models import limits
from packsat.models.errors import InputError, notices, shown, within
from packsat.models.piece import Piece
from packsat.models.shape import Box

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


def read_rectangles(text: str) -> Draft:
    lines = _without_tally(_number_lines(text))
    if not lines:
        drawn = text.strip() and not text.strip("#. \n")
        advice = "a plain picture goes to --board" if drawn else "write two sides for each, such as '2 3'"
        raise InputError(f"there are no pieces: {advice}")
    pieces = gather(Piece(Box(values.as_cell(sides, z=1))) for sides in _alike(_boxes(lines)))
    _mention_other_readings(lines)
    return Draft(pieces, rectangles=True, any_box=True)


def _number_lines(text: str) -> list[Line]:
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


def _without_tally(lines: list[Line]) -> list[Line]:
    """A number alone on the first line may say how many pieces follow."""
    if len(lines) < 2 or len(lines[0].words) > 1:
        return lines
    with within(lines[0].place):
        tally = values.side(lines[0].words[0])
    halves = sum(1 if len(group) == 1 else 2 for line in lines[1:] for group in line.groups)
    if halves == 2 * tally:
        return lines[1:]
    if halves % 2 == 0 and any(len(line.words) > 1 for line in lines):
        raise InputError(
            f"{lines[0].place}: an odd number of sides: {tally} has no partner, "
            f"and it is not the number of pieces, which is {halves // 2}"
        )
    return lines


def _boxes(lines: list[Line]) -> Iterator[tuple[Line, tuple[int, ...]]]:
    waiting: int | None = None
    for line in lines:
        with within(line.place):
            groups = [_sides(group, line) for group in line.groups]
        for sides in groups:
            if len(sides) > 1 and waiting is not None:
                raise _odd(lines)
            if len(sides) == 1 and waiting is None:
                waiting = sides[0]
            else:
                yield line, sides if waiting is None else (waiting, *sides)
                waiting = None
    if waiting is not None:
        raise _odd(lines)


def _sides(group: list[str], line: Line) -> tuple[int, ...]:
    if len(group) > 3:
        raise InputError(f"{shown(line.text)} joins {len(group)} sides; a piece has two or three")
    return tuple(map(values.side, group))


def _alike(boxes: Iterator[tuple[Line, tuple[int, ...]]]) -> Iterator[tuple[int, ...]]:
    dimensions = None
    for line, sides in boxes:
        if (dimensions := dimensions or len(sides)) != len(sides):
            raise InputError(
                f"{line.place}: mixed dimensions: {len(sides)} sides here, but {dimensions} before"
            )
        yield sides


def _odd(lines: list[Line]) -> InputError:
    odd = [line for line in lines if sum(len(group) == 1 for group in line.groups) % 2]
    line = odd[-1] if len(odd) == len(lines) else (odd or lines)[0]
    advice = "; write a cuboid as 1x2x3" if len(line.words) == 3 else ""
    return InputError(
        f"{line.place}: an odd number of sides in {shown(line.text)}; a rectangle has two{advice}"
    )


def _mention_other_readings(lines: list[Line]) -> None:
    """Sides always pair up in order, even where the lines suggest something else."""
    lengths = [sum(len(group) == 1 for group in line.groups) for line in lines]
    if set(lengths) == {3}:
        notices.warning("The numbers are read in pairs, as rectangles. A cuboid is written 1x2x3.")
    elif lengths[0] == 1 and max(lengths) > 1:
        notices.warning("The number on %s is read as a side, not as the number of pieces.", lines[0].place)
    elif max(lengths) > 1 and any(length % 2 for length in lengths):
        notices.warning("Some lines hold an odd number of sides, so sides are paired across lines.")
