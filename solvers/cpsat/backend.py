"""Searching with CP-SAT: build the model, solve it, and take each solution in a callback."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ortools.sat.python import cp_model

from packsat.encoders.cover.model import CoverModel
from packsat.encoders.formulas.cpsat import to_cpsat
from packsat.models.budget import Budget, GaveUpError
from packsat.models.errors import TimeLimitError
from packsat.models.tuning import TUNING
from packsat.solvers.backend import Settings, Solutions
from packsat.solvers.cpsat.abilities import LIMITS, ONLY_TO_FIND
from packsat.solvers.cpsat.driver import branch_in_order, require_complete, solve, true_placements
from packsat.solvers.cpsat.projection import each_packing_once
from packsat.solvers.cpsat.tactics import ALL_SOLUTIONS, IN_ORDER, LEAN, TO_ENUMERATE, Parameters
from packsat.solvers.ordering import enumeration_order, shuffled_order

_DIVES = 3
_DIVE_CONFLICTS = 2000


def find_all(model: CoverModel, settings: Settings, budget: Budget, solutions: Solutions) -> None:
    problem = _built(model, settings, budget)
    if not settings.untuned:
        branch_in_order(problem, enumeration_order(model, settings.seed).tolist())
    parameters = ALL_SOLUTIONS if settings.untuned else TO_ENUMERATE
    settings = _safe_to_enumerate(settings)
    if len(problem.proto.variables) > model.placement_count:  # it has helpers
        each_packing_once(problem, model.placement_count, settings, parameters, budget, solutions.add)
    else:
        require_complete(solve(problem, settings, parameters, budget, _Callback(model, solutions)), budget)


class _Callback(cp_model.CpSolverSolutionCallback):
    def __init__(self, model: CoverModel, solutions: Solutions) -> None:
        super().__init__()
        self._model, self._solutions = model, solutions

    def on_solution_callback(self) -> None:
        if self._solutions.only_counted:
            self._solutions.add_many(1)  # reading the values would take a fifth of the time
        else:
            self._solutions.add(true_placements(self.response_proto.solution, self._model.placement_count))


def find_one(model: CoverModel, settings: Settings, budget: Budget) -> Sequence[int] | None:
    """Returns a solution, or None. It restarts in new orders, as one bad early choice can cost hours."""
    problem = _built(model, settings, budget)
    is_limited = any(name in settings.cpsat_params for name in LIMITS)
    for number, parameters in enumerate(_attempts(settings, is_limited)):
        in_order = not settings.untuned and (is_limited or "search_branching" in parameters)
        order = shuffled_order(model, [settings.seed, number])
        branch_in_order(problem, order.tolist() if in_order else None)
        outcome = solve(problem, replace(settings, seed=settings.seed + number), parameters, budget)
        if outcome.values is not None:
            return true_placements(outcome.values, model.placement_count)
        if outcome.is_infeasible:
            return None
        budget.check()
        if is_limited:
            raise TimeLimitError("CP-SAT stopped at a limit among its parameters")
    raise GaveUpError


def _attempts(settings: Settings, is_limited: bool) -> Iterator[Parameters]:
    """Yields each attempt's parameters. No limit is in real time, so all machines find the same."""
    if settings.untuned or is_limited:
        yield {**({} if settings.untuned else LEAN), "num_workers": settings.threads}
        return
    rounds = min(1, TUNING.cpsat_rounds) if settings.brief else TUNING.cpsat_rounds
    for scale in (2**number for number in range(rounds)):
        # Filling the cells in order is quick where there are many packings.
        for _ in range(_DIVES * scale):
            yield {**IN_ORDER, "num_workers": 1, "max_number_of_conflicts": _DIVE_CONFLICTS}
        # The linear relaxation refutes whatever a colouring argument would.
        yield {**LEAN, "linearization_level": 2, "num_workers": 1, "max_deterministic_time": scale / 4}
        # CP-SAT's own heuristics find a corner of the board that cannot be filled, wherever it lies.
        yield {**LEAN, "num_workers": settings.threads, "max_deterministic_time": scale / 2}


def _safe_to_enumerate(settings: Settings) -> Settings:
    """Returns the settings without the user's parameters that are safe only for finding one packing."""
    safe = {name: value for name, value in settings.cpsat_params.items() if name not in ONLY_TO_FIND}
    return replace(settings, cpsat_params=safe)


def _built(model: CoverModel, settings: Settings, budget: Budget) -> cp_model.CpModel:
    problem = to_cpsat(model, settings.encoding, budget)
    budget.record({"variables": len(problem.proto.variables), "constraints": len(problem.proto.constraints)})
    return problem
