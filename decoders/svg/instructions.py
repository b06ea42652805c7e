"""The `sheets` format: assembly instructions as one SVG that prints on A4 pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil

from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.assembly import Assembly, Step, assembly_of, most_steps
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.style import Style
from packsat.decoders.svg.arrows import with_pushing_arrow
from packsat.decoders.svg.figure import Figure, caption, document, element, stacked
from packsat.decoders.svg.oblique_view import block_count, oblique_extent, oblique_point, oblique_view
from packsat.decoders.svg.other_grids.panels import layer_panels
from packsat.decoders.svg.scene import Item, Scene, packing_scene, scale_for, step_scene
from packsat.decoders.svg.top_view import top_view
from packsat.decoders.svg.wide_panels import wide_panels
from packsat.models.packing import Packing
from packsat.models.shape import Shape, bounding_box, cuts_of, spans_of

_MM_PER_UNIT = 0.25
_PAGE_WIDTH, _PAGE_HEIGHT, _PAGE_MARGIN = 840, 1188, 48
_PLAIN_LAYOUT, _WIDE_LAYOUT = (2, 3), (1, 3)  # the columns and rows of panels on a page
_PADDING = 12
_WORDS_HEIGHT = 70
_MOST_DRAWN_PARTS = 250_000
_MOST_DRAWN_CELLS, _MOST_LAYERS = 50_000, 24  # off the square grid, where a panel has all cells and layers
_DRAW_ONCE = "--format svg draws it once"

Layout = tuple[int, int]


def draw_packing(packing: Packing, style: Style) -> str:
    """A panel for each step, with the new piece strong and the earlier ones pale; then the whole."""
    if not packing.puzzle.lattice.is_cubic:
        return _draw_off_cubes(packing)
    shapes = [piece.shape for piece in packing.pieces]
    _refuse_large(shapes, most_steps(packing), packing.board.flat)
    assembly = assembly_of(packing, style.open)
    if assembly.is_plain:
        pages = _pages(list(_plain_panels(packing, assembly)), _PLAIN_LAYOUT)
    else:
        if assembly.walls:
            shapes.append(assembly.walls)
        _refuse_large(shapes, most_steps(packing), flat=False)
        pages = _pages(list(wide_panels(packing, assembly, *_room(_WIDE_LAYOUT))), _WIDE_LAYOUT)
    return document(pages, packing.puzzle.title, _MM_PER_UNIT)


def _draw_off_cubes(packing: Packing) -> str:
    board = packing.board.shape
    cells = most_steps(packing) * board.volume
    refuse_above(_MOST_DRAWN_CELLS, cells, "cells over all steps", "sheets", _DRAW_ONCE)
    refuse_above(_MOST_LAYERS, board.size[2], "layers", "sheets", _DRAW_ONCE)
    layout = _PLAIN_LAYOUT if board.size[2] <= 3 else _WIDE_LAYOUT
    panels = layer_panels(packing, assembly_of(packing, None), *_room(layout))
    return document(_pages(list(panels), layout), packing.puzzle.title, _MM_PER_UNIT)


def _refuse_large(shapes: Sequence[Shape], steps: int, flat: bool) -> None:
    parts = sum(len(spans_of(shape)) for shape in shapes) if flat else block_count(shapes, cuts_of(shapes))
    refuse_above(_MOST_DRAWN_PARTS, parts * steps, "parts over all steps", "sheets", _DRAW_ONCE)


def _plain_panels(packing: Packing, assembly: Assembly) -> Iterator[Figure]:
    flat = packing.board.flat
    scene = packing_scene(packing, _scale(packing))
    titles = [item.title for item in scene.items]
    for number, step in enumerate(assembly.steps, 1):
        heading = caption(step_captions.heading(number, assembly, titles), 15, bold=True)
        words = caption(step_captions.sentence(step, titles, brief=True), letters=42)
        yield stacked([heading, words, *_step_figures(scene, step, flat)], 6)
    title = caption(packing.puzzle.title, letters=42)
    yield stacked([caption("Finished", 15, bold=True), title, _view(scene, flat)], 6)


def _scale(packing: Packing) -> float:
    """One scale for all panels, at which the tallest piece fits above the assembly."""
    sizes = [packing.board.shape.size, *(piece.shape.size for piece in packing.pieces)]
    (width, height), *pieces = (size[:2] if packing.board.flat else oblique_extent(size) for size in sizes)
    tallest = max((piece_height for _, piece_height in pieces), default=0)
    room_across, room_down = _room(_PLAIN_LAYOUT)
    return min(scale_for(width, room_across), scale_for(height + tallest, room_down))


def _step_figures(whole: Scene, step: Step, flat: bool) -> Iterator[Figure]:
    scene = step_scene(whole, step.resting, step.moving)
    yield _above_its_place(whole, scene.items[-1], flat)
    view = _view(scene, flat)
    if not flat and step.way and step.way.side != "top":  # the usual way needs no arrow
        view = with_pushing_arrow(view, scene, scene.items[-1].shape, step.way)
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


def _panel_size(layout: Layout) -> tuple[float, float]:
    columns, rows = layout
    return (_PAGE_WIDTH - 2 * _PAGE_MARGIN) / columns, (_PAGE_HEIGHT - 2 * _PAGE_MARGIN) / rows


def _room(layout: Layout) -> tuple[float, float]:
    """The width and height that a panel has for its pictures."""
    width, height = _panel_size(layout)
    return width - 2 * _PADDING, height - 2 * _PADDING - _WORDS_HEIGHT


def _pages(panels: Sequence[Figure], layout: Layout) -> Figure:
    (columns, rows), (width, height) = layout, _panel_size(layout)
    nodes = [element("style", text="@page { size: A4; margin: 0 }")]
    for index, panel in enumerate(panels):
        page, slot = divmod(index, columns * rows)
        row, column = divmod(slot, columns)
        x = _PAGE_MARGIN + column * width
        y = _PAGE_MARGIN + row * height + page * _PAGE_HEIGHT
        rim = element("rect", x=x, y=y, width=width, height=height, fill="none", stroke="#bbb")
        # A long name may need more room than the scale allowed for.
        fit = min(1, (width - _PADDING) / panel.width, (height - 2 * _PADDING) / panel.height)
        nodes += [rim, panel.at(x + _PADDING, y + _PADDING, fit)]
    pages = ceil(len(panels) / (columns * rows))
    # Ending inside the last margin keeps rounding from adding a blank page.
    return Figure(_PAGE_WIDTH, pages * _PAGE_HEIGHT - _PAGE_MARGIN / 2, nodes)
