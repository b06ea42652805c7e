"""Testing finished solutions against a model's rules."""

from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np

from packsat.encoders.cover.model import CoverModel, Flags, Rows, starts_of
from packsat.encoders.rules import kernels
from packsat.models.budget import NO_LIMIT, Budget

_CONFLICTS_BETWEEN_CHECKS = 2000


class RuleFilter:
    """Tells which exact covers of a model keep its rules. Several threads may share it."""

    def __init__(self, model: CoverModel) -> None:
        assert model.rules is not None
        self._model, self._rules, self._lock = model, model.rules, Lock()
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

    def __call__(self, rows: Rows, budget: Budget = NO_LIMIT) -> Flags:
        holds, sums = np.empty(len(rows), np.bool_), np.empty(self._bounds.shape[1], np.int32)
        kernels.flag_rows(np.ascontiguousarray(rows), self._starts, self._uses, self._bounds, sums, holds)
        if self._rules.helper_count:
            count = self._model.placement_count
            for at in np.flatnonzero(holds).tolist():
                holds[at] = self._helpers_can_follow(
                    [it + 1 for it in rows[at].tolist() if it < count], budget
                )
        return holds

    def _helpers_can_follow(self, true: list[int], budget: Budget) -> bool:
        answer: bool | None = None
        while answer is None:
            budget.check()
            with self._lock:
                self._solver.conf_budget(_CONFLICTS_BETWEEN_CHECKS)
                answer = self._solver.solve_limited(true)
        return answer

    @cached_property
    def _solver(self) -> Any:
        """Finds values for the helpers. It also has the cells, which make all other placements false."""
        from pysat.solvers import Solver

        solver = Solver("minicard")
        for literals, least, most in [*self._model.on_literals(), *self._rules.where_helpers(True)]:
            if least == 1:
                solver.add_clause(literals.tolist())
            elif least > 1:  # at least k true is at most n - k false
                solver.add_atmost((-literals).tolist(), len(literals) - least)
            if most < len(literals):
                solver.add_atmost(literals.tolist(), most)
        return solver
