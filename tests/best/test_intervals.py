"""Boxes with long sides: the interval encoding, and the searches that come before it."""

import json
from random import Random

import pytest
from box_samples import pinwheel, rectangles, sawn, small_box_puzzle

import packsat
from packsat.encoders.boxes.sheets import boards_for
from packsat.models.limits import TooLargeError
from packsat.models.shape import Box

MORON = [1, 4, 7, 8, 9, 10, 14, 15, 18]


@pytest.fixture
def no_unit_cells(monkeypatch):
    def refuse(box):
        raise AssertionError(f"{box} was expanded")

    monkeypatch.setattr(Box, "cells", property(refuse))


def found(puzzle, **options):
    result = packsat.solve(puzzle, **{"threads": 1, **options})
    assert result.status == "found", result.reason
    assert packsat.check(puzzle, result.packing) == []
    return result


def assert_encodings_agree(seed):
    puzzle = small_box_puzzle(seed)
    options = {"threads": 1, "precheck": False}
    expected = packsat.solve(puzzle, backend="pysat", **options).status
    assert packsat.solve(puzzle, encoding="intervals", symmetry=seed % 5 > 0, **options).status == expected
    if not puzzle.placed:
        assert packsat.solve(small_box_puzzle(seed, scale=1000), threads=1).status == expected
    return expected


def test_intervals_agree_with_placements():
    answers = [assert_encodings_agree(seed) for seed in range(60)]
    assert min(answers.count("found"), answers.count("none")) >= 15


@pytest.mark.parametrize("seed", [1047, 1271, 1304])
def test_models_whose_symmetries_upset_the_presolve(seed):
    assert assert_encodings_agree(seed) == "none"


def test_a_strip_that_no_piece_can_reach_is_not_taken_for_a_tiling(no_unit_cells):
    found(packsat.loads("[board]\nbox = [4000, 3000]\ngaps = 5000000\n[[pieces]]\nbox = [3000, 3000]"))


@pytest.mark.long
def test_intervals_agree_with_placements_on_many_more():
    for seed in range(1000, 1300):
        assert_encodings_agree(seed)


@pytest.mark.usefixtures("no_unit_cells")
class TestLongSides:
    def test_scaled_squares_find_their_sheet(self):
        assert found(rectangles([(100 * side,) * 2 for side in MORON])).packing.size == (3300, 3200)

    @pytest.mark.parametrize("threads", [1, 2, 9])
    def test_a_pinwheel_takes_the_solver(self, threads):
        parts = pinwheel(5003, 3701, 1210, 3377, 901, 2566)
        result = found(rectangles([*parts[1:], *sawn(parts[0], 4, 1)]), threads=threads)
        assert (result.packing.size, result.backend) == ((5003, 3701), "cpsat")

    @pytest.mark.parametrize(("size", "pieces"), [((5003, 3701), 60), ((3001, 2003, 1009), 25)])
    def test_sawn_parts_are_glued_together(self, size, pieces):
        result = found(rectangles(sawn(size, pieces, 3)))
        assert (result.packing.size, result.backend) == (size, "gluing")

    @pytest.mark.parametrize("size", [(5003, 3701), (3001, 2003, 1009), (10**9, 10**9 - 1, 10**9 - 3)])
    def test_a_named_back_end_searches_itself(self, size):
        result = found(rectangles(sawn(size, 8, 2), box=size), backend="cpsat")
        assert result.backend == "cpsat"

    @pytest.mark.parametrize("box", [(33_000, 33_000), (9000, 9000, 9000)])
    def test_hundreds_with_gaps(self, box):
        random = Random(1)
        sizes = [[random.randint(500, 2000) for _ in box] for _ in range(200)]
        assert found(rectangles(sizes, box=box, gaps=True)).backend == "greedy"

    def test_gaps_do_not_make_room_for_everything(self):
        squares = [(2001, 2001)] * 4 + [(2002, 2002)]
        assert packsat.solve(rectangles(squares, box=(5999, 5999), gaps=True)).status == "none"
        found(rectangles(squares, box=(6004, 5999), gaps=True))

    def test_a_crumb_may_be_one_too_many(self):
        four = [(2001, 2001)] * 4
        assert packsat.solve(rectangles([*four, (9, 9)], box=(4010, 4010), gaps=True)).status == "none"
        found(rectangles([*four, (8, 9)], box=(4010, 4010), gaps=True), backend="cpsat")
        assert packsat.solve(rectangles([*four, (8, 9)], box=(4001, 4200), gaps=True)).status == "none"

    def test_a_count_with_gaps_is_refused(self):
        with pytest.raises(TooLargeError):
            packsat.count(rectangles([(1000, 2001)], box=(3000, 3000), gaps=True))


def test_other_back_ends_never_hand_over():
    assert found(rectangles(sawn((503, 371), 5, 1)), backend="pysat").backend == "pysat"


def test_a_partial_packing_is_completed(tmp_path):
    puzzle = rectangles([(side, side) for side in MORON], box=(32, 33))
    for origin, status in ([14, 15], "found"), ([7, 7], "none"):
        file = tmp_path / "start.json"
        file.write_text(
            json.dumps({"size": [32, 33], "pieces": [{"name": "18x18", "origin": origin, "size": [18, 18]}]})
        )
        (start,) = packsat.read_packings(puzzle, file, partial=True)
        result = packsat.solve(puzzle, start=start, encoding="intervals", threads=1)
        assert result.status == status
        assert not result or start.pieces[0] in result.packing.pieces


def test_one_thread_repeats_itself():
    first, second = (found("moron-32x33", seed=3).packing for _ in range(2))
    assert first == second


def test_a_time_limit_leaves_the_answer_unknown():
    result = packsat.solve("partridge-8", encoding="intervals", time_limit=0.3, threads=1)
    assert (result.status, result.packing) == ("unknown", None)


def test_a_limit_of_the_solver_leaves_the_answer_unknown():
    result = packsat.solve(
        "partridge-8", encoding="intervals", cpsat_params={"max_number_of_conflicts": 5}, threads=1
    )
    assert result.status == "unknown"


def test_intervals_refuse_what_they_cannot_do():
    with pytest.raises(packsat.InputError, match="plain boxes"):
        packsat.solve("soma", encoding="intervals")
    with pytest.raises(packsat.InputError, match="cpsat"):
        packsat.solve("conway", encoding="intervals", backend="bitset")


def test_each_box_for_cuboids_is_tried_once():
    sizes = [board.size for board in boards_for(rectangles([(1, 2, 3)] * 4))]
    assert sizes == [(4, 3, 2), (6, 2, 2), (6, 4, 1), (8, 3, 1), (12, 2, 1)]
