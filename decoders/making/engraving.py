"""What is engraved on the floor and on the pieces of a flat puzzle, for a cutter and a printer alike.

Each cell gets lines of text: its label, a sign for its colour, or a sign for how its piece must lie.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from unicodedata import normalize

import numpy as np
import shapely
from shapely.affinity import affine_transform, translate

from packsat.decoders.drawing.board_labels import cell_labels
from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import paints_of
from packsat.decoders.drawing.limits import refuse_above
from packsat.decoders.drawing.style import Style
from packsat.decoders.making.contents import named, room_of
from packsat.decoders.making.lettering import letters_of, spelled
from packsat.decoders.making.outlines import Area, corners_of
from packsat.models.board import Board
from packsat.models.errors import notify
from packsat.models.lattice import Cell
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, colour_map

Lines = Mapping[Cell, Sequence[str]]

# For the darkest colour, the lightest and the rest. No two look alike when turned.
_SIGNS = {"●": "a disc", "○": "a ring", "■": "a square", "▲": "a triangle", "★": "a star", "♥": "a heart"}
_TURN_SIGNS = {"upright": "+", "none": "↑"}
_TURN_MEANINGS = {
    "+": "These may not be turned over, so a plus marks their upper side",
    "↑": "These may not be turned at all, so they have an arrow that must point away from you",
}
_SIGN_WEIGHT = 0.06  # added around a sign, as the font's ring is too thin to print
_LINE_SPACING = 1.4  # in heights of a capital
_TALLEST = 0.3  # a capital, as a share of the unit
_FILLED_SHARE = 0.85  # of the way from a cell's centre to its sides
_LEAST_LEGIBLE = 1.5  # the height of a capital, in mm
_MOST_ENGRAVED_CELLS = 2000


class Engraver:
    """Gives areas to engrave, in the coordinates of `outline_of`."""

    def __init__(self, puzzle: Puzzle, style: Style) -> None:
        self._puzzle, self._style = puzzle, style

    def floor(self, board: Board) -> Area:
        """Returns the labels and colours of the cells that the tray has room for."""
        return self._engraved(self._floor_lines(board), inset=0)

    def piece(self, name: str, shape: Shape) -> Area:
        """Returns the colours of the piece's cells, and the sign of a piece that may not be turned freely."""
        lines = {cell: [self._signs[colour]] for cell, colour in colour_map(shape).items()}
        if sign := self._turn_sign(self._puzzle.pieces[self._puzzle.numbers[name] - 1]):
            lines.setdefault(shape.origin if isinstance(shape, Box) else shape.cells[0], []).append(sign)
        return self._engraved(lines, inset=self._style.clearance / 2)

    def tell_user(self) -> None:
        """Gives notices of what the signs mean, and of whatever is not engraved as one would expect."""
        for notice in *self._notices_on_signs(), *self._notices_on_labels():
            notify(notice)

    def _notices_on_signs(self) -> Iterator[str]:
        pieces, board = self._puzzle.pieces, self._puzzle.board
        coloured = [piece for piece in pieces if piece.shape.colours]
        if coloured or (self._style.with_box and board and board.colours):
            key = (f"{_SIGNS[sign]} for {colour}" for colour, sign in self._signs.items() if sign in _SIGNS)
            yield f"The colours are engraved as {named(key)}."
        if names := [piece.name for piece in coloured if piece.turn == "any"]:
            yield f"These may be turned over, so copy their colours onto the other side: {named(names)}."
        for sign, meaning in _TURN_MEANINGS.items():
            if names := [piece.name for piece in pieces if self._turn_sign(piece) == sign]:
                yield f"{meaning}: {named(names)}."

    def _notices_on_labels(self) -> Iterator[str]:
        if not self._style.with_box or (board := self._puzzle.board) is None:
            return
        lines, labels = self._floor_lines(board), cell_labels(board)
        texts = (normalize("NFC", printable(text)) for each in lines.values() for text in each)
        if changed := [f"'{text}' as '{spelled(text)}'" for text in texts if spelled(text) != text]:
            yield f"The font lacks some characters, so the floor has {named(changed)}."
        heights = self._heights(lines, inset=0)
        if tiny := [labels[cell] for cell in heights if cell in labels and heights[cell] < _LEAST_LEGIBLE]:
            yield (
                f"These labels are under {_LEAST_LEGIBLE} mm high, and hard to read: {named(tiny)}. "
                "Shorten them, or choose a larger `unit`."
            )

    @cached_property
    def _signs(self) -> dict[str, str]:
        """Returns the text that stands for each colour: a sign, or its name once the signs have run out."""
        paints = paints_of(self._puzzle)
        by_lightness = sorted(paints, key=lambda colour: sum(paints[colour]))
        colours = by_lightness[:1] + by_lightness[:0:-1]
        return dict(zip(colours, [*_SIGNS, *colours[len(_SIGNS) :]], strict=False))

    @staticmethod
    def _turn_sign(piece: Piece) -> str:
        """Returns "" unless a hand could lay the piece in a way that the puzzle forbids."""
        is_limited = len(piece.orientations(flat=True)) < len(replace(piece, turn="any").orientations(True))
        shows_its_side = piece.turn == "upright" and piece.shape.colours
        return _TURN_SIGNS[piece.turn] if is_limited and not shows_its_side else ""

    def _floor_lines(self, board: Board) -> Lines:
        room = room_of(board)
        lines = {cell: [label] for cell, label in cell_labels(board).items() if cell in room}
        for cell, colour in board.colours.items():
            lines.setdefault(cell, []).append(self._signs[colour])
        return lines

    def _engraved(self, lines: Lines, inset: float) -> Area:
        """Returns the lines of each cell, around its centre."""
        areas = []
        for cell, height in self._heights(lines, inset).items():
            x, y = corners_of(self._puzzle.lattice, cell).mean(axis=0) * self._style.unit
            areas.append(affine_transform(_block(lines[cell]), [height, 0, 0, height, x, y]))
        return shapely.union_all(areas)

    def _heights(self, lines: Lines, inset: float) -> dict[Cell, float]:
        """Returns the height of each cell's capitals. All are alike, except for a much longer label's."""
        refuse_above(
            _MOST_ENGRAVED_CELLS, len(lines), "cells to engrave", self._style.format, "use `format=svg`"
        )
        blocks = ((cell, _block(each)) for cell, each in lines.items())
        most = {cell: self._most_height(it, cell, inset) for cell, it in blocks if not it.is_empty}
        common = max(min(most.values(), default=0), 0.7 * max(most.values(), default=0))
        return {cell: min(height, common) for cell, height in most.items()}

    def _most_height(self, block: Area, cell: Cell, inset: float) -> float:
        """Returns the largest scale at which the block keeps clear of the cell's sides."""
        corners = corners_of(self._puzzle.lattice, cell) * self._style.unit
        to_sides = (corners + np.roll(corners, 1, axis=0)) / 2 - corners.mean(axis=0)
        distance = np.linalg.norm(to_sides[0])  # the same for all sides, as cells are regular
        reach = (shapely.get_coordinates(block) @ to_sides.T).max() / distance
        return float(min(_FILLED_SHARE * (distance - inset) / reach, _TALLEST * self._style.unit))


def _block(lines: Iterable[str]) -> Area:
    """Returns the lines one below the other, around the origin."""
    areas = [letters_of(it).buffer(_SIGN_WEIGHT, 1) if it in _SIGNS else letters_of(it) for it in lines]
    rises = _LINE_SPACING * ((len(areas) - 1) / 2 - np.arange(len(areas)))
    return shapely.union_all([translate(area, 0, rise) for area, rise in zip(areas, rises, strict=True)])
