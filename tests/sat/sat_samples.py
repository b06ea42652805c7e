"""Small puzzles, and model counters that share nothing with the product."""

import os
import shutil

import pytest
from pysat.solvers import Solver

THREE_RECTANGLES = "2 2  2 3  4 2"
SEVERAL_SHEETS = "1 2  1 2  2 2  1 4"


def dominoes(width, height):
    return f"[board]\nbox = [{width}, {height}]\n[[pieces]]\nbox = [2, 1]\ncount = 'any'\n"


def projected_models(clauses, projection):
    """Blocks the whole assignment of the projection, false variables too."""
    if not all(clauses):
        return []
    models = []
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        while solver.solve():
            true = set(solver.get_model())
            models.append([variable if variable in true else -variable for variable in projection])
            if not projection:
                break
            solver.add_clause([-literal for literal in models[-1]])
    return models


def read_dimacs(text):
    """The clauses and the projection set, after checking the header's numbers."""
    lines = [line.split() for line in text.splitlines()]
    (header,) = [line for line in lines if line[0] == "p"]
    clauses = [list(map(int, line[:-1])) for line in lines if line[0] not in ("c", "p")]
    assert len(clauses) == int(header[3])
    assert all(abs(literal) <= int(header[2]) for clause in clauses for literal in clause)
    return clauses, [int(word) for line in lines if line[:3] == ["c", "p", "show"] for word in line[3:-1]]


def installed(name):
    program = shutil.which(name)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"the {name} program is not installed")
    return program
