"""Why a puzzle has no packing."""

from packsat.encoders.bounds import volumes_add_up
from packsat.models.board import Board
from packsat.models.puzzle import Puzzle


def quick_reason(puzzle: Puzzle, board: Board) -> str | None:
    """A cheap proof that this board has no packing. It is tried before every search."""
    return None if volumes_add_up(puzzle, board) else "the volumes differ"
