"""The keys `opening` and `group`, in TOML and in BurrTools files."""

import gzip
from pathlib import Path

import pytest

import packsat
from packsat.puzzles import dumps

pytestmark = pytest.mark.usefixtures("in_scratch")

DOMINOES = "\n[[pieces]]\nbox = [2, 1, 1]\ncount = 2\n"
GROUPED = """
[board]
box = [3, 2, 1]
[[pieces]]
box = [2, 1, 1]
group = "cage"
[[pieces]]
box = [2, 1, 1]
[[pieces]]
box = [1, 1, 1]
count = 2
group = "cage"
"""


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (
            "box = [2, 2, 1]\nopening = [[0, 0, 0]]",
            r"cell \[0, 0, 0\] is not in the wall: it is on the board",
        ),
        ("box = [2, 2, 1]\nopening = [[0, 0, 2]]", r"not in the wall: the box runs from \[-1, -1, -1\] to"),
        ("box = [2, 2, 1]\nopening = 'tpo'", "unknown side 'tpo'; did you mean 'top'"),
        ("box = [2, 2, 1]\nopening = true", "expected a side"),
        ("box = [2, 1, 2]\nopening = [[-1, 0]]", "mixed dimensions"),
        ("opening = 'top'", "'opening' needs a board"),
        ("box = 'any'\nopening = 'top'", "'opening' needs a board"),
        ("box = [9000, 9000, 9000]\nopening = 'top'", "too large: .* cells in a box with an opening"),
    ],
)
def test_a_bad_opening_gets_one_message(board, message):
    with pytest.raises(packsat.InputError, match=message):
        packsat.loads(f"[board]\n{board}{DOMINOES}")


@pytest.mark.parametrize(
    "text",
    [
        GROUPED,
        f"[board]\nbox = [2, 2, 1]\nopening = 'Front'{DOMINOES}",
        f"[board]\nbox = [2, 2]\nopening = [[-1, 0]]{DOMINOES}",
    ],
)
def test_toml_keeps_them(text):
    assert packsat.loads(dumps(packsat.loads(text))) == packsat.loads(text)


@pytest.mark.parametrize(
    "board", ["box = [2, 2, 1]\nopening = [[-1, 0, 0]]", "box = [2, 1, 3]\nopening = 'top'\ngaps = true"]
)
def test_the_box_becomes_a_piece_that_keeps_its_place(board):
    puzzle = packsat.loads(f"[board]\n{board}{DOMINOES}")
    assert "the box becomes a piece" in packsat.convert(puzzle, "box.xmpuzzle")[0]
    for options in {"up_to": "none"}, {"buildable": True}:
        assert packsat.count("box.xmpuzzle", **options).count == packsat.count(puzzle, **options).count


def test_burrtools_files_keep_groups_also_of_some_copies():
    puzzle = packsat.loads(GROUPED)
    assert "group names: they become numbers" in packsat.convert(puzzle, "groups.xmpuzzle")
    again = packsat.load("groups.xmpuzzle")
    assert [(piece.most, piece.group) for piece in again.pieces] == [(1, "1"), (1, ""), (2, "1")]
    assert packsat.count(again).count == packsat.count(puzzle).count


def test_groups_that_cannot_be_read_are_named(caplog):
    packsat.convert(packsat.loads(GROUPED), "groups.xmpuzzle")
    text = gzip.decompress(Path("groups.xmpuzzle").read_bytes()).decode()
    packsat.loads(text.replace("<group ", '<group group="2" count="2" /><group '))
    assert "Not read: groups that share copies" in caplog.text


def test_reading_groups_keeps_the_checkpoints_of_burrtools_files():
    packsat.convert(packsat.loads(GROUPED.replace('group = "cage"', "", 1)), "groups.xmpuzzle")
    text = gzip.decompress(Path("groups.xmpuzzle").read_bytes()).decode()
    before = packsat.count(packsat.loads(text.replace('group="1"', "")), checkpoint="count.db")
    assert packsat.count("groups.xmpuzzle", checkpoint="count.db").count == before.count
