"""What the interval model of an exact tiling gains: a redundant constraint and a search order."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import prod

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import CpModel, IntervalVar, IntVar, LinearExpr

from packsat.models.lattice import Cell


@dataclass(frozen=True)
class Copy:
    """The variables of one box. The last three have an entry for each axis."""

    kind: int | None  # None: a fixed box
    ways: Sequence[tuple[Cell, IntVar]]  # each orientation, and its literal
    present: IntVar
    lows: Sequence[IntVar]
    highs: Sequence[LinearExpr]
    intervals: Sequence[IntervalVar]


def cover_walls(model: CpModel, copies: Sequence[Copy], board: Cell, axes: range) -> None:
    """The pieces that touch a wall cover it exactly. Where sides are long, few selections can."""
    for axis in axes:
        for far in (False, True):
            touching = []
            for copy in copies:
                for size, way in copy.ways:
                    low = board[axis] - size[axis] if far else 0
                    touching.append(prod(size) // size[axis] * _lies_at(model, copy, way, axis, low))
            model.add(LinearExpr.sum(touching) == prod(board) // board[axis])


def split_intervals(model: CpModel, copies: Sequence[Copy], board: Cell, axes: range) -> None:
    """One axis after another, first settles each piece to within a third of its side, and then exactly.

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
    there = model.new_bool_var("")
    model.add_bool_and([way, copy.present]).only_enforce_if(there)
    model.add(copy.lows[axis] == low).only_enforce_if(there)
    model.add(copy.lows[axis] != low).only_enforce_if([~there, way, copy.present])
    return there
