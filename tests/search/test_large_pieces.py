"""Large shapes take quicker paths through planning, which must give what the plain ones do."""

from itertools import product
from random import Random

import numpy as np
import pytest

import packsat
from packsat.assembly import blocking
from packsat.encoders.cover import cells
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.tree.tree import Tree
from packsat.models import grids
from packsat.models.board import Board
from packsat.models.lattice import Lattice
from packsat.models.shape import Box, shape_of

LATTICES = [each for each in vars(grids).values() if isinstance(each, Lattice)]


def random_shape(lattice, span, volume, random):
    chosen = random.sample([cell for cell in product(span, repeat=3) if cell in lattice], volume)
    return shape_of(chosen, [random.choice(["", "red", "blue"]) for _ in chosen], lattice)


@pytest.mark.parametrize("lattice", LATTICES, ids=repr)
def test_a_shape_turns_alike_as_arrays_and_cell_by_cell(lattice, monkeypatch):
    shape = random_shape(lattice, range(-4, 7), 60, Random(0))
    as_arrays = [shape.moved(motion) for motion in lattice.motions]
    monkeypatch.setattr("packsat.models.shape._FEW_CELLS", shape.volume)
    assert as_arrays == [shape.moved(motion) for motion in lattice.motions]


@pytest.mark.parametrize("most_in_table", [0, 10**6])
def test_positions_are_those_that_fit_the_cells_and_colours(most_in_table, monkeypatch):
    monkeypatch.setattr(cells, "_MOST_IN_TABLE", most_in_table)
    random = Random(0)
    free = random.sample(list(product(range(-2, 7), repeat=3)), 700)
    board = Board(shape_of(free, ["red" if random.random() < 0.05 else "" for _ in free]), flat=False)
    shape = random_shape(grids.SQUARE, range(3), 20, random)
    placed = [shape.at(anchor) for anchor in product(range(-2, 7), repeat=3)]
    fitting = [each for each in placed if set(free).issuperset(each.cells) and board.accepts_colours_of(each)]
    unit_cells = cells.UnitCells(board, ())
    found = unit_cells.positions(shape)
    covered = (unit_cells.numbering.points + board.shape.origin)[found.cells.reshape(-1, 20)].tolist()
    by_anchor = {
        tuple(at): sorted(map(tuple, each)) for at, each in zip(found.origins.tolist(), covered, strict=True)
    }
    assert by_anchor == {each.anchor: list(each.cells) for each in fitting} != {}


def test_a_node_after_a_forced_gap_has_the_counts_of_a_fresh_one():
    puzzle = packsat.load(pieces="tetrominoes", box=(7, 4), gaps=True)
    tree, random = Tree(lay_out(puzzle, puzzle.board).model), Random(0)
    for _ in range(30):
        node = tree.root
        while branches := tree.branches(node):
            assert node.counts == [tree.placement_count(node, item) for item in node.open_items]
            node = tree.after(node, random.choice(branches))


@pytest.mark.parametrize("axis", range(3))
def test_the_same_pieces_block_each_other_by_cells_and_by_blocks(axis, monkeypatch):
    shapes = [piece.shape for piece in packsat.solve("soma").packing.pieces]
    shapes.append(Box((2, 2, 2), tuple(3 * np.eye(3, dtype=int)[axis])))
    by_cells = blocking.blockers(shapes, axis)
    monkeypatch.setattr(blocking, "_SMALL_BOX", 0)
    assert by_cells == blocking.blockers(shapes, axis)
