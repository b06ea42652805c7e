"""Getting a puzzle from a file, the catalogue, standard input or text."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from packsat.formats.boards import Block, blocked, plain_board
from packsat.formats.draft import Draft
from packsat.formats.reading import read_board, read_pieces, read_puzzle
from packsat.formats.sources import Reader, read_source
from packsat.formats.toml.sections import box_outline, read_gaps
from packsat.models.board import Board
from packsat.models.errors import InputError, notices, within
from packsat.models.puzzle import Puzzle

Name = str | os.PathLike[str]
Source = Name | Puzzle


def puzzle_from(
    source: Source | None,
    pieces: Name | None,
    box: str | Sequence[int] | None,
    board: Name | None,
    gaps: int | bool | None,
    block: Sequence[Block],
    problem: int | None,
) -> Puzzle:
    """The puzzle in `source`, changed by the other arguments as `packsat.load` describes."""
    draft = _start(source, pieces, problem)
    if (chosen := _chosen_board(box, board)) is not None:
        draft = replace(draft, board=chosen)
    if gaps is not None or block:
        draft = replace(draft, board=_adjusted(draft.board, gaps, block))
    origin = pieces or source
    with within(_place(origin) if isinstance(origin, str | os.PathLike) else "the puzzle"):
        return draft.finish()


def puzzle_in(text: str | bytes, problem: int | None = None) -> Puzzle:
    return _announced(read_puzzle(text, problem), "BurrTools").finish()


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
