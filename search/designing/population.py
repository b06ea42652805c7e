"""Annealing with several walkers: their rounds on the threads, the choice among them, and their restarts.

Each turn is a fixed amount of work with the walker's own random numbers, and the turns are reported in order.
So what is found does not depend on the threads or on the clock.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from math import inf

import numpy as np

from packsat.encoders.tree.tree import Cube
from packsat.models.budget import NO_LIMIT, Budget
from packsat.native.words import Words
from packsat.search.designing.brief import Brief, Standard
from packsat.search.designing.kernels.annealing import Aim, walk
from packsat.search.designing.tables import Tables, Tools
from packsat.search.options import Options
from packsat.search.running import threads
from packsat.search.running.job import JobCube, Report, Send

_WALKERS = 8
_REPLACED = 2  # after each round, so many of the worst walkers become copies of good ones
_WORK_PER_CELL = 200_000  # in one turn
_MOST_WORK = 100_000_000
# The standard is lowered once this work, times the square of the cells, has given no design or no level 2.
_WORK_FOR_A_DESIGN, _WORK_FOR_A_LEVEL = 500_000, 2_000_000
_TEMPERATURES = (0.35, 0.48)  # by turns at each start: a cold walk climbs faster, and a warm one stalls later
_PATIENCE = 6  # the fewest rounds without a better score after which the walkers start afresh


@dataclass(frozen=True)
class Candidate:
    """A cut that the kernels take for a design of this level. `owners` has each cell's piece."""

    owners: list[int]
    level: int


@dataclass
class _Walker:
    cuts: Words  # as `walk` takes them
    random: Words
    score: float = -inf
    record: int = 0
    work: int = 0  # in its last turn


class Population:
    """The caller raises `record` to the level of each candidate that it has confirmed."""

    def __init__(self, brief: Brief, options: Options, budget: Budget) -> None:
        self._brief, self._budget = brief, budget
        self._threads = min(options.thread_count, _WALKERS)
        self._random = np.random.default_rng(options.seed)
        self._stop = np.zeros(1, np.int64)  # the kernels return once this is 1
        self.record = 0

    def candidates(self) -> Generator[Candidate | None, None, None]:
        """Yields cuts that beat the record, and None several times a second, until the budget is spent."""
        standards = list(self._brief.standards())
        for standard in standards:
            yield from self._search(standard, is_lowest=standard is standards[-1])

    def _search(self, standard: Standard, is_lowest: bool) -> Iterator[Candidate | None]:
        """Yields the candidates of one standard, and ends if a lower one should be tried."""
        tables, work = Tables(self._brief, standard), 0
        idle = [tables.tools() for _ in range(self._threads)]
        for walkers, temperature in self._rounds(tables.uncut()):
            yield from self._round(walkers, idle, self._aim(standard, temperature))
            work += sum(walker.work for walker in walkers)
            patience = _WORK_FOR_A_LEVEL if self.record else _WORK_FOR_A_DESIGN
            if not is_lowest and self.record < 2 and work > patience * len(self._brief.board.cells) ** 2:
                return

    def _rounds(self, uncut: Words) -> Iterator[tuple[list[_Walker], float]]:
        """Yields each round's walkers and temperature. They start afresh after half their time in a stall."""
        for temperature in cycle(_TEMPERATURES):
            seeds = self._random.integers(1 << 62, size=(_WALKERS, 1), dtype=np.int64)
            walkers = [_Walker(np.array([uncut] * 3), seed) for seed in seeds]
            rounds, best_round, best_score = 0, 0, -inf
            while rounds - best_round < max(_PATIENCE, best_round):
                yield walkers, temperature
                rounds += 1
                ranked = sorted(walkers, key=lambda walker: -walker.score)
                if ranked[0].score > best_score:
                    best_round, best_score = rounds, ranked[0].score
                for walker in ranked[-_REPLACED:]:
                    better = ranked[self._random.integers(_WALKERS // 2)]
                    walker.cuts[0], walker.score = better.cuts[0], better.score

    def _aim(self, standard: Standard, temperature: float) -> Aim:
        brief = self._brief
        work = min(_WORK_PER_CELL * len(brief.board.cells), _MOST_WORK)
        return Aim(brief.goal, self.record, brief.needs_slides, not standard.is_strict, temperature, work)

    def _round(self, walkers: list[_Walker], idle: list[Tools], aim: Aim) -> Iterator[Candidate | None]:
        """Gives each walker one turn, and yields as `candidates` does."""

        def turn(tools: Tools, cube: JobCube, _: Budget, send: Send) -> None:
            walker = walkers[cube.job]
            outcome = walk(*tools, aim, walker.cuts, walker.score, walker.random, self._stop)
            walker.score, walker.record, walker.work = outcome
            send(Report(is_last=True))

        @contextmanager
        def worker() -> Iterator[threads.Perform]:
            tools = idle.pop()
            yield partial(turn, tools)
            idle.append(tools)

        turns = [JobCube(number, Cube()) for number in range(len(walkers))]
        # The budget is checked here, so that the kernels are told to stop before the run waits for them.
        with closing(threads.run(turns, worker, self._threads, NO_LIMIT, ordered=True)) as events:
            try:
                for event in self._budget.each(events):
                    yield None if event is None else self._candidate(walkers[event[0]])
            except BaseException:
                self._stop[0] = 1
                raise

    def _candidate(self, walker: _Walker) -> Candidate | None:
        if walker.record <= self.record:
            return None
        return Candidate(walker.cuts[2, : len(self._brief.board.cells)].tolist(), walker.record)
