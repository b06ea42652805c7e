"""The web page, used in a browser as its reader would."""

from dataclasses import replace
from itertools import combinations
from math import dist

import pytest
from grid_samples import BOARDS, decorated, sample
from move_samples import burr, drawer, hook_and_cage
from picture_samples import (
    HOSTILE_NAMES,
    chain_links,
    coloured_packing,
    hostile_packing,
    large_boxes,
    large_rectangles,
)
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from web_browser import DESKTOP, PHONE, Page, chromium

import packsat
from packsat.decoders.drawing.assembly import assembly_of
from packsat.decoders.drawing.captions import piece_titles

# Milliseconds after Next: the piece is alone, has the others around it, is halfway, has arrived, is at rest.
ALONE, AT_START, HALFWAY, ARRIVED, AT_REST = 500, 1400, 1950, 2500, 3000
HOME = [0, 0, 0]
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def browser():
    with chromium() as driver:
        yield driver


@pytest.fixture
def visit(browser, tmp_path):
    pages = []

    def open_page(subject, **settings):
        packsat.render(subject, output=tmp_path / "page.html")
        pages.append(Page(browser, tmp_path / "page.html", **settings))
        return pages[-1]

    yield open_page
    pages[-1].check_logs()


def _next(page, *moments):
    """Presses Next, and stops the clock at each of these moments."""
    page.click("next")
    for earlier, moment in zip((0, *moments), moments, strict=False):
        page.tick(moment - earlier)
        yield moment


def _play_by_the_buttons(page, packing):
    """Each piece goes on from where it was left, along the way that the instructions name."""
    titles, steps = piece_titles(packing), assembly_of(packing, None).steps
    assert page.shifts() == {}
    for number, step in enumerate(steps, 1):
        alone, start, halfway, end = (page.shifts() for _ in _next(page, ALONE, AT_START, HALFWAY, AT_REST))
        assert page["caption"].text.startswith(f"Step {number} of {len(steps)}")
        assert set(alone) == {titles[at] for at in step.moving}
        assert end == _shifts(packing, {**step.resting, **step.moving})
        assert _shifts(packing, {**step.resting, **step.before}).items() <= start.items()
        for name in alone if step.way else ():
            length = dist(start[name], end[name])
            assert length >= 1
            assert halfway[name] == pytest.approx(
                [place + length / 2 * way for place, way in zip(end[name], step.way.outward, strict=True)]
            )
    page.click("next")
    assert (page["caption"].text, page["next"].is_enabled()) == ("Finished.", False)
    assert page.shifts() == dict.fromkeys(titles, HOME)


def _shifts(packing, shapes):
    titles, homes = piece_titles(packing), [piece.shape.origin for piece in packing.pieces]
    return {
        titles[at]: [now - home for now, home in zip(shape.origin, homes[at], strict=True)]
        for at, shape in shapes.items()
    }


def _all_controls_are_in_view(page, size):
    boxes = [
        page[name].rect for name in ("view", "caption", "back", "play", "next", "step", "apart", "solution")
    ]
    spans = [
        [(box[at], box[at] + box[side]) for at, side in (("x", "width"), ("y", "height"))] for box in boxes
    ]
    assert all(
        0 <= low < high <= most + 1 for span in spans for (low, high), most in zip(span, size, strict=True)
    )
    for one, other in combinations(spans, 2):
        assert any(a[1] <= b[0] + 1 or b[1] <= a[0] + 1 for a, b in zip(one, other, strict=True))
    assert boxes[0]["width"] * boxes[0]["height"] > 0.4 * size[0] * size[1]
    assert page["next"].rect["height"] >= 44


def test_a_sub_assembly_is_built_put_in_and_slid_on_a_phone(visit):
    page = visit(hook_and_cage())
    _all_controls_are_in_view(page, PHONE)
    _play_by_the_buttons(page, hook_and_cage())


