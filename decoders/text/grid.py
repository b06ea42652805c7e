"""The grid: a label for each cell, seen from above, with the layers side by side from the bottom up."""

from collections.abc import Mapping, Sequence

from packsat.decoders.drawing.board_labels import cell_labels, grid_labels, labelled_outline
from packsat.decoders.drawing.captions import (
    board_heading,
    entry_heading,
    labels_for,
    legend,
    legend_lines,
    piece_labels,
    printable,
    size_list,
)
from packsat.decoders.drawing.colours import Colour
from packsat.decoders.drawing.limits import fits_text, refuse_large_text
from packsat.decoders.drawing.new_pieces import colours_with_old_paled, hint_notes, new_piece_notes
from packsat.decoders.drawing.piece_names import PieceNames
from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.models.board import Board
from packsat.models.grids import TRIANGLE
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, colour_map, with_fewest_layers

NEW = "*"  # after the label of the piece to place
_BETWEEN_LAYERS = 3


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    return [
        OutputFile(packing_text(subject, style) if isinstance(subject, Packing) else _puzzle_text(subject))
    ]


def packing_text(packing: Packing, style: Style) -> str:
    """Returns the layers and their legend, which `formats/packings/positions` must be able to read back."""
    frame = labelled_outline(packing.board)
    refuse_large_text(frame)
    labels = piece_labels(packing)
    marks = dict.fromkeys(packing.board.shape.cells, ".") | _label_marks(packing, labels)
    marks |= {cell: labels[at] for at, piece in enumerate(packing.pieces) for cell in piece.cells}
    if packing.is_hint:
        marks |= dict.fromkeys(packing.pieces[-1].cells, labels[-1] + NEW)
    painted = zip(packing.pieces, colours_with_old_paled(packing), strict=True) if style.colour else ()
    picture = layers_text(frame, marks, {cell: colour for piece, colour in painted for cell in piece.cells})
    # The stars already show a hint's piece in its layers, so only a dead end needs the hint in words.
    notes = (hint_notes(packing) if packing.taken_back else []) + new_piece_notes(packing)
    return picture + "".join(f"{line}\n" for line in [*_legend(packing, labels), *notes])


def _label_marks(packing: Packing, piece_marks: Sequence[str]) -> dict[Cell, str]:
    """Returns the board's labels, in parentheses if they look like a piece's. A position's cells get none."""
    board = packing.board
    if not (labels := grid_labels(board)):
        return {}
    names, taken = PieceNames(packing.puzzle), {mark.casefold() for mark in piece_marks}
    return {
        cell: f"({label})" if label.casefold() in taken or names.of(label) else label
        for cell, label in labels.items()
        if not (packing.is_partial and cell in board.shape)
    }


def _legend(packing: Packing, labels: Sequence[str]) -> list[str]:
    """Returns the legend's lines. A position, or a board with labels, needs more of them to be read back."""
    words = {label.casefold() for label in cell_labels(packing.board).values()}
    if not (words or packing.is_partial or packing.given):
        return legend(packing)
    names, has_one_name = PieceNames(packing.puzzle), len(packing.puzzle.numbers) == 1
    if has_one_name and words.isdisjoint(map(str.casefold, labels)):
        return legend(packing)
    pairs = zip(labels, (piece.name for piece in packing.pieces), strict=True)
    return legend_lines(
        (label, name) for label, name in pairs if names.of(label) != name or not label.startswith(name)
    )


def _puzzle_text(puzzle: Puzzle) -> str:
    """Returns the layers of each piece and of the board, or only their sizes if they are too large."""
    if not all(map(fits_text, puzzle_shapes(puzzle))):
        return size_list(puzzle)
    shapes = [with_fewest_layers(piece.shape) for piece in puzzle.pieces]
    parts = [
        f"{entry_heading(piece)}\n{layers_text(shape, _marks(shape), {})}"
        for piece, shape in zip(puzzle.pieces, shapes, strict=True)
    ]
    board = _board_picture(puzzle, puzzle.board) if puzzle.board else ""
    return "\n".join([*parts, f"{board_heading(puzzle)}\n{board}"])


