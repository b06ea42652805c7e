"""Finds the header of a cut list in a text, and cuts the lines below it into cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from packsat.formats.lists import lengths
from packsat.formats.lists.columns import SIDES, Column, having, read_columns
from packsat.models import limits
from packsat.models.errors import InputError, notify, shown

# A spreadsheet's #DIV/0! or #N/A stands for a side that is missing.
COMMENT = re.compile(r"#(?!N/A\b|[A-Z/0]{3,7}[!?]).*")
MOST_LINES = 10 * limits.PIECES

_SEPARATORS = "\t;|, "
_LIST_PUNCTUATION = re.compile(r"[()\[\];|]|^'|,$|\d ?[xX×*]")
_BARE_NUMBERS = re.compile(r"""[\d\s.,;|xX×*"'()\[\]]+""")
_JOINED = re.compile(r"\d ?[xX×*] ?\d")
_SPACED = re.compile(r"\d,? \d")
_MOST_TITLES, _LONGEST_HEADER = 100, 5000


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]

    @property
    def place(self) -> str:
        return f"line {self.number}"

    @property
    def has_digits(self) -> bool:
        return any(re.search(r"\d", cell) for cell in self.cells)

    def under(self, column: Column) -> str:
        """Returns the row's cell in that column, or "" if the row is too short."""
        return self.cells[column.index] if column.index < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    header_line: int
    columns: list[Column]
    rows: list[Row]

    @property
    def header(self) -> Row:
        return Row(self.header_line, [column.heading for column in self.columns])

    @property
    def has_only_two_sides(self) -> bool:
        return len(having(self.columns, *SIDES)) == sum(map(bool, self.header.cells)) == 2

    @property
    def number_rows(self) -> list[Row]:
        return [row for row in self.rows if row.has_digits]

    @property
    def has_only_numbers(self) -> bool:
        return all(_BARE_NUMBERS.fullmatch(COMMENT.sub("", " ".join(row.cells))) for row in self.number_rows)

    @property
    def is_full_grid(self) -> bool:
        """Returns whether there are three columns or more, and every row has a cell for each."""
        return all(len(row.cells) == len(self.columns) > 2 for row in self.number_rows)

    def has_stray_cells(self, row: Row) -> bool:
        last = max(column.index for column in self.columns if column.heading)
        return any(row.cells[last + 1 :])


def find_table(text: str) -> Table | None:
    """Returns the table in the text, or None if no line of words names the columns of the rows below it."""
    for number, line in _lines_above_numbers(text):
        for separator, columns in _headers(line):
            limits.require_within(text.count("\n"), MOST_LINES, "lines")
            lines = text.split("\n")
            rows = list(_rows(lines, number, separator, columns))
            table = _with_second_header_row(Table(number, columns, rows))
            if not table.number_rows:
                _refuse_commented_rows(lines, number, separator)
                continue
            if separator == " " and _is_sentence(table):
                continue
            if _rows_follow_header(table) and not _is_bare_list(table, separator):
                _mention_skipped(lines, number, separator)
                return table
            if any(map(table.has_stray_cells, table.rows)):
                notify(f"Line {number} is taken as a title: the rows below have more cells.")
                return None
            if having(columns, "quantity") and _rows_follow_header(table):
                notify(
                    f"Line {number} is taken as a title, so all numbers are sides. "
                    f"For a quantity, {lengths.USE_HEADER}."
                )
                return None
    return None


def _lines_above_numbers(text: str) -> Iterator[tuple[int, str]]:
    """Yields the number and the text of each line that could be a header."""
    lines = enumerate(islice(io.StringIO(text), MOST_LINES), 1)
    written = ((number, line) for number, line in lines if line.strip() and not _is_comment(line))
    for number, line in islice(written, _MOST_TITLES):
        if len(line) > _LONGEST_HEADER or re.fullmatch(r"\s*+\d++[\s,;x×]++\d[\d\s,;x×]*", line):
            return
        yield number, line.rstrip("\n")


def _is_comment(line: str) -> bool:
    # A '#' that fills the first cell is the heading of a column.
    return bool(COMMENT.match(line.lstrip())) and not re.match(r"#[,;\t|]", line)


def _headers(line: str) -> list[tuple[str, list[Column]]]:
    """Returns each separator with which the line names columns, and those columns, the best reading first."""
    line = re.sub(r"(?<=\w)\s++# .*", "", line)
    readings = [(separator, read_columns(_headings(line, separator))) for separator in _SEPARATORS]
    found = [(separator, columns) for separator, columns in readings if _is_header(columns, separator)]
    return sorted(found, key=lambda reading: -sum(bool(column.role) for column in reading[1]))


