"""Each cause of a no is named, and none is ever given for a puzzle that has a packing."""

from itertools import product

import pytest
from box_samples import quick_seeds, rectangles, small_box_puzzle
from random_puzzles import solved_puzzle, to_toml

import packsat
from packsat.models.limits import TooLargeError
from packsat.search import verdict
from packsat.search.reasons.precheck import quick_reason

SCREW = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1]]
S_SHAPE = [[0, 0], [1, 0], [1, 1], [2, 1]]


def puzzle_of(board, *pieces):
    return packsat.loads(to_toml({"board": board, "pieces": pieces}))


def reason_for(puzzle, **options):
    result = packsat.solve(puzzle, threads=1, **options)
    assert result.status == "none"
    return result.reason


def mutilated(side):
    cells = list(product(range(side), repeat=2))[1:-1]
    return puzzle_of({"cells": cells}, {"box": [1, 2], "count": "any"})


def mirrored(cells):
    return [[5 - x, *rest] for x, *rest in cells]


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (lambda: packsat.load(pieces="pentominoes", box="7x8"), "volumes differ by 4: the pieces need 60"),
        (lambda: packsat.load(pieces="pentominoes", box="8x8"), "volumes differ by 4: the pieces have 60"),
        (
            lambda: packsat.load(pieces="pentominoes", box="8x8", gaps=1),
            "by 3: the pieces have 60 cells and 63",
        ),
        (lambda: puzzle_of({"box": [3, 3]}, {"box": [1, 2], "count": "any"}), "volumes differ by 1"),
        (lambda: packsat.load(pieces="pentominoes", box="2x30"), "fits nowhere"),
        (lambda: puzzle_of({"cells": S_SHAPE}, {"box": [2, 2], "name": "O"}), "piece 'O' fits nowhere"),
        (lambda: puzzle_of({"picture": "###.#"}, {"box": [1, 2], "count": 2}), "cover the cell [4, 0]"),
        (lambda: puzzle_of({"picture": "#.##.#", "gaps": 1}, {"box": [1, 2], "count": "any"}), "only 1 may"),
        (lambda: mutilated(20), "colouring argument: coloured like a chessboard, the board has 198 dark"),
        (lambda: packsat.load(pieces="tetrominoes", box="4x5"), "colouring"),
        (lambda: packsat.load(pieces="hexominoes", box="14x15"), "colouring"),
        (lambda: puzzle_of({"box": [6, 6]}, {"picture": "###\n#..", "count": 9}), "x is a multiple of 2"),
        (lambda: puzzle_of({"box": [10, 10]}, {"box": [1, 4], "count": 25}), "colouring"),
        (lambda: puzzle_of({"box": [6, 6, 6]}, {"box": [1, 2, 4], "count": 27}), "colouring"),
        (lambda: puzzle_of({"box": [1002, 1002]}, {"box": [1, 4], "count": "any"}), "in 4 colours"),
        (lambda: rectangles([(2000, 2000)] * 3, box=(3000, 4000)), "no row of the pieces"),
        (lambda: rectangles([(2, 2), (3, 3)]), "form no rectangle"),
        (lambda: rectangles([(2, 2, 2), (1, 1, 1)]), "form no box"),
        (
            lambda: puzzle_of({"cells": S_SHAPE}, {"cells": mirrored(S_SHAPE), "turn": "upright"}),
            "fits nowhere",
        ),
    ],
)
def test_a_simple_cause_is_named(puzzle, words):
    assert words in reason_for(puzzle())


def test_a_piece_that_would_have_to_be_turned_over():
    ell = {"picture": "###\n#..", "turn": "upright"}
    puzzle = puzzle_of({"box": [4, 2]}, ell, {**ell, "picture": "###\n..#"})
    assert reason_for(puzzle).endswith("solvable if pieces could be turned over")


def test_a_piece_that_would_have_to_be_mirrored():
    puzzle = puzzle_of({"box": [2, 2, 2]}, {"cells": SCREW, "name": "A"}, {"cells": mirrored(SCREW)})
    assert "piece 'A' were mirrored" in reason_for(puzzle)
    assert "piece 'B' were mirrored" in reason_for(puzzle)
    assert "layers" in reason_for(puzzle, backend="pysat")
    assert reason_for(puzzle, precheck=False).endswith("the search was exhaustive")


