"""Designing a new puzzle."""

import re
from collections.abc import Callable, Sequence
from threading import Event
from typing import Literal, TypedDict, Unpack

from packsat.arguments import checked
from packsat.formats.boards import Block
from packsat.formats.loading import Name, board_from
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.errors import InputError, interrupt_with, notify, shown
from packsat.models.shape import without_colours
from packsat.models.words import listed
from packsat.search.designing.brief import HIGHEST, Brief
from packsat.search.designing.designer import Design, Designer, DesignProgress
from packsat.search.options import Options

# A search cannot tell that no design is left to find, so it must not run for ever unless it is asked to.
_DEFAULT_SECONDS = 60

Sizes = str | int | Sequence[int]


class DesignOptions(TypedDict, total=False):
    threads: int | None
    time_limit: float | None
    seed: int
    cancel: Event | None


@checked
def design(
    *,
    parts: int,
    box: str | Sequence[int] | None = None,
    board: Name | None = None,
    grid: str | None = None,
    block: Sequence[Block] = (),
    holes: int = 0,
    sizes: Sizes | None = None,
    level: int | Literal["max"] | None = None,
    progress: Callable[[DesignProgress], object] | None = None,
    **options: Unpack[DesignOptions],
) -> Design:
    """Returns a cut of the board into so many connected `parts`, which fit it in exactly one way.

    `box`, `board` and `block` are as for `load`, and `grid` is that of a board such as "hexagon 4". `holes`
    cells stay empty. `sizes` has the least and most cells of a piece, as (4, 6) or "4-6". A solid design of
    cubes comes apart by slides, and needs at least `level` of them to remove anything; "max" goes as high as
    the `time_limit` allows, which is 60 s by default. `progress` is called with the best design so far.

    >>> len(design(box="3x3x3", parts=6).puzzle.pieces)
    6
    """
    brief = brief_of(board_from(box, board, block, grid), parts, holes, sizes, level)
    best = design_for(brief, options, progress)
    if best.was_interrupted:
        raise interrupt_with(best)
    return best


def brief_of(board: Board, parts: int, holes: int, sizes: Sizes | None, level: int | str | None) -> Brief:
    """Returns the request, or raises InputError if it plainly cannot be met."""
    if level not in (None, "max"):
        limits.require_within(int(level or 0), HIGHEST - 1, "moves as the level")
    goal = None if level is None else HIGHEST if level == "max" else int(level)
    return Brief(_bare(board), int(parts), int(holes), None if sizes is None else _bounds(sizes), goal)


def design_for(
    brief: Brief, keywords: DesignOptions, progress: Callable[[DesignProgress], object] | None
) -> Design:
    """Returns what `design` does, and after Ctrl-C the best so far."""
    options = Options("auto", keywords.get("threads"), keywords.get("time_limit"), keywords.get("seed", 0))
    seconds = _DEFAULT_SECONDS if options.time_limit is None else options.time_limit
    return Designer(brief, options, Budget(seconds, keywords.get("cancel")), progress).run()


def _bare(board: Board) -> Board:
    """Returns a board of the same cells, and tells the user what else the given one had."""
    extras = {
        "colours": board.shape.colours,
        "labels": board.labels,
        "gaps": board.gaps or board.optional,
        "walls": board.opening is not None,
    }
    if dropped := [name for name, value in extras.items() if value]:
        notify(f"A design takes only the cells of the board, and not its {listed(dropped, 'or')}.")
    return Board(without_colours(board.shape), board.flat)


def _bounds(sizes: Sizes) -> tuple[int, int]:
    """Returns the least and the most cells of a piece. One number stands for both."""
    if isinstance(sizes, range) and sizes:
        sizes = sizes[0], sizes[-1]
    text = "-".join(map(str, sizes)) if isinstance(sizes, tuple | list) else str(sizes)
    if match := re.fullmatch(r"\s*([0-9]{1,9})\s*(?:-\s*([0-9]{1,9})\s*)?", text):
        least, most = int(match[1]), int(match[2] or match[1])
        if 1 <= least <= most:
            return least, most
    raise InputError(f"`sizes` takes the least and the most cells of a piece, like 4-6, not {shown(sizes)}")
