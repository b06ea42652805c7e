"""The web page keeps its reader's place, and says and marks what the reader needs to know."""

import re
from dataclasses import replace
from itertools import product

import pytest
from browsers import spot_in
from grid_samples import packing_on, pyramid, sample
from move_samples import burr, drawer
from picture_samples import (
    chain_links,
    hint_from,
    packing_of,
)
from web_browser import (
    ALONE,
    AT_REST,
    AT_START,
    DESKTOP,
    END,
    HALFWAY,
    IN_PLACE,
    PHONE,
)

import packsat
from packsat.decoders.drawing.colours import OPENING_BLUE
from packsat.models.grids import SPHERE

pytestmark = pytest.mark.slow


def _row_of(count):
    return packing_of({f"P{x}": [(x, 0, 0), (x, 1, 0)] for x in range(count)}, (count, 2))


def _step(page):
    return int(page.get("caption").split()[1])


def test_a_reload_keeps_the_step_and_does_not_spoil_the_solution(visit):
    page = visit(_row_of(20))
    page.go_to(16)
    page.click("next")
    page.reload()
    assert (_step(page), len(page.shifts())) == (17, 17)
    page.click("solution")
    page.reload()
    assert _step(page) == 17
    for address, start in ("#step=999", "Finished"), ("#step=3", "Step 3 "), ("#step=x", "There are"):
        page.run(f"location.hash = {address!r}")
        page.reload()
        assert page.get("caption").startswith(start)


def test_every_way_back_from_the_solution_leads_to_the_reader_s_step(visit):
    page = visit(_row_of(20))
    slider = page.rect("step")
    page.drag(spot_in(slider, 0.01), spot_in(slider, 0.4), spot_in(slider, 0.79))
    assert _step(page) == 17
    ways_there = (
        lambda: page.press(END),
        lambda: page.click("solution"),
        lambda: page.drag(*(spot_in(slider, across) for across in (0.79, 0.85, 0.92, 0.99))),
    )
    for there, back in product(ways_there, ("solution", "back")):
        there()
        assert page.get("caption") == "Finished."
        page.click(back)
        assert _step(page) == 17
    page.press(END)
    page.click("play")
    assert _step(page) == 18


@pytest.mark.parametrize("button", ["solution", "back", "play"])
def test_a_step_shows_what_was_hidden_or_pulled_apart_before(visit, button):
    page = visit(drawer())
    page.go_to(1)
    page.click("solution")
    page.drag(spot_in(page.rect("apart"), 0.9))
    page.untick(0)
    page.untick(1)
    assert page.shifts() == {}
    page.click(button, then=AT_REST)
    assert page.shifts() == {"K": IN_PLACE if button == "play" else [-1, 0, 0]}
    assert page.run("Boolean(packsatPlayer.stage.drawn.picture.box)")
    assert page.get("pieces", "querySelectorAll(':checked').length") == 2


def test_a_hint_shows_what_to_take_back_and_then_its_piece(visit):
    page = visit(hint_from(sample("pyramid")))
    assert page.get("hint").startswith("Hint: take back B, then place C in layer")
    assert (page.is_in_sight("hint"), page.is_in_sight("solution")) == (True, False)
    assert set(page.shifts()) == {"A", "B"}
    page.click("next", then=AT_REST)
    assert set(page.shifts()) == {"A", "C"}
    page.click("next")
    assert re.fullmatch(r"So far: \d+ cells still free\.", page.get("caption"))


def test_a_hint_may_only_take_back_or_have_no_straight_way_in(visit):
    page = visit(hint_from(_row_of(3), places=False))
    assert set(page.shifts()) == {"P0", "P1"}
    page.click("next")
    assert set(page.shifts()) == {"P0"}
    rings = chain_links()
    page = visit(replace(rings, pieces=rings.pieces[:2], given=(0,), is_partial=True, is_hint=True))
    assert "piece B belongs where it is shown" in page.get("caption")
    assert "cannot be put together" in page.get("notes")


def test_a_hint_that_builds_anew_opens_on_the_position_with_its_piece(visit):
    page = visit(replace(burr(), is_hint=True))
    assert page.get("caption").endswith("piece F belongs where it is shown")
    assert page.shifts() == dict.fromkeys("ABCDEF", IN_PLACE)
    assert page.run("packsatPlayer.stage.drawn.picture.arrived.map((it) => it.piece.title)") == ["F"]
    assert ("anew" in page.get("notes"), page.is_in_sight("notes")) == (True, True)
    page.click("next", then=AT_REST)
    assert (_step(page), len(page.shifts())) == (1, 1)
    page.go_to(0)
    assert set(page.shifts()) == set("ABCDE")


