"""The PySAT back end: enumeration by blocking clauses."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from itertools import islice
from math import inf

from pysat.solvers import Solver

from packsat.encoders.cover.model import CoverModel, Ints
from packsat.encoders.formulas.cardinality import Clause
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.encodings import DEFAULTS, ENCODINGS
from packsat.solvers.backend import Settings, Step, Steps, log_line
from packsat.solvers.ordering import reordered, shuffled_order
from packsat.solvers.pysat.abilities import DEFAULT, SAT_SOLVERS

_CLAUSES_PER_STEP = 20_000
_MOST_CONFLICTS_PER_STEP = 1000
_PLACEMENT_CONFLICTS_PER_STEP = 4_000_000  # a conflict takes longer in a larger model
_DIVES = 8
_DIVE_CONFLICTS = 3000
_FREE_CONFLICTS = 200_000


def find(model: CoverModel, settings: Settings) -> Steps:
    """A few short dives in the order of the cells, then the solver's own heuristics.

    One bad early choice can cost hours, so each attempt starts from a fresh order.
    """
    attempts: list[tuple[bool, float]] = [(False, inf)]
    if SAT_SOLVERS[settings.sat_solver or DEFAULT].in_order:
        attempts = [*[(True, _DIVE_CONFLICTS)] * _DIVES, (False, _FREE_CONFLICTS)]
    for number, (in_order, conflicts) in enumerate(attempts):
        order = shuffled_order(model, [settings.seed, number])
        with closing(_Session(model, settings, order, in_order)) as session:
            if not (yield from session.load([], report_size=not number)):
                return
            answer = yield from session.solve(conflicts)
            if answer:
                yield session.solution_step(session.true_placements())
            if answer is not None:
                return
    yield Step(gave_up=True)


def search(model: CoverModel, settings: Settings, keep: bool) -> Steps:
    """A solver that takes no clause after a solve is started afresh for each solution."""
    order = shuffled_order(model, [settings.seed]) if settings.seed else None
    blocked: list[Clause] = []
    while True:
        with closing(_Session(model, settings, order, in_order=True)) as session:
            if not (yield from session.load(blocked, report_size=not blocked)):
                return
            while True:
                if not (yield from session.solve(inf)):
                    return
                true = session.true_placements()
                yield session.solution_step(true)
                if not true:
                    return
                # Every cell is covered, by a gap if need be, so no solution contains another.
                clause = [-1 - placement for placement in true]
                if not session.abilities.incremental:
                    blocked.append(clause)
                    break
                session.solver.add_clause(clause)


class _Session:
    """One solver with one formula, whose placement p is the model's `order[p]`."""

    def __init__(self, model: CoverModel, settings: Settings, order: Ints | None, in_order: bool) -> None:
        self._model = model if order is None else reordered(model, order)
        self._order = order
        self._settings = settings
        self._reported: Counter[str] = Counter()
        self._name = settings.sat_solver or DEFAULT
        self.abilities = SAT_SOLVERS[self._name]
        self.solver = Solver(name=self._name)
        if in_order and self.abilities.in_order:
            self.solver.configure(dict(self.abilities.in_order))

    def close(self) -> None:
        self.solver.delete()

    def load(self, blocked: list[Clause], report_size: bool) -> Generator[Step, None, bool]:
        """False if there is an empty clause, which not every solver takes."""
        cnf = Cnf(self._model, self._settings.encoding or ENCODINGS[DEFAULTS["pysat"]])
        for literals, bound in cnf.native:
            self.solver.add_atmost(literals, bound)
        count = len(cnf.native)
        while batch := list(islice(cnf.clauses, _CLAUSES_PER_STEP)):
            if not all(batch):
                return False
            self.solver.append_formula(batch)
            count += len(batch)
            yield Step()
        self.solver.append_formula(blocked)
        if self.abilities.phases and not self.abilities.in_order:
            self.solver.set_phases(range(1, self._model.placement_count + 1))
        self._log(f"{cnf.variables.count} variables, {count} clauses")
        if report_size:
            yield Step(effort={"variables": cnf.variables.count, "clauses": count})
        return True

    def solve(self, conflicts: float) -> Generator[Step, None, bool | None]:
        """Whether there is a solution, or None if so many conflicts did not tell."""
        affordable = _PLACEMENT_CONFLICTS_PER_STEP // (1 + self._model.placement_count)
        budget = min(_MOST_CONFLICTS_PER_STEP, 50 + affordable)
        answer: bool | None = None
        while answer is None and conflicts > 0:
            if self.abilities.budgets:
                self.solver.conf_budget(budget)
                answer = self.solver.solve_limited()
            else:
                answer = self.solver.solve()
            conflicts -= budget
            if not answer:
                yield Step(effort=self._effort({None: "searching", False: "unsatisfiable"}[answer]))
        return answer

    def true_placements(self) -> list[int]:
        values = (self.solver.get_model() or [])[: self._model.placement_count]
        return [literal - 1 for literal in values if literal > 0]

    def solution_step(self, true: list[int]) -> Step:
        placements = true if self._order is None else self._order[true].tolist()
        return Step(1, self._model.rows([placements]), self._effort("satisfiable"))

    def _effort(self, state: str) -> dict[str, int]:
        totals = self.solver.accum_stats() if self.abilities.counters else {}
        self._log(", ".join([state, *(f"{value} {name}" for name, value in totals.items())]))
        new = {name: totals[name] - self._reported[name] for name in ("conflicts", "decisions") if totals}
        self._reported.update(new)
        return new

    def _log(self, text: str) -> None:
        """PySAT builds its solvers without their output, so their counters are all the log there is."""
        if self._settings.solver_log:
            log_line(f"c {self._name}: {text}")
