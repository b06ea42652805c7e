"""Pieces of an SVG drawing that know their size, and ways to arrange them.

There are no ids or style rules here, because a notebook puts many drawings into one page.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import wrap
from xml.etree.ElementTree import Element, tostring

from packsat.decoders.drawing.captions import piece_labels, piece_titles, printable, size_text
from packsat.decoders.drawing.colours import Colour, paints_of, piece_colour
from packsat.models.board import Board
from packsat.models.packing import Packing
from packsat.models.shape import Box, Shape

Point = tuple[float, float]

INK = "#222222"
LETTER_WIDTH = 0.65  # an estimate, as a share of the font size
MARGIN = 12


@dataclass(frozen=True)
class Figure:
    width: float
    height: float
    elements: Sequence[Element] = ()

    def at(self, x: float, y: float, scale: float = 1) -> Element:
        zoom = "" if scale == 1 else f" scale({scale:.4g})"
        return element("g", *self.elements, transform=f"translate({number(x)} {number(y)}){zoom}")


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.9g}"


def element(tag: str, *children: Element, text: str | None = None, **attributes: str | float) -> Element:
    """An underscore in the name of an attribute stands for a hyphen."""
    node = Element(tag)
    for name, value in attributes.items():
        node.set(name.replace("_", "-"), value if isinstance(value, str) else number(value))
    node.text = text and printable(text)
    node.extend(children)
    return node


def path_data(lines: Iterable[Sequence[Point]], closed: bool = False) -> str:
    end = "Z" if closed else ""
    return "".join("M" + "L".join(f"{number(x)} {number(y)}" for x, y in line) + end for line in lines)


def strokes(lines: Iterable[Sequence[Point]], width: float, colour: str = INK) -> Element:
    return element("path", d=path_data(lines), fill="none", stroke=colour, stroke_width=width)


def centred_text(text: str, middle: Point, size: float, colour: str = INK) -> Element:
    x, y = middle
    return element(
        "text", text=text, x=x, y=y + 0.35 * size, font_size=size, text_anchor="middle", fill=colour
    )


def fitting_size(text: str, width: float, height: float, most: float) -> float:
    """The largest font size at which the text fits the space."""
    return min(most, 0.8 * height, 0.9 * width / (LETTER_WIDTH * max(len(text), 1)))


def caption(text: str, size: float = 13, bold: bool = False, letters: int = 90) -> Figure:
    """Text, wrapped after so many letters."""
    lines = wrap(printable(text), letters)
    weight = "bold" if bold else "normal"
    nodes = [
        element("text", text=line, y=(1.3 * row + 1) * size, font_size=size, font_weight=weight, fill=INK)
        for row, line in enumerate(lines)
    ]
    return Figure(max(map(len, lines), default=0) * size * LETTER_WIDTH, len(lines) * 1.3 * size, nodes)


def stacked(figures: Iterable[Figure], gap: float = MARGIN) -> Figure:
    return in_rows(figures, 0, gap)


def in_rows(figures: Iterable[Figure], width: float, gap: float = 2 * MARGIN) -> Figure:
    """From left to right, with a new row when the next figure would pass `width`."""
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
    return Figure(figure.width + 2 * MARGIN, figure.height + 2 * MARGIN, [figure.at(MARGIN, MARGIN)])


def document(figure: Figure, title: str, mm_per_unit: float | None = None) -> str:
    width, height = (
        number(side) if mm_per_unit is None else f"{number(side * mm_per_unit)}mm"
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
        viewBox=f"0 0 {number(figure.width)} {number(figure.height)}",
        font_family="Helvetica, Arial, sans-serif",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return tostring(root, encoding="unicode") + "\n"


CELL_PIXELS = 36.0  # a cell's side, unless the picture would be too large
LEAST_FONT = 5.0
_LEAST_RULED_PIXELS = 10


@dataclass(frozen=True)
class Item:
    shape: Shape
    colour: Colour
    label: str = ""
    title: str = ""  # shown on hovering


@dataclass(frozen=True)
class Scene:
    """`frame` is the space to draw and `scale` the pixels to a cell. `board` lies under the items."""

    items: Sequence[Item]
    frame: Box
    scale: float
    paints: Mapping[str, Colour]
    board: Board | None = None
    finished: bool = False  # so a bare cell is one that stays empty

    @property
    def ruled(self) -> bool:
        """Whether cells are large enough to be marked off. This also bounds their number."""
        return self.scale >= _LEAST_RULED_PIXELS


def scale_for(extent: float, pixels: float) -> float:
    return min(CELL_PIXELS, pixels / max(extent, 1))


def packing_scene(packing: Packing, scale: float) -> Scene:
    labels, titles = piece_labels(packing), piece_titles(packing)
    if packing.puzzle.rectangles:
        labels = titles = [size_text(piece.shape.size, True, "×") for piece in packing.pieces]
    items = [
        Item(piece.shape, piece_colour(index), labels[index], titles[index])
        for index, piece in enumerate(packing.pieces)
    ]
    board = packing.board
    frame = Box(board.shape.size, board.shape.origin)
    return Scene(items, frame, scale, paints_of(packing.puzzle), board, finished=True)
