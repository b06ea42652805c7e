"""The options that stand in for a file, or change what it says."""

import sys

import pytest
from file_samples import refusal, toml

import packsat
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


def taken_out(puzzle, block):
    return {cell[:2] for cell in set(puzzle.board.cells) - set(load(puzzle, block=block).board.cells)}


@pytest.mark.parametrize("block", ["Oct 6", "6, oct", " OCT,6 ", "Oct\xa06", ["Oct", 6], ["3, 5", "(5,4)"]])
def test_several_labels_in_one_block(block):
    assert taken_out(load("a-puzzle-a-day"), block) == {(3, 5), (5, 4)}


@pytest.mark.parametrize(
    ("block", "cells"),
    [
        ("B4", {(3, 25)}),
        ("a1 b2, C3", {(0, 26), (1, 25), (2, 24)}),
        ("A1,A2", {(0, 26), (1, 26)}),
        ("X1, X2", {(0, 3), (1, 3)}),
        ("AA1", {(0, 0)}),
        ("2, 3", {(2, 3)}),
        (["A1 A2 A3 A4", "B1"], {(0, 26), (1, 26), (2, 26), (3, 26), (0, 25)}),
    ],
)
def test_rows_and_columns(block, cells):
    assert taken_out(load(pieces="trominoes", box="4x27"), block) == cells


def test_rows_and_columns_start_at_the_outermost_cells():
    assert taken_out(loads(toml(board="cells = [[5, -2], [6, -2], [6, -1]]")), "A2 B1") == {(6, -1), (5, -2)}


@pytest.mark.parametrize(
    ("block", "xs"),
    [("new york", [0]), ("York New", [1, 2]), ("New York, York", [0, 2]), ("1,0", [3]), ("a, B", [4])],
)
def test_a_label_is_never_cut(block, xs):
    cells = [[x, 0] for x in range(5)]
    board = f'cells = {cells}\nlabels = ["New York", "New", "York", "1,0", "A, b"]'
    assert taken_out(loads(toml(board=board)), block) == {(x, 0) for x in xs}


def test_spare_lowers_each_count_but_keeps_placed_pieces():
    entries = ["count = 2", "count = [1, 'any']", "at = [[0, 0], [1, 0]]"]
    puzzle = loads(toml("\n[[pieces]]\n".join(f"box = [2, 1]\n{entry}" for entry in entries)))
    spared = load(puzzle, spare=True)
    assert [(piece.least, piece.most) for piece in spared.pieces] == [(0, 2), (0, None), (1, 1)]
    assert spared.placed == puzzle.placed


def test_spare_says_when_it_changes_nothing(caplog):
    load(loads(toml("box = [2, 1]\ncount = 'any'")), spare=True)
    assert "`spare` has no effect" in caplog.text


def test_spare_is_suggested_for_too_many_pieces():
    crowded = load(loads("2 2  2 3  4 2"), box="5x2")
    assert packsat.solve(crowded).reason.endswith("to let any piece be left over, try `spare`")
    packing = packsat.solve(load(crowded, spare=True)).packing
    assert sorted(piece.name for piece in packing.pieces) == ["2x2", "2x3"]


@pytest.mark.parametrize(
    "pieces",
    ["one-sided-pentominoes:L,F',L", "One Sided Pentominoes : l, l f\u2019,", "one-sided-pentominoes:L L F'"],
)
def test_members_of_a_set(pieces):
    chosen = load(pieces=pieces, box="5x3").pieces
    assert [(piece.name, piece.least, piece.most) for piece in chosen] == [("L", 2, 2), ("F'", 1, 1)]
    assert chosen[1] in load(pieces="one-sided-pentominoes", box="5x3").pieces


def test_members_may_be_longer_than_a_file_name():
    assert load(pieces="trominoes:" + "V," * 200, box="30x20").pieces[0].least == 200


def test_members_for_fit():
    assert packsat.fit(pieces="trominoes:V,V").value == 6


