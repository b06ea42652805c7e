"""Designs on seeded boards of every grid, against the brute force, and how a search for one ends."""

import signal
from itertools import product
from random import Random
from threading import Event

import pytest
from brute_force import BruteForce
from building.slide_brute_force import first_split, stuck_parts
from grid_geometry import GEOMETRIES
from random_puzzles import seeds, to_toml

import packsat
from packsat.search.designing.designer import Designer
from packsat.search.designing.population import Candidate, Population

GRIDS = ["square", "hexagon", "triangle", "sphere", "sphere on triangles"]
ENDLESS = {"box": "4x4x4", "parts": 4, "holes": 1, "level": 500}


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    """A slow machine, or the first compile, must not decide a test."""
    monkeypatch.setattr("packsat.designs._DEFAULT_SECONDS", 300)


def touch(grid, one, other):
    return 0 < GEOMETRIES[grid].distance(one, other) <= GEOMETRIES[grid].reach


def is_connected(grid, cells):
    reached = [cells[0]]
    for cell in reached:
        reached += [other for other in cells if other not in reached and touch(grid, cell, other)]
    return len(reached) == len(cells)


def grown_board(random, grid, size, flat):
    space, cells = list(product(range(5), range(4), range(1 if flat else 3))), [(2, 1, 0)]
    while len(cells) < size:
        # A cell is listed once for each neighbour that it has on the board, which keeps the board compact.
        cells.append(
            random.choice([it for it in space for cell in cells if it not in cells and touch(grid, it, cell)])
        )
    return [cell[:2] if flat else cell for cell in cells]


def brute_force_count(puzzle, grid="square"):
    board = {"cells": [cell[: 2 if puzzle.flat else 3] for cell in puzzle.board.cells]}
    pieces = [{"name": piece.name, "cells": piece.cells} for piece in puzzle.pieces]
    board["gaps"] = len(puzzle.board.cells) - sum(len(piece["cells"]) for piece in pieces)
    return len(set(BruteForce({"board": board, "pieces": pieces}, 10**6, grid).classes("mirror").values()))


def brute_force_level(packing):
    bodies = tuple(frozenset(piece.cells) for piece in packing.pieces)
    assert stuck_parts(bodies, list(range(len(bodies)))) == []
    return first_split(bodies)[0]


@seeds(range(5), 40)
def test_random_boards_of_each_grid(seed, in_scratch):
    random, grid = Random(seed), GRIDS[seed % len(GRIDS)]
    flat, parts, holes = "sphere" not in grid and seed % 2, random.randint(2, 3), random.choice([0, 0, 1])
    cells = grown_board(random, grid, random.randint(13, 16), flat)
    token = {"name": "A", "cells": cells}
    (in_scratch / "board.toml").write_text(to_toml({"board": {"cells": cells}, "pieces": [token]}, grid))
    design = packsat.design(board="board.toml", parts=parts, holes=holes, seed=seed)
    pieces = [piece.cells for piece in design.packing.pieces]
    assert (design.reached, len(pieces), sum(map(len, pieces))) == (True, parts, len(cells) - holes)
    assert all(is_connected(grid, each) for each in pieces)
    assert brute_force_count(design.puzzle, grid) == 1
    assert packsat.loads(packsat.dumps(design.puzzle)) == design.puzzle
    assert design.level == (brute_force_level(design.packing) if grid == "square" and not flat else None)


@seeds([0], 6)
def test_levels(seed):
    box, level = [("3x3x3", 2), ("4x3x3", 3)][seed % 2]
    design = packsat.design(box=box, parts=3, holes=1 + seed % 2, level=level, seed=seed)
    assert design.reached
    assert design.level == brute_force_level(design.packing) >= level
    assert brute_force_count(design.puzzle) == 1


@pytest.mark.parametrize("grid", ["rhombic", "tetra-octa"])
def test_the_grids_of_burrtools(grid, request):
    design = packsat.design(board=request.path.parents[1] / "released/puzzles" / f"{grid}.xmpuzzle", parts=2)
    assert (design.puzzle.grid, brute_force_count(design.puzzle, grid)) == (grid, 1)


