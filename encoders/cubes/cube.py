"""A cube: a partial assignment that any back end can finish alone."""

from dataclasses import dataclass

import numpy as np

from packsat.encoders.cover.model import CoverModel, Ints, Rows


@dataclass(frozen=True)
class Cube:
    """The solutions that have every `chosen` placement and no `banned` one.

    Symmetry breaking skipped `multiplicity - 1` images of the cube by restricting the `anchors`, which
    are items. The `rivals` are the actions that it did not settle: they may still map one of the cube's
    solutions to itself or to another that is searched. `weight` is the estimated size of its search.
    """

    chosen: tuple[int, ...] = ()
    banned: tuple[int, ...] = ()
    multiplicity: int = 1
    anchors: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()
    weight: float = 1.0

    def completed(self, model: CoverModel, kept: Ints, rest: Rows) -> Rows:
        """Solutions of the whole model, from those of what the cube leaves of it."""
        rows = np.full((len(rest), model.depth), model.placement_count, np.int32)
        start = len(self.chosen)
        width = min(rest.shape[1], model.depth - start)
        rows[:, :start] = self.chosen
        rows[:, start : start + width] = np.append(kept, model.placement_count)[rest[:, :width]]
        return rows
