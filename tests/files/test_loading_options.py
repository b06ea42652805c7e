"""The options that stand in for a file, or change what it says."""

import pytest
from file_samples import refusal, toml

from packsat.models.shape import Box
from packsat.puzzles import load, loads


@pytest.mark.parametrize("box", ["6x10", "6 X 10", "6×10", "6,10", (6, 10), [6, 10]])
def test_a_set_and_a_box(box):
    puzzle, listed = load(pieces="Pentominoes", box=box), load("pentominoes-6x10")
    assert (puzzle.pieces, puzzle.board) == (listed.pieces, listed.board)


def test_a_set_as_the_puzzle():
    assert load("pentominoes", box="6x10") == load(pieces="pentominoes", box="6x10")


def test_options_replace_parts_of_a_puzzle():
    assert load("soma", box="3x3x4").board.shape == Box((3, 3, 4))
    assert load("soma", board="soma-bathtub").board == load("soma-bathtub").board
    assert load("soma", pieces="tetracubes").pieces == load("tetracubes-2x4x4").pieces
    assert load(load("soma"), gaps=True).board.gaps is True
    assert load("soma", gaps=0).board.gaps == 0


def test_a_plain_board(tmp_path):
    path = tmp_path / "board.txt"
    path.write_bytes("  XX+\r\n  X X\r\n".encode("utf-16"))
    assert load(pieces="trominoes", board=path).board == loads(toml(board='picture = "##+\\n#.#"')).board


def test_blocking_by_label_and_by_coordinates():
    date = load("calendar", block=["jan", 25]).board
    assert date.shape == load("calendar-jan-25").board.shape
    assert load("calendar", block=["0,0", (3, 5)]).board == date
    assert "Jan" not in dict(date.labels)


def test_blocking_keeps_colours_and_does_not_widen_gaps():
    puzzle = loads(toml(board='picture = "+##"\ncolours = "abc"\ngaps = 1'))
    board = load(puzzle, block=["0,0"]).board
    assert (board.colours, board.most_gaps) == ({(1, 0, 0): "b", (2, 0, 0): "c"}, 0)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, {}, "no puzzle given"),
        (None, {"pieces": "pentominoes"}, "pentominoes: there is no board: give --box or --board"),
        (None, {"pieces": "pentominos", "box": "6x10"}, "did you mean 'pentominoes'?"),
        (None, {"pieces": "soma", "box": "3x9"}, "mixed dimensions"),
        (None, {"pieces": "soma", "gaps": True}, "need a board"),
        (None, {"pieces": "soma", "box": "3x3x3", "problem": 1}, "--problem is for a BurrTools file"),
        ("soma", {"box": "27"}, "--box: expected two or three sides"),
        ("soma", {"box": "3x0x3"}, "--box: a side must be at least 1"),
        ("soma", {"box": "3x3.5"}, "--box: a side must be a whole number"),
        ("soma", {"box": "3x3x3", "board": "soma"}, "keep one"),
        ("soma", {"board": "pentominoes"}, "pentominoes: there is no board in it"),
        ("soma", {"gaps": -1}, "--gaps: the number of gaps must be at least 0"),
        ("soma", {"block": ["1,1"]}, "--block: '1,1': mixed dimensions"),
        ("soma", {"block": ["3,0,0"]}, "not on the board"),
        ("soma", {"block": ["Jan"]}, "the board has no labels"),
        ("calendar", {"block": ["Janu"]}, "did you mean 'Jan'?"),
        ("calendar", {"block": ["Jan", "0,0"]}, "the cell is repeated"),
        ("trominoes", {"box": "1x1", "block": ["0,0"]}, "no cell of the board is left"),
    ],
)
def test_refusals(source, options, message):
    assert message in refusal(load, source, **options)


def test_any_gaps_differ_from_one_gap():
    any_gaps, one_gap = (load(pieces="tetrominoes", box="4x6", gaps=gaps) for gaps in (True, 1))
    assert len({any_gaps, one_gap}) == 2
