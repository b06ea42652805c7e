"""SVG as PDF or PNG. The typesetter Typst does it, since its wheel needs no other program on any system."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from math import sqrt
from typing import cast
from xml.etree.ElementTree import fromstring

import typst

from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.registry import OutputFile
from packsat.decoders.svg.figure import substitutes
from packsat.models.errors import import_extra, notify

# The pictures come in as data, so that no name of a piece can act as markup.
_ONE_PAGE_EACH = b"""
#set document(title: sys.inputs.title, date: none)
#set page(width: auto, height: auto, margin: 0pt)
#json(bytes(sys.inputs.pages)).map(svg => image(bytes(svg), format: "svg")).join(pagebreak())
"""
_ONE_CHARACTER_EACH = b"#json(bytes(sys.inputs.characters)).map(text).join(pagebreak())"
_IN_NO_FONT = "\U0010fffd"
_GLYPH = re.compile(rb'href="#(g\w+)"')
_DRAWN_TEXT = re.compile(r"<text\b[^>]*>([^<]*)")
_MOST_CHARACTERS = 40_000_000  # of one page
_PIXELS_PER_UNIT, _MOST_PIXELS = 2, 50_000_000
_UNITS_PER_INCH = 96


def converted(draw: Callable[[], Sequence[OutputFile]], format_name: str) -> OutputFile:
    """Returns a PDF with a page for each SVG that `draw` gives, or a PNG of the only one."""
    pages = _legible(lambda: [str(file.content) for file in draw()])
    size = max(map(len, pages))
    refuse_above(_MOST_CHARACTERS, size, "characters of SVG on a page", format_name, "write an .svg file")
    inputs = {"title": fromstring(pages[0]).findtext("{*}title", ""), "pages": json.dumps(pages)}
    if format_name == "pdf":
        return OutputFile(bytes(typst.compile(_ONE_PAGE_EACH, sys_inputs=inputs, format="pdf")))
    _, _, width, height = map(float, fromstring(pages[0]).attrib["viewBox"].split())
    ppi = _UNITS_PER_INCH * min(_PIXELS_PER_UNIT, sqrt(_MOST_PIXELS / (width * height)))
    return OutputFile(bytes(typst.compile(_ONE_PAGE_EACH, sys_inputs=inputs, format="png", ppi=ppi)))


def _legible(draw: Callable[[], Sequence[str]]) -> Sequence[str]:
    """Returns the pages that `draw` gives, with Latin letters for the characters that no font here has."""
    pages = draw()
    missing = _without_a_font({char for page in pages for text in _DRAWN_TEXT.findall(page) for char in text})
    if not missing:
        return pages
    spelled = import_extra("anyascii", "print", "text that no font can show").anyascii
    scripts = ", ".join(dict.fromkeys(map(_script_of, missing)))
    notify(
        f"No font on this computer has {scripts}, so Latin letters stand in for such text. "
        "Install a font that has it, such as one of the Noto family, or write an .svg or .html file."
    )
    token = substitutes.set({ord(char): spelled(char) or _stand_in(char) for char in missing})
    try:
        return draw()
    finally:
        substitutes.reset(token)


def _without_a_font(characters: set[str]) -> list[str]:
    """Returns those of the characters that no font on this computer has.

    Typst reports no missing glyph. But it draws the same empty box for all, and each glyph has an id.
    """
    asked = sorted(char for char in characters if not char.isascii())
    if not asked:
        return []
    inputs = {"characters": json.dumps([_IN_NO_FONT, *asked])}
    pages = cast(list[bytes], typst.compile(_ONE_CHARACTER_EACH, sys_inputs=inputs, format="svg"))
    empty_box, *glyphs = (set(_GLYPH.findall(page)) for page in pages)
    return [char for char, drawn in zip(asked, glyphs, strict=True) if drawn & empty_box]


def _script_of(character: str) -> str:
    """Returns words such as "the Thai script". A letter's name in Unicode begins with its script."""
    if unicodedata.category(character)[0] not in "LM":
        return "some symbols"
    script = re.split("[ -]", unicodedata.name(character, "unknown"))[0]
    return "the CJK script (Chinese characters)" if script == "CJK" else f"the {script.title()} script"


def _stand_in(character: str) -> str:
    """Returns what to draw for a character with no Latin spelling: nothing for an accent, and else "?"."""
    return "" if unicodedata.category(character)[0] == "M" else "?"
