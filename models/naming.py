"""Names for pieces: every entry has one, and no name stands for two kinds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, product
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
    owners: dict[str, KindKey] = {}
    named = []
    for piece, key in zip(pieces, kind_keys(pieces, flat), strict=True):
        wish = piece.name or _box_name(piece, flat) or next(spare)
        choices = chain([wish], (f"{wish}_{number}" for number in count(2)))
        free = (name for name in choices if name == piece.name or name not in given)
        name = next(name for name in free if owners.setdefault(name, key) == key)
        named.append(replace(piece, name=name))
    return tuple(named)


def _box_name(piece: Piece, flat: bool) -> str:
    if not isinstance(piece.shape, Box):
        return ""
    sides = piece.shape.size
    return "x".join(map(str, sides[:2] if flat and sides[2] == 1 else sides))
