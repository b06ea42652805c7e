"""What can be said of the web page without a browser."""

import re
from dataclasses import replace

import pytest
from move_samples import boxed, burr, drawer
from picture_samples import chain_links, packing_of

import packsat
from packsat.decoders.drawing.colours import OPENING_BLUE, hex_code
from packsat.decoders.solid.web_data import packing_data, puzzle_data


def test_a_page_without_steps_is_announced(caplog):
    packsat.render(burr(), "html")
    assert caplog.messages == []
    packsat.render(chain_links(), "html")
    assert "cannot be put together" in caplog.text


def test_a_page_without_steps_says_so_in_two_sentences():
    sticks = burr()
    for open in None, "top":
        data = packing_data(packing_of({it.name: it.shape for it in sticks.pieces}, (6, 6, 6)), open)
        assert data["steps"] == []
        assert re.fullmatch(r"There are no steps[^.]{,90}\. [^.]{,70}\.", data["note"])


@pytest.mark.parametrize("given", [(), (0,)])
@pytest.mark.parametrize(
    ("no_moves", "open", "why"),
    [
        ("impossible", None, "the pieces cannot be put together by slides along the axes"),
        ("not known", None, "it is not known whether the pieces can be put together"),
        (None, "top", "the pieces cannot go in through the top by one straight slide each"),
    ],
)
def test_a_page_without_steps_claims_only_what_was_proved(no_moves, open, why, given):
    held = " while those of the position stay where they are" if given else ""
    page = packsat.render(replace(chain_links(), no_moves=no_moves, given=given), "html", open=open)
    assert f"There are no steps, since {why}{held}. " in page


def test_only_a_box_with_an_opening_is_said_to_have_a_rim():
    closed = boxed({"K": [(0, 0, 0)]}, (2, 1, 1), frozenset())
    for packing, has_rim in (closed, False), (drawer(), True):
        for data in packing_data(packing), puzzle_data(packing.puzzle):
            assert ("blue rim" in data["facts"], bool(data["box"]["rim"])) == (has_rim, has_rim)


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "has_glass"), [(2, True), (3, False)])
def test_the_page_and_the_drawing_leave_out_the_same_large_box(depth, has_glass):
    puzzle = boxed({"K": [(0, 0, 0)]}, (63, depth, 63), "top").puzzle
    assert bool(puzzle_data(puzzle)["box"]) == has_glass
    assert (hex_code(OPENING_BLUE) in packsat.render(puzzle, "svg")) == has_glass


def test_the_modules_are_joined_into_a_script_that_imports_nothing():
    (script,) = re.findall(r'<script type="module">(.*?)</script>', packsat.render(burr(), "html"), re.DOTALL)
    assert not re.search(r"^(import|export)\b", script, re.MULTILINE)
    names = re.findall(r"^(?:const|let|class|function) (\w+)", script, re.MULTILINE)
    assert len(names) == len(set(names))
    assert "Player" in names
