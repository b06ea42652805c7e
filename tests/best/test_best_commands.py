"""`fit` and `solve --maximize` as a user runs them."""

import json
import signal
import sys

import pytest
from running import run, start_program

HARD = "\n".join(f"{211 * number + 97} {3001 - 89 * number}" for number in range(1, 25))


def test_a_fitted_box_can_be_checked_and_drawn(tmp_path):
    saved = tmp_path / "best.json"
    fitted = run("fit", "--pieces", "tetrominoes", "-o", saved)
    assert fitted.exit_code == 0
    assert "3x7, area 21 with 1 empty: proved optimal" in fitted.stderr
    for command in "check", "draw":
        assert run(command, "--pieces", "tetrominoes", "--box", "3x7", "--gaps", saved).exit_code == 0


def test_a_picture_too_big_for_text_points_to_svg():
    fitted = run("fit", stdin="3000 2000  3000 1001")
    assert (fitted.exit_code, json.loads(fitted.stdout)["size"]) == (0, [3000, 3001])
    assert "svg" in fitted.stderr
    assert "3000×1001" in run("fit", "-f", "svg", stdin="3000 2000  3000 1001").stdout


def test_the_best_partial_packing():
    best = run("solve", "--pieces", "tetrominoes", "--box", "4x5", "--maximize", "pieces", "-f", "json")
    assert (best.exit_code, len(json.loads(best.stdout)["pieces"])) == (0, 4)
    assert "4 pieces: proved optimal" in best.stderr


@pytest.mark.parametrize("format", ["grid", "iso", "svg", "json"])
def test_the_best_packing_may_be_empty(format):
    best = run("solve", "--pieces", "pentominoes", "--box", "2x2", "--maximize", "cells", "-f", format)
    assert best.exit_code == 0
    assert "0 cells" in best.stderr


@pytest.mark.parametrize("command", [["fit"], ["solve", "--box", "7001x7001", "--maximize", "cells"]])
def test_an_optimum_that_is_not_proved_has_exit_3(command):
    best = run(*command, "--time-limit", 0.3, "--threads", 1, "-f", "json", stdin=HARD)
    assert best.exit_code == 3
    assert "not proved" in best.stderr
    assert "bound" in best.stderr
    assert json.loads(best.stdout)["pieces"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_stops_the_solver_and_shows_the_best_so_far(tmp_path, sent, code):
    (tmp_path / "hard.txt").write_text(HARD)
    command = ["fit", "hard.txt", "--threads", "1", "--solver-log", "-f", "json"]
    with start_program(*command, cwd=tmp_path) as process:
        try:
            next(line for line in process.stderr if "Starting search" in line)
            process.send_signal(sent)
            errors, output = process.stderr.read(), process.stdout.read()
            process.wait(60)
        finally:
            process.kill()
    assert process.returncode == code
    assert "partial. The best box so far" in errors
    assert len(json.loads(output)["pieces"]) == 24
