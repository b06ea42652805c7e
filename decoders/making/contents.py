"""What there is to make of a puzzle or a packing: its pieces, and the room that their box must have."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.limits import refuse_above, refuse_large_meshes
from packsat.decoders.drawing.spread import Exhibit, exhibits_of
from packsat.decoders.drawing.style import Style
from packsat.models.board import Board
from packsat.models.errors import InputError, notify
from packsat.models.grids import HEXAGON, SQUARE, TRIANGLE
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape
from packsat.models.words import listed

MOST_CELLS = 20_000
_MOST_NAMED = 40  # in a message


def puzzle_of(subject: Packing | Puzzle) -> Puzzle:
    return subject if isinstance(subject, Puzzle) else subject.puzzle


def why_not_flat(puzzle: Puzzle) -> str:
    """Returns why the puzzle cannot be made from a sheet, or "" if it can."""
    if puzzle.lattice not in (SQUARE, HEXAGON, TRIANGLE):
        return f"is made of {puzzle.lattice.noun}"
    if not puzzle.flat:
        board = puzzle.board
        is_one_layer = board is not None and board.shape.size[2] == 1 and board.shape.volume > 1
        return "is solid, since its board has three coordinates" if is_one_layer else "is solid"
    solid = [piece.name for piece in puzzle.pieces if not piece.orientations(flat=True)]
    return f"has pieces that cannot lie flat: {named(solid)}" if solid else ""


def pieces_of(subject: Packing | Puzzle, format_name: str) -> list[Exhibit]:
    """Returns a packing's pieces as they lie, or all copies of a puzzle's. There must be at least one."""
    pieces = exhibits_of(_laid_flat(subject) if isinstance(subject, Puzzle) else subject, format_name)
    if not pieces:
        raise InputError(f"there is no piece to write as {format_name}")
    refuse_large_parts([piece.shape for piece in pieces], format_name)
    return pieces


def needed_pieces(puzzle: Puzzle, format_name: str) -> list[Exhibit]:
    """Returns one copy of each piece that every packing has, which can be checked before a search."""
    pieces = [Exhibit(piece.name, piece.shape) for piece in _laid_flat(puzzle).pieces if piece.least]
    refuse_large_parts([piece.shape for piece in pieces], format_name)
    return pieces


def _laid_flat(puzzle: Puzzle) -> Puzzle:
    """Returns the puzzle with each piece lying down, if it is flat. A file may draw a piece standing up."""
    if why_not_flat(puzzle):
        return puzzle
    pieces = (replace(piece, shape=piece.orientations(flat=True)[0]) for piece in puzzle.pieces)
    return replace(puzzle, pieces=tuple(pieces))


def tell_of_unlimited_copies(subject: Packing | Puzzle) -> None:
    """Gives a notice if the files may hold too few copies to fill the board."""
    pieces = subject.pieces if isinstance(subject, Puzzle) else ()
    if names := [piece.name for piece in pieces if piece.most is None]:
        notify(
            f"There is no limit on the copies of {named(names)}, so only the least number is made, or one. "
            "A packing from `solve()` has enough to fill the board."
        )


def refuse_large_parts(shapes: Sequence[Shape], format_name: str) -> None:
    """Raises TooLargeError for too many cells. A plain box counts as one, whatever its size."""
    refuse_large_meshes(shapes, format_name)
    cells = sum(1 if isinstance(shape, Box) else shape.volume for shape in shapes)
    refuse_above(MOST_CELLS, cells, "cells", format_name)


def board_to_box(subject: Packing | Puzzle, style: Style) -> Board | None:
    """Returns the board whose box is to be made, or None if none is asked for."""
    if style.with_box and subject.board is None:
        raise InputError(
            "`with_box` needs a board: give one with `box`, or let `solve()` or `fit()` choose one"
        )
    return subject.board if style.with_box else None


def room_of(board: Board) -> Shape:
    """Returns the cells that the box has room for. A tray includes blocked cells, which change daily."""
    return board.unblocked if board.unblocked and board.opening is None else board.shape


def named(names: Iterable[str]) -> str:
    """Returns the different names as a list for a message, such as "L, T and V"."""
    return listed([printable(name) for name in dict.fromkeys(names)], most=_MOST_NAMED)
