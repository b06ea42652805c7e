"""From names and options to a puzzle.

To load is to find the content that a name stands for, have it read into a draft, and apply the options.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from stat import S_ISDIR
from typing import Any

from packsat.formats import values
from packsat.formats.boards import Block, blocked
from packsat.formats.draft import Draft
from packsat.formats.drawn.shapes import TRIANGLE_MARKS
from packsat.formats.figures import names_figure, read_figure
from packsat.formats.grids import read_grid
from packsat.formats.named.puzzles import puzzle_names, puzzle_text
from packsat.formats.named.sets import chosen_members, find_set, names_members, set_names, twin_advice
from packsat.formats.reading import as_draft, draft_or_text, read_plain_board, read_plain_pieces
from packsat.formats.rules import read_rules, rules_in
from packsat.formats.text import in_blocks, name_of, open_text
from packsat.formats.toml.reader import read_mapping
from packsat.formats.toml.sections import box_outline, read_gaps
from packsat.models.board import Board
from packsat.models.errors import InputError, nearest, notify, warn_of_idle, within
from packsat.models.grids import HEXAGON, SQUARE, TRIANGLE, require_cubes
from packsat.models.lattice import Lattice
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.rules import require_no_rules
from packsat.models.shape import shape_of

Name = str | os.PathLike[str]  # a file, a puzzle of the catalogue, a set, or "-" for standard input
Source = Name | Puzzle | Mapping[str, Any]  # a mapping has the keys of a TOML file


def puzzle_from(
    source: Source | None,
    pieces: Name | None,
    box: str | Sequence[int] | None,
    board: Name | None,
    gaps: int | bool | None,
    block: Sequence[Block],
    problem: int | None,
    spare: bool,
    rules: object,
) -> Puzzle:
    """Returns the puzzle in `source`, changed by the other arguments as `packsat.load` describes."""
    draft = _first_draft(source, pieces, problem)
    if box is not None and board is not None:
        raise InputError("`box` and `board` both give the board; keep one")
    new_pieces = None if pieces is None else _load(pieces)
    if box is not None:
        draft = replace(draft, board=_box(box, _grid_of(new_pieces, draft)))
    if board is not None:
        draft = replace(draft, board=_named_board(board, new_pieces, draft))
    if pieces is not None and new_pieces is not None:
        draft = _with_pieces(draft, pieces, new_pieces)
    if gaps is not None or block:
        draft = replace(draft, board=_adjusted(draft.board, gaps, block))
    if spare:
        draft = replace(draft, pieces=_spare_pieces(draft))
    puzzle = _finished(draft, pieces or source)
    with within("`rules`"):
        added = rules_in(rules)
    return read_rules(puzzle, puzzle.rules + added) if added else puzzle


def without_board(source: Source | None, pieces: Name | None) -> Puzzle:
    """Returns a puzzle of only the pieces. They are checked against a board of one cell, which then goes."""
    draft = _with_one_cell(_first_draft(source, pieces, None))
    if pieces is not None:
        draft = _with_one_cell(_with_pieces(draft, pieces, _load(pieces)))
    require_no_rules(draft.rules, "`fit()`")
    return replace(_finished(draft, pieces or source), board=None)


def board_from(
    box: str | Sequence[int] | None, board: Name | None, block: Sequence[Block], grid: str | None
) -> Board:
    """Returns a board that has no pieces to tell its grid. A flat figure is of hexagons by default."""
    if (box is None) == (board is None):
        raise InputError("give the board either as `box` or as `board`")
    usual = HEXAGON if board is not None and names_figure(os.fspath(board)) else SQUARE
    lattice = usual if grid is None else read_grid(grid)
    found = _box(box or "", lattice) if board is None else _named_board(board, None, _on_grid(lattice))
    if grid is not None and found.shape.lattice.name != lattice.name:
        raise InputError(f"`grid={grid}` does not suit the board, which has {found.shape.lattice.noun}")
    return _adjusted(found, None, block)


def _on_grid(lattice: Lattice) -> Draft:
    return Draft((), Board(shape_of(lattice.sorts[:1], lattice=lattice), flat=False))


def puzzle_in(text: str | bytes, problem: int | None = None) -> Puzzle:
    with open_text(text) if isinstance(text, bytes) else nullcontext(in_blocks(text)) as blocks:
        return as_draft(_announced(draft_or_text(blocks, problem), "BurrTools")).finish()


def _first_draft(source: Source | None, pieces: Name | None, problem: int | None) -> Draft:
    """Returns the draft of the source before any option is applied. It is empty if there is no source."""
    if source is None and pieces is None:
        raise InputError("no puzzle given: name one, or give `pieces` with `box` or `board`")
    if isinstance(source, str | os.PathLike):
        found = _load(source, problem)
        with within(name_of(source)):
            return as_draft(found)
    if problem is not None:
        raise InputError("`problem` is for a BurrTools file that is given as the puzzle")
    if isinstance(source, Mapping):
        return read_mapping(source, find_set)
    return Draft(()) if source is None else Draft.of(source)


def _finished(draft: Draft, origin: Source | None) -> Puzzle:
    """Returns the checked puzzle. An error names `origin`, which is where the pieces came from."""
    place = name_of(origin) if isinstance(origin, str | os.PathLike) else "the puzzle"
    with within(place):
        grid = draft.board.shape.lattice if draft.board else draft.lattice
        if others := {piece.shape.lattice.name for piece in draft.pieces} - {grid.name}:
            raise InputError(
                f"mixed grids: the pieces are on the {min(others)} grid, "
                f"but the board is on the {grid.name} grid{twin_advice(place, grid)}"
            )
        return draft.finish()


def _with_one_cell(draft: Draft) -> Draft:
    return replace(draft, board=_on_grid(draft.lattice).board)


def _with_pieces(draft: Draft, name: Name, other: Draft | str) -> Draft:
    if isinstance(other, str):
        one_layer = draft.board is not None and draft.board.shape.size[2] == 1
        grid = draft.board.shape.lattice if draft.board else draft.lattice
        with within(name_of(name)):
            other = read_plain_pieces(other, grid, one_layer)
    any_box, rules = draft.any_box or other.any_box, draft.rules + other.rules
    return replace(other, board=draft.board, title="", any_box=any_box, rules=rules)


def _grid_of(new_pieces: Draft | str | None, draft: Draft) -> Lattice:
    """Returns the grid of the new pieces, or the draft's if there are none or their file names no grid."""
    return (new_pieces if isinstance(new_pieces, Draft) else draft).lattice


