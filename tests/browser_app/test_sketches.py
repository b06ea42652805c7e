"""What the editor and the table are given: sketches, their reviews, and the turns of the hand."""

from dataclasses import replace

import pytest
from pydantic import TypeAdapter

import packsat
from packsat.decoders.play_data import can_be_played, table_data
from packsat.formats.named.puzzles import puzzle_names, puzzle_text
from packsat.formats.sketches import Sketch, mirrored_part, read_sketch, write_sketch
from packsat.models.rules import NamedRule
from packsat.sketches import review

SKETCH = TypeAdapter(Sketch)
EVERYTHING = """# A gift
title = "All keys"
rules = ["touch A B"]  # the hard part

# The tray
[board]
cells = [[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]]
colours = ["red", "blue", "", "", "", ""]
labels = ["", "", "May", "", "", "#1"]
optional = [[2, 1]]
fits = [["red", "blue"]]

[[pieces]]
name = "A"  # of oak
cells = [[0, 0], [1, 0]]
colours = ["red", ""]
turn = "upright"
count = [1, 2]
distinct = true

[[pieces]]
name = "B"
box = [1, 1]
at = [[0, 1]]
"""
SCREW = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 1, 1)]


def through_the_page(text):
    return write_sketch(SKETCH.validate_json(SKETCH.dump_json(read_sketch(text))))


def sketch_of(*pieces, **more):
    parts = [{"name": name, "cells": cells} for name, cells in zip("ABCD", pieces, strict=False)]
    return replace(read_sketch("[board]\nbox = [2, 2, 2]"), pieces=parts, **more)


@pytest.mark.slow
@pytest.mark.parametrize("name", puzzle_names())
def test_a_saved_sketch_is_the_same_puzzle(name):
    assert packsat.dumps(packsat.loads(through_the_page(puzzle_text(name)))) == packsat.dumps(name)


def test_what_the_editor_cannot_show_is_kept():
    saved = through_the_page(EVERYTHING)
    assert packsat.dumps(packsat.loads(saved)) == packsat.dumps(packsat.loads(EVERYTHING))
    assert all(f"# {words}" in saved for words in ("A gift", "the hard part", "The tray", "of oak"))
    assert through_the_page(saved) == saved


@pytest.mark.parametrize("grid", ["square", "hexagon", "triangle"])
def test_a_board_may_be_painted_left_of_its_first_cell_and_no_cell_moves(grid):
    cells = [(-3, -2, 0), (-2, -2, 0), (-1, -2, 0)]
    sketch = Sketch(grid=grid, board={"cells": cells}, pieces=[{"name": "A", "cells": cells, "turn": "none"}])
    puzzle = packsat.loads(write_sketch(sketch))
    assert (list(puzzle.board.cells), packsat.count(puzzle).count) == (cells, 1)


def test_the_boxes_of_a_long_cut_list_are_not_listed_cell_by_cell():
    text = "".join(
        f"[[pieces]]\nbox = [45, {40 + number % 10}]\nname = 'P{number}'\n" for number in range(100)
    )
    assert {"cells" in piece for piece in read_sketch(text).pieces} == {False}


def test_a_small_box_can_be_painted_beside_a_large_one():
    pieces = read_sketch("[[pieces]]\nbox = [400, 300]\n[[pieces]]\nbox = [2, 1]").pieces
    assert ["cells" in piece for piece in pieces] == [False, True]


def test_layers_of_hexagons_are_written_so_that_they_are_read_without_a_notice():
    cells, notices = [(0, 0, 0), (0, 0, 1), (0, 1, 0)], []
    with packsat.notices_to(notices.append):
        sketch = read_sketch(write_sketch(Sketch(grid="hexagon", flat=False, board={"cells": cells})))
    assert (list(sketch.board["cells"]), notices) == (cells, [])


def test_a_review_names_volumes_loose_pieces_copies_and_twins():
    turned, mirrored = [(y, z, x) for x, y, z in SCREW], [(x, y, 1 - z) for x, y, z in SCREW]
    found = review(sketch_of(SCREW, turned, mirrored, [(0, 0, 0), (1, 1, 0)]))
    facts = [(piece.copy_of, piece.mirror_of, piece.is_connected) for piece in found.pieces]
    assert facts == [("", "", True), ("A", "", True), ("", "A", True), ("", "", False)]
    assert (found.board_cells, found.least_cells, found.most_cells, found.fault) == (8, 14, 14, None)


@pytest.mark.parametrize(
    ("grid", "more"),
    [("square", {}), ("hexagon", {}), ("triangle", {}), ("sphere", {}), ("sphere", {"layers": "triangle"})],
)
def test_a_mirrored_piece_is_the_twin_of_the_first(grid, more):
    piece = {"name": "A", "cells": [*SCREW, (2, 1, 0), (3, 1, 0)], **more}
    sketch = sketch_of(grid=grid, board={"cells": SCREW})
    twin = piece | mirrored_part(replace(sketch, pieces=[piece]), 0) | {"name": "B"}
    assert review(replace(sketch, pieces=[piece, twin])).pieces[1].mirror_of == "A"


def test_mirroring_mends_layers_in_the_wrong_order_where_a_piece_may_not_be_turned_over():
    upside_down = {"name": "A", "cells": [(x, y, 1 - z) for x, y, z in SCREW], "turn": "none"}
    assert sorted(mirrored_part(Sketch(flat=False, pieces=[upside_down]), 0)["cells"]) == sorted(SCREW)


def test_an_unfinished_sketch_is_saved_and_its_fault_has_a_place():
    for sketch, part in (
        (sketch_of([]), "board"),
        (sketch_of(SCREW, rules=[NamedRule("touch", ("A", "Z"))]), "rules"),
    ):
        assert review(sketch).fault.part == part
        assert read_sketch(write_sketch(sketch)).rules == sketch.rules


@pytest.mark.parametrize(
    "name",
    ["kanoodle", "soma", "kanoodle-pyramid", "tetrahexes-coin", "hexiamonds-snowflake", "one-sided-9x10"],
)
def test_the_hands_turns_reach_every_way_that_a_piece_may_lie(name):
    puzzle = packsat.load(name)
    assert can_be_played(puzzle)
    for piece, data in zip(puzzle.pieces, table_data(puzzle)["pieces"], strict=True):
        reached = [0]
        for way in reached:
            reached += {turn[way] for turn in data["turns"].values()} - set(reached)
        assert len(reached) == len(piece.orientations(puzzle.flat))
