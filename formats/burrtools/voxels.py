"""The container of an .xmpuzzle file, and its voxel arrays."""

import gzip
import re
import zlib
from collections.abc import Mapping
from io import BytesIO
from itertools import product
from math import prod
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from packsat.formats import values
from packsat.models import limits
from packsat.models.errors import InputError, shown
from packsat.models.lattice import Cell
from packsat.models.shape import Box, Shape, shape_of

GZIP_MARK = b"\x1f\x8b"
_MOST_PARTS = 400_000


def unzip(data: bytes) -> bytes:
    try:
        with gzip.GzipFile(fileobj=BytesIO(data)) as file:
            content = file.read(limits.FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"damaged gzip data: {error}") from None
    if len(content) > limits.FILE_BYTES:
        raise limits.TooLargeError(
            f"too large: unzipped, it is over the limit of {limits.FILE_BYTES:,} bytes"
        )
    return content


def parse_xml(text: str) -> Element:
    limits.require_within(text.count("<") + text.count("="), _MOST_PARTS, "XML tags and attributes")
    root = _tree(text.lstrip())
    level, depth = [root], 0
    while level:
        level, depth = [child for element in level for child in element], depth + 1
        limits.require_within(depth, limits.NESTING, "levels of nesting")
    return root


def _tree(text: str) -> Element:
    """Without entities and namespaces, which are the two ways for XML to swell as it is read."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()

    def refuse_document_type(*_: object) -> None:
        raise InputError(f"line {parser.CurrentLineNumber}: a BurrTools file has no DOCTYPE or entities")

    parser.StartDoctypeDeclHandler = refuse_document_type
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.buffer_text = True
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise InputError(f"not valid XML: {error}") from None
    return builder.close()


def number(element: Element, name: str, most: int, default: int | None = None) -> int:
    if (written := element.get(name, default)) is None:
        raise InputError(f"<{element.tag}> has no {name!r}")
    return values.whole(written, f"{name!r} of <{element.tag}>", 0, most)


class Voxels:
    """An array whose x runs fastest: '_' for none, '#' or '+' for a cell, then any colour number."""

    def __init__(self, element: Element) -> None:
        x, y, z = (number(element, axis, limits.COORDINATE) for axis in "xyz")
        self._size = (x, y, z)
        self._text = (element.text or "").translate(dict.fromkeys(map(ord, " \t\n")))
        if stray := re.search(r"[^_#+0-9]|^[0-9]|[0-9]{3}", self._text):
            raise InputError(f"character {stray.start() + 1}: {shown(stray[0])} is not a voxel")
        self.variable = self._text.count("+")
        self.volume = self._text.count("#") + self.variable
        if (total := self.volume + self._text.count("_")) != prod(self._size):
            raise InputError(f"it has {total:,} voxels, but {x}x{y}x{z} needs {prod(self._size):,}")
        self.is_box = self._text.count("#") == len(self._text)

    def read(self, colours: int) -> tuple[Shape, frozenset[Cell]]:
        """The shape and its optional cells. A colour's name is its number."""
        if self.is_box:
            return Box(self._size), frozenset()
        limits.require_within(self.volume, limits.CELLS, "cells")
        width, depth, _ = self._size
        cells, names, optional = [], [], []
        digits = 0
        for voxel in re.finditer(r"([#+])([0-9]*)", re.sub(r"(?<=_)[0-9]+", "", self._text)):
            index = voxel.start() - digits
            digits += len(voxel[2])
            cell = (index % width, index // width % depth, index // (width * depth))
            cells.append(cell)
            names.append(_colour(int(voxel[2] or 0), colours))
            if voxel[1] == "+":
                optional.append(cell)
        return shape_of(cells, names), frozenset(optional)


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
