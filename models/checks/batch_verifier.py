"""Checks many packings at once, given as rows of indices into one table of placed pieces.

Like the verifier, it shares no code with the encoders.
"""

import numpy as np
from numpy.typing import NDArray

from packsat.models.board import Board
from packsat.models.checks.verifier import Verifier
from packsat.models.lattice import Cell
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle


class BatchVerifier:
    """The verifier checks each entry of the table once. A row is then sound if its entries add up.

    An entry is a placed piece or a gap; one that was never filled in covers nothing. The pieces that
    the puzzle itself places are taken as given.
    """

    def __init__(self, puzzle: Puzzle, board: Board, entries: int) -> None:
        self._puzzle, self._board = puzzle, board
        self._verifier = Verifier(puzzle)
        taken = {cell for piece in puzzle.pieces if piece.place for cell in piece.place.cells}
        free = [cell for cell in board.shape.cells if cell not in taken]
        self._bits = {cell: bit for bit, cell in enumerate(free)}
        self._masks = np.zeros((len(free) // 64 + 1, entries), np.uint64)
        self._volumes = np.zeros(entries, np.int64)
        # Two more kinds follow those of the pieces: gaps, and entries that were never filled in.
        bounds = self._verifier.bounds()
        self._gap_kind, self._unfilled_kind = len(bounds), len(bounds) + 1
        self._kinds = {name: kind for kind, (names, _, _) in enumerate(bounds) for name in names}
        self._least = np.array([least for _, least, _ in bounds] + [0])
        self._most = np.array(
            [len(free) if most is None else most for *_, most in bounds] + [board.most_gaps]
        )
        self._kind_of = np.full(entries, self._unfilled_kind)

    def enter(self, entry: int, piece: PlacedPiece | None, gap: Cell) -> bool:
        """Fills in the piece, or the gap if there is no piece. Returns whether it is allowed there."""
        if piece is None:
            return self._board.is_optional(gap) and self._store(entry, (gap,), self._gap_kind)
        fault = self._verifier.first_fault(Packing(self._puzzle, self._board, (piece,)), partial=True)
        if fault or piece.name not in self._kinds:
            return False
        return self._store(entry, piece.cells, self._kinds[piece.name])

    def are_sound(self, rows: NDArray[np.int32]) -> bool:
        """Returns whether every row is a packing."""
        # Entries that cover every cell, and have just the board's volume, cannot overlap.
        unions = (np.bitwise_or.reduce(words[rows], axis=1) for words in self._masks)
        covered = sum(np.bitwise_count(union).astype(int) for union in unions)
        # Each row gets its own range of bins, so that one call counts the kinds in all rows.
        kinds = self._unfilled_kind + 1
        bins = self._kind_of[rows] + kinds * np.arange(len(rows))[:, None]
        used = np.bincount(bins.ravel(), minlength=kinds * len(rows)).reshape(-1, kinds)[:, :-1]
        return bool(
            np.all(covered == len(self._bits))
            and np.all(self._volumes[rows].sum(axis=1) == len(self._bits))
            and np.all((self._least <= used) & (used <= self._most))
        )

    def _store(self, entry: int, cells: tuple[Cell, ...], kind: int) -> bool:
        """Records the entry if all its cells are free cells of the board, and returns whether they are."""
        if not all(cell in self._bits for cell in cells):
            return False
        mask = sum(1 << self._bits[cell] for cell in cells)
        self._masks[:, entry] = np.frombuffer(mask.to_bytes(8 * len(self._masks), "little"), "<u8")
        self._volumes[entry], self._kind_of[entry] = len(cells), kind
        return True
