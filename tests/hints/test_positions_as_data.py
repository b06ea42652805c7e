"""A position as text, as a mapping or from an open file."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import packsat

PUZZLE = {"board": {"box": [4, 2]}, "pieces": [{"name": "É", "box": [2, 1], "count": 4}]}
PICTURE = """
    É . . .
    É . . .
"""
LINE = {"size": [4, 2], "pieces": [{"name": "É", "cells": [[0, 0], [0, 1]]}]}


@pytest.mark.parametrize(
    "start",
    [
        PICTURE,
        PICTURE.replace("\n", "\r\n"),
        json.dumps(LINE),
        LINE,
        {"pieces": LINE["pieces"]},
        {"É": {(0, 0), (0, 1)}},
        {"É": np.array([[0, 0, 0], [0, 1, 0]])},
    ],
)
def test_each_form_gives_the_same_position(start):
    assert packsat.count(PUZZLE, start=start, up_to="none").count == 3
    assert packsat.hint(PUZZLE, start=start).completions == 3


def test_a_path_and_open_files(in_scratch):
    Path("tray.txt").write_text(PICTURE, "utf-16")
    assert packsat.count(PUZZLE, start=Path("tray.txt"), up_to="none").count == 3
    with Path("tray.txt").open("rb") as binary, Path("tray.txt").open(encoding="utf-16") as text:
        read = [
            next(packsat.read_packings(PUZZLE, it, partial=True))
            for it in (binary, text, io.StringIO(PICTURE))
        ]
    assert {packing.pieces[0].cells for packing in read} == {((0, 0, 0), (0, 1, 0))}
    with pytest.raises(packsat.InputError, match=r"give Path\('tray.txt'\)"):
        packsat.solve(PUZZLE, start="tray.txt")


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ({"E": [(0, 0), (0, 1)]}, "`start`: the puzzle has no piece 'E'"),
        ({"É": [(0, 0), (0,)]}, "`start`: piece 'É': [0] is not a list of two or three whole numbers"),
        ({"É": object()}, "`start`: a position may hold only texts, numbers and lists of them"),
        (f"{json.dumps(LINE)}\n" * 2, "`start`: it holds several positions, and one is wanted"),
        ("", "`start`: it holds no packing"),
    ],
)
def test_a_bad_position_gets_one_message(start, message):
    with pytest.raises(packsat.InputError) as refusal:
        packsat.solve(PUZZLE, start=start)
    assert str(refusal.value) == message
