"""The keys that boards and pieces share: box, picture, cells and colours."""

from collections.abc import Mapping
from dataclasses import dataclass

from packsat.formats import values
from packsat.formats.pictures import read_picture, read_words
from packsat.formats.tables import SHAPE_KEYS, Table
from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.lattice import Cell
from packsat.models.shape import Box, Shape, shape_of


@dataclass(frozen=True)
class Outline:
    """A shape as it was written. `listed` is the order of `cells`, if that key gave it."""

    shape: Shape
    flat: bool
    optional: frozenset[Cell] = frozenset()
    listed: list[Cell] | None = None


def read_outline(table: Table) -> Outline:
    key = table.one_of(SHAPE_KEYS)
    return table.read(key, {"box": box_outline, "picture": picture_outline, "cells": _listed_outline}[key])


def box_outline(value: object) -> Outline:
    sides = values.sides(value)
    return Outline(Box(values.as_cell(sides, z=1)), flat=len(sides) == 2)


def picture_outline(value: object) -> Outline:
    drawing = read_picture(_picture_text(value))
    return Outline(shape_of(drawing.cells), drawing.flat, drawing.optional)


def coloured(table: Table, outline: Outline) -> Shape:
    if "colours" not in table:
        return outline.shape
    colours = table.read("colours", lambda value: _colours(value, outline))
    return shape_of(outline.shape.cells, (colours.get(cell, "") for cell in outline.shape.cells))


def cell_words(value: object, outline: Outline) -> Mapping[Cell, str]:
    """A word for each cell: a picture, or a list in the order of `cells`."""
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    if isinstance(value, str):
        return {cell: values.label(word) for cell, word in read_words(value, outline.shape).items()}
    words = [values.label(word) for word in values.items(value, "a picture or a list of names")]
    if outline.listed is None:
        raise InputError("a list goes with 'cells'; with a box or a picture, draw a picture here too")
    if len(words) != len(outline.listed):
        raise InputError(f'{len(words)} names for {len(outline.listed)} cells; write "" for none')
    return {cell: word for cell, word in zip(outline.listed, words, strict=True) if word}


def _picture_text(value: object) -> str:
    """One string, or a list with a string for each row."""
    return "\n".join(map(values.string, value)) if isinstance(value, list) else values.string(value)


def _listed_outline(value: object) -> Outline:
    cells, flat = values.cell_list(value)
    if not cells:
        raise InputError("it is empty: list at least one cell")
    return Outline(shape_of(cells), flat, listed=cells)


def _colours(value: object, outline: Outline) -> Mapping[Cell, str]:
    words = value.split(maxsplit=3) if isinstance(value, str) else []
    if not words or words[0].casefold() not in ("checkerboard", "chequerboard"):
        return cell_words(value, outline)
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    names = [values.label(word) for word in words[1:]] or ["black", "white"]
    if len(names) != 2:
        raise InputError('a checkerboard takes two colours or none, such as "checkerboard red blue"')
    return {cell: names[sum(cell) % 2] for cell in outline.shape.cells}
