"""SAT solvers, CP-SAT parameters, logs, seeds, and the rules of `auto`."""

import pytest
from running import assert_refused, run, run_program
from sat_samples import dominoes

import packsat
from packsat.search.options import Options, choose_backend
from packsat.solvers.pysat.abilities import SAT_SOLVERS, available_solvers
from packsat.solvers.registry import BACKENDS

both_backends = pytest.mark.parametrize("backend", ["cpsat", "pysat"])


@pytest.mark.parametrize("solver", available_solvers())
def test_every_solver_finds_and_counts(solver):
    puzzle = packsat.loads(dominoes(4, 4))
    assert packsat.count(puzzle, sat_solver=solver, up_to="none", symmetry=False).count == 36
    assert packsat.solve(puzzle, sat_solver=solver).status == "found"


@pytest.mark.parametrize("solver", [name for name, abilities in SAT_SOLVERS.items() if abilities.native])
def test_solvers_with_native_cardinality(solver):
    assert packsat.count("slothouber-graatsma", encoding="native", sat_solver=solver).count == 1


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["cadical195", "kissat404", "lingeling"])
def test_the_time_limit_stops_solvers_that_cannot_be_interrupted(solver):
    result = packsat.count("ct", sat_solver=solver, cubes=False, threads=1, time_limit=1)
    assert not result.complete


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--encoding pairwize", "did you mean 'pairwise'"),
        ("--encoding ladder --backend cpsat", "is for pysat"),
        ("--encoding linear --sat-solver minisat22", "does not go with the encoding linear"),
        ("--encoding native --sat-solver cadical195", "minicard"),
        ("--encoding intervals", "cannot count"),
        ("--sat-solver cryptominisat", "unknown SAT solver"),
        ("--solver-log --backend bitset", "solver log"),
        ("--cpsat-param symmetry_level", "KEY=VALUE"),
        ("--cpsat-param symetry_level=1", "did you mean 'symmetry_level'"),
        ("--cpsat-param symmetry_level=high", "cannot be 'high'"),
        ("--cpsat-param symmetry_level=1,num_workers:8", "cannot be"),
        ("--cpsat-param search_branching=fast", "FIXED_SEARCH"),
        ("--cpsat-param at_most_one_max_expansion_size=0", "CP-SAT refuses"),
        ("--cpsat-param num_workers=4", "falsify"),
        ("--cpsat-param keep_all_feasible_solutions_in_presolve=false", "falsify"),
        ("--cpsat-param max_number_of_conflicts=5", "falsify"),
        ("--cpsat-param enumerate_all_solutions=false", "cannot be set"),
        ("--cpsat-param symmetry_level=1 --backend pysat", "is for cpsat"),
    ],
)
def test_what_cannot_work_is_refused(arguments, words):
    assert_refused(run("count", "soma", *arguments.split()), words)


@pytest.mark.parametrize(
    ("options", "backend"),
    [
        ({}, "bitset"),
        ({"encoding": "ladder"}, "pysat"),
        ({"encoding": "channelled"}, "cpsat"),
        ({"encoding": "channelled", "sat_solver": "kissat"}, "pysat"),
        ({"cpsat_params": {"symmetry_level": 2}}, "cpsat"),
    ],
)
def test_auto_follows_the_options(options, backend):
    assert choose_backend(Options(**options), "count")[0] == BACKENDS[backend]


def test_parameters_reach_cpsat_and_its_log_stays_off_the_results():
    options = ["--cpsat-param", "cp_model_presolve=true", "--cpsat-param", "symmetry_level=3", "--solver-log"]
    result = run_program("count", "slothouber-graatsma", "--quiet", *options)
    assert (result.returncode, result.stdout) == (0, "1\n")
    assert "symmetry_level: 3" in result.stderr


def test_the_log_of_a_pysat_solver(caplog):
    packsat.solve("soma", sat_solver="glucose4", solver_log=True)
    assert "glucose4: satisfiable" in caplog.text


def test_a_limit_among_the_parameters_means_not_known():
    result = packsat.solve("conway", cpsat_params={"max_number_of_conflicts": 1}, threads=1)
    assert result.status == "unknown"


@both_backends
def test_a_search_takes_over_when_the_attempts_give_up(backend, tune):
    tune(cpsat_rounds=0, pysat_dives=0, pysat_free_conflicts=0)
    options = {"backend": backend, "precheck": False, "threads": 1}
    if backend == "cpsat":
        options["cpsat_params"] = {"use_ls_only": True, "num_workers": 4}  # fit to find, not to enumerate
    assert packsat.solve("soma", **options).status == "found"
    assert packsat.solve("soma-w-wall", **options).status == "none"


@pytest.mark.parametrize(
    ("options", "backend"),
    [({}, "bitset"), ({"backend": "cpsat"}, "cpsat"), ({"encoding": "linear"}, "cpsat")],
)
def test_only_auto_hands_a_search_to_another_back_end(options, backend, tune):
    tune(cpsat_rounds=0)
    results = [packsat.solve(name, precheck=False, **options) for name in ("soma", "soma-w-wall")]
    assert [(each.status, each.backend) for each in results] == [("found", backend), ("none", backend)]


@pytest.mark.parametrize("short_search", [0, 1e30])
def test_auto_ends_with_an_exhaustive_search(short_search, tune):
    tune(cpsat_rounds=0, bitset_restarts=0, short_search_seconds=short_search)
    results = [packsat.solve(name, precheck=False) for name in ("slothouber-graatsma", "soma-w-wall")]
    assert [(each.status, each.backend) for each in results] == [("found", "bitset"), ("none", "bitset")]


@both_backends
@pytest.mark.parametrize(
    "text",
    [dominoes(6, 6), dominoes(6, 6).replace("2, 1", "2, 2") + "[[pieces]]\nbox = [1, 1]\ncount = 'any'"],
)
def test_the_seed_decides_the_packing(backend, text):
    def found():
        return [packsat.solve(packsat.loads(text), backend=backend, seed=seed).packing for seed in range(6)]

    packings = found()
    assert len(set(packings)) >= 3
    assert packings == found()


@both_backends
def test_the_large_box_takes_few_conflicts(backend):
    result = packsat.solve("pentacubes-10x5x3", backend=backend, threads=1)
    assert result.status == "found"
    assert result.stats["conflicts"] < 20_000
