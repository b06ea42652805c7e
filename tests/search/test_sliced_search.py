"""The bit-sliced search: against the brute force on small puzzles, and against the plain search on larger."""

import hashlib
import os
import platform
import subprocess
import sys
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from contract import assert_agrees_with_brute_force
from random_puzzles import seeds
from running import run_program

import packsat
from packsat.encoders.cover.layout import lay_out
from packsat.questions import question_of, search_for
from packsat.search.plan import plans_of
from packsat.solvers.bitset.sliced.neighbours import Neighbours

WAYS = [
    {},
    {"most_items_for_rough": 0, "words_per_call": 0},
    {"crowd": 2, "nodes_per_cube": 2},
    {"crowd": 1, "share_left_by_simplifying": 1, "most_placements_if_small": 0},
]
# Numba's settings for each width of vector. The widest is whatever this processor has.
WIDTHS = {"widest": {}, "128 bits": {"NUMBA_CPU_NAME": "generic"}}
if platform.machine().lower() in ("x86_64", "amd64"):
    WIDTHS["256 bits"] = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}


def codes(puzzle, **options):
    return [packsat.render(packing, "code") for packing in packsat.packings(puzzle, **options)]


@seeds(range(28), 84, long=160)
def test_contract(seed, tune):
    tune(bitset_strategy="sliced", frontier_rows=0, **WAYS[seed % len(WAYS)])
    assert_agrees_with_brute_force(seed, seed % 7 != 6, backend="bitset")


def puzzle_with_ranges(seed):
    """Tetrominoes with copies and ranges on a narrow board with a few gaps. Its tree fills whole blocks."""
    random = Random(seed)
    base = packsat.load(pieces="tetrominoes", box=(random.randint(7, 9), 3), gaps=random.randint(1, 3))
    leasts = [random.choice([0, 0, 1, 1, 2]) for _ in base.pieces]
    pieces = [
        replace(p, least=n, most=n + random.randint(0, 3) or 1)
        for p, n in zip(base.pieces, leasts, strict=True)
    ]
    return replace(base, pieces=tuple(pieces))


@seeds(range(3), 30)
def test_copies_ranges_and_gaps(seed, tune):
    puzzle, counts = puzzle_with_ranges(seed), []
    for strategy in "scarcest", "sliced":
        tune(bitset_strategy=strategy, frontier_rows=0)
        counts.append([packsat.count(puzzle, up_to=up_to).count for up_to in ("none", "mirror")])
    assert counts[0] == counts[1]


@pytest.mark.parametrize("length", [59, 60, 61, 62, 63, 64, 65, 125, 126, 127, 128, 129])
def test_cells_and_counters_around_the_word_sizes(length, tune):
    """Five bars of one kind and a longer one lie in a row in any order."""
    tune(bitset_strategy="sliced", frontier_rows=0)
    pieces = f"[[pieces]]\nbox = [7, 1]\ncount = 5\n[[pieces]]\nbox = [{length - 36}, 1]\nname = 'long'"
    puzzle = packsat.loads(f"[board]\nbox = [{length}, 1]\ngaps = true\n{pieces}")
    assert len(set(codes(puzzle, up_to="none"))) == packsat.count(puzzle, up_to="none").count == 7 * 6


def test_a_list_is_the_plain_one_in_another_order_on_any_number_of_threads(tune):
    """Its 18 pieces need two words of items and three trails."""
    tune(bitset_strategy="scarcest")
    plain = codes("one-sided-3x30")
    tune(bitset_strategy="sliced")
    listed = codes("one-sided-3x30", threads=1)
    assert (len(listed), sorted(listed)) == (46, sorted(plain))
    assert codes("one-sided-3x30", threads=2) == listed


def test_a_list_keeps_the_order_of_the_first_release():
    listed = "".join(codes("pentominoes-3x4x5"))
    assert hashlib.sha256(listed.encode()).hexdigest()[:16] == "f74ecd3df4a4a309"


