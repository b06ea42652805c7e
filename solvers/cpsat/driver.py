"""Running CP-SAT so that a budget or Ctrl-C can stop it. Every model goes through `solve`."""

import atexit
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import ceil, inf
from threading import Event, Thread

import numpy as np
from ortools.sat.python import cp_model

from packsat.models.budget import SOLVER_THREAD, Budget
from packsat.models.errors import InternalError, TimeLimitError
from packsat.solvers.backend import Settings, log_line
from packsat.solvers.cpsat.tactics import Parameters

_SECONDS_BETWEEN_CHECKS = 0.05
_PATIENCE = 0.3  # seconds to wait for a solver that was told to stop, before it is left behind
_PATIENCE_AT_EXIT = 5  # a solver that outlives the interpreter may crash it


@dataclass(frozen=True)
class Outcome:
    values: Sequence[int] | None  # of each variable, if a solution was found
    is_complete: bool  # it has met every solution, proved one optimal, or proved that there is none
    bound: int  # no solution has a lower objective
    work: float  # in CP-SAT's deterministic seconds, which unlike real ones are the same on every run

    @property
    def is_infeasible(self) -> bool:
        return self.is_complete and self.values is None


def solve(
    problem: cp_model.CpModel,
    settings: Settings,
    parameters: Parameters,
    budget: Budget,
    callback: cp_model.CpSolverSolutionCallback | None = None,
) -> Outcome:
    """Returns what CP-SAT found. If the budget runs out, the outcome is not complete."""
    budget.check()
    solver = new_solver(settings, parameters)
    status = SolverThread(solver, problem, callback).status(budget)
    if status == cp_model.MODEL_INVALID:
        raise InternalError(f"CP-SAT refused the model: {problem.validate() or solver.solution_info()}")
    budget.record(
        {
            "conflicts": solver.num_conflicts,
            "decisions": solver.num_branches,
            "solver seconds": solver.wall_time,
        }
    )
    has_solution = status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return Outcome(
        values=list(solver.response_proto.solution) if has_solution else None,
        is_complete=status in (cp_model.OPTIMAL, cp_model.INFEASIBLE),
        bound=ceil(max(0.0, min(solver.best_objective_bound - 1e-6, 2.0**62))),
        work=solver.deterministic_time,
    )


def solve_integer_model(
    problem: cp_model.CpModel,
    settings: Settings,
    parameters: Parameters,
    budget: Budget,
    work: float,
    on_solution: Callable[[Sequence[int]], None] | None = None,
) -> Outcome:
    """Returns the outcome for a model with intervals or an objective, within `work` deterministic seconds."""
    # In OR-Tools 9.15, presolving symmetries can raise an IndexError on models with integer variables.
    parameters = {**parameters, "num_workers": settings.threads, "symmetry_level": 0}
    if work < inf:
        parameters["max_deterministic_time"] = work
    return solve(problem, settings, parameters, budget, _EachSolution(on_solution) if on_solution else None)


def branch_in_order(problem: cp_model.CpModel, variables: Sequence[int] | None) -> None:
    """Makes a fixed search try these in turn, true first. None leaves the order to CP-SAT."""
    strategies = problem.proto.search_strategy
    strategies.clear()
    if variables is not None:
        strategy = strategies.add()
        strategy.variables.extend(variables)
        strategy.domain_reduction_strategy = cp_model.SELECT_MAX_VALUE


def true_placements(values: Iterable[int], placement_count: int) -> tuple[int, ...]:
    return tuple(np.flatnonzero(np.fromiter(values, np.int64, placement_count)).tolist())


def require_complete(outcome: Outcome, budget: Budget) -> None:
    if not outcome.is_complete:
        budget.check()
        raise InternalError("CP-SAT ended before its search was complete")


def require_more_work_helps(outcome: Outcome, work: float, budget: Budget) -> None:
    """Raises TimeLimitError if something other than `work` stopped the solver, as more would not help."""
    budget.check()
    if outcome.work < work / 2:
        raise TimeLimitError("CP-SAT stopped at one of its own limits")


class _EachSolution(cp_model.CpSolverSolutionCallback):
    def __init__(self, on_solution: Callable[[Sequence[int]], None]) -> None:
        super().__init__()
        self._on_solution = on_solution

    def on_solution_callback(self) -> None:
        self._on_solution(list(self.response_proto.solution))


def new_solver(settings: Settings, parameters: Parameters) -> cp_model.CpSolver:
    """Returns a solver with these parameters. The user's, in `settings`, take precedence."""
    solver = cp_model.CpSolver()
    always = {
        "random_seed": settings.seed % 2**31,
        "catch_sigint_signal": False,  # its handler aborts the process outside the main thread
        "log_search_progress": settings.solver_log,
        "log_to_stdout": False,
    }
    chosen = {**always, **parameters, **settings.cpsat_params}
    if "num_search_workers" in chosen:  # the old name, which may not be set beside the new
        chosen["num_workers"] = chosen.pop("num_search_workers")
    text = " ".join(f"{name}: {value}" for name, value in chosen.items())
    if not solver.parameters.merge_text_format(text):
        raise InternalError(f"CP-SAT could not read the parameters {chosen}")
    if solver.parameters.log_search_progress:
        solver.log_callback = log_line
    return solver


class SolverThread:
    """CP-SAT blocks the thread that it runs in, so another must watch the budget and receive Ctrl-C."""

    def __init__(
        self,
        solver: cp_model.CpSolver,
        problem: cp_model.CpModel,
        callback: cp_model.CpSolverSolutionCallback | None,
    ) -> None:
        self._solver = solver
        self._ended = Event()
        self._result: object = None
        self._thread = Thread(target=self._solve, args=(problem, callback), name=SOLVER_THREAD, daemon=True)

    def status(self, budget: Budget) -> object:
        """Solves, and returns CP-SAT's status. It stops the solver when the budget is spent."""
        self._thread.start()
        try:
            while not (self._ended.wait(_SECONDS_BETWEEN_CHECKS) or budget.is_spent):
                pass
        finally:
            if not (has_ended := self._stop(_PATIENCE)):
                atexit.register(self._stop, _PATIENCE_AT_EXIT)
        if not has_ended:
            budget.check()
        if isinstance(self._result, Exception):
            raise self._result
        return self._result

    def _solve(self, problem: cp_model.CpModel, callback: cp_model.CpSolverSolutionCallback | None) -> None:
        try:
            self._result = self._solver.solve(problem, callback)
        except Exception as error:
            self._result = error
        finally:
            self._ended.set()

    def _stop(self, patience: float) -> bool:
        """Stops the solver, and returns whether it ended within `patience` seconds."""
        waiting = Budget(patience)
        while not (self._ended.is_set() or waiting.is_spent):
            self._solver.stop_search()  # repeated, because a stop that comes before the start is lost
            self._ended.wait(0.005)
        return self._ended.is_set()
