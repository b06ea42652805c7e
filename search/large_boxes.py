"""One packing of boxes whose sides are too long for a boolean on each placement."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf, prod

from packsat.decoders.answers import in_cells, packing_of
from packsat.encoders.boxes.problem import BoxProblem, Spot, box_problem, extent, without_crumbs
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.packing import Packing
from packsat.models.shape import Box
from packsat.search.context import Search
from packsat.solvers.cpsat.tactics import Parameters, to_find_intervals
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import MOST_BOXES, greedy_fills

LARGE_PIECE = 20  # cells for each piece, above which intervals are faster than placements

_FEW_SLABS = 200
_MANY_CELLS = 2000
_FIRST_WORK = 0.12  # in CP-SAT's deterministic seconds
_WORK_ON_LARGE_PIECES = 1.0


def suits_intervals(problem: BoxProblem) -> bool:
    """Whether the cover model would have many cells for each piece."""
    cells = _model_cells(problem)
    if _is_tiling(problem) and cells <= _FEW_SLABS:
        return False
    return cells > LARGE_PIECE * (problem.copies + len(problem.fixed))


def is_large(problem: BoxProblem) -> bool:
    return suits_intervals(problem) or _model_cells(problem) > _MANY_CELLS


def _is_tiling(problem: BoxProblem) -> bool:
    return not (problem.has_gaps or problem.fixed)


def _model_cells(problem: BoxProblem) -> int:
    if not _is_tiling(problem):
        return prod(problem.size) * prod(problem.unit)
    return prod(
        side if lengths is None else max(0, len(lengths.values(both_ways=True)) - 1)
        for side, lengths in zip(problem.size, problem.row_lengths, strict=True)
    )


def by_gluing(search: Search, boards: Sequence[Board]) -> Packing | None:
    """The pieces are glued once, in a box around all the sheets, and each block is matched to a sheet."""
    puzzle, sheets = search.puzzle, {board.shape.size: board for board in boards}
    x, y, z = (max(size[axis] for size in sheets) for axis in range(3))
    problem = box_problem(puzzle, puzzle.board or Board(Box((x, y, z)), puzzle.flat, gaps=True))
    for spots in glued(problem, search.budget):
        board = puzzle.board or sheets.get(in_cells(extent(spots), problem.unit))
        if board is not None and problem.accepts(spots):
            return packing_of(puzzle, board, problem.unit, spots)
    return None


def by_greedy(search: Search, problems: Mapping[Board, BoxProblem]) -> Packing | None:
    for board, problem in problems.items():
        largest = max((stock.volume for stock in problem.stocks), default=0)
        if problem.needed_volume <= MOST_BOXES * largest:
            for spots in filter(problem.accepts, greedy_fills(problem, search.budget)):
                return packing_of(search.puzzle, board, problem.unit, spots)
    return None


def by_intervals(search: Search, problems: Mapping[Board, BoxProblem]) -> Packing | None:
    """None proves that no board has a packing.

    Any board may be by far the easiest, so all are tried in rounds, with more work each time.
    """
    left = {board: problem for board, problem in problems.items() if not _is_crowded(search, problem)}
    work = _FIRST_WORK
    while left:
        for board, problem in list(left.items()):
            with suppress(GaveUpError):
                is_only_try = len(left) == 1 and not problem.is_exact
                if (spots := _spots(search, problem, inf if is_only_try else work)) is not None:
                    return packing_of(search.puzzle, board, problem.unit, spots)
                del left[board]
        work *= 3
    return None


def _is_crowded(search: Search, problem: BoxProblem) -> bool:
    """If the large pieces alone find no room, that is proved several times faster without the tiny ones."""
    large = None if problem.is_exact else without_crumbs(problem)
    if large is None:
        return False
    from packsat.encoders.boxes.intervals import IntervalModel
    from packsat.solvers.cpsat.driver import solve_integer_model

    model = IntervalModel(large, search.budget, symmetry=search.options.symmetry).model
    parameters = to_find_intervals(search.settings.threads)
    outcome = solve_integer_model(model, search.settings, parameters, search.budget, _WORK_ON_LARGE_PIECES)
    return outcome.is_infeasible


def _spots(search: Search, problem: BoxProblem, work: float) -> list[Spot] | None:
    """None if there is no packing. Raises GaveUpError if that much work did not tell."""
    from packsat.encoders.boxes.intervals import IntervalModel
    from packsat.solvers.cpsat.driver import require_more_work_helps, solve_integer_model

    budget = search.budget
    for as_tiling, parameters in _tactics(problem, search.settings.threads):
        model = IntervalModel(problem, budget, symmetry=search.options.symmetry, tiling=as_tiling)
        budget.stats["intervals"] = max(budget.stats.get("intervals", 0), problem.copies * len(model.sides))
        outcome = solve_integer_model(model.model, search.settings, parameters, budget, work)
        if outcome.values is not None:
            return model.spots(outcome.values)
        if outcome.is_infeasible:
            return None
        require_more_work_helps(outcome, work, budget)
    raise GaveUpError


def _tactics(problem: BoxProblem, threads: int) -> Iterator[tuple[bool, Parameters]]:
    """Whether to add a tiling's constraints, and the parameters. Each is far the best on some tilings."""
    parameters = to_find_intervals(threads)
    yield False, parameters
    if problem.is_exact:
        yield True, parameters
        if threads == 1:  # with more, one of the threads has already searched in the fixed order
            yield True, {**parameters, "search_branching": "FIXED_SEARCH"}
