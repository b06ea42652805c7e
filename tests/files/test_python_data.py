"""Puzzles from mappings, and the cells that a puzzle gives back."""

import tomllib
from copy import deepcopy
from itertools import count, product
from types import MappingProxyType

import numpy as np
import pytest
from file_samples import EVERY_KEY, RECTANGLES, on_grid, refusal, toml

import packsat
from packsat import dumps, load, loads
from packsat.models import limits

ELBOW = [[0, 0], [1, 0], [0, 1]]
DOMINOES = {"board": {"box": (3, 2)}, "pieces": [{"box": (2, 1), "count": 3}]}


def with_piece(**keys):
    return {"board": {"box": [4, 3]}, "pieces": [keys]}


def with_board(**keys):
    return {"board": keys, "pieces": [{"box": [2, 1]}]}


def test_a_mapping_is_read_as_its_file_and_left_unchanged():
    data = tomllib.loads(EVERY_KEY)
    before = deepcopy(data)
    assert load(data) == load(MappingProxyType(data)) == loads(EVERY_KEY)
    assert data == before
    assert load(tomllib.loads(dumps(data))) == loads(EVERY_KEY)


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ({"cells": {(0, 0), (1, 0), (0, 1)}}, f"cells = {ELBOW}"),
        ({"Cells": np.array(ELBOW, np.uint8)}, f"cells = {ELBOW}"),
        ({"cells": [tuple(cell) for cell in np.array(ELBOW, float)]}, f"cells = {ELBOW}"),
        ({"cells": product(range(3), range(2)), "name": np.str_("R")}, "box = [3, 2]\nname = 'R'"),
        ({"picture": np.array([[True, False], [True, True]])}, f"cells = {ELBOW}"),
        ({"picture": ([1, 0], [1, 1])}, f"cells = {ELBOW}"),
        ({"picture": "\r\n  #\xa0\r\n  ##\r\n  "}, f"cells = {ELBOW}"),
        ({"box": "2x1", "count": range(1, 4)}, "box = [2, 1]\ncount = [1, 3]"),
        ({"box": "2x1", "count": (1, None)}, "box = [2, 1]\ncount = [1, 'any']"),
        (
            {"box": "2x1", "count": np.int64(2), "distinct": np.True_},
            "box = [2, 1]\ncount = 2\ndistinct = true",
        ),
        ({"box": "2x1", "cells": None, "name": None, "at": None}, "box = [2, 1]"),
        ({"cells": ELBOW, "colors": ("red", None, None)}, f"cells = {ELBOW}\ncolours = ['red', '', '']"),
        ({"set": "tetrominoes", "without": {"I", "O"}}, "set = 'tetrominoes'\nwithout = ['I', 'O']"),
    ],
)
def test_python_values(keys, text):
    assert load(with_piece(**keys)) == loads(toml(text))


def test_the_views_of_a_dictionary_keep_their_order():
    labels = {(1, 0): "b", (0, 0): "a"}
    board = load(with_board(cells=labels.keys(), labels=labels.values())).board
    assert dict(board.labels) == {"a": (0, 0, 0), "b": (1, 0, 0)}


