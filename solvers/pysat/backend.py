"""Searching with a SAT solver: solve, block the solution with a clause, and solve again."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas.cnf import Cnf
from packsat.models.budget import Budget, GaveUpError
from packsat.models.tuning import TUNING
from packsat.solvers.backend import Settings, Solutions
from packsat.solvers.ordering import enumeration_order, shuffled_order
from packsat.solvers.pysat.abilities import abilities_used
from packsat.solvers.pysat.session import Session

_DIVE_CONFLICTS = 3000


def find_all(model: CoverModel, settings: Settings, budget: Budget, solutions: Solutions) -> None:
    order = enumeration_order(model, settings.seed)  # variable v stands for the placement order[v - 1]
    cnf = Cnf(model.only(order), settings.encoding)
    with Session(cnf, settings, budget) as solver:
        budget.record(solver.size)
        while solver.solve():
            true_variables = solver.true_placement_variables()
            solutions.add([order[variable - 1] for variable in true_variables])
            # The blocking clause: next time, at least one of these placements must be false. Every cell is
            # covered, by a gap if need be, so no other solution has them all.
            solver.add_clause([-variable for variable in true_variables])


def find_one(model: CoverModel, settings: Settings, budget: Budget) -> Sequence[int] | None:
    """Returns a solution, or None. It restarts in new orders, as one bad early choice can cost hours."""
    for number, (in_order, most_conflicts) in enumerate(_attempts(settings)):
        seed = settings.seed
        order = enumeration_order(model, seed) if settings.untuned else shuffled_order(model, [seed, number])
        cnf = Cnf(model.only(order), settings.encoding)
        with Session(cnf, settings, budget, in_order) as solver, suppress(GaveUpError):
            if number == 0:
                budget.record(solver.size)
            if not solver.solve(most_conflicts):
                return None
            return [order[variable - 1] for variable in solver.true_placement_variables()]
    raise GaveUpError


def _attempts(settings: Settings) -> list[tuple[bool, float]]:
    """Returns (whether in cell order, most conflicts) for each attempt: short dives, then a free search."""
    if not abilities_used(settings).in_order:
        return [(False, inf)]
    return [*[(True, _DIVE_CONFLICTS)] * TUNING.pysat_dives, (False, TUNING.pysat_free_conflicts)]