@pytest.mark.parametrize("places", [True, False])
def test_a_dead_end_that_builds_anew_shows_the_pieces_that_stay(visit, places):
    page = visit(replace(hint_from(_row_of(3), places), given=()))
    assert set(page.shifts()) == {"P0", "P1"}
    page.click("next", then=AT_REST)
    assert set(page.shifts()) == ({"P0", "P2"} if places else {"P0"})


def test_the_plan_numbers_its_layers_as_the_board_s(visit):
    page = visit(burr(), size=DESKTOP)
    page.run("(window.said = [], CanvasRenderingContext2D.prototype.fillText = (it) => said.push(it), 0)")
    page.go_to(1)  # this stick lies in the second and third of the six layers
    assert sorted(set(page.run("said"))) == ["layer 2", "layer 3"]


def test_a_hint_s_piece_above_the_floor_has_lines_down_to_it(visit):
    top = packing_on(SPHERE, {"A": [(0, 0, 1), (0, 0, 2)]}, pyramid(3))
    page = visit(replace(top, is_partial=True, is_hint=True))
    assert page.get("hint") == "Hint: place A in layers 2 and 3 from the bottom."
    assert page.run("packsatPlayer.stage.drawn.picture.plumbLines[0].map((end) => end[2])") == [0.7071, 0]


def test_the_opening_has_a_blue_rim_in_a_packing_and_in_a_puzzle(visit):
    for subject in drawer(), drawer().puzzle:
        (blue,) = visit(subject).run(f"probe.counts('view', [{list(OPENING_BLUE)}])")
        assert blue > 200


def test_the_arrow_comes_before_the_slide_and_the_compass_turns_with_the_picture(visit):
    def needles():
        ends = "[...probe.find('compass').querySelectorAll('line')].map((it) => [it.x2, it.y2])"
        (_, front_down), (right_right, _), _ = page.run(
            f"{ends}.map((end) => end.map((it) => it.baseVal.value))"
        )
        return front_down > 0, right_right > 0

    page = visit(burr(), size=DESKTOP)
    page.go_to(6)
    for _ in page.next_step(ALONE, AT_START, HALFWAY, AT_REST):
        assert "slides" in page.get("caption")
        assert page.run("probe.counts('view', [[191, 0, 0]])")[0] > 30
    assert (page.get("compass", "hidden"), needles()) == (False, (True, True))
    page.drag((300, 300), (693, 300))  # half a turn
    assert needles() == (False, False)


def test_a_calendar_shows_the_labels_that_no_piece_covers(visit):
    assert len(visit(packsat.load("a-puzzle-a-day")).run("probe.labels()")) == 12 + 31
    page = visit(packsat.solve(packsat.load("a-puzzle-a-day", block=["Oct 6"])).packing)
    assert len(page.run("probe.labels()")) == 12 + 31
    page.press(END)
    assert sorted(page.run("probe.labels()")) == ["6", "Oct"]


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]], ids=["upright", "on its side"])
def test_long_names_leave_the_instruction_and_the_tick_boxes_in_sight(visit, size):
    names = [f"{number} is a piece with a name that goes on and on, " * 8 for number in range(6)]
    page = visit(packing_of({name: [(x, 0, 0)] for x, name in enumerate(names)}, (6, 1, 2)), size=size)
    page.click("next")
    assert page.get("caption").endswith("goes in from above, moving down (-z)")
    assert all(map(page.is_in_sight, ("caption", "next", "unfold")))
    assert page.run("probe.isInSight(probe.find('pieces').firstChild)")
    folded = page.rect("more")["height"]
    page.click("unfold")
    assert page.rect("more")["height"] > 2 * folded


def test_a_name_keeps_its_joiners(visit):
    names = ["می\u200cخ", "👩\u200d🔧"]
    page = visit(packing_of({name: [(x, 0, 0)] for x, name in enumerate(names)}, (2, 1), title=names[0]))
    page.click("next")
    assert page.get("title") == names[0]
    assert all(name in page.get("pieces") for name in names)
    assert any(name in page.get("caption") for name in names)
