"""The web page, used in a browser as its reader would."""

from dataclasses import replace
from itertools import combinations
from math import dist

import pytest
from browsers import spot_in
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
from web_browser import (
    ALONE,
    ARRIVED,
    AT_REST,
    AT_START,
    DESKTOP,
    END,
    HALFWAY,
    HOME,
    IN_PLACE,
    LEFT,
    PHONE,
    RIGHT,
    SPACE,
)

import packsat
from packsat.assembly.steps import assembly_of
from packsat.decoders.drawing.captions import piece_titles

pytestmark = pytest.mark.slow


def _play_by_the_buttons(page, packing):
    """Each piece goes on from where it was left, along the way that the instructions name."""
    titles, steps = piece_titles(packing), assembly_of(packing, None).steps
    assert page.shifts() == {}
    for number, step in enumerate(steps, 1):
        alone, start, halfway, end = (
            page.shifts() for _ in page.next_step(ALONE, AT_START, HALFWAY, AT_REST)
        )
        assert page.get("caption").startswith(f"Step {number} of {len(steps)}")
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
    assert (page.get("caption"), page.get("next", "disabled")) == ("Finished.", True)
    assert page.shifts() == dict.fromkeys(titles, IN_PLACE)


def _shifts(packing, shapes):
    titles, homes = piece_titles(packing), [piece.shape.origin for piece in packing.pieces]
    return {
        titles[at]: [now - home for now, home in zip(shape.origin, homes[at], strict=True)]
        for at, shape in shapes.items()
    }


