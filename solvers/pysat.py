"""The PySAT back end: enumeration by blocking clauses."""

from contextlib import closing
from random import Random

from pysat.solvers import Solver

from packsat.encoders.cnf import to_cnf
from packsat.encoders.cover import CoverModel
from packsat.solvers.backend import Settings, Step, Steps

_CONFLICTS_PER_STEP = 500


def find(model: CoverModel, settings: Settings) -> Steps:
    with closing(search(model, settings, keep=True)) as steps:
        for step in steps:
            yield step
            if step.found:
                return


def search(model: CoverModel, settings: Settings, keep: bool) -> Steps:
    cnf = to_cnf(model)
    if not all(cnf.clauses):
        return
    with Solver(name="gluecard4" if cnf.at_most else "cadical195") as solver:
        for literals, bound in cnf.at_most:
            solver.add_atmost(literals, bound)
        if settings.seed:
            Random(settings.seed).shuffle(cnf.clauses)
        solver.append_formula(cnf.clauses)
        solver.set_phases(range(1, model.placement_count + 1))
        while True:
            solver.conf_budget(_CONFLICTS_PER_STEP)
            satisfiable = solver.solve_limited()
            if satisfiable is None:
                yield Step()
                continue
            if not satisfiable:
                break
            true = [literal for literal in solver.get_model()[: model.placement_count] if literal > 0]
            yield Step(1, model.rows([[literal - 1 for literal in true]]))
            if not true:
                break
            # Every cell is covered, by a gap if need be, so no solution contains another.
            solver.add_clause([-literal for literal in true])
        totals = solver.accum_stats()
        yield Step(effort={"conflicts": totals["conflicts"], "decisions": totals["decisions"]})
