"""Shapes that are given by a name and their sides, such as "hexagon 4" or "pyramid 5"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from packsat.formats import values
from packsat.formats.draft import Outline
from packsat.models import limits
from packsat.models.errors import InputError, nearest, shown
from packsat.models.grids import HEXAGON, SPHERE, SPHERE_ON_TRIANGLES, TRIANGLE
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import shape_of

# For each name, an example for each number of sides that it takes.
_EXAMPLES = {
    "hexagon": {1: "4", 3: "2x3x4"},
    "triangle": {1: "7"},
    "parallelogram": {2: "7x4"},
    "pyramid": {1: "5"},
    "tetrahedron": {1: "4"},
}
_PILES = {"pyramid": SPHERE, "tetrahedron": SPHERE_ON_TRIANGLES}
_NAME_AND_SIDES = re.compile(r"\s*+([a-z]++)(\s*+)(.*)", re.IGNORECASE | re.DOTALL)
_LONGEST_SIDE = limits.COORDINATE // 4  # so that no coordinate passes its limit


@dataclass(frozen=True)
class NamedShape:
    """Its sides count cells, or edges on the triangle grid. They run anticlockwise from the bottom one."""

    name: str
    sides: tuple[int, ...]

    @property
    def pile(self) -> Lattice | None:
        """Returns the lattice on which a pile of balls stands, or None for a flat figure."""
        return _PILES.get(self.name)

    def outline(self, lattice: Lattice, most_cells: int = limits.CELLS) -> Outline:
        if not (lattice.has_balls if self.pile else lattice in (HEXAGON, TRIANGLE)):
            grids = "sphere grid" if self.pile else "hexagon or the triangle grid"
            raise InputError(f"a {self.name} is a shape on the {grids}, not on the {lattice.name} grid")
        limits.require_within(self._volume(lattice), most_cells, f"cells in the {self.name}")
        cells = list(self._balls() if self.pile else self._flat_cells(lattice))
        return Outline(shape_of(lattice.normalised(cells), lattice=self.pile or lattice), flat=not self.pile)

    def _volume(self, lattice: Lattice) -> int:
        a, b, c = (self.sides * 3)[:3]
        if self.pile:
            return a * (a + 1) * (2 * a + 1 if self.name == "pyramid" else a + 2) // 6
        pairs = a * b + b * c + c * a
        if lattice == TRIANGLE:
            return {"hexagon": 2 * pairs, "triangle": a * a, "parallelogram": 2 * a * b}[self.name]
        hexagon = pairs - a - b - c + 1
        return {"hexagon": hexagon, "triangle": a * (a + 1) // 2, "parallelogram": a * b}[self.name]

    def _balls(self) -> Iterator[Cell]:
        (side,) = self.sides
        for z in range(side):
            square = product(range(side - z), repeat=2)
            yield from ((x, y, z) for x, y in square if self.name == "pyramid" or x + y + z < side)

    def _flat_cells(self, lattice: Lattice) -> Iterator[Cell]:
        """Yields the cells of a figure of hexagons or triangles.

        On axes at 60 degrees, their centres or corners are the points with x, y and x + y between bounds.
        """
        a, b, c = (side - (lattice == HEXAGON) for side in (self.sides * 3)[:3])
        left, top, most_sum = {
            "hexagon": (-c, b + c, a + b),
            "triangle": (0, a, a),
            "parallelogram": (0, b, a + b),
        }[self.name]
        rows = [range(max(left, -y), min(a, most_sum - y) + 1) for y in range(top + 1)]
        if lattice == HEXAGON:
            return ((x, y, 0) for y, row in enumerate(rows) for x in row)
        return (cell for y in range(top) for cell in _triangles_between(rows[y], rows[y + 1], y))


def read_figure(value: object) -> NamedShape:
    if not (match := _NAME_AND_SIDES.fullmatch(values.string(value))):
        raise InputError(f'expected a name and its sides, such as "hexagon 4", not {shown(value)}')
    name = values.choice(match[1], "shape", _EXAMPLES)
    sides = values.numbers_in(match[3])
    if len(sides) not in _EXAMPLES[name]:
        examples = " or ".join(f'"{name} {example}"' for example in _EXAMPLES[name].values())
        raise InputError(f"expected sides as in {examples}, not {shown(value)}")
    return NamedShape(name, tuple(values.whole(side, "a side", 1, _LONGEST_SIDE) for side in sides))


def names_figure(name: str) -> bool:
    """Returns whether a name that is no file was meant as a figure, even if it is mistyped."""
    match = _NAME_AND_SIDES.fullmatch(name)
    if not match or re.search(r"[/\\]|\.[^\W\d]", name):
        return False
    if match[1].lower() in _EXAMPLES:
        return bool(match[2]) or not match[3] or match[3][0].isdigit()
    return bool(match[2]) and match[3][:1].isdigit() and nearest(match[1], _EXAMPLES) is not None


def _triangles_between(lower: range, upper: range, y: int) -> Iterator[Cell]:
    """Yields the triangles with an edge on one of two rows of corners, and their tip on the other."""
    yield from ((2 * x + y, y, 0) for x in lower[:-1] if x in upper)
    yield from ((2 * x + y + 1, y, 0) for x in upper[:-1] if x + 1 in lower)
