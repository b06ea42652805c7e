"""Reads a rectangles file: two sides for each piece in any arrangement of lines, or cuboids as 1x2x3."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from packsat.formats import values
from packsat.formats.draft import Draft, gather
from packsat.formats.lists import lengths
from packsat.formats.lists.columns import SIDES, having, read_columns
from packsat.formats.lists.lengths import USE_HEADER
from packsat.formats.lists.table import COMMENT, MOST_LINES, mention_title
from packsat.models import limits
from packsat.models.errors import InputError, notify, shown, within
from packsat.models.piece import Piece
from packsat.models.shape import Box

_MOST_WORDS = 10 * limits.PIECES
_NUMBERED_TITLE = re.compile(r"(?!Nan|Inf|None|Null)[A-Z][^\W\dA-Z]+:? \d+")
_WORD = re.compile(r"""[^\s,;|"'()\[\]]+""")
_TIMES = re.compile(r"(?<=[\d.]) ?[x×*] ?(?=[\d.+\N{MINUS SIGN}-])", re.IGNORECASE)
_NUMBER = re.compile(r"[+\N{MINUS SIGN}-]?\.?\d[\d.]*")
_TALLY = re.compile(r"\d+ (rect|square|box|cuboid|piece|tile|part)\D*", re.IGNORECASE)
_TWO_DECIMALS = re.compile(r'"?(\d+)(?:,(\d+))?"?(?: ?[;|×] ?| |(?<="), ?|, ?(?="))"?(\d+)(?:,(\d+))?"?;?')
_THREE_JOINED = re.compile(r"(?<!\d)(\d++)( ?[x×*] ?)(\d++)( ?[x×*] ?)(\d++)(?! ?[x×*])", re.IGNORECASE)
_SPACED_THOUSANDS = re.compile(r"[1-9]\d? \d{3}")
_THOUSANDS = re.compile(r"(?<!\d)[1-9][ ,']\d{3}(?!\d)")
_USE_WIDTH = "take it out, and give a width with `fit(width=N)` or a sheet with `box`"


@dataclass(frozen=True)
class _Line:
    """A line of the file. Each of its `groups` is one word, or several numbers joined by x."""

    number: int
    text: str
    groups: list[list[str]]

    @property
    def place(self) -> str:
        return f"line {self.number}"

    @property
    def words(self) -> list[str]:
        return [word for group in self.groups for word in group]

    @property
    def loose(self) -> int:
        """Returns how many of its words are not joined to another."""
        return sum(len(group) == 1 for group in self.groups)


def read_rectangles(text: str) -> Draft:
    lines = _without_tally(_number_lines(text))
    if not lines:
        raise InputError(f"there are no pieces: write two sides for each, such as '2 3', or {USE_HEADER}")
    pieces = gather(_pieces(lines))
    _mention_other_readings(lines)
    return Draft(pieces, rectangles=True, any_box=True)


def _number_lines(text: str) -> list[_Line]:
    """Returns the lines below any headings, without comments and empty lines."""
    limits.require_within(text.count("\n"), MOST_LINES, "lines")
    text = COMMENT.sub("", text)
    if next(islice(re.finditer(r"\d+|[^\W\d]+|[^\w\s]", text), _MOST_WORDS, None), None):
        raise limits.TooLargeError(f"too large: the limit is {limits.PIECES:,} pieces")
    lines = list(_lines(text))
    start = next((index for index, line in enumerate(lines) if not _is_heading(line)), len(lines))
    if 0 < start < len(lines):
        _check_headings(lines[:start], lines[start:])
    return lines[start:]


def _lines(text: str) -> Iterator[_Line]:
    for number, written in enumerate(text.split("\n"), 1):
        line = " ".join(written.split())
        with within(f"line {number}"):
            for match in _THREE_JOINED.finditer(line):
                lengths.require_plain_cuboid(match.groups())
            _refuse_spaced_thousands(written)
            words = _WORD.findall(_without_decimal_commas(_TIMES.sub("×", line), text))
        if words:
            yield _Line(number, line, [word.split("×") for word in words])


