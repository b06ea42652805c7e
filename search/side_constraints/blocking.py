"""The packings of the user's clauses: solve, block the solution and its images, and solve again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from numbers import Integral
from typing import Any

from packsat.encoders.cover.literals import Variables
from packsat.encoders.formulas.cardinality import Clause
from packsat.encoders.formulas.cnf import Cnf
from packsat.encoders.formulas.joining import Images, Solution
from packsat.models.budget import Budget
from packsat.models.errors import InputError, shown
from packsat.search.running.job import Send
from packsat.search.side_constraints.candidates import send_satisfying
from packsat.solvers.backend import Settings
from packsat.solvers.pysat.session import Session


def find_classes(
    cnf: Cnf,
    settings: Settings,
    images: Images,
    candidates: list[Solution] | None,
    budget: Budget,
    send: Send,
) -> None:
    with Session(cnf, settings, budget) as solver:
        budget.record(solver.size)
        if candidates is None:
            _block_each_class(solver, images, send)
        else:
            send_satisfying(candidates, partial(_satisfying, solver), images, send)


def _block_each_class(solver: Session, images: Images, send: Send) -> None:
    while solver.solve():
        solution = tuple(variable - 1 for variable in solver.true_placement_variables())
        send(solution)
        for image in images.of(solution):
            solver.add_clause([-placement - 1 for placement in image])


def _satisfying(solver: Session, candidates: list[Solution]) -> list[Solution]:
    return [each for each in candidates if solver.solve(assumptions=[placement + 1 for placement in each])]


class CopiedCnf(Cnf):
    """A copy of PySAT's `CNF` or `CNFPlus`, checked because a bad literal can crash a solver.

    `variables` has the variable of each placement, and in the copy those count from 1 again. The helpers are
    numbered anew too, as a solver takes memory for every number up to the highest.
    """

    def __init__(self, live: Any, variables: Sequence[int]) -> None:
        self.placement_count = len(variables)
        self.variables = Variables(len(variables))
        self._numbers = defaultdict(self.variables, {each: at for at, each in enumerate(variables, 1)})
        self.clauses = [self._literals(clause) for clause in live.clauses]  # a count may read them twice
        self.native = [self._at_most(constraint) for constraint in getattr(live, "atmosts", [])]

    def _at_most(self, constraint: Sequence[Any]) -> tuple[Clause, int]:
        if len(constraint) != 2 or not isinstance(constraint[1], Integral):
            raise InputError(f"an at-most constraint must be [literals, bound], not {shown(constraint)}")
        literals = self._literals(constraint[0])
        return literals, max(-1, min(int(constraint[1]), len(literals)))

    def _literals(self, literals: Iterable[Any]) -> Clause:
        copied = []
        for literal in literals:
            if not isinstance(literal, int | Integral) or literal == 0:
                raise InputError(f"the formula has {shown(literal)}, which is no literal: they count from 1")
            copied.append(self._numbers[abs(int(literal))] * (1 if int(literal) > 0 else -1))
        return copied
