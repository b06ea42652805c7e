import gzip
import sys
from functools import partial
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
import typst
from grid_samples import sample
from picture_samples import chain_links, hostile_packing, packing_of, random_packing
from PIL import Image
from pypdf import PdfReader
from running import assert_refused, run

import packsat
from packsat.decoders.drawing.colours import palette_colour
from packsat.decoders.svg import converting

pytestmark = pytest.mark.usefixtures("in_scratch")

SOLVE = ["solve", "soma", "--backend", "bitset"]


def _page_texts(content):
    return [page.extract_text() for page in PdfReader(BytesIO(content)).pages]


def test_a_pdf_has_the_sheets_on_a4_pages():
    assert run(*SOLVE, "-o", "Steps.PDF").exit_code == 0
    reader = PdfReader("Steps.PDF")
    assert reader.metadata.title == "Soma cube"
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in reader.pages} == {
        (595, 842)
    }
    first, *others = (page.extract_text() for page in reader.pages)
    assert "mirror twins" in first
    assert all(f"Step {number} of 7" in "".join(others) for number in range(1, 8))


def test_a_png_has_the_drawing_at_twice_its_size():
    packing = packing_of({"A": [(0, 0, 0)], "B": [(1, 0, 0)]}, (2, 1))
    image = Image.open(BytesIO(packsat.render(packing, "png"))).convert("RGB")
    assert image.width == 2 * float(ElementTree.fromstring(packsat.render(packing, "svg")).get("width"))
    assert [image.getpixel((2 * (18 + 36 * x), 2 * 18)) for x in (0, 1)] == [
        palette_colour(0),
        palette_colour(1),
    ]


def test_a_large_png_is_scaled_down(monkeypatch):
    monkeypatch.setattr(converting, "_MOST_PIXELS", 40_000)
    image = Image.open(BytesIO(packsat.render(random_packing(1, (9, 6)), "png")))
    assert image.width * image.height == pytest.approx(40_000, rel=0.03)


def test_the_format_chooses_what_goes_into_the_file():
    (drawing,) = _page_texts(packsat.render(chain_links(), "svg", output="drawing.pdf"))
    assert "z = 0 (bottom)" in drawing
    assert Path("drawing.pdf").read_bytes().startswith(b"%PDF")
    strip = Image.open(BytesIO(packsat.render(random_packing(1, (3, 2)), "sheets", output="sheets.png")))
    assert strip.height / strip.width == pytest.approx(2 * 297 / 210, rel=0.02)


def test_what_has_no_steps_is_drawn():
    for subject in packsat.load("soma"), sample("hexagonal prisms"):
        (text,) = _page_texts(packsat.render(subject, "pdf"))
        assert "Step" not in text


def test_names_stay_text_and_equal_packings_give_equal_files():
    content = packsat.render(hostile_packing(), "pdf")
    assert "</script><!--" in "".join(_page_texts(content))
    assert content == packsat.render(hostile_packing(), "pdf")
    title = '#panic("no") $x$ *a*'
    assert title in _page_texts(packsat.render(packing_of({"A": [(0, 0, 0)]}, (1, 1), title=title), "pdf"))[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o a.jpg", "cannot write .jpg files; the nearest that it can is .png"),
        ("-f svg -o a.JPEG", "cannot write .jpeg"),
        ("-o a.obj.gz", "is .stl"),
        ("-f iso -o a.pdf", "the iso format cannot go into a .pdf file"),
        ("-f pdf -o a.png", "the pdf format cannot go into a .png file"),
    ],
)
def test_a_file_that_would_not_be_what_its_name_says_is_refused(options, words):
    assert_refused(run(*SOLVE, *options.split()), words)
    assert not list(Path().glob("a.*"))


@pytest.mark.parametrize(
    ("format", "name", "is_noticed"),
    [("json", "a.svg", True), ("pdf", "a.html", True), ("sheets", "a.svg", False), ("json", "a.txt", False)],
)
def test_a_name_that_belongs_to_another_format_gets_a_notice(format, name, is_noticed, caplog):
    packsat.render(packing_of({"A": [(0, 0, 0)]}, (1, 1)), format, output=name)
    assert Path(name).exists()
    notice = f"The format is {format}, although the file's name ends in {Path(name).suffix}."
    assert caplog.messages == ([notice] if is_noticed else [])


def test_svgz_is_compressed_svg():
    packing = packing_of({"A": [(0, 0, 0)]}, (1, 1))
    assert gzip.decompress(packsat.render(packing, output="a.svgz")).decode() == packsat.render(
        packing, "svg"
    )


@pytest.mark.parametrize("name", ["a.txt", "a.out", "a.v2"])
def test_other_extensions_get_the_default_picture(name):
    assert run(*SOLVE, "-o", name).exit_code == 0
    assert Path(name).read_text() == run(*SOLVE).stdout


def test_without_the_library_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert_refused(run(*SOLVE, "-o", "a.pdf"), "the pdf format needs the extra 'print'")


@pytest.fixture
def few_fonts(monkeypatch):
    """Only the fonts that come with Typst, which have Cyrillic but no Chinese, Thai or Korean."""
    monkeypatch.setattr(typst, "compile", partial(typst.compile, ignore_system_fonts=True))


def _named(*names):
    cells = {name: [(x, 0, 0)] for x, name in enumerate(names)}
    return packing_of(cells, (len(names), 1), title=names[0])


@pytest.mark.usefixtures("few_fonts")
def test_text_that_no_font_has_is_spelled_in_latin_letters(caplog):
    packing = _named("赤", "ไทย", "한", "Полка")
    content = packsat.render(packing, "pdf")
    assert all(name in "".join(_page_texts(content)) for name in ("Chi", "aithy", "Han", "Полка"))
    assert PdfReader(BytesIO(content)).metadata.title == "赤"
    (notice,) = caplog.messages
    assert all(script in notice for script in ("CJK", "Thai", "Hangul"))
    assert "Cyrillic" not in notice
    assert "赤" in packsat.render(packing, "svg")


@pytest.mark.usefixtures("few_fonts")
def test_a_png_makes_room_for_the_latin_letters(caplog):
    assert packsat.render(_named("Tür", "赤赤赤赤"), "png") == packsat.render(_named("Tür", "Chi" * 4), "png")
    assert len(caplog.messages) == 1
