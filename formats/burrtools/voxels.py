"""BurrTools' five grids, and the <voxel> elements in which it stores shapes.

Only for balls do the coordinates differ: BurrTools keeps them in the voxels whose x + y + z is even.
"""

import re
from collections.abc import Sequence
from itertools import compress
from math import prod
from xml.etree.ElementTree import Element

from packsat.formats import values
from packsat.models import limits
from packsat.models.errors import InputError, shown
from packsat.models.grids import RHOMBIC, SPHERE, SQUARE, TETRA_OCTA, TRIANGLE, restacked
from packsat.models.lattice import Cell, Lattice, low_corner, subtract
from packsat.models.shape import Box, Shape, shape_of

_GRIDS = (SQUARE, TRIANGLE, SPHERE, RHOMBIC, TETRA_OCTA)  # in the order of their type numbers


def attribute(element: Element, name: str, most: int, default: int | None = None) -> int:
    """Returns the whole number that an attribute holds."""
    if (written := element.get(name, default)) is None:
        raise InputError(f"<{element.tag}> has no {name!r}")
    return values.whole(written, f"{name!r} of <{element.tag}>", 0, most)


class Voxels:
    """An array whose x runs fastest: '_' for none, '#' or '+' for a cell, then any colour number."""

    def __init__(self, element: Element, lattice: Lattice) -> None:
        self._lattice = lattice
        x, y, z = (attribute(element, axis, limits.COORDINATE) for axis in "xyz")
        self._size = (x, y, z)
        self._text = (element.text or "").translate(str.maketrans("", "", " \t\n"))
        if stray := re.search(r"[^_#+0-9]|^[0-9]|[0-9]{3}", self._text):
            raise InputError(f"{shown(stray[0])} is not a voxel", f"character {stray.start() + 1}")
        self.variable = self._text.count("+")
        self.volume = self._text.count("#") + self.variable
        if (total := self.volume + self._text.count("_")) != prod(self._size):
            raise InputError(f"it has {total:,} voxels, but {x}x{y}x{z} needs {prod(self._size):,}")
        self.is_box = lattice.is_cubic and self._text.count("#") == len(self._text)

    def read(self, colours: int) -> tuple[Shape, frozenset[Cell]]:
        """Returns the shape and its optional cells. A colour's name is its number."""
        if self.is_box:
            return Box(self._size), frozenset()
        limits.require_within(self.volume, limits.CELLS, "cells")
        width, depth, _ = self._size
        voxels, names, variable = [], [], []
        text = re.sub(r"(?<=_)[0-9]+", "", self._text)  # an empty voxel's colour means nothing
        digits = 0  # of colours so far, which take room in the text but not in the array
        for voxel in re.finditer(r"([#+])([0-9]*)", text):
            index = voxel.start() - digits
            digits += len(voxel[2])
            voxels.append((index % width, index // width % depth, index // (width * depth)))
            names.append(_colour(int(voxel[2] or 0), colours))
            variable.append(voxel[1] == "+")
        cells = _cells_of_voxels(voxels, self._lattice)
        return shape_of(cells, names, self._lattice), frozenset(compress(cells, variable))


def _colour(number: int, colours: int) -> str:
    """Returns the colour's name, or "" for none. In a file that defines no colours, everything fits."""
    if colours and number > colours:
        raise InputError(f"it uses colour {number}, but the file defines only {colours}")
    return str(number) if number and colours else ""


def lattice_of_type(number: int) -> Lattice:
    if number >= len(_GRIDS):
        raise InputError(
            f"grid type {number} is from a later BurrTools, whose source of 2026 adds types 5 to 10; "
            f"packsat reads the types of BurrTools 0.7.1, which are 0 to {len(_GRIDS) - 1}"
        )
    return _GRIDS[number]


def type_of_lattice(lattice: Lattice) -> int:
    names = [grid.name for grid in _GRIDS]
    if lattice.name not in names:
        raise InputError(f"BurrTools has no grid of {lattice.noun}; write a .toml file")
    return names.index(lattice.name)


def _cells_of_voxels(voxels: list[Cell], lattice: Lattice) -> list[Cell]:
    """Returns the cells in the same order. Balls are brought to the origin, or some might be negative."""
    if lattice.is_cubic:
        return voxels
    for voxel in voxels:
        if sum(voxel) % 2 if lattice.has_balls else voxel not in lattice:
            raise InputError(f"voxel {list(voxel)} is filled, but it is no cell of the {lattice.name} grid")
    if not lattice.has_balls:
        return voxels
    return lattice.normalised([((x + y - z) // 2, (y - x - z) // 2, z) for x, y, z in voxels])


def voxels_of_cells(shape: Shape) -> Sequence[Cell]:
    """Returns the voxels in the order of the cells, and as near to the origin as the grid allows."""
    if not shape.lattice.has_balls:
        return shape.lattice.normalised(shape.cells)
    balls = shape.cells if shape.lattice == SPHERE else restacked(shape.cells, SPHERE)
    voxels = [(x - y, x + y + z, z) for x, y, z in balls]
    low = low_corner(voxels)
    shift = subtract(low, (sum(low) % 2, 0, 0))
    return [subtract(voxel, shift) for voxel in voxels]


def array_size(shape: Shape) -> Cell:
    """Returns the sides of the shape's array, in whole blocks where several voxels make one cube."""
    if shape.lattice.is_cubic:
        return shape.size
    block = shape.lattice.period
    x, y, z = (block * (max(along) // block + 1) for along in zip(*voxels_of_cells(shape), strict=True))
    return (x, y, z)
