"""Positions with one completion, made by taking pieces out of random packings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, cycle
from random import Random
from typing import NamedTuple

import numpy as np

from packsat.assembly.stacking import can_be_lowered, pieces_above
from packsat.encoders.cover.layout import Layout
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.tuning import TUNING
from packsat.search.cards.census import Census, Position
from packsat.search.cards.rating import rated
from packsat.search.context import Search
from packsat.search.hints.next_piece import COMPILED_FIRST
from packsat.search.one_packing import find_packing

_REPEATS_IN_A_ROW = (
    4  # after so many, the puzzle is taken to have few packings, and those found are used again
)
_FAILURES_IN_A_ROW = 6  # after so many pieces that had to stay, no more are tried
_DRAWS_FOR_BALLS = 20  # for a packing whose pieces all go straight down, since only that gives hard cards
_BLUR = 0.7  # in cells; it varies the order in which the pieces of one packing come out


class Sample(NamedTuple):
    position: Position
    difficulty: int  # as the position lies; a turned one may be rated a little differently
    source: int  # which of the random packings it is a part of


def samples(search: Search, census: Census, first: Packing, hardest: int) -> Iterator[list[Sample]]:
    """Yields lists of ever smaller positions without end, each list from one packing."""
    random, layout, numbers = Random(search.options.seed), census.plan.layout, dict[Packing, int]()
    for packing in _drawn_evenly(census, random) or _from_other_seeds(search, first, random):
        pieces = _from_one_side(packing.pieces[len(layout.puzzle.placed) :], layout.board.flat, random)
        yield list(_thinned_out(search, layout, pieces, numbers.setdefault(packing, len(numbers)), hardest))


def _drawn_evenly(census: Census, random: Random) -> Iterator[Packing] | None:
    """Returns random packings from the table of all, or None if making that would take long."""

    def draw() -> Packing:
        for _ in range(_DRAWS_FOR_BALLS if census.plan.layout.puzzle.lattice.has_balls else 1):
            packing = census.plan.decoder.packing(census.table[random.randrange(len(census.table))].tolist())
            if not packing.puzzle.lattice.has_balls or can_be_lowered(packing):
                break
        return packing

    with suppress(TooLargeError):
        if census.plan.seconds < TUNING.seconds_to_list_for_cards and len(census.table):
            return (draw() for _ in count())
    return None


def _from_other_seeds(search: Search, first: Packing, random: Random) -> Iterator[Packing]:
    """Yields packings without end. They vary less than those of the table, but need no list of all."""
    found, repeats = {first: None}, 0
    yield first
    while repeats < _REPEATS_IN_A_ROW:
        seeded = search.but(seed=random.getrandbits(30), precheck=False, symmetry=False)
        packing = find_packing(seeded, COMPILED_FIRST).packing or first
        repeats, found[packing] = repeats + 1 if packing in found else 0, None
        yield packing
    yield from cycle(found)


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
    search: Search, layout: Layout, pieces: Sequence[PlacedPiece], source: int, hardest: int
) -> Iterator[Sample]:
    """Yields the position after each piece that can go: no second completion comes, and no ball is on it."""
    placements, above = list(map(layout.placement_of, pieces)), pieces_above([each.shape for each in pieces])
    lying, untried, failures = set(range(len(pieces))), list(range(len(pieces))), 0
    while failures < _FAILURES_IN_A_ROW and (free := [at for at in untried if not above[at] & lying]):
        untried.remove(free[0])
        fewer = tuple(sorted(placements[at] for at in lying - {free[0]}))
        failures += 1
        if (rating := rated(layout.model, fewer, hardest, search.budget)) is not None:
            lying, failures = lying - {free[0]}, 0
            yield Sample(fewer, rating.difficulty, source)
