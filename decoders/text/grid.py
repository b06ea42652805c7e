"""The grid: a label for each cell, seen from above, with the layers side by side from the bottom up."""

from collections.abc import Mapping

from packsat.decoders.drawing.captions import (
    board_heading,
    entry_heading,
    legend,
    piece_labels,
    printable,
    size_list,
)
from packsat.decoders.drawing.colours import piece_colour
from packsat.decoders.drawing.limits import fits_text, refuse_large_text
from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.drawing.style import Style
from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, colour_map

_BETWEEN_LAYERS = "   "


def draw_packing(packing: Packing, style: Style) -> str:
    refuse_large_text(packing.board.shape)
    labels = piece_labels(packing)
    owners = {cell: index for index, piece in enumerate(packing.pieces) for cell in piece.cells}
    marks = dict.fromkeys(packing.board.shape.cells, ".")
    marks |= {cell: labels[index] for cell, index in owners.items()}
    picture = _layers(packing.board.shape, marks, owners if style.colour else {})
    return picture + "".join(f"{line}\n" for line in legend(packing))


def draw_puzzle(puzzle: Puzzle, style: Style) -> str:
    if not all(map(fits_text, puzzle_shapes(puzzle))):
        return size_list(puzzle)
    parts = [
        f"{entry_heading(piece)}\n{_layers(piece.shape, _marks(piece.shape), {})}" for piece in puzzle.pieces
    ]
    board = _layers(puzzle.board.shape, _board_marks(puzzle.board), {}) if puzzle.board else ""
    return "\n".join([*parts, f"{board_heading(puzzle)}\n{board}"])


def _marks(shape: Shape) -> dict[Cell, str]:
    colours = colour_map(shape)
    return {cell: printable(colours.get(cell, "#")) for cell in shape.cells}


def _board_marks(board: Board) -> dict[Cell, str]:
    marks = _marks(board.shape)
    marks |= {cell: printable(label) for label, cell in board.labels if cell in board.shape}
    optional = {cell: mark.removeprefix("#") + "+" for cell, mark in marks.items() if board.is_optional(cell)}
    return marks | optional


def _layers(frame: Shape, marks: Mapping[Cell, str], owners: Mapping[Cell, int]) -> str:
    """The cells in `owners` get their piece's colour."""
    xs, ys, zs = (range(low, low + side) for low, side in zip(frame.origin, frame.size, strict=True))
    width = max(map(len, marks.values()))

    def field(cell: Cell) -> str:
        text = marks.get(cell, "").ljust(width) + " "
        if cell not in owners:
            return text
        # The nearest of the 6x6x6 colours in the 256-colour palette, which every terminal in use knows.
        red, green, blue = (max(0, round((level - 55) / 40)) for level in piece_colour(owners[cell]))
        return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"

    rows = (_BETWEEN_LAYERS.join("".join(field((x, y, z)) for x in xs) for z in zs) for y in reversed(ys))
    return "".join(row.rstrip() + "\n" for row in rows)
