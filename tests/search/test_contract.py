"""Every back end in the registry against the brute force, under all three conventions."""

from dataclasses import replace

import pytest
from contract import assert_agrees_with_brute_force
from random_puzzles import seeds, solved_puzzle

from packsat.solvers.registry import BACKENDS

MIXES = range(66)  # the last has no packing

every_backend = pytest.mark.parametrize("backend", BACKENDS)


@every_backend
@seeds(range(8), 24)
def test_fixed_pieces(backend, seed):
    assert_agrees_with_brute_force(seed, False, backend=backend)


@every_backend
@seeds([*MIXES[:16], MIXES[-1]], len(MIXES))
def test_mixes_of_features(backend, seed):
    assert_agrees_with_brute_force(seed, True, backend=backend)


@every_backend
@seeds(range(5), 12)
def test_cut_into_tiny_cubes(backend, seed, tune, monkeypatch):
    tune(nodes_per_cube=2)
    monkeypatch.setitem(
        BACKENDS, backend, replace(BACKENDS[backend], holds_gil=False)
    )  # threads start faster
    assert_agrees_with_brute_force(seed, seed % 4 > 0, backend=backend, threads=3, seed=seed)


@pytest.mark.parametrize("backend", [name for name, each in BACKENDS.items() if each.small_cube_encoding])
@seeds(range(6), 33, long=66)
def test_looking_ahead_in_tiny_cubes(backend, seed, tune):
    """The other tests here are too small to look ahead."""
    tune(seconds_worth_looking_ahead=0, small_cube_size=[1, 8, 1000][seed % 3])
    assert_agrees_with_brute_force(seed, seed % 10 < 9, backend=backend, seed=seed % 2)


@every_backend
@seeds([], 30, long=60)
def test_many_more(backend, seed):
    assert_agrees_with_brute_force(1000 + seed, seed % 5 > 0, backend=backend)


@pytest.mark.slow
def test_the_random_puzzles_reach_the_hard_cases():
    brutes = [solved_puzzle(seed, True)[1] for seed in MIXES]
    class_sizes = [{len(same) for same in brute.classes("mirror").values()} for brute in brutes]
    assert sum(len(sizes) > 1 for sizes in class_sizes) >= 15  # symmetric packings, or twins in ranges
    assert any(not brute.packings for brute in brutes)
    assert any(a < b for brute in brutes for a in brute.packings for b in brute.packings)
