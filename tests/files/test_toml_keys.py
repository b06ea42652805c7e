import pytest
from file_samples import EVERY_KEY, TOML, refusal, toml

from packsat.models.piece import Piece
from packsat.models.shape import Box, colour_map, shape_of
from packsat.puzzles import loads


def test_every_key():
    puzzle = loads(EVERY_KEY)
    board = puzzle.board
    assert (puzzle.title, board.size, board.gaps, board.fits) == ("All", (4, 2), 1, {("red", "blue")})
    assert board.optional == {(0, 1, 0), (3, 0, 0)}
    assert (board.colours[0, 0, 0], board.colours[0, 1, 0]) == ("red", "blue")
    assert dict(board.labels)["c"] == (2, 1, 0)
    corner = shape_of([(0, 0, 0), (1, 0, 0), (0, 1, 0)], ["red", "", ""])
    assert puzzle.pieces[0] == Piece(corner, "V", 0, 2, "upright", distinct=True)
    assert puzzle.placed == (("2x1", Box((2, 1, 1), (1, 1, 0))),)
    assert [(piece.name, piece.most) for piece in puzzle.pieces[2:]] == [
        *((name, None) for name in "LOST"),
        *((name, 1) for name in "AB"),
    ]


@pytest.mark.parametrize(
    ("board", "flat"),
    [
        ("box = [6, 10]", True),
        ("box = [6, 10, 1]", False),
        ('picture = "##"', True),
        ('picture = "##\\n\\n.."', False),
        ("cells = [[0, 0], [1, 0]]", True),
        ("cells = [[0, 0, 0], [1, 0, 0]]", False),
    ],
)
def test_flat_or_solid(board, flat):
    assert loads(toml(board=board)).flat is flat


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("[board]", "[BOARD]"),
        ("[[pieces]]\nname", "[[Pieces]]\nName"),
        ("[4, 3]", '"4x3"'),
        ("[4, 3]", '"4 × 3"'),
        ("[4, 3]", '[4.0, "3"]'),
        ('"any"', '"ANY"'),
        ('"any"', '[0, "any"]'),
        ("count = 2", 'count = "2"'),
        ("count = 2", "count = [2, 2]"),
        ("count = 2", 'count = 2\nturn = "Any"\ndistinct = false'),
        ("[board]", "[board]\ngaps = false"),
    ],
)
def test_lenient_forms(clean, typed):
    assert clean in TOML
    assert loads(TOML.replace(clean, typed)) == loads(TOML)


def test_names_in_any_case():
    typed = toml('SET = "One Sided Pentominoes"\nWithout = ["i", "x"]')
    assert loads(typed) == loads(toml('set = "one-sided-pentominoes"\nwithout = ["I", "X"]'))
    assert len(loads(typed).pieces) == 16


@pytest.mark.parametrize(
    "colours",
    [
        'colours = ["B", "W", "W"]',
        'colors = ["B", "W", "W"]',
        'colours = "W.\\nBW"',
        'colours = "W\\nB W"',
        'colours = "Checkerboard B W"',
    ],
)
def test_ways_to_colour(colours):
    shape = loads(toml(f"cells = [[0, 0], [1, 0], [0, 1]]\n{colours}")).pieces[0].shape
    assert colour_map(shape) == {(0, 0, 0): "B", (1, 0, 0): "W", (0, 1, 0): "W"}


def test_colour_words_and_the_plain_checkerboard():
    puzzle = loads(toml('box = [1, 2]\ncolours = "red\\n."', 'box = [2, 1]\ncolours = "checkerboard"'))
    assert colour_map(puzzle.pieces[0].shape) == {(0, 1, 0): "red"}
    assert puzzle.board.colours == {(0, 0, 0): "black", (1, 0, 0): "white"}


def test_colours_match_in_any_case_and_say_so(caplog):
    board = 'box = [2, 1]\ncolours = "Red Blue"\nfits = [["RED", "blue"]]'
    puzzle = loads(toml('box = [1, 1]\ncolours = "red"', board))
    assert (puzzle.pieces[0].shape.colours, puzzle.board.fits) == (("Red",), {("Red", "Blue")})
    assert "'Red' and 'red' are taken to be the same" in caplog.text


def test_a_slip_in_fits_is_mentioned(caplog):
    loads(toml(board='box = [2, 1]\ncolours = "red blue"\nfits = [["red", "bleu"]]'))
    assert "did you mean 'blue'?" in caplog.text


def test_a_solid_piece_that_may_stay_out_suits_a_flat_board():
    assert len(loads(toml('set = "soma"\ncount = [0, 1]')).pieces) == 7


