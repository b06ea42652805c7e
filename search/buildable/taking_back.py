"""The fewest pieces to take back from a position, so that it leads to a packing, or to a buildable one.

The model is that of the whole puzzle, with one more cell for each piece of the position. That cell is covered
either by the piece, lying just where it is now, or by a one-cell kind that means "taken back". CP-SAT
minimises the copies of that kind. The other back ends are asked for one copy, then for two, and so on.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from math import inf

import numpy as np

from packsat.assembly.disassembler import Disassembler
from packsat.decoders.answers import Decoder
from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import CoverModel, Flags, Rows, starts_of
from packsat.models.budget import Budget
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.one_packing import find_packing
from packsat.search.plan import Plan
from packsat.search.question import Question, Start
from packsat.search.running.buildable_filter import BuildableFilter
from packsat.search.running.job import Accept
from packsat.solvers.cpsat.tactics import AS_EXACT_COVER


def fewest_to_take_back(search: Search, start: Start) -> tuple[PlacedPiece, ...] | None:
    """Returns these pieces of the position, or None if the whole puzzle has no packing."""
    whole, given = search.but(Question(start.puzzle)), start.given
    if not given or next(whole.boards(), None) is None:
        return None
    try:
        model = _with_taking_back(whole.layout(start.board), given)
    except TooLargeError:
        return _by_trying_each_set(whole, start)
    if (solution := _best_solution(whole, model, len(given))) is None:
        return None
    first = model.placement_count - len(given)
    return tuple(given[each - first] for each in sorted(solution) if first <= each < model.placement_count)


def nearest_buildable(search: Search, start: Start, numbers: Sequence[int]) -> Packing | None:
    """Returns a buildable packing that lacks so many of the position's pieces, trying the `numbers` in turn.

    The pieces that it keeps are free to move while it is built. None means that there is no such packing.
    """
    if not numbers:
        return None
    whole = search.but(Question(start.puzzle))
    layout = whole.layout(start.board)
    model, buildable = _with_taking_back(layout, start.given), BuildableFilter(layout, whole.question)
    padding = layout.model.placement_count  # in the layout's own rows, it stands for "taken back" too

    def is_buildable(rows: Rows, budget: Budget) -> tuple[Flags, int]:
        return buildable(np.minimum(rows, padding), budget)

    for number in numbers:
        plan = _plan(whole, _taking_back(model, number, number), is_buildable)
        if (solution := plan.first()) is not None:
            packing = Decoder(layout).packing(np.minimum(solution, padding).tolist())
            return Disassembler().with_moves(
                whole.question.verified(packing, plan.backend.name), whole.budget
            )
    return None


def _by_trying_each_set(whole: Search, start: Start) -> tuple[PlacedPiece, ...] | None:
    """Returns the pieces to take back from a sheet that is too large for placements, trying few first."""
    if not find_packing(whole):
        return None
    given = start.given
    for wrong in whole.budget.each(it for size in range(1, len(given)) for it in combinations(given, size)):
        kept = start.with_pieces(piece for piece in given if piece not in wrong)
        if find_packing(whole.but(Question(start.puzzle, kept))):
            return wrong
    return given


def _best_solution(whole: Search, model: CoverModel, most: int) -> Sequence[int] | None:
    """Returns a solution that takes back the fewest. Under `auto`, CP-SAT takes over where that is hard."""
    for number in range(1, most + 1):
        plan = _plan(whole, _taking_back(model, number, number))
        if plan.backend.optimises or (whole.options.leaves_the_choice_to_us and _looks_long(plan)):
            return _by_optimising(whole, _taking_back(model, number, most))
        if (solution := plan.first()) is not None:
            return solution
    return None


def _plan(search: Search, model: CoverModel, accept: Accept | None = None) -> Plan:
    """Returns a plan that searches the model as it is, since most of these searches are over at once."""
    return Plan(search.but(cubes=False, symmetry=False, precheck=False), model, "list", accept)


def _looks_long(plan: Plan) -> bool:
    return not plan.backend.suits(plan.model) or plan.seconds > TUNING.short_search_seconds


def _with_taking_back(layout: Layout, given: Sequence[PlacedPiece]) -> CoverModel:
    """Returns the model with taking back. Its new cells and placements come last, in the order `given`."""
    model = layout.model
    new_cells = np.arange(len(given), dtype=np.int32) + model.cell_count
    # A piece may have no placement, where sums alone show that no packing has it there.
    lying = np.array([layout.placement_of(piece) for piece in given])
    is_offered = lying >= 0
    cells = np.insert(model.cells, model.starts[lying[is_offered] + 1], new_cells[is_offered])
    sizes = model.sizes + np.bincount(lying[is_offered], minlength=model.placement_count)
    numbers = np.arange(model.placement_count, dtype=np.int32)
    return CoverModel(
        cell_count=model.cell_count + len(given),
        starts=starts_of(np.append(sizes, np.ones_like(new_cells))),
        cells=np.append(cells, new_cells),
        kind_of=np.append(model.kind_of, np.full_like(new_cells, model.kind_count)),
        least=np.append(model.least, np.int32(0)),
        most=np.append(model.most, np.int32(0)),
        rules=model.rules and model.rules.renumbered(numbers, (), model.placement_count + len(given)),
    )


def _taking_back(model: CoverModel, least: int, most: int) -> CoverModel:
    """Returns the model with these bounds on the number of pieces that are taken back."""
    if not most:  # a kind that may not be used must have no placements
        model = model.only(np.flatnonzero(model.kind_of < model.kind_count - 1).astype(np.int32))
    return replace(
        model,
        least=np.append(model.least[:-1], np.int32(least)),
        most=np.append(model.most[:-1], np.int32(most)),
    )


def _by_optimising(search: Search, model: CoverModel) -> Sequence[int] | None:
    """Returns CP-SAT's solution that takes back the fewest pieces, or None if there is none."""
    from ortools.sat.python.cp_model import LinearExpr

    from packsat.encoders.formulas.cpsat import to_cpsat
    from packsat.solvers.cpsat.driver import require_complete, solve_integer_model, true_placements

    settings = search.solver("find").settings
    problem = to_cpsat(model, settings.encoding, search.budget)
    taken_back = model.placements_of(model.kind_count - 1).tolist()
    problem.minimize(LinearExpr.sum([problem.get_bool_var_from_proto_index(each) for each in taken_back]))
    outcome = solve_integer_model(problem, settings, AS_EXACT_COVER, search.budget, work=inf)
    require_complete(outcome, search.budget)
    return None if outcome.values is None else true_placements(outcome.values, model.placement_count)
