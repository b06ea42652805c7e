"""Assembly instructions in isometric ASCII."""

from dataclasses import replace

from packsat.assembly.sight import pixel_of
from packsat.assembly.straight import already_placed
from packsat.decoders.drawing.captions import cells_text, piece_titles
from packsat.decoders.drawing.limits import refuse_above, refuse_many_cells
from packsat.decoders.drawing.sight import visible_order
from packsat.decoders.drawing.style import Style
from packsat.decoders.text.canvas import draw_items, picture_area
from packsat.decoders.text.iso import draw_packing as draw_whole, labelled_items, paragraphs
from packsat.models.packing import Packing
from packsat.models.shape import bounding_box

_MOST_CHARACTERS = 10_000_000
_MOST_DRAWN_CELLS = 1_000_000


def draw_packing(packing: Packing, style: Style) -> str:
    """Each piece alone, above the assembly so far with that piece shaded; then the whole."""
    _refuse_large(packing)
    order = visible_order(packing, style.open)
    items, titles, flat = labelled_items(packing, style), piece_titles(packing), packing.board.flat
    left = min((pixel_of(cell)[1] for piece in packing.pieces for cell in piece.cells), default=0)
    placed = already_placed(packing)
    built = [items[index] for index in placed]
    parts = [[f"Already in place: {titles[i]} at {cells_text(items[i].shape, flat)}" for i in placed]]
    for number, move in enumerate(order, 1):
        item = items[move.piece]
        heading = [
            f"Step {number} of {len(order)}",
            f"Piece {titles[move.piece]} goes in {move.way.text}",
            f"Cells: {cells_text(item.shape, flat)}",
        ]
        alone = draw_items([replace(item, label="")], left)
        parts += [heading, alone, draw_items([*built, replace(item, label="", fill="\\")], left)]
        built.append(item)
    return paragraphs([*parts, ["Finished"], draw_whole(packing, style).splitlines()])


def _refuse_large(packing: Packing) -> None:
    shapes = [piece.shape for piece in packing.pieces]
    refuse_many_cells(shapes, "steps")
    cells = len(shapes) * sum(shape.volume for shape in shapes)
    refuse_above(_MOST_DRAWN_CELLS, cells, "cells over all steps", "steps")
    characters = len(shapes) * picture_area(bounding_box(shapes).size)
    refuse_above(_MOST_CHARACTERS, characters, "characters", "steps")
