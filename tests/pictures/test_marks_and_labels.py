"""Pictures mark the pieces that are new, and show the labels of the board."""

from dataclasses import replace
from xml.etree.ElementTree import fromstring

import pytest
from grid_samples import decorated
from move_samples import drawer
from picture_samples import packing_of

from packsat import load, loads, read_packings, render
from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import OPENING_BLUE, hex_code, pale, palette_colour
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.shape import Box

DATED = """
[board]
box = "3x2"
gaps = true
labels = "Jan Feb Mar\\n1 2 a"

[[pieces]]
name = "A"
box = "2x1"

[[pieces]]
name = "B"
box = "1x1"
"""


def dated(**changes):
    puzzle = load(loads(DATED), **changes)
    pieces = PlacedPiece("A", Box((2, 1, 1), (1, 1, 0))), PlacedPiece("B", Box((1, 1, 1), (1, 0, 0)))
    return Packing(puzzle, puzzle.board, pieces)


def texts(subject):
    return [node.text for node in fromstring(render(subject, "svg")).findall(".//{*}text")]


@pytest.mark.parametrize("block", [[], ["Jan", "1"]])
def test_a_solution_shows_its_date_whether_that_is_left_empty_or_blocked(block):
    assert render(dated(block=block), "grid") == "Jan A   A\n1   B   (a)\n"
    assert set(texts(dated(block=block))) >= {"1", "Jan", "a"}
    assert "Feb" not in texts(dated(block=block))


def test_a_position_keeps_the_dots_of_its_free_cells():
    position = replace(dated(block=["Jan"]), is_partial=True)
    assert render(position, "grid") == "Jan A   A\n.   B   .\n"
    assert "2 cells still free" in texts(position)


@pytest.mark.parametrize("format", ["grid", "iso", "dots"])
def test_show_has_all_labels_and_tells_the_blocked_ones(format):
    assert "(Jan) Feb+  Mar+\n1+    2+    a+\n" in render(dated(block=["Jan"]).puzzle, format)


@pytest.mark.parametrize("name", ["hexagons", "triangles", "pyramid"])
def test_labels_are_drawn_on_the_other_grids(name):
    packing = decorated(name)
    assert all("Jan" in it for it in (texts(packing), texts(packing.puzzle), render(packing, "grid")))


def test_given_pieces_are_pale_and_the_others_are_listed():
    plain, packing = dated(), replace(dated(), given=(0,))
    assert render(packing, "grid") == render(plain, "grid") + "New: B\n"
    assert render(packing, "iso") == render(plain, "iso") + "New: B\n"
    assert "48;2;{};{};{}m".format(*pale(palette_colour(0))) in render(packing, "iso", colour=True)
    fills = {node.get("fill") for node in fromstring(render(packing, "svg")).iter()}
    assert {hex_code(pale(palette_colour(0))), hex_code(palette_colour(1))} <= fills
    assert hex_code(palette_colour(0)) not in fills


def test_a_hint_marks_its_last_piece_in_the_picture_itself():
    hinted = replace(dated(), is_partial=True, is_hint=True)
    assert render(hinted, "grid") == ".  A  A\n.  B* .\nNew: B\n"
    assert "\\" in render(hinted, "iso")


@pytest.mark.parametrize("format", ["grid", "iso", "steps", "svg", "sheets", "vrml"])
@pytest.mark.parametrize("name", ["می\u200cخ", "👩\u200d🔧", "🏴\U000e0067\U000e007f", "\U0001fae8"])
def test_joiners_and_new_emoji_stay_in_a_name(name, format):
    assert name in render(packing_of({name: [(0, 0, 0)], "B": [(1, 0, 0)]}, (2, 1)), format)


@pytest.mark.parametrize("char", "\x00\x1b\x7f\x85\x9b\n\t\u2028\u202e\u2066\ud800\uffff")
def test_what_would_act_on_a_terminal_or_break_xml_is_spelled_out(char):
    assert printable(f"a{char}b") == ascii(f"a{char}b")[1:-1]


@pytest.mark.parametrize("format", ["grid", "iso", "steps", "svg", "sheets", "vrml", "html"])
def test_a_zero_width_space_shows_as_nothing(format):
    def drawn(name):
        return render(packing_of({name: [(0, 0, 0)], "B": [(1, 0, 0)]}, (2, 1), title=name), format)

    assert drawn("ชิ้น\u200bแดง") == drawn("ชิ้นแดง")


@pytest.mark.parametrize("saved", ["ชิ้นแดง", r"ชิ้น\u200bแดง"])
def test_a_grid_opens_with_a_zero_width_space_left_out_or_spelled_out(saved, tmp_path):
    packing = packing_of({"ชิ้น\u200bแดง": [(0, 0, 0)], "B": [(1, 0, 0)]}, (2, 1))
    (tmp_path / "grid").write_text(f"A B\nA = {saved}\n", "utf-8")
    assert list(read_packings(packing.puzzle, tmp_path / "grid")) == [packing]


def test_show_and_the_drawing_mark_the_opening_of_a_box():
    assert "in a box that has an opening at the top" in render(drawer().puzzle, "iso")
    assert all(hex_code(OPENING_BLUE) in render(subject, "svg") for subject in (drawer(), drawer().puzzle))
