"""Where a kernel writes the solutions that it finds in one call."""

import numpy as np

from packsat.encoders.cover.model import CoverModel, Rows

_ENTRIES = 2**14


class RowBuffer:
    """Rows with an entry for each level of the search. It has none if solutions are only counted."""

    def __init__(self, model: CoverModel, keep: bool) -> None:
        self._model = model
        self.width = model.depth + 2
        row_count = _ENTRIES // self.width + 1 if keep else 0
        self._rows = np.full((row_count, self.width), model.placement_count, np.int64)
        self.entries = self._rows.ravel()

    def take(self, found: int) -> Rows | None:
        if not (found and len(self._rows)):
            return None
        rows = self._rows[:found, : self._model.depth].astype(np.int32)
        self._rows[:found] = self._model.placement_count
        return rows
