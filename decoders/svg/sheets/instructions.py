"""What the sheets hold: a title and the parts, then a panel for each step, then the whole."""

from collections.abc import Sequence

from packsat.assembly.steps import assembly_of, most_steps
from packsat.decoders.drawing.captions import piece_titles
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.style import Style
from packsat.decoders.drawing.surfaces import block_count
from packsat.decoders.registry import OutputFile
from packsat.decoders.svg.figure import Figure
from packsat.decoders.svg.sheets import pages
from packsat.decoders.svg.sheets.flat_panels import flat_panels
from packsat.decoders.svg.sheets.parts import title_and_parts
from packsat.decoders.svg.sheets.solid_panels import solid_panels
from packsat.models.packing import Packing
from packsat.models.shape import Shape, cuts_of, spans_of

_MOST_DRAWN_PARTS = 250_000
_MOST_DRAWN_CELLS, _MOST_LAYERS = 50_000, 24  # off the square grid, where a panel has all cells and layers
_DRAW_ONCE = "--format svg draws it once"


def draw(packing: Packing, style: Style) -> list[OutputFile]:
    """Returns one SVG with all pages, which a browser prints page by page. A PDF gets one per page."""
    sheets, title = _pages(packing, style), packing.puzzle.title
    if style.format == "pdf":
        return [OutputFile(pages.as_document(page, title)) for page in sheets]
    return [OutputFile(pages.as_one_document(sheets, title))]


def _pages(packing: Packing, style: Style) -> list[Figure]:
    """The steps start on a new page, so that the first can be given away without the solution."""
    shapes = [piece.shape for piece in packing.pieces]
    _refuse_large(packing, shapes, packing.board.flat)
    assembly = assembly_of(packing, style.open, piece_titles(packing))
    if not assembly.is_plain:
        _refuse_large(packing, [*shapes, assembly.walls] if assembly.walls else shapes, flat=False)
    panels = flat_panels if packing.board.flat and assembly.is_plain else solid_panels
    return pages.numbered(title_and_parts(packing, assembly) + pages.filled_with(panels(packing, assembly)))


def _refuse_large(packing: Packing, shapes: Sequence[Shape], flat: bool) -> None:
    steps, board = most_steps(packing), packing.board.shape
    if board.lattice.is_cubic:
        parts = sum(map(len, map(spans_of, shapes))) if flat else block_count(shapes, cuts_of(shapes))
        refuse_above(_MOST_DRAWN_PARTS, parts * steps, "parts over all steps", "sheets", _DRAW_ONCE)
    else:
        refuse_above(_MOST_DRAWN_CELLS, steps * board.volume, "cells over all steps", "sheets", _DRAW_ONCE)
        refuse_above(_MOST_LAYERS, board.size[2], "layers", "sheets", _DRAW_ONCE)
