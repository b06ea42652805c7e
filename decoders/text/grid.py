"""The grid: a label for each cell, seen from above, with the layers side by side from the bottom up."""

from collections.abc import Mapping

from packsat.decoders.drawing.captions import (
    board_heading,
    entry_heading,
    labels_for,
    legend,
    piece_labels,
    printable,
    size_list,
)
from packsat.decoders.drawing.colours import piece_colour
from packsat.decoders.drawing.limits import fits_text, refuse_large_text
from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.drawing.style import Style
from packsat.decoders.text.grid_layout import GridLayout
from packsat.models.board import Board
from packsat.models.grids import TRIANGLE
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, colour_map, with_fewest_layers


def draw_packing(packing: Packing, style: Style) -> str:
    refuse_large_text(packing.board.shape)
    labels = piece_labels(packing)
    owners = {cell: index for index, piece in enumerate(packing.pieces) for cell in piece.cells}
    marks = dict.fromkeys(packing.board.shape.cells, ".")
    marks |= {cell: labels[index] for cell, index in owners.items()}
    picture = draw_layers(packing.board.shape, marks, owners if style.colour else {})
    return picture + "".join(f"{line}\n" for line in legend(packing))


def draw_puzzle(puzzle: Puzzle, style: Style) -> str:
    if not all(map(fits_text, puzzle_shapes(puzzle))):
        return size_list(puzzle)
    shapes = [with_fewest_layers(piece.shape) for piece in puzzle.pieces]
    parts = [
        f"{entry_heading(piece)}\n{draw_layers(shape, _marks(shape), {})}"
        for piece, shape in zip(puzzle.pieces, shapes, strict=True)
    ]
    board = _board_picture(puzzle, puzzle.board) if puzzle.board else ""
    return "\n".join([*parts, f"{board_heading(puzzle)}\n{board}"])


def draw_layers(frame: Shape, marks: Mapping[Cell, str], owners: Mapping[Cell, int], width: int = 0) -> str:
    """The cells in `owners` get their piece's colour. Each mark has room for at least `width` characters."""
    layout = GridLayout(frame, max(width, *map(len, marks.values())))
    rows: list[list[str]] = [[] for _ in range(frame.size[1])]
    ends = [0] * len(rows)
    for (row, column), cell in sorted((layout.place(cell), cell) for cell in marks):
        text = marks[cell].ljust(layout.pitch)
        rows[row] += [" " * (column - ends[row]), _coloured(text, owners[cell]) if cell in owners else text]
        ends[row] = column + layout.pitch
    return "".join("".join(row).rstrip() + "\n" for row in rows)


def _coloured(text: str, piece: int) -> str:
    """The nearest of the 6x6x6 colours in the 256-colour palette, which every terminal in use knows."""
    red, green, blue = (max(0, round((level - 55) / 40)) for level in piece_colour(piece))
    return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"


def _marks(shape: Shape, labels: Mapping[Cell, str] | None = None) -> dict[Cell, str]:
    """A cell shows its label, or else its colour. A triangle first shows which way it points."""
    words = {**colour_map(shape), **(labels or {})}
    if shape.lattice == TRIANGLE:
        return {cell: "^v"[(cell[0] + cell[1]) % 2] + printable(words.get(cell, "")) for cell in shape.cells}
    return {cell: printable(words.get(cell, "#")) for cell in shape.cells}


def _board_picture(puzzle: Puzzle, board: Board) -> str:
    marks = _marks(board.shape, {cell: label for label, cell in board.labels})
    marks |= {cell: mark.removeprefix("#") + "+" for cell, mark in marks.items() if board.is_optional(cell)}
    # On the square grid it is `iso` that shows where the placed pieces lie.
    placed = () if puzzle.lattice.is_cubic else puzzle.placed
    legend_lines = []
    for (name, shape), label in zip(placed, labels_for([name for name, _ in placed]), strict=True):
        marks |= dict.fromkeys(shape.cells, label)
        legend_lines += [f"{label} = {printable(name)}\n"] if label != name else []
    return draw_layers(board.shape, marks, {}) + "".join(legend_lines)
