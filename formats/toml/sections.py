"""What the keys of [board] and of [[pieces]] mean."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import cast, get_args

from packsat.formats import values
from packsat.formats.draft import Outline, require_piece_cells
from packsat.formats.drawn.letters import read_letters
from packsat.formats.drawn.shapes import CELL_MARKS, TRIANGLE_MARKS, read_picture
from packsat.formats.drawn.words import read_words
from packsat.formats.figures import read_figure
from packsat.formats.grids import read_layers
from packsat.formats.toml.tables import KEYS, SHAPE_KEYS, Section, plain_key
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown
from packsat.models.grids import HEXAGON, SIDES, require_cubes
from packsat.models.lattice import ORIGIN, Cell, Lattice
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Box, Shape, on_layers_of, shape_of

SetFinder = Callable[[object, Lattice], Sequence[Piece]]


def read_board_section(content: object, grid: Lattice) -> Board | None:
    """Returns the board, or None for box = "any", which is any box that the pieces fill."""
    section = Section(content, "[board]")
    lattice = _section_lattice(section, grid)
    if "opening" in section:
        require_cubes(grid, "'opening'", "take it out")
    if "box" in section and values.is_word(section["box"], "any"):
        section.refuse(["opening"], 'needs a board of a given size, and does not go with box = "any"')
        section.refuse([key for key in KEYS["[board]"] if key != "box"], 'does not go with box = "any"')
        return None
    if "opening" in section and not any(key in section for key in SHAPE_KEYS):
        raise InputError(f"'opening' needs a board: add one of {', '.join(SHAPE_KEYS)}")
    outline = _read_outline(section, lattice)
    optional = section.get("optional", lambda value: _optional_cells(value, outline), frozenset[Cell]())
    return Board(
        _coloured(section, outline),
        outline.as_board().flat,
        optional=outline.optional | optional,
        gaps=section.get("gaps", read_gaps, None),
        fits=section.get("fits", _fits, None),
        labels=section.get("labels", lambda value: _labels(value, outline), ()),
        opening=section.get("opening", lambda value: _opening(value, outline), None),
    )


def read_gaps(value: object) -> int | bool | None:
    """Returns True for any number of gaps, a limit, or None if only optional cells may stay empty."""
    if value is True or values.is_word(value, "true") or values.is_word(value, "any"):
        return True
    if value is False or values.is_word(value, "false"):
        return None
    if isinstance(value, str) and value.isalpha():
        raise InputError(f"expected true or a number, not {shown(value)}")
    return values.whole(value, "the number of gaps", 0, limits.SIDE**3)


def _optional_cells(value: object, outline: Outline) -> frozenset[Cell]:
    cells, flat = _cells_near(value, outline)
    for cell in cells:
        if cell not in outline.shape:
            raise InputError(f"cell {list(cell[: 2 if flat else 3])} is not on the board")
    return frozenset(cells)


def _opening(value: object, outline: Outline) -> str | frozenset[Cell]:
    """Returns a side's name, or cells. Those are checked later, since `block` may change the board."""
    if isinstance(value, str):
        return values.choice(value, "side", SIDES)
    cells, _ = _cells_near(values.items(value, 'a side, such as "top", or a list of cells'), outline)
    return frozenset(cells)


def _cells_near(value: object, outline: Outline) -> tuple[list[Cell], bool]:
    """Returns cells on or beside the board, and whether they are written with two coordinates."""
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


def read_pieces_section(content: object, grid: Lattice, find_set: SetFinder) -> list[Piece]:
    """Returns one piece, or the members of a set or of a `letters` picture."""
    section = Section(content, "[[pieces]]")
    lattice = _section_lattice(section, grid)
    key = section.one_of((*SHAPE_KEYS, "set", "letters"))
    if key in SHAPE_KEYS:
        section.refuse(["without"], "goes only with 'set' or 'letters'")
        outline = _piece_outline(section, lattice)
        return [_with_rules(section, Piece(outline.shape), outline)]
    if key == "set":
        section.refuse(["layers"], "says how a piece is typed, and does not go with 'set'")
        members = section.read(key, lambda name: find_set(name, lattice))
    else:
        members = section.read(key, lambda text: read_letters(values.string(text), lattice))
    left_out = section.get("without", lambda value: _member_names(value, members), set[str]())
    members = [piece for piece in members if piece.name not in left_out]
    if len(members) != 1:
        section.refuse(["name", "at"], f"is for one piece, but {key!r} gives {len(members)}")
    return [_with_rules(section, piece, Outline(piece.shape, flat=False)) for piece in members]


def _piece_outline(section: Section, lattice: Lattice) -> Outline:
    if "picture" in section and isinstance(picture := section["picture"], str):
        require_piece_cells(sum(map(picture.count, CELL_MARKS | TRIANGLE_MARKS)))
    outline = _read_outline(section, lattice, limits.PIECE_CELLS)
    if outline.optional:
        raise InputError("'+' marks an optional cell, and only a board has those", "picture")
    return outline


