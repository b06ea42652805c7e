"""Every search on every grid but the square one, against the brute force."""

import json

import pytest
from brute_force import BruteForce
from contract import CONVENTIONS, assert_agrees_with_brute_force, loaded, puzzle_of
from grid_geometry import GEOMETRIES
from pysat.solvers import Solver
from random_puzzles import seeds, solved_puzzle

import packsat
from packsat.decoders.drawing.style import Style
from packsat.decoders.rendering import Renderer
from packsat.listing import Listing
from packsat.models import grids
from packsat.questions import question_of
from packsat.solvers.registry import BACKENDS

GRIDS = [name for name in GEOMETRIES if name != "square"]
every_grid = pytest.mark.parametrize("grid", GRIDS)


def shapes_of(grid, board, *pieces):
    entries = "".join(f"[[pieces]]\n{piece}\n" for piece in pieces)
    return packsat.loads(f'grid = "{grid}"\n[board]\n{board}\n{entries}')


@pytest.mark.parametrize(
    ("lattice", "sorts", "neighbours", "motions"),
    [
        (grids.SQUARE, 1, 6, (48, 24, 8)),
        (grids.HEXAGON, 1, 8, (24, 12, 12)),
        (grids.TRIANGLE, 2, 5, (24, 12, 12)),
        (grids.SPHERE, 1, 12, (48, 24, 8)),
        (grids.SPHERE_ON_TRIANGLES, 1, 12, (48, 24, 6)),
        (grids.RHOMBIC, 24, 4, (48, 24, 8)),
        (grids.TETRA_OCTA, 10, 4, (48, 24, 8)),
    ],
)
def test_what_is_derived(lattice, sorts, neighbours, motions):
    assert len(lattice.sorts) == sorts
    assert {len(lattice.neighbours(cell)) for cell in lattice.sorts} == {neighbours}
    assert (len(lattice.motions), len(lattice.rotations), len(lattice.flat_motions)) == motions


@every_grid
@seeds([1], 12, long=40)
@pytest.mark.parametrize("backend", BACKENDS)
def test_the_contract(backend, grid, seed):
    assert_agrees_with_brute_force(seed, seed % 5 > 0, grid, backend=backend)


@every_grid
@seeds([1], 8, long=16)
@pytest.mark.parametrize("way", [{"frontier_rows": 1e9}, {"bitset_strategy": "sliced", "nodes_per_cube": 2}])
def test_other_ways_to_count(grid, seed, way, tune):
    tune(**way)
    classes = solved_puzzle(seed, seed % 5 > 0, grid)[1].classes
    for up_to in CONVENTIONS:
        assert packsat.count(loaded(seed, seed % 5 > 0, grid), up_to=up_to).count == len(
            set(classes(up_to).values())
        )


@every_grid
@seeds([1], 8, long=16)
def test_the_models_of_a_formula_are_the_packings(grid, seed):
    brute, formula = solved_puzzle(seed, True, grid)[1], packsat.encode(loaded(seed, True, grid))
    found = []
    with Solver(bootstrap_with=formula.cnf.clauses) as solver:
        while solver.solve():
            found.append(brute.read(json.loads(packsat.render(formula.decode(solver.get_model()), "json"))))
            solver.add_clause([-each for each in solver.get_model() if each in formula.projection])
    assert len(found) == len(brute.packings)
    assert set(found) == brute.packings
    assert formula.count(up_to="rotation").count == len(set(brute.classes("rotation").values()))


@every_grid
@seeds([1], 6, long=12)
def test_the_best_partial_packing(grid, seed):
    description = solved_puzzle(seed, False, grid)[0]
    board = {"cells": description["board"]["cells"][1:] or description["board"]["cells"]}
    optional = [{**piece, "count": [0, 1]} for piece in description["pieces"]]
    partial = BruteForce({"board": board | {"gaps": True}, "pieces": optional}, 10**6, grid).packings
    best = packsat.maximize(puzzle_of({**description, "board": board}, grid), threads=1)
    assert (best.value, best.proved) == (max(sum(len(cells) for _, cells in each) for each in partial), True)


