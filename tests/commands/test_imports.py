"""A short command is mostly imports, so it must not load libraries that it has no use for."""

import os
from pathlib import Path

from running import run_program

RECTANGLES = Path(__file__).parents[2] / "examples" / "rect.txt"


def test_rectangles_on_cpsat_load_no_other_solver_and_no_needless_library():
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    run = run_program("solve", "--backend", "cpsat", RECTANGLES, env=environment)
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in run.stderr.splitlines()}
    assert "ortools" in imported
    assert not imported & {"numba", "pydantic", "pysat", "rich"}
