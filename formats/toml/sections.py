"""What the keys of [board] and of [[pieces]] mean. The keys that give a shape, which both have, come last."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast, get_args

from packsat.formats import values
from packsat.formats.draft import Outline, require_piece_cells
from packsat.formats.drawn.letters import read_letters
from packsat.formats.drawn.shapes import CELL_MARKS, read_picture, read_words
from packsat.formats.toml.tables import KEYS, SHAPE_KEYS, Table
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.cubic import SIDES
from packsat.models.errors import InputError, shown
from packsat.models.lattice import ORIGIN, Cell
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Box, Shape, shape_of

SetFinder = Callable[[object], Sequence[Piece]]


def read_board_section(content: object) -> Board | None:
    """None stands for box = "any": any box that the pieces fill."""
    table = Table(content, "[board]")
    if "box" in table and values.is_word(table["box"], "any"):
        table.refuse(["opening"], 'needs a board of a given size, and does not go with box = "any"')
        table.refuse([key for key in KEYS["[board]"] if key != "box"], 'does not go with box = "any"')
        return None
    if "opening" in table and not any(key in table for key in SHAPE_KEYS):
        raise InputError(f"'opening' needs a board: add one of {', '.join(SHAPE_KEYS)}")
    outline = _outline(table)
    optional = table.get("optional", lambda value: _optional(value, outline), frozenset[Cell]())
    return Board(
        _coloured(table, outline),
        outline.flat,
        optional=outline.optional | optional,
        gaps=table.get("gaps", read_gaps, None),
        fits=table.get("fits", _fits, None),
        labels=table.get("labels", lambda value: _labels(value, outline), ()),
        opening=table.get("opening", lambda value: _opening(value, outline), None),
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
    cells, flat = _cells_near(value, outline)
    for cell in cells:
        if cell not in outline.shape:
            raise InputError(f"cell {list(cell[: 2 if flat else 3])} is not on the board")
    return frozenset(cells)


def _opening(value: object, outline: Outline) -> str | frozenset[Cell]:
    """Whether its cells lie in the wall is checked later, since --block may change the board."""
    if isinstance(value, str):
        return values.choice(value, "side", SIDES)
    cells, _ = _cells_near(values.items(value, 'a side, such as "top", or a list of cells'), outline)
    return frozenset(cells)


def _cells_near(value: object, outline: Outline) -> tuple[list[Cell], bool]:
    """Cells on or beside the board, and whether they are written with two coordinates."""
    cells, flat = values.cell_list(value)
    if cells and flat and outline.shape.size[2] > 1:
        raise InputError("mixed dimensions: the board has layers, so each cell needs three coordinates")
    return cells, flat


def _fits(value: object) -> frozenset[tuple[str, str]]:
    return frozenset(map(_pair, values.items(value, "a list of pairs [piece colour, board colour]")))


def _pair(value: object) -> tuple[str, str]:
    names = [values.name(name) for name in values.items(value, "a pair [piece colour, board colour]")]
    if len(names) != 2 or not all(names):
        raise InputError(f"expected a pair [piece colour, board colour], not {shown(value)}")
    return names[0], names[1]


def _labels(value: object, outline: Outline) -> tuple[tuple[str, Cell], ...]:
    return tuple((word, cell) for cell, word in sorted(_cell_words(value, outline).items()))


def read_pieces_section(content: object, find_set: SetFinder) -> list[Piece]:
    """One piece, or the members of a set or of a `letters` picture."""
    table = Table(content, "[[pieces]]")
    key = table.one_of((*SHAPE_KEYS, "set", "letters"))
    if key in SHAPE_KEYS:
        table.refuse(["without"], "goes only with 'set' or 'letters'")
        outline = _piece_outline(table)
        return [_with_rules(table, Piece(outline.shape), outline)]
    members = table.read(key, find_set if key == "set" else lambda text: read_letters(values.string(text)))
    left_out = table.get("without", lambda value: _names(value, members), set[str]())
    members = [piece for piece in members if piece.name not in left_out]
    if len(members) != 1:
        table.refuse(["name", "at"], f"is for one piece, but {key!r} gives {len(members)}")
    return [_with_rules(table, piece, Outline(piece.shape, flat=False)) for piece in members]


def _piece_outline(table: Table) -> Outline:
    if "picture" in table and isinstance(picture := table["picture"], str):
        require_piece_cells(sum(map(picture.count, CELL_MARKS)))
    outline = _outline(table)
    if outline.optional:
        raise InputError("picture: '+' marks an optional cell, and only a board has those")
    return outline


def _with_rules(table: Table, piece: Piece, outline: Outline) -> Piece:
    """The piece with the section's other keys applied: its colours, count, name and so on."""
    if "colours" in table:
        require_piece_cells(outline.shape.volume)
    shape = _coloured(table, outline).at(ORIGIN)
    least, most = table.get("count", _count, (1, 1))
    if "at" in table and (least, most) != (1, 1):
        raise InputError("'at' places one piece, so it takes no 'count'; add an entry for the other copies")
    return Piece(
        shape,
        table.get("name", values.name, piece.name),
        least,
        most,
        turn=table.get("turn", _turn, piece.turn),
        at=table.get("at", _at, None),
        distinct=table.get("distinct", values.flag, False),
        group=table.get("group", values.name, piece.group),
    )


