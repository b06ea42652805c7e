"""`convert`, `list` and the puzzle options, from the command line."""

import json
import re

import pytest
from file_samples import RECTANGLES, refusal
from running import app
from typer.testing import CliRunner

from packsat.cli.options import puzzle_options
from packsat.puzzles import load, loads


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), **options)


def printed(*arguments, **options):
    result = run("convert", *arguments, "-", **options)
    assert result.exit_code == 0, result.output
    return loads(result.stdout)


def test_convert_gives_a_file_to_edit(tmp_path):
    result = run("convert", "soma", tmp_path / "mine.toml")
    assert (result.exit_code, result.output) == (0, "")
    assert 'name = "L4"\npicture = """\n#..\n###\n"""' in (tmp_path / "mine.toml").read_text()
    assert load(tmp_path / "mine.toml") == load("soma")


def test_convert_reports_losses_on_standard_error(tmp_path):
    result = run("convert", "one-sided-3x30", tmp_path / "out.XMPUZZLE")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "does not keep 'turn' of F, L" in result.stderr


def test_the_options_reach_the_puzzle(tmp_path):
    (tmp_path / "board.txt").write_text("###\n###")
    options = ["--pieces", "trominoes", "--board", tmp_path / "board.txt", "--block", "0,0", "--block", "2,1"]
    assert printed(*options).board.shape.volume == 4
    assert printed("soma", "--gaps").board.gaps is True
    assert printed("soma", "--box", "3x3x4", "--max-gaps", "9").board.most_gaps == 9
    assert printed("-", input=RECTANGLES) == loads(RECTANGLES)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["soma"], "convert needs a file to write"),
        (["soma", "a.toml", "b.toml"], "3 names were given"),
        (["soma", "mine.tml"], "did you mean .toml?"),
        (["soma", "nowhere/mine.toml"], "cannot be written"),
        (["rect.txt", "kept.xmpuzzle"], "BurrTools needs a board"),
        (["sma", "kept.xmpuzzle"], "did you mean 'soma'?"),
    ],
)
def test_a_refused_conversion_changes_nothing(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"rect.txt": RECTANGLES, "kept.xmpuzzle": "before"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = run("convert", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_terminal_gets_advice_instead_of_silence(monkeypatch):
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    assert "give - to type one" in refusal(puzzle_options(), None)


def test_the_options_for_a_shop_puzzle():
    puzzle = printed(
        "--pieces", "pentominoes:f, i", "--box", "5x3", "--spare", "--block", "A1 B2", "--block", "4,0"
    )
    assert puzzle == load(pieces="pentominoes:F,I", box="5x3", spare=True, block=["0,2", "1,1", "4,0"])


def test_spare_is_idle_with_maximize(caplog):
    result = run("solve", "--pieces", "trominoes", "--box", "2x2", "--spare", "--maximize", "cells")
    assert result.exit_code == 0
    assert "--spare has no effect" in result.stderr + caplog.text


def test_long_counts_keep_to_their_columns():
    lines = {line.split()[0]: line for line in run("list").stdout.splitlines() if line}
    ends = [
        [word.end() for word in re.finditer(r"\S+", lines[name])][1:4]
        for name in ("puzzle", "lozenges-6x6x6")
    ]
    assert ends[0] == ends[1]
    assert "123222909271  246436739186  1478619421136" in lines["lozenges-6x6x6"]


def test_list():
    rows = [line.split() for line in run("list").stdout.splitlines()]
    assert rows[0][:4] == ["puzzle", "mirror", "rotation", "none"]
    assert ["soma", "240", "480", "11520", "recounted"] in rows
    assert "pentacubes (29)" in " ".join(run("list").stdout.split())
    assert "hand of piece 9" in " ".join(run("list", "--sources").stdout.split())
    assert json.loads(run("list", "--json").stdout.splitlines()[0])["counts"]["mirror"] == 409963
