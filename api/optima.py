"""The best packing: the fullest on a board, or the one in the smallest box."""

import os
from collections.abc import Mapping
from typing import Unpack

from packsat.arguments import checked
from packsat.formats.loading import Source, without_board
from packsat.formats.toml.mappings import as_parsed
from packsat.models.errors import InputError, interrupt_with
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.questions import question_of, search_for
from packsat.search.optima.fullest import fullest
from packsat.search.optima.shortest_strip import shortest_strip
from packsat.search.optima.smallest_box import smallest_box, with_token_board
from packsat.search.options import OptionValues
from packsat.search.results import Optimum


@checked
def maximize(puzzle: Source, objective: str = "cells", **options: Unpack[OptionValues]) -> Optimum:
    """Returns the partial packing that covers most "cells" or has most "pieces".

    Any piece may be left out, and any cell may stay empty. A puzzle with rules is refused.

    >>> best = maximize("mutilated-chessboard", "pieces")
    >>> best.value, best.proved
    (30, True)
    """
    return _unless_interrupted(fullest_packing(puzzle, objective, options))


@checked
def fit(
    puzzle: Source | None = None,
    *,
    pieces: str | os.PathLike[str] | None = None,
    solid: bool = False,
    width: int | None = None,
    **options: Unpack[OptionValues],
) -> Optimum:
    """Returns the box of least area or volume that holds each piece as often as it is needed, with gaps.

    The puzzle's board only says whether the box is flat; `solid` lets flat pieces be stacked.
    With `width`, the box is the shortest flat strip that is so wide.

    >>> fit(pieces="tetrominoes").packing.size
    (3, 7)
    """
    return _unless_interrupted(tightest_packing(loose_pieces(puzzle, pieces, solid), width, options))


def fullest_packing(puzzle: Source, objective: str, options: OptionValues) -> Optimum:
    """Returns what `maximize` does, and after Ctrl-C the best so far."""
    return fullest(search_for(question_of(puzzle), "find", options), objective)


def tightest_packing(loose: Puzzle, width: int | None, options: OptionValues) -> Optimum:
    """Returns what `fit` does for these `loose_pieces`, and after Ctrl-C the best so far."""
    search = search_for(question_of(loose), "find", options)
    return smallest_box(search) if width is None else shortest_strip(search, int(width))


def loose_pieces(source: Source | None, pieces: str | os.PathLike[str] | None, solid: bool) -> Puzzle:
    """Returns the pieces for `fit`, on a token board. The source need not have a board of its own."""
    if isinstance(source, Mapping):
        source = as_parsed(source)  # it may be read twice, and an iterator in it would be spent
    try:
        puzzle = load(source, pieces=pieces)
    except InputError as error:
        try:
            puzzle = without_board(source, pieces)
        except InputError as other:
            raise (error if source == "-" else other) from None
    return with_token_board(puzzle, solid)


def _unless_interrupted(best: Optimum) -> Optimum:
    if best.was_interrupted:
        raise interrupt_with(best)
    return best
