"""What an SVG view shows, whether from above or from the corner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from packsat.decoders.captions import piece_labels, piece_titles, size_text
from packsat.decoders.paints import Colour, paints_of
from packsat.decoders.palette import piece_colour
from packsat.models.board import Board
from packsat.models.packing import Packing
from packsat.models.shape import Box, Shape

CELL_PIXELS = 36.0  # a cell's side, unless the picture would be too large
LEAST_FONT = 5.0
_LEAST_RULED_PIXELS = 10


@dataclass(frozen=True)
class Item:
    shape: Shape
    colour: Colour
    label: str = ""
    title: str = ""  # shown on hovering


@dataclass(frozen=True)
class Scene:
    """`frame` is the space to draw and `scale` the pixels to a cell. `board` lies under the items."""

    items: Sequence[Item]
    frame: Box
    scale: float
    paints: Mapping[str, Colour]
    board: Board | None = None
    finished: bool = False  # so a bare cell is one that stays empty

    @property
    def ruled(self) -> bool:
        """Whether cells are large enough to be marked off. This also bounds their number."""
        return self.scale >= _LEAST_RULED_PIXELS


def scale_for(extent: float, pixels: float) -> float:
    return min(CELL_PIXELS, pixels / max(extent, 1))


def packing_scene(packing: Packing, scale: float) -> Scene:
    labels, titles = piece_labels(packing), piece_titles(packing)
    if packing.puzzle.rectangles:
        labels = titles = [size_text(piece.shape.size, True, "×") for piece in packing.pieces]
    items = [
        Item(piece.shape, piece_colour(index), labels[index], titles[index])
        for index, piece in enumerate(packing.pieces)
    ]
    board = packing.board
    frame = Box(board.shape.size, board.shape.origin)
    return Scene(items, frame, scale, paints_of(packing.puzzle), board, finished=True)
