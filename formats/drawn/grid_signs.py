"""Signs in a picture of the grid that it was drawn for, where the file names none or the wrong one."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from textwrap import dedent

from packsat.formats.drawn.marks import character_marks
from packsat.models import limits
from packsat.models.errors import InputError, notify, shown
from packsat.models.grids import HEXAGON, SPHERE, SPHERE_ON_TRIANGLES, TRIANGLE
from packsat.models.lattice import Cell, Lattice

_FOR_TRIANGLES = 'triangles need a TOML file with grid = "triangle"'
_FOR_HEXAGONS = 'hexagons need a TOML file with grid = "hexagon"'


def plain_lattice(text: str, grid: Lattice) -> Lattice:
    """A plain file has no key `layers`, but only triangle layers of balls are drawn with spaces."""
    if not grid.has_balls:
        return grid
    return SPHERE_ON_TRIANGLES if _is_spaced_out(text) else SPHERE


@contextmanager
def hinting_at_grid(text: str, lattice: Lattice) -> Iterator[None]:
    """If the picture seems to be meant for another grid, an error from the `with` block says so too."""
    try:
        yield
    except InputError as error:
        if isinstance(error, limits.TooLargeError):
            raise
        if lattice != TRIANGLE and "^" in text:
            raise InputError(f"{error.cause}; {_FOR_TRIANGLES}", *error.place) from None
        if lattice.is_cubic and _as_hexagons(text):
            raise InputError(f"{error.cause}; {_FOR_HEXAGONS}", *error.place) from None
        raise


def warn_if_staggered(text: str) -> None:
    """For a picture that was read as squares. It is not refused, since squares may lie apart like that."""
    hexagons = _as_hexagons(text)
    if any((x, y + 1, z) in hexagons or (x - 1, y + 1, z) in hexagons for x, y, z in hexagons):
        picture = shown(dedent(text).strip("\n"))
        notify(
            f"The picture {picture} is read as squares, though its rows are staggered; {_FOR_HEXAGONS}. "
            "If squares are meant, write '.' for each missing cell."
        )


def _as_hexagons(text: str) -> Collection[Cell]:
    """Where its marks would lie on the hexagon grid. Empty if it is not drawn like hexagons."""
    if not _is_spaced_out(text):
        return ()
    try:
        return character_marks(text, HEXAGON, apart=True).by_cell
    except InputError:
        return ()


def _is_spaced_out(text: str) -> bool:
    """Whether no two marks stand side by side, and spaces do more than indent the whole picture."""
    return not re.search(r"\S\S", text) and bool(re.search(r" \S", dedent(text)))
