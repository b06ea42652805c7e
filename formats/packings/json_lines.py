"""Reading packings from JSON: one on each line, or one indented text."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from packsat.models.board import Board
from packsat.models.errors import InputError, within
from packsat.models.lattice import Cell, Lattice
from packsat.models.packing import Move, Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Polyform, Shape, shape_of

# Programs that compute with floats write 2.0 for 2.
_DECODER = json.JSONDecoder(parse_float=lambda text: int(it) if (it := float(text)).is_integer() else it)


def read_packings(lines: Iterable[str], puzzle: Puzzle) -> Iterator[tuple[str, Packing]]:
    """Yields each packing's place in the file, and the unverified packing. Any layout of JSON is read."""
    for place, value in _values(iter(lines)):
        with within(place):
            yield place, _packing(value, puzzle)


def _values(lines: Iterator[str]) -> Iterator[tuple[str, Any]]:
    """Yields each JSON value after its place. If the first line is no whole object, the file is one text."""
    first = True
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if first and not (line.lstrip().startswith("{") and line.rstrip().endswith("}")):
            skipped = "\n" * (number - 1)  # put back, so that errors name the right line
            yield from _multiline_values("".join([skipped, line, *lines]))
            return
        first = False
        with _json_errors(number):
            value = _DECODER.decode(line.rstrip())
        yield f"line {number}", value


def _multiline_values(text: str) -> Iterator[tuple[str, Any]]:
    """Returns each JSON value of the text after its place. A list stands for its members."""
    values: list[Any] = []
    at = 0
    while rest := text[at:].lstrip():
        with _json_errors(1):
            value, at = _DECODER.raw_decode(text, len(text) - len(rest))
        values += value if isinstance(value, list) else [value]
    return ((f"packing {number}", value) for number, value in enumerate(values, 1))


@contextmanager
def _json_errors(first_line: int) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(f"not JSON: {error.msg}", f"line {first_line + error.lineno - 1}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply or has a huge number", f"line {first_line}") from None


def _packing(value: Any, puzzle: Puzzle) -> Packing:
    if not isinstance(value, dict) or not isinstance(value.get("pieces"), list) or "size" not in value:
        raise InputError('a packing is an object with "size" and a list of "pieces"')
    sheet = Board(_box(value["size"], [0, 0]), flat=len(value["size"]) == 2)
    board = puzzle.board if puzzle.board is not None and puzzle.board.size == sheet.size else sheet
    pieces = tuple(_piece(each, puzzle) for each in value["pieces"])
    moves = tuple(_moves(value["moves"])) if "moves" in value else None
    level = _numbers(value, "level") if "level" in value else None
    given = _numbers(value, "given") if "given" in value else ()
    return Packing(puzzle, board, pieces, moves, level, given)


def _moves(values: Any) -> Iterator[Move]:
    if not isinstance(values, list):
        raise InputError('"moves" must be a list')
    for number, value in enumerate(values, 1):
        with within(f"move {number}"):
            yield _move(value)


def _move(value: Any) -> Move:
    if not isinstance(value, dict) or value.keys() - {"remove"} != {"pieces", "by"}:
        raise InputError('a move is an object with "pieces", "by" and perhaps "remove", and no other key')
    remove = value.get("remove", False)
    if not isinstance(remove, bool):
        raise InputError('"remove" must be true or false')
    return Move(_numbers(value, "pieces"), _triple(value["by"], 0), remove)


def _numbers(value: dict[str, Any], key: str) -> tuple[int, ...]:
    """Returns the list of whole numbers under this key."""
    if not _is_list_of(int, value[key]):
        raise InputError(f'"{key}" must be a list of whole numbers')
    return tuple(value[key])


def _piece(value: Any, puzzle: Puzzle) -> PlacedPiece:
    if not isinstance(value, dict) or not isinstance(value.get("name"), str):
        raise InputError('each piece is an object with a "name"')
    with within(f"piece {value['name']!r}"):
        return PlacedPiece(puzzle.own_spelling(value["name"]), _shape(value, puzzle.lattice))


def _shape(value: dict[str, Any], lattice: Lattice) -> Shape:
    if "cells" not in value and "origin" in value and "size" in value:
        return _box(value["size"], value["origin"])
    if not isinstance(value.get("cells"), list) or not value["cells"]:
        raise InputError('it needs a list of "cells", or "origin" and "size"')
    cells = [_triple(cell, 0) for cell in value["cells"]]
    colours = value.get("colours", [""] * len(cells))
    if not _is_list_of(str, colours) or len(colours) != len(cells):
        raise InputError('"colours" needs one name for each cell')
    if len(set(cells)) < len(cells):
        return Polyform(tuple(sorted(cells)), (), lattice)  # kept as it is, for the verifier to report
    return shape_of(cells, colours, lattice)


def _box(size: Any, origin: Any) -> Box:
    sides = _triple(size, 1)
    if min(sides) < 1:
        raise InputError(f"the size {size} has a side below 1")
    return Box(sides, _triple(origin, 0))


def _triple(value: Any, missing_z: int) -> Cell:
    """Returns a list of two or three whole numbers as three."""
    if not _is_list_of(int, value) or len(value) not in (2, 3):
        raise InputError(f"{json.dumps(value)[:40]} is not a list of two or three whole numbers")
    return (value[0], value[1], value[2] if len(value) == 3 else missing_z)


def _is_list_of(wanted: type, value: Any) -> bool:
    """Returns whether it is a list of exactly this type. `isinstance` would take true for an integer."""
    return isinstance(value, list) and all(type(each) is wanted for each in value)
