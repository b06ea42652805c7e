"""The commands as users type them: results on standard output, the rest on standard error, and exit codes."""

import gzip
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from running import PACKSAT, app, assert_refused, run, run_program, start_program
from typer.main import get_command

from packsat.decoders.registry import FORMATS

pytestmark = pytest.mark.usefixtures("in_scratch")

# Two hooks in a 3x3x2 box, each around a part of the other.
LINKED = """
[board]
cells = [[0,0,1],[1,0,1],[2,0,1],[0,1,1],[2,1,1],[0,2,1],[1,2,1],[2,2,1],
         [1,1,0],[1,1,1],[1,1,2],[1,2,0],[1,2,2],[1,3,0],[1,3,1],[1,3,2]]
[[pieces]]
name = "O"
picture = "###\\n#.#\\n###"
count = 2
"""


def test_count_prints_the_bare_number_and_says_how():
    result = run("count", "soma", "--up-to", "rotation")
    assert (result.exit_code, result.stdout) == (0, "480\n")
    assert "up to rotation (bitset" in result.stderr
    assert run("count", "soma-w-wall", "--quiet").output == "0\n"
    assert "placements: 688" in run("count", "soma", "--stats").stderr


def test_count_as_json():
    result = json.loads(run("count", "--pieces", "pentominoes", "--box", "3x20", "--json").stdout)
    assert result.pop("seconds") >= 0
    assert result == {"count": 2, "up_to": "mirror", "complete": True, "backend": "bitset"}


def test_a_partial_count_is_not_a_bare_number():
    result = run("count", "ct", "--time-limit", 0.3)
    assert (result.exit_code, result.stdout, "partial" in result.stderr) == (3, "", True)
    result = run("count", "ct", "--time-limit", 0.3, "--json")
    assert (result.exit_code, json.loads(result.stdout)["complete"]) == (3, False)
    assert run("solve", "ct", "--time-limit", 0).exit_code == 3
    assert run("solve", "ct", "--all", "--time-limit", 0.3, "-f", "code").exit_code == 3


def test_an_estimate_is_marked_as_one():
    assert run("count", "ct", "--estimate", "--time-limit", 0.5).stdout.startswith("Estimate: ")
    assert json.loads(run("count", "soma", "--estimate", "--json", "--time-limit", 99).stdout)["exact"] == 240


@pytest.mark.parametrize("mode", [[], ["--all"], ["--limit", 2], ["--unique"]])
def test_no_packing_is_exit_1_and_leaves_the_output_alone(mode):
    Path("out.json").write_text("precious")
    result = run("solve", "soma-w-wall", "--backend", "bitset", "-o", "out.json", *mode)
    assert (result.exit_code, result.stdout, Path("out.json").read_text()) == (1, "", "precious")
    assert [path.name for path in Path().iterdir()] == ["out.json"]


def test_saved_packings_are_checked_and_drawn():
    assert run("solve", "soma", "--all", "--output", "all.json").stdout == ""
    assert len(set(Path("all.json").read_text().splitlines())) == 240
    assert run("check", "soma", "all.json").stdout == "OK: 240 packings, no fault.\n"
    assert run("check", "--pieces", "soma", "--box", "3x3x3", "all.json").exit_code == 0
    assert run("check", "soma-crystal", "all.json").exit_code == 1
    assert run("draw", "soma", "all.json", "--limit", 3).stdout == run("solve", "soma", "--limit", 3).stdout
    codes = run("draw", "soma", "all.json", "--format", "code").stdout
    assert run("draw", "soma", "-", "-f", "grid", stdin=codes).stdout.count("V3") == 240 * 3


def test_codes_are_stable():
    """Stored codes must keep their meaning."""
    result = run(
        "draw", "pentominoes-3x20", "-", "-f", "json", stdin="7b.10a.5f.2b.12a.11f.9b.6d.1c.4h.3h.8b"
    )
    assert json.loads(result.stdout)["pieces"][0] == {
        "name": "U",
        "cells": [[0, 0], [0, 1], [1, 0], [2, 0], [2, 1]],
    }


def test_codes_of_rectangles_name_their_sheet():
    Path("big.txt").write_text("2000 2000 2000 3000 4000 2000")
    code = run("solve", "big.txt", "-f", "code").stdout
    assert code.startswith("9000x2000:")
    assert run("check", "big.txt", "-", stdin=code).exit_code == 0


