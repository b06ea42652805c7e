"""Boxes that already lie on a sheet, however many cells they have."""

import json
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest
from file_samples import on_grid, refusal, toml
from running import assert_refused, run

import packsat
from packsat.models.shape import Box, first_overlap, shape_of
from packsat.puzzles import dumps, load, loads

pytestmark = pytest.mark.usefixtures("in_scratch")

SHEET = "box = [2440, 1220]\ngaps = true"
SHELVES = '[[pieces]]\nname = "Shelf"\nbox = [700, 450]\ncount = 3\n'


def cut_at(origin, size="[400, 600]"):
    return f'name = "Cut"\nbox = [600, 400]\nat = {{origin = {origin}, size = {size}}}'


def position(size, *boxes):
    pieces = [{"name": name, "origin": origin, "size": sides} for name, origin, sides in boxes]
    Path("start.json").write_text(json.dumps({"size": size, "pieces": pieces}))
    return "start.json"


def test_at_takes_an_origin_and_a_size():
    puzzle = loads(toml(cut_at("[901, 7]"), SHEET) + SHELVES)
    packing = packsat.solve(puzzle).packing
    assert (packing.pieces[0].shape, len(packing.pieces)) == (Box((400, 600, 1), (901, 7, 0)), 4)
    assert loads(dumps(puzzle)) == puzzle
    cut = {"name": "Cut", "box": (600, 400), "at": {"origin": (901, 7), "size": (400, 600)}}
    assert load({"board": {"box": (2440, 1220)}, "pieces": [cut]}).placed == puzzle.placed


@pytest.mark.parametrize("colours", ["", 'colours = "ab"'])
def test_a_box_means_the_same_as_its_cells(colours):
    others = "[[pieces]]\nbox = [2, 1]\ncount = 5\n"
    as_box, as_cells = (
        loads(toml(f"box = [2, 1]\n{colours}\nat = {at}") + others)
        for at in ("{origin = [0, 1], size = [1, 2]}", "[[0, 1], [0, 2]]")
    )
    assert as_box.placed == as_cells.placed
    assert packsat.count(as_box, up_to="none").count == packsat.count(as_cells, up_to="none").count == 4


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (toml(cut_at("[2041, 0]"), SHEET), "not on the board"),
        (toml(cut_at("[0, 0]", "[400, 601]"), SHEET), "not this piece"),
        (toml(cut_at("[0, 0]"), SHEET) + f"[[pieces]]\n{cut_at('[399, 599]')}", "overlaps another"),
        (toml(cut_at("[0, 0, 0]"), SHEET), "mixed dimensions"),
        (toml("box = [1, 1]\nat = {origin = [0, 0]}"), "such as {origin"),
        (
            on_grid("hexagon", "cells = [[0, 0]]\nat = {origin = [0, 0], size = [1, 1]}"),
            "list the board cells",
        ),
    ],
)
def test_refusals(text, words):
    assert words in refusal(loads, text)


def test_a_position_on_a_huge_sheet_is_completed_without_listing_cells(monkeypatch):
    monkeypatch.setattr(Box, "cells", property(lambda box: pytest.fail(f"the cells of {box} were listed")))
    Path("parts.csv").write_text("name,width,height,quantity\nCut,600,400,1\nShelf,700,450,3\n")
    cut = {"name": "Cut", "origin": [1, 1], "size": [600, 400]}
    start = position([2440, 1220], cut.values())
    arguments = ["parts.csv", "--box", "2440x1220", "--gaps", "--from", start, "-f", "json"]
    for command, pieces in ("solve", 4), ("hint", 2):
        found = json.loads(run(command, *arguments).stdout)["pieces"]
        assert (found[0], len(found)) == (cut, pieces)
    Path("sheet.toml").write_text(toml(cut_at("[0, 0]"), SHEET) + SHELVES)
    assert_refused(run("count", "sheet.toml"), "too large")
    assert_refused(run("convert", "sheet.toml", "sheet.xmpuzzle"), "too large")


def test_a_position_must_keep_off_a_placed_box():
    Path("sheet.toml").write_text(toml(cut_at("[0, 0]"), SHEET) + SHELVES)
    start = position([2440, 1220], ("Shelf", [399, 599], [700, 450]))
    assert_refused(run("solve", "sheet.toml", "--from", start), "'Shelf' on a piece that the puzzle places")


def test_a_dead_end_on_a_huge_sheet_names_the_piece_to_take_back():
    puzzle = load(loads("name,width,height\nA,100,100\nB,101,100\nTop,1500,1200"), box="2440x1220", gaps=True)
    file = position([2440, 1220], ("A", [0, 0], [100, 100]), ("B", [1200, 600], [101, 100]))
    (start,) = packsat.read_packings(puzzle, file, partial=True)
    assert packsat.solve(puzzle, start=start).status == "none"
    assert [piece.name for piece in packsat.hint(puzzle, start=start).take_back] == ["B"]


def test_a_hint_as_json_gives_a_huge_box_by_its_corner_and_sides():
    result = run("hint", "-", "--box", "1100x1001", "--gaps", "--json", stdin="1100 1000")
    assert json.loads(result.stdout)["place"] == {"name": "1100x1000", "origin": [0, 0], "size": [1100, 1000]}


def test_overlaps_are_found_as_by_comparing_cells():
    random, cells = Random(1), list(product(range(7), range(5), range(2)))

    def some_shape():
        box = Box((random.randint(1, 3), random.randint(1, 3), 1), random.choice(cells))
        return random.choice([box, shape_of(random.sample(cells, 3))])

    for _ in range(300):
        shapes = [some_shape() for _ in range(4)]
        clashes = [(a, b) for a, b in combinations(range(4), 2) if {*shapes[a].cells} & {*shapes[b].cells}]
        assert first_overlap(shapes) in (clashes or [None])
