"""`maximize` and `fit` against brute force, and what they say when they are stopped."""

from contextlib import suppress
from itertools import count, product
from math import prod
from random import Random

import pytest
from box_samples import holds, quick_seeds, rectangles, sawn, small_box_puzzle
from brute_force import BruteForce, TooManyError
from random_puzzles import solved_puzzle, to_toml

import packsat
from packsat.models.checks.verifier import Verifier


def relaxed(description):
    def optional(piece):
        copies = piece.get("count", 1)
        most = copies[1] if isinstance(copies, list) else copies
        return piece if "at" in piece or copies == "any" else {**piece, "count": [0, most]}

    return {
        "board": {**description["board"], "gaps": True},
        "pieces": list(map(optional, description["pieces"])),
    }


def hard_puzzle(seed):
    """A random puzzle with a cell knocked out, so that its best packing is seldom a complete one."""
    description, _ = solved_puzzle(seed, seed % 4 > 0)
    board = dict(description["board"])
    spoken_for = [*board.get("optional", []), *(c for p in description["pieces"] for c in p.get("at", []))]
    free = [at for at, cell in enumerate(board["cells"]) if cell not in spoken_for]
    if len(free) > 1:
        gone = Random(seed).choice(free)
        for key in {"cells", "colours"} & board.keys():
            board[key] = board[key][:gone] + board[key][gone + 1 :]
    return {**description, "board": board}


def assert_maxima_agree(seeds):
    compared = 0
    for seed in seeds:
        description = hard_puzzle(seed)
        with suppress(TooManyError):
            partial = BruteForce(relaxed(description), most_nodes=5000).packings
            placed = [piece["at"] for piece in description["pieces"] if "at" in piece]
            expected = {
                "pieces": len(placed) + max(map(len, partial)),
                "cells": sum(map(len, placed))
                + max(sum(len(cells) for _, cells in each) for each in partial),
            }
            puzzle = packsat.loads(to_toml(description))
            for objective, value in expected.items():
                best = packsat.maximize(puzzle, objective, threads=1, backend=["auto", "cpsat"][seed % 2])
                assert (best.value, best.bound, best.proved) == (value, value, True), to_toml(description)
                assert Verifier(puzzle).first_fault(best.packing, partial=True) is None
            compared += 1
    assert compared >= len(seeds) // 2


def assert_encodings_agree(seeds):
    for seed, objective in product(seeds, ["cells", "pieces"]):
        puzzle = small_box_puzzle(seed)
        expected = packsat.maximize(puzzle, objective, threads=1, backend="cpsat").value
        best = packsat.maximize(puzzle, objective, threads=1, encoding="intervals")
        assert (best.value, best.proved) == (expected, True), seed
        if not puzzle.placed:
            scaled = packsat.maximize(small_box_puzzle(seed, scale=1000), objective, threads=1)
            assert scaled.value == expected * (1000 ** len(puzzle.board.size) if objective == "cells" else 1)


