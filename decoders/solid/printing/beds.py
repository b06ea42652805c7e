"""Which parts go on which bed, and what to tell the user about them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import hypot

import numpy as np

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.style import Style
from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.solid.printing.box import box_for, room_of
from packsat.decoders.solid.printing.mesh3d import MOST_CELLS, Mesh3D, least_clearance, mesh_of
from packsat.decoders.solid.printing.nesting import SPACING, BedPlace, nest, table_for
from packsat.decoders.solid.printing.poses import UPRIGHT, Pose, cheapest_poses, fitted, poses_of, spin
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.lattice import ORIGIN, Lattice
from packsat.models.shape import Box, Shape
from packsat.models.words import listed

_MOST_BEDS = 1000
_MOST_NAMED = 40  # in a refusal


@dataclass(frozen=True)
class Part:
    """A piece or the box. `number` counts the pieces from 1, and the box has none."""

    name: str
    mesh: Mesh3D
    overhangs: bool
    fits: bool
    number: int | None = None

    @property
    def title(self) -> str:
        """Returns what a message calls it."""
        return "the box" if self.number is None else self.name

    @property
    def object_name(self) -> str:
        """Returns its name in a 3MF file. Copies share a name, so each piece also gets its number."""
        return self.name if self.number is None else f"{self.number} {self.name}"


def parts_for(
    pieces: Sequence[tuple[str, Shape]], board: Board | None, style: Style, format_name: str
) -> list[Part]:
    """Returns the pieces, and the box for a board, turned for printing. Any too large are refused."""
    shapes = [shape.at(ORIGIN) for _, shape in pieces]
    # The gap must survive rounding at the far corner of the bed. Without one, that depends on the pieces.
    sides = style.bed or [2 * hypot(*(max(extent_of(shape).size) * style.unit + SPACING for shape in shapes))]
    clearance = max(
        style.clearance, min(least_clearance(style.unit, max(sides) / style.unit), style.unit / 10)
    )
    by_shape = {
        shape: _part(mesh_of(shape, style.unit, clearance), poses_of(shape), style, shape.lattice)
        for shape in dict.fromkeys(shapes)
    }
    parts = [
        replace(by_shape[shape], name=printable(name), number=number)
        for number, ((name, _), shape) in enumerate(zip(pieces, shapes, strict=True), 1)
    ]
    if board is not None:
        parts.append(_box(board, style, format_name))
    _refuse_misfits(parts, style)
    return parts


def _part(mesh: Mesh3D, poses: Sequence[Pose], style: Style, lattice: Lattice) -> Part:
    """Returns a nameless part in the first pose that fits the bed, or else one marked as not fitting."""
    for pose in poses:
        if resting := fitted(mesh, pose, style.bed, lattice):
            return Part("", resting, pose.overhangs, fits=True)
    return Part("", fitted(mesh, poses[0], None, lattice) or mesh, poses[0].overhangs, fits=False)


def _box(board: Board, style: Style, format_name: str) -> Part:
    """Returns the box as a part. It is never stood on end to fit the bed, as it would need supports."""
    room = room_of(board)
    cells = (1 if isinstance(room, Box) else room.volume) + (
        len(board.opening) if isinstance(board.opening, frozenset) else 0
    )
    most = MOST_CELLS // 20 if room.lattice.has_balls else MOST_CELLS
    refuse_above(most, cells, "cells in the box", format_name, "leave out `with_box`")
    mesh = box_for(board, style.unit, style.slack, style.wall)
    poses = [Pose(UPRIGHT, (), False)] if board.opening is None else cheapest_poses(mesh, room.lattice)
    return replace(_part(mesh, poses, style, room.lattice), name="box")


def _refuse_misfits(parts: Iterable[Part], style: Style) -> None:
    sizes = {(part.title, millimetres(part.mesh.size)): None for part in parts if not part.fits}
    if sizes and style.bed:
        named = listed([f"{title} ({size})" for title, size in sizes], most=_MOST_NAMED)
        raise InputError(
            f"too large for the bed of {millimetres(style.bed)}: {named}; "
            f"choose a `unit` below {style.unit:g}"
        )


def on_beds(parts: Sequence[Part], bed: Sequence[float] | None, format_name: str) -> list[list[Part]]:
    """Returns the parts on each bed, in their places around its middle. Without a bed, all lie together."""
    sizes = [(float(part.mesh.size[0]), float(part.mesh.size[1])) for part in parts]
    beds = nest(sizes, (bed[0], bed[1]) if bed else table_for(sizes))
    refuse_above(_MOST_BEDS, len(beds), "beds", format_name, "choose a smaller `unit`")
    placed = [
        [_at(place, parts[place.index]) for place in sorted(places, key=lambda it: it.index)]
        for places in beds
    ]
    return [_centred(each, bed) for each in placed] if bed else placed


def _at(place: BedPlace, part: Part) -> Part:
    """Returns the part moved to its place on the bed."""
    mesh = part.mesh.turned(spin(90)) if place.is_turned else part.mesh
    return replace(part, mesh=mesh.shifted((place.x, place.y, 0)))


def _centred(parts: list[Part], bed: Sequence[float]) -> list[Part]:
    """Returns the parts moved together to the middle of the bed."""
    x, y, _ = np.max([part.mesh.points.max(axis=0) for part in parts], axis=0)
    margins = (max(bed[0] - x, 0) / 2, max(bed[1] - y, 0) / 2, 0)
    return [replace(part, mesh=part.mesh.shifted(margins)) for part in parts]


def description(parts: Sequence[Part]) -> str:
    """Returns the words that follow the name of a bed's file: what it holds, and what needs supports."""
    size = np.ptp(np.vstack([part.mesh.points for part in parts]), axis=0)
    hanging = [part for part in parts if part.overhangs]
    supports = (
        f"These overhang and may need supports: {_titles(hanging)}." if hanging else "Nothing overhangs."
    )
    return f"has {_titles(parts)}, in {millimetres(size, 1)}. {supports}"


def _titles(parts: Iterable[Part]) -> str:
    """Returns a list such as "L, T (3 times), the box"."""
    copies = Counter(part.title for part in parts)
    return ", ".join(title if count == 1 else f"{title} ({count} times)" for title, count in copies.items())


def millimetres(sides: Iterable[float], digits: int = 2) -> str:
    """Returns a size such as "54 x 36 mm"."""
    return " x ".join(f"{round(float(side), digits):.10g}" for side in sides) + " mm"
