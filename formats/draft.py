"""What the readers return, and the checks that make a puzzle of it once the options are applied."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from packsat.formats.rules import read_rules
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, nearest, notify
from packsat.models.grids import SQUARE
from packsat.models.lattice import Cell, Lattice, add, subtract
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, on_layers_of

_MOST_NAMED = 5


@dataclass(frozen=True)
class Outline:
    """The shape of a board or a piece, as written.

    If a list gave it, `listed` has the cells in order. If a picture did, `frame` has the places of all its
    marks, with those for no cell.
    """

    shape: Shape
    flat: bool
    optional: frozenset[Cell] = frozenset()
    listed: list[Cell] | None = None
    frame: Collection[Cell] = ()

    def as_board(self) -> Board:
        # Even one layer of balls is solid: it has no upper side that a piece must keep.
        return Board(self.shape, self.flat and not self.shape.lattice.has_balls, self.optional)


@dataclass(frozen=True)
class Draft:
    """An unchecked puzzle. `any_box` says that it has no board on purpose: any box that is filled will do."""

    pieces: tuple[Piece, ...]
    board: Board | None = None
    title: str = ""
    rectangles: bool = False
    any_box: bool = False
    notice: str = ""  # for the user, about how the file was read
    from_burrtools: bool = False
    is_typed: bool = False  # whether the pieces' cells were typed, so that one may have slipped
    rules: tuple[object, ...] = ()  # as they were written
    problems: int = 1  # in the BurrTools file from which it is one

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Draft":
        draft = cls(puzzle.pieces, puzzle.board, puzzle.title, puzzle.rectangles, rules=puzzle.rules)
        return replace(draft, any_box=puzzle.board is None, from_burrtools=puzzle.from_burrtools)

    @property
    def lattice(self) -> Lattice:
        """Returns the grid of the pieces, or else that of the board."""
        if self.pieces:
            return self.pieces[0].shape.lattice
        return self.board.shape.lattice if self.board else SQUARE

    def finish(self) -> Puzzle:
        """Returns the puzzle, or raises InputError if its pieces and board do not go together."""
        if not self.pieces:
            raise InputError("there are no pieces: add a [[pieces]] section, or give `pieces`")
        if self.board is None and not self.lattice.is_cubic:
            example = "pyramid 5" if self.lattice.has_balls else "hexagon 4"
            raise InputError(f'there is no board: give one like `board="{example}"`, or a [board] section')
        if self.board is None and not self.any_box:
            raise InputError("there is no board: give `box` or `board`, or add a [board] section to a file")
        pieces = self.pieces
        if self.board and (lattice := self.board.shape.lattice).has_balls:  # typed in either sort of layers
            pieces = tuple(replace(piece, shape=on_layers_of(lattice, piece.shape)) for piece in pieces)
        if self.board and not all(isinstance(piece.shape, Box) for piece in self.pieces):
            # Only boxes can be packed without going through the board's cells.
            limits.require_within(self.board.shape.volume, limits.CELLS, "cells on the board")
        if self.board and self.board.opening is not None:
            _require_sound_opening(self.board)
        pieces, board = _with_one_spelling(pieces, self.board) if self.board else (pieces, None)
        puzzle = Puzzle(pieces, board, self.title, self.rectangles, self.from_burrtools)
        if self.is_typed:
            _mention_loose_parts(puzzle.pieces)
        for piece in puzzle.pieces:
            if fault := _fault(piece, self.board):
                raise InputError(fault, f"piece {piece.name!r}")
        puzzle.placed  # noqa: B018 (working this out refuses a bad `at`)
        return read_rules(puzzle, self.rules) if self.rules else puzzle


def require_piece_cells(cells: int) -> None:
    limits.require_within(cells, limits.PIECE_CELLS, "cells in drawn, listed or coloured pieces")


def gather(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Returns the pieces as a tuple. It raises at the first that breaks a limit, and takes no more."""
    gathered = []
    cells = copies = 0
    for piece in pieces:
        gathered.append(piece)
        if not isinstance(piece.shape, Box):
            cells += piece.shape.volume
        copies += piece.least
        limits.require_within(len(gathered), limits.PIECES, "pieces")
        limits.require_within(copies, limits.COPIES, "copies of pieces")
        require_piece_cells(cells)
    return tuple(gathered)


