"""PySAT's solvers, wrapped so that all of them behave alike: to search on a budget, or to write a proof."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf
from random import Random
from typing import Self

from pysat.solvers import Solver

from packsat.encoders.formulas.cardinality import Clause
from packsat.encoders.formulas.cnf import Cnf
from packsat.models.budget import Budget, GaveUpError
from packsat.solvers.backend import Settings, log_line
from packsat.solvers.pysat.abilities import DEFAULT_SOLVER, abilities_used

_EMPTY_CLAUSE = "0"  # as a line of a proof
_CLAUSES_AT_ONCE = 500  # more at once would set off Python's garbage collector
_MOST_CONFLICTS_AT_ONCE = 1000
_CONFLICTS_TIMES_VARIABLES = 4_000_000  # between checks; a conflict takes longer in a larger formula


class Session:
    """A solver with a formula. With `in_order`, it tries the variables by number, true first, if it can."""

    def __init__(self, cnf: Cnf, settings: Settings, budget: Budget, in_order: bool = True) -> None:
        self._settings, self._budget, self._in_order = settings, budget, in_order
        self._name = settings.sat_solver or DEFAULT_SOLVER
        self._abilities = abilities_used(settings)
        self._placement_count = cnf.placement_count
        self._has_empty_clause = False  # not every solver takes one
        self._all_clauses: list[Clause] = []  # kept only for a solver that must start again for each answer
        self._seconds = 0.0
        self._start()
        for literals, most in cnf.native:
            self._solver.add_atmost(literals, most)
        clause_count, unread = len(cnf.native), iter(cnf.clauses)
        while not self._has_empty_clause and (clauses := list(islice(unread, _CLAUSES_AT_ONCE))):
            budget.check()
            self._add_clauses(clauses)
            clause_count += len(clauses)
        if self._abilities.phases and not self._abilities.in_order:
            self._solver.set_phases(range(1, self._placement_count + 1))
        self.size = {"variables": cnf.variables.count, "clauses": clause_count}
        self._log(f"{cnf.variables.count} variables, {clause_count} clauses")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()
        self._budget.record({"solver seconds": self._seconds})

    def add_clause(self, clause: Clause) -> None:
        self._add_clauses([clause])

    def solve(self, most_conflicts: float = inf) -> bool:
        """Returns whether the formula is satisfiable. Raises GaveUpError after `most_conflicts`."""
        if self._has_empty_clause:
            return False
        if not self._abilities.incremental:
            self._solver.delete()
            self._start()
            self._solver.append_formula(self._all_clauses)
        at_once = min(_MOST_CONFLICTS_AT_ONCE, 50 + _CONFLICTS_TIMES_VARIABLES // (1 + self._placement_count))
        while most_conflicts > 0:
            self._budget.check()
            started = time.perf_counter()
            answer = self._solve_for(at_once)
            self._seconds += time.perf_counter() - started
            self._record({None: "searching", False: "unsatisfiable", True: "satisfiable"}[answer])
            if answer is not None:
                return answer
            most_conflicts -= at_once
        raise GaveUpError

    def true_placement_variables(self) -> list[int]:
        """Returns the placement variables that are true in the latest model, without the helpers."""
        literals = self._solver.get_model() or []
        return [literal for literal in literals[: self._placement_count] if literal > 0]

    def _start(self) -> None:
        self._solver = Solver(name=self._name)
        self._recorded = {"conflicts": 0, "decisions": 0}
        if self._in_order and self._abilities.in_order:
            self._solver.configure(dict(self._abilities.in_order))

    def _add_clauses(self, clauses: list[Clause]) -> None:
        if not all(clauses):
            self._has_empty_clause = True
        elif self._abilities.incremental:
            self._solver.append_formula(clauses)
        else:
            self._all_clauses += clauses

    def _solve_for(self, conflicts: int) -> bool | None:
        """Returns whether the formula is satisfiable, or None if the conflicts ran out."""
        if not self._abilities.pauses:
            return bool(self._solver.solve())
        self._solver.conf_budget(conflicts)
        answer: bool | None = self._solver.solve_limited()
        return answer

    def _record(self, state: str) -> None:
        totals = self._solver.accum_stats() if self._abilities.counters else {}
        self._log(", ".join([state, *(f"{value} {name}" for name, value in totals.items())]))
        if totals:
            self._budget.record({name: totals[name] - before for name, before in self._recorded.items()})
            self._recorded = {name: totals[name] for name in self._recorded}

    def _log(self, text: str) -> None:
        """Logs a line of packsat's own, since PySAT builds its solvers without their output."""
        if self._settings.solver_log:
            log_line(f"c {self._name}: {text}")


@dataclass(frozen=True)
class ProofOrModel:
    model: list[int] | None
    proof: Sequence[str]
    stats: Mapping[str, int]


def refute(clauses: list[Clause], settings: Settings) -> ProofOrModel:
    """Returns a DRAT proof, or a model if there is one. It can be stopped only by killing its process."""
    if not all(clauses):
        return ProofOrModel(None, [_EMPTY_CLAUSE], {})
    with Solver(name=settings.sat_solver, with_proof=True) as solver:
        solver.append_formula(
            Random(settings.seed).sample(clauses, len(clauses)) if settings.seed else clauses
        )
        satisfiable = solver.solve()
        totals = solver.accum_stats()
        if settings.solver_log:
            log_line(f"c {settings.sat_solver}: " + ", ".join(f"{n} {name}" for name, n in totals.items()))
        stats = {name: totals[name] for name in ("conflicts", "decisions")}
        if satisfiable:
            return ProofOrModel(solver.get_model() or [], [], stats)
        proof = [line.strip() for line in solver.get_proof()]
    # Some solvers leave out the last step when unit propagation alone ends the search.
    return ProofOrModel(None, proof if _EMPTY_CLAUSE in proof else [*proof, _EMPTY_CLAUSE], stats)
