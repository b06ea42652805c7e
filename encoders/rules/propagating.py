"""Propagating the rules in unfinished solutions, for the tree that is probed and cut into cubes."""

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags
from packsat.encoders.cover.side_constraints import SideConstraints
from packsat.encoders.rules import kernels


class Propagator:
    """Unit propagation on the whole model, as a SAT solver does it. A tight rule shrinks the tree by it."""

    def __init__(self, model: CoverModel) -> None:
        constraints = [*model.on_literals(), *(model.rules or ())]
        self._all = SideConstraints.of(constraints, model.placement_count)

    def narrowed(self, possible: Flags) -> Flags:
        """Returns the placements that stay possible if all others are false. After a conflict, none do."""
        rules = self._all
        values = np.zeros(1 + rules.placement_count + rules.helper_count, np.int8)
        placements = values[1 : 1 + rules.placement_count]
        placements -= ~possible
        is_sound = kernels.propagate(rules.starts, rules.literals, rules.least, rules.most, values)
        return (placements >= 0) & is_sound
