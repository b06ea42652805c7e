"""Many short searches along the skyline, each in another order, since one bad early choice can cost hours.

Most tilings can be built up with a skyline of only a few ledges, and there are far fewer such skylines than
others. So each attempt has a limit on the ledges, which rises as the lower limits are exhausted. An attempt
that ends without having met its limit proves that there is no tiling.
"""

from random import Random

import numpy as np

from packsat.encoders.boxes.problem import BoxProblem, Spot, with_side
from packsat.models.budget import Budget, GaveUpError
from packsat.models.lattice import ORIGIN
from packsat.models.shape import Box
from packsat.solvers.skyline import kernel

_SHORTEST_ATTEMPT = 1000  # nodes
_WAYS_PER_CALL = 3_000_000  # the kernel returns after trying this many, in some hundredths of a second
_CHANCE_OF_ONE_MORE_LEDGE = 0.6


class Skyline:
    """Finds tilings of a flat problem without gaps or fixed boxes. Each call continues the last one."""

    def __init__(self, problem: BoxProblem, seed: int) -> None:
        self._problem = problem
        self._random = Random(seed)
        _, short, long = sorted(range(3), key=problem.size.__getitem__)
        # For each pair of axes, across and up, the lowest limit on the ledges that is not yet exhausted.
        self._fewest_ledges = {(short, long): 2, (long, short): 2}
        self._attempts = 0

    def find(self, nodes: float, budget: Budget) -> list[Spot] | None:
        """Returns a tiling, or None if there is none. Raises GaveUpError after about `nodes` nodes."""
        if self._problem.needed_volume > self._problem.room:
            return None
        while nodes > 0:
            self._attempts += 1
            axes = self._random.choice(list(self._fewest_ledges))
            most_ledges = self._fewest_ledges[axes]
            while self._random.random() < _CHANCE_OF_ONE_MORE_LEDGE:
                most_ledges += 1
            attempt = _Attempt(self._problem, *axes, self._random)
            ending = attempt.run(_SHORTEST_ATTEMPT * _luby(self._attempts), most_ledges, budget)
            nodes -= max(attempt.nodes, _SHORTEST_ATTEMPT)
            if ending == kernel.FOUND:
                return attempt.spots()
            if ending == kernel.EXHAUSTED:
                if not attempt.has_cut:
                    return None
                self._fewest_ledges[axes] = most_ledges + 1
        raise GaveUpError


def _luby(number: int) -> int:
    """Returns a term of Luby's sequence 1, 1, 2, 1, 1, 2, 4, ..., which gives each length equal time."""
    while (number + 1) & number:  # it is not one less than a power of two
        number -= 2 ** (number.bit_length() - 1) - 1
    return (number + 1) // 2


class _Attempt:
    def __init__(self, problem: BoxProblem, across: int, up: int, random: Random) -> None:
        self._across, self._up = across, up
        self.nodes, self.has_cut, self._depth = 0, False, 0
        stocks = problem.stocks
        ways = [(size[across], size[up], kind) for kind, stock in enumerate(stocks) for size in stock.sizes]
        ways.sort(key=lambda way: -way[0] * way[1] * random.uniform(1, 4))  # roughly the largest first
        self._ways = np.array(ways, np.int64).reshape(-1, 3)
        self._left = np.array([stock.most for stock in stocks], np.int64)
        self._unneeded = np.array([stock.most - stock.least for stock in stocks], np.int64)
        depths = problem.copies + 1
        self._choices = np.empty((depths, len(ways)), np.int64)
        self._levels = np.empty((depths, kernel.LEVEL_COLUMNS), np.int64)
        spare = problem.room - sum(stock.least * stock.volume for stock in stocks)
        self._levels[0, [kernel.LEDGES, kernel.CHOICES, kernel.SPARE]] = 1, kernel.UNOPENED, spare
        self._skylines = np.empty((depths, depths + 2, 2), np.int64)
        wall = (0, problem.size[up])
        self._skylines[0, :3] = wall, (problem.size[across], 0), wall

    def run(self, most_nodes: int, most_ledges: int, budget: Budget) -> int:
        """Returns FOUND, EXHAUSTED, or PAUSED if the nodes ran out."""
        arrays = self._ways, self._left, self._unneeded, self._levels, self._skylines, self._choices
        ending = kernel.PAUSED
        while ending == kernel.PAUSED and self.nodes < most_nodes:
            budget.check()
            nodes = min(most_nodes - self.nodes, _WAYS_PER_CALL // (1 + len(self._ways)))
            ending, self._depth, unused, has_cut = kernel.advance(*arrays, self._depth, most_ledges, nodes)
            self.nodes += nodes - unused
            self.has_cut |= has_cut
        budget.record({"nodes": self.nodes})
        return ending

    def spots(self) -> list[Spot]:
        spots = []
        for depth, level in enumerate(self._levels[: self._depth]):
            width, height, kind = self._ways[self._choices[depth, level[kernel.TRIED] - 1]].tolist()
            *before, (_, floor) = self._skylines[depth, : level[kernel.VALLEY] + 1].tolist()
            corner = with_side(ORIGIN, self._across, sum(ledge_width for ledge_width, _ in before[1:]))
            size = with_side(with_side((1, 1, 1), self._across, width), self._up, height)
            spots.append((kind, Box(size, with_side(corner, self._up, floor))))
        return spots
