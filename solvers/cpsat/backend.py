"""The CP-SAT back end: enumeration by a solution callback."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from queue import Empty, Queue
from threading import Thread

import numpy as np
from ortools.sat.python import cp_model

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.encoders.formulas.cpsat import filling
from packsat.encoders.formulas.encodings import DEFAULTS, ENCODINGS
from packsat.models.errors import InternalError, TimeLimitError
from packsat.solvers.backend import Settings, Step, Steps, log_line
from packsat.solvers.cpsat.parameters import LIMITS, as_text, safe_for_enumeration
from packsat.solvers.ordering import shuffled_order

Parameters = Mapping[str, object]

# On exact cover these cost far more than they save.
_LEAN = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
    "use_sat_inprocessing": False,
}
_IN_ORDER = {**_LEAN, "search_branching": "FIXED_SEARCH", "num_workers": 1}
_ROUNDS = 3
_DIVES = 3
_DIVE_CONFLICTS = 2000
_LITERALS_PER_STEP = 200_000
_HEARTBEAT = 0.05


def find(model: CoverModel, settings: Settings) -> Steps:
    """Short attempts of several sorts, each in a fresh order, since one bad early choice can cost hours."""
    problem = yield from _built(model, settings)
    limited = any(name in settings.cpsat_params for name in LIMITS)
    attempts = [{**_LEAN, "num_workers": settings.threads}] if limited else _attempts(settings)
    for number, parameters in enumerate(attempts):
        order = shuffled_order(model, [settings.seed, number])
        _branch_on(problem, order if limited or "search_branching" in parameters else None)
        solver = new_solver(replace(settings, seed=settings.seed + number), parameters)
        status = yield from _solving(solver, problem, None)
        effort = {"conflicts": solver.num_conflicts, "decisions": solver.num_branches}
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            yield Step(1, model.rows([_true_placements(solver, model.placement_count)]), effort)
            return
        yield Step(effort=effort)
        if status == cp_model.INFEASIBLE:
            return
        if limited:
            raise TimeLimitError("CP-SAT stopped at a limit among its parameters")
    yield Step(gave_up=True)


def _attempts(settings: Settings) -> Iterator[Parameters]:
    """Dives fill roomy boxes, the LP sees what colourings show, and the portfolio sees local knots.

    Work is in CP-SAT's deterministic seconds, so that the outcome does not depend on the machine.
    """
    for scale in (2**number for number in range(1 if settings.brief else _ROUNDS)):
        yield from [{**_IN_ORDER, "max_number_of_conflicts": _DIVE_CONFLICTS}] * _DIVES * scale
        yield {**_LEAN, "linearization_level": 2, "num_workers": 1, "max_deterministic_time": scale / 4}
        yield {**_LEAN, "num_workers": settings.threads, "max_deterministic_time": scale / 2}


def search(model: CoverModel, settings: Settings, keep: bool) -> Steps:
    """One worker: with several, CP-SAT loses solutions and still reports success."""
    problem = yield from _built(model, settings)
    in_turn = np.arange(model.placement_count, dtype=np.int32)
    _branch_on(problem, shuffled_order(model, [settings.seed]) if settings.seed else in_turn)
    settings = replace(settings, cpsat_params=safe_for_enumeration(settings.cpsat_params))
    solver = new_solver(settings, {**_IN_ORDER, "enumerate_all_solutions": True})
    collector = _Collector(model, keep, has_helpers=len(problem.proto.variables) > model.placement_count)
    status = yield from _solving(solver, problem, collector)
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise InternalError(f"CP-SAT ended with {status} before its search was complete")
    yield Step(
        effort={"conflicts": solver.num_conflicts - collector.conflicts, "decisions": solver.num_branches}
    )


def new_solver(settings: Settings, parameters: Parameters) -> cp_model.CpSolver:
    """A solver with the seed and the log of the settings. The user's parameters overrule `parameters`."""
    solver = cp_model.CpSolver()
    fixed = {
        "random_seed": settings.seed % 2**31,
        "catch_sigint_signal": False,  # its handler aborts the process outside the main thread
        "log_search_progress": settings.solver_log,
        "log_to_stdout": False,
    }
    chosen = {**fixed, **parameters, **settings.cpsat_params}
    if "num_search_workers" in chosen:  # the old name, which may not be set beside the new
        chosen["num_workers"] = chosen.pop("num_search_workers")
    if not solver.parameters.merge_text_format(as_text(chosen)):
        raise InternalError(f"CP-SAT could not read the parameters {chosen}")
    if solver.parameters.log_search_progress:
        solver.log_callback = log_line
    return solver


