"""Getting a puzzle from a file, the catalogue, standard input or text."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from packsat.formats.boards import Block, blocked, plain_board
from packsat.formats.catalogue import Entry, entries, puzzle_text
from packsat.formats.draft import Draft
from packsat.formats.messages import notices, within
from packsat.formats.reading import read_board, read_pieces, read_puzzle
from packsat.formats.sets import find_set, set_names
from packsat.formats.sources import Reader, read_source
from packsat.formats.toml_board import read_gaps
from packsat.formats.toml_shapes import box_outline
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.puzzle import Puzzle

Name = str | os.PathLike[str]
Source = Name | Puzzle


def load(
    source: Source | None = None,
    *,
    pieces: Name | None = None,
    box: str | Sequence[int] | None = None,
    board: Name | None = None,
    gaps: int | bool | None = None,
    block: Sequence[Block] = (),
    problem: int | None = None,
) -> Puzzle:
    """The puzzle in a file, else the one of that name in the catalogue; "-" is standard input.

    `pieces` (a set or a file) replaces its pieces, and `box` or `board` (a file) its board.
    `gaps` lets cells stay empty: True for any, or a limit. `block` takes cells out, by label or
    coordinates. `problem` picks from a BurrTools file, counting from 1.

    >>> len(load(pieces="pentominoes", box="6x10").pieces)
    12
    >>> load("calendar", block=["Jan", "25"]).board.shape.volume
    41
    """
    if isinstance(source, Puzzle) and not block and (pieces, box, board, gaps, problem) == (None,) * 5:
        return source
    draft = _start(source, pieces, problem)
    if (chosen := _chosen_board(box, board)) is not None:
        draft = replace(draft, board=chosen)
    if gaps is not None or block:
        draft = replace(draft, board=_adjusted(draft.board, gaps, block))
    origin = pieces or source
    with within(_place(origin) if isinstance(origin, str | os.PathLike) else "the puzzle"):
        return draft.finish()


def loads(text: str | bytes, *, problem: int | None = None) -> Puzzle:
    """The puzzle that a file with this content would hold.

    >>> [piece.name for piece in loads("2 2  2 3  4 2").pieces]
    ['2x2', '2x3', '4x2']
    """
    return _announced(read_puzzle(text, problem), "BurrTools").finish()


def catalogue() -> list[Entry]:
    """The puzzles that `load` knows by name, with their known counts."""
    return entries()


def from_catalogue(name: str) -> Puzzle:
    """Unlike `load`, it never takes a file of that name."""
    return loads(puzzle_text(name))


def piece_sets() -> dict[str, int]:
    """The names of the sets of pieces, and how many pieces each has."""
    return {name: len(find_set(name)) for name in set_names()}


def _start(source: Source | None, pieces: Name | None, problem: int | None) -> Draft:
    if source is None and pieces is None:
        raise InputError("no puzzle given: name one, or give --pieces with --box or --board")
    if isinstance(source, str | os.PathLike):
        draft = _read(source, partial(read_puzzle, problem=problem))
    elif problem is not None:
        raise InputError("--problem is for a BurrTools file given as PUZZLE")
    else:
        draft = Draft(()) if source is None else Draft.of(source)
    if pieces is None:
        return draft
    other = _read(pieces, read_pieces)
    any_box = draft.any_box or other.any_box
    return replace(draft, pieces=other.pieces, title="", rectangles=other.rectangles, any_box=any_box)


def _chosen_board(box: str | Sequence[int] | None, board: Name | None) -> Board | None:
    if box is not None and board is not None:
        raise InputError("--box and --board both give the board; keep one")
    if box is not None:
        with within("--box"):
            return plain_board(box_outline(box))
    if board is None:
        return None
    if (found := _read(board, read_board).board) is None:
        raise InputError(f"{_place(board)}: there is no board in it")
    return found


def _adjusted(board: Board | None, gaps: int | bool | None, block: Sequence[Block]) -> Board:
    if board is None:
        raise InputError("--gaps and --block need a board: give --box or --board")
    if gaps is not None:
        with within("--gaps"):
            board = replace(board, gaps=read_gaps(gaps))
    with within("--block"):
        return blocked(board, [block] if isinstance(block, str) else block) if block else board


def _read(name: Name, reader: Reader) -> Draft:
    with within(_place(name)):
        return _announced(read_source(os.fspath(name), reader), _place(name))


def _announced(draft: Draft, place: str) -> Draft:
    if draft.notice:
        notices.warning("%s: %s", place, draft.notice)
    return draft


def _place(name: Name) -> str:
    return {"-": "standard input", "": "''"}.get(os.fspath(name), os.fspath(name))
