"""Reads one entry of [[pieces]]."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast, get_args

from packsat.formats import values
from packsat.formats.letters import read_letters
from packsat.formats.messages import shown
from packsat.formats.pictures import CELL_MARKS
from packsat.formats.tables import SHAPE_KEYS, Table
from packsat.formats.toml_shapes import Outline, coloured, read_outline
from packsat.formats.totals import require_piece_cells
from packsat.models import limits
from packsat.models.errors import InputError
from packsat.models.lattice import ORIGIN, Cell
from packsat.models.piece import Piece, Turn

SetFinder = Callable[[object], Sequence[Piece]]


def read_entry(content: object, find_set: SetFinder) -> list[Piece]:
    """One piece, or the members of a set or of a `letters` picture."""
    table = Table(content, "[[pieces]]")
    key = table.one_of((*SHAPE_KEYS, "set", "letters"))
    if key in SHAPE_KEYS:
        table.refuse(["without"], "goes only with 'set' or 'letters'")
        return [_ruled(table, _single(table))]
    members = table.read(key, find_set if key == "set" else lambda text: read_letters(values.string(text)))
    left_out = table.get("without", lambda value: _names(value, members), set[str]())
    members = [piece for piece in members if piece.name not in left_out]
    if len(members) != 1:
        table.refuse(["name", "at"], f"is for one piece, but {key!r} gives {len(members)}")
    return [_ruled(table, _painted(table, piece, Outline(piece.shape, flat=False))) for piece in members]


def _single(table: Table) -> Piece:
    if "picture" in table and isinstance(picture := table["picture"], str):
        require_piece_cells(sum(map(picture.count, CELL_MARKS)))
    outline = read_outline(table)
    if outline.optional:
        raise InputError("picture: '+' marks an optional cell, and only a board has those")
    return _painted(table, Piece(outline.shape), outline)


def _painted(table: Table, piece: Piece, outline: Outline) -> Piece:
    if "colours" in table:
        require_piece_cells(outline.shape.volume)
    return replace(piece, shape=coloured(table, outline).at(ORIGIN))


def _ruled(table: Table, piece: Piece) -> Piece:
    least, most = table.get("count", _count, (1, 1))
    if "at" in table and (least, most) != (1, 1):
        raise InputError("'at' places one piece, so it takes no 'count'; add an entry for the other copies")
    return Piece(
        piece.shape,
        table.get("name", values.label, piece.name),
        least,
        most,
        turn=table.get("turn", _turn, piece.turn),
        at=table.get("at", _at, None),
        distinct=table.get("distinct", values.flag, False),
    )


def _names(value: object, members: Sequence[Piece]) -> set[str]:
    names = [piece.name for piece in members]
    return {values.choice(name, "piece", names) for name in (value if isinstance(value, list) else [value])}


def _count(value: object) -> tuple[int, int | None]:
    if values.is_word(value, "any"):
        return 0, None
    if isinstance(value, list) and len(value) == 2:
        least, most = _copies(value[0]), None if values.is_word(value[1], "any") else _copies(value[1])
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