@pytest.mark.parametrize(
    ("piece", "message"),
    [
        ("box = [2, 1]\ncuont = 2", "unknown key 'cuont'; did you mean 'count'?"),
        ("box = [2, 1]\ngaps = true", "'gaps' belongs in [board], not in [[pieces]]"),
        ("box = [2, 1]\nBox = [2, 1]", "'box' is given twice"),
        ('box = [2, 1]\npicture = "##"', "has both 'box' and 'picture'"),
        ('name = "A"', "needs one of box, picture, cells, shape, set, letters"),
        ('set = "pentominos"', "set: unknown set 'pentominos'; did you mean 'pentominoes'?"),
        ('set = "pentominoes"\nwithout = ["Q"]', "without: unknown piece 'Q'; choose from F, I, L"),
        ('set = "pentominoes"\nname = "P"', "'name' is for one piece, but 'set' gives 12"),
        ('box = [2, 1]\nwithout = ["I"]', "'without' goes only with 'set'"),
        ("box = [2, 0]", "box: a side must be at least 1, not 0"),
        ("box = [2, -1]", "box: a side must be at least 1, not -1"),
        ("box = [2, 1.5]", "box: a side must be a whole number, not 1.5"),
        ("box = [2, true]", "box: a side must be a whole number, not true"),
        ("box = [2, inf]", "box: a side must be a whole number"),
        ("box = [2]", "box: expected two or three sides"),
        ("cells = []", "cells: it is empty"),
        ("cells = [[0, 0], [1, 0], [0, 0]]", "cells: cell [0, 0] is repeated"),
        ("cells = [[0, 0], [1, 0, 0]]", "cells: entry 2: mixed dimensions"),
        ("box = [1, 1]\ncount = -1", "count: the number of copies must be at least 0"),
        ("box = [1, 1]\ncount = [3, 1]", "count: the range [3, 1] runs backwards"),
        ('box = [1, 1]\ncount = "many"', 'count: expected a number, a range such as [0, 3] or "any"'),
        ('box = [1, 1]\nturn = "uprigth"', "did you mean 'upright'?"),
        ("box = [1, 1]\ndistinct = 1", "distinct: expected true or false"),
        ('box = [1, 1]\nname = "\\u001b[2J"', "holds the control character 0x1b"),
        ("box = [1, 1]\nat = [[0, 0]]\ncount = 2", "'at' places one piece"),
        ("box = [1, 1]\nat = []", "at: it is empty"),
        ('cells = [[0, 0]]\ncolours = ["a", "b"]', "colours: 2 names for 1 cells"),
        ('box = [2, 1]\ncolours = ["a", "b"]', "colours: a list goes with 'cells'"),
        ('box = [2, 1]\ncolours = "abc"', "colours: row 1, column 3: 'c' is not on a cell"),
        ('box = [2, 2]\ncolours = "ab"', "colours: nothing is drawn on cell [0, 1]"),
        ('box = [2, 1]\ncolours = "checkerboard red"', "a checkerboard takes two colours or none"),
    ],
)
def test_refused_entries(piece, message):
    said = refusal(loads, toml(piece))
    assert said.startswith("piece 1 (line 4): ")
    assert message in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (toml().replace("board", "bord"), "unknown key 'bord'; did you mean 'board'?"),
        ("gaps = true\n" + toml(), "'gaps' belongs in [board], not in the top of the file"),
        (toml(board='box = [2, 2]\ntitle = "T"'), "board: 'title' belongs in the top of the file"),
        (toml(board="box = [2, 2]\ncount = 2"), "board: 'count' belongs in [[pieces]]"),
        (toml(board="box = [2, 2]\noptional = [[2, 0]]"), "board: optional: cell [2, 0] is not on the board"),
        (toml(board="box = [2, 2, 2]\noptional = [[0, 0]]"), "board: optional: mixed dimensions"),
        (toml(board="box = [2, 2]\ngaps = -1"), "board: gaps: the number of gaps must be at least 0"),
        (toml(board='box = [2, 2]\ngaps = "yes"'), "board: gaps: expected true or a number"),
        (toml(board='box = [2, 2]\nfits = ["a", "b"]'), "board: fits: expected a pair"),
        (toml(board='box = "any"\ngaps = 1'), "board: 'gaps' does not go with box = \"any\""),
        (toml('box = [1, 1]\ncount = "any"', 'box = "any"'), "without a board its count must be fixed"),
        (toml("box = [1, 1]\nat = [[0, 0]]", 'box = "any"'), "'at' needs a board"),
        (toml("box = [2, 2, 2]"), "piece '2x2x2': mixed dimensions"),
        (toml("box = [2, 1]\nat = [[0, 0], [1, 1]]"), "piece '2x1': 'at' is not this piece"),
        (toml("box = [1, 1]\nat = [[9, 9]]"), "not on the board"),
        ("[board]\nbox = [2, 2]", "there are no pieces"),
        ("[[pieces]]\nbox = [2, 2]", "there is no board"),
        (toml("box = 2x1"), "line 5, column 8: not valid TOML"),
        (toml("box = 2x1"), "; put text in quotes"),
        (toml("set = \u201csoma\u201d"), "use straight quotes"),
        (toml(board="gaps = True"), "write true and false in lower case"),
        ("[pieces]\nbox = [1, 1]\n[pieces]\nbox = [1, 1]", "begin each piece with [[pieces]]"),
    ],
    ids=lambda value: value[-30:],
)
def test_refused_files(text, message):
    assert message in refusal(loads, text)
