"""Lists and counts the packings of a model that has the user's constraints, which need not be symmetric.

So one solver searches the whole model with no symmetry broken, unless `candidates.py` has a short cut. The
first member of a symmetry class that it meets is listed, and that member's images are then left out.
"""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path

import numpy as np
from ortools.sat.python.cp_model import CpModel

from packsat.encoders.formulas.joining import Images, Joined, Solution
from packsat.encoders.tree.tree import Cube
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError
from packsat.models.packing import Packing
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.live_model.callback import copy_to_enumerate, find_classes
from packsat.search.live_model.candidates import candidates_for
from packsat.search.results import Count
from packsat.search.running import threads
from packsat.search.running.job import JobCube, Report, Send
from packsat.search.running.process import Child


class ModelEnumeration(Enumeration):
    """`decode` turns a solution's true variables into a verified packing."""

    def __init__(
        self, search: Search, joined: Joined, model: CpModel, decode: Callable[[Iterable[int]], Packing]
    ) -> None:
        super().__init__(search)
        self._joined, self._model, self._decode = joined, copy_to_enumerate(model), decode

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
        images = Images(self._joined, self.search.question.up_to, budget)
        find = partial(find_classes, self._model, settings, images, candidates)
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
