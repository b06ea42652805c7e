"""Exported formulas, outside solvers' answers, and proofs."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import dratify
import pytest
from ortools.sat.python import cp_model
from random_puzzles import solved_puzzle, to_toml
from running import assert_refused, run
from sat_samples import (
    SEVERAL_SHEETS,
    THREE_RECTANGLES,
    dominoes,
    installed,
    projected_models,
    read_dimacs,
)

import packsat
from packsat.solvers.pysat.abilities import SAT_SOLVERS, available_solvers

pytestmark = pytest.mark.usefixtures("in_scratch")


def cpsat_solutions(model):
    class Keeper(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1

    solver, keeper = cp_model.CpSolver(), Keeper()
    solver.parameters.merge_text_format(
        "enumerate_all_solutions: true num_workers: 1 catch_sigint_signal: false"
    )
    assert solver.solve(model, keeper) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return keeper.found


def dlx_solutions(text):
    items, *options = (line.split() for line in text.splitlines() if not line.startswith("|"))
    split = items.index("|") if "|" in items else len(items)
    bounds = dict.fromkeys(items[split + 1 :], (0, 1))
    for item in items[:split]:
        amounts, _, name = item.rpartition("|")
        bounds[name] = tuple(map(int, amounts.split(":"))) if amounts else (1, 1)

    def count(used):
        cell = next((name for name in bounds if name[0] == "c" and not used[name]), None)
        if cell is None:
            return all(used[name] >= least for name, (least, _) in bounds.items())
        fitting = [each for each in options if cell in each and all(used[i] < bounds[i][1] for i in each)]
        return sum(count(used + Counter(option)) for option in fitting)

    return count(Counter())


def assert_each_format_counts(puzzle, expected):
    assert len(projected_models(*read_dimacs(packsat.encode(puzzle).text()))) == expected
    model = cp_model.CpModel()
    assert model.proto.parse_text_format(packsat.encode(puzzle, "cpsat").text())
    assert cpsat_solutions(model) == expected
    assert dlx_solutions(packsat.encode(puzzle, "dlx").text()) == expected


@pytest.mark.parametrize("seed", range(12))
def test_the_models_of_a_file_are_the_packings(seed):
    description, brute = solved_puzzle(seed, True)
    puzzle = packsat.loads(to_toml(description))
    assert_each_format_counts(puzzle, len(brute.packings))
    formula = packsat.encode(puzzle, encoding="totalizer")
    decoded = map(formula.decode, projected_models(formula.cnf.clauses, formula.projection))
    assert {brute.read(json.loads(packsat.render(each, "json"))) for each in decoded} == brute.packings


@pytest.mark.parametrize("text", [THREE_RECTANGLES, SEVERAL_SHEETS, "2 2  3 3"])
def test_one_formula_holds_all_sheets(text):
    puzzle = packsat.loads(text)
    packings = set(packsat.packings(puzzle, up_to="none", backend="pysat"))
    assert_each_format_counts(puzzle, len(packings))
    formula = packsat.encode(puzzle)
    assert set(map(formula.decode, projected_models(formula.cnf.clauses, formula.projection))) == packings


def test_symmetry_breaking_is_announced_and_keeps_every_class():
    puzzle = packsat.load("pentominoes-3x20")
    assert "No symmetry is broken" in packsat.encode(puzzle, "dlx").text()
    formula = packsat.encode(packsat.loads(THREE_RECTANGLES), symmetry=True)
    assert "not a count of packings" in formula.text()
    whole = packsat.count(formula.puzzle, up_to="none").count
    assert packsat.count(formula.puzzle).count <= len(projected_models(*read_dimacs(formula.text()))) < whole


def test_the_comments_say_what_variables_mean_and_keep_names_on_their_line():
    text = packsat.encode(packsat.loads('title = "a\\np cnf 1 1"\n' + dominoes(2, 1) + 'name = "D"')).text()
    assert 'c var 1 {"piece": "D", "origin": [0, 0], "size": [2, 1]}' in text
    assert read_dimacs(text)[1] == [1]


def test_a_side_constraint_on_the_live_objects():
    puzzle = packsat.loads(dominoes(2, 4))
    formula = packsat.encode(puzzle)
    upright = [each.variable for each in formula.placements if each.shape.size[1] == 2]
    formula.cnf.extend([-variable] for variable in upright)
    assert len(projected_models(*read_dimacs(formula.text()))) == 1
    formula = packsat.encode(puzzle, "cpsat")
    formula.model.add(sum(formula.variables[variable - 1] for variable in upright) == 4)
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    solver.solve(formula.model)
    assert {piece.shape.size for piece in formula.decode(solver).pieces} == {(1, 2, 1)}
    formula.model.add(formula.variables[upright[0] - 1] == 0)
    solver.solve(formula.model)
    with pytest.raises(packsat.InputError, match="no solution"):
        formula.decode(solver)


@pytest.mark.parametrize("puzzle", ["soma", "rect.txt"])
def test_draw_and_check_take_the_answer_of_cadical(puzzle):
    Path("rect.txt").write_text(SEVERAL_SHEETS)
    assert run("encode", puzzle, "--encoding", "sequential", "-o", "f.cnf").exit_code == 0
    answer = subprocess.run(
        [installed("cadical"), "f.cnf"], capture_output=True, text=True, check=False
    ).stdout
    Path("answer").write_text(answer)
    assert run("check", puzzle, "answer").stdout == "OK: 1 packing, no fault.\n"
    assert len(json.loads(run("draw", puzzle, "answer", "-f", "json").stdout)["pieces"]) >= 4


@pytest.mark.parametrize(
    ("answer", "code", "words"),
    [
        ("SAT\n1 0\n", 0, "OK: 1 packing"),
        ("s SATISFIABLE\nv 1\nv 0\nv 1 -2 0\n", 0, "OK: 2 packings"),
        ("v -1 0\n", 1, "Faulty"),
        ("c hello\ns UNSATISFIABLE\n", 2, "unsatisfiable"),
        ("s UNKNOWN\n", 2, "no packing"),
        ("s SATISFIABLE\nv 1", 2, "cut short"),
        ("v 1 x 0\n", 2, "not a literal"),
        ("c hello\np cnf 1 1\n1 0\n", 2, "this is a formula"),
    ],
)
def test_reading_answers(answer, code, words):
    Path("p.toml").write_text(dominoes(2, 1))
    Path("answer").write_text(answer)
    result = run("check", "p.toml", "answer")
    assert (result.exit_code, words in result.output) == (code, True), result.output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("encode soma --format lp", "unknown format"),
        ("encode soma --encoding native", "only clauses"),
        ("encode soma --encoding linear", "for the format cpsat"),
        ("encode soma --format cpsat --encoding intervals", "cannot be exported"),
        ("encode soma --format dlx --encoding ladder", "takes no encoding"),
        ("solve soma --proof p.cnf", "another"),
        ("solve soma --proof missing/p.drat", "cannot be written"),
        ("solve soma --proof p.drat --backend cpsat", "only the pysat"),
        ("solve soma --proof p.drat --sat-solver maplesat", "no proof"),
        ("solve soma --proof p.drat --encoding native", "needs clauses"),
    ],
)
def test_refusals(arguments, words):
    assert_refused(run(*arguments.split()), words)
    assert not list(Path().iterdir())


def is_accepted(proof):
    return dratify.check_proof(dratify.parse_dimacs(Path("p.cnf").read_text()), proof).ok


def test_a_checker_accepts_the_proof_and_rejects_a_damaged_one():
    assert run("solve", "soma-w-wall", "--proof", "p.drat").exit_code == 1
    assert Path("p.cnf").read_text() == packsat.encode("soma-w-wall").text()
    lines = Path("p.drat").read_text().splitlines(keepends=True)
    assert is_accepted("".join(lines))
    assert not is_accepted("".join(lines[len(lines) // 2 :]))


@pytest.mark.slow
@pytest.mark.parametrize("solver", [name for name in available_solvers() if SAT_SOLVERS[name].proofs])
def test_the_proof_of_each_solver(solver):
    assert packsat.prove("soma-w-wall", "p.drat", sat_solver=solver, seed=1).status == "none"
    assert is_accepted(Path("p.drat").read_text())


@pytest.mark.parametrize("text", [dominoes(3, 1), "2 2  3 3"])
def test_a_proof_that_needs_no_search(text):
    assert packsat.prove(packsat.loads(text), "p.drat").status == "none"
    assert is_accepted(Path("p.drat").read_text())


def test_no_proof_is_written_unless_there_is_no_packing():
    assert run("solve", "soma", "--proof", "p.drat").exit_code == 0
    assert run("solve", "mutilated-chessboard", "--proof", "p.drat", "--time-limit", "0").exit_code == 3
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "command",
    [
        *(
            f"encode soma -o a.{ending}"
            for ending in ["pbo", "lp", "mzn", "smt2", "wcnf", "PBO.gz", "cnf.xz", "json", "pdf", "drat"]
        ),
        "encode soma -f dimacs -o a.opb",
        "encode soma -f dlx -o a.cnf",
        "solve soma-w-wall --proof a.lrat",
        "solve soma-w-wall --proof a.cnf.gz",
        "compare soma -o a.xlsx",
        "compare soma -f table -o a.csv",
    ],
)
def test_no_format_is_written_under_the_name_of_another(command):
    assert_refused(run(*command.split()), "is the ending of another format")
    assert not list(Path().glob("a.*"))


def test_a_formula_is_written_under_its_own_name_or_a_neutral_one():
    formula = packsat.encode(packsat.loads("2 1"))
    for name in "a.opb", "a.dlx":
        with pytest.raises(packsat.InputError, match=r"use \.cnf for dimacs"):
            formula.write(name)
    for name in "a.dimacs", "a.txt", "a.v2", "a":
        formula.write(name)
        assert Path(name).read_text() == formula.text()
