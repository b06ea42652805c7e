"""Times the app in headless Chromium: hints, painting, and requests during a long count.

python benchmarks/browser_app.py
"""

import sys
import time
from random import Random
from statistics import median

from hints import random_positions
from timing import ROOT, publish

from packsat import render

sys.path += [str(ROOT / "tests"), str(ROOT / "tests" / "browser_app")]  # the tests' way to drive the app

from app_tab import AppTab
from browsers import Browser, browser_named
from serving import Client, warm_program

SIDE = 30
CELLS_A_SECOND = 30  # that the brush passes
# Both take the time from an event to the end of the frame that shows its effect.
TIME_ANSWERS = """(() => {
  window.times = [];
  addEventListener("click", ({ timeStamp, target }) => {
    const look = () => requestAnimationFrame(() => document.querySelector(".answer")
      ? setTimeout(() => times.push(performance.now() - timeStamp)) : look());
    if (target.textContent === "Hint") look();
  });
})()"""
TIME_STROKES = """(() => {
  window.times = [];
  for (const name of ["pointerdown", "pointermove", "pointerup"])
    addEventListener(name, ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - timeStamp))));
})()"""


def hint_times(browser: Browser, client: Client) -> list[float]:
    page, file = AppTab(browser, client.address, "catalogue/kanoodle/play"), client.folder / "position.txt"
    page.click("Keys, and positions from files")
    page.run(TIME_ANSWERS)
    for number, position in enumerate(random_positions("kanoodle", Random(0)), 1):
        render(position, "grid", output=file)
        page.upload("Open a position", file)
        free = set(position.board.cells).difference(*(piece.cells for piece in position.pieces))
        while page.cells_with("free") != free:
            time.sleep(0.05)
        page.click("Hint")
        page.wait(f"times.length === {number}")
    return page.run("times")


def painting_times(browser: Browser, client: Client) -> list[float]:
    (client.folder / "large.toml").write_text(f"[board]\nbox = [{SIDE}, {SIDE}]\n", "utf-8")
    page = AppTab(browser, client.address, "mine/large.toml/edit")
    page.spot((0, 0))
    page.run(TIME_STROKES)
    for y in range(1, SIDE, 6):
        first, *others = (page.spot((x, y)) for x in range(1, SIDE - 1))
        page.point(first)
        page.perform({"type": "pointer", "id": "mouse", "actions": [{"type": "pointerDown", "button": 0}]})
        for spot in others:
            page.point(spot)
            time.sleep(1 / CELLS_A_SECOND)
        page.perform({"type": "pointer", "id": "mouse", "actions": [{"type": "pointerUp", "button": 0}]})
    page.read(f"{SIDE * SIDE - 5 * (SIDE - 2)} cells")
    return page.run("times")


def request_times(client: Client, backend: str) -> list[float]:
    """Opens a puzzle again and again, during the first five seconds of a count that takes far longer."""
    times, end = [], time.perf_counter() + 5
    with client.searching("count", asked={"text": client.text_of("one-sided-9x10"), "backend": backend}):
        while (start := time.perf_counter()) < end:
            client.text_of("kanoodle")
            times.append(1000 * (time.perf_counter() - start))
            time.sleep(0.05)
    while client.call("status")["searches"]:
        time.sleep(0.1)
    return times


def main() -> None:
    with warm_program() as client:
        with browser_named("chromium") as browser:
            times = {
                "A Kanoodle hint, from ten positions": hint_times(browser, client),
                f"A move of the brush on {SIDE}×{SIDE}": painting_times(browser, client),
            }
        for backend in "auto", "cpsat", "pysat":
            times[f"Opening a puzzle while `{backend}` counts"] = request_times(client, backend)
    rows = [[name, f"{median(each):.0f}", f"{max(each):.0f}"] for name, each in times.items()]
    publish("benchmarks.md", "app", ["Action", "Median, ms", "Longest, ms"], rows)


if __name__ == "__main__":
    main()
