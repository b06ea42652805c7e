"""Each reader gives a puzzle or the input error, and each writer's output reads back."""

from contextlib import suppress
from dataclasses import replace

import pytest
from file_samples import EVERY_KEY, RECTANGLES
from file_strategies import damaged_files, puzzles
from hypothesis import given, settings, strategies as st

from packsat.formats.burrtools.writer import write_burrtools
from packsat.formats.grids import TYPED_GRIDS
from packsat.formats.reading import draft_or_text, read_plain_board, read_plain_pieces
from packsat.formats.text import open_text
from packsat.models.errors import InputError
from packsat.models.lattice import ORIGIN
from packsat.puzzles import catalogue, dumps, load, loads

quick = settings(derandomize=True, database=None, deadline=None, max_examples=60)


@settings(quick, max_examples=250)
@given(damaged_files() | st.binary(max_size=20) | st.text(max_size=20))
def test_readers_raise_only_the_input_error(content):
    text = ""
    with (
        suppress(InputError),
        open_text(content if isinstance(content, bytes) else content.encode()) as blocks,
    ):
        text = draft_or_text(blocks)
    for grid in TYPED_GRIDS.values() if isinstance(text, str) else ():
        with suppress(InputError):
            read_plain_pieces(text, grid, one_layer=False)
        with suppress(InputError):
            read_plain_board(text, grid)
    try:
        puzzle = loads(content)
    except InputError:
        return
    assert loads(dumps(puzzle)) == puzzle


@quick
@given(puzzles())
def test_toml_reads_back(puzzle):
    assert loads(dumps(puzzle)) == puzzle


@pytest.mark.parametrize(
    "text", [EVERY_KEY, RECTANGLES, "1x2x3 3x2x1"], ids=["keys", "rectangles", "cuboids"]
)
def test_samples_read_back(text):
    assert loads(dumps(loads(text))) == loads(text)


def test_the_catalogue_reads_back():
    for entry in catalogue():
        assert loads(dumps(entry.name)) == load(entry.name)


def meetings(pieces, board):
    """For each cell of each piece, the cells of the board that its colour allows."""
    under = board.shape.colours or [""] * board.shape.volume
    return [
        [[board.accepts(own, other) for other in under] for own in piece.shape.colours] for piece in pieces
    ]


@quick
@given(puzzles())
def test_burrtools_reads_back(puzzle):
    back = loads(write_burrtools(puzzle)[0])
    board, firsts = puzzle.board, [kind.pieces[0] for kind in puzzle.kinds]
    assert back.title == puzzle.title
    assert back.board.shape.cells == board.shape.at(ORIGIN).cells
    assert list(map(back.board.is_optional, back.board.shape.cells)) == list(
        map(board.is_optional, board.shape.cells)
    )
    assert [(p.name, p.shape.cells) for p in back.pieces] == [(p.name, p.shape.cells) for p in firsts]
    assert [piece.least for piece in back.pieces] == [kind.least for kind in puzzle.kinds]
    assert meetings(back.pieces, back.board) == meetings(firsts, board)
    if any(kind.least != kind.most for kind in puzzle.kinds):
        assert back.board.most_gaps == board.most_gaps
    assert loads(write_burrtools(back)[0]) == back


def test_a_title_stays_text():
    puzzle = replace(loads(EVERY_KEY), title='"""\n[board]\n</problem>\x7f\u2028')
    assert loads(write_burrtools(puzzle)[0]).title == '""" [board] </problem>'
    assert loads(dumps(replace(puzzle, title='"\n[board]'))).title == '" [board]'
