"""Checkpoints that a release wrote in the middle of a run. They must never be written again."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from running import run

import packsat


@pytest.fixture(autouse=True, params=["as tuned", "simplified and sliced"])
def stored_files(request, in_scratch, tune):
    if request.param != "as tuned":  # stored cubes may choose placements that simplifying drops
        tune(share_left_by_simplifying=1, most_placements_if_small=0, bitset_strategy="sliced")
    shutil.copytree(Path(__file__).with_name("checkpoints"), ".", dirs_exist_ok=True)


def unfinished_cubes(file):
    with closing(sqlite3.connect(file)) as database:
        return database.execute("SELECT count(*) FROM cubes WHERE share IS NULL").fetchone()[0]


def test_stored_checkpoints_of_format_1_still_resume():
    unfinished = unfinished_cubes("format-1-count.db")
    counted = packsat.count("soma", checkpoint="format-1-count.db")
    assert (int(counted), counted.stats["cubes"]) == (240, unfinished)
    result = run("solve", "soma", "--all", "-o", "format-1.code", "--checkpoint", "format-1-list.db")
    assert result.exit_code == 0
    assert len(set(Path("format-1.code").read_text().splitlines())) == 240
    assert run("check", "soma", "format-1.code").stdout == "OK: 240 packings, no fault.\n"


@pytest.mark.parametrize(
    ("file", "arguments", "expected"),
    [
        ("any-gaps.db", "--pieces tetrominoes --box 4x6 --gaps --up-to none", 4056),
        ("few-gaps.db", "--pieces tetrominoes --box 3x7 --max-gaps 1", 13),
        ("rules.db", "rules.toml --up-to rotation", 366),
        ("sheets.db", "sheets.txt", 1298),
        ("colours.db", "checkerboard-12", 11),
        ("one-cube.db", "soma --no-cubes", 240),
        ("shared-groups.db", "shared-groups.xmpuzzle", 1),
        ("frontier.db", "dominoes-8x8", 1629189),
    ],
)
def test_a_count_under_each_rule_goes_on_where_it_stopped(file, arguments, expected):
    unfinished = unfinished_cubes(file)
    result = run("count", *arguments.split(), "--checkpoint", file, "--stats")
    assert result.stdout == f"{expected}\n", result.stderr
    assert f"cubes: {unfinished}\n" in result.stderr


def test_a_compressed_list_for_an_open_box_goes_on():
    command = ["solve", "soma-bathtub", "--all", "--open", "top", "-o", "open.json.gz"]
    assert run(*command, "--checkpoint", "open.db").exit_code == 0
    lines = gzip.decompress(Path("open.json.gz").read_bytes()).splitlines()
    assert len(lines) == len(set(lines)) == 79
