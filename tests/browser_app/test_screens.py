"""Each screen in a browser, used as a person would. No page may log an error, or load from elsewhere."""

import os

import pytest
from app_tab import DESKTOP, ENTER, PHONE, RIGHT, AppTab
from browsers import BROWSERS, browser_named
from running import run
from serving import fail_as_a_full_disk, served, wait_until

import packsat

pytestmark = pytest.mark.slow

TRAY = """title = "Tray"
[board]
box = [3, 2]
[[pieces]]
name = "D"
box = [2, 1]
count = 3
"""
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser(request):
    with browser_named(getattr(request, "param", "chromium")) as started:
        yield started


@pytest.fixture
def visit(browser, client):
    pages = []

    def check_last():
        for page in pages[-1:]:
            assert page.errors() == []
            assert all(it.startswith((client.address, "blob:")) for it in page.requests())

    def open_screen(screen="", size=DESKTOP):
        check_last()
        pages.append(AppTab(browser, client.address, screen, size))
        return pages[-1]

    (client.folder / "tray.toml").write_text(TRAY, "utf-8")
    yield open_screen
    check_last()


def saved(page, path):
    page.wait("document.querySelector('.saved')?.textContent === 'Saved'")
    return packsat.load(path)


@pytest.mark.parametrize("browser", BROWSERS, indirect=True)
def test_from_a_drawing_to_a_hint_and_a_download(visit, client):
    page = visit()
    page.click("Draw a new puzzle")
    for name, text in ("Title", "Gift"), ("Width", "3"), ("Height", "2"):
        page.type(name, text)
    page.click("Start drawing", "Add a piece")
    page.paint((0, 0), (1, 0), (1, 1))
    page.read("3 too few")
    page.type("Copies", "2")
    page.read("The board has 6 cells. The pieces have 6.")
    assert packsat.count(saved(page, client.folder / "gift.toml"), up_to="none").count == 2

    page.click("Play", "Piece A", (2, 0))
    laid = page.cells_with("piece A")
    assert (len(laid), page.ask("Can this be finished?")[0]) == (3, "found")
    assert page.ask("Hint")[0] == "found"
    assert page.cells_with("piece A") == laid
    page.click("Follow the hint")
    assert len(page.cells_with("piece A")) == 6

    page.click("Download")
    assert page.ask("TOML")[0] == "found"
    assert page.run("finding.downloaded('gift.toml')") == (client.folder / "gift.toml").read_text("utf-8")


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_screen_fits_the_window_and_names_its_controls(visit, size):
    screens = {"": "Remove tray.toml", "new": "Start drawing", "design": "Design"}
    tabs = {"play": "Hint", "solve": "Count all", "cards": "Make cards", "download": "PDF"}
    screens |= {f"catalogue/soma/{tab}": control for tab, control in tabs.items()}
    screens |= {"catalogue/soma/edit": "Edit a copy", "mine/tray.toml/edit": "Piece D ×3"}
    page = visit(size=size)
    for screen, control in screens.items():
        page.run(f"location.hash = '#/{screen}'")
        page.spot(control)
        page.run("document.querySelectorAll('details').forEach(it => it.open = true)")
        assert page.run("finding.flaws()") == [], screen


def test_the_start_screen_searches_opens_files_and_removes(visit, client, tmp_path):
    page = visit()
    page.type("Search the built-in puzzles", "bedlam")
    page.wait("!!document.querySelector('[href*=bedlam] canvas')")
    assert page.run("document.querySelector('[href*=soma]').checkVisibility()") is False
    page.run("void (window.confirm = () => true)")
    page.click("Remove tray.toml")
    page.read("has been moved to")
    (tmp_path / "bad.toml").write_text(TRAY.replace("count", "cuont"), "utf-8")
    page.upload("Open a file", tmp_path / "bad.toml")
    page.read("cuont")
    run("convert", "soma", tmp_path / "cube.xmpuzzle")
    page.upload("Open a file", tmp_path / "cube.xmpuzzle")
    assert page.ask("Can this be finished?")[0] == "found"
    assert client.call("mine") == ["cube.toml"]


@pytest.mark.parametrize(
    ("choice", "grid"),
    [("Cubes", "square"), ("Hexagons", "hexagon"), ("Triangles", "triangle"), ("Balls", "sphere")],
)
def test_the_editor_paints_on_each_grid(visit, client, choice, grid):
    page = visit("new")
    page.click(choice, "Start drawing", "Add a piece", (0, 0), (1, 0))
    if is_solid := choice in ("Cubes", "Balls"):
        page.click("2", (0, 0, 1))
    puzzle = saved(page, client.folder / "my-puzzle.toml")
    assert (puzzle.grid, puzzle.flat, puzzle.pieces[0].shape.volume) == (grid, not is_solid, 2 + is_solid)


