"""Panels, and how they flow onto pages. They are laid out for A4, and shrunk to fit a shorter paper."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from packsat.decoders.drawing.style import PAPERS
from packsat.decoders.svg.figure import (
    Figure,
    caption,
    centred_text,
    document,
    element,
    in_rows,
    shrunk,
    stacked,
    strokes,
)

_MM_PER_UNIT = 0.25
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 840, 1188, 48
WIDTH, HEIGHT = _PAGE_WIDTH - 2 * _MARGIN, _PAGE_HEIGHT - 2 * _MARGIN - 16  # 16 is for the page's number
GAP = 14
SMALL_FONT, NAME_HEIGHT = 11, 17  # of the name over a picture


def panel(heading: str, lines: Iterable[str], pictures: Iterable[Figure], width: float = WIDTH) -> Figure:
    """Returns words and pictures under a rule. It has exactly this width, so that panels line up."""
    rule = Figure(width, 1, [strokes([[(0, 0), (width, 0)]], 1, "#888888")])
    words = stacked((caption(line, width=width) for line in lines), 1)
    content = stacked([rule, caption(heading, 16, bold=True, width=width), words, *pictures], 5)
    return replace(shrunk(content, width, HEIGHT), width=width)


def named(name: str, picture: Figure) -> Figure:
    """Returns the picture with its name above it."""
    return stacked([caption(name, SMALL_FONT), picture], 2)


def filled_with(figures: Iterable[Figure]) -> list[Figure]:
    """Returns pages on which the figures run in rows from top to bottom. None is cut in two."""
    pages: list[list[Figure]] = [[]]
    for row in _rows(shrunk(figure, WIDTH, HEIGHT) for figure in figures):
        if sum(above.height + GAP for above in pages[-1]) + row.height > HEIGHT and pages[-1]:
            pages.append([])
        pages[-1].append(row)
    return [stacked(rows, GAP) for rows in pages]


def _rows(figures: Iterable[Figure]) -> Iterator[Figure]:
    """Yields the figures in rows, each as full as the page's width allows."""
    row: list[Figure] = []
    for figure in figures:
        if sum(left.width + GAP for left in row) + figure.width > WIDTH and row:
            yield in_rows(row, WIDTH, GAP)
            row = []
        row.append(figure)
    yield in_rows(row, WIDTH, GAP)


def numbered(contents: Sequence[Figure], paper: str) -> list[Figure]:
    """Returns whole pages of that paper, with their margins and page numbers."""
    width, height = (side / _MM_PER_UNIT for side in PAPERS[paper])
    zoom = (HEIGHT + height - _PAGE_HEIGHT) / HEIGHT
    pages = []
    for number, content in enumerate(contents, 1):
        foot = centred_text(f"{number} / {len(contents)}", (width / 2, height - _MARGIN), 11)
        pages.append(Figure(width, height, [content.at((width - zoom * WIDTH) / 2, _MARGIN, zoom), foot]))
    return pages


def as_document(page: Figure, title: str) -> str:
    """Returns the text of an SVG file that prints the page at its real size."""
    return document(page, title, _MM_PER_UNIT)


def as_one_document(pages: Sequence[Figure], title: str, paper: str) -> str:
    """Returns the text of one SVG file with the pages one below the other."""
    strip = stacked(pages, 0)
    nodes = [element("style", text=f"@page {{ size: {paper.capitalize()}; margin: 0 }}"), *strip.elements]
    # Ending inside the last margin keeps rounding from adding a blank page.
    return as_document(Figure(strip.width, strip.height - _MARGIN / 2, nodes), title)
