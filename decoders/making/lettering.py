"""Text as outlines. The font is the one inside Matplotlib, so they are the same on every computer."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from packsat.decoders.making.outlines import Area
from packsat.models.errors import import_extra

_CAPITAL_HEIGHT = 0.729  # of that font, as a share of its size
_CURVE_TOLERANCE = 0.005  # as a share of a capital's height


def spelled(text: str) -> str:
    """Returns the text with Latin letters, or else "?", in place of each character that the font lacks."""
    known = _library("font_manager").get_font(_font_file()).get_char_index
    latin = import_extra("anyascii", "cut", "engraving").anyascii
    return "".join(each if known(ord(each)) else latin(each) or "?" for each in text)


def letters_of(text: str) -> Area:
    """Returns the area of a line of text, with its middle at the origin, and capitals of height 1."""
    typesetter = _library("textpath").text_to_path
    font = _library("font_manager").FontProperties(fname=_font_file())
    path = _library("path").Path(*typesetter.get_text_path(font, spelled(text)))
    area = _filled([shapely.Polygon(ring) for ring in path.to_polygons() if len(ring) > 3])
    (left, _, right, _), height = area.bounds, _CAPITAL_HEIGHT * typesetter.FONT_SCALE
    middle = np.array([left + right, height]) / 2
    return shapely.transform(area, lambda points: (points - middle) / height).simplify(_CURVE_TOLERANCE)


def _filled(contours: list[shapely.Polygon]) -> Area:
    """Returns what a font's contours enclose. They may overlap, and those of holes run the other way."""
    lines = shapely.get_parts(shapely.union_all([contour.exterior for contour in contours]))
    turns = np.array([1 if contour.exterior.is_ccw else -1 for contour in contours])
    faces = shapely.get_parts(shapely.polygonize(lines))
    return shapely.union_all(
        [it for it in faces if turns @ shapely.contains(contours, it.point_on_surface())]
    )


@cache
def _font_file() -> Path:
    return Path(
        import_extra("matplotlib", "cut", "engraving").get_data_path(), "fonts/ttf/DejaVuSans-Bold.ttf"
    )


def _library(module: str) -> Any:
    return import_extra(f"matplotlib.{module}", "cut", "engraving")
