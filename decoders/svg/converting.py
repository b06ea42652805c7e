"""SVG as PDF or PNG. The typesetter Typst does it, since its wheel needs no other program on any system."""

import json
from collections.abc import Sequence
from math import sqrt
from xml.etree.ElementTree import fromstring

import typst

from packsat.decoders.drawing.limits import refuse_above

# The pictures come in as data, so that no name of a piece can act as markup.
_ONE_PAGE_EACH = b"""
#set document(title: sys.inputs.title, date: none)
#set page(width: auto, height: auto, margin: 0pt)
#json(bytes(sys.inputs.pages)).map(svg => image(bytes(svg), format: "svg")).join(pagebreak())
"""
_MOST_CHARACTERS = 40_000_000  # of one page
_PIXELS_PER_UNIT, _MOST_PIXELS = 2, 50_000_000
_UNITS_PER_INCH = 96


def as_pdf(pages: Sequence[str]) -> bytes:
    return bytes(typst.compile(_ONE_PAGE_EACH, sys_inputs=_inputs(pages, "pdf"), format="pdf"))


def as_png(picture: str) -> bytes:
    inputs = _inputs([picture], "png")
    _, _, width, height = map(float, fromstring(picture).attrib["viewBox"].split())
    zoom = min(_PIXELS_PER_UNIT, sqrt(_MOST_PIXELS / (width * height)))
    return bytes(typst.compile(_ONE_PAGE_EACH, sys_inputs=inputs, format="png", ppi=zoom * _UNITS_PER_INCH))


def _inputs(pages: Sequence[str], format_name: str) -> dict[str, str]:
    size = max(map(len, pages))
    refuse_above(_MOST_CHARACTERS, size, "characters of SVG on a page", format_name, "write an .svg file")
    return {"title": fromstring(pages[0]).findtext("{*}title", ""), "pages": json.dumps(pages)}