def _box(box: str | Sequence[int], grid: Lattice) -> Board:
    example = "pyramid 5" if grid.has_balls else "parallelogram 7x4"
    require_cubes(grid, "`box`", f'give a board like `board="{example}"`')
    with within("`box`"):
        return box_outline(box).as_board()


def _named_board(name: Name, new_pieces: Draft | str | None, draft: Draft) -> Board:
    """Returns the board in a puzzle or a plain picture, or a figure such as "hexagon 4". A file wins."""
    grid, written = _grid_of(new_pieces, draft), os.fspath(name)
    if names_figure(written) and not os.path.isfile(written):  # noqa: PTH113 (Path's own raises for a long name)
        with within("`board`"):
            figure = read_figure(written)
            if isinstance(new_pieces, str) and not draft.pieces and draft.board is None:
                grid = _grid_for(new_pieces)
            return figure.outline(figure.pile or grid).as_board()
    found = _load(name)
    with within(name_of(name)):
        board = read_plain_board(found, grid) if isinstance(found, str) else found.board
        if board is None:
            raise InputError("there is no board in it")
    if isinstance(found, Draft) and found.rules:
        notify(f"`board` takes only the board of {name_of(name)}, and not its rules.")
    return board


def _grid_for(picture: str) -> Lattice:
    """Returns the triangle grid if the picture has marks of triangles, and else the hexagon grid."""
    return TRIANGLE if any(mark in picture for mark in TRIANGLE_MARKS if not mark.isalpha()) else HEXAGON


def _adjusted(board: Board | None, gaps: int | bool | None, block: Sequence[Block]) -> Board:
    """Returns the board with its rule for gaps replaced, and the blocked cells taken out."""
    if board is None:
        raise InputError("`gaps` and `block` need a board: give `box` or `board`")
    if gaps is not None:
        with within("`gaps`"):
            board = replace(board, gaps=read_gaps(gaps))
    if block:
        with within("`block`"):
            board = blocked(board, [block] if isinstance(block, str) else block)
    return board


def _spare_pieces(draft: Draft) -> tuple[Piece, ...]:
    if draft.board is None:
        raise InputError("`spare` needs a board: give `box` or `board`")
    pieces = tuple(piece if piece.at else replace(piece, least=0) for piece in draft.pieces)
    if pieces and pieces == draft.pieces:
        warn_of_idle("`spare`", "each piece is placed, or may be left over already")
    return pieces


def _load(name: Name, problem: int | None = None) -> Draft | str:
    """Returns the draft that the name stands for, or the text of a file that names no grid."""
    with within(name_of(name)):
        found = _find_and_read(os.fspath(name), problem)
    return _announced(found, name_of(name))


def _find_and_read(name: str, problem: int | None) -> Draft | str:
    if names_members(name) and not os.path.isfile(name):  # noqa: PTH113 (Path's own raises for a long name)
        return Draft(chosen_members(name))
    if name == "-" or _is_a_file(name):
        with open_text(name) as blocks:
            return draft_or_text(blocks, problem)
    if values.folded(name) in puzzle_names():
        return draft_or_text(iter([puzzle_text(values.folded(name))]), problem)
    if values.folded(name) in set_names():
        return Draft(find_set(name))
    if Path(name).is_dir():
        raise InputError("it is a folder, not a file")
    guess = nearest(name, [*set_names(), *puzzle_names(), *_files_beside(Path(name))], cutoff=0.75)
    advice = f"did you mean {guess!r}?" if guess else "`catalogue()` shows the names"
    raise InputError(f"no such file, and no puzzle or set of that name; {advice}")


def _is_a_file(name: str) -> bool:
    """Returns whether something of that name exists and is no folder. A pipe or a device counts."""
    try:
        return not S_ISDIR(Path(os.path.expanduser(name)).stat().st_mode)  # noqa: PTH111 (as in open_text)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return False
    except OSError:
        return True  # opening it will tell what is wrong


def _files_beside(path: Path) -> list[str]:
    """Returns the paths in the same folder whose names begin with the same letter."""
    initial = path.name[:1].lower()
    with suppress(OSError, ValueError):
        return [str(other) for other in path.parent.iterdir() if other.name[:1].lower() == initial]
    return []


def _announced(found: Draft | str, name: str) -> Draft | str:
    """Tells the user of a draft's notice, and returns what it was given."""
    if isinstance(found, Draft) and found.notice:
        notify(f"{name}: {found.notice}")
    return found