@every_grid
@seeds([1], 8, long=16)
@pytest.mark.parametrize("format", ["code", "json"])
def test_saved_packings_read_back(tmp_path, format, grid, seed):
    puzzle = loaded(seed, True, grid)
    packings = list(packsat.packings(puzzle))
    listing = Listing(question_of(puzzle), {}, Renderer(format, Style(), gzip=False))
    lines = [line for batch in listing.pictures() for line in batch]
    assert lines == [packsat.render(packing, format) for packing in packings]
    (tmp_path / "saved").write_text("".join(lines))
    read = packsat.read_packings(puzzle, tmp_path / "saved") if lines else []
    assert [set(packing.pieces) for packing in read] == [set(packing.pieces) for packing in packings]


def test_a_plane_of_balls_has_more_orientations_than_there_are_letters(tmp_path):
    hook = "cells = [[0, 0, 0], [1, 0, 0], [2, 0, 0], [2, 0, 1]]"
    puzzle = shapes_of("sphere", 'shape = "pyramid 4"\ngaps = true', hook)
    assert len(puzzle.pieces[0].orientations(flat=False)) == 48
    codes = [packsat.render(packing, "code") for packing in packsat.packings(puzzle, up_to="none")]
    assert any(code != code.lower() for code in codes)
    (tmp_path / "saved").write_text("".join(codes))
    assert [
        packsat.render(each, "code") for each in packsat.read_packings(puzzle, tmp_path / "saved")
    ] == codes


def test_triangles_cannot_be_shifted_by_one(tmp_path):
    puzzle = shapes_of(
        "triangle", 'shape = "triangle 3"\ngaps = true', 'name = "A"\ncells = [[1, 0], [1, 1]]'
    )
    saved = tmp_path / "saved"
    saved.write_text('{"size": [5, 3], "pieces": [{"name": "A", "cells": [[2, 0], [2, 1]]}]}')
    assert "does not have its shape" in packsat.check(puzzle, saved)[0]
    saved.write_text("1a._._._._._._._")
    with pytest.raises(packsat.InputError, match="sort of cell"):
        packsat.check(puzzle, saved)


@pytest.mark.parametrize(
    ("grid", "board", "piece", "reason"),
    [
        (
            "triangle",
            "triangle 4",
            'picture = "^v"\ncount = 8',
            "dark where a triangle points up, the board has 10",
        ),
        ("hexagon", "triangle 5", 'picture = "# # #"\ncount = 5', "search was exhaustive"),
    ],
)
def test_reasons(grid, board, piece, reason):
    assert reason in packsat.solve(shapes_of(grid, f'shape = "{board}"', piece), backend="bitset").reason


def test_a_checkpoint_belongs_to_one_grid(tmp_path):
    cells = "cells = [[0, 0], [1, 0]]"
    packsat.count(shapes_of("hexagon", cells, cells), checkpoint=tmp_path / "run.db")
    with pytest.raises(packsat.InputError, match="another puzzle"):
        packsat.count(shapes_of("triangle", cells, cells), checkpoint=tmp_path / "run.db")


@pytest.mark.parametrize(
    "call",
    [
        lambda puzzle: packsat.solve(puzzle, buildable=True),
        lambda puzzle: packsat.solve(puzzle, open="top"),
        lambda puzzle: packsat.count(puzzle, buildable=True),
        lambda puzzle: packsat.packings(puzzle, buildable=True),
        lambda puzzle: packsat.estimate(puzzle, buildable=True),
        packsat.fit,
    ],
)
def test_what_is_for_cubes_alone(call):
    with pytest.raises(packsat.InputError, match="for squares and cubes alone, not for hexagons; "):
        call(loaded(1, True, "hexagon"))
