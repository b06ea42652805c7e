"""Every picture of a hint says that it is one, and what to take back."""

import io
import re
from dataclasses import replace

import pytest
from grid_samples import sample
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
