"""The answers and files that the page gets. They must be those of the Python API."""

import io
import re
from base64 import b64decode, b64encode
from zipfile import ZipFile

import pytest

import packsat
from packsat.app import jobs
from packsat.app.words import in_plain_words

DOMINOES = '[board]\nbox = [3, 2]\n[[pieces]]\nname = "D"\nbox = [2, 1]\ncount = 3\n'
DEAD_END = [{"name": "D", "cells": [[0, 0, 0], [1, 0, 0]]}, {"name": "D", "cells": [[1, 1, 0], [2, 1, 0]]}]
MEASURES = {"unit": 18, "clearance": 0.3, "bed": [300, 300], "with_box": True}


def file_in(answer):
    return answer["data"]["file"]["ending"], b64decode(answer["data"]["file"]["content"])


@pytest.mark.parametrize("backend", ["auto", "bitset", "cpsat", "pysat"])
def test_a_count_has_the_chosen_back_end_and_convention(shared, backend):
    for up_to, headline in ("none", "3 solutions"), ("mirror", "2 solutions"):
        answer = shared.search("count", asked={"text": DOMINOES, "backend": backend, "up_to": up_to})
        assert answer["headline"] == headline
        assert backend == "auto" or backend in answer["detail"]


def test_asking_whether_it_can_be_finished_shows_nothing_of_the_solution(shared):
    answer = shared.ask("finish", "soma")
    assert (answer["kind"], answer["data"], answer["items"], answer["detail"]) == ("found", {}, [], "")


@pytest.mark.parametrize("question", ["finish", "solve", "count"])
def test_a_dead_end_is_a_proved_no(shared, question):
    answer = shared.search(question, asked={"text": DOMINOES, "pieces": DEAD_END})
    assert (answer["kind"], answer["items"]) == ("none", [])
    assert question == "finish" or answer["headline"] == "No solution from this position"


def test_hints_lead_out_of_a_dead_end_to_a_solution(shared):
    pieces = DEAD_END
    for _ in range(4):
        hint = shared.search("hint", asked={"text": DOMINOES, "pieces": pieces})["data"]
        pieces = [piece for piece in pieces if piece["cells"] not in hint["take_back"]]
        pieces += [hint["place"]] if hint["place"] else []
    assert len({tuple(cell) for piece in pieces for cell in piece["cells"]}) == 6
    assert hint == {"take_back": [], "place": None}


def test_each_kind_of_no_says_what_was_proved(shared):
    assert shared.ask("solve", "soma", blocked=[[0, 0, 0]])["headline"] == "No solution"
    ring = (
        "[[pieces]]\ncells = [[0,0,0],[1,0,0],[2,0,0],[0,1,0],[2,1,0],[0,2,0],[1,2,0],[2,2,0]]\ncount = 2\n"
    )
    cells = {(x, y, 1) for x in range(3) for y in range(3)} - {(1, 1, 1)}
    cells |= {(x, 1, z) for x in range(1, 4) for z in range(3)} - {(2, 1, 1)}
    linked = {"text": f"[board]\ncells = {[list(cell) for cell in cells]}\n{ring}"}
    assert shared.search("finish", asked=linked)["headline"] == "The pieces fit, but mind this"
    for choice, words in (
        ({"buildable": True}, "comes apart by slides"),
        ({"side": "top"}, "one straight slide"),
    ):
        answer = shared.search("solve", asked=linked | choice)
        assert (answer["kind"], words in answer["headline"]) == ("none", True)


def test_a_calendar_asks_for_its_date_and_does_not_say_no(shared):
    answer = shared.ask("hint", "a-puzzle-a-day")
    assert (answer["kind"], "2 more cells" in answer["headline"]) == ("refused", True)
    date = [cell for label, cell in packsat.load("a-puzzle-a-day").board.labels if label in ("Oct", "6")]
    assert shared.ask("count", "a-puzzle-a-day", blocked=date)["headline"] == "7 solutions"


def test_browsing_goes_on_where_it_ended(shared):
    asked, records = {"text": shared.text_of("pentominoes-3x20"), "up_to": "none"}, []
    for skip in 0, 5:
        answer = shared.search("browse", asked=asked, skip=skip)
        records.append([item["record"] for item in answer["items"]])
    assert (len(set(records[0])), records[1], answer["data"]) == (8, records[0][5:], {"has_more": False})
    assert shared.search("browse", asked={"text": shared.text_of("soma")}, skip=0)["data"]["has_more"]


