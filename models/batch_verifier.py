"""Checks many packings at once, when they are rows of numbers into one table of placed pieces.

Like the verifier, it shares no code with the encoders.
"""

import numpy as np
from numpy.typing import NDArray

from packsat.models.board import Board
from packsat.models.lattice import Cell
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier


class BatchVerifier:
    """Each entry is checked once, by the verifier. A row then only has to add up.

    An entry that was never filled in stands for nothing. The puzzle's placed pieces are taken as given.
    """

    def __init__(self, puzzle: Puzzle, board: Board, entries: int) -> None:
        self._puzzle, self._board = puzzle, board
        self._verifier = Verifier(puzzle)
        taken = {cell for piece in puzzle.pieces for cell in piece.at or ()}
        free = [cell for cell in board.shape.cells if cell not in taken]
        self._bits = {cell: bit for bit, cell in enumerate(free)}
        self._masks = np.zeros((len(free) // 64 + 1, entries), np.uint64)
        self._volumes = np.zeros(entries, np.int64)
        bounds = self._verifier.bounds()
        self._kinds = {name: kind for kind, (names, _, _) in enumerate(bounds) for name in names}
        self._least = np.array([*(least for _, least, _ in bounds), 0])
        self._most = np.array(
            [*(len(free) if most is None else most for _, _, most in bounds), board.most_gaps]
        )
        self._kind_of = np.full(entries, len(self._least))

    def enter(self, entry: int, piece: PlacedPiece | None, gap: Cell) -> bool:
        """Fills in a piece, or with None an empty cell. Returns whether that much is sound."""
        cells: tuple[Cell, ...]
        if piece is None:
            cells, kind, sound = (gap,), len(self._least) - 1, self._board.is_optional(gap)
        else:
            fault = self._verifier.first_fault(Packing(self._puzzle, self._board, (piece,)), partial=True)
            cells, kind, sound = piece.cells, self._kinds.get(piece.name, -1), fault is None
        if not sound or kind < 0 or not all(cell in self._bits for cell in cells):
            return False
        mask = sum(1 << self._bits[cell] for cell in cells)
        self._masks[:, entry] = np.frombuffer(mask.to_bytes(8 * len(self._masks), "little"), "<u8")
        self._volumes[entry], self._kind_of[entry] = len(cells), kind
        return True

    def are_sound(self, rows: NDArray[np.int32]) -> bool:
        """Pieces that touch every cell, and have just the board's volume, cannot overlap."""
        touched = sum(
            np.bitwise_count(np.bitwise_or.reduce(words[rows], axis=1)).astype(int) for words in self._masks
        )
        slots = len(self._least) + 1
        tallied = self._kind_of[rows] + slots * np.arange(len(rows))[:, None]
        used = np.bincount(tallied.ravel(), minlength=slots * len(rows)).reshape(-1, slots)[:, :-1]
        return bool(
            np.all(touched == len(self._bits))
            and np.all(self._volumes[rows].sum(axis=1) == len(self._bits))
            and np.all((self._least <= used) & (used <= self._most))
        )
