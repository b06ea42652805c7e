"""A puzzle: pieces, and a board to put them in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.grids import SQUARE
from packsat.models.kind import Kind, kinds_of, with_names
from packsat.models.lattice import Cell, Lattice
from packsat.models.piece import Piece
from packsat.models.shape import Shape, colour_map, shape_of


class Drawable:
    """Appears as a picture in a notebook. The API sets the painter, since models import no decoder."""

    svg_painter: ClassVar[Callable[[Any], str | None] | None] = None

    def _repr_svg_(self) -> str | None:
        painter = Drawable.svg_painter
        return None if painter is None else painter(self)


@dataclass(frozen=True)
class Puzzle(Drawable):
    """Pieces to pack. Without a board, any rectangle of the pieces' total area will do.

    `rectangles` marks a puzzle from a rectangles file, whose packings are written as boxes.
    """

    pieces: tuple[Piece, ...]
    board: Board | None
    title: str = ""
    rectangles: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", with_names(self.pieces, self.flat))

    @cached_property
    def flat(self) -> bool:
        return self.board.flat if self.board else all(piece.shape.size[2] == 1 for piece in self.pieces)

    @property
    def lattice(self) -> Lattice:
        """The board and all pieces have the same. A puzzle without a board is one of cubes."""
        return self.board.shape.lattice if self.board else SQUARE

    @property
    def grid(self) -> str:
        """As the key `grid` of a file names it."""
        return self.lattice.name

    @property
    def layers(self) -> str | None:
        """For balls, the sort of layers that all cells are given in: "square" or "triangle"."""
        return self.lattice.layers or None

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return kinds_of(self.pieces, self.flat)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """For each name, the position of its first entry, counted from 1."""
        return {piece.name: number for number, piece in reversed(list(enumerate(self.pieces, 1)))}

    @cached_property
    def placed(self) -> tuple[tuple[str, Shape], ...]:
        """The name and shape, in the board's coordinates, of each piece that already lies there."""
        taken: set[Cell] = set()
        placed = []
        for piece in self.pieces:
            if piece.at is None or self.board is None:
                continue
            if taken & piece.at:
                raise InputError(f"piece {piece.name!r}: 'at' overlaps another placed piece")
            taken |= piece.at
            placed.append((piece.name, _lying_at(piece, piece.at, self.board)))
        return tuple(placed)


def _lying_at(piece: Piece, cells: frozenset[Cell], board: Board) -> Shape:
    """The piece, turned and moved so that it covers these cells."""
    if not all(cell in board.shape for cell in cells):
        raise InputError(f"piece {piece.name!r}: 'at' has a cell that is not on the board")
    target = shape_of(cells, lattice=board.shape.lattice)
    shapes = [shape.at(target.anchor) for shape in piece.orientations(board.flat)]
    shapes = [shape for shape in shapes if shape.volume == target.volume and shape.cells == target.cells]
    if not shapes:
        raise InputError(f"piece {piece.name!r}: 'at' is not this piece in any way it may be turned")
    for shape in shapes:
        colours = colour_map(shape)
        if all(board.accepts(colours[cell], board.colours.get(cell, "")) for cell in colours):
            return shape
    raise InputError(f"piece {piece.name!r}: its colours do not fit the board at 'at'")
