import re
from pathlib import Path

from picture_samples import coloured_packing, packing_of, random_packing

from packsat import render
from packsat.models.board import Board
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, shape_of

SAMPLE_CELLS = [(0, 1, 0), (0, 1, 1), (1, 1, 0), (1, 0, 0), (2, 0, 0)]
SAMPLE_PICTURE = """\
  +----+
 /    /|
+----+ |
|    | |
|    | +----+
|    |/    /|
+    +    +----+
|   /         /|
|  +----+----+ |
|  |         | |
+--|         | +
   |         |/
   +----+----+
"""

# The outside of the packing in pentacube_box.txt, a picture printed by the program 3d-pentomino.c.
# The right face has no labels there, so the names on it are made up to match its lines.
TOP = """\
13 13 4 8 9 29 29 29 30 30
3 13 11 9 9 9 17 23 23 27
2 10 10 15 9 17 17 17 24 26
10 10 5 5 12 20 20 24 24 26
6 10 6 12 12 14 20 19 21 21"""
FRONT = """\
6 10 6 12 12 14 20 19 21 21
6 6 6 0 12 14 20 19 25 21
0 0 0 0 14 14 20 25 25 21"""
RIGHT = """\
21 26 26 27 30
21 26 22 27 27
21 21 28 28 27"""


def _entries(table):
    return [
        (i, row, name) for row, line in enumerate(table.splitlines()) for i, name in enumerate(line.split())
    ]


def test_the_sample_piece_is_drawn_character_for_character():
    puzzle = Puzzle((Piece(shape_of(SAMPLE_CELLS), "S"),), Board(Box((5, 1, 1)), flat=False))
    assert render(puzzle, "iso").startswith(f"S: 1 piece\n{SAMPLE_PICTURE}\nBoard: 5x1x1")


def test_the_pentacube_box_is_drawn_character_for_character():
    names = {(x, y, z): "in" for x in range(10) for y in range(5) for z in range(3)}
    names |= {(9, y, 2 - row): name for y, row, name in _entries(RIGHT)}
    names |= {(x, 4 - row, 2): name for x, row, name in _entries(TOP)}
    names |= {(x, 0, 2 - row): name for x, row, name in _entries(FRONT)}
    shapes = {name: [cell for cell in names if names[cell] == name] for name in sorted(set(names.values()))}
    expected = Path(__file__).with_name("pentacube_box.txt").read_text()
    assert render(packing_of(shapes, (10, 5, 3)), "iso") == expected


def test_colour_adds_only_escape_codes():
    packing = random_packing(1, (4, 3, 2))
    coloured = render(packing, "iso", colour=True)
    assert len(set(re.findall(r"\x1b\[30;[\d;]+m", coloured))) > 2
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == render(packing, "iso")


def test_long_names_and_empty_cells_are_explained():
    packing = packing_of({"first": [(0, 0, 0)], "second": [(2, 0, 0)]}, (3, 1, 1))
    assert render(packing, "iso").endswith("\nA = first\nB = second\n1 cell left empty\n")


def test_a_puzzle_shows_colours_and_optional_cells():
    text = render(coloured_packing().puzzle, "iso")
    assert "| re   bl             ?gr| +" in text
    assert "ye = yellow" in text


def test_headings_give_the_counts():
    limits = [(2, 2), (0, 3), (0, None), (2, None)]
    pieces = tuple(Piece(Box((n + 1, 1, 1)), "ABCD"[n], *limit) for n, limit in enumerate(limits))
    text = render(Puzzle(pieces, Board(Box((9, 2, 1)), flat=True)), "iso")
    assert re.findall(r"^[A-D]: (.*)", text, re.MULTILINE) == [
        "2 pieces",
        "0 to 3",
        "any number",
        "2 or more",
    ]


def test_a_placed_piece_is_shown_on_the_board():
    puzzle = packing_of({"A": [(0, 0, 0)], "P": [(1, 0, 0)]}, (2, 1, 1), placed=["P"]).puzzle
    assert "|    | P  | +" in render(puzzle, "iso")


def test_a_puzzle_without_a_board_gives_the_area():
    puzzle = Puzzle((Piece(Box((2, 3, 1))), Piece(Box((2, 2, 1)))), None, rectangles=True)
    assert render(puzzle, "iso").endswith("Board: any rectangle of area 10\n")
