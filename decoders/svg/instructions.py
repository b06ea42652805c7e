"""The `sheets` format: assembly instructions as one SVG that prints on A4 pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, hypot
from xml.etree.ElementTree import Element

from packsat.assembly.straight import Insertion, Way, already_placed
from packsat.decoders.drawing.colours import WHITE, mixed
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.sight import visible_order
from packsat.decoders.drawing.style import Style
from packsat.decoders.svg.figure import Figure, caption, document, element, stacked, strokes
from packsat.decoders.svg.oblique_view import block_count, oblique_extent, oblique_point, oblique_view
from packsat.decoders.svg.scene import Item, Scene, packing_scene, scale_for
from packsat.decoders.svg.top_view import top_view
from packsat.models.packing import Packing
from packsat.models.shape import bounding_box, cuts_of, spans_of

_MM_PER_UNIT = 0.25
_PAGE_WIDTH, _PAGE_HEIGHT, _PAGE_MARGIN = 840, 1188, 48
_COLUMNS, _ROWS = 2, 3
_PANEL_WIDTH = (_PAGE_WIDTH - 2 * _PAGE_MARGIN) / _COLUMNS
_PANEL_HEIGHT = (_PAGE_HEIGHT - 2 * _PAGE_MARGIN) / _ROWS
_PADDING = 12
_WORDS_HEIGHT = 70
_ARROW_LENGTH = 30
_MOST_DRAWN_PARTS = 250_000


def draw_packing(packing: Packing, style: Style) -> str:
    """A panel for each step, with the new piece strong and the earlier ones pale; then the whole."""
    flat = packing.board.flat
    _refuse_large(packing)
    order = visible_order(packing, style.open)
    scene = packing_scene(packing, _scale(packing))
    built = [_pale(scene.items[index]) for index in already_placed(packing)]
    panels = []
    for number, move in enumerate(order, 1):
        heading = caption(f"Step {number} of {len(order)}", 15, bold=True)
        panels.append(stacked([heading, *_step_figures(scene, built, move, flat)], 6))
        built.append(_pale(scene.items[move.piece]))
    title = caption(packing.puzzle.title, letters=42)
    panels.append(stacked([caption("Finished", 15, bold=True), title, _view(scene, flat)], 6))
    return document(_pages(panels), packing.puzzle.title, _MM_PER_UNIT)


def _refuse_large(packing: Packing) -> None:
    shapes = [piece.shape for piece in packing.pieces]
    flat = packing.board.flat
    parts = sum(len(spans_of(shape)) for shape in shapes) if flat else block_count(shapes, cuts_of(shapes))
    advice = "--format svg draws it once"
    refuse_above(_MOST_DRAWN_PARTS, parts * len(shapes), "parts over all steps", "sheets", advice)


def _scale(packing: Packing) -> float:
    """One scale for all panels, at which the tallest piece fits above the assembly."""
    sizes = [packing.board.shape.size, *(piece.shape.size for piece in packing.pieces)]
    (width, height), *pieces = (size[:2] if packing.board.flat else oblique_extent(size) for size in sizes)
    tallest = max((piece_height for _, piece_height in pieces), default=0)
    room = _PANEL_HEIGHT - 2 * _PADDING - _WORDS_HEIGHT
    return min(scale_for(width, _PANEL_WIDTH - 2 * _PADDING), scale_for(height + tallest, room))


def _step_figures(whole: Scene, built: Sequence[Item], move: Insertion, flat: bool) -> Iterator[Figure]:
    item = whole.items[move.piece]
    yield caption(f"Piece {item.title} goes in {move.way.source}", letters=42)
    yield _above_its_place(whole, item, flat)
    scene = replace(whole, items=[*built, item], finished=False)
    view = _view(scene, flat)
    if not flat and move.way.side != "top":  # the usual way needs no arrow
        view = replace(view, elements=[*view.elements, *_arrow(scene, item, move.way)])
    yield view


def _above_its_place(whole: Scene, item: Item, flat: bool) -> Figure:
    frame = bounding_box([item.shape])
    alone = _view(replace(whole, items=[replace(item, label="")], frame=frame, board=None), flat)
    if flat:
        left = (frame.origin[0] - whole.frame.origin[0]) * whole.scale
    else:
        left, _ = oblique_point(whole, frame.origin)
    return Figure(left + alone.width, alone.height + 8, [alone.at(left, 0)])


def _view(scene: Scene, flat: bool) -> Figure:
    return top_view(scene, 0) if flat else oblique_view(scene)


def _pale(item: Item) -> Item:
    return replace(item, colour=mixed(item.colour, WHITE, 0.82))


def _arrow(scene: Scene, item: Item, way: Way) -> list[Element]:
    """It points along the piece's way in, at the middle of its trailing face."""
    low, high = max(spans_of(item.shape), key=lambda span: way.sign * span[0][way.axis])
    middle = [(a + b + out * (b - a)) / 2 for a, b, out in zip(low, high, way.outward, strict=True)]
    x, y = oblique_point(scene, middle)
    out_x, out_y = oblique_point(scene, [at + out for at, out in zip(middle, way.outward, strict=True)])
    length = hypot(out_x - x, out_y - y)
    dx, dy = (out_x - x) / length, (out_y - y) / length
    barbs = [(x + 9 * dx + turn * dy, y + 9 * dy - turn * dx) for turn in (-5, 5)]
    tail = (x + _ARROW_LENGTH * dx, y + _ARROW_LENGTH * dy)
    lines = [[tail, (x, y)], [barbs[0], (x, y), barbs[1]]]
    return [strokes(lines, 6, "white"), strokes(lines, 3, "#c00000")]


def _pages(panels: Sequence[Figure]) -> Figure:
    nodes = [element("style", text="@page { size: A4; margin: 0 }")]
    for index, panel in enumerate(panels):
        page, slot = divmod(index, _COLUMNS * _ROWS)
        row, column = divmod(slot, _COLUMNS)
        x = _PAGE_MARGIN + column * _PANEL_WIDTH
        y = _PAGE_MARGIN + row * _PANEL_HEIGHT + page * _PAGE_HEIGHT
        rim = element("rect", x=x, y=y, width=_PANEL_WIDTH, height=_PANEL_HEIGHT, fill="none", stroke="#bbb")
        # A long name may need more room than the scale allowed for.
        fit = min(1, (_PANEL_WIDTH - _PADDING) / panel.width, (_PANEL_HEIGHT - 2 * _PADDING) / panel.height)
        nodes += [rim, panel.at(x + _PADDING, y + _PADDING, fit)]
    pages = ceil(len(panels) / (_COLUMNS * _ROWS))
    # Ending inside the last margin keeps rounding from adding a blank page.
    return Figure(_PAGE_WIDTH, pages * _PAGE_HEIGHT - _PAGE_MARGIN / 2, nodes)
