"""What the picture of a puzzle shows: its shapes, or all copies of its pieces laid out apart on a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, isqrt

from packsat.decoders.drawing.limits import refuse_above, refuse_large_meshes
from packsat.decoders.geometry.extents import Extent, extent_of
from packsat.decoders.geometry.vectors import minus
from packsat.models.lattice import ORIGIN, Cell, Vector
from packsat.models.packing import Packing
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, with_fewest_layers

_MOST_PIECES = 5000


@dataclass(frozen=True)
class Exhibit:
    """A named shape in a scene in three dimensions.

    Cubes are where their cells say. Other cells cannot go just anywhere, so they get a `shift` in space.
    """

    name: str
    shape: Shape
    shift: Vector = ORIGIN

    @property
    def extent(self) -> Extent:
        return extent_of(self.shape).shifted(self.shift)


def exhibit_at(corner: Cell, name: str, shape: Shape) -> Exhibit:
    """Returns the shape as an exhibit whose low corner in space is at `corner`."""
    if shape.lattice.is_cubic:
        return Exhibit(name, shape.at(corner))
    return Exhibit(name, shape, minus(corner, extent_of(shape).origin))


def exhibits_of(subject: Packing | Puzzle, format_name: str) -> list[Exhibit]:
    """Returns a packing's pieces as they lie, or a puzzle's pieces laid out apart."""
    if isinstance(subject, Puzzle):
        return _spread_pieces(subject, format_name)
    refuse_large_meshes([piece.shape for piece in subject.pieces], format_name)
    return [Exhibit(piece.name, piece.shape) for piece in subject.pieces]


def puzzle_shapes(puzzle: Puzzle) -> list[Shape]:
    """Returns the shape of each entry, as the file orients it, and then the board's."""
    shapes = [piece.shape for piece in puzzle.pieces]
    return [*shapes, puzzle.board.shape] if puzzle.board else shapes


def _spread_pieces(puzzle: Puzzle, format_name: str) -> list[Exhibit]:
    """Returns every copy that a packing may use, laid out in rows."""
    counts = [_copies(piece, puzzle) for piece in puzzle.pieces]
    refuse_above(_MOST_PIECES, sum(counts), "pieces", format_name, "`format=svg` draws each piece once")
    pieces = [piece for piece, count in zip(puzzle.pieces, counts, strict=True) for _ in range(count)]
    refuse_large_meshes([piece.shape for piece in pieces], format_name)
    shapes = [with_fewest_layers(piece.shape) for piece in pieces]
    corners = _in_rows([_whole_size(shape) for shape in shapes])
    return list(map(exhibit_at, corners, (piece.name for piece in pieces), shapes))


def _copies(piece: Piece, puzzle: Puzzle) -> int:
    """Returns how many copies to show. A piece without a limit appears as often as it must, or once."""
    if piece.most is None:
        return max(piece.least, 1)
    room = puzzle.board.shape.volume // piece.shape.volume if puzzle.board else piece.most
    return min(piece.most, max(room, piece.least, 1))


def _whole_size(shape: Shape) -> Cell:
    """Returns the sides of the shape in real space, rounded up."""
    x, y, z = map(ceil, extent_of(shape).size)
    return (x, y, z)


def _in_rows(sizes: Sequence[Cell]) -> list[Cell]:
    """Returns low corners for boxes of these sizes, in rows from front to back that make about a square."""
    spacing = 1 + max(map(max, sizes), default=0) // 10
    width = isqrt(sum((size[0] + spacing) * (size[1] + spacing) for size in sizes))
    x = y = next_row = 0
    corners: list[Cell] = []
    for size in sizes:
        if x >= width:
            x, y = 0, next_row
        corners.append((x, y, 0))
        x += size[0] + spacing
        next_row = max(next_row, y + size[1] + spacing)
    return corners
