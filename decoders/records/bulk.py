"""Codes and JSON for whole batches of solutions, with no object for each packing."""

from collections.abc import Sequence

import numpy as np

from packsat.decoders.records import code, json_lines
from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import Rows
from packsat.models.checks.batch_verifier import BatchVerifier
from packsat.models.packing import PlacedPiece

_MOST_MASK_BITS = 2**28  # the batch verifier keeps a bit for each cell and placement


class BulkLines:
    """Writes each placement once, and joins the texts. The lines equal those of the formats' `draw`.

    Its tables have an entry for each placement, one for the padding of short rows, and one for each piece
    that the puzzle places. An entry's sort key says where in the line its text goes.
    """

    def __init__(self, layout: Layout, format: str) -> None:
        self._layout, self._is_code = layout, format == "code"
        puzzle, self._padding = layout.puzzle, layout.model.placement_count
        self._verifier = BatchVerifier(puzzle, layout.board, self._padding + 1)
        self._placed = self._padding + 1 + np.arange(len(puzzle.placed), dtype=np.int32)
        entries = self._padding + 1 + len(puzzle.placed)
        self._texts = np.full(entries, "", object)
        self._sort_keys = np.zeros(entries, np.int64)
        self._known = np.arange(entries) >= self._padding
        if self._is_code:
            cells = sorted(layout.board.shape.cells, key=code.scan_key)
            self._scan_order = {cell: at for at, cell in enumerate(cells)}
            self._prefix, self._joint, self._suffix = code.prefix(puzzle, layout.board), ".", "\n"
        else:
            self._prefix, self._joint, self._suffix = json_lines.prefix(layout.board), ", ", "]}\n"
        for entry, (name, shape) in zip(self._placed.tolist(), puzzle.placed, strict=True):
            self._write(entry, PlacedPiece(name, shape), entry - entries)  # negative, to come first

    @staticmethod
    def serves(layout: Layout, format: str) -> bool:
        """Returns whether this format and model can be written in bulk.

        Not so where copies have several names, since a placement's text then depends on the other pieces.
        Nor with rules, which the batch verifier does not test.
        """
        return (
            format in ("code", "json")
            and not layout.puzzle.rules
            and all(len({piece.name for piece in kind.pieces}) == 1 for kind in layout.puzzle.kinds)
            and layout.board.shape.volume * (layout.model.placement_count + 1000) <= _MOST_MASK_BITS
        )

    def lines(self, rows: Rows) -> Sequence[str] | None:
        """Returns a line for each row of placements, or None if a row fails the verifier."""
        new = set(rows[~self._known[rows]].tolist())
        if not (all(map(self._enter, new)) and self._verifier.are_sound(rows)):
            return None
        rows = np.hstack([rows, np.tile(self._placed, (len(rows), 1))])
        texts = self._texts[np.take_along_axis(rows, self._sort_keys[rows].argsort(axis=1), axis=1)]
        return [self._prefix + self._joint.join(filter(None, row)) + self._suffix for row in texts.tolist()]

    def _enter(self, placement: int) -> bool:
        """Fills in the tables for a placement that is new. Returns whether it passes the verifier."""
        layout = self._layout
        kind, shape = int(layout.model.kind_of[placement]), layout.shape_of(placement)
        piece = None
        if kind != layout.gap_kind:
            piece = PlacedPiece(layout.puzzle.kinds[kind].pieces[0].name, shape)
        if not self._verifier.enter(placement, piece, shape.origin):
            return False
        self._known[placement] = True
        if piece is not None:
            self._write(placement, piece, kind * self._padding + placement)
        elif self._is_code:
            self._texts[placement], self._sort_keys[placement] = code.GAP, self._scan_order[shape.origin]
        return True

    def _write(self, entry: int, piece: PlacedPiece, sort_key: int) -> None:
        puzzle = self._layout.puzzle
        if self._is_code:
            text, sort_key = code.token(puzzle, piece), self._scan_order[code.first_cell(piece.shape)]
        else:
            text = json_lines.piece_text(piece, len(self._layout.board.size), puzzle.rectangles)
        self._texts[entry], self._sort_keys[entry] = text, sort_key
