"""A cube: a partial assignment that any back end can finish alone."""

from dataclasses import dataclass

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints, Rows


@dataclass(frozen=True)
class Cube:
    """The solutions that have every `chosen` placement and no `banned` one.

    The other fields say what symmetry breaking did, so that the solutions can be counted right.
    """

    chosen: tuple[int, ...] = ()
    banned: tuple[int, ...] = ()
    multiplicity: int = 1  # the cube stands for so many symmetric cubes, itself included
    anchors: tuple[int, ...] = ()  # the items that were held to one placement of each orbit
    rivals: tuple[int, ...] = ()  # the actions that may still map a solution to one that is also found
    weight: float = 1.0  # the estimated number of nodes in its search

    def completed(self, model: CoverModel, kept: Ints, rest: Rows) -> Rows:
        """Solutions of the whole model, from those of what the cube leaves of it."""
        rows = np.full((len(rest), model.depth), model.placement_count, np.int32)
        start = len(self.chosen)
        width = min(rest.shape[1], model.depth - start)
        rows[:, :start] = self.chosen
        rows[:, start : start + width] = np.append(kept, model.placement_count)[rest[:, :width]]
        return rows
