"""Packings and puzzles as isometric ASCII pictures."""

from collections.abc import Sequence
from dataclasses import replace

from packsat.decoders.drawing import captions
from packsat.decoders.drawing.colours import paints_of
from packsat.decoders.drawing.limits import refuse_above, refuse_many_cells
from packsat.decoders.drawing.new_pieces import colours_with_old_paled, hint_notes, new_piece_notes
from packsat.decoders.drawing.piece_colours import colour_of_name, full_colours
from packsat.decoders.drawing.spread import puzzle_shapes
from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.decoders.text.canvas import TextItem, draw_items, picture_area
from packsat.decoders.text.grid import label_plan
from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, bounding_box, colour_map

SHADE = "\\"  # fills the faces of a piece that is new, or has just moved
_MOST_CHARACTERS = 2_000_000
_OPTIONAL = "?"  # puzzle files use +, which would look like a corner here


def draw(subject: Packing | Puzzle, style: Style) -> list[OutputFile]:
    return [
        OutputFile(
            packing_text(subject, style) if isinstance(subject, Packing) else _puzzle_text(subject, style)
        )
    ]


def packing_text(packing: Packing, style: Style) -> str:
    """Returns the picture of the packing, with its legend and notes below."""
    shapes = [piece.shape for piece in packing.pieces]
    _refuse_large(shapes, [bounding_box(shapes)])
    items = labelled_items(packing, style)
    if style.colour:
        colours = colours_with_old_paled(packing)
        items = [replace(item, colour=it) for item, it in zip(items, colours, strict=True)]
    if packing.is_hint:
        items[-1] = replace(items[-1], fill=SHADE)
    notes = captions.legend(packing) + captions.gap_notes(packing) + hint_notes(packing)
    return paragraphs([draw_items(items), notes + new_piece_notes(packing)])


def _puzzle_text(puzzle: Puzzle, style: Style) -> str:
    """Returns each piece as its file orients it and then the board, or only their sizes if too large."""
    shapes = puzzle_shapes(puzzle)
    try:
        _refuse_large(shapes, shapes)
    except TooLargeError:
        return captions.size_list(puzzle)
    marks = _colour_marks(list(paints_of(puzzle)))
    parts = [[captions.printable(puzzle.title)] if puzzle.title else []]
    for piece in puzzle.pieces:
        colour = colour_of_name(puzzle, piece.name) if style.colour else None
        item = TextItem(piece.shape, colour=colour, marks=_marked(piece.shape, marks))
        parts.append([captions.entry_heading(piece), *draw_items([item])])
    parts.append([captions.board_heading(puzzle)])
    if puzzle.board:
        parts[-1] += _board_lines(puzzle, puzzle.board, marks)
    parts.append([f"{mark} = {captions.printable(name)}" for name, mark in marks.items() if mark != name])
    return paragraphs([*parts, label_plan(puzzle)])


def labelled_items(packing: Packing, style: Style) -> list[TextItem]:
    """Returns an item for each of the packing's pieces."""
    labels, colours = captions.piece_labels(packing), full_colours(packing)
    return [
        TextItem(piece.shape, labels[index], colour=colours[index] if style.colour else None)
        for index, piece in enumerate(packing.pieces)
    ]


def paragraphs(parts: Sequence[Sequence[str]]) -> str:
    """Returns the parts' lines as one text, with a blank line between parts. Empty parts are left out."""
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _refuse_large(shapes: Sequence[Shape], frames: Sequence[Shape]) -> None:
    refuse_many_cells(shapes, "iso")
    refuse_above(_MOST_CHARACTERS, sum(picture_area(frame.size) for frame in frames), "characters", "iso")


def _colour_marks(names: Sequence[str]) -> dict[str, str]:
    """Returns a mark for each colour name: its first two letters, if those tell the names apart."""
    starts = [name[:2] for name in names]
    marks = captions.labels_for(starts if len(set(starts)) == len(names) else names)
    return dict(zip(names, marks, strict=True))


def _marked(shape: Shape, marks: dict[str, str]) -> dict[Cell, str]:
    """Returns the mark of each coloured cell."""
    return {cell: marks[name] for cell, name in colour_map(shape).items()}


def _board_lines(puzzle: Puzzle, board: Board, colour_marks: dict[str, str]) -> list[str]:
    """Returns the picture of the board with its placed pieces, and the key to its marks."""
    marks = _marked(board.shape, colour_marks)
    marks |= {cell: _OPTIONAL + marks.get(cell, "") for cell in board.optional}
    names = [name for name, _ in puzzle.placed]
    labels = captions.labels_for(names)
    placed = [TextItem(shape, label) for (_, shape), label in zip(puzzle.placed, labels, strict=True)]
    pairs = zip(names, labels, strict=True)
    notes = [f"{label} = {captions.printable(name)}" for name, label in pairs if label != name]
    if board.optional:
        notes.append(f"{_OPTIONAL} = a cell that may stay empty")
    return draw_items([TextItem(board.shape, marks=marks), *placed]) + notes
