"""Reads the [board] section."""

from packsat.formats import values
from packsat.formats.messages import shown
from packsat.formats.tables import KEYS, Table
from packsat.formats.toml_shapes import Outline, cell_words, coloured, read_outline
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.lattice import Cell


def read_board(content: object) -> Board | None:
    """None stands for box = "any": any box that the pieces fill."""
    table = Table(content, "[board]")
    if "box" in table and values.is_word(table["box"], "any"):
        table.refuse([key for key in KEYS["[board]"] if key != "box"], 'does not go with box = "any"')
        return None
    outline = read_outline(table)
    optional = table.get("optional", lambda value: _optional(value, outline), frozenset[Cell]())
    return Board(
        coloured(table, outline),
        outline.flat,
        optional=outline.optional | optional,
        gaps=table.get("gaps", read_gaps, None),
        fits=table.get("fits", _fits, None),
        labels=table.get("labels", lambda value: _labels(value, outline), ()),
    )


def read_gaps(value: object) -> int | bool | None:
    if value is True or values.is_word(value, "true") or values.is_word(value, "any"):
        return True
    if value is False or values.is_word(value, "false"):
        return None
    if isinstance(value, str) and value.isalpha():
        raise InputError(f"expected true or a number, not {shown(value)}")
    return values.whole(value, "the number of gaps", 0, limits.SIDE**3)


def _optional(value: object, outline: Outline) -> frozenset[Cell]:
    cells, flat = values.cell_list(value)
    if cells and flat and outline.shape.size[2] > 1:
        raise InputError("mixed dimensions: the board has layers, so each cell needs three coordinates")
    for cell in cells:
        if cell not in outline.shape:
            raise InputError(f"cell {list(cell[: 2 if flat else 3])} is not on the board")
    return frozenset(cells)


def _fits(value: object) -> frozenset[tuple[str, str]]:
    return frozenset(map(_pair, values.items(value, "a list of pairs [piece colour, board colour]")))


def _pair(value: object) -> tuple[str, str]:
    names = [values.label(name) for name in values.items(value, "a pair [piece colour, board colour]")]
    if len(names) != 2 or not all(names):
        raise InputError(f"expected a pair [piece colour, board colour], not {shown(value)}")
    return names[0], names[1]


def _labels(value: object, outline: Outline) -> tuple[tuple[str, Cell], ...]:
    return tuple((word, cell) for cell, word in sorted(cell_words(value, outline).items()))