@pytest.mark.parametrize(
    "cells", ["[[0, 0]]", "[[0, 0], [1, 0]]", "[[0, 0], [1, 0], [0, 2], [1, 2]]"], ids=["one", "two", "apart"]
)
def test_a_pocket_of_two_cells_is_no_dead_end_if_some_piece_can_fill_it(cells, tune):
    pieces = f"[[pieces]]\nset = 'tetrominoes'\ncount = 'any'\n[[pieces]]\ncells = {cells}\ncount = 'any'"
    puzzle, counts = packsat.loads(f"[board]\nbox = [4, 4]\n{pieces}"), []
    for strategy in "scarcest", "sliced":
        tune(bitset_strategy=strategy, frontier_rows=0)
        counts.append(packsat.count(puzzle, up_to="none", symmetry=False).count)
    assert counts[0] == counts[1]


@pytest.mark.parametrize("copies", ["1", "2", "[1, 2]", "[2, 3]"])
def test_a_needed_piece_without_room_ends_the_branch(copies, tune):
    """The bars could fill the board in very many ways that leave no room for the large pieces."""
    bars = "".join(f"[[pieces]]\nbox = [{length}, 1]\ncount = 'any'\n" for length in (2, 3))
    puzzle = packsat.loads(f"[board]\nbox = [5, 6]\n{bars}[[pieces]]\nbox = [3, 4]\ncount = {copies}")
    results = []
    for strategy in "scarcest", "sliced":
        tune(bitset_strategy=strategy, frontier_rows=0, share_left_by_simplifying=0)
        results.append(packsat.count(puzzle, up_to="none", symmetry=False))
    plain, sliced = results
    assert sliced.count == plain.count > 0
    assert sliced.stats["nodes"] < 2 * plain.stats["nodes"]


def test_a_tiling_that_suits_the_frontier_is_not_enumerated():
    puzzle = packsat.loads("[board]\nbox = [7, 12]\n[[pieces]]\ncells = [[0, 0], [1, 0], [0, 1]]\ncount = 28")
    stats = packsat.count(puzzle).stats
    assert "states" in stats
    assert "nodes" not in stats


def test_the_seed_changes_the_order(tune):
    tune(bitset_strategy="sliced")
    first, second = codes("soma", seed=1), codes("soma", seed=2)
    assert first != second
    assert sorted(first) == sorted(second)


def test_a_list_without_end_starts_soon(tune):
    tune(bitset_strategy="sliced")
    with packsat.packings("one-sided-9x10", cubes=False) as packings:
        assert len(next(packings).pieces) == 18
        assert packings.stats["nodes"] < 10**8


@pytest.mark.parametrize(
    ("name", "strategy"),
    [
        ("ct", "sliced"),
        ("one-sided-9x10", "sliced"),
        ("soma", "scarcest"),
        ("y-pentacubes-5x5x5", "scarcest"),
    ],
)
def test_it_is_chosen_where_it_wins(name, strategy):
    (plan,) = plans_of(search_for(question_of(packsat.load(name)), "count", {}), "count")
    assert plan.forecast.strategy == strategy


def test_it_is_not_chosen_where_spare_pieces_crowd_out_needed_ones():
    spares = "[[pieces]]\nset = 'pentominoes'\ncount = [0, 1]\n[[pieces]]\nbox = [2, 1]\ncount = 'any'"
    puzzle = packsat.loads(f"[board]\nbox = [6, 7]\n{spares}\n[[pieces]]\nbox = [3, 4]\ncount = 2")
    (plan,) = plans_of(search_for(question_of(puzzle), "count", {}), "count")
    assert plan.forecast.strategy == "scarcest"


def test_the_neighbours_of_an_inner_cell_are_found_without_geometry():
    puzzle = packsat.load("pentominoes-6x10")
    layout = lay_out(puzzle, puzzle.board)
    points = layout.numbering.points
    centre = points.tolist().index([side // 2 for side in puzzle.board.shape.size])
    assert np.abs(points[Neighbours(layout.model).near[centre]] - points[centre]).sum(axis=1).tolist() == [
        1,
        1,
        1,
        1,
    ]


@pytest.mark.slow
def test_every_width_of_vector_keeps_the_contract_and_gives_the_same_list():
    lists = set()
    for settings in WIDTHS.values():
        environment = {**os.environ, **settings}
        if settings:
            tests = [sys.executable, "-m", "pytest", "-q", __file__]
            run = subprocess.run(tests, env=environment, capture_output=True, text=True)
            assert run.returncode == 0, run.stdout
        lists.add(run_program("solve", "pentominoes-3x4x5", "--all", "-f", "code", env=environment).stdout)
    assert [len(each.splitlines()) for each in lists] == [3940]