def test_the_editor_tells_of_loose_pieces_and_copies_and_can_undo_and_mirror(visit):
    page = visit("mine/tray.toml/edit")
    page.click("Add a piece", (0, 0), (0, 2))
    page.read("This piece is not connected.")
    page.click("Undo", (0, 1))
    page.read("This is the same piece as D.")
    page.click("Undo")
    assert page.cells_with("painted") == {(0, 0, 0)}
    page.click("Redo")
    assert page.cells_with("painted") == {(0, 0, 0), (0, 1, 0)}
    page.click((1, 0), "Mirror")
    page.wait("finding.control([1, 1, 0]).ariaLabel.endsWith('painted')")
    assert page.cells_with("painted") == {(0, 0, 0), (1, 0, 0), (1, 1, 0)}


def test_the_editor_saves_sets_gaps_an_opening_and_rules_and_names_stay_text(visit, client):
    page = visit("mine/tray.toml/edit")
    page.choose("Cells that may stay empty", "any")
    page.choose("A box around it", "top")
    page.choose("A set of pieces", "trominoes")
    page.click("Add the set")
    page.read("The pieces have 12")
    page.click("Add a rule")
    page.choose("Rule", "touch")
    page.click("Add the rule", "Piece D ×3")
    page.type("Name", MARKUP)
    page.type("Title", MARKUP)
    page.read(f"Every {MARKUP} must touch")
    puzzle = saved(page, client.folder / "tray.toml")
    assert (puzzle.board.gaps, puzzle.board.opening, len(puzzle.pieces)) == (True, "top", 3)
    assert puzzle.title == puzzle.pieces[0].name == puzzle.rules[0].arguments[0] == MARKUP
    page.click("Play", f"Piece {MARKUP}", "packsat: all puzzles")
    page.read(MARKUP)
    assert page.run("document.querySelectorAll('main img').length") == 0


def test_pieces_are_laid_by_keys_by_touch_and_by_marking_their_cells(visit):
    page = visit("mine/tray.toml/play", PHONE)
    page.spot("Piece D")
    page.run("finding.control('Piece D').focus()")
    page.press(ENTER, "r", RIGHT, ENTER)
    assert page.cells_with("piece D") == {(2, 0, 0), (2, 1, 0)}
    page.touch([page.spot((2, 0)), page.spot((1, 0))])
    assert page.cells_with("piece D") == {(1, 0, 0), (1, 1, 0)}
    page.click("Put back")
    page.paint((0, 0), (0, 1))
    page.click("Put D here")
    assert len(page.cells_with("piece D")) == 4
    page.click((0, 0))
    assert page.cells_with("piece D") == {(1, 0, 0), (1, 1, 0)}


def test_a_date_is_chosen_by_clicks_and_its_solutions_are_counted_browsed_and_played(visit):
    page = visit("catalogue/a-puzzle-a-day/")
    page.click(
        *(cell for label, cell in packsat.load("a-puzzle-a-day").board.labels if label in ("Oct", "6"))
    )
    page.click("Solve")
    assert page.ask("Count all")[1].startswith("7 solutions")
    assert page.cells_with("piece R") == set()
    page.ask("Browse all")
    first = [page.cells_with(f"piece {name}") for name in "RPVZLUYN"]
    page.click("Next")
    assert first != [page.cells_with(f"piece {name}") for name in "RPVZLUYN"]
    page.click("Show the steps")
    page.wait("document.querySelector('.player > div')?.shadowRoot.querySelector('#view').offsetHeight > 100")


def test_stop_ends_a_count_and_so_does_leaving_the_puzzle(visit, client):
    page = visit("catalogue/one-sided-9x10/solve")
    page.click("Count all")
    page.read("solutions so far")
    kind, words = page.ask("Stop")
    assert (kind, words[:13]) == ("unknown", "Stopped early")
    page.click("Count all")
    page.read("solutions so far")
    page.click("packsat: all puzzles")
    wait_until(lambda: client.call("status")["searches"] == 0)


def test_a_design_is_saved_and_its_cards_are_played(visit, client):
    page = visit("design")
    assert page.ask("Design")[0] == "found"
    page.reload()
    page.click("Save and play", "Cards")
    assert packsat.count(client.folder / "my-design.toml").count == 1
    page.type("Pieces on each card", "2")
    assert page.ask("Make cards")[0] == "found"
    assert page.run("finding.downloaded('my-design-cards.pdf')").startswith("%PDF")
    page.click("1 · starter")
    assert "1 way" in page.ask("Hint")[1]


def test_a_wrong_measure_is_refused_beside_its_button(visit):
    page = visit("mine/tray.toml/download")
    page.type("Kerf", "30")
    assert page.ask("Cut file (SVG)")[0] == "refused"
    assert "laser cutter" in page.run("document.querySelector('.answer').closest('section').innerText")
    page.type("Kerf", "0.2")
    assert page.ask("Cut file (SVG)")[0] == "found"
    assert "<svg" in page.run("finding.downloaded('tray.svg')")


