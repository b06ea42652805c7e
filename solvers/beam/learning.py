"""Ever wider passes, which learn from each failure which pieces are awkward.

Backtracking uses the easy pieces first, and is left with those that fit nowhere. Here a piece that a pass
leaves over gains weight, so later passes lay it sooner, and save the easy pieces for the end.

Threads run several passes at once. Which earlier passes one learns from depends only on its number, and the
first to succeed is the one with the lowest number. So the packing is the same on any number of threads.
"""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from math import log2

import numpy as np

from packsat.encoders.cover.sums import Use
from packsat.models.board import Board
from packsat.models.budget import Budget, GaveUpError
from packsat.models.lattice import ORIGIN, Cell
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, shape_of
from packsat.models.tuning import TUNING
from packsat.solvers.beam.passes import LAST_PIECES, Outcome, Passes
from packsat.solvers.beam.stock import Pieces, Supply
from packsat.solvers.beam.sweep import Sweep, best_direction, points_of

_FIRST_WIDTH, _GROWTH = 10, 1.07
_LAST_GROWING_PASS = 200  # memory has limited the width by then
_WEIGHT_PER_PERCENT = 3  # of the last states that left the piece over; a touching face scores 500
_WEIGHT_PER_LOOP, _WEIGHT_PER_DOUBLING = -1000, -600
_PASSES_PER_OVERLAP, _MOST_OVERLAP = 8, 15  # pass n does not wait for the n // 8 passes before it
_BACKWARDS_EVERY = 4
_SLIDING_PASSES = 48  # after these, every third pass lets the pieces interlock
_STEEPNESS = 100  # towards the only way out, so that the sweep goes layer by layer and leaves few overhangs
_PASSES_TO_JUDGE, _FAR = 24, 2 / 3
_WORK_PER_PASS = 50_000  # for what Python does around the kernel


class Beam:
    """Finds packings of one board. Each call continues the last one.

    `uses` has the bounds of the puzzle's kinds and of the gaps. If there are `ways_out`, it looks first for a
    packing whose pieces can come out one by one, each by a straight slide in one of those directions.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        board: Board,
        uses: Sequence[Use],
        seed: int,
        ways_out: Sequence[Cell],
        budget: Budget,
    ) -> None:
        self._board, self._seed, self._budget = board, seed, budget
        lattice = board.shape.lattice
        self._exits = sum(1 << lattice.neighbours(ORIGIN).index(way) for way in ways_out)
        gaps = Supply(None, uses[-1], [shape_of([sort], lattice=lattice) for sort in lattice.sorts])
        supplies = [*(Supply(at, uses[at], kind.orientations) for at, kind in enumerate(puzzle.kinds)), gaps]
        usable = [supply for supply in supplies if supply.use.most and supply.orientations]
        self._pieces = Pieces(sorted(usable, key=lambda supply: supply.use.volume))
        self._taken = {cell for _, shape in puzzle.placed for cell in shape.cells}
        free = points_of(cell for cell in board.shape.cells if cell not in self._taken)
        last_cells = LAST_PIECES * self._pieces.supplies[-1].use.volume
        direction = best_direction(lattice, free, last_cells, budget)
        # With one way out, both sweeps must end at that side, since the later pieces come out first.
        towards = np.array(ways_out[0] if len(ways_out) == 1 else ORIGIN)
        self._directions = {
            sign: np.where(towards, _STEEPNESS * towards, sign * direction) for sign in (1, -1)
        }
        self._sweeps: dict[int, Passes] = {}
        # Entry n has the weights that n passes have led to.
        self._weights = [np.array(list(map(_first_weight, self._pieces.supplies)), np.int64)]
        self.room = len(free)
        self._least_free = {1: self.room, -1: self.room}  # forwards and backwards
        self._has_tried_all = False

    @property
    def passes(self) -> int:
        return len(self._weights) - 1

    @property
    def least_free(self) -> int:
        """The fewest cells that a pass has left."""
        return min(self._least_free.values())

    def find(
        self, work: float, brief: bool, threads: int, report: Callable[[], None]
    ) -> list[tuple[int, Shape]]:
        """Returns each piece's kind and where it lies. Raises GaveUpError after about so much `work`.

        If `brief`, it also gives up once it seems blocked. It calls `report` a few times a second.
        """
        with closing(self._outcomes(threads, report)) as outcomes:
            while work > 0 and not self._has_tried_all and not (brief and self._seems_blocked):
                outcome = next(outcomes)
                self._budget.record({"passes": 1})
                if outcome.laid is not None:
                    return outcome.laid
                self._learn(outcome)
                work -= outcome.work + _WORK_PER_PASS
        raise GaveUpError

    @property
    def _seems_blocked(self) -> bool:
        """Whether the passes from one end never get far.

        Then some part of the board may be impossible to fill, which an exhaustive search soon proves.
        """
        return self.passes >= _PASSES_TO_JUDGE and max(self._least_free.values()) > (1 - _FAR) * self.room

    def _learn(self, outcome: Outcome) -> None:
        sign = _sign(self.passes)
        self._least_free[sign] = min(self._least_free[sign], outcome.free)
        self._has_tried_all = outcome.has_tried_all
        self._weights.append(self._weights[-1] + _WEIGHT_PER_PERCENT * outcome.left_over)

    def _outcomes(self, threads: int, report: Callable[[], None]) -> Generator[Outcome, None, None]:
        """Yields the outcomes of further passes in order. The caller learns from each before the next."""
        running: deque[Future[Outcome]] = deque()
        workers_budget = self._budget.part()
        with ThreadPoolExecutor(threads) as pool:
            try:
                while True:
                    while len(running) <= min(threads - 1, _overlap(self.passes + len(running))):
                        running.append(self._start(self.passes + len(running), pool, workers_budget))
                    while not wait([running[0]], TUNING.seconds_between_updates).done:
                        report()
                    self._budget.check()
                    report()
                    yield running.popleft().result()
            finally:
                workers_budget.stop()

    def _start(self, number: int, pool: ThreadPoolExecutor, budget: Budget) -> Future[Outcome]:
        if (sign := _sign(number)) not in self._sweeps:
            sweep = Sweep(self._board, self._pieces, self._directions[sign], budget)
            self._sweeps[sign] = Passes(sweep, self._pieces, self._taken, budget)
        weights = self._weights[number - _overlap(number)]
        width = _FIRST_WIDTH * _GROWTH ** min(number, _LAST_GROWING_PASS)
        exits = self._exits if number < _SLIDING_PASSES or number % 3 else 0
        random = np.random.default_rng([self._seed, number])
        return pool.submit(self._sweeps[sign].run, weights, width, exits, random, budget)


def _overlap(number: int) -> int:
    """Returns how many passes may still be running when this one starts. The early ones teach the most."""
    return min(number // _PASSES_PER_OVERLAP, _MOST_OVERLAP)


def _sign(number: int) -> int:
    """Returns -1 for a pass that goes backwards, in case the board has a hard part near the sweep's end."""
    return -1 if number % _BACKWARDS_EVERY == _BACKWARDS_EVERY - 1 else 1


def _first_weight(supply: Supply) -> int:
    """Returns a guess of how awkward a piece is. Compact pieces are easy, as are lopsided ones."""
    shape = supply.orientations[0]
    joints = sum(other in shape for cell in shape.cells for other in shape.lattice.neighbours(cell)) // 2
    loops = joints - (shape.volume - 1)
    return round(_WEIGHT_PER_LOOP * loops + _WEIGHT_PER_DOUBLING * log2(len(supply.orientations)))