@pytest.mark.parametrize(
    "request_",
    [
        {"box": "4x4x4", "parts": 4, "holes": 2, "level": 5},
        {"board": "hexagon 2", "grid": "triangle", "parts": 3, "holes": 1},
        pytest.param({"box": "6x5x4", "parts": 6, "holes": 1, "level": 12}, marks=pytest.mark.slow),
    ],
)
def test_the_kernels_agree_with_the_ordinary_search(request_, monkeypatch):
    confirm, offer, claimed, confirmed = Designer._confirmed, Population._candidate, [], []
    monkeypatch.setattr(Population, "_candidate", lambda *it: claimed.append(offer(*it)) or claimed[-1])
    monkeypatch.setattr(Designer, "_confirmed", lambda *it: confirmed.append(confirm(*it)) or confirmed[-1])
    assert packsat.design(**request_).reached
    assert [each.level for each in claimed if each] == [(each.level or [1])[0] for each in confirmed]


def test_what_the_kernels_claim_is_not_trusted(monkeypatch):
    cells = list(product(range(3), repeat=3))
    locked = [{(1, 1, 1): 0, (0, 0, 0): 1, (0, 0, 1): 1}.get(cell, 2) for cell in cells]
    with_rivals = [{(0, 0, 0): 0, (1, 0, 0): 1, (1, 1, 0): 1}.get(cell, 2) for cell in cells]
    layers = [z for _, _, z in cells]

    def candidates(_):
        yield from (Candidate(owners, 9) for owners in (locked, with_rivals, layers))

    monkeypatch.setattr(Population, "candidates", candidates)
    design = packsat.design(box="3x3x3", parts=3)
    assert (design.level, [len(piece.cells) for piece in design.puzzle.pieces]) == (1, [9, 9, 9])


def test_by_default_the_pieces_differ_and_are_of_about_one_size():
    puzzle = packsat.design(box="3x3x3", parts=6).puzzle
    assert ({len(piece.cells) for piece in puzzle.pieces}, len(puzzle.kinds)) == ({4, 5}, 6)


def test_holes_are_hidden_and_sizes_are_kept():
    design = packsat.design(box=(5, 5), parts=4, holes=1, sizes=6)
    (hole,) = set(design.puzzle.board.cells).difference(*(piece.cells for piece in design.packing.pieces))
    assert [len(piece.cells) for piece in design.puzzle.pieces] == [6] * 4
    assert {*hole[:2]} <= {1, 2, 3}


@pytest.mark.slow
def test_copies_are_a_last_resort_and_are_mentioned(caplog):
    puzzle = packsat.design(box="4x4", parts=4, sizes=(4, 4)).puzzle
    assert (len(puzzle.kinds) < 4, brute_force_count(puzzle), "alike" in caplog.text) == (True, 1, True)


def test_a_board_in_two_regions(in_scratch):
    (in_scratch / "board.txt").write_text("####.###\n###..###\n##...#..\n")
    design = packsat.design(board="board.txt", parts=3)
    assert all(is_connected("square", piece.cells) for piece in design.packing.pieces)
    assert brute_force_count(design.puzzle) == 1


def test_a_seed_gives_one_design_on_any_number_of_threads():
    one, three, other = (
        packsat.design(**ENDLESS | {"level": 4}, seed=seed, threads=threads).puzzle
        for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert one == three != other


@pytest.mark.parametrize("level", [500, "max"])
def test_cancelling_keeps_the_best_that_was_shown(level):
    cancel, shown = Event(), []

    def progress(update):
        shown.append(update.best.level or 0)
        if shown[-1] > 1:
            cancel.set()

    design = packsat.design(**ENDLESS | {"level": level}, progress=progress, cancel=cancel)
    assert (design.reached, design.level, shown) == (False, shown[-1], sorted(shown))
    assert "cancelled" in design.reason
    assert packsat.check(design.puzzle, design.packing) == []


def test_ctrl_c_carries_the_best():
    with pytest.raises(KeyboardInterrupt) as interrupt:
        packsat.design(**ENDLESS, progress=lambda update: update.best and signal.raise_signal(signal.SIGINT))
    assert (interrupt.value.best.reached, int(packsat.count(interrupt.value.best.puzzle))) == (False, 1)


def test_no_time_is_not_a_no():
    design = packsat.design(**ENDLESS, time_limit=0)
    assert (bool(design), design.puzzle, design.level, design.reached) == (False, None, None, False)
    assert "time limit" in design.reason


@pytest.mark.parametrize(
    ("wrong", "word"),
    [({"rules": ["border"]}, "rules"), ({"level": "high"}, "level"), ({"sizes": (1, 2, 3)}, "sizes")],
)
def test_wrong_arguments_are_named(wrong, word):
    with pytest.raises(packsat.InputError, match=word):
        packsat.design(**ENDLESS | wrong)
