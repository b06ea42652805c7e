"""Measures the SAT back ends on one thread, and writes the tables in docs/benchmarks.md.

python benchmarks/sat.py
"""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from statistics import median

from ortools.sat.python import cp_model
from pysat.solvers import Solver
from timing import PACKSAT, publish, timed

import packsat

BACKENDS = ["cpsat", "pysat", "bitset"]
BASELINE_SECONDS = 30
TO_FIND = [
    "soma",
    "pentominoes-6x10",
    "pentominoes-2x3x10",
    "bedlam",
    "ct",
    "pentacubes-10x5x3",
    "conway",
    "y-pentominoes-15x15",
]


@contextmanager
def stopwatch() -> Iterator[Callable[[], float]]:
    started = time.process_time()
    yield lambda: time.process_time() - started


def cpsat_baseline(puzzle: str) -> tuple[int, float]:
    """The same model with default parameters: how many packings it finds, and in what time."""

    class Counter(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self) -> None:
            self.found += 1

    with stopwatch() as seconds:
        solver, counter = cp_model.CpSolver(), Counter()
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.max_time_in_seconds = BASELINE_SECONDS
        solver.solve(packsat.encode(puzzle, "cpsat", symmetry=True).model, counter)
        return counter.found, seconds()


def pysat_baseline(puzzle: str) -> tuple[int, float]:
    """Sequential counters in one CaDiCaL with its default options."""
    with stopwatch() as seconds, Solver(name="cadical195") as solver:
        formula = packsat.encode(puzzle, encoding="sequential", symmetry=True)
        solver.append_formula(formula.cnf)
        found = 0
        while seconds() < BASELINE_SECONDS and solver.solve():
            found += 1
            solver.add_clause([-v for v in solver.get_model()[: len(formula.projection)] if v > 0])
        return found, seconds()


def counting(backend: str, baseline: Callable[[str], tuple[int, float]]) -> list[object]:
    times = []
    for look_ahead in (True, True, False):  # the first run loads the compiled code
        with stopwatch() as seconds:
            total = int(packsat.count("pentominoes-6x10", backend=backend, threads=1, look_ahead=look_ahead))
            times.append(seconds())
    found, spent = baseline("pentominoes-6x10")
    untuned = f"about {spent * total / found:.0f}"
    return [f"`{backend}`", total, f"{times[1]:.1f}", f"{times[2]:.1f}", untuned]


def finding(name: str) -> list[object]:
    trials = packsat.compare(name, tasks="first", seeds=5, time_limit=60).trials

    def cell(backend: str) -> str:
        times = [each.first_seconds or inf for each in trials if each.backend == backend]
        return f"{median(times):.2f} / {max(times):.2f}".replace("inf", "time-out")

    return [f"`{name}`", *map(cell, BACKENDS)]


def whole_ct(backend: str) -> list[object]:
    before = os.times().children_user + os.times().children_system
    run = timed([PACKSAT, "count", "ct", "--backend", backend, "--threads", 1, "--stats"])
    seconds = os.times().children_user + os.times().children_system - before
    stats = dict(re.findall(r"^(solver|look-ahead) seconds: (\S+)$", run.errors, re.MULTILINE))
    share = float(stats["solver"]) / sum(map(float, stats.values()))
    return [f"`{backend}`", run.output.strip(), f"{seconds:.0f}", f"{share:.0%}", f"{run.megabytes:.0f}"]


def main() -> None:
    header = ["Back end", "Count", "Seconds", "With `--no-look-ahead`", "Untuned"]
    rows = [counting("cpsat", cpsat_baseline), counting("pysat", pysat_baseline)]
    publish("benchmarks.md", "counting", header, rows)
    header = ["Puzzle", *(f"`{backend}`" for backend in BACKENDS)]
    publish("benchmarks.md", "first-packing", header, [finding(name) for name in TO_FIND])
    header = ["Back end", "Count", "Seconds", "In the solver", "Peak MB"]
    publish("benchmarks.md", "ct", header, [whole_ct("cpsat"), whole_ct("pysat")])


if __name__ == "__main__":
    main()
