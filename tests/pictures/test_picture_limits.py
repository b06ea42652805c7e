"""What all formats share: refusals, and packings at the edges of the rules."""

import sys

import pytest
from picture_samples import HOSTILE_NAMES, hostile_packing, large_boxes, large_rectangles, packing_of
from running import program
from step_replay import replay

from packsat import render
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, shape_of


@pytest.mark.parametrize("sample", [large_rectangles, large_boxes])
@pytest.mark.parametrize(
    ("format", "of_puzzle"), [("iso", False), ("steps", False), ("vrml", False), ("vrml", True)]
)
def test_formats_that_draw_cells_refuse_millions_of_them(format, of_puzzle, sample):
    with pytest.raises(InputError, match=r"too large.*`format=svg`"):
        render(sample().puzzle if of_puzzle else sample(), format)


def test_a_few_cells_far_apart_are_too_large_for_text_but_not_for_svg():
    packing = packing_of({"A": [(0, 0, 0), (10**6, 10**6, 10**6)]}, (10**6 + 1,) * 3)
    for format in "iso", "steps":
        with pytest.raises(InputError, match="characters"):
            render(packing, format)
    assert len(render(packing, "svg")) < 10_000


def test_a_billion_copies_are_not_laid_out():
    puzzle = Puzzle((Piece(Box((1, 1, 1)), "A", 10**9, 10**9),), Board(Box((1000,) * 3), flat=False))
    for format in "vrml", "html", "stl":
        with pytest.raises(InputError, match="1,000,000,000 pieces"):
            render(puzzle, format)


@pytest.mark.parametrize("flat", [True, False])
@pytest.mark.parametrize("format", ["iso", "steps", "vrml", "svg", "sheets", "html"])
def test_the_empty_packing_can_be_drawn(format, flat):
    board = Board(Box((2, 2, 1)), flat, gaps=True)
    packing = Packing(Puzzle((Piece(Box((3, 1, 1)), "A", 0),), board), board, ())
    assert render(packing, format).endswith("\n")


@pytest.mark.parametrize("format", ["iso", "vrml", "svg", "html"])
def test_a_puzzle_without_a_board_can_be_drawn(format):
    puzzle = Puzzle((Piece(Box((7, 3, 1))),), None, rectangles=True)
    assert "7x3" in render(puzzle, format)


def test_negative_coordinates_are_kept():
    shapes = {"A": [(-2, -1, -3), (-1, -1, -3)], "B": [(-2, -1, -2)]}
    board = Board(shape_of(shapes["A"] + shapes["B"]), flat=False)
    moves = replay(render(packing_of(shapes, (), board=board), "steps"))
    assert [sorted(move.cells) for move in moves] == list(shapes.values())


def test_hostile_names_cannot_act_on_a_terminal():
    packing = hostile_packing()
    instructions = render(packing, "steps")
    assert len(replay(instructions)) == len(HOSTILE_NAMES) - 1
    for text in instructions, render(packing, "iso"), render(packing.puzzle, "iso"):
        assert text.replace("\n", "").isprintable()
        assert '1 "a" <b>' in text


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    with pytest.raises(InputError, match="needs the extra 'mesh'"):
        render(hostile_packing(), "stl")


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_program_skips_for_a_user_and_fails_in_ci(ci, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as caught:
        program("tovrmlx3d")
    assert caught.type is outcome
