"""Positions with one completion, made by taking pieces out of random packings. It needs no list of all."""

from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from packsat.encoders.cover.layout import Layout
from packsat.models.packing import Packing, PlacedPiece
from packsat.search.cards.census import Position
from packsat.search.cards.rating import rated
from packsat.search.context import Search
from packsat.search.hints.next_piece import COMPILED_FIRST
from packsat.search.one_packing import find_packing

_REPEATS_IN_A_ROW = (
    4  # after so many, the puzzle is taken to have few packings, and those found are used again
)
_FAILURES_IN_A_ROW = 6  # after so many pieces that had to stay, no more are tried
_BLUR = 0.7  # in cells; it varies the order in which the pieces of one packing come out


class Sample(NamedTuple):
    position: Position
    difficulty: int  # as the position lies; a turned one may be rated a little differently
    source: int  # which of the random packings it is a part of


def samples(search: Search, layout: Layout, first: Packing, hardest: int) -> Iterator[list[Sample]]:
    """Yields lists of ever smaller positions without end, each list from one packing."""
    random = Random(search.options.seed)
    for source, packing in _random_packings(search, first, random):
        pieces = _from_one_side(packing.pieces[len(layout.puzzle.placed) :], layout.board.flat, random)
        order = list(map(layout.placement_of, pieces))
        yield list(_thinned_out(search, layout, order, source, hardest))


def _random_packings(search: Search, first: Packing, random: Random) -> Iterator[tuple[int, Packing]]:
    """Yields packings without end, each after a number that it keeps if it comes again."""
    numbers, repeats = {first: 0}, 0
    yield 0, first
    for attempt in count(1):
        if repeats < _REPEATS_IN_A_ROW:
            seed = search.options.seed + attempt * 1_000_003
            packing = find_packing(search.but(seed=seed, precheck=False), COMPILED_FIRST).packing or first
            repeats = repeats + 1 if packing in numbers else 0
        else:
            packing = random.choice(list(numbers))
        yield numbers.setdefault(packing, len(numbers)), packing


def _from_one_side(pieces: Sequence[PlacedPiece], flat: bool, random: Random) -> list[PlacedPiece]:
    """Returns the pieces in the order in which to take them out.

    They go from one side, so that the free cells hang together, and in a solid puzzle from the top.
    """
    way = np.array([random.gauss(), random.gauss(), 0 if flat else 3])

    def nearness(piece: PlacedPiece) -> float:
        centre = np.mean(list(map(piece.shape.lattice.position, piece.cells)), axis=0)
        return float(centre @ way / np.linalg.norm(way)) + random.gauss(0, _BLUR)

    return sorted(pieces, key=nearness, reverse=True)


def _thinned_out(
    search: Search, layout: Layout, order: Sequence[int], source: int, hardest: int
) -> Iterator[Sample]:
    """Yields the position after each piece that can go, as no second completion comes of that."""
    position, failures = sorted(order), 0
    for placement in order:
        fewer = tuple(each for each in position if each != placement)
        if (rating := rated(layout.model, fewer, hardest, search.budget)) is not None:
            position, failures = list(fewer), 0
            yield Sample(fewer, rating.difficulty, source)
        elif (failures := failures + 1) == _FAILURES_IN_A_ROW:
            return
