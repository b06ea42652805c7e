"""Cube and conquer: a SAT solver enumerates one small cube after another, each with extra clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import exp
from operator import sub
from typing import TYPE_CHECKING

from packsat.encoders.cover.model import CoverModel, Rows, Tag
from packsat.encoders.formulas.constraints import direct
from packsat.models.budget import Budget
from packsat.solvers.backend import Searcher, Settings, Solutions
from packsat.solvers.ordering import enumeration_order

if TYPE_CHECKING:
    from packsat.encoders.tree.look_ahead.small_cubes import Branch, Prober

_SOLVER_SHARE = 0.5
_FIRST_SIZE = 24.0  # so small that no cube has very many solutions
_LARGEST_SIZE = 3000  # the pairs of more placements would take too much memory
_MOST_GROWTH, _MOST_SHRINKING = 0.1, 0.2  # after one cube, as logarithms
_CONFLICTS_PER_SOLUTION = 0.5  # reporting a solution takes about as long as this many conflicts
_LEAST_SHARE_OF_SEARCH = 0.1


class CubeSizer:
    """Chooses how many undecided placements a small cube may have, by timing the earlier cubes.

    Smaller cubes are quicker down to a point, but they take the search away from the solver. So the size
    settles where the solver has half of the time.
    """

    def __init__(self) -> None:
        self.size = _FIRST_SIZE
        self._cubes = 0
        self._usual_seconds = 0.0  # a running mean that forgets the early, tiny cubes

    def correct(self, seconds: float, solver_seconds: float, most: int) -> None:
        """Raises the size, up to about `most`, if the solver had less than its share; else lowers it."""
        self._cubes += 1
        self._usual_seconds += (seconds - self._usual_seconds) / (1 + self._cubes // 4)
        lacking = (_SOLVER_SHARE * seconds - solver_seconds) / max(self._usual_seconds, 1e-6)
        change = max(-_MOST_SHRINKING, min(self._step * lacking, _MOST_GROWTH))
        if change < 0 or self.size < min(most, _LARGEST_SIZE):
            self.size = max(_FIRST_SIZE, self.size * exp(change))

    @property
    def _step(self) -> float:
        """The rate of correction. It keeps falling, as a size a tenth too large can triple the time."""
        return max(0.0001, min(0.2, 4 / self._cubes, 1000 / self._cubes**2))


class Conquest:
    """One model's enumeration. The order of its solutions does not depend on the size of the small cubes."""

    def __init__(self, searcher: Searcher, settings: Settings, sizer: CubeSizer, budget: Budget) -> None:
        self._searcher, self._sizer, self._whole_budget = searcher, sizer, budget
        self._seed = settings.seed
        # The seed shuffles the whole model. A small cube has its own order, which the solver must keep.
        self._settings = replace(settings, seed=0, encoding=settings.small_cube_encoding or settings.encoding)
        self._budget = budget.part()
        self._budget.stats = {}  # passed on once at the end, since that may be a message to another process

    def find_all(self, model: CoverModel, solutions: Solutions) -> None:
        from packsat.encoders.tree.look_ahead.small_cubes import Prober

        order = enumeration_order(model, self._seed)
        prober = Prober(model.only(order))
        before = self._spent()
        try:
            for branch in self._small_branches(prober):
                found = self._solved(prober, branch, solutions.only_counted)
                self._account(before, found.number, model)
                if found.number:
                    lists = [order[each].tolist() for each in found.lists]
                    solutions.add_many(found.number, None if found.only_counted else model.rows(lists))
                before = self._spent()  # time spent waiting for the caller must not count
        finally:
            self._whole_budget.record(self._budget.stats)

    def _small_branches(self, prober: "Prober") -> Iterator["Branch"]:
        waiting = [root] if (root := prober.root()) else []
        while waiting:
            self._budget.check()
            branch = waiting.pop()
            if branch.size <= (self._settings.fixed_cube_size or self._sizer.size):
                yield branch
            else:
                waiting += reversed([child for _, child in prober.children(branch)])

    def _solved(self, prober: "Prober", branch: "Branch", only_counted: bool) -> "_Found":
        """Returns the branch's solutions, in the numbering of the prober's model."""
        found, settings = _Found(only_counted), self._settings
        if (cube := prober.small_cube(branch, self._budget)) is not None:
            if not cube.model.cell_count:  # a user's formulation may not expect an empty model
                settings = replace(settings, encoding=replace(settings.encoding, formulation=direct))
            self._searcher.find_all(cube.model, settings, self._budget, found)
            whole = [cube.chosen + cube.kept[each].tolist() for each in found.lists]
            found.lists = prober.in_tree_order(branch, whole)
        return found

    def _spent(self) -> tuple[float, float, float]:
        """Returns the totals so far: all seconds, the solver's seconds, and its conflicts."""
        stats = self._budget.stats
        return self._budget.seconds_used, stats.get("solver seconds", 0), stats.get("conflicts", 0)

    def _account(self, before: tuple[float, float, float], solutions: int, model: CoverModel) -> None:
        """Records the statistics of one small cube, and corrects the size by them."""
        seconds, solving, conflicts = map(sub, self._spent(), before)
        self._budget.record({"small cubes": 1, "look-ahead seconds": seconds - solving})
        # The time that the solver spends on reporting solutions does not depend on the cube size.
        share_of_search = (1 + conflicts) / (1 + conflicts + solutions * _CONFLICTS_PER_SOLUTION)
        searching = solving * max(_LEAST_SHARE_OF_SEARCH, share_of_search)
        self._sizer.correct(seconds - solving + searching, searching, model.placement_count)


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

    def add_many(self, number: int, rows: Rows | None = None, tag: Tag = ()) -> None:
        assert self.only_counted, "a SAT solver gives its solutions one by one"
        self.number += number

    def advance(self, weight: float) -> None:
        pass