def _all_controls_are_in_view(page, size):
    boxes = [
        page.rect(name) for name in ("view", "caption", "back", "play", "next", "step", "apart", "solution")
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
    assert page.rect("next")["height"] >= 44
    assert all(map(page.is_in_sight, ("caption", "next", "solution")))


def test_a_sub_assembly_is_built_put_in_and_slid_on_a_phone(visit):
    page = visit(hook_and_cage())
    _all_controls_are_in_view(page, PHONE)
    _play_by_the_buttons(page, hook_and_cage())


@pytest.mark.parametrize(
    ("name", "size"), [("bedlam", PHONE), ("six-piece-burr-level-5", DESKTOP), ("soma-lidded-box", PHONE)]
)
def test_puzzles_of_the_catalogue_are_played_to_the_end(visit, name, size):
    packing = packsat.solve(name, buildable=True).packing
    page = visit(packing, size=size)
    _all_controls_are_in_view(page, size)
    _play_by_the_buttons(page, packing)


@pytest.mark.parametrize("packing", [burr(), drawer()], ids=["burr", "box"])
def test_slides_are_played_on_a_phone_on_its_side(visit, packing):
    page = visit(packing, size=PHONE[::-1])
    _all_controls_are_in_view(page, PHONE[::-1])
    _play_by_the_buttons(page, packing)


def test_the_pixels_of_a_piece_pass_between_its_start_and_its_place_and_back(visit):
    page = visit(large_boxes())
    assert page.strong_pixels()["count"] == 0  # the start gives nothing away
    start, halfway, end = (page.strong_pixels()["y"] for _ in page.next_step(AT_START, HALFWAY, ARRIVED))
    assert start + 20 < halfway < end - 20
    page.click("back", then=500)
    assert page.strong_pixels()["y"] == pytest.approx(halfway, abs=1)
    page.tick(AT_REST)
    assert (page.strong_pixels()["count"], page.get("back", "disabled")) == (0, True)


def test_keys_slider_play_and_the_solution(visit):
    page = visit(large_boxes())
    page.click("next")
    page.press(SPACE, then=HALFWAY)  # the button that was clicked does not take the key
    page.press(SPACE)
    paused = page.shifts()
    page.tick(10 * AT_REST)
    assert page.shifts() == paused != {"A": IN_PLACE}
    page.press(RIGHT, then=AT_REST)
    page.click("solution")
    assert len(page.shifts()) == 4
    page.click("solution")
    assert page.get("caption").startswith("Step 2 of 4")
    for key, stop in (LEFT, "1"), (END, "5"), (RIGHT, "5"), (HOME, "0"):
        page.press(key)
        assert page.get("step", "value") == stop
    page.click("step")  # in its middle
    assert len(page.shifts()) in (2, 3)
    page.click("play")
    for _ in range(3):
        page.tick(2 * AT_REST)
    assert (page.get("caption"), page.get("play")) == ("Finished.", "Play")


def test_with_reduced_motion_a_step_is_shown_at_once_with_its_piece_on_a_card(visit):
    page = visit(large_boxes(), first="probe.reduceMotion()")
    page.click("next")
    assert (page.shifts(), page.get("card", "checkVisibility({ visibilityProperty: true })")) == (
        {"A": IN_PLACE},
        True,
    )
    page.click("back")
    assert page.shifts() == {}


def test_turning_zooming_hiding_and_naming(visit):
    page = visit(chain_links())
    assert not page.is_in_sight("next")
    first = page.strong_pixels()
    page.drag((140, 250), (220, 250))
    turned = page.strong_pixels()
    assert dist((first["x"], first["y"]), (turned["x"], turned["y"])) > 3
    page.scroll((180, 250), 120)
    page.settle()
    assert page.strong_pixels()["count"] < 0.8 * turned["count"]
    page.click("reset")
    assert page.strong_pixels() == first
    page.untick(0)
    page.untick(1)
    cube = page.strong_pixels()
    page.point((cube["x"], cube["y"] + page.rect("view")["y"]))
    assert (list(page.shifts()), page.get("name")) == (["C"], "C")


def test_two_fingers_zoom(visit):
    page = visit(chain_links())
    before = page.strong_pixels()["count"]
    page.touch([(80, 250), (130, 250)], [(280, 250), (230, 250)])
    assert page.strong_pixels()["count"] == pytest.approx(before / 4, rel=0.2)


def test_pulled_apart_the_pieces_stay_large_and_in_the_picture(visit):
    page = visit(burr())
    page.press(END)
    together = page.run("packsatPlayer.stage.drawn.view.scale")
    page.drag(spot_in(page.rect("apart"), 0.99))
    assert min(dist(shift, IN_PLACE) for shift in page.shifts().values()) > 0.9
    assert page.run("packsatPlayer.stage.drawn.view.scale") > together / 2
    seen, view = page.strong_pixels(), page.rect("view")
    assert 0 < seen["left"] < seen["right"] < view["width"] - 1
    assert 0 < seen["top"] < seen["bottom"] < view["height"] - 1


def test_hostile_names_stay_text_and_a_given_piece_is_there_from_the_start(visit):
    page = visit(hostile_packing())
    assert list(page.shifts()) == ["B (</script><!--)"]
    page.click("next")
    assert page.run("document.title").startswith('1 "a" <b> </script><!--')
    assert all(name in page.get("pieces") for name in HOSTILE_NAMES[:4])
    assert not page.run("document.querySelectorAll('b').length")


def test_a_puzzle_shows_its_pieces_and_board_with_their_colours(visit):
    page = visit(coloured_packing().puzzle)
    colours = page.run("packsatPlayer.scene.pieces.map((piece) => new Set(piece.shades.map(String)).size)")
    assert dict(zip(page.shifts(), colours, strict=True)) == {"A": 2, "B": 2, "Board": 4}
    assert page.strong_pixels()["count"] > 500


def test_the_box_is_glass_and_can_be_hidden(visit):
    page = visit(drawer())
    page.press(END)
    picture = "probe.find('view').toDataURL()"
    behind_glass, with_box = page.strong_pixels()["count"], page.run(picture)
    page.untick(-1)
    assert page.run(picture) != with_box
    assert behind_glass == pytest.approx(page.strong_pixels()["count"], rel=0.15)
    assert behind_glass > 500


@pytest.mark.parametrize("name", BOARDS)
def test_every_grid_is_drawn_and_its_pieces_drop_in_if_it_has_steps(visit, name):
    assert visit(decorated(name).puzzle).strong_pixels()["count"] > 500
    packing = sample(name)
    page = visit(packing)
    if name in ("hexagons", "triangles", "pyramid", "tetrahedron"):
        ((x, y, z),) = next(page.shifts().values() for _ in page.next_step(HALFWAY))
        assert x == y == 0 < z
        page.press(END)
    else:
        assert "There are no steps" in page.get("notes")
    assert len(page.shifts()) == len(packing.pieces)
    assert page.strong_pixels()["count"] > 5000


def test_the_largest_and_the_smallest_packings_are_drawn(visit):
    page = visit(large_rectangles())
    page.press(END)
    assert page.strong_pixels()["count"] > 20_000
    empty = replace(large_boxes(), pieces=())
    assert visit(empty).shifts() == {}


def test_a_browser_without_webgl_is_told_so_and_still_has_the_sentences(visit):
    page = visit(large_boxes(), first="probe.withoutWebgl()")
    page.click("next")
    assert page.is_in_sight("no-webgl")
    assert page.get("caption").startswith("Step 1 of 4")


def test_the_page_plays_by_its_own_clock(visit):
    page = visit(large_boxes(), first="probe.useRealClock()")
    page.click("next")
    page.run("probe.atRest()")
    assert page.shifts() == {"A": IN_PLACE}
    assert page.strong_pixels()["count"] > 500
