"""The reasons for a no that need no placements, and so also serve the largest puzzles."""

import pytest
from contract import loaded
from grid_geometry import GEOMETRIES
from random_puzzles import solved_puzzle

import packsat
from packsat.search.reasons import precheck

RING = {"picture": "###\n#.#\n###", "name": "ring"}
ELLS = {"picture": "#.\n##", "count": "any"}


@pytest.fixture
def without_placements(monkeypatch):
    monkeypatch.setattr(precheck, "_MOST_COVERINGS", -1)
    monkeypatch.setattr(precheck, "_FEW_COVERINGS", -1)


def reason_for(board, *pieces):
    puzzle = packsat.load({"board": board, "pieces": pieces})
    return precheck.quick_reason(puzzle, puzzle.board)


def test_the_octominoes_without_a_hole_cannot_fill_44x66():
    pieces = {"set": "octominoes", "without": ["64", "67", "141", "144", "149", "151"]}
    assert "like a chessboard" in reason_for({"box": [44, 66]}, pieces)


def test_a_separate_part_of_the_board_must_have_the_volume_of_some_pieces():
    def board(corner):
        return {
            "picture": [f"{'#' * corner:.<20}", "." * 20, f"{'#' * (20 - corner):.<20}", *["#" * 20] * 19]
        }

    pentominoes = {"set": "pentominoes", "count": "any"}
    assert "the 7 cells around [0, 21]" in reason_for(board(7), pentominoes)
    assert reason_for(board(10), pentominoes) is None


def test_the_heptominoes_cannot_fill_a_plain_rectangle():
    result = packsat.solve(packsat.load(pieces="heptominoes", box="27x28"))
    assert "1 hole that no piece can fill, as in piece '43', and the board has none" in result.reason


@pytest.mark.usefixtures("without_placements")
def test_a_hole_is_no_reason_if_something_can_lie_in_it():
    plain, holed = {"box": [7, 5]}, {"picture": ["######", "#.####", *["######"] * 4]}
    assert "hole" in reason_for(plain, RING, ELLS)
    assert "has only 1" in reason_for(holed, {**RING, "count": 4}, ELLS)
    assert reason_for(holed, RING, ELLS) is None
    assert reason_for({**plain, "gaps": 3}, RING, ELLS) is None
    assert reason_for({"box": [6, 6]}, RING, ELLS, {"box": [1, 1]}) is None
    assert reason_for({"box": [6, 6]}, RING, ELLS, {"box": [1, 1], "at": [[1, 1]]}) is None
    assert reason_for(plain, RING, ELLS, {"cells": [[0, 0], [2, 0], [3, 0]]}) is None  # one part fills it
    assert reason_for({"box": [5, 5, 2]}, RING, ELLS) is None


@pytest.mark.usefixtures("without_placements")
@pytest.mark.parametrize(
    "seeds",
    [
        range(2),
        pytest.param(range(2, 8), marks=pytest.mark.slow),
        pytest.param(range(8, 16), marks=pytest.mark.long),
    ],
    ids=["few", "more", "most"],
)
@pytest.mark.parametrize("grid", GEOMETRIES)
def test_none_is_given_for_a_puzzle_with_a_packing(grid, seeds):
    for seed in seeds:
        puzzle, (_, brute) = loaded(seed, True, grid), solved_puzzle(seed, True, grid)
        assert not (brute.packings and precheck.quick_reason(puzzle, puzzle.board)), seed
