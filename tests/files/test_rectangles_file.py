from pathlib import Path

import pytest
from file_samples import RECTANGLES, refusal

from packsat.models.shape import Box
from packsat.puzzles import load, loads


def sizes(puzzle):
    return [piece.shape.size for piece in puzzle.pieces]


def test_the_example():
    puzzle = load(Path(__file__).parents[2] / "examples" / "rect.txt")
    assert sizes(puzzle) == [(2, 2, 1), (2, 3, 1), (4, 2, 1)]
    assert (puzzle.board, puzzle.rectangles) == (None, True)


@pytest.mark.parametrize(
    "text",
    [
        "2 2 2 3 4 2",
        "2\n2\n2\n3\n4\n2",
        "2 2 2 3\n4 2",
        "2x2\n2X3\n4*2",
        "2 × 2\n2 x 3\n4×2",
        "2x2 2x3, 4x2",
        "2,2\n2, 3\n4,2",
        "2,2 2,3 4,2",
        "2;2;\n2;3;\n4;2;",
        "2\t2\n2\t3\n4\t2",
        "2.0 2.00\n2.0x3.0\n4. 2",
        "2,0;2,0\n2,0 3\n4;2,0",
        '"2","2"\n"2","3"\n,\n"4","2"',
        "[(2, 2), (2, 3), (4, 2)]",
        "\n\n2 2\n\n  \n2 3\n4 2\n\n",
        "# sides in cm\n2 2  # the square\n2 3\n#4 4\n4 2",
        "My rectangles\n2 2\n2 3\n4 2",
        "Offcuts\nw,h\n2,2\n2,3\n4,2",
        "3\n2 2\n2 3\n4 2",
        "3\n2 2 2 3 4 2",
        "Offcuts\n3\n2x2\n2x3\n4x2",
    ],
)
def test_lenient_forms(text, caplog):
    assert loads(text) == loads(RECTANGLES)
    assert not caplog.messages


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("3 rectangles\n2 2\n2 3\n4 2", "taken as a title"),
        ("Puzzle 7\n2 2\n2 3\n4 2", "taken as a title"),
        ("2,2\n2,\n,3\n4,2", "paired across lines"),
        ("2 2 2\n3 4 2", "A cuboid is written 1x2x3"),
        ("2\n2 2\n3 4\n2", "read as a side"),
    ],
)
def test_doubtful_forms_say_how_they_were_read(text, notice, caplog):
    assert loads(text) == loads(RECTANGLES)
    assert notice in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no pieces"),
        ("# nothing\nTitle", "there are no pieces"),
        ("##.\n.##", "a plain picture goes to --board"),
        ("2 2\n2\n4 2", "line 2: an odd number of sides"),
        ("2 2 2 3 4", "line 1: an odd number of sides"),
        ("2 3x4 5", "line 1: an odd number of sides"),
        ("1 2 3", "write a cuboid as 1x2x3"),
        ("4\n2 2\n2 3\n4 2", "line 1: an odd number of sides: 4 has no partner"),
        ("2 2\n0 3", "line 2: a side must be at least 1, not 0"),
        ("2 2\n2x-3", "line 2: a side must be at least 1, not -3"),
        ("-2 2\n2 3", "line 1: a side must be at least 1, not -2"),
        ("2 2\n\n2.5 3", "line 3: a side must be a whole number, not '2.5'"),
        ("1/2 2\n2 3", "line 1: a side must be a whole number"),
        ("2 two\n2 3\n4 2", "line 1: a side must be a whole number, not 'two'"),
        ("two 2\n2 3\n4 2", "line 1: a side must be a whole number, not 'two'"),
        ("w,h\nNaN,2\n2,3", "line 2: a side must be a whole number, not 'NaN'"),
        ("w\th\nInfinity\t2\n2\t3", "line 2: a side must be a whole number, not 'Infinity'"),
        ("w,h\n#DIV/0!,2\n2,3", "line 2: a side must be a whole number, not '#DIV/0!'"),
        ("square 2 2\n2 3", "line 1: a side must be a whole number, not 'square'"),
        ("2 2\nand\n2 3", "line 2: a side must be a whole number, not 'and'"),
        ("2,5;3\n2;3", "line 1: '2,5;3' can be read in two ways"),
        ("2,5 3,5", "can be read in two ways"),
        ("1,000 2", "can be read in two ways"),
        ("1.000 2", "can be read as 1 or as 1000"),
        ("w,h,count\n2,3,1\n4,2,2", "line 1: the rows below can be read in two ways"),
        ("1x2x3\n2x2", "line 2: mixed dimensions"),
        ("1x2x3x4", "joins 4 sides"),
        ("2 1000000001", "line 1: too large"),
        ("2 " + "9" * 5000, "line 1: too large"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(text, message):
    assert message in refusal(loads, text)


def test_cuboids(tmp_path):
    path = tmp_path / "blocks.txt"
    path.write_text("2\n1x2x3\n1 x 2 x 3\n")
    assert sizes(load(path)) == [(1, 2, 3)] * 2
    assert load(path).board is None
    boxed = load(path, box="2x2x3")
    assert (boxed.board.shape, boxed.flat, boxed.rectangles) == (Box((2, 2, 3)), False, True)


def test_long_sides_are_not_expanded():
    assert sizes(loads("1000000000 999999999")) == [(10**9, 10**9 - 1, 1)]