def test_candidates_that_a_short_search_cannot_judge_are_named_too(monkeypatch):
    puzzle = puzzle_of({"box": [2, 2, 2]}, {"cells": SCREW, "name": "A"}, {"cells": mirrored(SCREW)})
    answers = iter([True])

    def only_the_first(search):
        if next(answers, None):
            return "a packing"
        raise packsat.TimeLimitError

    real = verdict.find_packing
    monkeypatch.setattr(
        verdict, "find_packing", lambda s: real(s) if s.puzzle == puzzle else only_the_first(s)
    )
    assert "not known whether mirroring piece 'B' or all pieces would" in reason_for(puzzle)


@pytest.mark.parametrize("box", [[3, 3], [5, 3]])
def test_unequal_volumes_come_with_the_size_of_each_piece(box):
    ell = {"picture": "###\n#.."}
    puzzle = puzzle_of({"box": box}, ell, {"picture": "##\n#."}, {"picture": "###\n.#."})
    assert "(3 cells in B; 4 cells in A and C)" in reason_for(puzzle)


def test_otherwise_the_search_was_exhaustive():
    puzzle = puzzle_of({"box": [5, 4]}, {"picture": "###\n#.#", "count": 4})
    assert reason_for(puzzle) == "there is no packing: the search was exhaustive"


def test_without_the_precheck_the_solver_does_the_work():
    result = packsat.solve(mutilated(4), precheck=False, threads=1)
    assert result.reason.endswith("the search was exhaustive")
    assert result.stats["placements"] > 0


@pytest.mark.parametrize("search", [packsat.solve, packsat.count])
def test_a_hopeless_board_is_refused(search):
    with pytest.raises(TooLargeError):
        search(packsat.load(pieces="pentominoes", box="100000x100000"))


def assert_sound(seeds):
    given = 0
    for seed in seeds:
        description, brute = solved_puzzle(seed, seed % 4 > 0)
        puzzle, boxes = packsat.loads(to_toml(description)), small_box_puzzle(seed)
        assert not (brute.packings and quick_reason(puzzle, puzzle.board)), to_toml(description)
        if reason := quick_reason(boxes, boxes.board):
            given += 1
            assert packsat.solve(boxes, backend="pysat", precheck=False).status == "none", (seed, reason)
    assert given >= len(seeds) // 5


def test_no_reason_for_a_solvable_puzzle():
    assert_sound(quick_seeds(0, 150))


@pytest.mark.long
def test_no_reason_for_many_more():
    assert_sound(quick_seeds(2000, 2600))


@pytest.mark.parametrize(
    "entry",
    [entry for entry in packsat.catalogue() if any(entry.counts.values())],
    ids=lambda entry: entry.name,
)
def test_no_reason_in_the_catalogue(entry):
    puzzle = packsat.load(entry.name)
    assert quick_reason(puzzle, puzzle.board) is None


def test_a_piece_that_fits_nowhere_may_fit_turned_over():
    board, piece = {"picture": "###\n#.."}, {"picture": "###\n..#", "turn": "upright"}
    reason = packsat.solve(packsat.loads(to_toml({"board": board, "pieces": [piece]}))).reason
    assert reason.endswith("fits nowhere on the board; piece 'A' would fit if pieces could be turned over")


@pytest.mark.parametrize(("box", "is_suggested"), [("4x3", True), ("3x3", False)])
def test_gaps_are_suggested_for_too_few_pieces(box, is_suggested):
    reason = packsat.solve(packsat.load(packsat.loads("3 2  2 2"), box=box)).reason
    assert ("volumes differ" in reason, "`gaps`" in reason) == (True, is_suggested)


def test_gaps_are_not_suggested_for_a_piece_that_fits_nowhere():
    assert "--gaps" not in packsat.solve(packsat.load(packsat.loads("1 5"), box="4x4")).reason
