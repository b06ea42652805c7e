"""What is engraved on the floor and on the pieces of a flat puzzle, for a cutter and a printer alike.

Each cell gets lines of text: its label, a sign for its colour, or a sign for how its piece must lie.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from math import isqrt
from textwrap import wrap
from unicodedata import normalize

import numpy as np
import shapely
from shapely.affinity import affine_transform, translate

from packsat.decoders.drawing.board_labels import cell_labels
from packsat.decoders.drawing.captions import printable
from packsat.decoders.drawing.colours import paints_of
from packsat.decoders.drawing.style import Style
from packsat.decoders.making.contents import named, room_of
from packsat.decoders.making.lettering import letters_of, spelled
from packsat.decoders.making.outlines import NOTHING, Area, corners_of, polygons_of
from packsat.models.board import Board
from packsat.models.errors import notify, shown
from packsat.models.lattice import Cell
from packsat.models.piece import Piece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, colour_map

Lines = Mapping[Cell, tuple[str, ...]]

# The signs of the darkest colour, the lightest one and the others. No two look alike when turned.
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
_SHORTEST_LINE, _LONGEST_WORD = 6, 16  # in characters
_LEAST_COMMON_SHARE = 0.7  # a long label shrinks the short ones to match it, but only this far
_LEAST_LEGIBLE = 1.5  # the height of a capital, in mm
_MOST_ENGRAVED_CELLS = 2000


class Engraver:
    """Gives areas to engrave, in the coordinates of `outline_of`."""

    def __init__(self, puzzle: Puzzle, style: Style) -> None:
        if puzzle.board:
            puzzle = replace(puzzle, board=replace(puzzle.board, shape=room_of(puzzle.board)))
        self._puzzle, self._style = puzzle, style
        self._board = puzzle.board if style.with_box else None
        marked = sum(len(colour_map(piece.shape)) for piece in puzzle.pieces)
        marked += len(self._board.colours.keys() | cell_labels(self._board).keys()) if self._board else 0
        self._is_too_much = marked > _MOST_ENGRAVED_CELLS

    def floor(self, board: Board) -> Area:
        """Returns the labels and colours of the cells that the tray has room for."""
        return self._engraved(self._floor_lines(board), inset=0)

    def piece(self, name: str, shape: Shape) -> Area:
        """Returns the colours of the piece's cells, and the sign of a piece that may not be turned freely."""
        lines: dict[Cell, tuple[str, ...]] = {
            cell: (self._signs[colour],) for cell, colour in colour_map(shape).items()
        }
        if sign := self._turn_signs.get(name):
            first = shape.origin if isinstance(shape, Box) else shape.cells[0]
            lines[first] = (*lines.get(first, ()), sign)
        return self._engraved(lines, inset=self._style.clearance / 2)

    def tell_user(self) -> None:
        """Gives notices of what the signs mean, and of whatever is not engraved as one would expect."""
        if self._is_too_much:
            notify(f"Nothing is engraved, as over {_MOST_ENGRAVED_CELLS:,} cells have a label or colour.")
            return
        for notice in *self._notices_on_signs(), *self._notices_on_labels():
            notify(notice)

    def _notices_on_signs(self) -> Iterator[str]:
        pieces, board = self._puzzle.pieces, self._board
        coloured = [piece for piece in pieces if piece.shape.colours]
        if coloured or (board and board.colours):
            key = (f"{_SIGNS[sign]} for {colour}" for colour, sign in self._signs.items() if sign in _SIGNS)
            yield f"The colours are engraved as {named(key)}."
        if names := [piece.name for piece in coloured if piece.turn == "any"]:
            yield f"These may be turned over, so copy their colours onto the other side: {named(names)}."
        for sign, meaning in _TURN_MEANINGS.items():
            if names := [name for name, own in self._turn_signs.items() if own == sign]:
                yield f"{meaning}: {named(names)}."

    def _notices_on_labels(self) -> Iterator[str]:
        if (board := self._board) is None:
            return
        lines, labels = self._floor_lines(board), cell_labels(board)
        texts = (text for each in lines.values() for text in each)
        if changed := [f"'{text}' as '{spelled(text)}'" for text in texts if spelled(text) != text]:
            yield f"The font lacks some characters, so the floor has {named(changed)}."
        heights = self._heights(lines, inset=0)
        if tiny := [shown(labels[at]) for at in heights if at in labels and heights[at] < _LEAST_LEGIBLE]:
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
        return dict(zip(colours, [*_SIGNS, *map(printable, colours[len(_SIGNS) :])], strict=False))

    @cached_property
    def _turn_signs(self) -> dict[str, str]:
        """Returns the sign of each piece that needs one, by its name."""
        return {it.name: _TURN_SIGNS[it.turn] for it in self._puzzle.pieces if _can_be_laid_wrongly(it)}

    def _floor_lines(self, board: Board) -> Lines:
        room = room_of(board)
        lines = {cell: _wrapped(label) for cell, label in cell_labels(board).items() if cell in room}
        for cell, colour in colour_map(room).items():
            lines[cell] = (*lines.get(cell, ()), self._signs[colour])
        return lines

    def _engraved(self, lines: Lines, inset: float) -> Area:
        """Returns the lines of each cell, around its centre."""
        if self._is_too_much:
            return NOTHING
        areas = []
        for cell, height in sorted(self._heights(lines, inset).items()):
            x, y = corners_of(self._puzzle.lattice, cell).mean(axis=0) * self._style.unit
            areas.append(affine_transform(_block(lines[cell]), [height, 0, 0, height, x, y]))
        return shapely.MultiPolygon([polygon for area in areas for polygon in polygons_of(area)])

    def _heights(self, lines: Lines, inset: float) -> dict[Cell, float]:
        """Returns the height of each cell's capitals. All are alike, except for a much longer label's."""
        blocks = ((cell, _block(each)) for cell, each in lines.items())
        most = {cell: self._most_height(it, cell, inset) for cell, it in blocks if not it.is_empty}
        common = max(min(most.values(), default=0), _LEAST_COMMON_SHARE * max(most.values(), default=0))
        return {cell: min(height, common) for cell, height in most.items()}

    def _most_height(self, block: Area, cell: Cell, inset: float) -> float:
        """Returns the largest scale at which the block keeps clear of the cell's sides."""
        corners = corners_of(self._puzzle.lattice, cell) * self._style.unit
        to_sides = (corners + np.roll(corners, 1, axis=0)) / 2 - corners.mean(axis=0)
        distance = np.linalg.norm(to_sides[0])  # the same for all sides, as cells are regular
        reach = (shapely.get_coordinates(block) @ to_sides.T).max() / distance
        return float(min(_FILLED_SHARE * (distance - inset) / reach, _TALLEST * self._style.unit))


def _can_be_laid_wrongly(piece: Piece) -> bool:
    """Returns whether a hand could lay the piece in a forbidden way, with no colours to show that."""
    if piece.turn == "any" or (piece.turn == "upright" and piece.shape.colours):
        return False
    return len(piece.orientations(flat=True)) < len(replace(piece, turn="any").orientations(flat=True))


def _wrapped(label: str) -> tuple[str, ...]:
    """Returns the label in lines that make about a square, in which its letters can be largest."""
    text = normalize("NFC", printable(label))
    longest_word = min(max(map(len, text.split()), default=0), _LONGEST_WORD)
    return tuple(wrap(text, max(_SHORTEST_LINE, longest_word, isqrt(2 * len(text)))))


@lru_cache(maxsize=_MOST_ENGRAVED_CELLS)
def _block(lines: tuple[str, ...]) -> Area:
    """Returns the lines one below the other, around the origin."""
    areas = [letters_of(it).buffer(_SIGN_WEIGHT, 1) if it in _SIGNS else letters_of(it) for it in lines]
    rises = _LINE_SPACING * ((len(areas) - 1) / 2 - np.arange(len(areas)))
    return shapely.union_all([translate(area, 0, rise) for area, rise in zip(areas, rises, strict=True)])
