"""A view that is painted from back to front, in which a label shows whole or not at all.

A nearer piece may hide the end of a label, and then S14 would read as S1.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from xml.etree.ElementTree import Element

from packsat.decoders.drawing.colours import Colour, hex_code, seam_on
from packsat.decoders.svg.figure import Point, areas, centred_text, strokes, text_width

_LETTER_HEIGHT = 0.72  # of a capital, as a share of the font size
_SQUARE_SIDE = 40  # labels are looked up by the squares of the picture that they touch


class Painting:
    def __init__(self) -> None:
        self._nodes: list[Element] = []
        self._labels: dict[Element, Sequence[Point]] = {}  # those that are still whole, with their corners
        self._in_square: defaultdict[tuple[int, int], list[Element]] = defaultdict(list)

    def paint(self, *nodes: Element, covering: Sequence[Point] = ()) -> None:
        """Adds the nodes, and drops the labels under the convex area whose corners are `covering`."""
        self._nodes += nodes
        for square in _squares_under(covering) if covering and self._labels else ():
            for label in self._in_square.get(square, ()):
                if label in self._labels and _overlap(covering, self._labels[label]):
                    del self._labels[label]

    def face(
        self, corners: Sequence[Point], outline: Sequence[Sequence[Point]], colour: Colour, ruled: bool
    ) -> None:
        """Paints a face of a cell, with thick lines as its `outline`, and a thin rim if `ruled`."""
        self.paint(
            areas([corners], hex_code(colour), hex_code(seam_on(colour) if ruled else colour)),
            covering=corners,
        )
        if outline:
            self.paint(strokes(outline, 1.5))

    def label(self, text: str, middle: Point, size: float, colour: str) -> None:
        (x, y), across, down = middle, text_width(text, size) / 2, _LETTER_HEIGHT * size / 2
        node = centred_text(text, middle, size, colour)
        left, right, top, bottom = x - across, x + across, y - down, y + down
        self._labels[node] = [(left, top), (right, top), (right, bottom), (left, bottom)]
        for square in _squares_under(self._labels[node]):
            self._in_square[square].append(node)

    @property
    def elements(self) -> list[Element]:
        """Returns all that is painted. The labels come last, so that no thick outline cuts into one."""
        return [*self._nodes, *self._labels]


def _squares_under(corners: Sequence[Point]) -> Iterator[tuple[int, int]]:
    """Returns the squares of the picture that the corners' bounding box touches."""
    columns, rows = (
        range(int(min(along) // _SQUARE_SIDE), int(max(along) // _SQUARE_SIDE) + 1)
        for along in zip(*corners, strict=True)
    )
    return product(columns, rows)


def _overlap(first: Sequence[Point], second: Sequence[Point]) -> bool:
    """Returns whether two convex areas overlap, which is so unless a line along a side runs between them."""
    for area in first, second:
        for (ax, ay), (bx, by) in zip(area, [*area[1:], area[0]], strict=True):
            one, other = ([x * (by - ay) - y * (bx - ax) for x, y in each] for each in (first, second))
            if max(one) <= min(other) or max(other) <= min(one):
                return False
    return True
