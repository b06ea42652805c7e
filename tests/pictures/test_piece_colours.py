"""A piece has the same colour in every picture of its puzzle, and copies that touch differ."""

import json
import re
from dataclasses import replace
from itertools import combinations, product
from math import dist
from random import Random

import pytest
from grid_samples import sample
from picture_samples import random_packing

import packsat
from packsat.decoders.drawing.colours import hex_code, palette_colour
from packsat.decoders.drawing.piece_colours import full_colours
from packsat.models.board import Board
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box

SPELLINGS = {
    "svg": hex_code,
    "sheets": hex_code,
    "html": lambda colour: json.dumps(colour, separators=(",", ":")),
    "vrml": lambda colour: " ".join(f"{part / 255:.3f}" for part in colour),
    "iso": lambda colour: "48;2;{};{};{}m".format(*colour),
    "steps": lambda colour: "48;2;{};{};{}m".format(*colour),
}


@pytest.mark.parametrize("format", SPELLINGS)
def test_a_piece_keeps_its_colour_when_it_is_the_only_one(format):
    packing = random_packing(1, (3, 2, 2), most_cells=3)
    own, first = (SPELLINGS[format](palette_colour(index)) for index in (2, 0))
    hint = packsat.render(replace(packing, pieces=packing.pieces[2:3], is_hint=True), format, colour=True)
    assert own in hint
    assert first not in hint
    assert own in packsat.render(packing, format, colour=True)


@pytest.mark.parametrize("format", ["svg", "html", "vrml", "iso"])
def test_show_gives_copies_one_colour_and_the_next_piece_that_of_a_packing(format):
    puzzle = packsat.loads("2 1\n2 1\n3 1\n")
    last = Packing(puzzle, Board(Box((3, 1, 1)), True), (PlacedPiece("3x1", Box((3, 1, 1))),))
    shown = packsat.render(puzzle, format, colour=True)
    found = {palette_colour(at) for at in range(4) if SPELLINGS[format](palette_colour(at)) in shown}
    assert found == {palette_colour(0), *full_colours(last)}


@pytest.mark.parametrize("format", ["grid", "steps"])
def test_a_terminal_shows_the_same_colour_on_the_other_grids(format):
    def colours_of_c(packing):
        return set(re.findall(r"(\d+)mC", packsat.render(packing, format, colour=True)))

    packing = sample("hexagons")
    assert colours_of_c(replace(packing, pieces=packing.pieces[2:3])) == colours_of_c(packing) != set()


def bricks(unit):
    """Three layers of bricks, each row shifted by half a brick against its neighbours."""
    size = (2 * unit, unit, unit)
    places = product(range(4), range(4), range(3))
    boxes = [Box(size, ((2 * x + (y + z) % 2) * unit, y * unit, z * unit)) for x, y, z in places]
    board = Board(Box((9 * unit, 4 * unit, 3 * unit)), False, gaps=True)
    puzzle = Puzzle((Piece(Box(size), "brick", len(boxes), len(boxes)),), board)
    return Packing(puzzle, board, tuple(PlacedPiece("brick", box) for box in boxes))


def test_copies_that_touch_differ_whatever_their_size_and_order():
    packing = bricks(1)
    colours = dict(zip(packing.pieces, full_colours(packing), strict=True))
    for one, other in combinations(packing.pieces, 2):
        if any(dist(a, b) == 1 for a, b in product(one.cells, other.cells)):
            assert dist(colours[one], colours[other]) > 25
    assert full_colours(bricks(10**6)) == list(colours.values())
    shuffled = Random(0).sample(packing.pieces, len(packing.pieces))
    assert full_colours(replace(packing, pieces=tuple(shuffled))) == [colours[piece] for piece in shuffled]
