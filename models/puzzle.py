"""A puzzle: pieces, and a board to put them in."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, ClassVar
from unicodedata import normalize

from packsat.models.board import Board
from packsat.models.errors import InputError, within
from packsat.models.grids import SQUARE
from packsat.models.kind import Kind, kinds_of, with_names
from packsat.models.lattice import Lattice
from packsat.models.piece import Piece
from packsat.models.rules import Rule
from packsat.models.shape import Box, Shape, first_overlap, shared_volume, without_colours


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
    `from_burrtools` marks one whose owner may expect a count of what comes apart.
    """

    pieces: tuple[Piece, ...]
    board: Board | None
    title: str = ""
    rectangles: bool = False
    from_burrtools: bool = field(default=False, repr=False, compare=False)
    rules: tuple[Rule, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", with_names(self.pieces, self.flat))

    @cached_property
    def flat(self) -> bool:
        return self.board.flat if self.board else all(piece.shape.size[2] == 1 for piece in self.pieces)

    @property
    def lattice(self) -> Lattice:
        """Returns the grid that the board and all pieces share. Without a board, it is that of cubes."""
        return self.board.shape.lattice if self.board else SQUARE

    @property
    def grid(self) -> str:
        """Returns the grid's name, as the key `grid` of a file has it."""
        return self.lattice.name

    @property
    def layers(self) -> str | None:
        """Returns "square" or "triangle" for the layers that balls are given in, and else None."""
        return self.lattice.layers or None

    @cached_property
    def kinds(self) -> tuple[Kind, ...]:
        return kinds_of(self.pieces, self.flat)

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Returns, for each name, the position of its first entry, counted from 1."""
        return {piece.name: number for number, piece in reversed(list(enumerate(self.pieces, 1)))}

    def own_spelling(self, name: str) -> str:
        """Returns the name as this puzzle has it. Editors store an accent with its letter, or after it."""
        return name if name in self.numbers else self._composed_names.get(normalize("NFC", name), name)

    @cached_property
    def _composed_names(self) -> dict[str, str]:
        return {normalize("NFC", name): name for name in self.numbers}

    @cached_property
    def placed(self) -> tuple[tuple[str, Shape], ...]:
        """Returns the name and shape, in the board's coordinates, of each piece that already lies there."""
        if self.board is None:
            return ()
        placed = [(each.name, _lying_at(each, each.place, self.board)) for each in self.pieces if each.place]
        if clash := first_overlap([shape for _, shape in placed]):
            raise InputError("'at' overlaps another placed piece", f"piece {placed[clash[1]][0]!r}")
        return tuple(placed)


def _is_within(shape: Shape, outer: Shape) -> bool:
    if isinstance(outer, Box):
        return shared_volume(shape, outer) == prod(shape.size)
    return shape.volume <= outer.volume and all(cell in outer for cell in shape.cells)


def _lying_at(piece: Piece, target: Shape, board: Board) -> Shape:
    """Returns the piece's shape, turned and moved so that it covers the target."""
    with within(f"piece {piece.name!r}"):
        if not _is_within(target, board.shape):
            raise InputError("'at' has a cell that is not on the board")
        shapes = [shape.at(target.anchor) for shape in piece.orientations(board.flat)]
        if not (shapes := [shape for shape in shapes if without_colours(shape) == target]):
            raise InputError("'at' is not this piece in any way it may be turned")
        if not (shapes := list(filter(board.accepts_colours_of, shapes))):
            raise InputError("its colours do not fit the board at 'at'")
    return shapes[0]
