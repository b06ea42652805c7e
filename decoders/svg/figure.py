"""SVG elements, figures (elements with a size), and ways to arrange figures into a document.

There are no ids or style rules here, because a notebook puts many drawings into one page.
"""

from bisect import bisect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import accumulate
from textwrap import wrap
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element, tostring

from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import Colour, hex_code

Point = tuple[float, float]

INK = "#222222"
_LEAST_FONT = 5.0
_LARGEST_BOARD_FONT = 13
_MARGIN = 12

# What is drawn for the characters that no font has, by their code. Text is measured as it is drawn.
substitutes: ContextVar[Mapping[int, str]] = ContextVar("substitutes")


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    elements: Sequence[Element] = ()

    def at(self, x: float, y: float, scale: float = 1) -> Element:
        """Returns a group of the figure's elements, scaled and then moved to this point."""
        zoom = "" if scale == 1 else f" scale({scale:.4g})"
        return element("g", *self.elements, transform=f"translate({_number(x)} {_number(y)}){zoom}")


def _number(value: float) -> str:
    return f"{round(value, 2):z.9g}"  # z drops the sign of -0


def _as_drawn(text: str) -> str:
    """Returns the text with control characters spelled out, and substitutes for those that no font has."""
    return printable(text).translate(substitutes.get({}))


def element(tag: str, *children: Element, text: str | None = None, **attributes: str | float) -> Element:
    """Returns an SVG element. An underscore in the name of an attribute stands for a hyphen."""
    node = Element(tag)
    for name, value in attributes.items():
        node.set(name.replace("_", "-"), value if isinstance(value, str) else _number(value))
    node.text = text and (printable(text) if tag == "title" else _as_drawn(text))
    node.extend(children)
    return node


def path_data(lines: Iterable[Sequence[Point]], closed: bool = False) -> str:
    """Returns the `d` attribute of a path along these lines."""
    end = "Z" if closed else ""
    return "".join("M" + "L".join(f"{_number(x)} {_number(y)}" for x, y in line) + end for line in lines)


def strokes(lines: Iterable[Sequence[Point]], width: float, colour: str = INK) -> Element:
    """Returns one path that draws the lines."""
    return element("path", d=path_data(lines), fill="none", stroke=colour, stroke_width=width)


def areas(polygons: Iterable[Sequence[Point]], fill: str, rim: str, width: float = 0.6) -> Element:
    """Returns one path that fills the polygons, and draws a line of the `rim` colour around each."""
    return element("path", d=path_data(polygons, closed=True), fill=fill, stroke=rim, stroke_width=width)


def paint_dot(middle: Point, radius: float, paint: Colour) -> Element:
    """Returns the circle that shows a cell's colour."""
    x, y = middle
    return element("circle", cx=x, cy=y, r=radius, fill=hex_code(paint), stroke=INK, stroke_width=0.6)


def centred_text(text: str, middle: Point, size: float, colour: str = INK) -> Element:
    x, y = middle
    return element(
        "text", text=text, x=x, y=y + 0.35 * size, font_size=size, text_anchor="middle", fill=colour
    )


def text_width(text: str, size: float) -> float:
    """Returns an estimate that errs on the wide side, since the reader's font is not known."""
    return size * sum(map(_letter_width, text.translate(substitutes.get({}))))


def _letter_width(letter: str) -> float:
    if letter in "MWmw@%" or east_asian_width(letter) in "WF":
        return 1
    return 0.35 if letter in " .,:;'!ijlI" else 0.76 if letter.isupper() else 0.62


def fitting_size(text: str, width: float, height: float, most: float) -> float:
    """Returns the largest font size at which the text fits the space, or 0 if that is too small to read."""
    size = min(most, 0.8 * height, 0.9 * width / text_width(text or " ", 1))
    return size if size >= _LEAST_FONT else 0


def board_word(text: str, middle: Point, room: float, colour: str) -> list[Element]:
    """Returns a label of the board, in italics unlike a piece's, or nothing if it would be too small."""
    if not (size := fitting_size(text, room, room, _LARGEST_BOARD_FONT)):
        return []
    return [element("g", centred_text(text, middle, size, colour), font_style="italic")]


def caption(text: str, size: float = 13, bold: bool = False, width: float = 680) -> Figure:
    """Returns the text as a figure, in lines of at most this width."""
    lines = list(_lines(_as_drawn(text), width / size))
    weight = "bold" if bold else "normal"
    nodes = [
        element("text", text=line, y=(1.3 * row + 1) * size, font_size=size, font_weight=weight, fill=INK)
        for row, line in enumerate(lines)
    ]
    return Figure(max((text_width(line, size) for line in lines), default=0), len(lines) * 1.3 * size, nodes)


def _lines(text: str, width: float) -> Iterator[str]:
    """Yields the text in lines that are at most this wide at a font size of 1."""
    most = int(width / _letter_width("i"))
    while text := text.lstrip():
        letters = bisect(list(accumulate(map(_letter_width, text[:most]))), width)
        line = wrap(text[: 2 * letters], letters)[0]
        yield line
        text = text[len(line) :]


def shrunk(figure: Figure, width: float, height: float) -> Figure:
    """Returns the figure scaled down to fit this room, or as it is if it fits."""
    if figure.width <= width and figure.height <= height:
        return figure
    zoom = min(width / figure.width, height / figure.height)
    return Figure(figure.width * zoom, figure.height * zoom, [figure.at(0, 0, zoom)])


def stacked(figures: Iterable[Figure], gap: float = _MARGIN) -> Figure:
    """Returns the figures one below the other."""
    return in_rows(figures, 0, gap)


def in_rows(figures: Iterable[Figure], width: float, gap: float = 2 * _MARGIN) -> Figure:
    """Returns the figures from left to right, with a new row wherever the next would pass `width`."""
    x = y = right = bottom = 0.0
    nodes = []
    for figure in figures:
        if not figure.height:
            continue
        if x and x + figure.width > width:
            x, y = 0, bottom + gap
        nodes.append(figure.at(x, y))
        right, bottom = max(right, x + figure.width), max(bottom, y + figure.height)
        x += figure.width + gap
    return Figure(right, bottom, nodes)


def padded(figure: Figure) -> Figure:
    """Returns the figure with a margin all round."""
    return Figure(figure.width + 2 * _MARGIN, figure.height + 2 * _MARGIN, [figure.at(_MARGIN, _MARGIN)])


def document(figure: Figure, title: str, mm_per_unit: float | None = None) -> str:
    """Returns the text of an SVG file that shows the figure on white."""
    width, height = (
        _number(side) if mm_per_unit is None else f"{_number(side * mm_per_unit)}mm"
        for side in (figure.width, figure.height)
    )
    root = element(
        "svg",
        element("title", text=title or "packsat"),
        element("rect", width=figure.width, height=figure.height, fill="white"),
        *figure.elements,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {_number(figure.width)} {_number(figure.height)}",
        font_family="Helvetica, Arial, Liberation Sans, DejaVu Sans, sans-serif",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return tostring(root, encoding="unicode") + "\n"
