"""Each search of the bitset back end, forced in turn, against the brute force."""

import os
from dataclasses import replace
from math import comb, inf
from types import SimpleNamespace

import pytest
from contract import assert_agrees_with_brute_force
from random_puzzles import seeds
from running import run_program

import packsat
from packsat.encoders.cover.layout import lay_out
from packsat.models.budget import Budget
from packsat.models.errors import InternalError
from packsat.solvers.backend import Settings
from packsat.solvers.bitset import backend as bitset


def dominoes(width, height):
    return packsat.loads(f"[board]\nbox = [{width}, {height}]\n[[pieces]]\nbox = [2, 1]\ncount = 'any'")


STRATEGIES = {
    "frontier": {"frontier_rows": inf},
    "frontier given up": {"frontier_rows": 6},
    "no look-ahead": {"scarce_percent": 0},
    "full look-ahead": {"scarce_percent": 100},
    "sweep": {"most_table_bits": -1},
    "simplified": {"share_left_by_simplifying": 1, "most_placements_if_small": 0},
    "no tree": {"most_tree_bits": -1},
    "tiny steps": {"words_per_call": 4},
}


@pytest.fixture
def forced(request, tune):
    tune(**{"frontier_rows": 0, **STRATEGIES[request.param]})
    return request.param


each_strategy = pytest.mark.parametrize("forced", STRATEGIES, indirect=True)


@each_strategy
@seeds(range(8), 32, long=56)
def test_contract(forced, seed):
    assert_agrees_with_brute_force(seed, seed % 6 != 5, backend="bitset")


@pytest.mark.parametrize("option", ["symmetry", "cubes", "precheck"])
@pytest.mark.parametrize("seed", range(0, 36, 3))
def test_contract_with_a_feature_off(option, seed):
    assert_agrees_with_brute_force(seed, True, backend="bitset", **{option: False})


@pytest.mark.parametrize("forced", ["frontier", "no look-ahead", "full look-ahead", "sweep"], indirect=True)
@pytest.mark.parametrize(
    ("name", "expected"), [("soma", 240), ("dominoes-6x6", 930), ("slothouber-graatsma", 1)]
)
def test_real_puzzles(forced, name, expected):
    result = packsat.count(name)
    assert result.count == expected
    assert ("states" in result.stats) == (forced == "frontier")


@pytest.mark.parametrize("forced", ["frontier", "full look-ahead", "sweep"], indirect=True)
@pytest.mark.parametrize("length", [63, 64, 65, 127, 128, 129, 257, 700])
def test_pieces_and_boards_around_the_word_sizes(forced, length):
    """Two long bars and three cells lie in a row in any order."""
    text = f"[board]\nbox = [{2 * length + 3}, 1]\ngaps = true\n[[pieces]]\nbox = [{length}, 1]\ncount = 2"
    assert packsat.count(packsat.loads(text), up_to="none").count == comb(5, 2)


def test_counts_outgrow_any_word():
    previous, fibonacci = 1, 1
    for _ in range(1, 400):
        previous, fibonacci = fibonacci, previous + fibonacci
    assert packsat.count(dominoes(400, 2), up_to="none").count == fibonacci > 2**270


def test_burnside_agrees_with_enumeration(tune):
    puzzle = packsat.loads("[board]\nbox = [2, 4, 4]\n[[pieces]]\nbox = [2, 1, 1]\ncount = 16")
    counts = []
    for rows in (0, inf):
        tune(frontier_rows=rows)
        counts.append([packsat.count(puzzle, up_to=up_to).count for up_to in ("none", "rotation", "mirror")])
    assert counts[0] == counts[1]
    assert counts[0][0] == 32000


def test_a_frontier_that_outgrows_its_memory_leaves_the_count_to_enumeration(tune):
    tune(frontier_rows=inf, most_frontier_bytes=600)
    result = packsat.count("dominoes-6x6")
    assert (result.count, result.complete) == (930, True)
    assert result.stats["states"] > 0
    assert result.stats["nodes"] > 0


def test_cubes_cut_in_cell_order(tune):
    tune(bitset_strategy="sweep", nodes_per_cube=50)
    result = packsat.count("soma")
    assert (result.count, result.stats["cubes"] > 20) == (240, True)


@pytest.mark.slow
def test_a_huge_board_is_filled():
    assert len(packsat.solve(dominoes(200, 150), backend="bitset").packing.pieces) == 15000


@pytest.mark.slow
def test_first_run_without_avx2_says_that_it_compiles(tmp_path):
    plain = {**os.environ, "NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = run_program("count", "soma", env=plain), run_program("count", "soma", env=plain)
    assert first.stdout == second.stdout == "240\n"
    assert "Compiling" in first.stderr
    assert "Compiling" not in second.stderr


@pytest.mark.parametrize("strategy", ["scarcest", "sliced", "sweep"])
def test_placements_of_a_kind_with_no_copies_are_refused(strategy):
    puzzle = dominoes(4, 4)
    model = lay_out(puzzle, puzzle.board).model
    broken, settings = replace(model, most=0 * model.most), Settings(strategy=strategy)
    with pytest.raises(InternalError, match="a kind that may not be used"):
        bitset.find_all(broken, settings, Budget(), SimpleNamespace(only_counted=False))
    with pytest.raises(InternalError, match="a kind that may not be used"):
        bitset.find_one(broken, settings, Budget())
