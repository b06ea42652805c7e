"""What the picture of a puzzle shows: its shapes, or all copies of its pieces laid out apart on a table."""

from collections.abc import Sequence
from math import isqrt

from packsat.decoders.drawing.limits import refuse_above
from packsat.models.packing import PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape

_MOST_PIECES = 5000


def puzzle_shapes(puzzle: Puzzle) -> list[Shape]:
    """The shape of each entry, as the file orients it, and then the board's."""
    shapes = [piece.shape for piece in puzzle.pieces]
    return [*shapes, puzzle.board.shape] if puzzle.board else shapes


def spread_pieces(puzzle: Puzzle, format_name: str) -> list[PlacedPiece]:
    """Every copy that a packing may use. A piece without a limit appears as often as it must, or once."""
    counts = [_copies(piece, puzzle) for piece in puzzle.pieces]
    refuse_above(_MOST_PIECES, sum(counts), "pieces", format_name, "--format svg draws each piece once")
    pieces = [piece for piece, count in zip(puzzle.pieces, counts, strict=True) for _ in range(count)]
    shapes = _in_rows([piece.shape for piece in pieces])
    return [PlacedPiece(piece.name, shape) for piece, shape in zip(pieces, shapes, strict=True)]


def _copies(piece: Piece, puzzle: Puzzle) -> int:
    if piece.most is None:
        return max(piece.least, 1)
    room = puzzle.board.shape.volume // piece.shape.volume if puzzle.board else piece.most
    return min(piece.most, max(room, piece.least, 1))


def _in_rows(shapes: Sequence[Shape]) -> list[Shape]:
    """Rows from front to back that make about a square."""
    spacing = 1 + max((max(shape.size) for shape in shapes), default=0) // 10
    width = isqrt(sum((shape.size[0] + spacing) * (shape.size[1] + spacing) for shape in shapes))
    x = y = next_row = 0
    laid: list[Shape] = []
    for shape in shapes:
        if x >= width:
            x, y = 0, next_row
        laid.append(shape.at((x, y, 0)))
        x += shape.size[0] + spacing
        next_row = max(next_row, y + shape.size[1] + spacing)
    return laid