def test_the_grid_has_layers_side_by_side_and_tells_copies_apart():
    rows = run("solve", "slothouber-graatsma", "-f", "grid", "--backend", "bitset").stdout.splitlines()
    assert [len(row.split()) for row in rows[:3]] == [9, 9, 9]
    assert len({label for row in rows[:3] for label in row.split()}) == 9
    assert [row.split(" = ")[1] for row in rows[3:]] == ["1x2x2", "1x1x1"]


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(environment, coloured):
    ours, theirs = pytest.importorskip("pty").openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    command = [*PACKSAT, "solve", "pentominoes-3x20", "--backend", "bitset", "-q"]
    subprocess.run(command, stdout=theirs, env=environment, check=True)
    assert (b"\x1b[" in os.read(ours, 100)) == coloured


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("puzzle", ["calendar-any-two", "checkerboard-12"])
def test_every_format_draws_gaps_and_colours(format, puzzle):
    assert run("solve", puzzle, "--backend", "bitset", "--format", format, "-o", "out").exit_code == 0
    assert Path("out").stat().st_size > 20
    shown = run("show", puzzle, "--format", format, "-o", "shown")
    assert shown.exit_code == (0 if FORMATS[format].shows_puzzles else 2)


def test_the_extension_gives_the_format_and_compression():
    run("solve", "soma", "--backend", "bitset", "-o", "one.wrz")
    assert gzip.decompress(Path("one.wrz").read_bytes()).startswith(b"#VRML V2.0 utf8")
    run("solve", "soma", "--all", "-o", "all.json.gz")
    assert "240" in run("check", "soma", "all.json.gz").stdout
    assert "mm" in run_program("show", "soma", "-o", "pieces.stl").stderr


def test_many_packings_go_to_numbered_files():
    assert run("solve", "pentominoes-3x20", "--all", "-o", "box.wrl").exit_code == 0
    assert_refused(run("solve", "pentominoes-6x10", "--all", "-o", "big.wrl"), "1000", "--limit")
    assert_refused(run("solve", "soma", "--all", "-f", "svg"), "--output")
    assert sorted(path.name for path in Path().iterdir()) == ["box.1.wrl", "box.2.wrl"]


def test_steps_are_offered_only_where_they_can_be_done():
    steps = run("solve", "soma", "--backend", "bitset", "-f", "steps", "--open", "top").stdout
    assert "Step 7 of 7" in steps
    assert steps.count("from above") == 7
    Path("linked.toml").write_text(LINKED)
    for mode in [], ["--all"]:
        result = run("solve", "linked.toml", "--backend", "bitset", "-f", "steps", *mode)
        assert (result.exit_code, result.stdout, "by slides" in result.stderr) == (1, "", True)
    saved = run("solve", "linked.toml", "-f", "json", "--backend", "bitset").stdout
    assert run("draw", "linked.toml", "-", "-f", "steps", stdin=saved).exit_code == 1


def test_unique():
    assert run("solve", "slothouber-graatsma", "--unique").exit_code == 0
    result = run("solve", "slothouber-graatsma", "--unique", "--up-to", "none", "-f", "json")
    assert (result.exit_code, len(set(result.stdout.splitlines()))) == (1, 2)


@pytest.mark.parametrize("backend", ["bitset", "cpsat", "pysat"])
def test_a_partial_packing_is_completed(backend):
    every = [
        json.loads(line)
        for line in run("solve", "soma-bathtub", "--all", "--up-to", "none", "-f", "json").stdout.splitlines()
    ]
    given = every[0]["pieces"][1:3]
    Path("start.json").write_text(json.dumps({**every[0], "pieces": given}, indent=2))
    options = ["--from", "start.json", "-f", "json", "--backend", backend]
    completed = run("solve", "soma-bathtub", "--all", "--up-to", "none", *options).stdout.splitlines()
    assert len(completed) == sum(all(piece in each["pieces"] for piece in given) for each in every)
    one = run("solve", "soma-bathtub", *options).stdout
    assert all(piece in json.loads(one)["pieces"] for piece in given)
    assert run("check", "soma-bathtub", "-", stdin=one).exit_code == 0
    Path("start.json").write_text(json.dumps({**every[0], "pieces": given * 2}))
    assert_refused(run("solve", "soma-bathtub", *options), "start.json")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("count soma --backend cpsta", ["cpsat"]),
        ("count soma --up-to all", ["rotation"]),
        ("count soma --threads 0", ["threads"]),
        ("count soma --time-limit nan", ["time limit"]),
        ("count --pieces pentominoes --box 100000x100000", ["limit"]),
        ("solve --pieces pentominoes --box 100000x100000", ["limit"]),
        ("solve soma --format dots", ["flat"]),
        ("solve soma --format vrlm", ["vrml"]),
        ("solve soma --open lid", ["top"]),
        ("solve soma --unique --all", ["--unique"]),
        ("solve soma --checkpoint c", ["--all"]),
        ("solve one-sided-9x10 --all -o nowhere/out.json", ["nowhere/out.json"]),
        ("solve one-sided-9x10 --all -o .", ["folder"]),
        ("check soma missing.json", ["missing.json"]),
    ],
)
def test_refusals(arguments, words):
    assert_refused(run(*arguments.split()), *words)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    assert_refused(run("solve", "soma", "-o", "out.stl"), "'mesh'")


