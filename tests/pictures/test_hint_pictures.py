"""Every picture of a hint says that it is one, and what to take back."""

import io
import re
from dataclasses import replace

import pytest
from grid_samples import sample
from move_samples import boxed
from picture_samples import hint_from, packing_of
from pypdf import PdfReader

import packsat
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.shape import Box

FORMATS = ["grid", "iso", "steps", "svg", "sheets", "html", "vrml"]


def tray():
    return packing_of({"A": [(0, 0, 0)], "B": [(1, 0, 0), (1, 1, 0)], "C": [(2, 0, 0), (2, 1, 0)]}, (3, 2))


def tower():
    shapes = {"A": Box((1, 1, 2)), "B": Box((1, 1, 1), (1, 0, 0)), "C": Box((1, 1, 2), (0, 0, 2))}
    return packing_of(shapes, (2, 1, 4))


@pytest.mark.parametrize("format", [*FORMATS, "dots"])
def test_a_hint_from_a_dead_end(format):
    assert "Hint: take back B, then place C" in packsat.render(hint_from(tray()), format)
    plain = packsat.render(replace(hint_from(tray()), taken_back=()), format)
    assert ("New: C" if format == "grid" else "Hint: place C") in plain
    assert "Hint: take back B, then the puzzle is solved" in packsat.render(hint_from(tray(), False), format)
    assert "Hint:" not in packsat.render(tray(), format)


@pytest.mark.parametrize("format", FORMATS)
def test_the_layers_of_a_solid_piece_are_named(format):
    assert "place C in layers 3 and 4 from the bottom" in packsat.render(hint_from(tower()), format)


@pytest.mark.parametrize("format", ["grid", "steps", "svg", "sheets", "html", "vrml"])
@pytest.mark.parametrize("name", ["hexagons", "pyramid"])
def test_hints_on_the_other_grids(name, format):
    assert "Hint: take back B, then place C" in packsat.render(hint_from(sample(name)), format)


@pytest.mark.parametrize("packing", [tower(), sample("pyramid")], ids=["cubes", "balls"])
def test_steps_begin_with_what_to_take_back(packing):
    assert packsat.render(hint_from(packing), "steps").startswith("Hint: take back B")


@pytest.mark.slow
def test_the_first_page_of_a_pdf_has_the_hint():
    first = PdfReader(io.BytesIO(packsat.render(hint_from(tower()), "pdf"))).pages[0]
    assert "Hint:takebackB" in re.sub(r"\s", "", first.extract_text())


@pytest.mark.parametrize("format", ["steps", "sheets", "html", pytest.param("pdf", marks=pytest.mark.slow)])
def test_steps_that_build_the_position_anew_say_so(format):
    def says_so(packing):
        shown = packsat.render(packing, format)
        text = PdfReader(io.BytesIO(shown)).pages[0].extract_text() if format == "pdf" else shown
        return "Takeyourpiecesout" in re.sub(r"\s", "", text)

    for hint in hint_from(tower()), hint_from(tower(), places=False):
        assert (says_so(hint), says_so(replace(hint, given=()))) == (False, True)
    assert not says_so(tower())
    assert not says_so(replace(tower(), pieces=tower().pieces[:1], is_partial=True, is_hint=True))


@pytest.mark.parametrize("format", ["steps", "sheets", "html"])
def test_the_new_one_of_two_copies_has_its_label(format):
    puzzle = packsat.loads('[board]\nbox = [3, 1]\n[[pieces]]\nname = "E"\nbox = [1, 1]\ncount = 3')
    pieces = tuple(PlacedPiece("E", Box((1, 1, 1), (x, 0, 0))) for x in (0, 1))
    hint = Packing(puzzle, puzzle.board, pieces, is_partial=True, is_hint=True)
    assert "Hint: place E2 (E)" in packsat.render(hint, format)


def test_the_plans_of_a_box_number_the_layers_as_the_hint_does():
    packing = boxed({"A": [(0, 0, 0)], "B": [(1, 0, 0), (1, 0, 1)]}, (2, 1, 2), "top")
    sheets = packsat.render(replace(packing, given=(0,), is_hint=True), "sheets")
    assert "place B in layers 1 and 2" in sheets
    assert re.findall(r">(layers? [^<]*|bottom|top)<", sheets)[-3:] == ["layer 0", "layer 1", "layer 2"]


def test_only_a_dead_end_has_the_hint_s_words_in_its_grid():
    assert "Hint:" not in packsat.render(replace(hint_from(tray()), taken_back=()), "grid")
    assert packsat.render(hint_from(tray()), "grid").endswith("then place C\nNew: C\n")


def test_a_copy_is_told_by_its_cells():
    puzzle = packsat.load(packsat.loads("2 1\n2 1\n"), box="2x2")
    lower, upper = (PlacedPiece("2x1", Box((2, 1, 1), (0, y, 0))) for y in (0, 1))
    hint = Packing(puzzle, puzzle.board, (upper,), is_partial=True, is_hint=True, taken_back=(lower,))
    assert "Hint: take back the 2x1 on (0,0) (1,0), then place 2x1" in packsat.render(hint, "svg")
    assert packsat.render(hint, "dots").endswith("New: (0,1) (1,1)\n")


@pytest.mark.parametrize("packing", [tray(), tower(), sample("pyramid")], ids=["flat", "solid", "balls"])
def test_the_grid_of_a_hint_can_be_the_next_position(packing, tmp_path):
    hint = hint_from(packing)
    packsat.render(hint, "grid", output=tmp_path / "position")
    (position,) = packsat.read_packings(packing.puzzle, tmp_path / "position", partial=True)
    assert {(it.name, it.cells) for it in position.pieces} == {(it.name, it.cells) for it in hint.pieces}
