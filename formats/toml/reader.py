"""Reads a puzzle from TOML, or from Python data with the same keys."""

import re
from collections.abc import Iterable, Iterator, Mapping

from packsat.formats import values
from packsat.formats.draft import Draft, gather
from packsat.formats.grids import read_grid, require_sound_balls
from packsat.formats.rules import rules_in
from packsat.formats.toml.mappings import as_parsed
from packsat.formats.toml.sections import SetFinder, read_board_section, read_pieces_section
from packsat.formats.toml.tables import Section, parse_toml, plain_key, require_known_indents
from packsat.models import limits
from packsat.models.errors import within
from packsat.models.grids import SQUARE
from packsat.models.lattice import Lattice
from packsat.models.piece import Piece
from packsat.models.shape import Box

_ENTRY_HEADER = re.compile(r"\s*\[\[\s*pieces\s*\]\]", re.IGNORECASE)


def read_toml(text: str, find_set: SetFinder) -> Draft:
    # `find_set` is passed in because the named sets are themselves read from TOML.
    section, header_lines = top_section(text)
    return _draft(section, header_lines, find_set, names_board="board" in section)


def top_section(text: str) -> tuple[Section, list[int]]:
    """Returns the keys at the top of a file, and the number of each line that begins an entry of pieces."""
    text, header_lines = _with_plain_headers(text)
    section = Section(parse_toml(text), "the top of the file")
    if not section.get("grid", read_grid, SQUARE).is_cubic:
        require_known_indents(text)
    return section, header_lines


def read_mapping(content: Mapping[str, object], find_set: SetFinder) -> Draft:
    # A board of None is any box that the pieces fill, as it is in a `Puzzle`.
    section = Section(as_parsed(content), "the top of the file")
    return _draft(section, [], find_set, names_board="board" in map(plain_key, content))


def _draft(section: Section, header_lines: list[int], find_set: SetFinder, names_board: bool) -> Draft:
    title = section.get("title", values.name, "")
    grid = section.get("grid", read_grid, SQUARE)
    board = section.get("board", lambda content: read_board_section(content, grid), None)
    pieces = gather(_sound_pieces(entries_in(section, header_lines, grid, find_set)))
    any_box = names_board and board is None
    rectangles = any_box and all(isinstance(piece.shape, Box) for piece in pieces)
    rules = section.get("rules", rules_in, ())
    return Draft(pieces, board, title, rectangles=rectangles, any_box=any_box, is_typed=True, rules=rules)


def _with_plain_headers(text: str) -> tuple[str, list[int]]:
    """Returns the text with every [[Pieces]] in lower case, so that all form one list, and their lines."""
    limits.require_within(text.count("\n"), limits.CELLS, "lines")
    lines = text.split("\n")
    headers = [number for number, line in enumerate(lines, 1) if _ENTRY_HEADER.match(line)]
    limits.require_within(len(headers), limits.PIECES, "pieces")
    for number in headers:
        lines[number - 1] = lines[number - 1].lower()
    return "\n".join(lines), headers


def entries_in(
    section: Section, header_lines: list[int], grid: Lattice, find_set: SetFinder
) -> Iterator[tuple[str, list[Piece]]]:
    """Yields the pieces of each entry, after the words for its place in the file."""
    entries = section.get("pieces", _entries, ())
    for index, entry in enumerate(entries):
        line = f" (line {header_lines[index]})" if len(header_lines) == len(entries) else ""
        with within(place := f"piece {index + 1}{line}"):
            pieces = read_pieces_section(entry, grid, find_set)
        yield place, pieces


def _sound_pieces(entries: Iterable[tuple[str, list[Piece]]]) -> Iterator[Piece]:
    for place, pieces in entries:
        with within(place):
            for piece in pieces:
                require_sound_balls(piece)
        yield from pieces


def _entries(value: object) -> list[object]:
    return [value] if isinstance(value, dict) else values.items(value, "[[pieces]] sections")