def test_our_own_failure_is_exit_4(monkeypatch):
    monkeypatch.setattr("packsat.search.context.lay_out", lambda *_: 1 / 0)
    assert run("count", "soma").exit_code == 4


def test_ctpz():
    listed = run("ctpz", "-verbose", "-limit", 3, "-threads", 2).stdout
    assert [line.split()[0] for line in listed.splitlines()] == ["#1", "#2", "#3"]
    assert run("check", "ct", "-", stdin=listed).stdout == "OK: 3 packings, no fault.\n"
    assert run("ctpz", "-vrml", "-limit", 2, "-backend", "bitset").exit_code == 0
    assert sorted(path.name for path in Path().iterdir()) == ["ctpz.1.wrl", "ctpz.2.wrl"]
    assert run("ctpz", "-displayinput", "-vrml").stdout.startswith("#VRML")
    assert run("ctpz", "-displayinput").stdout == run("show", "ct").stdout
    assert "-displayinput" in run("ctpz", "-?").stdout


def test_ctpz_takes_no_file_for_its_puzzle():
    pieces = run("ctpz", "-displayinput").stdout
    Path("ct").write_text("1 1")
    assert run("ctpz", "-displayinput").stdout == pieces


def test_a_closed_pipe_ends_the_search_quietly():
    with start_program("solve", "one-sided-9x10", "--all", "-f", "code", "-q") as process:
        assert process.stdout.readline().count(".") == 17
        process.stdout.close()
        assert (process.wait(120), process.stderr.read()) == (0, "")


@pytest.mark.parametrize("command", get_command(app).commands)
def test_each_help_has_an_example(command):
    assert f"Example: packsat {command}" in " ".join(run(command, "--help").stdout.split())


@pytest.mark.parametrize("command", get_command(app).commands)
def test_help_lists_each_command_and_each_option_once(command):
    assert len(re.findall(rf"^  {command} ", run("--help").stdout, re.MULTILINE)) == 1
    _, _, sections = run(command, "--help").stdout.partition(":\n")
    listed = re.findall(r"^  (?:-\w+, )?(-[\w-]+)", sections, re.MULTILINE)
    options = [each for each in get_command(app).commands[command].params if each.param_type_name == "option"]
    assert all(sum(map(listed.count, each.opts)) == 1 for each in options if not each.hidden)


def test_help_groups_the_options_by_topic():
    sections = dict(re.findall(r"^(\S.*):\n((?:  .*\n)+)", run("solve", "--help").stdout, re.MULTILINE))
    assert list(sections)[:3] == ["Arguments", "Options", "The puzzle"]
    assert "--all" in sections["Options"]
    assert "--bed" in sections["3D printing and laser cutting (stl, 3mf, cut, dxf)"]


def test_help_imports_no_solver():
    imported = run_program("--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "packsat.cli.options" in imported
    assert not [name for name in ("numpy", "numba", "ortools", "pysat") if name in imported]


def test_the_console_scripts():
    scripts = Path(sys.executable).parent

    def output(name, *arguments, **options):
        return subprocess.run(
            [scripts / name, *arguments], capture_output=True, text=True, check=True, **options
        ).stdout

    assert output("solve", "--backend", "cpsat", input="1 1") == ". .\n. .\n"
    assert output("packsat", "--version") == output("solve", "--version") != ""
    typed = {"_PACKSAT_COMPLETE": "complete_bash", "COMP_WORDS": "packsat cou", "COMP_CWORD": "1"}
    assert output("packsat", env={**os.environ, **typed}).split() == ["count"]
