"""Cube and conquer: a SAT solver enumerates one small cube after another, each with extra clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import exp
from typing import TYPE_CHECKING

from packsat.encoders.cover.model import CoverModel, Rows
from packsat.models.budget import Budget
from packsat.solvers.backend import Searcher, Settings, Solutions
from packsat.solvers.ordering import enumeration_order

if TYPE_CHECKING:
    from packsat.encoders.look_ahead.small_cubes import Branch, Prober

_FIRST_SIZE = 24.0  # so small that no cube has very many solutions
_SOLVER_SHARE = 0.5
_LEAST_STEP = 0.0001  # by which a typical cube changes the size, as a share of it


class CubeSize:
    """The most undecided placements in a small cube. Each cube that is timed corrects it for the next.

    Smaller cubes are quicker down to a point, but they take the search away from the solver. So the size
    settles where the solver has half of the time.
    """

    def __init__(self) -> None:
        self.value = _FIRST_SIZE
        self._cubes = 0
        self._usual_seconds = 0.0

    def correct(self, seconds: float, solver_seconds: float, most: int) -> None:
        """The steps get ever smaller, since a size that is a tenth too large can triple the time."""
        self._cubes += 1
        self._usual_seconds += (seconds - self._usual_seconds) / (1 + self._cubes // 4)
        lacking = (_SOLVER_SHARE * seconds - solver_seconds) / max(self._usual_seconds, 1e-6)
        step = max(_LEAST_STEP, min(0.2, 4 / self._cubes, 1000 / self._cubes**2))
        factor = exp(max(-0.2, min(step * lacking, 0.1)))
        if factor < 1 or self.value < most:  # no cube is larger than the model that it is cut from
            self.value = max(_FIRST_SIZE, self.value * factor)


class Conquest:
    """One model's enumeration. The order of its solutions does not depend on the size of the small cubes."""

    def __init__(self, searcher: Searcher, settings: Settings, size: CubeSize, budget: Budget) -> None:
        self._searcher, self._size, self._whole_budget = searcher, size, budget
        self._seed, self._settings = settings.seed, replace(settings, seed=0)
        self._budget = budget.part()
        self._budget.stats = {}  # passed on once at the end, since that may be a message to another process

    def find_all(self, model: CoverModel, solutions: Solutions) -> None:
        from packsat.encoders.look_ahead.small_cubes import Prober

        order = enumeration_order(model, self._seed)
        prober = Prober(model.only(order))
        started, stats = self._budget.seconds_used, self._budget.stats
        try:
            for branch in self._small_branches(prober):
                solving_before, conflicts_before = stats.get("solver seconds", 0), stats.get("conflicts", 0)
                found = self._solved(prober, branch, solutions.only_counted)
                rows = (
                    None
                    if solutions.only_counted
                    else model.rows([order[each].tolist() for each in found.lists])
                )
                seconds, solving = (
                    self._budget.seconds_used - started,
                    stats.get("solver seconds", 0) - solving_before,
                )
                self._budget.record({"small cubes": 1, "look-ahead seconds": seconds - solving})
                # No cube size spares the solver the time that it spends on the solutions themselves.
                conflicts = stats.get("conflicts", 0) - conflicts_before
                searching = max(0.1, (1 + conflicts) / (1 + conflicts + found.number / 2))
                self._size.correct(
                    seconds - solving * (1 - searching), solving * searching, model.placement_count
                )
                if found.number:
                    solutions.add_many(found.number, rows)
                started = self._budget.seconds_used
        finally:
            self._whole_budget.record(stats)

    def _small_branches(self, prober: "Prober") -> Iterator["Branch"]:
        waiting = [root] if (root := prober.root()) else []
        while waiting:
            self._budget.check()
            branch = waiting.pop()
            if branch.size <= (self._settings.small_cube_size or self._size.value):
                yield branch
            else:
                waiting += reversed([child for _, child in prober.children(branch)])

    def _solved(self, prober: "Prober", branch: "Branch", only_counted: bool) -> "_Found":
        found = _Found(only_counted)
        if (cube := prober.small_cube(branch, self._budget)) is not None:
            self._searcher.find_all(cube.model, self._settings, self._budget, found)
            whole = [cube.chosen + cube.kept[each].tolist() for each in found.lists]
            found.lists = prober.in_tree_order(branch, whole)
        return found


class _Found:
    """Keeps the solutions of one small cube."""

    def __init__(self, only_counted: bool) -> None:
        self.only_counted = only_counted
        self.number = 0
        self.lists: list[list[int]] = []

    def add(self, placements: Sequence[int]) -> None:
        self.number += 1
        if not self.only_counted:
            self.lists.append(list(placements))

    def add_many(self, number: int, rows: Rows | None = None) -> None:
        assert self.only_counted, "a SAT solver gives its solutions one by one"
        self.number += number

    def advance(self, weight: float) -> None:
        pass