def colour_names(shapes: Sequence[Shape]) -> list[str]:
    """Returns the shapes' colours, each once, in order of appearance."""
    return list(dict.fromkeys(colour for shape in shapes for colour in shape.colours if colour))


def _require_sound_opening(board: Board) -> None:
    outer = Box(add(board.shape.size, (2, 2, 2)), subtract(board.shape.origin, (1, 1, 1)))
    limits.require_within(outer.volume, limits.CELLS, "cells in a box with an opening")
    for cell in sorted(board.opening) if isinstance(board.opening, frozenset) else ():
        if cell in board.shape or cell not in outer:
            low, high = list(outer.origin), list(add(board.shape.origin, board.shape.size))
            where = "it is on the board" if cell in board.shape else f"the box runs from {low} to {high}"
            raise InputError(f"cell {list(cell)} is not in the wall: {where}", "opening")


def _mention_loose_parts(pieces: Sequence[Piece]) -> None:
    # A piece may be in parts on purpose, but far more often a cell is a row off.
    loose = {piece.name: text for piece in pieces if (text := _loose_part(piece.shape))}
    named = [f"Piece {name!r} is not connected: {text}." for name, text in loose.items()]
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED:] = [f"Nor are {len(named) - _MOST_NAMED} more."]
    if named:
        notify(f"{' '.join(named)} Unless that is meant, look for a cell that is a row or a column off.")


def _loose_part(shape: Shape) -> str:
    """Returns a phrase about the smallest part, or nothing if the shape is in one part."""
    if isinstance(shape, Box) or len(parts := list(shape.lattice.connected_parts(shape.cells))) == 1:
        return ""
    part = min(parts, key=len)
    where = f", in layer {min(z for _, _, z in part) + 1} from the bottom," if shape.size[2] > 1 else ""
    verb = "is" if len(part) == 1 else "are"
    return f"{len(part)} of its {shape.volume} cells{where} {verb} apart from the rest"


def _fault(piece: Piece, board: Board | None) -> str | None:
    """Returns why the piece cannot go with that board, or None if it can."""
    if board is None:
        if piece.at is not None:
            return "'at' needs a board"
        if piece.least != piece.most:
            return "without a board its count must be fixed"
    elif board.flat and piece.least and not piece.orientations(flat=True):
        cure = "three sides" if board.shape.lattice.is_cubic else "a second layer"
        return f"mixed dimensions: it cannot lie in one layer, but the board is flat; give the board {cure}"
    return None


def _with_one_spelling(pieces: Sequence[Piece], board: Board) -> tuple[tuple[Piece, ...], Board]:
    """Returns the pieces and board. Colours that differ only in letter case take their first spelling."""
    spellings = _first_spellings(colour_names([board.shape, *(piece.shape for piece in pieces)]))

    def repainted(shape: Shape) -> Shape:
        if isinstance(shape, Box) or not shape.colours:
            return shape
        return replace(shape, colours=tuple(map(spelled, shape.colours)))

    def spelled(name: str) -> str:
        return spellings.get(name.casefold(), name)

    _mention_slip(board.fits or frozenset(), spellings)
    fits = board.fits and frozenset((spelled(own), spelled(under)) for own, under in board.fits)
    return (
        tuple(replace(piece, shape=repainted(piece.shape)) for piece in pieces),
        replace(board, shape=repainted(board.shape), fits=fits),
    )


def _first_spellings(names: list[str]) -> dict[str, str]:
    """Returns the first spelling of each name, by its lower case, and mentions a second spelling."""
    spellings = {name.casefold(): name for name in reversed(names)}
    if other := next((name for name in names if spellings[name.casefold()] != name), None):
        notify(f"The colours {spellings[other.casefold()]!r} and {other!r} are taken to be the same.")
    return spellings


def _mention_slip(fits: frozenset[tuple[str, str]], spellings: dict[str, str]) -> None:
    """Mentions a colour in `fits` that no cell has. It does no harm, but is probably mistyped."""
    names = {name for pair in fits for name in pair if not name.isdigit()}  # BurrTools lists unused numbers
    absent = {name for name in names if name.casefold() not in spellings}
    if absent:
        guess = nearest(min(absent), spellings.values())
        advice = f"; did you mean {guess!r}?" if guess else "."
        notify(f"'fits' names the colour {min(absent)!r}, which no cell has{advice}")
