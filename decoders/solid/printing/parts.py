"""The pieces and their box, turned for printing and laid out on beds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import hypot

import numpy as np

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.spread import Exhibit
from packsat.decoders.drawing.style import Style
from packsat.decoders.making.beds import Bed, spin, with_copies
from packsat.decoders.making.contents import MOST_CELLS, room_of, why_not_flat
from packsat.decoders.making.engraving import Engraver
from packsat.decoders.making.measures import least_clearance, millimetres
from packsat.decoders.making.nesting import SPACING, BedPlace
from packsat.decoders.making.outlines import NOTHING
from packsat.decoders.solid.printing.box import box_for
from packsat.decoders.solid.printing.mesh3d import Mesh3D, flat_mesh, mesh_of
from packsat.decoders.solid.printing.poses import AS_IT_LIES, Pose, cheapest_poses, poses_of
from packsat.models.board import Board
from packsat.models.lattice import ORIGIN, Lattice
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape

WALL = 2.0  # in mm
_MARGIN = 10.0  # in mm; slicers draw a skirt or a brim up to about 8 mm from the parts


@dataclass(frozen=True)
class Part:
    """A piece or the box. `number` counts the pieces from 1, and the box has none."""

    name: str
    mesh: Mesh3D
    overhangs: bool = False
    fits: bool = True
    number: int | None = None

    @property
    def title(self) -> str:
        """Returns what a message calls it."""
        return "the box" if self.number is None else self.name

    @property
    def object_name(self) -> str:
        """Returns its name in a 3MF file. Copies share a name, so each piece also gets its number."""
        return self.name if self.number is None else f"{self.number} {self.name}"


def parts_for(puzzle: Puzzle, pieces: Sequence[Exhibit], board: Board | None, style: Style) -> list[Part]:
    """Returns the pieces, and the box for a board, turned for printing. Any too large are refused."""
    # The gap must survive rounding at the far corner of the bed. Without one, that depends on the pieces.
    sides = style.bed or [2 * hypot(*(max(piece.extent.size) * style.unit + SPACING for piece in pieces))]
    clearance = max(
        style.clearance, min(least_clearance(style.unit, max(sides) / style.unit), style.unit / 10)
    )
    bed, engraver = Bed("bed", _MARGIN, style.bed), None if why_not_flat(puzzle) else Engraver(puzzle, style)

    @cache
    def part(name: str, shape: Shape) -> Part:
        if engraver is None:
            return _turned(name, mesh_of(shape, style.unit, clearance), poses_of(shape), bed, shape.lattice)
        mesh = flat_mesh(shape, style.unit, clearance, style.thickness, engraver.piece(name, shape))
        return _turned(name, mesh, [AS_IT_LIES], bed, shape.lattice)

    parts = [
        replace(part(it.name, it.shape.at(ORIGIN)), number=number) for number, it in enumerate(pieces, 1)
    ]
    if board is not None:
        parts.append(_box(board, engraver, bed, style))
    bed.refuse([(part.title, part.mesh.size) for part in parts if not part.fits], style.unit)
    return parts


def _turned(name: str, mesh: Mesh3D, poses: Sequence[Pose], bed: Bed, lattice: Lattice) -> Part:
    """Returns a part in the first pose that fits the bed, or else one marked as not fitting."""
    for pose in poses:
        resting = mesh.turned(pose.rotation)
        if (turn := bed.best_spin(resting.points, lattice)) is not None:
            return Part(printable(name), resting.turned(turn), pose.overhangs)
    return replace(_turned(name, mesh, poses, replace(bed, sides=None), lattice), fits=False)


def _box(board: Board, engraver: Engraver | None, bed: Bed, style: Style) -> Part:
    """Returns the box as a part. It is never stood on end to fit the bed, as it would need supports."""
    room = room_of(board)
    cells = (1 if isinstance(room, Box) else room.volume) + (
        len(board.opening) if isinstance(board.opening, frozenset) else 0
    )
    most = MOST_CELLS // 20 if room.lattice.has_balls else MOST_CELLS
    refuse_above(most, cells, "cells in the box", style.format, "leave out `with_box`")
    height, engraved = (style.thickness, engraver.floor(board)) if engraver else (style.unit, NOTHING)
    mesh = box_for(board, style.unit, style.slack, style.wall or WALL, height, engraved)
    poses = [AS_IT_LIES] if board.opening is None else cheapest_poses(mesh, room.lattice)
    return _turned("box", mesh, poses, bed, room.lattice)


def on_beds(parts: Sequence[Part], style: Style) -> list[list[Part]]:
    """Returns the parts on each bed, in their places around its middle. Without a bed, all lie together."""
    beds = Bed("bed", _MARGIN, style.bed).places((part.mesh.size for part in parts), style.format)
    placed = [[_at(place, parts[place.index]) for place in places] for places in beds]
    return [_centred(each, style.bed) for each in placed] if style.bed else placed


def _at(place: BedPlace, part: Part) -> Part:
    """Returns the part moved to its place on the bed."""
    mesh = part.mesh.turned(spin(90)) if place.is_turned else part.mesh
    return replace(part, mesh=mesh.shifted((place.x, place.y, 0)))


def _centred(parts: list[Part], bed: Sequence[float]) -> list[Part]:
    """Returns the parts moved together to the middle of the bed."""
    x, y, _ = np.max([part.mesh.points.max(axis=0) for part in parts], axis=0)
    return [replace(part, mesh=part.mesh.shifted(((bed[0] - x) / 2, (bed[1] - y) / 2, 0))) for part in parts]


def description(parts: Sequence[Part]) -> str:
    """Returns the words that follow the name of a bed's file: what it holds, and what needs supports."""
    size = np.ptp(np.vstack([part.mesh.points for part in parts]), axis=0)
    hanging = with_copies(part.title for part in parts if part.overhangs)
    supports = f"These overhang and may need supports: {hanging}." if hanging else "Nothing overhangs."
    return f"has {with_copies(part.title for part in parts)}, in {millimetres(size, 1)}. {supports}"
