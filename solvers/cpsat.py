"""The CP-SAT back end: enumeration by a solution callback."""

from collections.abc import Mapping
from contextlib import suppress
from queue import Empty, Queue
from threading import Thread

import numpy as np
from ortools.sat.python import cp_model

from packsat.encoders.cover import CoverModel
from packsat.encoders.cpsat import to_cpsat
from packsat.models.errors import InternalError
from packsat.solvers.backend import Settings, Step, Steps

# On exact cover these cost far more than they save.
_LEAN = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}
_HEARTBEAT = 0.05


def find(model: CoverModel, settings: Settings) -> Steps:
    problem, _ = to_cpsat(model)
    solver = new_solver(
        settings, {**_LEAN, "num_workers": settings.threads, "stop_after_first_solution": True}
    )
    return _steps(model, problem, solver, keep=True, enumerating=False)


def search(model: CoverModel, settings: Settings, keep: bool) -> Steps:
    problem, used = to_cpsat(model)
    problem.add_decision_strategy(used, cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    # With several workers CP-SAT loses solutions and still reports success, so cubes give the parallelism.
    exhaustive = {
        "enumerate_all_solutions": True,
        "num_workers": 1,
        "search_branching": cp_model.FIXED_SEARCH,
    }
    return _steps(model, problem, new_solver(settings, {**_LEAN, **exhaustive}), keep, enumerating=True)


def new_solver(settings: Settings, parameters: Mapping[str, object]) -> cp_model.CpSolver:
    """A solver with the seed and the log of the settings. The user's parameters overrule `parameters`."""
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = settings.seed % 2**31
    solver.parameters.catch_sigint_signal = False  # its handler aborts the process outside the main thread
    for name, value in {**parameters, **settings.cpsat_params}.items():
        setattr(solver.parameters, name, value)
    return solver


class _Collector(cp_model.CpSolverSolutionCallback):
    """Hands each solution over, and holds the solver back while nobody takes them."""

    def __init__(self, placement_count: int) -> None:
        super().__init__()
        self._placement_count = placement_count
        self.solutions: Queue[list[int] | None] = Queue(maxsize=256)

    def on_solution_callback(self) -> None:
        count = self._placement_count
        values = np.fromiter(self.response_proto.solution, np.int64, count) if count else np.empty(0)
        self.solutions.put(np.flatnonzero(values).tolist())


def _steps(
    model: CoverModel, problem: cp_model.CpModel, solver: cp_model.CpSolver, keep: bool, enumerating: bool
) -> Steps:
    collector = _Collector(model.placement_count if keep else 0)
    outcome: list[object] = []

    def solve() -> None:
        try:
            outcome.append(solver.solve(problem, collector))
        except Exception as error:
            outcome.append(error)
        collector.solutions.put(None)

    thread = Thread(target=solve, name="packsat CP-SAT", daemon=True)
    thread.start()
    try:
        while True:
            try:
                solution = collector.solutions.get(timeout=_HEARTBEAT)
            except Empty:
                yield Step()
                continue
            if solution is None:
                break
            yield Step(1, model.rows([solution]) if keep else None)
    finally:
        while thread.is_alive():  # a stop that comes before the solver has started is lost
            solver.stop_search()
            with suppress(Empty):
                collector.solutions.get_nowait()
            thread.join(0.001)
    complete = [cp_model.OPTIMAL, cp_model.INFEASIBLE, *([] if enumerating else [cp_model.FEASIBLE])]
    if outcome[0] not in complete:
        raise InternalError(f"CP-SAT ended with {outcome[0]} before its search was complete")
    yield Step(effort={"conflicts": solver.num_conflicts, "decisions": solver.num_branches})
