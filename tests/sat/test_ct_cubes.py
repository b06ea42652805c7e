"""The back ends agree on parts of a puzzle that is too large to count on each."""

from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest

import packsat
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.tree.tree import Cube, Tree
from packsat.models.budget import Budget
from packsat.solvers.backend import Settings
from packsat.solvers.registry import BACKENDS


@pytest.mark.slow
def test_random_small_cubes_have_the_same_solutions():
    puzzle = packsat.load("ct")
    tree, random = Tree(lay_out(puzzle, puzzle.board).model), Random(0)
    total = 0
    for _ in range(100):
        cube = Cube()
        while (node := tree.node_of(cube)).live.bit_count() > 600 and tree.branches(node):
            cube = replace(cube, chosen=(*cube.chosen, random.choice(tree.branches(node))))
        model = tree.model.assuming(cube.chosen)[0]
        solutions = [_solutions(backend, model) for backend in BACKENDS.values()]
        assert all(each == solutions[0] for each in solutions), cube
        total += len(solutions[0])
    assert total >= 10


def _solutions(backend, model):
    found = []
    solutions = SimpleNamespace(
        only_counted=False,
        add=found.append,
        add_many=lambda _, rows: found.extend([] if rows is None else rows.tolist()),
    )
    backend.load().find_all(model, Settings(), Budget(), solutions)
    return sorted(sorted(each for each in row if each < model.placement_count) for row in found)
