"""Packings as JSON, one on each line."""

import json
from functools import lru_cache

from packsat.decoders.drawing.style import Style
from packsat.decoders.registry import OutputFile
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.shape import Box


def draw(packing: Packing, style: Style) -> list[OutputFile]:
    axes, as_boxes = len(packing.size), packing.puzzle.rectangles
    pieces = ", ".join([piece_text(piece, axes, as_boxes) for piece in packing.pieces])
    return [OutputFile(f"{prefix(packing.board)}{pieces}]{_moves_text(packing)}}}\n")]


def _moves_text(packing: Packing) -> str:
    """Returns the keys that say how the packing comes apart, each after a comma, or "" without moves."""
    if packing.moves is None:
        return ""
    moves = [
        {"pieces": move.pieces, "by": move.by, **({"remove": True} if move.remove else {})}
        for move in packing.moves
    ]
    keys = {"given": packing.given or None, "level": packing.level, "moves": moves}
    return "".join(f', "{key}": {json.dumps(value)}' for key, value in keys.items() if value is not None)


def prefix(board: Board) -> str:
    """Returns the start of a packing's line, up to its first piece."""
    return f'{{"size": {list(board.size)}, "pieces": ['


@lru_cache(maxsize=1 << 14)
def piece_text(piece: PlacedPiece, axes: int, as_box: bool) -> str:
    """Returns the JSON object of one piece, with two or three `axes` to a cell."""
    shape = piece.shape
    if isinstance(shape, Box) and (as_box or shape.volume > limits.CELLS):
        return json.dumps({"name": piece.name, "origin": shape.origin[:axes], "size": shape.size[:axes]})
    colours = {"colours": shape.colours} if shape.colours else {}
    return json.dumps({"name": piece.name, "cells": [cell[:axes] for cell in shape.cells], **colours})
