"""Sorts a puzzle's entries into kinds, and gives them names that tell the kinds apart.

Entries with the same allowed orientations are copies of one kind, unless they are marked `distinct`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase

from packsat.models.lattice import Motion
from packsat.models.piece import Piece
from packsat.models.shape import Box, Shape

# The orientations and a rank, which is n for the nth `distinct` entry that has them, and otherwise 0.
KindKey = tuple[frozenset[Shape], int]


@dataclass(frozen=True)
class Kind:
    orientations: tuple[Shape, ...]
    rank: int
    pieces: tuple[Piece, ...]

    @cached_property
    def volume(self) -> int:
        return self.pieces[0].shape.volume

    @cached_property
    def least(self) -> int:
        return sum(piece.least for piece in self.pieces)

    @cached_property
    def most(self) -> int | None:
        limits = [piece.most for piece in self.pieces if piece.most is not None]
        return sum(limits) if len(limits) == len(self.pieces) else None

    def key_after(self, motion: Motion) -> KindKey:
        """Returns the key of the kind that a motion turns this one into."""
        return frozenset(shape.moved(motion) for shape in self.orientations), self.rank

    def names(self, copies: int) -> list[str]:
        """Returns a name for each copy. Each entry gets its least, and the earliest get the spare ones."""
        spare = max(copies - self.least, 0)
        names: list[str] = []
        for piece in self.pieces:
            extra = spare if piece.most is None else min(spare, piece.most - piece.least)
            names += [piece.name] * (piece.least + extra)
            spare -= extra
        return (names + [self.pieces[-1].name] * spare)[:copies]


def kinds_of(pieces: Sequence[Piece], flat: bool) -> tuple[Kind, ...]:
    """Returns the kinds of the pieces that are still to be placed, in the order of the file."""
    entries: dict[KindKey, list[Piece]] = {}
    for piece, key in zip(pieces, _kind_keys(pieces, flat), strict=True):
        if piece.at is None:
            entries.setdefault(key, []).append(piece)
    return tuple(Kind(same[0].orientations(flat), rank, tuple(same)) for (_, rank), same in entries.items())


def letters() -> Iterator[str]:
    """Yields A, B, ..., Z, AA, AB and so on."""
    for length in count(1):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def with_names(pieces: Sequence[Piece], flat: bool) -> tuple[Piece, ...]:
    """Returns the pieces, with sides or a letter for a missing name, and a number after one that clashes."""
    given = {piece.name for piece in pieces}
    spare = (letter for letter in letters() if letter not in given)
    taken: set[str] = set()
    granted: dict[tuple[str, KindKey], str] = {}
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    named = []
    for piece, key in zip(pieces, _kind_keys(pieces, flat), strict=True):
        wish = piece.name or _box_name(piece, flat) or next(spare)
        if (wish, key) not in granted:
            name = wish
            while name in taken or (name != piece.name and name in given):
                name = f"{wish}_{next(numbers[wish])}"
            taken.add(name)
            granted[wish, key] = name
        name = granted[wish, key]
        named.append(piece if name == piece.name else replace(piece, name=name))
    return tuple(named)


def _kind_keys(pieces: Sequence[Piece], flat: bool) -> Iterator[KindKey]:
    ranks: Counter[frozenset[Shape]] = Counter()
    for piece in pieces:
        orientations = frozenset(piece.orientations(flat))
        if piece.distinct and piece.at is None:
            ranks[orientations] += 1
            yield orientations, ranks[orientations]
        else:
            yield orientations, 0


def _box_name(piece: Piece, flat: bool) -> str:
    """Returns a name such as "2x3" for a box, and "" for any other piece."""
    if not isinstance(piece.shape, Box):
        return ""
    sides = piece.shape.size
    return "x".join(map(str, sides[:2] if flat and sides[2] == 1 else sides))
