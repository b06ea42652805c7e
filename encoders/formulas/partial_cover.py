"""A cover model whose pieces may be left out, as a CP-SAT model with something to maximise.

Variable p is true when placement p is used, and each kind has a variable for its number of copies. That
their volumes add up to the board's is redundant, but tells the solver which pieces a target needs.
"""

from collections.abc import Sequence

from ortools.sat.python.cp_model import CpModel, LinearExpr

from packsat.encoders.cover.layout import Layout
from packsat.models.budget import Budget


class PartialCover:
    def __init__(self, layout: Layout, budget: Budget) -> None:
        cover = layout.model
        self.model = model = CpModel()
        self._placement_count = cover.placement_count
        used = [model.new_bool_var("") for _ in budget.each(range(cover.placement_count))]
        self._copies = [model.new_int_var(0, min(most, cover.cell_count), "") for most in cover.most.tolist()]
        for cell in budget.each(range(cover.cell_count)):
            model.add_exactly_one([used[each] for each in cover.placements_on(cell).tolist()])
        for kind, copies in enumerate(self._copies):
            model.add(LinearExpr.sum([used[each] for each in cover.placements_of(kind).tolist()]) == copies)
        volumes = [*(kind.volume for kind in layout.puzzle.kinds), 1]
        model.add(LinearExpr.weighted_sum(self._copies, volumes) == cover.cell_count)

    def total(self, weights: Sequence[int]) -> LinearExpr:
        """The sum over the copies that are used, with a weight for each kind of the puzzle."""
        return LinearExpr.weighted_sum(self._copies[:-1], weights)

    def placements(self, values: Sequence[int]) -> list[int]:
        return [placement for placement in range(self._placement_count) if values[placement]]
