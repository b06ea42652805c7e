"""Enumerating a model that has helper variables, so that each packing comes once.

CP-SAT meets a packing once for each value of its free helpers, which may be billions of times. So when
nothing new comes, the search is stopped, and restarted with clauses that block what it has found.
"""

from collections.abc import Callable, Iterable

from ortools.sat.python import cp_model

from packsat.models.budget import Budget
from packsat.solvers.backend import Settings
from packsat.solvers.cpsat.driver import require_complete, solve, true_placements
from packsat.solvers.cpsat.tactics import Parameters

_Solution = tuple[int, ...]  # its true placements

_REPEATS_WORTH_A_RESTART = 50  # plus one for each conflict so far, since a restart loses what was learnt


def each_packing_once(
    problem: cp_model.CpModel,
    placement_count: int,
    settings: Settings,
    parameters: Parameters,
    budget: Budget,
    on_new: Callable[[_Solution], None],
    images_of: Callable[[_Solution], Iterable[_Solution]] = lambda solution: [solution],
) -> None:
    """Passes on each solution, unless one of its images has come before. It may add to the problem."""
    while True:
        callback = _NewPackings(placement_count, images_of, on_new)
        outcome = solve(problem, settings, parameters, budget, callback)
        if not callback.has_stopped:
            require_complete(outcome, budget)
            return
        for image in (image for listed in budget.each(callback.listed) for image in images_of(listed)):
            problem.proto.constraints.add().bool_or.literals.extend([-placement - 1 for placement in image])


class _NewPackings(cp_model.CpSolverSolutionCallback):
    def __init__(
        self,
        placement_count: int,
        images_of: Callable[[_Solution], Iterable[_Solution]],
        on_new: Callable[[_Solution], None],
    ) -> None:
        super().__init__()
        self._placement_count, self._images_of, self._on_new = placement_count, images_of, on_new
        self._repeats = 0
        self.listed: set[_Solution] = set()
        self.has_stopped = False

    def on_solution_callback(self) -> None:
        placements = true_placements(self.response_proto.solution, self._placement_count)
        self._repeats += 1
        if placements not in self.listed and self.listed.isdisjoint(self._images_of(placements)):
            self._repeats = 0
            self.listed.add(placements)
            self._on_new(placements)
        elif self._repeats > _REPEATS_WORTH_A_RESTART + self.num_conflicts:
            self.has_stopped = True
            self.stop_search()
