"""Takes the README's picture of the app again, in Chromium: python docs/images/photograph.py"""

import sys
from dataclasses import replace
from pathlib import Path

import packsat

FOLDER = Path(__file__).resolve().parent
TESTS = FOLDER.parents[1] / "tests"

sys.path += [str(TESTS), str(TESTS / "browser_app")]  # the tests' way to drive the app

from app_tab import AppTab  # noqa: E402
from browsers import browser_named  # noqa: E402
from serving import warm_program  # noqa: E402


def write_position(path: Path) -> None:
    """Writes the six leftmost pieces of a Kanoodle packing."""
    packing = packsat.solve("kanoodle", backend="bitset").packing
    assert packing is not None
    pieces = sorted(packing.pieces, key=lambda piece: max(piece.cells))[:6]
    packsat.render(replace(packing, pieces=tuple(pieces)), "grid", output=path)


if __name__ == "__main__":
    with warm_program() as client, browser_named("chromium") as browser:
        write_position(position := client.folder / "position.txt")
        page = AppTab(browser, client.address, "catalogue/kanoodle/play", (1240, 680), density=1.5)
        page.click("Keys, and positions from files")
        page.upload("Open a position", position)
        page.spot("Undo")  # waits until the pieces lie there
        page.click("Keys, and positions from files")
        page.ask("Hint")
        (FOLDER / "app.png").write_bytes(page.screenshot())