@slow
@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("name", ["pentacubes-10x5x3", "six-piece-burr-level-5", "soma-lidded-box"])
def test_puzzles_of_the_catalogue_are_played_to_the_end(visit, name, size):
    packing = packsat.solve(name, buildable=True).packing
    page = visit(packing, size=size)
    _all_controls_are_in_view(page, size)
    _play_by_the_buttons(page, packing)


@slow
@pytest.mark.parametrize("packing", [burr(), drawer()], ids=["burr", "box"])
def test_slides_are_played_on_a_phone_on_its_side(visit, packing):
    page = visit(packing, size=PHONE[::-1])
    _all_controls_are_in_view(page, PHONE[::-1])
    _play_by_the_buttons(page, packing)


def test_the_pixels_of_a_piece_pass_between_its_start_and_its_place_and_back(visit):
    page = visit(large_boxes())
    assert page.strong_pixels()["count"] == 0  # the start gives nothing away
    start, halfway, end = (page.strong_pixels()["y"] for _ in _next(page, AT_START, HALFWAY, ARRIVED))
    assert start + 20 < halfway < end - 20
    page.click("back", then=500)
    assert page.strong_pixels()["y"] == pytest.approx(halfway, abs=1)
    page.tick(AT_REST)
    assert (page.strong_pixels()["count"], page["back"].is_enabled()) == (0, False)


def test_keys_slider_play_and_the_solution(visit):
    page = visit(large_boxes())
    page.click("next")
    page.press(Keys.SPACE, then=HALFWAY)  # the button that was clicked does not take the key
    page.press(Keys.SPACE)
    paused = page.shifts()
    page.tick(10 * AT_REST)
    assert page.shifts() == paused != {"A": HOME}
    page.press(Keys.ARROW_RIGHT, then=AT_REST)
    page.click("solution")
    assert len(page.shifts()) == 4
    page.click("solution")
    assert page["caption"].text.startswith("Step 2 of 4")
    for key, stop in (Keys.ARROW_LEFT, "1"), (Keys.END, "5"), (Keys.ARROW_RIGHT, "5"), (Keys.HOME, "0"):
        page.press(key)
        assert page["step"].get_attribute("value") == stop
    page.click("step")  # in its middle
    assert len(page.shifts()) in (2, 3)
    page.click("play")
    for _ in range(3):
        page.tick(2 * AT_REST)
    assert (page["caption"].text, page["play"].text) == ("Finished.", "Play")


@slow
def test_with_reduced_motion_a_step_is_shown_at_once_with_its_piece_on_a_card(visit):
    page = visit(large_boxes(), less_motion=True)
    page.click("next")
    assert (page.shifts(), page["card"].is_displayed()) == ({"A": HOME}, True)
    page.click("back")
    assert page.shifts() == {}


def test_a_page_without_steps_is_announced(caplog):
    packsat.render(burr(), "html")
    assert caplog.messages == []
    packsat.render(chain_links(), "html")
    assert "solve --buildable looks for a packing that can" in caplog.text


@slow
def test_turning_zooming_hiding_and_naming(visit):
    page = visit(chain_links())
    assert "no assembly order: A is blocked" in page["notes"].text
    assert not page["next"].is_displayed()
    first = page.strong_pixels()
    mouse = webdriver.ActionChains(page.driver, duration=0)
    mouse.click_and_hold(page["view"]).move_by_offset(80, 0).release().perform()
    page.tick()
    turned = page.strong_pixels()
    assert dist((first["x"], first["y"]), (turned["x"], turned["y"])) > 3
    wheel = {"type": "mouseWheel", "x": 180, "y": 250, "deltaX": 0, "deltaY": 120}
    page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", wheel)
    page.tick()
    assert page.strong_pixels()["count"] < 0.8 * turned["count"]
    page.click("reset")
    assert page.strong_pixels() == first
    page.untick(0)
    page.untick(1)
    cube = page.strong_pixels()
    spot = {"type": "mouseMoved", "x": cube["x"], "y": cube["y"] + page["view"].rect["y"]}
    page.driver.execute_cdp_cmd("Input.dispatchMouseEvent", spot)
    assert (list(page.shifts()), page["name"].text) == (["C"], "C")