def _built(model: CoverModel, settings: Settings) -> Generator[Step, None, cp_model.CpModel]:
    problem = cp_model.CpModel()
    written = 0
    for literals in filling(problem, model, settings.encoding or ENCODINGS[DEFAULTS["cpsat"]]):
        written += literals
        if written > _LITERALS_PER_STEP:
            written = 0
            yield Step()
    yield Step(
        effort={"variables": len(problem.proto.variables), "constraints": len(problem.proto.constraints)}
    )
    return problem


def _branch_on(problem: cp_model.CpModel, order: Ints | None) -> None:
    """A fixed search tries these placements in turn, true first."""
    strategies = problem.proto.search_strategy
    strategies.clear()
    if order is not None:
        strategy = strategies.add()
        strategy.variables.extend(order.tolist())
        strategy.domain_reduction_strategy = cp_model.SELECT_MAX_VALUE


def _true_placements(source: cp_model.CpSolver | cp_model.CpSolverSolutionCallback, count: int) -> list[int]:
    values = np.fromiter(source.response_proto.solution, np.int64, count) if count else np.empty(0)
    return np.flatnonzero(values).tolist()


class _Collector(cp_model.CpSolverSolutionCallback):
    """Hands each solution over, and holds the solver back while nobody takes them."""

    def __init__(self, model: CoverModel, keep: bool, has_helpers: bool) -> None:
        super().__init__()
        self._model = model
        self._keep = keep
        # Helpers that the placements leave free would make one packing come again and again.
        self._seen: set[tuple[int, ...]] | None = set() if has_helpers else None
        self.steps: Queue[Step | None] = Queue(maxsize=256)
        self.conflicts = 0

    def on_solution_callback(self) -> None:
        needed = self._keep or self._seen is not None
        true = _true_placements(self, self._model.placement_count) if needed else []
        if self._seen is not None:
            if tuple(true) in self._seen:
                return
            self._seen.add(tuple(true))
        effort = {"conflicts": self.num_conflicts - self.conflicts}
        self.conflicts += effort["conflicts"]
        self.steps.put(Step(1, self._model.rows([true]) if self._keep else None, effort))


def _solving(
    solver: cp_model.CpSolver, problem: cp_model.CpModel, collector: _Collector | None
) -> Generator[Step, None, object]:
    """Runs the solver in a thread, to give steps meanwhile, and returns its status."""
    steps: Queue[Step | None] = collector.steps if collector else Queue()
    outcome: list[object] = []

    def solve() -> None:
        try:
            outcome.append(solver.solve(problem, collector))
        except Exception as error:
            outcome.append(error)
        steps.put(None)

    thread = Thread(target=solve, name="packsat CP-SAT", daemon=True)
    thread.start()
    try:
        while (step := _next_step(steps)) is not None:
            yield step
        thread.join()
    finally:
        while thread.is_alive():  # a stop that comes before the solver has started is lost
            solver.stop_search()
            with suppress(Empty):
                steps.get_nowait()
            thread.join(0.001)
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    if outcome[0] == cp_model.MODEL_INVALID:
        raise InternalError(f"CP-SAT refused the model: {problem.validate() or solver.solution_info()}")
    return outcome[0]


def _next_step(steps: Queue[Step | None]) -> Step | None:
    try:
        return steps.get(timeout=_HEARTBEAT)
    except Empty:
        return Step()
