"""From names and options to a puzzle.

To load is to find the content that a name stands for, have it read into a draft, and apply the options.
"""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from packsat.formats import values
from packsat.formats.boards import Block, blocked
from packsat.formats.draft import Draft
from packsat.formats.named.puzzles import puzzle_names, puzzle_text
from packsat.formats.named.sets import find_set, set_names
from packsat.formats.reading import read_board, read_pieces, read_puzzle
from packsat.formats.toml.sections import box_outline, read_gaps
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, nearest, notices, within
from packsat.models.puzzle import Puzzle

Name = str | os.PathLike[str]  # a file, a puzzle of the catalogue, a set, or "-" for standard input
Source = Name | Puzzle
Reader = Callable[[bytes | str], Draft]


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
    draft = _first_draft(source, pieces, problem)
    if (chosen := _chosen_board(box, board)) is not None:
        draft = replace(draft, board=chosen)
    if pieces is not None:
        draft = _with_pieces(draft, pieces)
    if gaps is not None or block:
        draft = replace(draft, board=_adjusted(draft.board, gaps, block))
    origin = pieces or source
    with within(_place(origin) if isinstance(origin, str | os.PathLike) else "the puzzle"):
        return draft.finish()


def puzzle_in(text: str | bytes, problem: int | None = None) -> Puzzle:
    return _announced(read_puzzle(text, problem), "BurrTools").finish()


def _first_draft(source: Source | None, pieces: Name | None, problem: int | None) -> Draft:
    if source is None and pieces is None:
        raise InputError("no puzzle given: name one, or give --pieces with --box or --board")
    if isinstance(source, str | os.PathLike):
        return _load(source, partial(read_puzzle, problem=problem))
    if problem is not None:
        raise InputError("--problem is for a BurrTools file given as PUZZLE")
    return Draft(()) if source is None else Draft.of(source)


def _with_pieces(draft: Draft, pieces: Name) -> Draft:
    one_layer = draft.board is not None and draft.board.shape.size[2] == 1
    other = _load(pieces, partial(read_pieces, one_layer=one_layer))
    any_box = draft.any_box or other.any_box
    return replace(draft, pieces=other.pieces, title="", rectangles=other.rectangles, any_box=any_box)


def _chosen_board(box: str | Sequence[int] | None, board: Name | None) -> Board | None:
    if box is not None and board is not None:
        raise InputError("--box and --board both give the board; keep one")
    if box is not None:
        with within("--box"):
            return box_outline(box).as_board()
    if board is None:
        return None
    if (found := _load(board, read_board).board) is None:
        raise InputError(f"{_place(board)}: there is no board in it")
    return found


def _adjusted(board: Board | None, gaps: int | bool | None, block: Sequence[Block]) -> Board:
    if board is None:
        raise InputError("--gaps and --block need a board: give --box or --board")
    if gaps is not None:
        with within("--gaps"):
            board = replace(board, gaps=read_gaps(gaps))
    if block:
        with within("--block"):
            board = blocked(board, [block] if isinstance(block, str) else block)
    return board


def _load(name: Name, reader: Reader) -> Draft:
    with within(_place(name)):
        return _announced(_find_and_read(os.fspath(name), reader), _place(name))


def _find_and_read(name: str, reader: Reader) -> Draft:
    if (content := _file_content(name)) is not None:
        return reader(content)
    if values.folded(name) in puzzle_names():
        return reader(puzzle_text(values.folded(name)))
    if values.folded(name) in set_names():
        return Draft(find_set(name))
    if Path(name).is_dir():
        raise InputError("it is a folder, not a file")
    guess = nearest(name, [*set_names(), *puzzle_names(), *_files_beside(Path(name))], cutoff=0.75)
    advice = f"did you mean {guess!r}?" if guess else "'packsat list' shows the names"
    raise InputError(f"no such file, and no puzzle or set of that name; {advice}")


def _file_content(name: str) -> bytes | None:
    """None if there is no such file. Reading stops just past the limit, since a file may never end."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's own raises for an unknown user)
        if path.is_dir():
            return None
        with path.open("rb") as file:
            return file.read(limits.FILE_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from None


def _files_beside(path: Path) -> list[str]:
    initial = path.name[:1].lower()
    with suppress(OSError, ValueError):
        return [str(other) for other in path.parent.iterdir() if other.name[:1].lower() == initial]
    return []


def _announced(draft: Draft, place: str) -> Draft:
    if draft.notice:
        notices.warning("%s: %s", place, draft.notice)
    return draft


def _place(name: Name) -> str:
    return "standard input" if os.fspath(name) == "-" else os.fspath(name) or "''"
