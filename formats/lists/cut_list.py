"""Reads the pieces of a table by the names of its columns."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from packsat.formats import values
from packsat.formats.draft import Draft, gather
from packsat.formats.lists import lengths
from packsat.formats.lists.columns import NAMES, SIDES, UNIT, Column, having, unit_in
from packsat.formats.lists.table import Row, Table
from packsat.models.errors import InputError, notify, shown, within
from packsat.models.piece import Piece
from packsat.models.shape import Box

_TOTAL = re.compile(
    r"((sub|grand)[ -]?)?totals?( area| parts| pieces)?:?|(sum|summe|gesamt):?", re.IGNORECASE
)
_UNIT_AFTER_NUMBER = re.compile(rf"(?<=[\d¼-¾⅐-⅞]) ?({UNIT})\.?$", re.IGNORECASE)
_TIMES = re.compile(r"( ?(?<!p)[xX×*] ?)")
_UNIT_IN_FULL = re.compile(r"\w*met(er|re)|feet|foot|yard|yd|zoll")
_NO_SIDE = re.compile(rf"[:-]*|[(\[]?({UNIT})[)\]]?", re.IGNORECASE)
_TIMES_AROUND_QUANTITY = re.compile(r"^[x×] ?(?=\d)|(?<=\d) ?([x×]|pcs?\.?|off)$", re.IGNORECASE)


@dataclass(frozen=True)
class _Chosen:
    """The columns that are read. `sides` has two or three, or one with sizes such as 2x3."""

    sides: list[Column]
    quantity: Column | None
    name: Column | None

    def written_sides(self, row: Row) -> list[str]:
        if len(self.sides) == 1:
            return _TIMES.split(row.under(self.sides[0]))[::2]
        return [row.under(column) for column in self.sides]

    def bare_sides(self, row: Row) -> list[str]:
        """Returns the row's sides without their units."""
        return [_UNIT_AFTER_NUMBER.sub("", side) for side in self.written_sides(row)]


def read_cut_list(table: Table) -> Draft:
    with within(table.header.place):
        sides = _side_columns(table)
    start = next(row.number for row in table.rows if row.has_digits)
    rows = [row for row in table.rows if _is_part(row, table, sides, start)]
    with within(table.header.place):
        chosen = _Chosen(sides, _quantity_column(table.columns, rows), _name_column(table.columns, rows))
    pieces = gather(_pieces(rows, chosen))
    if not pieces:
        raise InputError("there are no pieces: no row has sides and a quantity above 0")
    _require_one_unit(table, rows, chosen)
    _mention_sections(table, rows)
    _mention_skipped_columns(table.columns, rows, chosen)
    _mention_unmarked_total(pieces, rows[-1], chosen)
    return Draft(pieces, rectangles=True, any_box=True)


def _side_columns(table: Table) -> list[Column]:
    sides = having(table.columns, *SIDES)
    if len(sides) < 2 and (sizes := having(table.columns, "size")):
        return _one_for_each_role(sizes)
    if len(_one_for_each_role(sides)) not in (2, 3):
        named = ", ".join(column.title for column in sides) or "none"
        raise InputError(
            f"a piece has two or three sides, but the header names {len(sides)} ({named}); "
            "call their columns width, height or length, and depth"
        )
    # Such a table gives the same pieces as the list without its header, so saved packings suit both.
    return sorted(sides, key=lambda column: column.index) if table.has_only_two_sides else sides


def _one_for_each_role(columns: list[Column]) -> list[Column]:
    """Returns the same columns, unless two have one role."""
    for first, second in pairwise(columns):
        if first.role == second.role:
            raise InputError(
                f"the columns {first.title} and {second.title} both give the {first.role}; rename one"
            )
    return columns


def _quantity_column(columns: Sequence[Column], rows: Sequence[Row]) -> Column | None:
    if named := _one_for_each_role(having(columns, "quantity")):
        return named[0]
    for column in having(columns, "number"):
        cells = [row.under(column) for row in rows]
        numbers = [int(cell) for cell in cells if re.fullmatch(r"\d{1,30}", cell)]
        if any(numbers == list(range(first, first + len(rows))) for first in (0, 1)):
            continue
        if len(numbers) > 1 and all(before < after for before, after in pairwise(numbers)):
            raise InputError(
                f"the column {column.title} can be read in two ways: its numbers rise, so they may be "
                "quantities or number the rows; call it quantity or id"
            )
        notify(f"The column {column.title} is read as the quantity. If it numbers the rows, call it id.")
        return column
    return None


def _name_column(columns: Sequence[Column], rows: Sequence[Row]) -> Column | None:
    filled = (column for column in having(columns, *NAMES) if any(row.under(column) for row in rows))
    return next(filled, None)


def _is_part(row: Row, table: Table, sides: Sequence[Column], start: int) -> bool:
    """Returns whether the row is a piece, and not a total, units, a rule, a subtitle or the header again."""
    # The numbers begin on line `start`.
    filled = list(filter(None, row.cells)) or [""]
    if any(map(_TOTAL.fullmatch, [filled[0], *map(row.under, having(table.columns, *NAMES))])):
        notify(f"Line {row.number} is taken as a total, and skipped.")
        return False
    if filled == list(filter(None, table.header.cells)) or all(map(_NO_SIDE.fullmatch, filled)):
        return False
    is_subtitle = not row.has_digits and (row.number < start or len(filled) == 1)
    if is_subtitle or not _has_side_or_quantity(row, table, sides):
        notify(f"Line {row.number}, {shown(filled[0])}, has no sides, and is skipped.")
        return False
    if table.has_stray_cells(row):
        raise InputError(
            "it has more cells than the header has columns; "
            "put quotes around a name or a number with a separator in it",
            row.place,
        )
    return True


