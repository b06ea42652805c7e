"""Comparisons: what they run, and how they report it."""

import csv
from pathlib import Path

import pytest
from ortools.sat.python import cp_model
from pysat.solvers import Solver
from random_puzzles import solved_puzzle, to_toml
from running import assert_refused, run
from sat_samples import dominoes

import packsat
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.models.budget import Budget
from packsat.search.comparison.set_ups import blank_trials, set_ups_of
from packsat.search.comparison.table import Comparison
from packsat.search.comparison.trial import Trial
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.options import Options
from packsat.search.question import Question


def test_each_pairing_that_works_gets_a_row(in_scratch):
    Path("=p.toml").write_text(dominoes(4, 4))
    options = "--encoding linear,native,ladder --sat-solver minicard --seeds 1 --up-to none -o out.csv"
    assert run("compare", "=p.toml", *options.split()).exit_code == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [row["encoding"] for row in rows] == ["linear", "native", "ladder"]
    assert {(row["puzzle"], row["count"], row["first_status"]) for row in rows} == {
        ("'=p.toml", "36", "found")
    }
    assert [row["variables"] == "24" for row in rows] == [True, True, False]
    assert all(float(row["peak_mb"]) > 10 and int(row["conflicts"]) >= 0 for row in rows)


@pytest.mark.slow
def test_a_time_out_has_no_time_and_no_count(tune):
    tune(seconds_of_grace=0.5)
    comparison = packsat.compare("ct", sat_solvers="kissat", seeds=1, tasks="count", time_limit=0.5)
    (trial,) = comparison.trials
    assert (trial.count_status, trial.count_seconds, trial.count) == ("time-out", None, None)
    assert "time-out" in comparison.table()
    assert comparison.dataframe()["count_seconds"].isna().all()


def test_counts_that_disagree_are_an_error(monkeypatch):
    def never_the_first(model, new_variable):
        if model.cell_count > 6:  # the warm-up puzzle may stay as it is
            yield [1], 0, 0
        for each in model.constraints():
            yield each.placements + 1, each.least, each.most

    monkeypatch.setitem(ENCODINGS, "lossy", None)  # so that it is removed afterwards
    packsat.register_encoding("lossy", formulation=never_the_first)
    options = {"backends": "pysat", "encodings": ["pairwise", "lossy"], "up_to": "none", "symmetry": False}
    with pytest.raises(packsat.InternalError, match=r"pairwise .* counted 36, but pysat lossy .* counted 18"):
        packsat.compare(packsat.loads(dominoes(4, 4)), seeds=1, **options)


def trial(seed=0, **fields):
    return Trial("p", "pysat", "ladder", "cadical195", seed, **fields)


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ({"count": 5}, {"at_least": 5}, True),
        ({"count": 5}, {"at_least": 6}, False),
        ({"count": 0}, {"first_status": "found"}, False),
        ({"count": 0}, {"first_status": "time-out"}, True),
        ({"at_least": 1}, {"first_status": "none"}, False),
    ],
)
def test_partial_answers_can_disagree_too(one, other, agree):
    assert (not Comparison([trial(**one), trial(1, **other)]).disagreements()) == agree


def test_the_median_does_not_hide_time_outs():
    done, late = trial(count_seconds=1.0, count_status="done", count=2**70), trial(count_status="time-out")
    assert "1.00 (time-out: 1 of 3)" in Comparison([done, done, late]).table()
    assert "time-out (2 of 3)" in Comparison([done, late, late]).table()
    assert Comparison([done, late]).dataframe()["count"][0] == 2**70


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--backend bitset --encoding ladder", "ladder goes with none"),
        ("--encoding native --sat-solver cadical195", "native goes with none"),
        ("--untuned --backend bitset,pysat", "does not go with the bitset back end"),
        ("--untuned --tuned --backend bitset", "does not go with the bitset back end"),
        ("--untuned --encoding intervals", "does not go with the encoding intervals"),
        ("--untuned --look-ahead", "--untuned leaves the whole formula"),
        ("--backend pysat --cpsat-param cut_level=0", "is for cpsat"),
        ("--cpsat-param num_workers=2", "would falsify a count"),
        ("--cpsat-param cut_levle=0", "did you mean"),
        ("--backend auto", "unknown back end"),
        ("--task list", "unknown task"),
        ("--time-limit -1", "time limit"),
        ("--format xml", "unknown format"),
        ("no-such-puzzle", "no-such-puzzle"),
    ],
)
def test_bad_options_are_refused_before_any_run(arguments, words):
    assert_refused(run("compare", "soma", *arguments.split()), words)