def _with_rules(section: Section, piece: Piece, outline: Outline) -> Piece:
    """Returns the piece with the section's other keys applied: its colours, count, name and so on."""
    if "colours" in section:
        require_piece_cells(outline.shape.volume)
    shape = _coloured(section, outline).at(ORIGIN)
    least, most = section.get("count", _count, (1, 1))
    if "at" in section and (least, most) != (1, 1):
        raise InputError("'at' places one piece, so it takes no 'count'; add an entry for the other copies")
    return Piece(
        shape,
        section.get("name", values.name, piece.name),
        least,
        most,
        turn=section.get("turn", _turn, piece.turn),
        at=section.get("at", lambda value: _at(value, shape.lattice), None),
        distinct=section.get("distinct", values.flag, False),
        group=section.get("group", values.name, piece.group),
    )


def _member_names(value: object, members: Sequence[Piece]) -> set[str]:
    names = [piece.name for piece in members]
    return {values.choice(name, "piece", names) for name in (value if isinstance(value, list) else [value])}


def _count(value: object) -> tuple[int, int | None]:
    """Returns the least and the most copies. None is no limit."""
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


def _at(value: object, lattice: Lattice) -> frozenset[Cell] | Box:
    if isinstance(value, Mapping):
        require_cubes(lattice, "an origin with a size", "list the board cells that the piece covers")
        return _box_at({plain_key(key): each for key, each in value.items()})
    cells, _ = values.cell_list(value)
    if not cells:
        raise InputError("it is empty: list the board cells that the piece covers")
    return frozenset(cells)


def _box_at(keys: Mapping[str, object]) -> Box:
    if keys.keys() != {"origin", "size"}:
        raise InputError("expected a list of cells, or a box such as {origin = [0, 0], size = [600, 400]}")
    origin, size = values.point(keys["origin"], limits.SIDE), values.sides(keys["size"])
    if len(origin) != len(size):
        raise InputError(f"mixed dimensions: the origin is {list(origin)}, and the size {list(size)}")
    return Box(values.as_cell(size, z=1), values.as_cell(origin))


def _section_lattice(section: Section, grid: Lattice) -> Lattice:
    """Returns the lattice in which the section is typed. Each section of balls chooses its own layers."""
    if not grid.has_balls:
        section.refuse(["layers"], f'is for grid = "sphere", and this file is on the {grid.name} grid')
    if "box" in section:
        require_cubes(grid, "'box'", "use 'shape', 'picture' or 'cells'")
    return section.get("layers", read_layers, grid)


def _read_outline(section: Section, lattice: Lattice, most_cells: int = limits.CELLS) -> Outline:
    key = section.one_of(SHAPE_KEYS)
    if key == "box":
        return section.read(key, box_outline)
    if key != "shape":
        reader = _picture_outline if key == "picture" else _listed_outline
        return section.read(key, lambda value: reader(value, lattice))
    if lattice.is_cubic:
        raise InputError(
            "'shape' is not for the square grid: use 'box', or set 'grid' at the top of the file"
        )
    outline = section.read(key, lambda value: read_figure(value).outline(lattice, most_cells))
    return replace(outline, shape=on_layers_of(lattice, outline.shape)) if "layers" in section else outline


def box_outline(value: object) -> Outline:
    sides = values.sides(value)
    return Outline(Box(values.as_cell(sides, z=1)), flat=len(sides) == 2)


def _picture_outline(value: object, lattice: Lattice) -> Outline:
    """Returns the outline in one string, or in a list with a string for each row."""
    rows = value if isinstance(value, list) else [value]
    return read_picture("\n".join(map(values.string, rows)), lattice)


def _listed_outline(value: object, lattice: Lattice) -> Outline:
    cells, flat = values.cell_list(value)
    if not cells:
        raise InputError("it is empty: list at least one cell")
    return Outline(shape_of(cells, lattice=lattice), flat, listed=cells)


def _coloured(section: Section, outline: Outline) -> Shape:
    shape = outline.shape
    if "colours" not in section:
        return shape
    colours = section.read("colours", lambda value: _colours(value, outline))
    return shape_of(shape.cells, (colours.get(cell, "") for cell in shape.cells), shape.lattice)


def _colours(value: object, outline: Outline) -> Mapping[Cell, str]:
    words = value.split(maxsplit=3) if isinstance(value, str) else []
    if not words or words[0].casefold() not in ("checkerboard", "chequerboard"):
        return _cell_words(value, outline)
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


def _cell_words(value: object, outline: Outline) -> Mapping[Cell, str]:
    """Returns the word of each cell that has one, from a picture or a list in the order of `cells`."""
    limits.require_within(outline.shape.volume, limits.CELLS, "cells")
    if isinstance(value, str):
        return {cell: values.name(word) for cell, word in read_words(value, outline).items()}
    words = [values.name(word) for word in values.items(value, "a picture or a list of names")]
    if outline.listed is None:
        raise InputError("a list goes with 'cells'; with a box or a picture, draw a picture here too")
    if len(words) != len(outline.listed):
        raise InputError(f'{len(words)} names for {len(outline.listed)} cells; write "" for none')
    return {cell: word for cell, word in zip(outline.listed, words, strict=True) if word}
