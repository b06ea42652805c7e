"""What the keys of [board] and of [[pieces]] mean. Those that both have are in `outlines.py`."""

from collections.abc import Callable, Mapping, Sequence
from typing import cast, get_args

from packsat.formats import values
from packsat.formats.draft import Outline, require_piece_cells
from packsat.formats.drawn.letters import read_letters
from packsat.formats.drawn.shapes import CELL_MARKS
from packsat.formats.drawn.triangles import TRIANGLE_MARKS
from packsat.formats.grids import require_sound_balls
from packsat.formats.toml.outlines import cell_words, coloured, read_outline, section_lattice
from packsat.formats.toml.tables import KEYS, SHAPE_KEYS, Table, plain_key
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, shown
from packsat.models.grids import SIDES, require_cubes
from packsat.models.lattice import ORIGIN, Cell, Lattice
from packsat.models.piece import Piece, Turn
from packsat.models.shape import Box

SetFinder = Callable[[object, Lattice], Sequence[Piece]]


def read_board_section(content: object, grid: Lattice) -> Board | None:
    """None stands for box = "any": any box that the pieces fill."""
    table = Table(content, "[board]")
    lattice = section_lattice(table, grid)
    if "opening" in table:
        require_cubes(grid, "'opening'", "take it out")
    if "box" in table and values.is_word(table["box"], "any"):
        table.refuse(["opening"], 'needs a board of a given size, and does not go with box = "any"')
        table.refuse([key for key in KEYS["[board]"] if key != "box"], 'does not go with box = "any"')
        return None
    if "opening" in table and not any(key in table for key in SHAPE_KEYS):
        raise InputError(f"'opening' needs a board: add one of {', '.join(SHAPE_KEYS)}")
    outline = read_outline(table, lattice)
    optional = table.get("optional", lambda value: _optional(value, outline), frozenset[Cell]())
    return Board(
        coloured(table, outline),
        outline.makes_flat_board,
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
    """Whether its cells lie in the wall is checked later, since `block` may change the board."""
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
    return tuple((word, cell) for cell, word in sorted(cell_words(value, outline).items()))


def read_pieces_section(content: object, grid: Lattice, find_set: SetFinder) -> list[Piece]:
    """One piece, or the members of a set or of a `letters` picture."""
    table = Table(content, "[[pieces]]")
    lattice = section_lattice(table, grid)
    key = table.one_of((*SHAPE_KEYS, "set", "letters"))
    if key in SHAPE_KEYS:
        table.refuse(["without"], "goes only with 'set' or 'letters'")
        outline = _piece_outline(table, lattice)
        return [_with_rules(table, Piece(outline.shape), outline)]
    if key == "set":
        table.refuse(["layers"], "says how a piece is typed, and does not go with 'set'")
        members = table.read(key, lambda name: find_set(name, lattice))
    else:
        members = table.read(key, lambda text: read_letters(values.string(text), lattice))
    left_out = table.get("without", lambda value: _names(value, members), set[str]())
    members = [piece for piece in members if piece.name not in left_out]
    if len(members) != 1:
        table.refuse(["name", "at"], f"is for one piece, but {key!r} gives {len(members)}")
    return [_with_rules(table, piece, Outline(piece.shape, flat=False)) for piece in members]


def _piece_outline(table: Table, lattice: Lattice) -> Outline:
    if "picture" in table and isinstance(picture := table["picture"], str):
        require_piece_cells(sum(map(picture.count, CELL_MARKS | TRIANGLE_MARKS)))
    outline = read_outline(table, lattice, limits.PIECE_CELLS)
    if outline.optional:
        raise InputError("'+' marks an optional cell, and only a board has those", "picture")
    return outline


def _with_rules(table: Table, piece: Piece, outline: Outline) -> Piece:
    """The piece with the section's other keys applied: its colours, count, name and so on."""
    if "colours" in table:
        require_piece_cells(outline.shape.volume)
    shape = coloured(table, outline).at(ORIGIN)
    least, most = table.get("count", _count, (1, 1))
    if "at" in table and (least, most) != (1, 1):
        raise InputError("'at' places one piece, so it takes no 'count'; add an entry for the other copies")
    piece = Piece(
        shape,
        table.get("name", values.name, piece.name),
        least,
        most,
        turn=table.get("turn", _turn, piece.turn),
        at=table.get("at", lambda value: _at(value, shape.lattice), None),
        distinct=table.get("distinct", values.flag, False),
        group=table.get("group", values.name, piece.group),
    )
    require_sound_balls(piece)
    return piece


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
