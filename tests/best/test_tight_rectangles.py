"""The search along the skyline, the turns of the finders, and strips of a given width."""

from itertools import count
from random import Random

import pytest
from box_samples import holds, pinwheel, rectangles
from random_puzzles import to_toml
from running import assert_refused, run

import packsat
from packsat.encoders.boxes.problem import box_problem
from packsat.models.budget import Budget, GaveUpError
from packsat.search.large_boxes import BoxBoard
from packsat.solvers.skyline.restarts import Skyline


def random_tiling(seed):
    """Rectangles that may or may not tile a small sheet, with copies, ranges and limits on turning."""
    random = Random(seed)
    size = random.choice([(5, 4), (6, 5), (7, 3), (6, 6), (9, 1)])
    pieces, area = [], 0
    while area < size[0] * size[1]:
        box = [random.randint(1, min(side, 4)) for side in size]
        copies = random.choice([1, 1, 2, [0, 1], [0, 2], [1, 3]])
        area += box[0] * box[1] * (copies if isinstance(copies, int) else 1)
        pieces.append({"box": box, "turn": random.choice(["any", "none"]), "count": copies})
    return size, pieces


@pytest.mark.parametrize("scale", [1, 1009])
def test_the_skyline_agrees_with_the_cover_model(scale, tune):
    tune(fewest_skyline_copies=0, fewest_skyline_cells=-1)
    verdicts = []
    for seed in range(120):
        size, pieces = random_tiling(seed)
        small = packsat.loads(to_toml({"board": {"box": size}, "pieces": pieces}))
        expected = packsat.count(small, up_to="none", symmetry=False).count > 0
        scaled = [{**piece, "box": [side * scale for side in piece["box"]]} for piece in pieces]
        puzzle = packsat.loads(to_toml({"board": {"box": [side * scale for side in size]}, "pieces": scaled}))
        result = packsat.solve(puzzle, precheck=False, seed=seed)
        assert result.status == ("found" if expected else "none"), seed
        verdicts.append((result.backend, expected))
    assert min(verdicts.count(("skyline", True)), verdicts.count(("skyline", False))) > 20


def nested_pinwheels():
    outer = pinwheel(997, 811, 331, 709, 257, 601)
    return [
        part for w, h in outer[:4] for part in pinwheel(w, h, w // 3, w * 5 // 7, h // 4, h * 2 // 3)
    ] + outer[4:]


@pytest.mark.parametrize("third_side", [(), (19,)])
def test_a_sheet_with_no_straight_cut(third_side):
    puzzle = rectangles([(*part, *third_side) for part in nested_pinwheels()], box=(997, 811, *third_side))
    result = packsat.solve(puzzle)
    assert (len(result.packing.pieces), result.backend) == (21, "skyline")


def test_the_longest_sides_do_not_overflow():
    parts = pinwheel(10**9, 10**9 - 7, 333_333_331, 700_000_001, 250_000_009, 600_000_011)
    puzzle = rectangles(parts, box=(10**9, 10**9 - 7))
    assert len(Skyline(box_problem(puzzle, puzzle.board), 0).find(1e6, Budget())) == 5


def test_bitset_gets_a_turn_at_an_exact_tiling(tune, monkeypatch):
    def give_up(*_):
        raise GaveUpError

    tune(fewest_skyline_copies=100)
    monkeypatch.setattr(BoxBoard, "by_intervals", give_up)
    result = packsat.solve("moron-32x33")
    assert (result.status, result.backend) == ("found", "bitset")


@pytest.mark.parametrize("backend", ["auto", "cpsat", "bitset"])
@pytest.mark.parametrize("seed", range(12))
def test_strips_agree_with_a_plain_search(seed, backend):
    random = Random(seed)
    width, scale = random.randint(3, 5), 1 if seed % 3 else 2
    sizes = [(random.randint(1, 3), random.randint(1, 3)) for _ in range(random.randint(2, 5))]
    shapes = [[[x, y] for x in range(w) for y in range(h)] for w, h in sizes]
    if seed % 3 == 1:
        shapes[:2] = [[0, 0], [1, 0], [0, 1]], [[0, 0], [1, 0], [2, 0], [1, 1]]
    entries = [{"cells": cells, "turn": random.choice(["any", "none"])} for cells in shapes]
    length = next(length for length in count(1) if holds(entries, (width, length)))
    if scale > 1:
        entries = [
            {"box": [scale * side for side in size], "turn": entry["turn"]}
            for size, entry in zip(sizes, entries, strict=True)
        ]
    puzzle = packsat.loads(to_toml({"board": {"box": [1, 1]}, "pieces": entries}))
    wide = scale * width + scale - 1  # what is left over beside the scaled pieces is of no use
    best = packsat.fit(puzzle, width=wide, backend=backend, time_limit=None if seed % 2 else 1000)
    assert (best.packing.size, best.proved) == ((wide, scale * length), True)


def test_a_strip_with_no_waste_is_found_along_the_skyline():
    best = packsat.fit(rectangles(nested_pinwheels()), width=997)
    assert (best.packing.size, best.proved, best.backend) == ((997, 811), True, "skyline")


def test_the_command_for_strips():
    result = run("fit", "-", "--width", 8, stdin="5 2  3 3  2 3  4 1")
    assert (result.exit_code, "shortest strip is 8x4: proved" in result.stderr) == (0, True)
    assert_refused(run("fit", "-", "--width", 2, stdin="5 2  3 3"), "'3x3' is wider than the strip")
    assert_refused(run("fit", "soma", "--width", 3), "flat")
    stopped = run("fit", "-", "--width", 8, "--time-limit", 0, stdin="5 2  3 3  2 3  4 1")
    assert (stopped.exit_code, "the bound is 4" in stopped.stderr) == (3, True)


@pytest.mark.parametrize(("objective", "value"), [("cells", 168), ("pieces", 42)])
def test_the_bound_is_tried_before_the_way_down_to_it(objective, value, monkeypatch):
    monkeypatch.setattr("packsat.search.optima.descent.Descent.minimise", None)
    pieces = [{"cells": [[0, 0], [1, 0], [2, 0], [x, 1]], "count": "any"} for x in (0, 1)]
    best = packsat.maximize(packsat.loads(to_toml({"board": {"box": [13, 13]}, "pieces": pieces})), objective)
    assert (best.value, best.proved) == (value, True)
