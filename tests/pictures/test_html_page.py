import json
import os

import pytest
from move_samples import drawer, hook_and_cage
from picture_samples import (
    HOSTILE_NAMES,
    chain_links,
    coloured_packing,
    hostile_packing,
    large_boxes,
    program,
)
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from packsat.decoders.drawing.style import Style
from packsat.decoders.solid import web_page as html

FLAGS = """--headless --disable-quic --no-first-run --disable-background-networking --disable-component-update
--disable-sync --use-angle=swiftshader --enable-unsafe-swiftshader --window-size=500,600"""
EYE = "return byId('view')._fullLayout.scene._scene.getCamera().eye"


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    for flag in FLAGS.split():
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver"))) as driver:
        driver.set_network_conditions(offline=True, latency=0, throughput=0)
        yield driver


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. Afterwards, checks that it logged no error and asked for nothing but itself."""
    path = tmp_path / "page.html"

    def open_page(text):
        path.write_text(text, encoding="utf-8")
        browser.get("about:blank")
        browser.get_log("performance")
        browser.get(path.as_uri())
        assert browser.find_elements(By.CSS_SELECTOR, "#view canvas")
        assert not browser.find_elements(By.CSS_SELECTOR, "#view .no-webgl")
        return browser

    yield open_page
    assert [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = {e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"}
    assert {url for url in urls if not url.startswith(("data:", "blob:"))} == {path.as_uri()}


def _meshes(page):
    return page.execute_script("return byId('view').data.filter((trace) => trace.type === 'mesh3d')")


def _text(page, name):
    return page.find_element(By.ID, name).text


def test_the_controls_turn_step_pull_apart_and_hide(visit):
    page = visit(html.draw_packing(large_boxes(), Style()))
    assert len(_meshes(page)) == 4
    eye = page.execute_script(EYE)
    drag = webdriver.ActionChains(page, duration=0).click_and_hold(page.find_element(By.ID, "view"))
    drag.move_by_offset(40, 0).move_by_offset(60, 0).release().perform()
    step = page.find_element(By.ID, "step")
    step.send_keys(Keys.HOME)
    assert page.execute_script(EYE) != pytest.approx(eye, abs=0.1)  # turned, and the step did not undo it
    assert _text(page, "caption") == "Step 1 of 4: piece A goes in from above, moving down (-z)"
    assert [mesh["text"] for mesh in _meshes(page)] == ["A"]
    step.send_keys(Keys.ARROW_RIGHT)
    assert len(_meshes(page)) == 2
    step.send_keys(Keys.END)
    page.find_element(By.ID, "apart").send_keys(Keys.END)
    bottom, *others = _meshes(page)
    assert all(max(bottom["z"]) < min(mesh["z"]) for mesh in others)
    page.find_elements(By.CSS_SELECTOR, "#pieces input")[1].click()
    assert [mesh["text"] for mesh in _meshes(page)] == ["A", "C", "D"]


def test_hostile_names_stay_text(visit):
    page = visit(html.draw_packing(hostile_packing(), Style()))
    assert len(_meshes(page)) == len(HOSTILE_NAMES)
    assert page.title.startswith('1 "a" <b> </script><!--')
    assert all(name in _text(page, "pieces") for name in HOSTILE_NAMES[:4])
    assert not any("<" in mesh["text"] for mesh in _meshes(page))
    assert not page.find_elements(By.TAG_NAME, "b")


def test_an_interlocked_packing_says_so_and_has_no_step_control(visit):
    page = visit(html.draw_packing(chain_links(), Style()))
    assert "no assembly order: A is blocked" in _text(page, "notes")
    assert not page.find_element(By.ID, "step").is_displayed()
    assert len(_meshes(page)) == 3


def _lowest(mesh):
    return tuple(min(mesh[axis]) for axis in "xyz")


@pytest.mark.slow
def test_the_page_follows_slides_in_a_glass_box(visit):
    page = visit(html.draw_packing(drawer(), Style()))
    page.find_element(By.ID, "step").send_keys(Keys.HOME)
    key, box = _meshes(page)
    assert (_lowest(key), box["text"]) == ((0, 0, 0), "The box")
    assert box["opacity"] < 0.3
    page.find_element(By.ID, "step").send_keys(Keys.ARROW_RIGHT)
    assert _text(page, "caption") == "Step 2 of 2: piece K slides 1 cell right (+x)"
    page.find_elements(By.CSS_SELECTOR, "#pieces input")[-1].click()
    assert [_lowest(mesh) for mesh in _meshes(page)] == [(1, 0, 0)]


@pytest.mark.slow
def test_the_page_shows_a_sub_assembly_alone_until_it_goes_in(visit):
    page = visit(html.draw_packing(hook_and_cage(), Style()))
    seen = []
    for key in [Keys.HOME, *[Keys.ARROW_RIGHT] * 4]:
        page.find_element(By.ID, "step").send_keys(key)
        seen.append("".join(mesh["text"] for mesh in _meshes(page)))
    assert seen == ["AB", "C", "CT", "ABCT", "ABCT"]


def test_a_puzzle_shows_its_pieces_and_board_with_their_colours(visit):
    meshes = _meshes(visit(html.draw_puzzle(coloured_packing().puzzle, Style())))
    assert {mesh["text"]: len(set(mesh["facecolor"])) for mesh in meshes} == {"A": 2, "B": 2, "Board": 4}
