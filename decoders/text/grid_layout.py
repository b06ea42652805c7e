"""Where the `grid` format puts each cell."""

from packsat.models.lattice import Cell
from packsat.models.shape import Box, Shape

_BETWEEN_LAYERS = 3


class GridLayout:
    """For the cells of `frame`, if the longest label has `width` characters."""

    def __init__(self, frame: Shape, width: int) -> None:
        self._lattice = lattice = frame.lattice
        (left, front, self._bottom), (across, deep, _) = frame.origin, frame.size
        columns = (
            [left, left + across - 1] if isinstance(frame, Box) else list(map(lattice.column, frame.cells))
        )
        self._first_column, self._back = min(columns), front + deep - 1
        # Hexagons stand two of the lattice's columns apart, so for them a column is half of a label's room.
        columns_apart = lattice.stagger[0]
        self._column_width = width // columns_apart + 1
        self.pitch = self._column_width * columns_apart  # from one label to the next: at least width + 1
        self._layer_width = (max(columns) - min(columns)) * self._column_width + self.pitch + _BETWEEN_LAYERS

    def place(self, cell: Cell) -> tuple[int, int]:
        """The row and the column of the first character of the cell's label, both from 0."""
        in_layer = (self._lattice.column(cell) - self._first_column) * self._column_width
        return self._back - cell[1], (cell[2] - self._bottom) * self._layer_width + in_layer
