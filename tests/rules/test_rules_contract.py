"""The contract, with random rules mixed into the random puzzles."""

from collections import Counter
from dataclasses import replace

import pytest
from contract import assert_keeps_rules_as_the_brute_force, loaded_with_rules, puzzle_of
from grid_geometry import GEOMETRIES
from random_puzzles import seeds
from random_rules import ruled_puzzle

import packsat
from packsat.models import grids
from packsat.models.checks.verifier_grids import GRIDS
from packsat.solvers.registry import BACKENDS

MIXES = range(48)
OTHER_GRIDS = [name for name in GEOMETRIES if name != "square"]


@pytest.mark.parametrize("backend", BACKENDS)
@seeds([1, 2, 3, 4, 7], len(MIXES))
def test_squares_and_cubes(backend, seed):
    assert_keeps_rules_as_the_brute_force(seed, backend=backend)


@pytest.mark.parametrize("grid", OTHER_GRIDS)
@seeds([1], 9, long=18)
def test_other_grids(grid, seed):
    assert_keeps_rules_as_the_brute_force(seed, grid, backend=list(BACKENDS)[(seed + 1) % 3])


@pytest.mark.parametrize("backend", BACKENDS)
@seeds([1], 8, long=16)
def test_tiny_cubes_and_looking_ahead(backend, seed, tune, monkeypatch):
    tune(nodes_per_cube=4, seconds_worth_looking_ahead=0, small_cube_size=[1, 8, 1000][seed % 3])
    tune(most_placements_if_small=0, share_left_by_simplifying=1, bitset_strategy=[None, "sliced"][seed % 2])
    monkeypatch.setitem(BACKENDS, backend, replace(BACKENDS[backend], holds_gil=False))
    assert_keeps_rules_as_the_brute_force(seed, backend=backend, threads=2, seed=seed % 2)


@pytest.mark.parametrize("grid", GEOMETRIES)
@seeds([2], 9, long=16)
def test_the_verifier_sorts_all_packings_as_the_brute_force_does(grid, seed):
    description, _, brute = ruled_puzzle(seed, grid)
    ruled = loaded_with_rules(seed, grid)
    packings = list(packsat.packings(puzzle_of(description, grid), up_to="none"))
    faults = [packsat.check(ruled, packing) for packing in packings]
    assert sum(not each for each in faults) == len(brute.packings)
    assert all("it breaks the rule" in str(each) for each in faults if each)


@pytest.mark.parametrize(
    "name", ["SQUARE", "HEXAGON", "TRIANGLE", "SPHERE", "SPHERE_ON_TRIANGLES", "RHOMBIC", "TETRA_OCTA"]
)
def test_the_verifier_finds_the_same_neighbours(name):
    lattice = getattr(grids, name)
    for cell in (other for sort in lattice.sorts for other in lattice.neighbours(sort)):
        assert sorted(GRIDS[lattice.name, lattice.layers].neighbours(cell)) == sorted(
            lattice.neighbours(cell)
        )


@pytest.mark.slow
def test_the_random_rules_reach_the_hard_cases():
    def name_of(rule):
        return rule.split()[0] if isinstance(rule, str) else rule.func.__name__

    def splits_a_class(brute):
        whole = brute.plain.classes("mirror")
        return any(same != whole[packing] for packing, same in brute.classes("mirror").items())

    cases = [ruled_puzzle(seed)[1:] for seed in MIXES]
    sifting = [rules for rules, brute in cases if 0 < len(brute.packings) < len(brute.plain.packings)]
    assert len(Counter(name_of(rule) for rules in sifting for rule in rules)) == 10
    # Only a mirror twin's name lets a built-in rule tell a packing from its image.
    assert sum(splits_a_class(b) for rules, b in cases if all(isinstance(it, str) for it in rules)) >= 2
    assert any(brute.plain.packings and not brute.packings for _, brute in cases)
