"""Measures the SAT back ends, in CPU seconds on one thread, and prints Markdown tables.

Usage: python benchmarks/sat.py [counting] [finding] [cubes]
"""

import argparse
import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from statistics import median, stdev

from ortools.sat.python import cp_model
from pysat.solvers import Solver

import packsat
from packsat.encoders.cover import CoverModel
from packsat.encoders.layout import lay_out
from packsat.encoders.motions import actions_on
from packsat.encoders.symmetry import symmetry_cubes
from packsat.encoders.tree import Tree
from packsat.solvers.backend import BACKENDS, Settings

BASELINE_SECONDS = 30
SEEDS = range(5)
FINDING_LIMIT = 60
CUBES = 100
CUBE_PLACEMENTS = 450


@contextmanager
def stopwatch() -> Iterator[Callable[[], float]]:
    started = time.process_time()
    yield lambda: time.process_time() - started


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header)):
        print(f"| {' | '.join(row)} |")
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)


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


def counting() -> None:
    puzzle = "pentominoes-6x10"

    def row(backend: str, baseline: Callable[[str], tuple[int, float]]) -> list[object]:
        with stopwatch() as seconds:
            total, tuned = int(packsat.count(puzzle, backend=backend, threads=1)), seconds()
        found, spent = baseline(puzzle)
        whole = spent * total / found
        basis = f"{whole:.0f}, extrapolated from {found} in {spent:.0f}"
        return [backend, total, f"{tuned:.1f}", basis, f"{whole / tuned:.1f}"]

    rows = (row(*pair) for pair in [("cpsat", cpsat_baseline), ("pysat", pysat_baseline)])
    print_table("Counting 6×10", ["back end", "count", "seconds", "baseline seconds", "speed-up"], rows)


def scaled(name: str, factor: int) -> packsat.Puzzle:
    puzzle = packsat.load(name)
    boxes = [puzzle.board, *(piece.shape for piece in puzzle.pieces)]
    board, *pieces = (json.dumps([side * factor for side in box.size[:2]]) for box in boxes)
    return packsat.loads(
        f"[board]\nbox = {board}\n" + "".join(f"[[pieces]]\nbox = {box}\n" for box in pieces)
    )


def finding() -> None:
    names = ["soma", "pentominoes-6x10", "bedlam", "ct", "pentacubes-10x5x3", "conway", "moron-32x33"]
    puzzles = {name: packsat.load(name) for name in names} | {"moron-32x33, ×100": scaled("moron-32x33", 100)}
    comparison = packsat.compare(puzzles, tasks="first", seeds=SEEDS, time_limit=FINDING_LIMIT)

    def cell(name: str, backend: str) -> str:
        trials = [each for each in comparison.trials if (each.puzzle, each.backend) == (name, backend)]
        times = [float("inf") if each.first_seconds is None else each.first_seconds for each in trials]
        return f"{median(times):.2f} / {max(times):.2f}".replace("inf", "time-out")

    rows = ([name, *(cell(name, backend) for backend in BACKENDS)] for name in puzzles)
    print_table("First packing: median / worst of five seeds", ["puzzle", *BACKENDS], rows)


def random_cubes(name: str, random: Random) -> Iterator[tuple[CoverModel, int]]:
    """Each comes from a random descent, and stands for as many cubes as there were choices on the way."""
    puzzle = packsat.load(name)
    layout = lay_out(puzzle, puzzle.board)
    tree = Tree(layout.model)
    roots = symmetry_cubes(tree, list(actions_on(layout)))
    starts = [
        replace(root, chosen=(*root.chosen, first))
        for root in roots
        for first in tree.branches(tree.node_of(root))
    ]
    while True:
        cube, weight = random.choice(starts), len(starts)
        while (node := tree.node_of(cube)).live.bit_count() > CUBE_PLACEMENTS and tree.branches(node):
            weight *= len(tree.branches(node))
            cube = replace(cube, chosen=(*cube.chosen, random.choice(tree.branches(node))))
        yield layout.model.assuming(cube.chosen, cube.banned)[0], weight


def cubes() -> None:
    sample = [cube for cube, _ in zip(random_cubes("ct", Random(0)), range(CUBES), strict=False)]
    counts: dict[str, list[int]] = {}

    def row(name: str) -> list[object]:
        backend, hours = BACKENDS[name].load(), []
        list(backend.search(sample[0][0], Settings(), keep=False))  # imports and loading are not timed
        for model, weight in sample:
            with stopwatch() as seconds:
                found = sum(step.found for step in backend.search(model, Settings(), keep=False))
                hours.append(weight * seconds() / 3600)
            counts.setdefault(name, []).append(found)
        estimate = f"{sum(hours) / CUBES:.2f} ± {stdev(hours) / CUBES**0.5:.2f}"
        return [name, sum(counts[name]), sum(map(bool, counts[name])), estimate]

    header = ["back end", "solutions", "cubes with any", "estimated hours for the whole count"]
    print_table(f"{CUBES} random small cubes of the c't puzzle", header, map(row, BACKENDS))
    if len(set(map(tuple, counts.values()))) > 1:
        raise SystemExit(f"The back ends disagree: {counts}")
    print("\nThe back ends agree on every cube.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (counting, finding, cubes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), help="default: all")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"unknown part: {', '.join(unknown)}")
    for name in chosen:
        parts[name]()
