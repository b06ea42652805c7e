"""Packings and puzzles as isometric ASCII pictures."""

from collections.abc import Sequence

from packsat.decoders.drawing.captions import (
    board_heading,
    counted,
    empty_count,
    entry_heading,
    labels_for,
    legend,
    piece_labels,
    printable,
)
from packsat.decoders.drawing.colours import paints_of, piece_colour
from packsat.decoders.drawing.limits import refuse_above, refuse_many_cells
from packsat.decoders.drawing.style import Style
from packsat.decoders.text.canvas import Solid, draw_solids, picture_area
from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, bounding_box, colour_map

_MOST_CHARACTERS = 2_000_000
_OPTIONAL = "?"  # a file's + would pass for a corner


def draw_packing(packing: Packing, style: Style) -> str:
    shapes = [piece.shape for piece in packing.pieces]
    _refuse_large(shapes, [bounding_box(shapes)])
    lines = draw_solids(labelled_solids(packing, style))
    notes = legend([piece.name for piece in packing.pieces], piece_labels(packing))
    if empty := empty_count(packing):
        notes.append(f"{counted(empty, 'cell')} left empty")
    return paragraphs([lines, notes])


def draw_puzzle(puzzle: Puzzle, style: Style) -> str:
    """Each piece as its file orients it, then the board."""
    shapes = [piece.shape for piece in puzzle.pieces] + ([puzzle.board.shape] if puzzle.board else [])
    _refuse_large(shapes, shapes)
    names = list(paints_of(puzzle))
    marks = dict(zip(names, _colour_marks(names), strict=True))
    parts = [[printable(puzzle.title)] if puzzle.title else []]
    for index, piece in enumerate(puzzle.pieces):
        colour = piece_colour(index) if style.colour else None
        solid = Solid(piece.shape, colour=colour, marks=_marked(piece.shape, marks))
        parts.append([entry_heading(piece), *draw_solids([solid])])
    parts.append([board_heading(puzzle.board, puzzle.pieces)])
    if puzzle.board:
        parts[-1] += _board_lines(puzzle, puzzle.board, marks)
    parts.append([f"{mark} = {printable(name)}" for name, mark in marks.items() if mark != name])
    return paragraphs(parts)


def labelled_solids(packing: Packing, style: Style) -> list[Solid]:
    return [
        Solid(piece.shape, label, colour=piece_colour(index) if style.colour else None)
        for index, (piece, label) in enumerate(zip(packing.pieces, piece_labels(packing), strict=True))
    ]


def paragraphs(parts: Sequence[Sequence[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _refuse_large(shapes: Sequence[Shape], frames: Sequence[Shape]) -> None:
    refuse_many_cells(shapes, "iso")
    refuse_above(_MOST_CHARACTERS, sum(picture_area(frame.size) for frame in frames), "characters", "iso")


def _colour_marks(names: Sequence[str]) -> list[str]:
    """The first two letters of each name, or else any labels that differ."""
    starts = [name[:2] for name in names]
    return labels_for(starts if len(set(starts)) == len(names) else names)


def _marked(shape: Shape, marks: dict[str, str]) -> dict[Cell, str]:
    return {cell: marks[name] for cell, name in colour_map(shape).items()}


def _board_lines(puzzle: Puzzle, board: Board, colour_marks: dict[str, str]) -> list[str]:
    marks = _marked(board.shape, colour_marks)
    marks |= {cell: _OPTIONAL + marks.get(cell, "") for cell in board.optional}
    names = [name for name, _ in puzzle.placed]
    labels = labels_for(names)
    placed = [Solid(shape, label) for (_, shape), label in zip(puzzle.placed, labels, strict=True)]
    notes = [
        f"{label} = {printable(name)}" for name, label in zip(names, labels, strict=True) if label != name
    ]
    if board.optional:
        notes.append(f"{_OPTIONAL} = a cell that may stay empty")
    return draw_solids([Solid(board.shape, marks=marks), *placed]) + notes
