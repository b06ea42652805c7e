"""The parts of a flat puzzle for a laser cutter: its pieces, and a frame that is glued onto a floor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import shapely

from packsat.decoders.drawing.captions import opening_text, printable
from packsat.decoders.drawing.spread import Exhibit
from packsat.decoders.drawing.style import Style
from packsat.decoders.making.contents import named, refuse_large_parts, room_of
from packsat.decoders.making.engraving import Engraver
from packsat.decoders.making.measures import least_clearance
from packsat.decoders.making.outlines import NOTHING, Area, Floats, offset, outline_of, polygons_of
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.lattice import ORIGIN
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, is_connected

_WALL = 8.0  # in mm; a thinner frame of wood or acrylic snaps, and is hard to glue
_GUIDE_WIDTH = 0.5  # in mm, of the line on the floor that shows where the frame and its islands go


@dataclass(frozen=True)
class CutPart:
    name: str
    cut: Area  # its edges are the path of the beam's middle
    engraved: Area = NOTHING

    @property
    def size(self) -> Floats:
        return np.asarray(np.ptp(shapely.get_coordinates(self.cut), axis=0))

    def placed(self, turn: Floats, x: float = 0, y: float = 0) -> "CutPart":
        """Returns the part after a turn about the upright axis, with its low corner at this point."""
        matrix = turn[:2, :2].T
        shift = (x, y) - (shapely.get_coordinates(self.cut) @ matrix).min(axis=0)
        cut, engraved = shapely.transform([self.cut, self.engraved], lambda points: points @ matrix + shift)
        return CutPart(self.name, cut, engraved)


def cut_parts(puzzle: Puzzle, pieces: Sequence[Exhibit], board: Board | None, style: Style) -> list[CutPart]:
    """Returns the pieces, and the tray for a board. It refuses those that would not come out whole."""
    if loose := [piece.name for piece in pieces if not is_connected(piece.shape)]:
        raise InputError(
            f"these would fall apart, as not all their cells are joined by sides: {named(loose)}"
        )
    engraver, inset = Engraver(puzzle, style), max(style.clearance, least_clearance(style.unit, 1)) / 2

    @cache
    def piece(name: str, shape: Shape) -> CutPart:
        outline = offset(outline_of(shape, style.unit), -inset)
        return CutPart(printable(name), outline, engraver.piece(name, shape))

    parts = [piece(each.name, each.shape.at(ORIGIN)) for each in pieces]
    parts += _tray(board, engraver, style) if board else ()
    if swallowed := [part.name for part in parts if _is_swallowed(part.cut, style)]:
        raise InputError(
            f"a `kerf` of {style.kerf:g} mm swallows {named(swallowed)}, or a hole or notch there: "
            "it must be less than the narrowest place; a laser's is about 0.1 to 0.3 mm"
        )
    return [CutPart(part.name, offset(part.cut, style.kerf / 2), part.engraved) for part in parts]


def _tray(board: Board, engraver: Engraver, style: Style) -> Iterator[CutPart]:
    """Yields the frame, an island for each hole of the board, and the floor, at their finished sizes."""
    if board.opening not in (None, "top"):
        raise InputError(
            f"a frame and a floor cannot make a box that {opening_text(board)}: "
            "leave out `with_box`, or use `format=3mf`"
        )
    room = room_of(board)
    refuse_large_parts([room], style.format)
    # Even a slack of 0 leaves a trace, so that two walls never hang together by a corner alone.
    hollow = offset(outline_of(room, style.unit), max(style.slack, least_clearance(style.unit, 1)))
    floor = offset(hollow.envelope if room.lattice.is_cubic else hollow.convex_hull, style.wall or _WALL)
    frame, *islands = sorted(polygons_of(floor - hollow), key=lambda wall: -wall.envelope.area)
    engraved = engraver.floor(board)
    if islands or not engraved.is_empty:
        # The outer edges may also be flush with the frame turned, which would put all this in wrong cells.
        engraved |= (offset(hollow, _GUIDE_WIDTH) & floor) - hollow
    yield CutPart("the frame", frame)
    yield from (CutPart("an island of the frame", island) for island in islands)
    yield CutPart("the floor", floor, engraved)


def _is_swallowed(part: Area, style: Style) -> bool:
    """Returns whether the part has a limb, a hole or a notch that is narrower than the beam."""
    for distance in style.kerf / 2, -style.kerf / 2:
        # Growing closes a narrow notch and shrinking removes a thin limb. Going back restores all else.
        there_and_back = offset(offset(part, distance), -distance)
        if abs(there_and_back.area - part.area) > min(style.unit**2, part.area) / 10:
            return True
    return False
