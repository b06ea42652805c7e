"""Kinds: entries with the same allowed orientations are copies of each other."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from string import ascii_uppercase

from packsat.models.lattice import Motion
from packsat.models.piece import Piece
from packsat.models.shape import Box, Shape

# The orientations, and a rank: 0 for copies, n for the nth distinct entry with these orientations.
KindKey = tuple[frozenset[Shape], int]


@dataclass(frozen=True)
class Kind:
    orientations: tuple[Shape, ...]
    rank: int
    pieces: tuple[Piece, ...]

    @property
    def volume(self) -> int:
        return self.pieces[0].shape.volume

    @property
    def least(self) -> int:
        return sum(piece.least for piece in self.pieces)

    @property
    def most(self) -> int | None:
        limits = [piece.most for piece in self.pieces if piece.most is not None]
        return sum(limits) if len(limits) == len(self.pieces) else None

    def key_after(self, motion: Motion) -> KindKey:
        """The key of the kind that a motion turns this one into."""
        return frozenset(shape.moved(motion) for shape in self.orientations), self.rank

    def names(self, copies: int) -> list[str]:
        """Names for so many copies: each entry gets its least, then the earlier ones fill up."""
        spare = copies - self.least
        names: list[str] = []
        for piece in self.pieces:
            extra = spare if piece.most is None else min(spare, piece.most - piece.least)
            names += [piece.name] * (piece.least + max(extra, 0))
            spare -= max(extra, 0)
        return (names + [self.pieces[-1].name] * spare)[:copies]


def kind_keys(pieces: Sequence[Piece], flat: bool) -> list[KindKey]:
    """The key of each entry."""
    ranks: Counter[frozenset[Shape]] = Counter()
    keys = []
    for piece in pieces:
        orientations = frozenset(piece.orientations(flat))
        ranked = piece.distinct and piece.at is None
        ranks[orientations] += ranked
        keys.append((orientations, ranks[orientations] if ranked else 0))
    return keys


def kinds_of(pieces: Sequence[Piece], flat: bool) -> tuple[Kind, ...]:
    """The kinds of the pieces that are still to be placed, in the order of the file."""
    entries: dict[KindKey, list[Piece]] = {}
    for piece, key in zip(pieces, kind_keys(pieces, flat), strict=True):
        if piece.at is None:
            entries.setdefault(key, []).append(piece)
    return tuple(Kind(same[0].orientations(flat), rank, tuple(same)) for (_, rank), same in entries.items())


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
