"""Checked values from a file or an option: numbers, sides, cells and words."""

import re
from collections import Counter
from collections.abc import Collection

from packsat.models import limits
from packsat.models.errors import InputError, shown, unknown, within
from packsat.models.lattice import Cell

_LONGEST_NAME = 1000
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.000")
_BETWEEN_NUMBERS = re.compile(r"[x×*,;]| by ", re.IGNORECASE)


def whole(value: object, what: str, least: int, most: int) -> int:
    """Returns the whole number that is written as 2, 2.0 or "2", if it lies within the bounds."""
    number = _number_in(value, what) if isinstance(value, str) else value
    if isinstance(number, float) and number.is_integer():
        number = int(number)
    if isinstance(number, bool) or not isinstance(number, int):
        raise InputError(f"{what} must be a whole number, not {shown(value)}")
    if number > most or number < least < 0:  # a negative bound is a limit on size too
        raise limits.TooLargeError(f"too large: {what} is {shown(number)}, and the limit is {most:,}")
    if number < least:
        raise InputError(f"{what} must be at least {least}, not {shown(number)}")
    return number


def side(value: object) -> int:
    return whole(value, "a side", 1, limits.SIDE)


def sides(value: object) -> tuple[int, ...]:
    """Returns the two or three sides of a box that is written as [6, 10] or "6x10"."""
    return tuple(map(side, _two_or_three(value, "sides, such as 6x10 or [3, 4, 5]")))


def point(value: object, most: int = limits.COORDINATE) -> tuple[int, ...]:
    """Returns the two or three coordinates of a cell that is written as [2, 0] or "2,0"."""
    parts = _two_or_three(value, "coordinates")
    return tuple(whole(part, "a coordinate", -most, most) for part in parts)


def numbers_in(text: str) -> list[str]:
    """Returns the parts of "6x10" or "2, 0", not yet checked."""
    return _BETWEEN_NUMBERS.sub(" ", " ".join(text.split(maxsplit=8)).strip("[]()")).split()


def as_cell(numbers: tuple[int, ...], z: int = 0) -> Cell:
    return (numbers[0], numbers[1], numbers[2] if len(numbers) > 2 else z)


def cell_list(value: object) -> tuple[list[Cell], bool]:
    """Returns the cells, which must differ, and whether they are written with two coordinates."""
    entries = items(value, "a list of cells, such as [[0, 0], [1, 0]]")
    limits.require_within(len(entries), limits.CELLS, "cells")
    points: list[tuple[int, ...]] = []
    for number, entry in enumerate(entries, 1):
        with within(f"entry {number}"):
            points.append(point(entry))
            if len(points[-1]) != len(points[0]):
                raise InputError(f"mixed dimensions: {list(points[-1])} comes after {list(points[0])}")
    if len(set(points)) < len(points):
        raise InputError(f"cell {list(Counter(points).most_common(1)[0][0])} is repeated")
    return [as_cell(numbers) for numbers in points], all(len(numbers) == 2 for numbers in points)


def items(value: object, expected: str) -> list[object]:
    if not isinstance(value, list | tuple):
        raise InputError(f"expected {expected}, not {shown(value)}")
    return list(value)


def string(value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"expected text in quotes, not {shown(value)}")
    return value


def name(value: object) -> str:
    """Returns a name, title, colour or label as one line of text. A number will do."""
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) <= limits.SIDE:
        return str(value)
    limits.require_within(len(string(value)), _LONGEST_NAME, "characters in a name")
    line = " ".join(string(value).split())
    if control := re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", line):
        raise InputError(f"{shown(line)} holds the control character {ord(control[0]):#04x}")
    return line


def flag(value: object) -> bool:
    if isinstance(value, str):
        value = {"true": True, "false": False}.get(value.strip().casefold(), value)
    if not isinstance(value, bool):
        raise InputError(f"expected true or false, not {shown(value)}")
    return value


def is_word(value: object, word: str) -> bool:
    return isinstance(value, str) and value.strip().casefold() == word


def choice(value: object, what: str, choices: Collection[str]) -> str:
    """Returns the one of the choices that the value names, in any letter case."""
    word = name(value)
    if word in choices:
        return word
    for candidate in choices:
        if folded(candidate) == folded(word):
            return candidate
    raise unknown(what, word, choices)


def folded(word: str) -> str:
    """Returns the word in lower case, with hyphens for spaces and underscores, since people vary these."""
    return re.sub("[ _]", "-", word.casefold())


def _number_in(text: str, what: str) -> object:
    """Returns the whole number that the text spells, or else the text."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if _THOUSANDS.fullmatch(text):
        raise InputError(f"{text} can be read as {text[:-4]} or as {text[:-4]}000; write one of those")
    if len(text) > 100 and text.isdigit():
        raise limits.TooLargeError(f"too large: {what} has {len(text):,} digits")
    match = re.fullmatch(r"([+-]?\d{1,100})(?:\.0*)?", text)
    return int(match[1]) if match else text


def _two_or_three(value: object, what: str) -> list[object]:
    parts = numbers_in(value) if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) not in (2, 3):
        raise InputError(f"expected two or three {what}, not {shown(value)}")
    return list(parts)