def _refuse_spaced_thousands(line: str) -> None:
    # In '1 400;500' the semicolon separates two sides, so the space hardly does.
    cells = [cell.strip(' "') for cell in re.split(r"[;,|\t]", line)]
    spaced = list(filter(_SPACED_THOUSANDS.fullmatch, cells))
    pair_up = (len(_NUMBER.findall(line)) - len(spaced)) % 2 == 0  # if the spaces are within numbers
    if spaced and pair_up and any(map(str.isdigit, cells)):
        raise InputError(
            f"{spaced[0]!r} can be read in two ways: as {spaced[0].replace(' ', '')} or as two sides; "
            f"leave the space out, or {USE_HEADER}"
        )


def _without_decimal_commas(line: str, text: str) -> str:
    """Returns '2 3' for '2,0;3,0', and most lines as they are. Refuses '2,5 3,5', which is ambiguous."""
    match = _TWO_DECIMALS.fullmatch(line)
    if not match or not (match[2] or match[4]):
        return line
    if {match[2], match[4]} <= {None, "0", "00"}:
        return f"{match[1]} {match[3]}"
    advice = lengths.scaling_advice(re.findall(r"\d++(?:[.,]\d++)?", text))
    raise InputError(
        f"{shown(line)} can be read in two ways: a comma may separate two sides or be part of a number; "
        f"write each piece like 2x3, with no comma; if the commas are decimal, {advice}"
    )


def _is_heading(line: _Line) -> bool:
    """Returns whether the line is words, and cannot be a piece with a name or a slip in it."""
    numeric = [bool(_NUMBER.fullmatch(word)) for word in line.words]
    if not any(map(str.isdigit, line.text)) or _TALLY.fullmatch(line.text):
        return True
    if numeric == [False, True]:
        return bool(_NUMBERED_TITLE.fullmatch(line.text))
    return not numeric[0] and numeric[-2:] != [True, True] and bool(re.search(r"[^\W\d]{3}", line.text))


def _check_headings(headings: list[_Line], rows: list[_Line]) -> None:
    columns = len(headings[-1].groups)
    if columns > 2 and len(rows) > 1 and all(len(row.groups) == columns for row in rows):
        raise InputError(
            f"the rows below can be read in two ways: as a table of {columns} columns "
            f"or as sides in pairs; {USE_HEADER}, or write one piece to a line, such as 2x3",
            headings[-1].place,
        )
    if having(read_columns([headings[-1].text]), *SIDES) and all(len(row.words) == 1 for row in rows):
        notify(f"Line {headings[-1].number} names only one side, so sides are paired across lines.")
    for line in headings:
        mention_title(line.number, line.text)


def _without_tally(lines: list[_Line]) -> list[_Line]:
    """Returns the lines, without the first if it holds only the number of pieces that follow."""
    if len(lines) < 2 or len(lines[0].words) > 1:
        return lines
    with within(lines[0].place):
        tally = _side(lines[0].words[0], lines)
    halves = sum(1 if len(group) == 1 else 2 for line in lines[1:] for group in line.groups)
    if halves == 2 * tally:
        return lines[1:]
    if halves % 2 == 0 and any(len(line.words) > 1 for line in lines):
        raise InputError(
            f"an odd number of sides: {tally} has no partner, "
            f"and it is not the number of pieces, which is {halves // 2}; "
            f"if the size of a sheet comes before the pieces, {_USE_WIDTH}",
            lines[0].place,
        )
    return lines


def _boxes(lines: list[_Line]) -> Iterator[tuple[_Line, tuple[int, ...]]]:
    """Yields the sides of each piece, after the line on which they end."""
    waiting: int | None = None
    for line in lines:
        with within(line.place):
            groups = [_sides(group, line, lines) for group in line.groups]
        for sides in groups:
            if len(sides) > 1 and waiting is not None:
                raise _odd_sides_error(lines)
            if len(sides) == 1 and waiting is None:
                waiting = sides[0]
            else:
                yield line, sides if waiting is None else (waiting, *sides)
                waiting = None
    if waiting is not None:
        raise _odd_sides_error(lines)


