"""Lengths in mm: checking those that the user gives, and writing them out."""

from collections.abc import Iterable
from numbers import Real

from packsat.decoders.drawing.style import Style
from packsat.decoders.geometry.solids import thickness_of
from packsat.decoders.making.contents import why_not_flat
from packsat.models.errors import InputError, shown
from packsat.models.grids import HEXAGON
from packsat.models.puzzle import Puzzle

_LEAST_LENGTH, _MOST_LENGTH = 0.01, 10_000


def check_measures(style: Style, puzzle: Puzzle) -> None:
    """Raises InputError for a length that is out of range, or for a clearance that breaks up a piece."""
    for option in "unit", "slack", "wall", "kerf", "thickness":
        value, least = getattr(style, option), 0 if option in ("slack", "kerf") else _LEAST_LENGTH
        is_default = value is getattr(Style, option)
        if not is_default and not (isinstance(value, Real) and least <= float(value) <= _MOST_LENGTH):
            raise InputError(f"`{option}` must be from {least} to {_MOST_LENGTH} mm, not {shown(value)}")
    most = thickness_of(puzzle.lattice) * style.unit
    what = "the unit" if most == style.unit else "a cell's thickness"
    if puzzle.lattice == HEXAGON and not why_not_flat(puzzle):
        # The notches on both sides of two joined hexagons meet at this clearance.
        most, what = style.unit / 2, "a hexagon's inner radius"
    if not 0 <= style.clearance < most:
        raise InputError(
            f"`clearance` must be at least 0 and less than {what} of {most:g} mm, not {style.clearance:g}"
        )


def least_clearance(unit: float, longest: float) -> float:
    """Returns a clearance in mm that no machine shows, but that survives rounding `longest` cells away.

    Readers merge equal corners, which would fuse touching pieces, and cubes that meet at an edge only.
    """
    return unit * max(1e-4, 1e-6 * longest)


def millimetres(sides: Iterable[float], digits: int = 2) -> str:
    """Returns a size such as "54 x 36 mm"."""
    return " x ".join(f"{round(float(side), digits):.10g}" for side in sides) + " mm"
