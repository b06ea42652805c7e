"""The boards to try for a puzzle."""

from math import isqrt

from packsat.encoders.compressed import side_sums
from packsat.models.board import Board
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box

_TRIAL_DIVISION = 10**6


def boards_for(puzzle: Puzzle) -> list[Board]:
    """Its own board, or each sheet of the pieces' area that holds every piece, squarest first."""
    if puzzle.board is not None:
        return [puzzle.board]
    area = sum(kind.least * kind.volume for kind in puzzle.kinds)
    tallest = isqrt(area)
    if tallest <= _TRIAL_DIVISION:
        heights = list(range(tallest, 0, -1))
    else:
        heights = sorted(
            side_sums([(kind, kind.least) for kind in puzzle.kinds], 1, tallest) - {0}, reverse=True
        )
    sheets = [Box((area // height, height, 1)) for height in heights if area % height == 0]
    return [Board(sheet, flat=True) for sheet in sheets if _holds_each_piece(sheet, puzzle)]


def _holds_each_piece(sheet: Box, puzzle: Puzzle) -> bool:
    return all(
        any(shape.size[0] <= sheet.size[0] and shape.size[1] <= sheet.size[1] for shape in kind.orientations)
        for kind in puzzle.kinds
    )