def endless_list():
    cells = []
    cells.append(cells)
    return cells


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({}, "there are no pieces"),
        ({1: 2}, "a key must be text, not 1"),
        ({"peices": None}, "did you mean 'pieces'?"),
        ({"pieces": [{"box": (2, 1)}]}, "there is no board"),
        ({"pieces": [ELBOW]}, "piece 1: expected a [[pieces]] section"),
        ({"pieces": "soma"}, "pieces: expected [[pieces]] sections"),
        (with_piece(cells=[(0, 0), (0, 0)]), "piece 1: cells: cell [0, 0] is repeated"),
        (with_piece(cells=np.array([[0.5, 0]])), "a coordinate must be a whole number, not 0.5"),
        (with_piece(cells=[{0, 1}]), "piece 1: cells: a set has no order"),
        (with_piece(box=(2, 1), count={0, 3}), "count: a set has no order"),
        (with_piece(box=(2, 1), count=range(0, 6, 2)), "rises by 1, not range(0, 6, 2)"),
        (with_piece(box=(2, 1), count=range(0)), "not empty"),
        (with_piece(box=(2, 1), count=range(10**30)), "too large: the number of copies"),
        (with_piece(box=(2, 1), name="\ud800"), "control character"),
        (with_piece(picture=[[1, 2]]), "picture: expected text"),
        (with_piece(cells=endless_list()), "levels of nesting"),
        (with_piece(cells=count()), "values in lists"),
        (with_piece(cells=np.broadcast_to(0, (10**9, 2))), "values in lists"),
        (with_piece(picture=["#" * (limits.FILE_BYTES // 2)] * 3), "characters"),
        (with_board(cells={(0, 0), (1, 0)}, labels=["a", "b"]), "a set has none"),
        (with_board(box={"x": 2}), "board: box: expected two or three sides"),
    ],
)
def test_refusals(data, message):
    assert message in refusal(load, data)


def test_a_mapping_goes_wherever_a_puzzle_does(tmp_path):
    assert packsat.count(DOMINOES, up_to="none").count == 3
    assert packsat.check(DOMINOES, packsat.solve(DOMINOES).packing) == []
    assert packsat.convert(DOMINOES, tmp_path / "own.toml") == []
    assert load(tmp_path / "own.toml", block="A1") == load(DOMINOES, block="A1")


def test_fit_takes_pieces_from_a_generator():
    assert packsat.fit({"pieces": ({"box": (side, 1)} for side in (1, 2, 3))}).value == 6


def test_for_compare_a_mapping_still_gives_names():
    assert "put a puzzle's own mapping in a list" in refusal(packsat.compare, DOMINOES)


@pytest.mark.slow
@pytest.mark.parametrize(("puzzles", "name"), [({"pieces": DOMINOES}, "pieces"), ([DOMINOES], "puzzle")])
def test_compare_takes_mappings_as_puzzles(puzzles, name):
    trials = []
    packsat.compare(puzzles, backends="cpsat", encodings="linear", seeds=1, on_trial=trials.append)
    assert {trial.puzzle for trial in trials} == {name}


def fed_back(puzzle):
    axes, layers = 2 if puzzle.flat else 3, puzzle.layers
    return {
        "title": puzzle.title,
        "grid": puzzle.grid,
        "board": puzzle.board and {"cells": [cell[:axes] for cell in puzzle.board.cells], "layers": layers},
        "pieces": [{"name": each.name, "cells": each.cells, "layers": layers} for each in puzzle.pieces],
    }


@pytest.mark.parametrize(
    "name",
    ["pentominoes-8x8-hole", "soma", "tetrahexes-coin", "hexiamonds-snowflake", "kanoodle-pyramid"],
)
def test_the_cells_give_the_same_puzzle(name):
    assert load(fed_back(load(name))) == load(name)


@pytest.mark.parametrize(
    ("text", "grid", "layers"),
    [
        (RECTANGLES, "square", None),
        ("1x2x3 3x2x1", "square", None),
        (toml(board="box = [2, 1, 1]"), "square", None),
        (on_grid("triangle", "cells = [[1, 0]]", "cells = [[1, 0, 0], [1, 0, 1]]"), "triangle", None),
        (on_grid("sphere", "set = 'kanoodle-balls'", "shape = 'tetrahedron 4'"), "sphere", "triangle"),
    ],
)
def test_the_cells_of_unusual_boards_do_too(text, grid, layers):
    puzzle = loads(text)
    assert (puzzle.grid, puzzle.layers) == (grid, layers)
    assert load(fed_back(puzzle)) == puzzle


def test_a_huge_box_does_not_list_its_cells():
    puzzle = load(loads("100000 100000"), box="100000x100000")
    assert "too large" in refusal(lambda: puzzle.pieces[0].cells)
    assert "too large" in refusal(lambda: puzzle.board.cells)


def test_dumps_checks_its_argument():
    assert "puzzle must be a puzzle, a mapping" in refusal(dumps, None)