def _sides(group: list[str], line: _Line, lines: list[_Line]) -> tuple[int, ...]:
    if len(group) > 3:
        raise InputError(f"{shown(line.text)} joins {len(group)} sides; a piece has two or three")
    return tuple(_side(word, lines) for word in group)


def _side(word: str, lines: list[_Line]) -> int:
    if word.isalpha():
        raise InputError(f"a side must be a whole number, not {shown(word)}; for names, {USE_HEADER}")
    return lengths.side(word, (other for line in lines for other in line.words))


def _pieces(lines: list[_Line]) -> Iterator[Piece]:
    dimensions = 0
    for line, sides in _boxes(lines):
        if (dimensions := dimensions or len(sides)) != len(sides):
            raise InputError(
                f"mixed dimensions: {len(sides)} sides here, but {dimensions} before", line.place
            )
        yield Piece(Box(values.as_cell(sides, z=1)))


def _odd_sides_error(lines: list[_Line]) -> InputError:
    """Returns the error for an odd number of sides, at the line that most likely has the fault."""
    odd = [line for line in lines if line.loose % 2]
    line = odd[-1] if len(odd) == len(lines) else (odd or lines)[0]
    advice = ""
    if len(line.words) > 2:
        advice = f"; for a quantity or a row number, {USE_HEADER}; write a cuboid as 1x2x3"
    elif line is lines[0]:
        advice = f"; if this is a sheet's width, {_USE_WIDTH}"
    return InputError(
        f"an odd number of sides in {shown(line.text)}; a rectangle has two{advice}", line.place
    )


def _mention_other_readings(lines: list[_Line]) -> None:
    # Sides always pair up in order, even where the lines suggest something else.
    if doubt := _doubt(lines):
        notify(
            f"{doubt} If some numbers are quantities or row numbers, {USE_HEADER}. "
            f"If a sheet's width or the number of pieces comes first, {_USE_WIDTH}. "
            "A cuboid is written 1x2x3."
        )
    if split := next(filter(None, map(_split_thousands, lines)), None):
        notify(f"{split!r} is read as two sides. If it is one number, leave its separator out.")


def _doubt(lines: list[_Line]) -> str | None:
    """Returns a sentence on how the lines were read, or None if they suggest no other reading."""
    first, *rest = lines
    counts = [line.loose for line in lines]
    if counts[0] == 1 and any(len(line.words) > 1 for line in rest):
        return f"The number on {first.place} is read as a side, and sides are paired across lines."
    beside_empty_cell = any(line.loose == 1 and re.search("[,;|]", line.text) for line in lines)
    if (max(counts) > 1 and any(count % 2 for count in counts)) or beside_empty_cell:
        return "Some lines hold an odd number of sides, so sides are paired across lines."
    if any(before == count > 2 for before, count in pairwise(counts)):
        return "Several lines hold more than two numbers, which are read in pairs."
    # With fewer pieces, a side too often equals their number by chance.
    counts_the_pieces = counts[0] == 2 and len(rest) > 4 and str(len(rest)) in first.words
    if counts_the_pieces and _holds_longest_side(first, rest):
        return f"The numbers on {first.place} are read as a piece."
    return None


def _holds_longest_side(first: _Line, rest: list[_Line]) -> bool:
    """Returns whether the first line has the longest side, and that exceeds the number of other lines."""
    longest = max(_side(word, rest) for word in first.words)
    return longest > len(rest) and all(_side(word, rest) <= longest for line in rest for word in line.words)


def _split_thousands(line: _Line) -> str | None:
    """Returns a text such as '1,400' that may be one number, or None if the line has no likely one."""
    match = _THOUSANDS.search(line.text)
    return match[0] if match and (line.loose > 2 or match[0][2] == "0") else None
