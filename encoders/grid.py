"""The numbering of the cells that a cover model speaks of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.cover import Ints
from packsat.models.lattice import Cell, Motion

Points = NDArray[np.int64]  # a point in each row


@dataclass(frozen=True, eq=False)
class Grid:
    """Points of a box at the origin, numbered layer by layer from one narrow end.

    A search that fills cells in this order has the shortest front, and meets dead ends soonest.
    """

    size: Cell
    keys: NDArray[np.int64]

    @classmethod
    def of(cls, size: Cell, points: Points) -> "Grid":
        return cls(size, np.sort(points @ _strides(size)))

    @classmethod
    def full(cls, size: Cell) -> "Grid":
        return cls(size, np.arange(size[0] * size[1] * size[2]))

    @cached_property
    def strides(self) -> NDArray[np.int64]:
        return _strides(self.size)

    @cached_property
    def points(self) -> Points:
        points: Points = self.keys[:, None] // self.strides % np.array(self.size)
        return points

    def numbers(self, keys: NDArray[np.int64]) -> Ints:
        """The number of the cell with each key, or -1."""
        return positions_in(self.keys, keys)

    def images(self, motion: Motion) -> Ints:
        """The cell that each cell goes to under a motion of the box."""
        moved = self.points[:, motion.axes]
        moved = np.where(np.array(motion.signs) > 0, moved, np.array(self.size) - 1 - moved)
        return self.numbers(moved @ self.strides)


@dataclass(frozen=True, eq=False)
class Positions:
    """Everywhere one orientation can lie: low corners, and the cells of one placement after another."""

    origins: Points
    sizes: Ints
    cells: Ints


def positions_in(ordered: NDArray[np.int64], keys: NDArray[np.int64]) -> Ints:
    """Where each key stands in a sorted array, or -1."""
    if not len(ordered):
        return np.full(keys.shape, -1, np.int32)
    at = np.searchsorted(ordered, keys).clip(max=len(ordered) - 1)
    return np.where(ordered[at] == keys, at, -1).astype(np.int32)


def _strides(size: Cell) -> NDArray[np.int64]:
    short, middle, long = sorted(range(3), key=size.__getitem__)
    strides = np.ones(3, np.int64)
    strides[middle], strides[long] = size[short], size[short] * size[middle]
    return strides
