"""Rectangles files: the dot picture, compressed coordinates and the sum over sheets."""

import json
from itertools import permutations, product
from pathlib import Path

import pytest
from brute_force import BruteForce
from hypothesis import given, settings, strategies as st
from running import run

import packsat
from packsat.solvers.registry import BACKENDS

EXAMPLE = Path(__file__).parents[2] / "examples" / "rect.txt"
side = st.integers(1, 39)


@st.composite
def three_pieces(draw):
    if draw(st.booleans()):
        height = draw(side)
        pieces = [(draw(side), height) for _ in range(3)]
    else:
        height, width = draw(st.integers(2, 39)), draw(side)
        cut = draw(st.integers(1, height - 1))
        pieces = [(draw(side), height), (width, cut), (width, height - cut)]
    return [piece[:: draw(st.sampled_from([1, -1]))] for piece in draw(st.permutations(pieces))]


def pictures_of(pieces):
    """The dots of every way to put three rectangles together."""
    for order, turns in product(permutations(pieces), product((1, -1), repeat=3)):
        (aw, ah), (bw, bh), (cw, ch) = (piece[::turn] for piece, turn in zip(order, turns, strict=True))
        ways = [[(0, 0), (aw, 0), (aw + bw, 0)]] * (ah == bh == ch)
        ways += [[(0, 0), (aw, 0), (aw, bh)], [(bw, 0), (0, 0), (0, bh)]] * (bw == cw and ah == bh + ch)
        for corners in ways:
            dots = {
                (left + x, low + y)
                for (left, low), (w, h) in zip(corners, [(aw, ah), (bw, bh), (cw, ch)], strict=True)
                for x, y in product(range(w + 1), range(h + 1))
                if x in (0, w) or y in (0, h)
            }
            yield dots
            yield {(y, x) for x, y in dots}


def dots_in(picture):
    assert set(picture) <= set(". \n")
    rows = enumerate(picture.splitlines())
    return {(column / 2, y) for y, row in rows for column, mark in enumerate(row) if mark == "."}


@pytest.mark.parametrize("backend", BACKENDS)
@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(pieces=three_pieces())
def test_any_cut_sheet_is_put_together(backend, pieces):
    result = run("solve", "--backend", backend, stdin="".join(f"{w} {h}\n" for w, h in pieces))
    assert result.exit_code == 0
    assert dots_in(result.stdout) in pictures_of(pieces)


def test_the_example_file_and_one_line():
    for result in run("solve", "--backend", "cpsat", EXAMPLE), run("solve", "-", stdin="2 2 2 3 4 2"):
        assert dots_in(result.stdout) in pictures_of([(2, 2), (2, 3), (4, 2)])
        assert [len(row) for row in result.stdout.splitlines()] == [19, 19, 19]


@pytest.mark.parametrize("backend", BACKENDS)
def test_pieces_that_form_no_rectangle(backend):
    result = run("solve", "--backend", backend, stdin="2 2 3 3 5 7")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "rectangle" in result.stderr


@pytest.mark.parametrize("backend", BACKENDS)
def test_longer_sides_cost_nothing(backend):
    small, large = (
        packsat.count(
            packsat.loads(" ".join(str(side * scale) for side in (2, 2, 2, 3, 4, 2))), backend=backend
        )
        for scale in (100, 10**8)
    )
    assert (large.count, large.stats["placements"]) == (small.count, small.stats["placements"])


def test_a_picture_too_big_for_text_points_to_svg():
    result = run("solve", stdin="2000 2000 2000 3000 4000 2000")
    assert (
        sum(piece["size"][0] * piece["size"][1] for piece in json.loads(result.stdout)["pieces"])
        == 18 * 10**6
    )
    assert "svg" in result.stderr
    assert run("solve", "--format", "dots", stdin="2000 2000 2000 3000").exit_code == 2


@pytest.mark.parametrize(
    "sides", [(2, 2, 2, 3, 4, 2), (1, 2, 2, 1, 2, 2, 1, 4), (3, 3, 1, 3, 2, 2, 1, 1, 1, 1, 1, 3)]
)
@pytest.mark.parametrize("up_to", ["none", "rotation", "mirror"])
def test_a_count_is_the_sum_over_the_sheets(sides, up_to):
    boxes = [list(product(range(w), range(h))) for w, h in zip(sides[::2], sides[1::2], strict=True)]
    area, expected = sum(map(len, boxes)), 0
    pieces = [{"name": str(index), "cells": cells} for index, cells in enumerate(boxes)]
    for height in (height for height in range(1, area) if area % height == 0 and height**2 <= area):
        board = {"cells": list(product(range(area // height), range(height)))}
        expected += len(set(BruteForce({"board": board, "pieces": pieces}).classes(up_to).values()))
    assert packsat.count(packsat.loads(" ".join(map(str, sides))), up_to=up_to).count == expected > 0
