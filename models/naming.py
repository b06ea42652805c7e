"""Names for pieces: every entry has one, and no name stands for two kinds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from string import ascii_uppercase

from packsat.models.kind import KindKey, kind_keys
from packsat.models.piece import Piece
from packsat.models.shape import Box


def letters() -> Iterator[str]:
    """A, B, ..., Z, AA, AB, ..."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def with_names(pieces: Sequence[Piece], flat: bool) -> tuple[Piece, ...]:
    given = {piece.name for piece in pieces}
    spare = (letter for letter in letters() if letter not in given)
    taken: set[str] = set()
    granted: dict[tuple[str, KindKey], str] = {}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    named = []
    for piece, key in zip(pieces, kind_keys(pieces, flat), strict=True):
        name = wish = piece.name or _box_name(piece, flat) or next(spare)
        if (wish, key) not in granted:
            while name in taken or (name != piece.name and name in given):
                name = f"{wish}_{next(numbers[wish])}"
            taken.add(name)
            granted[wish, key] = name
        named.append(replace(piece, name=granted[wish, key]))
    return tuple(named)


def _box_name(piece: Piece, flat: bool) -> str:
    if not isinstance(piece.shape, Box):
        return ""
    sides = piece.shape.size
    return "x".join(map(str, sides[:2] if flat and sides[2] == 1 else sides))
