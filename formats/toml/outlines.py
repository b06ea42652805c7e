"""The keys that [board] and [[pieces]] share: those that give a shape, and its colours."""

from collections.abc import Mapping
from dataclasses import replace

from packsat.formats import values
from packsat.formats.draft import Outline
from packsat.formats.drawn.shapes import read_picture
from packsat.formats.drawn.words import read_words
from packsat.formats.figures import read_figure
from packsat.formats.grids import read_layers
from packsat.formats.toml.tables import SHAPE_KEYS, Table
from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.grids import HEXAGON, require_cubes
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import Box, Shape, on_layers_of, shape_of


def section_lattice(table: Table, grid: Lattice) -> Lattice:
    """The coordinates in which a section is typed. Each section of balls chooses its own."""
    if not grid.has_balls:
        table.refuse(["layers"], f'is for grid = "sphere", and this file is on the {grid.name} grid')
    if "box" in table:
        require_cubes(grid, "'box'", "use 'shape', 'picture' or 'cells'")
    return table.get("layers", read_layers, grid)


def read_outline(table: Table, lattice: Lattice, most_cells: int = limits.CELLS) -> Outline:
    key = table.one_of(SHAPE_KEYS)
    if key == "box":
        return table.read(key, box_outline)
    if key != "shape":
        reader = _picture_outline if key == "picture" else _listed_outline
        return table.read(key, lambda value: reader(value, lattice))
    if lattice.is_cubic:
        raise InputError(
            "'shape' is not for the square grid: use 'box', or set 'grid' at the top of the file"
        )
    outline = table.read(key, lambda value: read_figure(value).outline(lattice, most_cells))
    return replace(outline, shape=on_layers_of(lattice, outline.shape)) if "layers" in table else outline


def box_outline(value: object) -> Outline:
    sides = values.sides(value)
    return Outline(Box(values.as_cell(sides, z=1)), flat=len(sides) == 2)


def _picture_outline(value: object, lattice: Lattice) -> Outline:
    """One string, or a list with a string for each row."""
    rows = value if isinstance(value, list) else [value]
    return read_picture("\n".join(map(values.string, rows)), lattice)


def _listed_outline(value: object, lattice: Lattice) -> Outline:
    cells, flat = values.cell_list(value)
    if not cells:
        raise InputError("it is empty: list at least one cell")
    return Outline(shape_of(cells, lattice=lattice), flat, listed=cells)


def coloured(table: Table, outline: Outline) -> Shape:
    shape = outline.shape
    if "colours" not in table:
        return shape
    colours = table.read("colours", lambda value: _colours(value, outline))
    return shape_of(shape.cells, (colours.get(cell, "") for cell in shape.cells), shape.lattice)


def _colours(value: object, outline: Outline) -> Mapping[Cell, str]:
    words = value.split(maxsplit=3) if isinstance(value, str) else []
    if not words or words[0].casefold() not in ("checkerboard", "chequerboard"):
        return cell_words(value, outline)
    lattice = outline.shape.lattice
    if lattice == HEXAGON or lattice.has_balls:
        raise InputError(
            f"there is no checkerboard of {lattice.noun}, since three of them touch each other; "
            "draw the colours as a picture"
        )
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    names = [values.name(word) for word in words[1:]] or ["black", "white"]
    if len(names) != 2:
        raise InputError('a checkerboard takes two colours or none, such as "checkerboard red blue"')
    return {cell: names[sum(cell) % 2] for cell in outline.shape.cells}


def cell_words(value: object, outline: Outline) -> Mapping[Cell, str]:
    """A word for each cell: a picture, or a list in the order of `cells`."""
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    if isinstance(value, str):
        return {cell: values.name(word) for cell, word in read_words(value, outline).items()}
    words = [values.name(word) for word in values.items(value, "a picture or a list of names")]
    if outline.listed is None:
        raise InputError("a list goes with 'cells'; with a box or a picture, draw a picture here too")
    if len(words) != len(outline.listed):
        raise InputError(f'{len(words)} names for {len(outline.listed)} cells; write "" for none')
    return {cell: word for cell, word in zip(outline.listed, words, strict=True) if word}
