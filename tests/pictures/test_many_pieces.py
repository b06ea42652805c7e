"""Pictures of hundreds of pieces have a label on each, and different colours on those that touch."""

from math import dist
from xml.etree.ElementTree import fromstring

import pytest

import packsat
from packsat.decoders.drawing.piece_colours import full_colours


@pytest.fixture(scope="module")
def packing():
    return packsat.solve(packsat.load(pieces="heptominoes", box="9x85", gaps=True)).packing


def test_neighbours_differ_in_colour(packing):
    owners = {cell: at for at, piece in enumerate(packing.pieces) for cell in piece.cells}
    around = packing.puzzle.lattice.neighbours
    pairs = {(at, owners[other]) for cell, at in owners.items() for other in around(cell) if other in owners}
    colours = full_colours(packing)
    assert min(dist(colours[one], colours[other]) for one, other in pairs if one != other) > 50


def test_a_wide_drawing_keeps_every_label(packing):
    texts = {text.text for text in fromstring(packsat.render(packing, "svg")).findall(".//{*}text")}
    assert texts >= {str(number) for number in range(1, 109)}
