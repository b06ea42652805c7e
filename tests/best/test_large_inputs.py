"""Thousands of pieces and long sides: time limits hold, and size limits are those of the manual."""

from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

import pytest
from box_samples import rectangles, sawn, small_box_puzzle
from running import assert_refused, run

import packsat
from packsat.encoders.boxes.problem import box_problem
from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.cover.sums import all_sums
from packsat.models import limits
from packsat.models.budget import NO_LIMIT, Budget
from packsat.models.piece import Piece
from packsat.models.shape import Box
from packsat.solvers.heuristics.greedy import first_fit, greedy_fill, largest_first

NO_TIME = 1e-9


class FewChecks(Budget):
    """A budget that is spent after so many looks at the clock."""

    def __init__(self, checks):
        super().__init__()
        self.checks_left = checks

    @property
    def is_spent(self):
        self.checks_left -= 1
        return self.checks_left < 0


def random_sizes(number, axes, longest):
    random = Random(1)
    return [[random.randint(10, longest) for _ in range(axes)] for _ in range(number)]


@pytest.mark.parametrize(("longest", "unit"), [(9, 1), (9, 10**7), (10**8, 1)])
def test_sums_are_those_of_all_choices(longest, unit):
    for random in map(Random, range(30)):
        terms = [({unit * random.randint(1, longest) for _ in "ab"}, random.randint(0, 2)) for _ in range(3)]
        limit = random.randint(1, 4 * longest * unit)
        choices = product(*([0, *values] for values, copies in terms for _ in range(copies)))
        assert all_sums(limit, terms, NO_LIMIT) == {total for total in map(sum, choices) if total <= limit}


@pytest.mark.parametrize("unit", [1, 1000])
def test_a_huge_tiling_is_refused_without_adding_up_piece_by_piece(unit):
    sizes = [(width * unit, height * unit) for width, height in sawn((40_000, 40_000), 300, 1)]
    puzzle = rectangles(sizes, box=f"{40_000 * unit}x{40_000 * unit}")
    with pytest.raises(limits.TooLargeError, match="cells on the board"):
        lay_out(puzzle, puzzle.board, FewChecks(5))


def test_sums_of_long_sides_heed_the_time_limit():
    with pytest.raises(packsat.TimeLimitError):
        all_sums(10**9, [({10**6, 10**6 + 1}, 1)] * 100, FewChecks(50))


def test_the_search_for_boxes_of_a_volume_heeds_the_time_limit():
    with pytest.raises(packsat.TimeLimitError):
        boards_for(rectangles([(719, 720, 720), (1, 720, 720)]), FewChecks(50))


def test_the_pieces_of_the_largest_puzzle_are_turned_only_once(monkeypatch):
    pieces = tuple(Piece(Box((side, 1, 1)), turn="none") for side in range(1, limits.PIECES + 1))
    puzzle = replace(packsat.loads("1 1"), pieces=pieces)
    monkeypatch.delattr(Box, "moved")
    assert len(replace(puzzle, title="another").kinds) == limits.PIECES


@pytest.mark.parametrize(
    ("axes", "options", "share"), [(2, {}, 0.9), (2, {"width": 10_000}, 0.9), (3, {}, 0.7)]
)
def test_fit_gives_a_full_box_however_short_the_time(axes, options, share):
    sizes = random_sizes(500, axes, 999)
    best = packsat.fit(rectangles(sizes), time_limit=NO_TIME, **options)
    filled = sum(piece.shape.volume for piece in best.packing.pieces)
    assert (len(best.packing.pieces), best.proved, best.backend) == (500, False, "greedy")
    assert filled >= share * best.value


def test_the_first_packing_of_fit_is_sound_under_any_rules():
    for seed in range(60):
        puzzle = small_box_puzzle(seed)
        if any(piece.least for piece in puzzle.pieces) and not puzzle.placed:
            packing = packsat.fit(puzzle, time_limit=NO_TIME).packing
            assert packsat.check(packing.puzzle, packing) == []


def test_a_greedy_partial_packing_is_kept_at_the_time_limit():
    puzzle = packsat.load(packsat.loads("1 2\n" * 50), box="10x10", gaps=True, spare=True)
    assert 0 < len(greedy_fill(box_problem(puzzle, puzzle.board), FewChecks(20), largest_first, 0)) <= 20
    assert len(first_fit(lay_out(puzzle, puzzle.board), FewChecks(20))) == 20


@pytest.mark.parametrize(
    ("board", "piece", "options", "words", "limit"),
    [
        ("box = [1000000, 1]", "box = [1, 1]\ncount = 1000000", [], "lengths that a row", "100,000"),
        (
            "box = [190, 190]\ngaps = true",
            'box = [1, 1]\ncount = "any"',
            ["--by", "gaps"],
            "pairs of a placement and",
            "2,200,000,000",
        ),
    ],
    ids=["copies", "gaps"],
)
def test_a_refusal_names_a_limit_of_the_manual(in_scratch, board, piece, options, words, limit):
    Path("large.toml").write_text(f"[board]\n{board}\n[[pieces]]\n{piece}\n")
    assert_refused(run("count", "large.toml", *options), words, f"the limit is {limit}")
    manual = (Path(__file__).parents[2] / "docs/puzzle-files.md").read_text("utf-8")
    assert any(words in line.lower() and line.endswith(f"| {limit} |") for line in manual.splitlines())