@pytest.mark.parametrize("backend", ["pysat", pytest.param("cpsat", marks=pytest.mark.slow)])
def test_untuned_runs_count_right_and_are_named_in_the_table(backend):
    found = packsat.compare(packsat.loads(dominoes(4, 4)), backends=backend, untuned=True, seeds=[1])
    assert [(each.first_status, each.count) for each in found.trials] == [("found", 9)]
    assert "| untuned |" in found.table()
    assert [row["untuned"] for row in csv.DictReader(found.csv().splitlines())] == ["True"]


def untuned_search(puzzle, backend, encoding):
    (blank,) = blank_trials([(backend, encoding, None)], Options(), False, True)
    return Search(Question(puzzle), blank.options(Options()), Budget())


def test_an_untuned_run_is_what_the_solver_does_with_the_exported_formula():
    puzzle = packsat.load("soma")
    with Solver("cadical195", packsat.encode(puzzle).cnf.clauses) as solver:
        assert solver.solve()
        by_pysat = solver.accum_stats()["conflicts"]
    solver = cp_model.CpSolver()
    solver.parameters.merge_text_format("num_workers: 1 random_seed: 0 catch_sigint_signal: false")
    solver.solve(packsat.encode(puzzle, "cpsat").model)
    for *set_up, conflicts in ("pysat", "product", by_pysat), ("cpsat", "exactly-one", solver.num_conflicts):
        assert find_packing(untuned_search(puzzle, *set_up)).stats["conflicts"] == conflicts > 0


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(it, marks=pytest.mark.slow) for it in range(4, 60))]
)
def test_cpsat_loses_no_packing_with_its_presolve_on(seed):
    puzzle = packsat.loads(to_toml(solved_puzzle(seed, True)[0]))
    search = untuned_search(puzzle, "cpsat", ["exactly-one", "linear", "channelled"][seed % 3])
    assert Enumeration(search).count().count == packsat.count(puzzle, backend="pysat").count


@pytest.mark.slow
def test_cpsat_parameters_reach_the_solver_and_the_table():
    options = "--task first --seeds 1 --untuned --cpsat-param max_number_of_conflicts=1 -q"
    _, _, row = run("compare", "tetracubes-2x4x4", *options.split()).stdout.splitlines()
    assert "| untuned, max_number_of_conflicts=1 |" in row
    assert "time-out" in row


@pytest.mark.parametrize("set_up", [("cpsat", "exactly-one"), ("pysat", "product")])
def test_an_untuned_count_keeps_the_rules(set_up):
    search = untuned_search(packsat.load(packsat.loads(dominoes(5, 6)), rules=["fault-free"]), *set_up)
    assert Enumeration(search.but(Question(search.puzzle, up_to="none"))).count().count == 6


def test_each_set_up_gets_only_what_applies_to_it():
    options = Options(cpsat_params={"cut_level": 0}, cubes=False)
    trials = blank_trials(set_ups_of(["all"], [], [], options, "both"), options, False, "both")
    assert [(each.backend, each.tuning) for each in trials] == [
        ("cpsat", "tuned, no cubes, cut_level=0"),
        ("cpsat", "untuned, cut_level=0"),
        ("pysat", "tuned, no cubes"),
        ("pysat", "untuned"),
        ("bitset", "tuned, no cubes"),
    ]
    assert [bool(each.options(options).cpsat_params) for each in trials] == [True, True, False, False, False]
    with packsat.notices_to((notices := []).append):
        assert len(set_ups_of(["all"], [], [], options, True)) == 2
    assert notices == ["Leaving out bitset, which cannot run `untuned`."]
