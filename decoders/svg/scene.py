"""What a view shows: coloured shapes on a board, at some scale."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from packsat.decoders.drawing.board_labels import cell_labels, labelled_outline
from packsat.decoders.drawing.captions import part_label, piece_labels, piece_titles
from packsat.decoders.drawing.colours import BOARD_GREY, Colour, at_brightness, paints_of
from packsat.decoders.drawing.piece_colours import full_colours
from packsat.decoders.geometry.extents import Extent, extent_of
from packsat.decoders.geometry.solids import thickness_of
from packsat.models.board import Board
from packsat.models.grids import SQUARE
from packsat.models.lattice import Cell, Lattice
from packsat.models.packing import Packing
from packsat.models.shape import Shape, bounding_box

_LARGEST_SCALE = 36.0
_LABEL_ROOM = 24.0  # thin cells, such as triangles, may be enlarged until they are this thick
_LEAST_RULED_SCALE = 10
_DARK, _PALE = 80, 215  # brightness, out of 255
PAPER: Colour = (250, 250, 248)  # an empty cell must look lighter than a pale piece


@dataclass(frozen=True)
class Item:
    shape: Shape
    colour: Colour
    label: str = ""
    title: str = ""  # shown on hovering
    has_necks: bool = True  # the balls of a piece are joined, and those of a board are not


@dataclass(frozen=True)
class Scene:
    """`frame` is the space to draw, and `scale` a cell's side in SVG units. `board` lies under the items."""

    items: Sequence[Item]
    frame: Shape
    scale: float
    paints: Mapping[str, Colour]
    board: Board | None = None
    finished: bool = False  # if so, a cell without a piece is marked as a gap
    ground: Colour = BOARD_GREY  # the board's colour

    @cached_property
    def extent(self) -> Extent:
        return extent_of(self.frame)

    @cached_property
    def words(self) -> dict[Cell, str]:
        """Returns the board's labels that no item covers."""
        labels = cell_labels(self.board) if self.board else {}
        covered = {cell for item in self.items for cell in item.shape.cells} if labels else set()
        return {cell: label for cell, label in labels.items() if cell not in covered}

    @property
    def ruled(self) -> bool:
        """Returns whether cells are large enough to have lines between them. If so, there are not many."""
        return self.scale >= _LEAST_RULED_SCALE


def frame_around(shape: Shape) -> Shape:
    """Returns the space to draw for a shape: its bounding box for cubes, and else the shape itself."""
    return bounding_box([shape]) if shape.lattice.is_cubic else shape


def scale_for(extent: float, room: float, lattice: Lattice = SQUARE) -> float:
    """Returns the scale at which a length of `extent` cells fits into `room`."""
    return min(max(_LARGEST_SCALE, _LABEL_ROOM / thickness_of(lattice)), room / max(extent, 1))


def packing_scene(packing: Packing, scale: float) -> Scene:
    """Returns the whole packing on its board, with each piece's colour, label and title."""
    labels, titles = piece_labels(packing), piece_titles(packing)
    if packing.puzzle.rectangles:
        labels = titles = [part_label(piece, "×") for piece in packing.pieces]
    items = list(map(Item, (piece.shape for piece in packing.pieces), full_colours(packing), labels, titles))
    frame = frame_around(labelled_outline(packing.board))
    return Scene(
        items, frame, scale, paints_of(packing.puzzle), packing.board, finished=not packing.is_partial
    )


def step_scene(whole: Scene, resting: Mapping[int, Shape], moving: Mapping[int, Shape]) -> Scene:
    """Returns the scene of one step, in which the resting pieces are pale and the moving ones dark."""
    items = [
        replace(whole.items[at], shape=shape, colour=at_brightness(whole.items[at].colour, brightness))
        for pieces, brightness in ((resting, _PALE), (moving, _DARK))
        for at, shape in pieces.items()
    ]
    return replace(whole, items=items, finished=False, ground=PAPER)