def assert_fit_agrees(seed):
    random = Random(seed)
    axes, boxes = random.choice([2, 2, 3]), seed % 2
    entries = []
    for _ in range(random.randint(2, 5 - axes // 3)):
        cells = list(product(*(range(random.randint(1, 5 - axes)) for _ in range(axes))))
        cells = cells if boxes else random.sample(cells, (len(cells) + 1) // 2)
        entries.append({"cells": cells, "turn": random.choice(["any", "any", "upright", "none"])})
    smallest = next(
        volume
        for volume in count(sum(len(entry["cells"]) for entry in entries))
        for size in product(range(1, volume + 1), repeat=axes)
        if prod(size) == volume and holds(entries, size)
    )
    puzzle = packsat.loads(to_toml({"board": {"box": [1] * axes}, "pieces": entries}))
    for options in [{}, {"backend": "pysat"}, *[{"encoding": "intervals"}] * boxes]:
        best = packsat.fit(puzzle, threads=1, **options)
        assert (best.value, prod(best.packing.size), best.proved) == (smallest, smallest, True), options
        assert packsat.check(packsat.load(puzzle, box=best.packing.size, gaps=True), best.packing) == []


def test_maxima_agree_with_brute_force():
    assert_maxima_agree(quick_seeds(0, 40))


@pytest.mark.slow
def test_maxima_agree_between_encodings():
    assert_encodings_agree(range(30))


@pytest.mark.parametrize("seed", range(30))
def test_fit_agrees_with_brute_force(seed):
    assert_fit_agrees(seed)


@pytest.mark.long
def test_many_more_optima():
    assert_maxima_agree(quick_seeds(200, 280))
    assert_encodings_agree(range(200, 300))
    for seed in range(200, 280):
        assert_fit_agrees(seed)


def test_the_bound_needs_more_than_volumes():
    best = packsat.maximize("mutilated-chessboard", threads=1)
    assert (best.value, best.proved) == (60, True)


@pytest.mark.parametrize(("squares", "area"), [(5, 60), (8, 210), (11, 513)])
def test_consecutive_squares(squares, area):
    best = packsat.fit(rectangles([(side, side) for side in range(1, squares + 1)]), threads=1)
    assert (best.value, best.proved) == (area, True)


@pytest.mark.slow
def test_the_squares_up_to_20():
    best = packsat.fit(rectangles([(side, side) for side in range(1, 21)]), threads=1)
    assert (best.packing.size, best.proved) == ((34, 85), True)


def test_long_sides_are_fitted_without_cells():
    assert packsat.fit(rectangles([(1000, 1000), (999, 999)])).packing.size == (1000, 1999)
    assert packsat.fit(rectangles(sawn((3001, 2003, 1009), 12, 1))).packing.size == (1009, 2003, 3001)


def test_the_smallest_box_does_not_depend_on_the_seed():
    sizes = [
        (650, 2431),
        (358, 1144),
        (582, 2129),
        (1941, 2034),
        (2768, 1654),
        (959, 484),
        (2098, 216),
        (1696, 1872),
    ]
    areas = {packsat.fit(rectangles(sizes), threads=1, seed=seed).value for seed in range(3)}
    assert areas == {2304 * 7065}


def test_flat_pieces_are_stacked_on_request():
    ring = packsat.loads(
        'board.box = [1, 1]\n[[pieces]]\npicture = "###\\n#.#\\n###"\n[[pieces]]\nbox = [1, 2]'
    )
    assert packsat.fit(ring).value == 12
    assert len(packsat.fit(ring, solid=True).packing.size) == 3


@pytest.mark.parametrize("limit", [0, 0.5])
def test_a_time_limit_gives_the_best_so_far_and_its_bound(limit):
    random = Random(1)
    sizes = [(random.randint(100, 3000), random.randint(100, 3000)) for _ in range(30)]
    box = packsat.fit(rectangles(sizes), time_limit=limit, threads=1)
    assert (box.proved, len(box.packing.pieces)) == (False, 30)
    assert sum(map(prod, sizes)) <= box.bound < box.value
    filled = packsat.maximize(rectangles(sizes, box=(7001, 7001)), time_limit=limit, threads=1)
    assert filled.value < filled.bound <= 7001**2
    assert "time limit" in box.reason == filled.reason


def test_a_time_limit_that_is_not_reached_changes_no_optimum():
    best = packsat.fit(pieces="tetrominoes", time_limit=600, threads=1)
    assert (best.packing.size, best.proved) == ((3, 7), True)


def test_a_search_that_is_too_large_proves_nothing():
    best = packsat.fit(rectangles([(10**9 - step, 10**9 - 7 * step, 10**9 - 3) for step in range(3)]))
    assert not best.proved
    assert "too large" in best.reason


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: packsat.maximize("soma", "area"), "unknown objective"),
        (lambda: packsat.maximize(rectangles([(1, 2)])), "needs a board"),
        (lambda: packsat.maximize("soma", backend="bitset"), "needs the cpsat"),
        (lambda: packsat.maximize(packsat.load(pieces="soma", box="1000x1000x1000")), "too large"),
        (lambda: packsat.fit(), "no puzzle"),
        (
            lambda: packsat.fit(
                packsat.loads("board.box = [2, 2]\npieces = [{box = [1, 2], count = 'any'}]")
            ),
            "nothing",
        ),
        (
            lambda: packsat.fit(
                packsat.loads("board.box = [2, 2]\npieces = [{box = [1, 1], at = [[0, 0]]}]")
            ),
            "'at'",
        ),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(packsat.InputError, match=message):
        call()


def test_a_greedy_fill_that_is_perfect_ends_the_search(monkeypatch):
    monkeypatch.setattr("packsat.solvers.heuristics.gluing._Block", None)  # gluing would take far longer
    best = packsat.maximize(packsat.load(packsat.loads("1 2  2 3  3 4  1 3  2 2"), box="30x30"))
    assert (best.value, best.proved, best.backend) == (27, True, "greedy")


def test_a_proof_is_not_credited_to_a_heuristic():
    assert packsat.fit(packsat.loads("7 9  11 2")).backend == "cpsat"
