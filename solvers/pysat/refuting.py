"""One run of a SAT solver that records a DRAT proof. It cannot be stopped, except with its process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from pysat.solvers import Solver

from packsat.encoders.formulas.cardinality import Clause
from packsat.solvers.backend import Settings, log_line

_EMPTY_CLAUSE = "0"


@dataclass(frozen=True)
class ProofOrModel:
    model: list[int] | None
    proof: Sequence[str]
    stats: Mapping[str, int]


def refute(clauses: list[Clause], settings: Settings) -> ProofOrModel:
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
