"""The dot picture: a dot for each cell corner on a piece's boundary, with a space between columns."""

from collections.abc import Iterable, Iterator
from unicodedata import category, east_asian_width

from packsat.decoders.drawing.captions import (
    board_heading,
    cell_text,
    cells_text,
    entry_heading,
    named_parts,
    part_label,
    printable,
    size_list,
)
from packsat.decoders.drawing.limits import fits_text, refuse_large_text
from packsat.decoders.drawing.new_pieces import hint_notes
from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.decoders.text.grid import label_plan
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape

_MOST_COUNTED_DOTS = 100


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    return [OutputFile(_packing_text(subject) if isinstance(subject, Packing) else _puzzle_text(subject))]


def _packing_text(packing: Packing) -> str:
    """Returns the picture, and below it a list of the named rectangles, since not every name fits inside."""
    board, names = packing.board.shape, named_parts(packing.puzzle)
    named = [piece for piece in packing.pieces if piece.name in names]
    refuse_large_text(board)
    legend = sorted(f"{part_label(piece)} at {cell_text(piece.shape.origin, True)}\n" for piece in named)
    legend += [f"{note}\n" for note in hint_notes(packing, has_labels=False)]
    if packing.is_hint:  # there are no labels here by which to find the piece
        legend.append(f"New: {cells_text(packing.pieces[-1].shape, True)}\n")
    return _picture(board, [board, *(piece.shape for piece in packing.pieces)], named) + "".join(legend)


def _puzzle_text(puzzle: Puzzle) -> str:
    """Returns a picture of each piece and of the board, or only their sizes if they are too large."""
    if not all(map(fits_text, puzzle_shapes(puzzle))) or _is_large_cut_list(puzzle):
        return size_list(puzzle)
    parts = [f"{entry_heading(piece)}\n{_picture(piece.shape, [piece.shape])}" for piece in puzzle.pieces]
    board = _picture(puzzle.board.shape, [puzzle.board.shape]) if puzzle.board else ""
    board += "".join(f"{line}\n" for line in label_plan(puzzle))
    return "\n".join([*parts, f"{board_heading(puzzle)}\n{board}"])


def _is_large_cut_list(puzzle: Puzzle) -> bool:
    """Returns whether there are named parts with too many dots to count. Their headings give no sizes."""
    longest = max((max(piece.shape.size) for piece in puzzle.pieces), default=0)
    return longest > _MOST_COUNTED_DOTS and bool(named_parts(puzzle))


def _picture(frame: Shape, shapes: Iterable[Shape], named: Iterable[PlacedPiece] = ()) -> str:
    """Returns the outlines of the shapes in dots, with the `named` pieces' names inside where they fit."""
    (left, bottom, _), (width, height, _) = frame.origin, frame.size
    rows = [[" "] * (2 * width + 1) for _ in range(height + 1)]
    for shape in shapes:
        for x, y in _boundary(shape):
            rows[y - bottom][2 * (x - left)] = "."
    for piece in filter(_has_room_for_name, named):
        (x, y, _), (across, up, _), name = piece.shape.origin, piece.shape.size, printable(piece.name)
        start = 2 * (x - left) + across - len(name) // 2
        rows[y - bottom + up // 2][start : start + len(name)] = name
    return "".join("".join(row).rstrip() + "\n" for row in reversed(rows))


def _has_room_for_name(piece: PlacedPiece) -> bool:
    """Returns whether the name fits inside, with no character so wide or narrow that it shifts the dots."""
    width, height, _ = piece.shape.size
    narrow = all(
        east_asian_width(char) not in "WF" and category(char) not in ("Cf", "Mn") for char in piece.name
    )
    return narrow and height > 1 and len(printable(piece.name)) < 2 * width


def _boundary(shape: Shape) -> Iterator[tuple[int, int]]:
    """Yields the corners of the shape's cells that it does not surround."""
    squares = {(x, y) for x, y, _ in shape.cells}
    for x, y in {(x + dx, y + dy) for x, y in squares for dx in (0, 1) for dy in (0, 1)}:
        if not squares.issuperset([(x, y), (x - 1, y), (x, y - 1), (x - 1, y - 1)]):
            yield x, y
