"""Positions with one completion, made by taking pieces out of random packings."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

import numpy as np

from packsat.assembly.tilting import Pile, can_be_tilted_in
from packsat.encoders.cover.layout import Layout
from packsat.models.lattice import Cell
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
_DRAWS_FOR_BALLS = 10
_GROUND = -1  # in place of a piece
_BLUR = 0.7  # in cells; it varies the order in which the pieces of one packing come out


class Sample(NamedTuple):
    position: Position
    difficulty: int  # as the position lies; a turned one may be rated a little differently
    source: int  # which of the random packings it is a part of


def samples(search: Search, census: Census, first: Packing, hardest: int) -> Iterator[list[Sample]]:
    """Yields lists of ever smaller positions without end, each list from one packing."""
    random, layout, numbers = Random(search.options.seed), census.plan.layout, dict[Packing, int]()
    packings = _drawn_evenly(census, random) or _from_other_seeds(search, first, random)
    while True:
        packing = next(packings)
        if layout.puzzle.lattice.has_balls:  # a position must be built and completed, so the whole must be
            usable = (it for it in islice(packings, _DRAWS_FOR_BALLS) if can_be_tilted_in(it, search.budget))
            packing = next(usable, packing)
        pieces = _from_one_side(packing.pieces[len(layout.puzzle.placed) :], layout.board.flat, random)
        yield list(_thinned_out(search, layout, pieces, numbers.setdefault(packing, len(numbers)), hardest))


def _drawn_evenly(census: Census, random: Random) -> Iterator[Packing] | None:
    """Returns random packings from the table of all, or None if making that would take long."""

    with suppress(TooLargeError):
        if census.plan.seconds < TUNING.seconds_to_list_for_cards and len(census.table):
            rows = (census.table[random.randrange(len(census.table))].tolist() for _ in count())
            return map(census.plan.decoder.packing, rows)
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
    """Yields the position after each piece that can go: it is free, and no second completion comes."""
    placements, supports = list(map(layout.placement_of, pieces)), _supports(pieces, layout)
    lying, untried, failures = set(range(len(pieces))), list(range(len(pieces))), 0
    pile = Pile(pieces, layout.board) if layout.puzzle.lattice.has_balls else None

    def is_free(piece: int) -> bool:
        return _stands(lying - {piece}, supports) and (pile is None or pile.can_leave(piece, lying))

    while failures < _FAILURES_IN_A_ROW:
        if (piece := next(filter(is_free, untried), None)) is None:
            return
        untried.remove(piece)
        fewer = tuple(sorted(placements[at] for at in lying - {piece}))
        failures += 1
        if (rating := rated(layout.model, fewer, hardest, search.budget)) is not None:
            lying, failures = lying - {piece}, 0
            yield Sample(fewer, rating.difficulty, source)


def stands(pieces: Sequence[PlacedPiece], layout: Layout) -> bool:
    """Returns whether none of a position's pieces hangs in the air."""
    return _stands(set(range(len(pieces))), _supports(pieces, layout))


def _supports(pieces: Sequence[PlacedPiece], layout: Layout) -> list[set[int]]:
    """Returns, for each piece, those that it lies on. The floor and placed pieces are the ground."""
    owners = {cell: at for at, piece in enumerate(pieces) for cell in piece.cells}
    gaps = set(layout.board.shape.cells).difference(
        owners, *(shape.cells for _, shape in layout.puzzle.placed)
    )

    def under(cell: Cell) -> list[Cell]:
        return [it for it in layout.puzzle.lattice.neighbours(cell) if it[2] < cell[2] and it not in gaps]

    return [{owners.get(it, _GROUND) for cell in piece.cells for it in under(cell)} for piece in pieces]


def _stands(pieces: set[int], supports: Sequence[set[int]]) -> bool:
    """Returns whether each piece lies on the ground, or on a piece that stands."""
    standing = {_GROUND}
    while newest := {at for at in pieces - standing if supports[at] & standing}:
        standing |= newest
    return pieces <= standing
