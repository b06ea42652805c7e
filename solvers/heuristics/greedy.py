"""Packs boxes one after another, never taking one back. It is quick for thousands, and proves nothing.

The empty space is kept as the list of its maximal boxes, which may overlap. A piece goes into the corner
that keeps it nearest to one end of the board.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import ceil, prod

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.boxes.problem import BoxProblem, Spot, Stock, with_side
from packsat.encoders.cover.layout import Layout
from packsat.models.budget import Budget
from packsat.models.lattice import ORIGIN, Cell, add
from packsat.models.shape import Box

MOST_BOXES = 10_000

_MOST_STRIPS = 24
_MOST_STEPS = 6000

Order = Callable[[Stock], tuple[int, ...]]  # returns a sort key


def longest_first(stock: Stock) -> tuple[int, ...]:
    return -max(stock.sizes[0]), -stock.volume


def largest_first(stock: Stock) -> tuple[int, ...]:
    return (-stock.volume,)


def thickest_first(stock: Stock) -> tuple[int, ...]:
    return -sorted(stock.sizes[0])[1], -stock.volume


def smallest_first(stock: Stock) -> tuple[int, ...]:
    return (stock.volume,)


ORDERS: tuple[Order, ...] = (largest_first, longest_first, thickest_first)


def greedy_fills(
    problem: BoxProblem, budget: Budget, orders: Sequence[Order] = ORDERS
) -> Iterator[list[Spot]]:
    """Yields a packing for each order and each axis of the board with which all needed pieces fit."""
    axes = sorted(range(3), key=lambda axis: -problem.size[axis])
    for upward in [axis for axis in axes if problem.size[axis] > 1] or [0]:
        for order in orders:
            if (spots := greedy_fill(problem, budget, order, upward)) is not None:
                yield spots


def greedy_strips(problem: BoxProblem, budget: Budget) -> Iterator[list[Spot]]:
    """Yields packings in strips along x, of several widths. The board must hold all pieces in a row."""
    ways = [stock.sizes for stock in problem.stocks]
    axes = 2 if problem.size[2] == 1 else 3
    square = sum(prod(stock.sizes[0]) * stock.least for stock in problem.stocks) ** (1 / axes)
    tries = max(1, min(_MOST_STRIPS, _MOST_STEPS // problem.copies))
    widths = [ceil(square * (1.05 - 0.65 * number / tries)) for number in range(tries)]
    narrowest = [max(min(size[axis] for size in sizes) for sizes in ways) for axis in range(3)]
    thickness = max(min(max(size[1:]) for size in sizes) for sizes in ways)
    for number, width in enumerate(dict.fromkeys(max(width, thickness) for width in widths)):
        size = (problem.size[0], max(width, narrowest[1]), min(max(width, narrowest[2]), problem.size[2]))
        spots = greedy_fill(replace(problem, size=size), budget, ORDERS[number % len(ORDERS)], upward=0)
        if spots is not None:
            yield spots


def on_shelves(problem: BoxProblem, width: int | None = None) -> list[Spot]:
    """Returns the needed pieces in rows, and solid ones in layers of rows. It takes no longer than sorting.

    The board must hold all pieces in a row. A `width` limits the rows of flat pieces. Without one, the
    outline is about a square or a cube.
    """
    lying = [
        (kind, min(stock.sizes, key=lambda size: size[::-1]))
        for kind, stock in enumerate(problem.stocks)
        for _ in range(stock.least)
    ]
    axes = 2 if problem.size[2] == 1 else 3
    if width is None:
        even_side = ceil(sum(prod(size) for _, size in lying) ** (1 / axes))
        width = max(even_side, *(size[0] for _, size in lying))
    return list(_shelved(lying, width, axes - 1, ORIGIN))


def _shelved(boxes: Sequence[tuple[int, Cell]], width: int, axis: int, corner: Cell) -> Iterator[Spot]:
    """Yields the boxes on shelves along an axis, thickest first. A shelf is a layer, a row or one box."""
    shelves: list[list[tuple[int, Cell]]] = []
    room = 0
    for kind, size in sorted(boxes, key=lambda box: -box[1][axis]):
        if (footprint := prod(size[:axis])) > room:
            shelves.append([])
            room = width**axis
        shelves[-1].append((kind, size))
        room -= footprint
    for shelf in shelves:
        kind, thickest = shelf[0]
        yield from _shelved(shelf, width, axis - 1, corner) if axis else [(kind, Box(thickest, corner))]
        corner = with_side(corner, axis, corner[axis] + thickest[axis])


def greedy_fill(problem: BoxProblem, budget: Budget, order: Order, upward: int) -> list[Spot] | None:
    """Returns the needed pieces, and then others while there is room and time; None if they do not fit."""
    budget.check()
    stocks = problem.stocks
    if any(stock.least and not stock.sizes for stock in stocks):
        return None
    kinds = sorted(
        (kind for kind, stock in enumerate(stocks) if stock.sizes), key=lambda kind: order(stocks[kind])
    )
    space = _Space(problem, upward)
    spots: list[Spot] = []
    for needed in (True, False):
        for kind in kinds:
            stock = stocks[kind]
            for _ in range(stock.least if needed else stock.most - stock.least):
                if needed:
                    budget.check()
                elif budget.is_spent:
                    return spots
                box = space.corner_for(stock.sizes) if len(spots) < MOST_BOXES else None
                if box is None and needed:
                    return None
                if box is None:
                    break
                space.take(box)
                spots.append((kind, box))
    return spots


class _Space:
    def __init__(self, problem: BoxProblem, upward: int) -> None:
        self._lows = np.zeros((1, 3), np.int64)
        self._highs = np.array([problem.size], np.int64)
        self._upward = upward
        self._across = [axis for axis in range(3) if axis != upward]
        sizes = [size for stock in problem.stocks for size in stock.sizes]
        self._thinnest = np.min(sizes, axis=0) if sizes else np.ones(3, np.int64)
        for box in problem.fixed:
            self.take(box)

    def corner_for(self, sizes: Sequence[Cell]) -> Box | None:
        """Returns the lowest place for a piece with these orientations, or None if it fits nowhere."""
        ways = np.array(sizes)
        spaces, chosen = np.nonzero((ways <= (self._highs - self._lows)[:, None]).all(axis=2))
        if not len(spaces):
            return None
        lows = self._lows[spaces]
        tops = lows[:, self._upward] + ways[chosen, self._upward]
        best = np.lexsort([*lows[:, self._across].T, tops])[0]
        x, y, z = lows[best].tolist()
        return Box(sizes[chosen[best]], (x, y, z))

    def take(self, box: Box) -> None:
        low, high = np.array(box.origin), np.array(add(box.origin, box.size))
        hit = ((self._lows < high) & (self._highs > low)).all(axis=1)
        # Of each space that is hit, there remains what lies before and behind the box on each axis.
        lows, highs = np.tile(self._lows[hit], (6, 1, 1)), np.tile(self._highs[hit], (6, 1, 1))
        for axis in range(3):
            highs[axis, :, axis], lows[axis + 3, :, axis] = low[axis], high[axis]
        useful = (highs - lows >= self._thinnest).all(axis=2)
        self._lows, self._highs = self._lows[~hit], self._highs[~hit]
        self._add_maximal(lows[useful], highs[useful])

    def _add_maximal(self, lows: NDArray[np.int64], highs: NDArray[np.int64]) -> None:
        old = len(self._lows)
        all_lows, all_highs = np.concatenate([self._lows, lows]), np.concatenate([self._highs, highs])
        inside = np.ones((len(lows), len(all_lows)), np.bool_)
        for axis in range(3):
            inside &= all_lows[:, axis] <= lows[:, axis, None]
            inside &= highs[:, axis, None] <= all_highs[:, axis]
        among_new = inside[:, old:]
        among_new &= ~np.triu(among_new & among_new.T)  # of equal spaces, the first stays
        keep = np.concatenate([np.ones(old, np.bool_), ~inside.any(axis=1)])
        self._lows, self._highs = all_lows[keep], all_highs[keep]


def first_fit(layout: Layout, budget: Budget) -> list[int]:
    """Returns placements of pieces of any shape: each in turn that still fits, until the time is up."""
    model = layout.model
    live = model.kind_of != layout.gap_kind
    left = model.most.copy()
    chosen = []
    for placement in np.flatnonzero(live).tolist():
        if live[placement] and left[model.kind_of[placement]] > 0:
            if budget.is_spent:
                break
            chosen.append(placement)
            left[model.kind_of[placement]] -= 1
            for cell in model.cells_of(placement).tolist():
                live[model.by_item[cell]] = False
    return chosen
