"""Testing finished solutions against a model's rules, and propagating the rules in unfinished ones."""

from functools import cached_property
from typing import Any

import numpy as np

from packsat.encoders.cover.literals import Constraint
from packsat.encoders.cover.model import CoverModel, Flags, Rows, starts_of
from packsat.encoders.cover.side_constraints import SideConstraints
from packsat.encoders.rules import kernels


class RuleFilter:
    """Tells which exact covers of a model keep its rules. Several threads may share it."""

    def __init__(self, model: CoverModel) -> None:
        assert model.rules is not None
        self._model, self._rules = model, model.rules
        plain = model.rules.where_helpers(are_used=False)
        placements, signs = abs(plain.literals) - 1, np.sign(plain.literals)
        by_placement = np.argsort(placements, kind="stable")
        self._starts = starts_of(np.bincount(placements, minlength=model.placement_count + 1))  # and padding
        self._uses = np.array([plain.owners[by_placement], signs[by_placement]], np.int32)
        # A negated placement adds 1 - x to its sum, so its 1 moves into the bounds.
        negated = np.bincount(plain.owners[signs < 0], minlength=len(plain.sizes))
        self._bounds = np.array([plain.least - negated, plain.most - negated], np.int32)

    def __reduce__(self) -> tuple[type, tuple[CoverModel]]:
        return RuleFilter, (self._model,)  # a solver cannot be pickled

    def __call__(self, rows: Rows) -> Flags:
        holds, sums = np.empty(len(rows), np.bool_), np.empty(self._bounds.shape[1], np.int32)
        kernels.test_rows(np.ascontiguousarray(rows), self._starts, self._uses, self._bounds, sums, holds)
        if self._rules.helper_count:
            count = self._model.placement_count
            for at in np.flatnonzero(holds).tolist():
                holds[at] = self._solver.solve([each + 1 for each in rows[at].tolist() if each < count])
        return holds

    @cached_property
    def _solver(self) -> Any:
        """Finds values for the helpers. It also has the cells, which make all other placements false."""
        from pysat.solvers import Solver

        solver = Solver("minicard")
        for literals, least, most in [*_cover_constraints(self._model), *self._rules.where_helpers(True)]:
            if least == 1:
                solver.add_clause(literals.tolist())
            elif least > 1:  # at least k true is at most n - k false
                solver.add_atmost((-literals).tolist(), len(literals) - least)
            if most < len(literals):
                solver.add_atmost(literals.tolist(), most)
        return solver


class Propagator:
    """Unit propagation on the whole model, as a SAT solver does it. A tight rule shrinks the tree by it."""

    def __init__(self, model: CoverModel) -> None:
        constraints = [*_cover_constraints(model), *(model.rules or ())]
        self._all = SideConstraints.of(constraints, model.placement_count)

    def narrowed(self, possible: Flags) -> Flags:
        """Returns the placements that stay possible if all others are false. After a conflict, none do."""
        rules = self._all
        values = np.zeros(1 + rules.placement_count + rules.helper_count, np.int8)
        placements = values[1 : 1 + rules.placement_count]
        placements -= ~possible
        is_sound = kernels.propagate(rules.starts, rules.literals, rules.least, rules.most, values)
        return (placements >= 0) & is_sound


def _cover_constraints(model: CoverModel) -> list[Constraint]:
    return [Constraint(each.placements + 1, each.least, each.most) for each in model.constraints()]