def _has_side_or_quantity(row: Row, table: Table, sides: Sequence[Column]) -> bool:
    columns = [*sides, *having(table.columns, "quantity")]
    return table.has_stray_cells(row) or not all(_NO_SIDE.fullmatch(row.under(column)) for column in columns)


def _pieces(rows: Sequence[Row], chosen: _Chosen) -> Iterator[Piece]:
    dimensions = 0
    for row in rows:
        with within(row.place):
            if not (copies := _copies(row, chosen.quantity)):
                continue
            sides = _sides(row, rows, chosen)
            if (dimensions := dimensions or len(sides)) != len(sides):
                raise InputError(f"mixed dimensions: {len(sides)} sides here, but {dimensions} before")
            name = values.name(unicodedata.normalize("NFC", row.under(chosen.name))) if chosen.name else ""
        yield Piece(Box(values.as_cell(sides, z=1)), name, copies, copies)


def _sides(row: Row, rows: Sequence[Row], chosen: _Chosen) -> tuple[int, ...]:
    if empty := [column for column in chosen.sides if not row.under(column)]:
        raise InputError(f"the cell under {empty[0].title} is empty")
    written = chosen.bare_sides(row)
    if len(written) not in (2, 3):
        raise InputError(
            f"a size has two or three sides, such as 2x3, not {shown(row.under(chosen.sides[0]))}"
        )
    if len(chosen.sides) == 1 and len(written) == 3:
        lengths.require_plain_cuboid(_TIMES.split(row.under(chosen.sides[0])))
    return tuple(lengths.side(side, chain.from_iterable(map(chosen.bare_sides, rows))) for side in written)


def _copies(row: Row, column: Column | None) -> int:
    if column is None:
        return 1
    if not row.under(column):
        notify(f"Line {row.number} has no quantity, so it counts once.")
        return 1
    return lengths.quantity(_TIMES_AROUND_QUANTITY.sub("", row.under(column)))


def _require_one_unit(table: Table, rows: Sequence[Row], chosen: _Chosen) -> None:
    # Units are never converted, so all must agree. A side without one takes the header's.
    given = [(table.header, column.unit) for column in chosen.sides]
    for row in table.rows:
        given += [(row, unit_in(side)) for side in chosen.written_sides(row) if _NO_SIDE.fullmatch(side)]
    header_has_unit = any(unit for _, unit in given)
    in_rows = [(row, unit) for row in rows for unit in _units(row, table, chosen)]
    named = [pair for pair in given + in_rows if pair[1]]
    for (_, before), (row, unit) in pairwise(named):
        if unit != before:
            raise InputError(f"mixed units: {unit} comes after {before}; give all sides in one", row.place)
    if named and not header_has_unit and (bare := next((row for row, unit in in_rows if not unit), None)):
        row, unit = named[0]
        raise InputError(
            f"a side has no unit, but one on {row.place} is in {unit}; units are not "
            "converted, so give all sides in one, and name it in the header or after every side",
            bare.place,
        )


def _units(row: Row, table: Table, chosen: _Chosen) -> list[str]:
    """Returns the units of a row's sides, with an empty one for each side that has none."""
    units = [unit_in(side) if _UNIT_AFTER_NUMBER.search(side) else "" for side in chosen.written_sides(row)]
    if len(chosen.sides) == 1 and not any(units[:-1]):  # 400x600 mm
        units = units[-1:]
    for column in having(table.columns, "unit"):
        cell = row.under(column).casefold()
        in_full = _UNIT_IN_FULL.match(cell)
        if unit := in_full[0] if in_full else unit_in(cell):  # it may also be 'pcs'
            units = [*filter(None, units), unit]
    return units


def _mention_sections(table: Table, rows: Sequence[Row]) -> None:
    # Cutting programs export their stock sheets below the parts, under the same columns.
    parts = {row.number for row in rows}
    for row in table.rows:
        is_between = rows[0].number < row.number < rows[-1].number and row.number not in parts
        if is_between and not all(map(_NO_SIDE.fullmatch, row.cells)):
            notify(
                f"The rows below line {row.number} are read as pieces too, like those above it. "
                "If some are stock sheets, take them out, and give the sheet with `box`."
            )
            return


def _mention_skipped_columns(columns: Sequence[Column], rows: Sequence[Row], chosen: _Chosen) -> None:
    read = [*chosen.sides, chosen.quantity, chosen.name]
    filled = [column for column in columns if column.heading or any(row.under(column) for row in rows)]
    if not (skipped := [column for column in filled if column not in read]):
        return
    note = f"Skipped the column{'s' * (len(skipped) > 1)} {', '.join(column.title for column in skipped)}."
    for column in having(skipped, "thickness")[:1]:
        differ = len({row.under(column) for row in rows}) > 1
        note += " The thicknesses differ, but all parts share one sheet." * differ
        note += f" To pack cuboids, call {column.title} depth."
    if chosen.quantity is None:
        note += " Each row counts once, as no column is called quantity."
    notify(note)


def _mention_unmarked_total(pieces: Sequence[Piece], last: Row, chosen: _Chosen) -> None:
    *above, final = [(*piece.shape.size[:2], piece.least)[: 3 if chosen.quantity else 2] for piece in pieces]
    if len(above) > 1 and final == tuple(map(sum, zip(*above, strict=True))):
        notify(f"Line {last.number} is read as a piece, though it holds the sums of the rows above.")
