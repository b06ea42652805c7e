"""Where a kernel writes the solutions that it finds in one call."""

import numpy as np

from packsat.encoders.cover.model import CoverModel, Rows

_ENTRIES = 2**14


class RowBuffer:
    """Rows with an entry for each level of the search. There are no rows if solutions are only counted."""

    def __init__(self, model: CoverModel, keep: bool) -> None:
        self._model = model
        self.width = model.depth + 2
        self._allocate(_ENTRIES // self.width + 1 if keep else 0)

    def reserve(self, row_count: int) -> None:
        """Adds room for a kernel that may write this many rows at once."""
        if len(self._rows):
            self._allocate(len(self._rows) + row_count)

    def _allocate(self, row_count: int) -> None:
        self._rows = np.full((row_count, self.width), self._model.placement_count, np.int64)
        self.entries = self._rows.ravel()

    def take(self, found: int) -> Rows | None:
        """Returns the first `found` rows and clears them, or None if there are none."""
        if not (found and len(self._rows)):
            return None
        rows = self._rows[:found, : self._model.depth].astype(np.int32)
        self._rows[:found] = self._model.placement_count
        return rows
