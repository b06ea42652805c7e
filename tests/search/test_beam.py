"""The beam search packs whole families without listing placements, and never says no."""

import json
from itertools import count, product
from threading import Event, active_count

import pytest
from contract import loaded
from grid_geometry import GEOMETRIES
from random_puzzles import solved_puzzle
from running import run

import packsat
from packsat.assembly.straight import has_order
from packsat.encoders.boxes.problem import only_boxes
from packsat.models import limits
from packsat.models.limits import TooLargeError
from packsat.questions import question_of, search_for
from packsat.search.one_packing import OnePacking
from packsat.search.schedule import Finder

slow = pytest.mark.slow


def puzzle_of(board, *pieces):
    return packsat.load({"board": board, "pieces": pieces})


def by_beam(puzzle, **options):
    result = packsat.solve(puzzle, **options)
    assert (result.status, result.backend) == ("found", "beam")
    assert "placements" not in result.stats
    return result


def narrow():
    """A puzzle that takes many passes."""
    board = {"shape": "parallelogram 66x4"}
    return packsat.load({"grid": "triangle", "board": board, "pieces": [{"set": "octiamonds"}]})


@pytest.fixture
def hopeless(monkeypatch):
    """Options for a puzzle that only parity refutes, and whose model is past the limit."""
    monkeypatch.setattr(limits, "PLACEMENTS", 100)
    return {"puzzle": packsat.load(pieces="hexominoes", box="14x15"), "precheck": False, "threads": 2}


@pytest.mark.parametrize(
    "seeds",
    [range(2), pytest.param(range(2, 8), marks=slow), pytest.param(range(8, 16), marks=pytest.mark.long)],
    ids=["few", "more", "most"],
)
@pytest.mark.parametrize("grid", GEOMETRIES)
def test_it_finds_a_packing_just_where_the_brute_force_does(grid, seeds, tune):
    tune(placements_for_beam_first=0)
    for seed in seeds:
        puzzle, (_, brute) = loaded(seed, True, grid), solved_puzzle(seed, True, grid)
        search = search_for(question_of(puzzle), "find", {"precheck": False, "threads": 1})
        result = OnePacking(search).try_each([Finder("beam", work=5000)])
        if not brute.packings:
            assert result is None, seed
        elif puzzle.kinds and not only_boxes(puzzle, puzzle.board):
            assert brute.read(json.loads(packsat.render(result.packing, "json"))) in brute.packings, seed


@pytest.mark.parametrize(
    ("name", "pieces"),
    [
        ("heptominoes-23x33", 108),
        pytest.param("octiamonds-12x22", 66, marks=slow),
        pytest.param("hexominoes-15x15-slot", 35, marks=slow),
        pytest.param("one-sided-hexominoes-18x20", 60, marks=slow),
        pytest.param("hexahexes-17x29", 82, marks=slow),
        pytest.param("octominoes-51x58", 369, marks=slow),
    ],
)
def test_a_whole_family_fills_its_board(name, pieces):
    assert len(by_beam(name).packing.pieces) == pieces


@slow
def test_the_hexacubes_can_be_put_together():
    result = by_beam("hexacubes-10x10x10")
    assert has_order(result.packing)
    assert not result.reason


@slow
@pytest.mark.parametrize(
    ("board", "copies"),
    [
        ({"box": [23, 33], "gaps": True}, 1),
        ({"box": [23, 33], "optional": [[5, 5], [11, 16], [17, 27], [3, 20]]}, 1),
        ({"box": [21, 30]}, [0, 1]),
        ({"box": [37, 41], "gaps": 5}, 2),
    ],
)
def test_gaps_spare_pieces_and_copies(board, copies):
    by_beam(puzzle_of(board, {"set": "heptominoes", "count": copies}))


def test_it_completes_a_position():
    whole = by_beam("one-sided-hexominoes-18x20").packing
    kept = tuple(piece for piece in whole.pieces if piece.shape.origin[0] < 3)
    start = packsat.Packing(whole.puzzle, whole.board, kept)
    completed = by_beam(whole.puzzle, start=start, seed=1).packing
    assert completed.pieces[: len(kept)] == kept
    assert set(completed.pieces) != set(whole.pieces)


def test_the_packing_does_not_depend_on_the_threads():
    puzzle = narrow()
    one, many = by_beam(puzzle, threads=1), by_beam(puzzle, threads=4)
    assert one.stats["passes"] > 8, "only the later passes run side by side"
    assert one.packing == many.packing


def test_a_named_back_end_searches_by_itself(tune):
    tune(kinds_for_beam_first=7)
    assert [packsat.solve("soma", backend=name).backend for name in ("auto", "pysat")] == ["beam", "pysat"]


def test_where_it_is_blocked_another_search_proves_the_no(tune):
    tune(kinds_for_beam_first=5)
    cells = [*product(range(7), range(7)), *((3, y) for y in range(7, 18))]
    result = packsat.solve(puzzle_of({"cells": cells}, {"set": "pentominoes"}), precheck=False, threads=1)
    assert (result.status, result.backend) == ("none", "cpsat")
    assert 0 < result.stats["passes"] < 30


def test_past_the_limit_it_goes_on_until_it_is_cancelled(hopeless, tune):
    tune(kinds_for_beam_first=1000)  # which makes its turns short
    cancel, updates, threads = Event(), [], active_count()

    def watch(progress):
        updates.append(progress)
        if len(updates) == 12:
            cancel.set()

    result = packsat.solve(**hopeless, cancel=cancel, progress=watch)
    assert (result.status, result.reason) == ("unknown", "the search was cancelled")
    assert 0.8 < updates[-1].share < 1
    assert active_count() == threads


def test_ctrl_c_leaves_no_thread(hopeless):
    calls, threads = count(), active_count()

    def interrupt(_):
        if next(calls) == 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        packsat.solve(**hopeless, progress=interrupt)
    assert active_count() == threads


def test_the_time_limit_ends_it(hopeless):
    assert packsat.solve(**hopeless, time_limit=0.2).reason == "the time limit was reached"


@pytest.mark.usefixtures("hopeless")
def test_the_refusal_stands_if_it_has_nothing_left_to_try():
    with pytest.raises(TooLargeError, match="placements"):
        packsat.solve(puzzle_of({"box": [5, 40]}, {"picture": ".#.\n###\n.#.", "count": 40}), precheck=False)


@slow
def test_the_command_shows_progress(tune, tmp_path):
    tune(seconds_before_log_line=0)
    packsat.convert(narrow(), tmp_path / "narrow.toml")
    assert "no packing yet" in run("solve", tmp_path / "narrow.toml").stderr


def test_the_pieces_go_in_from_the_open_side():
    pieces = [{"set": "pentacubes", "count": [0, 2]}]
    walled = packsat.solve({"board": {"box": [7, 6, 5], "opening": "left"}, "pieces": pieces})
    assert (walled.backend, walled.packing.moves, walled.reason) == ("beam", None, "")
    assert packsat.solve({"board": {"box": [7, 6, 5]}, "pieces": pieces}, open="top").backend == "beam"
