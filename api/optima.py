"""The best partial packing, and the smallest box."""

import os
from dataclasses import replace
from typing import Unpack

from packsat.formats.loading import Source
from packsat.models.errors import InputError
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.search.context import Search
from packsat.search.optima.fullest import fullest
from packsat.search.optima.smallest_box import smallest_box, with_token_board
from packsat.search.options import Options, OptionValues
from packsat.search.results import Optimum


def maximize(puzzle: Source, objective: str = "cells", **options: Unpack[OptionValues]) -> Optimum:
    """The partial packing that covers most "cells" or has most "pieces".

    Any piece may be left out, and any cell may stay empty. All other rules hold.

    >>> best = maximize("mutilated-chessboard", "pieces")
    >>> best.value, best.proved
    (30, True)
    """
    return fullest(Search(load(puzzle), Options(**options), "find"), objective)


def fit(
    puzzle: Source | None = None,
    *,
    pieces: str | os.PathLike[str] | None = None,
    solid: bool = False,
    **options: Unpack[OptionValues],
) -> Optimum:
    """The box of least area or volume that holds each piece as often as it is needed. Gaps are allowed.

    The puzzle's board only says whether the box is flat; `solid` lets flat pieces be stacked.

    >>> fit(pieces="tetrominoes").packing.size
    (3, 7)
    """
    return smallest_box(Search(loose_pieces(puzzle, pieces, solid), Options(**options), "find"))


def loose_pieces(source: Source | None, pieces: str | os.PathLike[str] | None, solid: bool) -> Puzzle:
    """The pieces for `fit`. They need no board, so one is lent to a puzzle that does not load without."""
    try:
        puzzle = load(source, pieces=pieces)
    except InputError as error:
        try:
            puzzle = replace(load(source, pieces=pieces, box=(1, 1, 1)), board=None)
        except InputError as other:
            raise (error if source == "-" else other) from None
    return with_token_board(puzzle, solid)