def test_a_change_from_elsewhere_is_kept_and_so_is_ones_own(visit, client):
    page = visit("mine/tray.toml/edit")
    page.spot((0, 0))
    (client.folder / "tray.toml").write_text(theirs := TRAY.replace("Tray", "Theirs"), "utf-8")
    page.click((0, 0))
    page.read("Your drawing is not saved.")
    page.reload()
    page.click("Save mine as a copy")
    page.read("tray-2.toml")
    assert (client.folder / "tray.toml").read_text("utf-8") == theirs
    assert packsat.load(client.folder / "tray-2.toml").board.shape.volume == 5


def test_a_tab_whose_save_failed_does_not_later_save_over_another(visit, browser, client, monkeypatch):
    first = visit("mine/tray.toml/edit")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail_as_a_full_disk)
        first.click((0, 0))
        first.read("is not saved")
        second = AppTab(browser, client.address, "mine/tray.toml/edit", tab=browser.new_tab())
        second.read("is not saved")
    second.click((0, 1))
    assert saved(second, client.folder / "tray.toml").board.shape.volume == 4
    second.close()
    first.click("Try again")
    first.read("changed or removed in another tab")
    assert packsat.load(client.folder / "tray.toml").board.shape.volume == 4


@pytest.mark.parametrize(("old", "new"), [("Tray", "Theirs"), ("count", "cuont")])
def test_a_change_from_elsewhere_is_offered_on_coming_back(visit, client, old, new):
    page = visit("mine/tray.toml/download")
    page.spot("TOML")
    (client.folder / "tray.toml").write_text(TRAY.replace(old, new), "utf-8")
    page.run("dispatchEvent(new Event('focus'))")
    page.click("Load the change")
    page.read(new)


@pytest.mark.parametrize("reloads", [False, True])
def test_a_drawing_whose_file_has_gone_can_be_saved_and_drawn_on(visit, client, reloads):
    page = visit("mine/tray.toml/edit")
    page.spot((0, 0))
    (client.folder / "tray.toml").unlink()
    page.click((0, 0))
    page.read("is not saved")
    if reloads:
        page.reload()
    page.click("Save my drawing as a copy" if reloads else "Save mine as a copy")
    assert saved(page, client.folder / "tray.toml").board.shape.volume == 5
    page.click((0, 1))
    assert saved(page, client.folder / "tray.toml").board.shape.volume == 4


def test_solve_keeps_an_answer_and_says_when_its_position_has_changed(visit):
    page, changed = visit("mine/tray.toml/solve"), "The position has changed"
    page.ask("Show a solution")
    page.click("Play", "Piece D", (0, 0), "Solve")
    page.read(changed)
    assert len(page.cells_with("piece D")) == 6
    assert "from this position" in page.ask("Count all")[1]
    assert changed not in page.run("document.body.innerText")
    page.click("Keep the 1 piece on the table")
    page.read(changed)


def test_an_answer_is_seen_on_a_phone_although_a_piece_was_in_the_hand(visit):
    page = visit("mine/tray.toml/play", PHONE)
    page.click("Piece D")
    page.ask("Can this be finished?")
    assert page.run("document.querySelector('.answer').checkVisibility()")


def test_ones_own_position_can_be_kept_after_an_undo(visit, client):
    page = visit("mine/tray.toml/play")
    page.spot((0, 0))
    client.call("save_position", name="tray.toml", value={"pieces": [], "blocked": [[0, 0, 0]]}, version="")
    page.click("Piece D", (0, 0))
    page.read("is not saved")
    page.click("Undo", "Keep mine")
    saved(page, client.folder / "tray.toml")
    assert client.call("open", shelf="mine", name="tray.toml")["position"]["value"]["blocked"] == []


def test_a_failed_save_is_shown_and_can_be_tried_again(visit, client, monkeypatch):
    page = visit("mine/tray.toml/edit")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail_as_a_full_disk)
        page.click((0, 0))
        page.read("space left on device")
    page.click("Try again")
    assert saved(page, client.folder / "tray.toml").board.shape.volume == 5


def test_a_restart_loses_neither_a_position_nor_a_drawing(browser, tmp_path):
    (tmp_path / "tray.toml").write_text(TRAY, "utf-8")
    with served(tmp_path) as client:
        page = AppTab(browser, client.address, "mine/tray.toml/play")
        page.click("Piece D", (0, 0))
        laid = page.cells_with("piece D")
        saved(page, tmp_path / "tray.toml")
        page.click("Edit")
        page.read("The board has 6 cells")
    page.click((3, 0))
    page.read("Your drawing is not saved.")
    with served(tmp_path, client.port) as client:
        page = AppTab(browser, client.address, "mine/tray.toml/play")
        page.spot((3, 0))
        assert (len(laid), page.cells_with("piece D")) == (2, laid)
        assert saved(page, tmp_path / "tray.toml").board.shape.volume == 7
        assert page.errors() == []
