"""A cover model whose pieces may be left out, as a CP-SAT model with something to maximise.

Variable p is true when placement p is used, and each kind has a variable for its number of copies. That
their volumes add up to the board's is redundant, but tells the solver which pieces a target needs.
"""

from collections.abc import Callable, Sequence

from ortools.sat.python.cp_model import CpModel, LinearExpr

from packsat.encoders.cover.layout import Layout


class PartialCover:
    """`pause` is called now and then while a large model is built, and may raise to stop that."""

    def __init__(self, layout: Layout, pause: Callable[[], None]) -> None:
        cover = layout.model
        self.model = model = CpModel()
        self._placement_count = cover.placement_count
        used = []
        for _ in range(cover.placement_count):
            pause()
            used.append(model.new_bool_var(""))
        self._copies = [model.new_int_var(0, min(most, cover.cell_count), "") for most in cover.most.tolist()]
        for item, placements in enumerate(cover.by_item):
            pause()
            literals = [used[placement] for placement in placements.tolist()]
            if item < cover.cell_count:
                model.add_exactly_one(literals)
            else:
                model.add(LinearExpr.sum(literals) == self._copies[item - cover.cell_count])
        volumes = [*(kind.volume for kind in layout.puzzle.kinds), 1]
        model.add(LinearExpr.weighted_sum(self._copies, volumes) == cover.cell_count)

    def total(self, weights: Sequence[int]) -> LinearExpr:
        """The sum over the copies that are used, with a weight for each kind of the puzzle."""
        return LinearExpr.weighted_sum(self._copies[:-1], weights)

    def placements(self, values: Sequence[int]) -> list[int]:
        return [placement for placement in range(self._placement_count) if values[placement]]