@slow
def test_two_fingers_zoom(visit):
    page = visit(chain_links())
    before = page.strong_pixels()["count"]
    for kind, reach in ("touchStart", 100), ("touchMove", 50), ("touchEnd", None):
        fingers = [{"x": 180 + side * reach, "y": 250, "id": side + 1} for side in (-1, 1)] if reach else []
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.tick()
    assert page.strong_pixels()["count"] == pytest.approx(before / 4, rel=0.2)


@slow
def test_pulled_apart_the_pieces_stay_large_and_in_the_picture(visit):
    page = visit(burr())
    page.press(Keys.END)
    together = page.run("return stage.view.scale")
    page["apart"].send_keys(Keys.END)
    page.tick()
    assert all(dist(shift, HOME) > 1 for shift in page.shifts().values())
    assert page.run("return stage.view.scale") > together / 2
    seen, view = page.strong_pixels(), page["view"].rect
    assert 0 < seen["left"] < seen["right"] < view["width"] - 1
    assert 0 < seen["top"] < seen["bottom"] < view["height"] - 1


def test_hostile_names_stay_text_and_a_given_piece_is_there_from_the_start(visit):
    page = visit(hostile_packing())
    assert list(page.shifts()) == ["B (</script><!--)"]
    page.click("next")
    assert page.driver.title.startswith('1 "a" <b> </script><!--')
    assert all(name in page["pieces"].get_attribute("textContent") for name in HOSTILE_NAMES[:4])
    assert not page.driver.find_elements(By.TAG_NAME, "b")


@slow
def test_a_puzzle_shows_its_pieces_and_board_with_their_colours(visit):
    page = visit(coloured_packing().puzzle)
    colours = page.run("return scene.pieces.map((piece) => new Set(piece.shades.map(String)).size)")
    assert dict(zip(page.shifts(), colours, strict=True)) == {"A": 2, "B": 2, "Board": 4}
    assert page.strong_pixels()["count"] > 500


@slow
def test_the_box_is_glass_and_can_be_hidden(visit):
    page = visit(drawer())
    page.press(Keys.END)
    picture = "return byId('view').toDataURL()"
    behind_glass, with_box = page.strong_pixels()["count"], page.run(picture)
    page.untick(-1)
    assert page.run(picture) != with_box
    assert behind_glass == pytest.approx(page.strong_pixels()["count"], rel=0.15)
    assert behind_glass > 500


@slow
@pytest.mark.parametrize("name", BOARDS)
def test_every_grid_is_drawn_and_its_pieces_drop_in_if_it_has_steps(visit, name):
    assert visit(decorated(name).puzzle).strong_pixels()["count"] > 500
    packing = sample(name)
    page = visit(packing)
    if name in ("hexagons", "triangles", "pyramid", "tetrahedron"):
        ((x, y, z),) = next(page.shifts().values() for _ in _next(page, HALFWAY))
        assert x == y == 0 < z
        page.press(Keys.END)
    else:
        assert "There are no steps" in page["notes"].text
    assert len(page.shifts()) == len(packing.pieces)
    assert page.strong_pixels()["count"] > 5000


@slow
def test_the_largest_and_the_smallest_packings_are_drawn(visit):
    page = visit(large_rectangles())
    page.press(Keys.END)
    assert page.strong_pixels()["count"] > 20_000
    empty = replace(large_boxes(), pieces=())
    assert visit(empty).shifts() == {}


@slow
def test_a_browser_without_webgl_is_told_so_and_still_has_the_sentences(tmp_path):
    packsat.render(large_boxes(), output=tmp_path / "page.html")
    with chromium("--disable-3d-apis") as driver:
        page = Page(driver, tmp_path / "page.html")
        page.click("next")
        assert "WebGL is missing" in page["no-webgl"].text
        assert page["caption"].text.startswith("Step 1 of 4")
        page.check_logs()
