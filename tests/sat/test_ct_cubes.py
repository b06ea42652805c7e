"""The back ends agree on parts of a puzzle that is too large to count on each."""

from dataclasses import replace
from random import Random

import pytest

import packsat
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.cubes.tree import Cube, Tree
from packsat.encoders.symmetry.classes import Classes
from packsat.models.budget import Budget
from packsat.search.running.job import Job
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
    reports = []
    job = Job("list", model, Classes(model, [], "none"), backend, Settings())
    job.perform(Cube(), Budget(), reports.append)
    return sorted(sorted(row) for each in reports if each.rows is not None for row in each.rows.tolist())