def _names(value: object, members: Sequence[Piece]) -> set[str]:
    names = [piece.name for piece in members]
    return {values.choice(name, "piece", names) for name in (value if isinstance(value, list) else [value])}


def _count(value: object) -> tuple[int, int | None]:
    if values.is_word(value, "any"):
        return 0, None
    if isinstance(value, list) and len(value) == 2:
        least = _copies(value[0])
        most = None if values.is_word(value[1], "any") else _copies(value[1])
        if most is not None and most < least:
            raise InputError(f"the range [{least}, {most}] runs backwards")
        return least, most
    if isinstance(value, list) or (isinstance(value, str) and not value.strip().isdigit()):
        raise InputError(f'expected a number, a range such as [0, 3] or "any", not {shown(value)}')
    return _copies(value), _copies(value)


def _copies(value: object) -> int:
    return values.whole(value, "the number of copies", 0, limits.COPIES)


def _turn(value: object) -> Turn:
    return cast(Turn, values.choice(value, "way to turn", get_args(Turn)))


def _at(value: object) -> frozenset[Cell]:
    cells, _ = values.cell_list(value)
    if not cells:
        raise InputError("it is empty: list the board cells that the piece covers")
    return frozenset(cells)


def _outline(table: Table) -> Outline:
    key = table.one_of(SHAPE_KEYS)
    return table.read(key, {"box": box_outline, "picture": _picture_outline, "cells": _listed_outline}[key])


def box_outline(value: object) -> Outline:
    sides = values.sides(value)
    return Outline(Box(values.as_cell(sides, z=1)), flat=len(sides) == 2)


def _picture_outline(value: object) -> Outline:
    """One string, or a list with a string for each row."""
    rows = value if isinstance(value, list) else [value]
    return read_picture("\n".join(map(values.string, rows)))


def _listed_outline(value: object) -> Outline:
    cells, flat = values.cell_list(value)
    if not cells:
        raise InputError("it is empty: list at least one cell")
    return Outline(shape_of(cells), flat, listed=cells)


def _coloured(table: Table, outline: Outline) -> Shape:
    if "colours" not in table:
        return outline.shape
    colours = table.read("colours", lambda value: _colours(value, outline))
    return shape_of(outline.shape.cells, (colours.get(cell, "") for cell in outline.shape.cells))


def _colours(value: object, outline: Outline) -> Mapping[Cell, str]:
    words = value.split(maxsplit=3) if isinstance(value, str) else []
    if not words or words[0].casefold() not in ("checkerboard", "chequerboard"):
        return _cell_words(value, outline)
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    names = [values.name(word) for word in words[1:]] or ["black", "white"]
    if len(names) != 2:
        raise InputError('a checkerboard takes two colours or none, such as "checkerboard red blue"')
    return {cell: names[sum(cell) % 2] for cell in outline.shape.cells}


def _cell_words(value: object, outline: Outline) -> Mapping[Cell, str]:
    """A word for each cell: a picture, or a list in the order of `cells`."""
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    if isinstance(value, str):
        return {cell: values.name(word) for cell, word in read_words(value, outline.shape).items()}
    words = [values.name(word) for word in values.items(value, "a picture or a list of names")]
    if outline.listed is None:
        raise InputError("a list goes with 'cells'; with a box or a picture, draw a picture here too")
    if len(words) != len(outline.listed):
        raise InputError(f'{len(words)} names for {len(outline.listed)} cells; write "" for none')
    return {cell: word for cell, word in zip(outline.listed, words, strict=True) if word}