def test_the_instructions_are_for_the_solution_that_was_shown(shared):
    asked = {"text": shared.text_of("soma")}
    record = shared.search("browse", asked=asked, skip=0)["items"][7]["record"]
    [packing] = packsat.read_packings("soma", io.StringIO(record))
    answer = shared.search("instructions", asked=asked, format="svg", record=record, paper="a4")
    assert file_in(answer) == ("svg", packsat.render(packing, "svg").encode())
    assert len(shared.search("steps", asked=asked, record=record)["data"]["pieces"]) == 7


@pytest.mark.parametrize(
    ("search", "format", "start"),
    [
        ("instructions", "pdf", b"%PDF"),
        ("instructions", "html", b"<!DOCTYPE html>"),
        ("parts", "3mf", b"PK"),
        ("parts", "cut", b"<"),
        ("parts", "dxf", b"  0\nSECTION"),
        ("puzzle_file", "toml", DOMINOES.encode()),
        ("puzzle_file", "xmpuzzle", b"\x1f\x8b"),
    ],
)
@pytest.mark.slow
def test_each_output_can_be_downloaded(shared, search, format, start):
    more = {"instructions": {"record": None, "paper": "letter"}, "parts": {"measures": MEASURES}}.get(
        search, {}
    )
    ending, content = file_in(shared.search(search, asked={"text": DOMINOES}, format=format, **more))
    assert (ending, content[: len(start)]) == (format.replace("cut", "svg"), start)


@pytest.mark.slow
def test_several_beds_come_as_an_archive_and_one_too_small_is_refused_by_its_control(shared):
    def parts(bed):
        return shared.search(
            "parts", asked={"text": DOMINOES}, format="stl", measures=MEASURES | {"bed": bed}
        )

    ending, content = file_in(parts([90, 90]))
    assert (ending, ZipFile(io.BytesIO(content)).namelist()[:2]) == ("zip", ["bed-1.stl", "bed-2.stl"])
    assert (parts([30, 30])["kind"], "`" in parts([30, 30])["headline"]) == ("refused", False)


def test_a_position_is_read_from_a_file(shared):
    answer = shared.search(
        "read_position", asked={"text": DOMINOES}, content=b64encode(b"D..\nD..\n").decode()
    )
    assert [piece["cells"] for piece in answer["data"]["pieces"]] == [[[0, 0, 0], [0, 1, 0]]]


@pytest.mark.slow
def test_a_design_and_its_cards_have_one_solution(shared):
    board = shared.call("expand", grid="square", section="board", key="box", value="5x4")
    sketch = shared.search("design", sketch=board, wishes={"parts": 4})["data"]["sketch"]
    text = shared.call("review", sketch=sketch)["text"]
    assert packsat.count(packsat.loads(text)).count == 1
    cards = shared.search("cards", asked={"text": text}, number=2, given=None, seed=0, paper="a4")
    assert (len(cards["data"]["cards"]), file_in(cards)[1][:4]) == (2, b"%PDF")
    for card in cards["data"]["cards"]:
        answer = shared.search("count", asked={"text": text, "pieces": card["pieces"], "up_to": "none"})
        assert answer["headline"] == "1 solution from this position"


@pytest.mark.slow
def test_stop_keeps_the_cards_so_far_however_long_their_booklet_takes(shared, monkeypatch):
    monkeypatch.setattr(jobs, "_SECONDS_TO_STOP", 0)
    wishes = {"number": 5000, "given": None, "seed": 0, "paper": "a4"}
    with shared.searching("cards", "deck", asked={"text": shared.text_of("kanoodle")}, **wishes) as states:
        next(state for state in states if state["share"])
        shared.call("stop", ticket="deck")
        answer = list(states)[-1]["answer"]
    assert (answer["kind"], file_in(answer)[1][:4]) == ("unknown", b"%PDF")


def test_an_impossible_design_is_refused_in_the_pages_words(shared):
    board = shared.call("expand", grid="square", section="board", key="box", value="3x3x3")
    answer = shared.search("design", sketch=board, wishes={"parts": 3, "level": 4})
    assert (answer["kind"], re.findall("`|--", answer["headline"])) == ("refused", [])


def test_a_name_in_quotes_stays_as_it_was_typed():
    assert in_plain_words("no packing has piece 'packing' or '`box`'") == (
        "No solution has piece 'packing' or '`box`'."
    )
    assert in_plain_words("ann's packing.toml: it is empty") == "ann's packing.toml: it is empty."
