"""One CP-SAT solve that is not cut into cubes, and that a deadline or Ctrl-C can stop."""

import atexit
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from threading import Event, Thread

from ortools.sat.python import cp_model

from packsat.models.errors import InternalError
from packsat.solvers.backend import Settings
from packsat.solvers.cpsat.backend import new_solver

_HEARTBEAT = 0.05
_PATIENCE = 1.0


@dataclass(frozen=True)
class Outcome:
    """`values` has one for each variable. No solution has an objective, which is minimised, below `bound`."""

    values: Sequence[int] | None
    infeasible: bool
    bound: int
    spent: bool  # it used up its work, so more work may get further
    effort: Mapping[str, int]


def solve_once(
    model: cp_model.CpModel,
    settings: Settings,
    parameters: Mapping[str, object],
    deadline: float | None,
    work: float | None = None,
    salvage: Callable[[Sequence[int]], None] | None = None,
) -> Outcome:
    """`work` is in CP-SAT's deterministic seconds, which unlike real ones give repeatable results.

    On Ctrl-C, `salvage` gets the values of the best solution so far.
    """
    # In OR-Tools 9.15, presolving symmetries can raise an IndexError on models with integer variables.
    fixed: dict[str, object] = {"num_workers": settings.threads, "symmetry_level": 0}
    if work is not None:
        fixed["max_deterministic_time"] = work
    solver = new_solver(settings, {**parameters, **fixed})
    solving = _Solving(solver, model)
    try:
        status = solving.status(deadline)
    except KeyboardInterrupt:
        if salvage is not None and solving.has_solution:
            salvage(list(solver.response_proto.solution))
        raise
    if status == cp_model.MODEL_INVALID:
        raise InternalError(f"CP-SAT refused the model: {model.validate() or solver.solution_info()}")
    return Outcome(
        values=list(solver.response_proto.solution) if solving.has_solution else None,
        infeasible=status == cp_model.INFEASIBLE,
        bound=ceil(max(0.0, min(solver.best_objective_bound - 1e-6, 2.0**62))),
        spent=work is not None and solver.deterministic_time >= work / 2,
        effort={"conflicts": solver.num_conflicts, "decisions": solver.num_branches},
    )


class _Solving:
    """CP-SAT runs in a thread of its own, as the thread that it runs in receives no signals."""

    def __init__(self, solver: cp_model.CpSolver, model: cp_model.CpModel) -> None:
        self._solver = solver
        self._model = model
        self._ended = Event()
        self._outcome: object = None

    @property
    def has_solution(self) -> bool:
        return self._outcome in (cp_model.OPTIMAL, cp_model.FEASIBLE)

    def status(self, deadline: float | None) -> object:
        Thread(target=self._solve, name="packsat CP-SAT", daemon=True).start()
        try:
            while not self._ended.wait(_HEARTBEAT):
                if deadline is not None and time.monotonic() >= deadline:
                    self._solver.stop_search()
        finally:
            if not self._stop(_PATIENCE):
                atexit.register(self._stop, float("inf"))  # a solver that outlives the interpreter crashes it
        if isinstance(self._outcome, Exception):
            raise self._outcome
        return self._outcome

    def _solve(self) -> None:
        try:
            self._outcome = self._solver.solve(self._model)
        except Exception as error:
            self._outcome = error
        finally:
            self._ended.set()

    def _stop(self, patience: float) -> bool:
        give_up = time.monotonic() + patience
        while not self._ended.is_set() and time.monotonic() < give_up:
            self._solver.stop_search()  # repeated, as a stop that comes before the start is lost
            self._ended.wait(0.005)
        return self._ended.is_set()
