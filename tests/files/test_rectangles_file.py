import re
from pathlib import Path

import pytest
from file_samples import RECTANGLES, refusal

from packsat.models.shape import Box
from packsat.puzzles import load, loads


def sizes(puzzle):
    return [piece.shape.size for piece in puzzle.pieces]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("width height depth\n1x2x3 2x2x2 1x1x1", [(1, 2, 3), (2, 2, 2), (1, 1, 1)]),
        ("1×2x3", [(1, 2, 3)]),
        ("10 100,5,6", [(10, 100, 1), (5, 6, 1)]),
        ("w,h\n10 100, 20 200", [(10, 100, 1), (20, 200, 1)]),
    ],
)
def test_lists_that_only_resemble_other_forms(text, expected):
    assert sizes(loads(text)) == expected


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
        "2E0 2\n2 3\n0.4e+01 2",
        "height,width\n2,2 # the square\n2,3\n4,2",
        "width,height\n2 2\n2 3\n4 2",
        "width height\n2, 2\n2, 3\n4, 2",
        "(width, height)\n(2, 2)\n(2, 3)\n(4, 2)",
        "w,h\n3\n2,2\n2,3\n4,2",
        "w,h\n2 2,\n2 3,\n4 2,",
        "w,h\n2 2, 2 3\n4 2,",
        "name,size\n2,2\n2,3\n4,2",
        "Width and height\n2 2 2 3\n4 2",
        "w x h\n2 x 2\n2 x 3\n4 x 2",
        "Piece size\n2 2\n2 3\n4 2",
        "Pieces, unsorted\n2,2\n2,3\n4,2",
        "Pieces, width, height\n2,2\n2,3\n4,2",
        "Width and height of each\n2 2\n2 3\n4 2",
        "# width,height,quantity\n2,2\n2,3\n4,2",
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
        ("Door 400mm x 600mm\n2 2\n2 3\n4 2", "taken as a title"),
        ("w,h\n2,2,2,3\n4,2", "the rows below have more cells"),
        ("w,h\nby hand\n2,2\n2,3\n4,2", "has no sides"),
        ("2,\n2,\n2,\n3,\n4,\n2,", "paired across lines"),
        ("My pieces, count\n2,2\n2,3\n4,2", "so all numbers are sides"),
        ("Width\n2\n2\n2\n3\n4\n2", "names only one side"),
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
        ("##.\n.##", "can also go to `pieces` or `board`"),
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
        ("a,b,c\n2,3,1\n4,2,2", "line 1: the rows below can be read in two ways"),
        ("1x2x3\n2x2", "line 2: mixed dimensions"),
        ("2x 4x2\n3x 4x1", "line 1: '2x 4x2' can be read in two ways: as 2 copies of 4x2 or as a cuboid"),
        ("4x2 x3", "as 3 copies of 4x2"),
        ("4 x 2 x3", "as 3 copies of 4x2"),
        ("3 x 4x2", "as 3 copies of 4x2"),
        ("3*4x2", "as 3 copies of 4x2"),
        ("4x2 (3)\n4x1 (2)", "for a quantity or a row number, name the columns in a header"),
        ("Door,4,2\nRail,4,1", "not 'Door'; for names, name the columns in a header"),
        ("6\n2x4\n4x1\n4x3", "`fit(width=N)`"),
        ("2\n6 4\n2 4\n4 4", "a sheet with `box`"),
        ("1 400;500\n1 400;300", "line 1: '1 400' can be read in two ways: as 1400 or as two sides"),
        ("500\t1\xa0400", "as 1400 or as two sides"),
        ("2.5 4\n1.5 4", "multiply all sides by 2 "),
        ("2.5 4\n1.25 4.2", "multiply all sides by 20 "),
        ("2,5;4\n1,25;4", "multiply all sides by 4 "),
        ("1/2 3/8", "multiply all sides by 8 "),
        ("1.400 500", "write 1400 if the mark separates thousands"),
        ("600/300 2", "not '600/300'"),
        ("1x2x3x4", "joins 4 sides"),
        ("2 1000000001", "line 1: too large"),
        ("2 " + "9" * 5000, "line 1: too large"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(text, message):
    assert message in refusal(loads, text)


@pytest.mark.parametrize(
    "text",
    [
        "4,2,2\n4,1,3",
        "6\n3\n2 4\n4 1\n4 3",
        "4\n6\n1 2 4\n2 4 1\n3 1 3\n4 3 3",
        "1 4 2 2\n2 4 1 3",
        "9 5\n2 4\n4 1\n4 3\n2 2\n7 1",
    ],
)
def test_the_note_names_the_other_readings(text, caplog):
    assert loads(text) == loads(" ".join(re.findall(r"\d", text)))
    (note,) = caplog.messages
    assert all(words in note for words in ("quantities", "row numbers", "header", "`fit(width=N)`"))


@pytest.mark.parametrize(("text", "number"), [("4,6\n1,200,1,400", "1,200"), ("1 050", "1 050")])
def test_a_note_where_thousands_may_be_split(text, number, caplog):
    loads(text)
    assert f"'{number}' is read as two sides" in caplog.text


def test_cuboids(tmp_path):
    path = tmp_path / "blocks.txt"
    path.write_text("2\n1x2x3\n1 x 2 x 3\n")
    assert sizes(load(path)) == [(1, 2, 3)] * 2
    assert load(path).board is None
    boxed = load(path, box="2x2x3")
    assert (boxed.board.shape, boxed.flat, boxed.rectangles) == (Box((2, 2, 3)), False, True)


def test_long_sides_are_not_expanded():
    assert sizes(loads("1000000000 999999999")) == [(10**9, 10**9 - 1, 1)]
