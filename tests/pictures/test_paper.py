"""Sheets and cards on A4 and on US Letter."""

from io import BytesIO
from pathlib import Path

import pytest
import svgelements
from picture_samples import random_packing
from pypdf import PdfReader
from running import assert_refused, run

import packsat

PACKING = random_packing(1, (3, 3, 2))
CARDS = ["cards", "pentominoes-3x20", "-n", "1", "-q"]


def sizes_in_points(pdf):
    return {(round(page.mediabox.width), round(page.mediabox.height)) for page in PdfReader(pdf).pages}


@pytest.mark.parametrize(("options", "size"), [({}, (595, 842)), ({"paper": "Letter"}, (612, 792))])
def test_the_sheets_have_the_size_of_the_paper(options, size):
    assert sizes_in_points(BytesIO(packsat.render(PACKING, "pdf", **options))) == {size}


@pytest.mark.slow
def test_nothing_reaches_into_the_margins_of_a_letter_page():
    text = packsat.render(random_packing(1, (6, 5, 1)), "sheets", paper="letter")
    assert "size: Letter" in text
    drawing = svgelements.SVG.parse(BytesIO(text.encode()))
    for path in drawing.elements(lambda element: isinstance(element, svgelements.Path)):
        left, top, right, bottom = (side / 96 for side in path.bbox() or [96] * 4)  # in inches
        assert 0.4 < left <= right < 8.1
        assert 0.4 < top % 11 <= bottom % 11 < 10.4


@pytest.mark.slow
def test_cards_take_the_paper_too(in_scratch, caplog):
    assert run(*CARDS, "--paper", "letter", "-o", "cards.pdf").exit_code == 0
    assert sizes_in_points(Path("cards.pdf")) == {(612, 792)}
    assert_refused(run(*CARDS, "--paper", "legal"), "unknown paper 'legal'", "a4, letter")


def test_paper_is_named_where_it_has_no_effect(caplog):
    packsat.render(PACKING, "svg", paper="letter")
    assert "`paper` has no effect" in caplog.text


@pytest.mark.slow
def test_options_that_cards_have_no_use_for_are_named(caplog):
    packsat.render(packsat.cards("pentominoes-3x20", 1), "grid", paper="letter", kerf=1)
    assert [message.split()[0] for message in caplog.messages if "no effect" in message] == [
        "`kerf`",
        "`paper`",
    ]
