"""A printer's bed or a cutter's sheet: which parts fit it, where they go, and what to tell the user."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import cos, inf, radians, sin

import numpy as np

from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.making.contents import named
from packsat.decoders.making.measures import millimetres
from packsat.decoders.making.nesting import ROUNDING, BedPlace, nest, table_for
from packsat.decoders.making.outlines import Floats
from packsat.models.errors import InputError
from packsat.models.lattice import Lattice

_MOST_BEDS = 1000
_FINE_ANGLES = [half_degrees / 2 for half_degrees in range(180)]


@dataclass(frozen=True)
class Bed:
    noun: str  # for messages
    margin: float  # in mm, which stays free along each edge
    sides: tuple[float, ...] | None = None  # width, depth and perhaps height; None: as large as is needed

    @property
    def _room(self) -> tuple[float, float]:
        width, depth, *_ = self.sides or (inf, inf)
        return width - 2 * self.margin, depth - 2 * self.margin

    def best_spin(self, points: Floats, lattice: Lattice) -> Floats | None:
        """Returns the turn about the upright axis that takes least room, or None if no angle fits the bed.

        The points may still need a quarter turn, which is left to `places`.
        """
        if self.sides and self.sides[2:] and np.ptp(points[:, 2:], axis=0).sum() > self.sides[2] + ROUNDING:
            return None
        room, outline = np.sort(self._room) + ROUNDING, np.unique(points[:, :2], axis=0)
        along_the_grid: Iterable[float] = [0] if lattice.is_cubic else range(0, 90, 15)
        for angles in along_the_grid, _FINE_ANGLES:
            sizes = {angle: np.ptp(spin(angle)[:2, :2] @ outline.T, axis=1) for angle in angles}
            areas = {angle: round(it.prod(), 3) for angle, it in sizes.items() if all(np.sort(it) <= room)}
            if areas:
                return spin(min(areas, key=areas.__getitem__))
        return None

    def refuse(self, misfits: Sequence[tuple[str, Floats]], unit: float) -> None:
        """Raises InputError with the name and size of each of these parts, if there are any."""
        if misfits and self.sides:
            raise InputError(
                f"too large for the {self.noun} of {millimetres(self.sides)}, "
                f"less a margin of {self.margin:g} mm: "
                f"{named(f'{name} ({millimetres(size)})' for name, size in misfits)}; "
                f"choose a larger `bed`, or a `unit` below {unit:g}"
            )

    def places(self, sizes: Iterable[Floats], format_name: str) -> list[list[BedPlace]]:
        """Returns the places on each bed for parts of these sizes, from the corner of its margin."""
        # Rounding keeps a square part from being turned because one side is longer by a trace.
        rectangles = [(round(float(size[0]), 7), round(float(size[1]), 7)) for size in sizes]
        beds = nest(rectangles, self._room if self.sides else table_for(rectangles))
        refuse_above(_MOST_BEDS, len(beds), f"{self.noun}s", format_name, "choose a smaller `unit`")
        return [sorted(places, key=lambda place: place.index) for places in beds]


def spin(degrees: float) -> Floats:
    """Returns the matrix of a turn about the upright axis."""
    along, across = round(cos(radians(degrees)), 15), round(sin(radians(degrees)), 15)
    return np.array([[along, -across, 0], [across, along, 0], [0, 0, 1]])


def with_copies(names: Iterable[str]) -> str:
    """Returns a list such as "L, T (3 times), the box"."""
    return ", ".join(
        name if count == 1 else f"{name} ({count} times)" for name, count in Counter(names).items()
    )
