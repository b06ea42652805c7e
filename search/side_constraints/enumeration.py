"""Lists and counts the packings of a formula that has the user's constraints, which need not be symmetric.

So one solver searches the whole formula with no symmetry broken, unless `candidates.py` has a short cut. The
first member of a symmetry class that it meets is listed, and that member's images are then left out.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path

import numpy as np

from packsat.encoders.formulas.joining import Images, Joined, Solution
from packsat.encoders.tree.tree import Cube
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.packing import Packing
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.results import Count
from packsat.search.running import threads
from packsat.search.running.job import JobCube, Report, Send
from packsat.search.running.process import Child
from packsat.search.side_constraints.candidates import candidates_for
from packsat.solvers.backend import Settings

# Sends one solution of each class. If it gets candidates, it need look at no others.
# It may be called again after a time-out, so it must leave its formula as it was.
FindClasses = Callable[[Settings, Images, list[Solution] | None, Budget, Send], None]


class FormulaEnumeration(Enumeration):
    """`decode` turns a solution's true variables into a verified packing."""

    def __init__(
        self, search: Search, joined: Joined, find: FindClasses, decode: Callable[[Iterable[int]], Packing]
    ) -> None:
        super().__init__(search)
        self._joined, self._find, self._decode = joined, find, decode

    def count(self, checkpoint: Path | None = None) -> Count:
        """Returns the count, by listing: only a packing itself tells whether its class is new."""
        with suppress(TimeLimitError):  # with tight constraints, this is quicker than listing candidates
            solutions = self._solutions(None, self.search.budget.part(TUNING.seconds_for_tight_formulas))
            return self.counted(sum(1 for _ in solutions), complete=True)
        return self.count_with(lambda _: None)

    def packings(self) -> Generator[Packing, None, None]:
        yield from self._solutions(candidates_for(self.search, self._joined), self.search.budget)

    def _solutions(self, candidates: list[Solution] | None, budget: Budget) -> Generator[Packing, None, None]:
        settings = self.search.solver("list").settings
        find = partial(
            self._find, settings, Images(self._joined, self.search.question.up_to, budget), candidates
        )
        run = _in_process if self.backend.needs_process(settings, self._joined.model) else _in_thread
        with closing(run(find, budget)) as solutions:
            for placements in solutions:
                yield self._decode(placement + 1 for placement in placements)


def _in_process(find: Callable[[Budget, Send], None], budget: Budget) -> Generator[list[int], None, None]:
    with Child(lambda _, own_budget, send: find(own_budget, send)) as child:
        yield from child.ask(None, budget)


def _in_thread(find: Callable[[Budget, Send], None], budget: Budget) -> Generator[list[int], None, None]:
    """Yields the solutions, found in a worker thread that stops when this generator is closed."""

    def perform(_: JobCube, own_budget: Budget, send: Send) -> None:
        find(own_budget, lambda placements: send(Report(rows=np.array([placements], np.int32))))
        send(Report(is_last=True))

    whole = [JobCube(0, Cube())]
    with closing(threads.run(whole, lambda: nullcontext(perform), 1, budget, ordered=True)) as events:
        for _, report in filter(None, events):
            if report.rows is not None:
                yield from report.rows.tolist()
