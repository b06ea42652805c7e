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


def test_the_list_fits_its_width_and_its_counts_line_up():
    for options in [], ["--sources"]:
        assert max(map(len, run("list", *options).stdout.splitlines())) <= 100
    table = run("list").stdout.split("\n\n")[0].splitlines()
    assert len({len(line.rstrip("*")) for line in table}) == 1


def test_list():
    rows = [re.split("  +", line) for line in run("list").stdout.splitlines()]
    assert ["soma", "The Soma cube: 7 pieces in a 3x3x3 cube", "240"] in rows
    assert ["dominoes-8x8", "32 dominoes on a chessboard", "12988816*"] in rows
    assert ["conway", "Conway's 18 blocks in a 5x5x5 cube", "-"] in rows
    assert "pentacubes (29)" in run("list").stdout
    details = " ".join(run("list", "--sources").stdout.split())
    assert all(words in details for words in ("Eric Laroche", "480 up to rotation", "Oct 6"))
    first = json.loads(run("list", "--json").stdout.splitlines()[0])
    assert first["counts"]["mirror"] == 409963
    assert first.keys() >= {"name", "title", "counts", "status", "source", "notes"}
