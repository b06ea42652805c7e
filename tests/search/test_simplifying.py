"""Dropping placements that fail at once, and merging cells that have the same placements."""

import numpy as np
import pytest
from contract import assert_agrees_with_brute_force
from random_puzzles import seeds

import packsat
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.tree import simplifying
from packsat.encoders.tree.simplifying import Simplified, simplified_tree
from packsat.encoders.tree.tree import Tree
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError


@pytest.fixture
def always(tune):
    tune(share_left_by_simplifying=1, most_placements_if_small=0)


def whole_and_simplified(puzzle):
    model = lay_out(puzzle, puzzle.board).model
    return model, Simplified.at_root(simplified_tree(Tree(model), Budget()))


def test_dominoes_in_a_row_are_forced_and_each_becomes_one_cell(always):
    puzzle = packsat.loads(
        "[board]\nbox = [8, 1]\noptional = [[7, 0]]\n[[pieces]]\ncells = [[0, 0], [1, 0]]\ncount = 4"
    )
    whole, simplified = whole_and_simplified(puzzle)
    assert [whole.cells_of(each).tolist() for each in simplified.kept] == [[0, 1], [2, 3], [4, 5], [6, 7]]
    assert (simplified.model.cell_count, simplified.model.cells.tolist()) == (4, [0, 1, 2, 3])


def test_a_burr_shrinks_and_keeps_its_count():
    puzzle = packsat.load("six-piece-burr-level-5")
    whole, simplified = whole_and_simplified(puzzle)
    assert len(simplified.model.cells) < len(whole.cells) / 5
    assert packsat.count(puzzle).count == packsat.count(puzzle, precheck=False).count == 15


def test_a_cube_that_chooses_a_dropped_placement_is_empty():
    whole, simplified = whole_and_simplified(packsat.load("six-piece-burr-level-5"))
    dropped = np.setdiff1d(np.arange(whole.placement_count), simplified.kept).tolist()
    assert simplified.assuming(dropped[:1], ()) is None
    assert simplified.assuming((), dropped)[1].tolist() == simplified.kept.tolist()


def test_a_time_limit_is_heeded_between_two_placements_of_one_cell(always, monkeypatch):
    puzzle = packsat.load("soma")
    tree, budget, probed = Tree(lay_out(puzzle, puzzle.board).model), Budget(), []

    def clashes_as_time_runs_out(placement):
        probed.append(placement)
        budget.stop()
        return Tree.clashes(tree, placement)

    monkeypatch.setattr(tree, "clashes", clashes_as_time_runs_out)
    with pytest.raises(TimeLimitError):
        simplified_tree(tree, budget)
    assert len(probed) == 1


@pytest.mark.parametrize("backend", ["cpsat", "pysat"])
@seeds(range(4), 20, long=40)
def test_the_sat_back_ends_agree_with_the_brute_force(always, backend, seed):
    assert_agrees_with_brute_force(seed, True, backend=backend)


@seeds(range(6), 30, long=60)
def test_stopping_half_way_leaves_lopsided_symmetries_and_the_same_counts(always, monkeypatch, seed):
    monkeypatch.setattr(simplifying, "_MOST_BITS_READ", 100_000 * (1 + seed % 6))
    assert_agrees_with_brute_force(seed, seed % 2 == 0, backend="bitset")
