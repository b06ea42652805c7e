"""A typed piece whose cells are not connected is probably a slip, and gets a notice."""

from pathlib import Path

import pytest
from file_samples import SQUARE, on_grid, toml, xmpuzzle
from running import run

import packsat
from packsat.puzzles import load, loads

FLOATING = toml('name = "E"\npicture = "#..\\n###\\n\\n..#\\n..."', "box = [3, 3, 3]\ngaps = true")


@pytest.mark.parametrize(
    "text",
    [
        toml('picture = "#.\\n.#"'),
        toml("cells = [[0, 0], [2, 0]]"),
        on_grid("hexagon", "cells = [[0, 0], [2, 0]]"),
        on_grid("triangle", "cells = [[0, 0], [2, 0]]"),
    ],
)
def test_on_each_grid(text, caplog):
    loads(text)
    (notice,) = caplog.messages
    assert notice.startswith("Piece 'A' is not connected: 1 of its 2 cells is apart from the rest.")


@pytest.mark.usefixtures("in_scratch")
@pytest.mark.parametrize("command", ["show own.toml", "hint own.toml", "count --pieces own.toml --box 2x2x2"])
def test_it_comes_once_and_before_any_other_advice(command, caplog):
    Path("own.toml").write_text(FLOATING)
    run(*command.split())
    assert caplog.messages[0].startswith("Piece 'E' is not connected: 1 of its 5 cells, in layer 2")
    assert sum("connected" in message for message in caplog.messages) == 1


def test_only_the_first_few_are_named(caplog):
    load({"board": {"box": [20, 1]}, "pieces": [{"cells": [[0, 0], [far, 0]]} for far in range(2, 10)]})
    assert (caplog.text.count("is not connected"), caplog.text.count("Nor are 3 more.")) == (5, 1)


def test_what_nobody_typed_just_now_gets_none(tmp_path, caplog):
    loaded = loads(FLOATING)
    (tmp_path / "own.toml").write_text(FLOATING)
    caplog.clear()
    load(loaded, box="4x4x4")
    load(tmp_path / "own.toml", pieces="soma")
    loads(xmpuzzle('<voxel x="3" y="1" z="1">#_#</voxel>' + SQUARE))
    loads(toml("box = [100000, 100000]", "box = [100000, 100000]"))
    for entry in packsat.catalogue():
        load(entry.name)
    assert "connected" not in caplog.text
