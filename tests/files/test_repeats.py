"""`check` counts the packings of a list that repeat an earlier one."""

import json
from pathlib import Path

import pytest
from file_samples import toml
from running import run

import packsat

pytestmark = pytest.mark.usefixtures("in_scratch")

TWO_NAMES = toml('name = "A"\nbox = [2, 1]', "box = [2, 2]") + '[[pieces]]\nname = "B"\nbox = [2, 1]\n'
LOW, HIGH, LEFT, RIGHT = [[0, 0], [1, 0]], [[0, 1], [1, 1]], [[0, 0], [0, 1]], [[1, 0], [1, 1]]


def checked(puzzle, *packings):
    Path("puzzle.toml").write_text(puzzle)
    listed = [[{"name": name, "cells": cells} for name, cells in packing.items()] for packing in packings]
    return run(
        "check", "puzzle.toml", "-", stdin=json.dumps([{"size": [2, 2], "pieces": it} for it in listed])
    )


@pytest.mark.parametrize("format", ["code", "json", "grid"])
def test_a_list_with_a_part_written_twice(format):
    whole, part = (run("solve", "soma", "--limit", limit, "-f", format).stdout for limit in (9, 4))
    result = run("check", "soma", "-", stdin=f"{whole}\n{part}")
    assert result.exit_code == 0
    assert result.stdout == "OK: 13 packings, no fault. 4 repeat an earlier one, which leaves 9 different.\n"


@pytest.mark.parametrize("again", [{"B": HIGH, "A": LOW[::-1]}, {"A": HIGH, "B": LOW}])
def test_the_order_of_pieces_cells_and_copies_does_not_count(again):
    assert "1 repeats an earlier one" in checked(TWO_NAMES, {"A": LOW, "B": HIGH}, again).stdout


def test_turned_packings_and_swapped_distinct_pieces_are_no_repeats():
    first, fine = {"A": LOW, "B": HIGH}, "OK: 2 packings, no fault.\n"
    assert checked(TWO_NAMES, first, {"A": LEFT, "B": RIGHT}).stdout == fine
    assert checked(TWO_NAMES + "distinct = true", first, {"A": HIGH, "B": LOW}).stdout == fine


def test_repeats_are_counted_among_the_sound_packings_of_a_faulty_list():
    result = checked(TWO_NAMES, *[{"A": LOW, "B": HIGH}, {"A": LOW}] * 2)
    assert result.exit_code == 1
    assert result.stderr == "Faulty: 2 of 4 packings. 1 repeats an earlier one, which leaves 1 different.\n"


def test_in_python_repeats_are_a_notice_and_no_fault(caplog):
    Path("list").write_text(run("solve", "soma", "-f", "code").stdout * 3)
    caplog.clear()
    assert packsat.check("soma", "list") == []
    assert caplog.messages == ["Of the packings, 2 repeat an earlier one, which leaves 1 different."]
