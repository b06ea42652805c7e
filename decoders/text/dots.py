"""The dot picture: a dot for each cell corner on a piece's boundary, with a space between columns."""

from collections.abc import Iterable, Iterator

from packsat.decoders.drawing.captions import board_heading, entry_heading
from packsat.decoders.drawing.limits import refuse_large_text
from packsat.decoders.drawing.style import Style
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape


def draw_packing(packing: Packing, style: Style) -> str:
    board = packing.board.shape
    return _picture(board, [board, *(piece.shape for piece in packing.pieces)])


def draw_puzzle(puzzle: Puzzle, style: Style) -> str:
    parts = [f"{entry_heading(piece)}\n{_picture(piece.shape, [piece.shape])}" for piece in puzzle.pieces]
    board = _picture(puzzle.board.shape, [puzzle.board.shape]) if puzzle.board else ""
    return "\n".join([*parts, f"{board_heading(puzzle)}\n{board}"])


def _picture(frame: Shape, shapes: Iterable[Shape]) -> str:
    refuse_large_text(frame)
    (left, bottom, _), (width, height, _) = frame.origin, frame.size
    rows = [[" "] * (width + 1) for _ in range(height + 1)]
    for shape in shapes:
        for x, y in _boundary(shape):
            rows[y - bottom][x - left] = "."
    return "".join(" ".join(row).rstrip() + "\n" for row in reversed(rows))


def _boundary(shape: Shape) -> Iterator[tuple[int, int]]:
    """The corners of its cells that it does not surround."""
    squares = {(x, y) for x, y, _ in shape.cells}
    for x, y in {(x + dx, y + dy) for x, y in squares for dx in (0, 1) for dy in (0, 1)}:
        if not squares.issuperset([(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)]):
            yield x, y
