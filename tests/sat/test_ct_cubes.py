"""The back ends agree on parts of a puzzle that is too large to count on each."""

from dataclasses import replace
from random import Random

import pytest

import packsat
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.cubes.cube import Cube
from packsat.encoders.cubes.tree import Tree
from packsat.solvers.backend import BACKENDS, Settings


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
        solutions = [
            _solutions(backend.load().search(model, Settings(), True)) for backend in BACKENDS.values()
        ]
        assert all(each == solutions[0] for each in solutions), cube
        total += len(solutions[0])
    assert total >= 10


def _solutions(steps):
    return sorted(sorted(row) for step in steps if step.rows is not None for row in step.rows.tolist())
