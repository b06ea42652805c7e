"""Reading the pictures in a file. A picture ends at a blank line or a caption, once it covers the board."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import prod
from typing import NoReturn

from packsat.decoders.drawing.board_labels import labelled_outline
from packsat.decoders.drawing.limits import fits_text
from packsat.decoders.drawing.piece_names import PieceNames
from packsat.formats.packings.positions.arrangements import Arrangements
from packsat.formats.packings.positions.fitting import MisdrawnError, Misfit, TypedMark, fitted
from packsat.formats.packings.positions.lines import Captions, Spelling, TypedRow, is_top_first, row_of
from packsat.formats.packings.positions.pieces import Recogniser
from packsat.models.board import Board
from packsat.models.errors import InputError, within
from packsat.models.lattice import Cell
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box
from packsat.models.words import counted

_MOST_SHEET_CELLS, _MOST_SHEET_ROWS = 250_000, 2000
_ROOM_PER_CELL, _ROOM_FOR_CAPTIONS = 32, 1000  # characters of a line
_NO_RECORD = "this is neither JSON nor a code"


@dataclass
class _Picture:
    rows: list[TypedRow] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    remarks: list[int] = field(default_factory=list)  # the numbers of the lines that were skipped
    laid: tuple[Board, dict[Cell, TypedMark]] | None = None
    misfits: list[tuple[Misfit, int]] = field(default_factory=list)  # each with the number of rows tried


def read_pictures(
    lines: Iterable[str], puzzle: Puzzle
) -> Iterator[tuple[Sequence[str], Packing, str | None]]:
    """Yields, for each picture, its place in the file, its packing, and the rule that it breaks, if any."""
    cutter, recogniser = _Cutter(puzzle), Recogniser(puzzle)
    for picture in cutter.pictures(lines):
        board, typed = picture.laid or cutter.refuse(picture)
        try:
            pieces = recogniser.pieces(typed, board, PieceNames(puzzle, picture.legend))
        except MisdrawnError as error:
            yield error.place, Packing(puzzle, board, ()), error.cause
        else:
            yield [f"line {picture.rows[0].line}"], Packing(puzzle, board, pieces), None


class _Cutter:
    """Cuts a file into pictures, and lays each on the board."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._captions = puzzle, Captions(puzzle)
        self._sheet_cells = sum(piece.least * piece.shape.volume for piece in puzzle.pieces)
        outline = labelled_outline(puzzle.board) if puzzle.board else None
        if not (fits_text(outline) if outline else self._sheet_cells <= _MOST_SHEET_CELLS):
            raise TooLargeError(f"{_NO_RECORD}, and the board is too large for a picture")
        self._arrangements = Arrangements(puzzle.board) if puzzle.board else None
        sheet_rows = min(self._sheet_cells, _MOST_SHEET_ROWS)
        self._most_rows = self._arrangements.most_rows if self._arrangements else sheet_rows
        cells = prod(outline.size) if outline else self._sheet_cells
        self._longest_line = _ROOM_PER_CELL * cells + _ROOM_FOR_CAPTIONS

    def pictures(self, lines: Iterable[str]) -> Iterator[_Picture]:
        """Yields the pictures. A legend goes with the picture above it, and a heading with the one below."""
        picture, after_gap = _Picture(), True
        headings: list[str] = []
        for number, line in enumerate(lines, 1):
            with within(f"line {number}"):
                text = self._row_text(number, line, picture, headings)
            # A spreadsheet's empty row is a gap between pictures, or else a row of free cells.
            has_marks, has_fields = bool(text.strip(" \t,;")), bool(text.strip(" "))
            if not has_marks and not after_gap:
                self._lay(picture)
            if has_marks and picture.laid:
                yield picture
                picture = _Picture()
            if has_fields and picture.laid:
                _require_known_top(picture, number)
            elif has_fields:
                self._add(picture, row_of(number, text, after_gap), headings)
            after_gap = not has_marks
        if picture.rows:
            if not picture.laid:
                self._lay(picture)
            yield picture

    def _row_text(self, number: int, line: str, picture: _Picture, headings: list[str]) -> str:
        """Returns the line, or "" for a caption, whose content goes to the picture or to the headings."""
        if len(line) > self._longest_line:
            raise InputError(f"{_NO_RECORD}, and too long for a row of the board")
        text = line.rstrip("\n")
        if layers := self._captions.layers_in(text):
            headings += layers
            return ""
        picture.legend |= self._captions.legend_in(text)
        if not self._captions.is_remark(text):
            return text
        picture.remarks.append(number)
        return ""

    def _add(self, picture: _Picture, row: TypedRow, headings: list[str]) -> None:
        picture.rows.append(row)
        picture.headings += headings
        headings.clear()
        if len(picture.rows) > 2 * self._most_rows + _ROOM_FOR_CAPTIONS:  # rows of empty fields count too
            self.refuse(picture)

    def _lay(self, picture: _Picture) -> None:
        arrangements = picture.rows and (self._arrangements or self._sheet_arrangements(picture.rows))
        if not arrangements:
            return
        result = fitted(picture.rows, arrangements.all(is_top_first(picture.headings)), self._puzzle.lattice)
        if isinstance(result, Misfit):
            picture.misfits.append((result, len(picture.rows)))
        elif result is not None:
            picture.laid = arrangements.board, result

    def _sheet_arrangements(self, rows: list[TypedRow]) -> Arrangements | None:
        """Returns the arrangements of the sheet that the rows show, or None if they show none."""
        rows = [row for row in rows if row.text.strip()]
        for spelling in Spelling.WORDS, Spelling.STARRED_LETTERS:
            marks = rows[0].marks(spelling) if rows else []
            if len(marks) * len(rows) != self._sheet_cells:
                continue
            width, depth = len(marks), len(rows)
            if not self._puzzle.flat:
                steps = [(b.column - a.column, b.column - a.column - len(a.text)) for a, b in pairwise(marks)]
                stride, space = map(min, zip(*steps or [(0, 0)], strict=True))
                gaps = (at for at, step in enumerate(steps, 1) if step[0] > stride and step[1] > space)
                width = next(gaps, width)
                depth = next((at for at, row in enumerate(rows) if at and row.follows_a_gap), depth)
            sheet = Box((width, depth, self._sheet_cells // (width * depth)))
            return Arrangements(Board(sheet, self._puzzle.flat))
        return None

    def refuse(self, picture: _Picture) -> NoReturn:
        """Raises an error about a faulty row if the rows came near to a picture, else about their number."""
        bottom = self._arrangements.of_the_bottom_layer if self._arrangements else []
        layers = self._arrangements.board.shape.size[2] if self._arrangements else 1
        if layers > 1 and isinstance(fitted(picture.rows, bottom, self._puzzle.lattice), dict):
            raise InputError(
                f"this is only the bottom one of {layers} layers; "
                "type the others below it, each after a blank line, with a dot for each free cell",
                f"line {picture.rows[0].line}",
            )
        likely = [misfit for misfit, rows in picture.misfits if misfit.share < 1 or rows == len(picture.rows)]
        if likely:
            _, line, cause = min(likely)
            raise InputError(cause, f"line {line}")
        rows = [row for row in picture.rows if row.text.strip()] or picture.rows
        place, found = f"line {rows[0].line}", f"read as a picture, this has {counted(len(rows), 'row')}"
        if len(rows) < len(picture.rows):
            found += f", or {len(picture.rows)} with the empty ones"
        if self._arrangements is None:
            raise InputError(
                f"{found}; they must be equally long, with {self._sheet_cells} cells in all", place
            )
        board, (printed, *others) = self._arrangements.board, self._arrangements.all(top_first=False)
        wanted = f"the board has {len(printed)}"
        width, depth, height = board.shape.size
        is_turned = len(rows) == width and any(len(rows[0].marks(each)) == depth for each in Spelling)
        if height > 1:
            wanted += f" with its layers side by side, or {len(others[0])} with one below the other"
        elif board.shape.lattice.is_cubic and is_turned:
            wanted += f" rows of {len(rows)}; turn the picture by a quarter"
        elif len(rows) > len(printed) and any(row.follows_a_gap for row in rows[len(printed) :]):
            wanted += " in a single layer; begin a title or a comment with //"
        elif len(rows) > len(printed):
            wanted += "; begin a title or a comment with //"
        elif picture.remarks:
            wanted += f"; line {picture.remarks[0]} was taken for a title or a comment"
        raise InputError(f"{found}, but {wanted}", place)


def _require_known_top(picture: _Picture, empty_line: int) -> None:
    # If the first row is empty and an empty row is left over below, the board could begin lower.
    assert picture.laid is not None
    top = picture.rows[0]
    if not top.text.strip() and any(mark.line == top.line for mark in picture.laid[1].values()):
        raise InputError(
            f"line {top.line} or line {empty_line} is an empty row too many; type a dot in each free cell"
        )
