"""From a solver's true placements to a packing."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from packsat.encoders.layout import Layout
from packsat.models.packing import Packing, PlacedPiece


class Decoder:
    """Placed pieces come first in a packing, then the others in the order of the file."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._kind_of: list[int] = [
            *layout.model.kind_of.tolist(),
            layout.gap_kind,
        ]  # padding is no piece either
        self._placed = tuple(PlacedPiece(name, shape) for name, shape in layout.puzzle.placed)
        self._piece = lru_cache(maxsize=1 << 16)(lambda at, name: PlacedPiece(name, layout.shape_of(at)))
        self._names = lru_cache(maxsize=1 << 12)(lambda kind, copies: layout.puzzle.kinds[kind].names(copies))

    def packing(self, placements: Iterable[int]) -> Packing:
        pieces = list(self._placed)
        kind_of = self._kind_of.__getitem__
        for kind, group in groupby(sorted(sorted(placements), key=kind_of), kind_of):
            if kind != self.layout.gap_kind:
                copies = list(group)
                pieces += map(self._piece, copies, self._names(kind, len(copies)))
        return Packing(self.layout.puzzle, self.layout.board, tuple(pieces))
