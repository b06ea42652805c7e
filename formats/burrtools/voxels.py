"""The <voxel> elements, in which BurrTools stores shapes, and the numbers in XML attributes."""

import re
from collections.abc import Mapping
from itertools import compress, product
from math import prod
from xml.etree.ElementTree import Element

from packsat.formats import values
from packsat.formats.burrtools.grids import cells_of_voxels
from packsat.models import limits
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import Box, Shape, shape_of


def attribute(element: Element, name: str, most: int, default: int | None = None) -> int:
    """The whole number that an attribute holds."""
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
        """The shape and its optional cells. A colour's name is its number."""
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
        cells = cells_of_voxels(voxels, self._lattice)
        return shape_of(cells, names, self._lattice), frozenset(compress(cells, variable))


def voxel_element(tokens: Mapping[Cell, str], size: Cell, name: str) -> Element:
    x, y, z = size
    element = Element("voxel", x=str(x), y=str(y), z=str(z), type="0", name=name)
    element.text = "".join(tokens.get((x, y, z), "_") for z, y, x in product(*map(range, size[::-1])))
    return element


def _colour(number: int, colours: int) -> str:
    """In a file that defines no colours, everything fits."""
    if colours and number > colours:
        raise InputError(f"it uses colour {number}, but the file defines only {colours}")
    return str(number) if number and colours else ""
