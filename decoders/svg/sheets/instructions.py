"""What the sheets hold: a title and the parts, then a panel for each step, then the whole."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packsat.assembly.steps import Assembly, assembly_of, most_steps
from packsat.decoders.drawing import step_captions
from packsat.decoders.drawing.captions import piece_titles
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.new_pieces import hint_notes
from packsat.decoders.drawing.style import Style
from packsat.decoders.drawing.surfaces import block_count
from packsat.decoders.geometry.extents import extent_of
from packsat.decoders.registry import OutputFile
from packsat.decoders.svg.figure import Figure
from packsat.decoders.svg.scene import Scene, frame_around, packing_scene, scale_for, step_scene
from packsat.decoders.svg.sheets import pages
from packsat.decoders.svg.sheets.parts import title_and_parts
from packsat.decoders.svg.sheets.solid_panels import solid_panels
from packsat.decoders.svg.top_view import from_above
from packsat.models.packing import Packing
from packsat.models.shape import Shape, cuts_of, spans_of

_MOST_DRAWN_BLOCKS = 250_000
_MOST_DRAWN_CELLS, _MOST_LAYERS = 50_000, 24  # off the square grid, where a panel has all cells and layers
_PANEL_WIDTH = (pages.WIDTH - pages.GAP) / 2
_PICTURES_HEIGHT = pages.HEIGHT / 3 - 80  # the rest is for the words
_DRAW_ONCE = "`format=svg` draws it once"


def draw(packing: Packing, style: Style) -> list[OutputFile]:
    """Returns one SVG with all pages, which a browser prints page by page. A PDF gets one per page."""
    sheets, title = _pages(packing, style), packing.puzzle.title
    if style.format == "pdf":
        return [OutputFile(pages.as_document(page, title)) for page in sheets]
    return [OutputFile(pages.as_one_document(sheets, title, style.paper))]


def _pages(packing: Packing, style: Style) -> list[Figure]:
    """Returns the pages. The steps start on a new one, so that the parts' page gives nothing away."""
    shapes = [piece.shape for piece in packing.pieces]
    _refuse_large(packing, shapes, packing.board.flat)
    assembly = assembly_of(packing, style.open, piece_titles(packing))
    if not assembly.is_plain:
        _refuse_large(packing, [*shapes, assembly.walls] if assembly.walls else shapes, flat=False)
    panels = _flat_panels if packing.board.flat and assembly.is_plain else solid_panels
    contents = title_and_parts(packing, assembly) + pages.filled_with(panels(packing, assembly))
    return pages.numbered(contents, style.paper)


def _refuse_large(packing: Packing, shapes: Sequence[Shape], flat: bool) -> None:
    steps, board = most_steps(packing), packing.board.shape
    if board.lattice.is_cubic:
        blocks = sum(map(len, map(spans_of, shapes))) if flat else block_count(shapes, cuts_of(shapes))
        things = "cells, boxes or blocks over all steps"
        refuse_above(_MOST_DRAWN_BLOCKS, blocks * steps, things, "sheets", _DRAW_ONCE)
    else:
        refuse_above(_MOST_DRAWN_CELLS, steps * board.volume, "cells over all steps", "sheets", _DRAW_ONCE)
        refuse_above(_MOST_LAYERS, board.size[2], "layers", "sheets", _DRAW_ONCE)


def _flat_panels(packing: Packing, assembly: Assembly) -> Iterator[Figure]:
    """Yields the panels for a flat packing: each piece from above, over its place. Six fill a page."""
    whole = _to_scale(packing_scene(packing, 1))
    titles = [item.title for item in whole.items]
    if assembly.already_in:
        start = from_above(step_scene(whole, assembly.already_in, {}), 0)
        yield pages.panel("Before you start", ["These pieces are already in place"], [start], _PANEL_WIDTH)
    for number, step in enumerate(assembly.steps, 1):
        scene = step_scene(whole, step.resting, step.moving)
        heading = step_captions.heading(number, assembly, titles)
        lines = [step_captions.sentence(step, titles, brief=True)]
        if not scene.ruled and scene.frame.lattice.is_cubic:
            lines += [step_captions.distances(shape, packing.board) for shape in step.moving.values()]
        yield pages.panel(heading, lines, [_over_its_place(scene), from_above(scene, 0)], _PANEL_WIDTH)
    yield pages.panel(
        step_captions.last_heading(packing), hint_notes(packing), [from_above(whole, 0)], _PANEL_WIDTH
    )


def _to_scale(scene: Scene) -> Scene:
    """Returns the scene at the scale of all flat panels, at which the tallest piece fits above the board."""
    width, height, _ = scene.extent.size
    tallest = max((extent_of(item.shape).size[1] for item in scene.items), default=0)
    rooms = (width, _PANEL_WIDTH), (height + tallest, _PICTURES_HEIGHT)
    return replace(scene, scale=min(scale_for(side, room, scene.frame.lattice) for side, room in rooms))


def _over_its_place(scene: Scene) -> Figure:
    """Returns the newest piece alone, as far to the right as it lies on the board."""
    piece = scene.items[-1]
    alone = replace(scene, items=[piece], frame=frame_around(piece.shape), board=None)
    view, left = from_above(alone, 0), (alone.extent.origin[0] - scene.extent.origin[0]) * scene.scale
    return Figure(left + view.width, view.height + 6, [view.at(left, 0)])
