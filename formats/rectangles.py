"""Reads a rectangles file: two sides for each piece, in any arrangement of lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from packsat.formats import values
from packsat.formats.draft import Draft
from packsat.formats.messages import shown, within
from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.piece import Piece
from packsat.models.shape import Box

_TIMES = re.compile(r"(?<=[\d.]) ?[x×*] ?(?=[\d.+\N{MINUS SIGN}-])", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s,;|"'()\[\]]+""")
_NUMERIC = re.compile(r"[\d.+\N{MINUS SIGN}-]*\d.*")


@dataclass(frozen=True)
class _Line:
    """`groups` holds what stands between separators: one side, or several joined by x."""

    number: int
    text: str
    groups: list[list[str]]

    @property
    def place(self) -> str:
        return f"line {self.number}"


def read_rectangles(text: str) -> Draft:
    lines = list(_lines(text))
    headers = _leading_words(lines)
    lines = lines[len(headers) :]
    if not lines:
        raise InputError("there are no pieces: expected two sides for each rectangle, such as '2 3'")
    pieces = tuple(Piece(Box(values.as_cell(sides, z=1))) for sides in _boxes(lines))
    limits.require_within(len(pieces), limits.PIECES, "pieces")
    return Draft(pieces, rectangles=True, any_box=True)


def _lines(text: str) -> Iterator[_Line]:
    for number, line in enumerate(text.split("\n"), 1):
        bare = " ".join(line.partition("#")[0].split())
        if groups := [group.split("×") for group in _SEPARATORS.split(_TIMES.sub("×", bare)) if group]:
            yield _Line(number, bare, groups)


def _leading_words(lines: list[_Line]) -> list[_Line]:
    return lines[
        : next((i for i, line in enumerate(lines) if _NUMERIC.fullmatch(line.groups[0][0])), len(lines))
    ]


def _boxes(lines: list[_Line]) -> Iterator[tuple[int, ...]]:
    loose: list[int] = []
    for line in lines:
        with within(line.place):
            for group in line.groups:
                if len(group) > 1:
                    yield values.sides(group)
                else:
                    loose.append(values.side(group[0]))
                if len(loose) == 2:
                    yield tuple(loose)
                    loose = []
    if loose:
        raise InputError(f"{lines[-1].place}: an odd number of sides: {shown(loose[0])} has no partner")
