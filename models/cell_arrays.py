"""Turns a large shape with NumPy, which is many times as fast as moving its cells one by one."""

from collections.abc import Sequence

import numpy as np

from packsat.models.lattice import Cell, Lattice, Motion


class CellArrays:
    """The centres of a shape's cells, in a row for each axis, and their colours."""

    def __init__(self, cells: Sequence[Cell], colours: Sequence[str], lattice: Lattice) -> None:
        self._lattice = lattice
        self._centres = np.array(list(zip(*lattice.centres(cells), strict=True)), np.int64)
        self._colours = np.array(colours, object)

    def moved(self, motion: Motion) -> tuple[tuple[Cell, ...], tuple[str, ...]]:
        """Returns the sorted cells and their colours after the motion, put back at the origin."""
        points = np.dot(motion.rows, self._centres)
        if (centring := self._lattice.centring) is not None:
            points = np.array(centring.cell_at(points))
        x, y, z = points.min(axis=1).tolist()
        points -= np.array(self._lattice.rounded_down((x, y, z)))[:, None]
        side = int(points.max()) + 1
        order = np.dot((side * side, side, 1), points).argsort()
        cells = tuple(zip(*points.take(order, axis=1).tolist(), strict=True))
        return cells, tuple(self._colours[order].tolist()) if len(self._colours) else ()