@pytest.mark.skipif(sys.platform == "win32", reason="a file's name cannot hold a colon")
@pytest.mark.parametrize("name", ["pentominoes:F", "C:x.txt", "C:\\x.txt"])
def test_a_file_wins_over_members(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_text("QQ")
    assert [piece.name for piece in load(pieces=name, box="2x1").pieces] == ["Q"]


def test_blocking_keeps_colours_and_does_not_widen_gaps():
    puzzle = loads(toml(board='picture = "+##"\ncolours = "abc"\ngaps = 1'))
    board = load(puzzle, block=["0,0"]).board
    assert (board.colours, board.most_gaps) == ({(1, 0, 0): "b", (2, 0, 0): "c"}, 0)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (None, {}, "no puzzle given"),
        (None, {"pieces": "pentominoes"}, "pentominoes: there is no board: give `box` or `board`"),
        (None, {"pieces": "pentominos", "box": "6x10"}, "did you mean 'pentominoes'?"),
        (None, {"pieces": "soma", "box": "3x9"}, "mixed dimensions"),
        (None, {"pieces": "soma", "gaps": True}, "need a board"),
        (None, {"pieces": "soma", "box": "3x3x3", "problem": 1}, "`problem` is for a BurrTools file"),
        ("soma", {"box": "27"}, "`box`: expected two or three sides"),
        ("soma", {"box": "3x0x3"}, "`box`: a side must be at least 1"),
        ("soma", {"box": "3x3.5"}, "`box`: a side must be a whole number"),
        ("soma", {"box": "3x3x3", "board": "soma"}, "keep one"),
        ("soma", {"board": "pentominoes"}, "pentominoes: there is no board in it"),
        ("soma", {"gaps": -1}, "`gaps`: the number of gaps must be at least 0"),
        ("soma", {"block": ["1,1"]}, "`block`: '1,1': mixed dimensions"),
        ("soma", {"block": ["3,0,0"]}, "not on the board"),
        ("soma", {"block": ["Jan"]}, "the board has no labels"),
        ("calendar", {"block": ["Janu"]}, "did you mean 'Jan'?"),
        ("calendar", {"block": ["Jan", "0,0"]}, "the cell is repeated"),
        ("calendar", {"block": "Oct 66"}, "`block`: 'Oct 66': unknown label '66'"),
        ("calendar", {"block": "Oct 6 oct"}, "the cell is repeated"),
        ("calendar", {"block": "B4"}, "unknown label 'B4'"),
        ("calendar", {"block": [" , "]}, "unknown label"),
        ("soma", {"block": "B2"}, "for one layer of squares; give a cell as X,Y,Z"),
        ("tetrahexes-coin", {"block": "B2"}, "for one layer of squares; give a cell as X,Y"),
        ("kanoodle", {"block": "A1 F1"}, "F1 is not on the board; the letter is one of 5 rows"),
        ("kanoodle", {"block": "A0"}, "A0 is not on the board"),
        ("kanoodle", {"block": "2 3"}, "give a cell as X,Y, or by row and column like B4"),
        ("kanoodle", {"block": "1.5,2"}, "a coordinate must be a whole number"),
        (None, {"pieces": "soma", "spare": True}, "`spare` needs a board"),
        (loads("2 2  2 3"), {"spare": True}, "`spare` needs a board"),
        ("soma", {"spare": "yes"}, "spare must be True or False"),
        ("soma", {"pieces": "soma:V3,L5"}, "soma:V3,L5: unknown piece 'L5'; choose from V3, L4"),
        ("soma", {"pieces": "hexominoes:H350"}, "unknown piece 'H350'; did you mean 'H35'?"),
        ("soma", {"pieces": "pentominos:F"}, "unknown set 'pentominos'; did you mean 'pentominoes'?"),
        ("soma", {"pieces": "soma: ,"}, "name its pieces after the colon"),
        ("soma", {"pieces": "C:\\x.txt"}, "no such file"),
        ("soma", {"pieces": "C:x.txt"}, "no such file"),
        ("kanoodle-pyramid", {"pieces": "kanoodle:A"}, "the set 'kanoodle-balls' has these pieces"),
        ("trominoes", {"box": "1x1", "block": ["0,0"]}, "no cell of the board is left"),
    ],
)
def test_refusals(source, options, message):
    assert message in refusal(load, source, **options)


def test_any_gaps_differ_from_one_gap():
    any_gaps, one_gap = (load(pieces="tetrominoes", box="4x6", gaps=gaps) for gaps in (True, 1))
    assert len({any_gaps, one_gap}) == 2
