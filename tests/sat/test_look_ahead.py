"""Small cubes with look-ahead clauses, beyond what the contract covers."""

import subprocess
import sys
from pathlib import Path

import pytest
from running import run

import packsat
from packsat.encoders.formulas.encodings import ENCODINGS
from packsat.search.running.conquering import CubeSizer

both_backends = pytest.mark.parametrize("backend", ["cpsat", "pysat"])


@pytest.fixture
def forced(tune):
    tune(seconds_worth_looking_ahead=0)


def codes(name, **options):
    return [packsat.render(packing, "code") for packing in packsat.packings(name, threads=1, **options)]


@pytest.mark.slow
@both_backends
def test_the_order_of_a_list_does_not_depend_on_the_size_of_the_cubes(backend, forced, tune):
    lists = []
    for size in (30, 10_000, None):
        tune(small_cube_size=size)
        lists.append(codes("soma-bathtub", backend=backend, seed=3))
    assert lists[0] == lists[1] == lists[2]
    assert len(set(lists[0])) == 79


@pytest.mark.parametrize("encoding", ["product", "native", "channelled", "linear"])
def test_every_sort_of_encoding_takes_the_clauses(encoding, forced, tune):
    tune(small_cube_size=10_000)
    result = packsat.count("soma-bathtub", encoding=encoding, threads=1)
    assert (result.count, result.stats["look-ahead clauses"] > 0) == (79, True)


@both_backends
def test_it_spares_the_solver_conflicts_and_can_be_switched_off(backend, forced, tune):
    tune(small_cube_size=10_000)
    ahead, plain = (packsat.count("soma-bathtub", backend=backend, look_ahead=on) for on in (True, False))
    assert ahead.count == plain.count == 79
    assert ahead.stats["conflicts"] < plain.stats["conflicts"] / 2
    assert "small cubes" not in plain.stats


def test_the_stats_show_the_split(forced):
    command = "count", "soma-bathtub", "--backend", "cpsat", "--stats"
    assert all(name in run(*command).stderr for name in ("solver seconds", "look-ahead seconds"))
    assert "look-ahead" not in run(*command, "--no-look-ahead").stderr


def test_a_checkpoint_resumes_with_or_without_it(forced, tune, tmp_path):
    tune(nodes_per_cube=100, seconds_between_updates=0)

    def stop_half_way(progress):
        if progress.share > 0.3:
            raise KeyboardInterrupt

    options = {"backend": "cpsat", "threads": 1, "checkpoint": tmp_path / "run.db"}
    with pytest.raises(KeyboardInterrupt):
        packsat.count("soma-bathtub", progress=stop_half_way, **options)
    assert int(packsat.count("soma-bathtub", look_ahead=False, **options)) == 79


def test_the_size_settles_where_the_solver_has_half_of_the_time():
    sizer = CubeSizer()
    for _ in range(2000):
        solving = (sizer.size / 700) ** 6
        sizer.correct(1 + solving, solving, most=5000)
    assert sizer.size == pytest.approx(700, rel=0.02)


def test_a_small_job_imports_no_compiler():
    code = "import packsat, sys; packsat.count(sys.argv[1], backend='pysat'); print('numba' in sys.modules)"
    example = Path(__file__).parents[2] / "examples" / "rect.txt"
    assert subprocess.check_output([sys.executable, "-c", code, example], text=True) == "False\n"


@pytest.mark.slow
def test_a_comparison_can_run_both_ways():
    options = {"backends": ["cpsat", "bitset"], "seeds": 1, "tasks": "count"}
    trials = packsat.compare("soma-bathtub", look_ahead="both", **options).trials
    assert [(each.backend, each.look_ahead, each.count) for each in trials] == [
        ("cpsat", False, 79),
        ("cpsat", True, 79),
        ("bitset", False, 79),
    ]
    assert trials[1].conflicts < trials[0].conflicts


def test_a_cube_that_is_too_large_keeps_the_compact_encoding(forced, tune):
    tune(most_to_look_ahead=0)
    ahead, plain = (packsat.count("soma-bathtub", backend="pysat", look_ahead=on) for on in (True, False))
    assert ahead.stats["clauses"] == plain.stats["clauses"]


def test_an_own_formulation_gets_no_empty_model(forced, tune, monkeypatch):
    def formulation(model, new_variable):
        assert model.cell_count
        return [(each.placements + 1, each.least, each.most) for each in model.constraints()]

    tune(small_cube_size=1)
    monkeypatch.setitem(ENCODINGS, "own", None)  # so that it is removed afterwards
    packsat.register_encoding("own", formulation=formulation)
    assert packsat.count("slothouber-graatsma", encoding="own").count == 1
