"""The names of a cut list appear in its pictures, and pieces too big for text are listed."""

from xml.etree import ElementTree

import pytest

from packsat.models.board import Board
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.shape import Box
from packsat.pictures import render
from packsat.puzzles import loads


def stack(*names):
    """An 8x1 below an 8x4."""
    puzzle = loads("name,width,height\n{},8,1\n{},8,4".format(*names))
    placed = (PlacedPiece(piece.name, piece.shape.at((0, y, 0))) for y, piece in enumerate(puzzle.pieces))
    return Packing(puzzle, Board(Box((8, 5, 1)), flat=True), tuple(placed))


def test_the_default_picture_has_names_inside_and_below():
    assert render(stack("Rail", "Door")).splitlines() == [
        ". . . . . . . . .",
        ".               .",
        ".     Door      .",
        ".               .",
        ". . . . . . . . .",
        ". . . . . . . . .",
        "Door 8x4 at (0,1)",
        "Rail 8x1 at (0,0)",
    ]


@pytest.mark.parametrize("name", ["A name that is too long", "扉"])
def test_a_name_that_does_not_fit_is_only_listed(name):
    assert render(stack("", name)) == f"{render(stack('', ''))}{name} 8x4 at (0,1)\n"


@pytest.mark.parametrize("format", ["dots", "grid", "iso", "steps", "svg", "sheets", "vrml"])
def test_each_format_has_the_names(format):
    picture = render(stack("Rail", "Door"), format)
    assert "Rail" in picture
    assert "Door" in picture


def test_a_name_stays_text_in_svg():
    root = ElementTree.fromstring(render(stack("Rail", "<b>&"), "svg"))
    assert "<b>& 8×4" in [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


def test_copies_of_one_part_have_a_legend():
    puzzle = loads("name,w,h,qty\nDoor,1,1,2")
    placed = tuple(PlacedPiece("Door", Box((1, 1, 1), (x, 0, 0))) for x in range(2))
    assert render(Packing(puzzle, Board(Box((2, 1, 1)), flat=True), placed), "grid") == "A B\nA B = Door\n"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("720 560\n300 180", ["720x560: 1 piece", "300x180: 1 piece", "Board: any rectangle of area 457200"]),
        ("720x560x18", ["720x560x18: 1 piece"]),
        ("name,w,h,qty\nDoor,400,600,2", ["Door: 2 pieces, 400x600"]),
        (
            "[board]\nbox = [900, 900]\n[[pieces]]\nset = 'trominoes'",
            ["I: 1 piece", "V: 1 piece, 3 cells within 2x2"],
        ),
    ],
    ids=["dots", "iso", "named", "grid"],
)
def test_pieces_too_big_for_text_are_listed(text, lines):
    listing = render(loads(text))
    assert all(line in listing for line in lines)
    assert listing.endswith("use the format svg.\n")
