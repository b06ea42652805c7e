"""`packsat design`: its files, its refusals and its exit codes."""

import signal
import sys

import pytest
from running import assert_refused, run

import packsat
from packsat.search.designing.designer import Designer

CUBE = ["--box", "4x4x4", "--parts", 4, "--holes", 1, "--time-limit", 300]


@pytest.mark.parametrize("file", ["new.toml", pytest.param("new.xmpuzzle", marks=pytest.mark.slow)])
def test_solve_takes_the_file_and_finds_its_level(file, in_scratch):
    made = run("design", *CUBE, "--level", 4, "-o", file)
    assert (made.exit_code, made.stdout, "slides only" in made.stderr) == (0, "", True)
    (packing,) = packsat.packings(file, buildable=True)
    assert (f"level {packing.level[0]}," in made.stderr, packing.level[0] >= 4) == (True, True)
    assert run("solve", file, "--unique", "--format", "steps").exit_code == 0


@pytest.mark.parametrize(
    ("board", "grid", "cells"),
    [
        (["--board", "hexagon 3"], "hexagon", 19),
        (["--board", "hexagon 2", "--grid", "triangle"], "triangle", 24),
        (["--board", "tetrahedron 4"], "sphere", 20),
        (["--board", "soma"], "square", 27),
        (["--box", "5x4", "--block", "B2"], "square", 19),
    ],
)
def test_boards(board, grid, cells):
    made = run("design", *board, "--parts", 4, "--time-limit", 300, "--quiet")
    puzzle = packsat.loads(made.stdout)
    assert (made.exit_code, made.stderr, puzzle.grid, len(puzzle.board.cells)) == (0, "", grid, cells)
    assert int(packsat.count(puzzle)) == 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--box 3x3x3 --parts 6 --sizes 5-9", ["need 30 cells", "27"]),
        ("--box 3x3x3 --parts 6 --sizes 2-4 --holes 1", ["fill 24", "1 hole"]),
        ("--box 3x3x3 --parts 6 --sizes 5-4", ["--sizes", "4-6"]),
        ("--box 2x2 --parts 5", ["need 5 cells"]),
        ("--box 3x3 --parts 1", ["--parts", "at least 2"]),
        ("--box 3x3 --parts 2 --holes -1", ["--holes"]),
        ("--box 4x4x4 --parts 4 --level 2", ["room to move", "--holes 1"]),
        ("--box 4x4x4 --parts 4 --level max --block 0,0,0", ["room to move"]),
        ("--box 4x4x4 --parts 4 --level high", ["--level", "max"]),
        ("--box 8x8 --parts 4 --holes 1 --level 2", ["--level", "lift out"]),
        ("--board kanoodle-pyramid --parts 4 --holes 1 --level 2", ["--level", "balls"]),
        ("--box 5x1 --block 1,0 --block 3,0 --parts 2", ["separate regions"]),
        ("--box 9x1 --block 2,0 --parts 2 --sizes 3-5", ["regions of 6 and 2", "--sizes"]),
        ("--box 11x10x10 --parts 4", ["too large", "1,000"]),
        ("--box 9x9x9 --parts 33", ["too large", "32"]),
        ("--parts 4", ["--box", "--board"]),
        ("--board soma --grid hexagon --parts 4", ["--grid hexagon", "cubes"]),
        ("--box 4x4 --parts 3 -o new.pdf", [".toml"]),
        ("--board tetrahexes-4x7 --parts 3 -o new.xmpuzzle", ["hexagons"]),
    ],
)
def test_refusals_come_before_any_search(options, words, in_scratch, monkeypatch):
    monkeypatch.delattr(Designer, "run")
    assert_refused(run("design", *options.split()), *words)


def test_a_rule_is_refused_by_name():
    refused = run("design", *CUBE, "--rule", "border")
    assert (refused.exit_code, "cannot honour the rule 'border'" in refused.stderr) == (2, True)


@pytest.mark.slow
def test_a_blocked_cell_inside_is_room_to_move():
    made = run(
        "design", "--box", "4x4x4", "--block", "1,1,1", "--parts", 3, "--level", 2, "--time-limit", 300
    )
    assert packsat.solve(packsat.loads(made.stdout), buildable=True).packing.level[0] >= 2


def after_the_first_design(monkeypatch, action):
    update = Designer._update
    monkeypatch.setattr(Designer, "_update", lambda self: action(self) if self._best else update(self))


@pytest.mark.parametrize(("level", "code"), [(500, 3), ("max", 0)])
def test_the_time_limit_keeps_the_best(level, code, monkeypatch):
    after_the_first_design(monkeypatch, lambda designer: designer._budget.end_within(0))
    made = run("design", *CUBE, "--level", level)
    assert (made.exit_code, "Stopped early" in made.stderr) == (code, bool(code))
    assert int(packsat.count(packsat.loads(made.stdout))) == 1


def test_ctrl_c_writes_the_best(monkeypatch, in_scratch):
    after_the_first_design(monkeypatch, lambda _: signal.raise_signal(signal.SIGINT))
    monkeypatch.setattr("os._exit", sys.exit)
    made = run("design", *CUBE, "--level", "max", "-o", "new.toml")
    assert (made.exit_code, "best design so far" in made.stderr) == (130, True)
    assert int(packsat.count("new.toml")) == 1


def test_no_design_leaves_an_older_file(in_scratch):
    (in_scratch / "new.toml").write_text("older")
    made = run("design", *CUBE, "--time-limit", 0, "-o", "new.toml")
    assert (made.exit_code, "may exist" in made.stderr) == (3, True)
    assert (in_scratch / "new.toml").read_text() == "older"
