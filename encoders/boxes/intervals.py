"""Boxes in a box as a CP-SAT model whose size does not depend on the sides.

Each copy has a low corner, an orientation and, if it may be left out, a presence: an interval on each axis.

- No two overlap: `no_overlap_2d` in the plane; in space, each pair lies apart along some axis.
- Redundant: along each axis, the cross-sections that meet a coordinate fit the board's (`cumulative`).
- Symmetry: copies are ordered, and one piece keeps to the low half of each axis.

The first two follow Simonis and O'Sullivan, "Search strategies for rectangle packing" (2008).
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from math import prod

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, Domain, IntervalVar, IntVar, LinearExpr, LinearExprT

from packsat.encoders.boxes.problem import BoxProblem, Spot
from packsat.models.budget import Budget
from packsat.models.lattice import Cell
from packsat.models.limits import require_within
from packsat.models.shape import Box

MOST_RECTANGLES = 1000
MOST_IN_PAIRS = 150
LARGEST_COST = 2**53  # CP-SAT reports bounds as floats

_LARGEST_ENERGY = 2**60  # sums of areas must stay within CP-SAT's 64 bits
_MOST_HOLES = 50


@dataclass(frozen=True)
class Copy:
    """The variables of one box. The last three have an entry for each axis."""

    kind: int | None  # None: a fixed box
    ways: Sequence[tuple[Cell, IntVar]]  # each orientation, and its literal
    present: IntVar
    lows: Sequence[IntVar]
    highs: Sequence[LinearExpr]
    intervals: Sequence[IntervalVar]


class IntervalModel:
    """The model. Along the `shrinking` axes, the board's `sides` are variables, at most the problem's.

    `tiling`, which is only for problems without gaps, adds a redundant constraint and a search order.
    """

    def __init__(
        self,
        problem: BoxProblem,
        budget: Budget,
        *,
        symmetry: bool = True,
        shrinking: Collection[int] = (),
        tiling: bool = False,
    ) -> None:
        self.model = CpModel()
        self._problem = problem
        self._shrinking = shrinking
        self._axes = range(2 if problem.size[2] == 1 else 3)
        self._areas_fit = (problem.copies + len(problem.fixed) + 1) * prod(problem.size) < _LARGEST_ENERGY
        self._in_plane = len(self._axes) == 2 and self._areas_fit
        most = MOST_RECTANGLES if self._in_plane else MOST_IN_PAIRS
        require_within(problem.copies + len(problem.fixed), most, "boxes to be placed by intervals")
        if shrinking:
            widest = sorted(problem.size)
            require_within(widest[1] * widest[2], _LARGEST_ENERGY, "cells in the largest face to be tried")
        self._true = self.model.new_constant(1)
        self._ticks = [self._ticks_along(axis) for axis in self._axes]
        self.sides = [self._side(axis) for axis in self._axes]
        self._copies = self._new_copies()
        self._everything = [*self._copies, *map(self._fixed_copy, problem.fixed)]
        self._keep_apart(budget)
        self._cover_enough()
        if self._areas_fit:
            self._limit_cross_sections()
        if tiling and self._areas_fit:
            _cover_walls(self.model, self._everything, problem.size, self._axes)
            _split_intervals(self.model, self._copies, problem.size, self._axes)
        if symmetry:
            self._order_copies()
            self._hold_anchor()

    def total(self, weights: Sequence[int]) -> LinearExpr:
        """Returns the sum of `weights[kind]` over the copies that are present."""
        return LinearExpr.weighted_sum(
            [copy.present for copy in self._copies], [weights[copy.kind or 0] for copy in self._copies]
        )

    def volume(self, most: int) -> IntVar:
        """Returns a variable for the volume of a shrinking board, which is at most `most`."""
        require_within(most, LARGEST_COST, "cells in the box")
        volume = self.sides[0]
        for side in self.sides[1:]:
            factors, volume = [volume, side], self.model.new_int_var(0, most, "")
            self.model.add_multiplication_equality(volume, factors)
        return volume

    def spots(self, values: Sequence[int]) -> list[Spot]:
        """Returns where each copy lies in a solution, which has a value for each variable."""
        spots = []
        for copy in self._copies:
            if values[copy.present.index]:
                x, y, z = [*(values[low.index] for low in copy.lows), 0][:3]
                size = next(size for size, literal in copy.ways if values[literal.index])
                spots.append((copy.kind or 0, Box(size, (x, y, z))))
        return spots

    def _ticks_along(self, axis: int) -> Domain:
        """Returns the coordinates at which a piece may begin or end, with all pushed towards the origin."""
        side, lengths = self._problem.size[axis], self._problem.row_lengths[axis]
        if lengths is not None:
            ticks = lengths.values(both_ways=self._problem.is_exact)
            if len(ticks) and (ticks[1:] - ticks[:-1] > 1).sum() <= _MOST_HOLES:
                return Domain.from_values(ticks.tolist())
        return Domain(0, side)

    def _side(self, axis: int) -> IntVar:
        if axis in self._shrinking:
            return self.model.new_int_var_from_domain(self._ticks[axis], "")
        return self.model.new_constant(self._ticks[axis].max())

    def _new_copies(self) -> list[Copy]:
        stocks = self._problem.stocks
        if any(stock.least and not stock.sizes for stock in stocks):
            self.model.add_bool_or([])
        largest_first = sorted(range(len(stocks)), key=lambda kind: -stocks[kind].volume)
        return [
            self._new_copy(kind, stocks[kind].sizes, needed=number < stocks[kind].least)
            for kind in largest_first
            for number in range(stocks[kind].most if stocks[kind].sizes else 0)
        ]

    def _new_copy(self, kind: int | None, sizes: Sequence[Cell], needed: bool) -> Copy:
        model = self.model
        present = self._true if needed else model.new_bool_var("")
        ways = [(size, self._true if len(sizes) == 1 else model.new_bool_var("")) for size in sizes]
        model.add_exactly_one(literal for _, literal in ways)
        lows, highs, intervals = [], [], []
        for axis in self._axes:
            low = model.new_int_var_from_domain(self._ticks[axis], "")
            length = self._chosen(ways, [size[axis] for size in sizes])
            high = (
                low + length
                if isinstance(length, int)
                else model.new_int_var_from_domain(self._ticks[axis], "")
            )
            model.add(high <= self.sides[axis]).only_enforce_if(present)
            intervals.append(model.new_optional_interval_var(low, length, high, present, ""))
            lows.append(low)
            highs.append(high)
        return Copy(kind, ways, present, lows, highs, intervals)

    def _fixed_copy(self, box: Box) -> Copy:
        copy = self._new_copy(None, [box.size], needed=True)
        for low, at in zip(copy.lows, box.origin, strict=False):
            self.model.add(low == at)
        return copy

    def _chosen(self, ways: Sequence[tuple[Cell, IntVar]], values: Sequence[int]) -> LinearExprT:
        """Returns an expression for `values[i]` if orientation i is used. It is affine, as intervals need."""
        if len(set(values)) == 1:
            return values[0]
        if len(ways) == 2:
            return values[0] + (values[1] - values[0]) * ways[1][1]
        chosen = self.model.new_int_var_from_domain(Domain.from_values(values), "")
        for (_, literal), value in zip(ways, values, strict=True):
            self.model.add(chosen == value).only_enforce_if(literal)
        return chosen

    def _keep_apart(self, budget: Budget) -> None:
        model = self.model
        if self._in_plane:
            model.add_no_overlap_2d(
                *([copy.intervals[axis] for copy in self._everything] for axis in self._axes)
            )
            return
        for first, second in budget.each(combinations(self._everything, 2)):
            apart = []
            for axis in self._axes:
                for before, after in (first, second), (second, first):
                    apart.append(model.new_bool_var(""))
                    model.add(before.highs[axis] <= after.lows[axis]).only_enforce_if(apart[-1])
            model.add_bool_or([*apart, ~first.present, ~second.present])

    def _cover_enough(self) -> None:
        problem, stocks = self._problem, self._problem.stocks
        if all(stock.least == stock.most for stock in stocks):
            volume = sum(stock.least * stock.volume for stock in stocks)
            if not problem.least_volume <= volume <= problem.room:
                self.model.add_bool_or([])
        elif problem.least_volume > 0 or self._areas_fit:
            available = sum(stock.most * stock.volume for stock in stocks)
            require_within(
                max(available, problem.room), _LARGEST_ENERGY, "cells to fill with a choice of boxes"
            )
            covered = self.total([stock.volume for stock in stocks])
            self.model.add(covered >= problem.least_volume)
            self.model.add(covered <= problem.room)

    def _limit_cross_sections(self) -> None:
        for axis in self._axes:
            demands = [
                self._chosen(copy.ways, [prod(size) // size[axis] for size, _ in copy.ways])
                for copy in self._everything
            ]
            intervals = [copy.intervals[axis] for copy in self._everything]
            self.model.add_cumulative(intervals, demands, self._cross_section(axis))

    def _cross_section(self, axis: int) -> IntVar:
        others = [self.sides[other] for other in self._axes if other != axis]
        if len(others) == 1:
            return others[0]
        area = self.model.new_int_var(0, prod(self._problem.size) // max(self._problem.size[axis], 1), "")
        self.model.add_multiplication_equality(area, others)
        return area

    def _order_copies(self) -> None:
        row = self._problem.size[1] + 1 if self._areas_fit else 0
        for first, second in pairwise(self._copies):
            if first.kind == second.kind:
                ahead = second.lows[0] - first.lows[0]
                order = ahead * row + second.lows[1] - first.lows[1] if row else ahead
                self.model.add(order >= 0).only_enforce_if(second.present)
                self.model.add_implication(second.present, first.present)

    def _hold_anchor(self) -> None:
        """Keeps one piece in the low half of each axis.

        Any packing can be mirrored to make that so, and pushing it towards the origin keeps it so.
        """
        problem = self._problem
        for a, b in problem.swaps:
            if a in self._shrinking and b in self._shrinking:
                self.model.add(self.sides[a] <= self.sides[b])
        anchor = next((copy for copy in self._copies if problem.stocks[copy.kind or 0].most == 1), None)
        if anchor is None or problem.fixed:
            return
        for axis in self._axes:
            in_low_half = anchor.lows[axis] + anchor.highs[axis] <= self.sides[axis]
            self.model.add(in_low_half).only_enforce_if(anchor.present)
        if not self._shrinking:
            for a, b in problem.swaps:
                self.model.add_bool_and(~literal for size, literal in anchor.ways if size[a] < size[b])


def _cover_walls(model: CpModel, copies: Sequence[Copy], board: Cell, axes: range) -> None:
    """Requires the pieces that touch a wall to cover it exactly. With long sides, few sets of pieces can."""
    for axis in axes:
        for far in (False, True):
            touching = []
            for copy in copies:
                for size, way in copy.ways:
                    low = board[axis] - size[axis] if far else 0
                    touching.append(prod(size) // size[axis] * _lies_at(model, copy, way, axis, low))
            model.add(LinearExpr.sum(touching) == prod(board) // board[axis])


def _split_intervals(model: CpModel, copies: Sequence[Copy], board: Cell, axes: range) -> None:
    """Adds a search order: axis by axis, fix each piece to within a third of its side, and then exactly.

    A rough position already tells `cumulative` most of what the piece takes up.
    """
    for axis in axes:
        rough = []
        for copy in copies:
            step = min(size[axis] for size, _ in copy.ways) * 3 // 10 + 1
            rough.append(model.new_int_var(0, board[axis] // step, ""))
            model.add_linear_constraint(copy.lows[axis] - step * rough[-1], 0, step - 1)
        for variables in rough, [copy.lows[axis] for copy in copies]:
            model.add_decision_strategy(variables, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)


def _lies_at(model: CpModel, copy: Copy, way: IntVar, axis: int, low: int) -> IntVar:
    """Returns a literal that is true if the copy is present, has this orientation, and begins at `low`."""
    there = model.new_bool_var("")
    model.add_bool_and([way, copy.present]).only_enforce_if(there)
    model.add(copy.lows[axis] == low).only_enforce_if(there)
    model.add(copy.lows[axis] != low).only_enforce_if([~there, way, copy.present])
    return there