def label_plan(puzzle: Puzzle) -> list[str]:
    """Returns the board's labels as the lines of a grid, if any, for formats with no room for words."""
    board = puzzle.board
    if board is None or not cell_labels(board) or not fits_text(labelled_outline(board)):
        return []
    return ["Labels:", *_board_picture(puzzle, board).splitlines()]


class GridLayout:
    """Says where each cell of `frame` goes in the text, if the longest label has `width` characters."""

    def __init__(self, frame: Shape, width: int) -> None:
        self._lattice = lattice = frame.lattice
        (left, front, self._bottom), (across, deep, _) = frame.origin, frame.size
        columns = (
            [left, left + across - 1] if isinstance(frame, Box) else list(map(lattice.column, frame.cells))
        )
        self._first_column, self._back = min(columns), front + deep - 1
        # Hexagons stand two of the lattice's columns apart, so for them a column is half of a label's room.
        columns_apart = lattice.stagger[0]
        self._column_width = width // columns_apart + 1
        self.pitch = self._column_width * columns_apart  # from one label to the next: at least width + 1
        self._layer_width = (max(columns) - min(columns)) * self._column_width + self.pitch + _BETWEEN_LAYERS

    def place(self, cell: Cell) -> tuple[int, int]:
        """Returns the row and the column of the first character of the cell's label, both from 0."""
        in_layer = (self._lattice.column(cell) - self._first_column) * self._column_width
        return self._back - cell[1], (cell[2] - self._bottom) * self._layer_width + in_layer


def layers_text(
    frame: Shape, marks: Mapping[Cell, str], colours: Mapping[Cell, Colour], width: int = 0
) -> str:
    """Returns the marks in layers side by side, with room for at least `width` characters each."""
    layout = GridLayout(frame, max(width, *map(len, marks.values())))
    rows: list[list[str]] = [[] for _ in range(frame.size[1])]
    ends = [0] * len(rows)
    for (row, column), cell in sorted((layout.place(cell), cell) for cell in marks):
        text = marks[cell].ljust(layout.pitch)
        rows[row] += [" " * (column - ends[row]), _coloured(text, colours[cell]) if cell in colours else text]
        ends[row] = column + layout.pitch
    return "".join("".join(row).rstrip() + "\n" for row in rows)


def _coloured(text: str, colour: Colour) -> str:
    """Returns the text on the nearest colour of the 256-colour palette, which every terminal in use knows."""
    red, green, blue = (max(0, round((level - 55) / 40)) for level in colour)
    return f"\x1b[38;5;16;48;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"


def _marks(shape: Shape, labels: Mapping[Cell, str] | None = None) -> dict[Cell, str]:
    """Returns each cell's label, or else its colour, or else "#". A triangle begins with "^" or "v"."""
    words = {**colour_map(shape), **(labels or {})}
    if shape.lattice == TRIANGLE:
        return {cell: "^v"[(cell[0] + cell[1]) % 2] + printable(words.get(cell, "")) for cell in shape.cells}
    return {cell: printable(words.get(cell, "#")) for cell in shape.cells}


def _board_picture(puzzle: Puzzle, board: Board) -> str:
    """Returns the board's layers, with its labels, colours, optional cells and blocked cells."""
    marks = _marks(board.shape, {cell: label for label, cell in board.labels})
    marks |= {cell: mark.removeprefix("#") + "+" for cell, mark in marks.items() if board.is_optional(cell)}
    # On the square grid it is `iso` that shows where the placed pieces lie.
    placed = () if puzzle.lattice.is_cubic else puzzle.placed
    notes = []
    for (name, shape), label in zip(placed, labels_for([name for name, _ in placed]), strict=True):
        marks |= dict.fromkeys(shape.cells, label)
        notes += [f"{label} = {printable(name)}\n"] if label != name else []
    if blocked := {cell: f"({printable(label)})" for label, cell in board.blocked if label}:
        notes.append("Blocked: the cells in parentheses\n")
    return layers_text(labelled_outline(board), marks | blocked, {}) + "".join(notes)