def _headings(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.findall(r"\S+(?:\s+[(\[]\w+[)\]])?", line)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [" ".join(cell.split()) for cell in cells]


def _is_header(columns: list[Column], separator: str) -> bool:
    # A quantity without two sides will do, since to read it as a side would be wrong.
    known = [column for column in columns if column.role]
    sides, quantities = having(known, *SIDES), having(known, "quantity")
    if separator == " ":
        return bool(sides) and len(sides + quantities) > 1
    if len(columns) < 2 or any(column.heading[:1].isdigit() for column in columns):  # such as 'Count, 12'
        return False
    if len(known) == 1:
        return bool(quantities) and quantities[0].heading.casefold() != "pieces"
    return bool(sides or quantities or having(known, "size"))


def _is_sentence(table: Table) -> bool:
    """Returns whether the header is really a title that mentions a width and a height among other words."""
    known = [column for column in table.columns if column.role]
    if known == table.columns:
        return False
    first_fits = all(table.rows[0].under(column)[:1].isdigit() for column in having(known, *SIDES))
    if not first_fits or any(len(row.cells) <= known[-1].index for row in table.number_rows):
        return True
    is_cut_list = table.is_full_grid and len(table.number_rows) > 1 and having(known, "quantity")
    return table.has_only_numbers and not is_cut_list


def _with_second_header_row(table: Table) -> Table:
    """Returns the table, with a row like ', Length, Width, ' merged into a header like 'Part, Size'."""
    if not table.rows or table.rows[0].has_digits or len(having(table.columns, *SIDES)) > 1:
        return table
    second, *rows = table.rows
    pairs = zip_longest(table.header.cells, second.cells, fillvalue="")
    columns = read_columns([lower or upper for upper, lower in pairs])
    return Table(second.number, columns, rows) if having(columns, *SIDES) else table


def _rows(lines: Sequence[str], start: int, separator: str, columns: list[Column]) -> Iterator[Row]:
    """Yields the rows after the first `start` lines, without the empty ones."""
    plain = (" ".join(line.split()) if separator == " " else line for line in lines[start:])
    body = ("\n" if _is_comment(line) else f"{line}\n" for line in plain)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True)
    number = start + 1
    try:
        for cells in reader:
            if any(_holds_rows(cell, separator) for cell in cells):
                raise InputError(
                    'a quotation mark (") opens a cell that swallows other cells', f"line {number}"
                )
            if any(map(str.strip, cells)):
                yield Row(number, _without_comment([" ".join(cell.split()) for cell in cells], columns))
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(str(error), f"line {number}") from None


def _holds_rows(cell: str, separator: str) -> bool:
    """Returns whether the cell has swallowed later rows, as after a ditto mark or an unclosed quote."""
    return "\n" in cell and len(re.findall(rf"\d[{separator}]|[{separator}] *\d", cell)) > 1


def _without_comment(cells: list[str], columns: list[Column]) -> list[str]:
    """Returns the cells up to a comment after a number or the last column. In 'Shelf #2' the # is text."""
    numeric = {column.index for column in having(columns, *SIDES, "size", "quantity")}
    for index, cell in enumerate(cells):
        comment = COMMENT.search(cell)
        if comment and (index >= len(columns) or (index in numeric and comment.start())):
            return [*cells[:index], cell[: comment.start()].rstrip()]
    return cells


def _rows_follow_header(table: Table) -> bool:
    """Returns whether the rows have the header's columns. 'width, height' may also title a loose list."""
    rows = table.number_rows
    needed = max([1, *(column.index for column in having(table.columns, *SIDES, "size"))])
    reaching = [row for row in rows if len(row.cells) > needed]
    if not reaching or not table.has_only_two_sides:
        return bool(reaching)
    is_list = any(table.has_stray_cells(row) or any(map(_LIST_PUNCTUATION.search, row.cells)) for row in rows)
    return reaching == rows and not is_list


def _is_bare_list(table: Table, separator: str) -> bool:
    """Returns whether there are only numbers below the header, and they do not suit its columns."""
    if not table.has_only_numbers:
        return False
    rows, sides = table.number_rows, having(table.columns, *SIDES)
    cells = [cell for row in rows for cell in row.cells if cell]
    numeric = having(table.columns, *SIDES, "quantity")
    if any(_JOINED.search(row.under(column)) for row in rows for column in numeric):
        return True
    if len(sides) < 2:
        has_sizes = having(table.columns, "size") and any(map(_JOINED.search, cells))
        return not has_sizes and not table.is_full_grid
    if len(cells) == len(rows) or all(map(table.has_stray_cells, rows)):
        return True
    # Those who set thousands apart with a space do not put commas between cells.
    spaced = list(filter(_SPACED.search, cells))
    are_pairs = not all(map(lengths.is_grouped, spaced)) or (separator == "," and spaced == cells)
    return are_pairs and (table.has_only_two_sides or spaced == cells)


def _commented_rows(lines: Sequence[str], header: int, separator: str) -> Iterator[int]:
    """Yields the numbers of the comment lines that look like rows."""
    like_row = r"^\s*#\S+\s+\d" if separator == " " else rf'[{separator}][ "]*\d'
    below = enumerate(lines[header:], header + 1)
    return (number for number, line in below if _is_comment(line) and re.search(like_row, line))


def _refuse_commented_rows(lines: Sequence[str], header: int, separator: str) -> None:
    if number := next(_commented_rows(lines, header, separator), None):
        raise InputError(
            "there are no pieces, as every row begins with # and so is a comment; "
            'leave the # out, or quote the name, as in "#1"',
            f"line {number}",
        )


def _mention_skipped(lines: Sequence[str], header: int, separator: str) -> None:
    """Mentions the titles and comments that could be taken for pieces."""
    for number, line in enumerate(lines[: header - 1], 1):
        if not _is_comment(line):
            mention_title(number, line)
    for number in _commented_rows(lines, header, separator):
        notify(f"Line {number} is taken as a comment. Quote a name that begins with #.")


def mention_title(number: int, line: str) -> None:
    if re.search(r"\d", line):
        notify(f"Line {number}, {shown(line.strip())}, is taken as a title.")
