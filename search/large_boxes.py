"""One packing of boxes whose sides are too long for a boolean on each placement."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

from packsat.decoders.answers import in_cells, packing_of
from packsat.encoders.boxes.problem import BoxProblem, Spot, box_problem, extent, only_boxes, without_crumbs
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.rules import require_no_rules
from packsat.models.shape import Box
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.solvers.cpsat.tactics import Parameters, to_find_intervals
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import MOST_BOXES, greedy_fills

if TYPE_CHECKING:
    from packsat.solvers.skyline.restarts import Skyline

LARGE_PIECE = 20  # cells for each piece, above which intervals are faster than placements

_FEW_SLABS = 200
_MANY_CELLS = 2000
_WORK_ON_LARGE_PIECES = 1.0  # in CP-SAT's deterministic seconds
_SKYLINE_WAYS_PER_WORK = 1.5e9  # a node looks at each way in which a kind may lie
_MOST_SKYLINE_COPIES = 500
_MOST_SKYLINE_WORK_ON_SHORT_SIDES = 5  # then the cover model's exhaustive search gets its turn


def may_use_intervals(search: Search) -> bool:
    """Returns whether CP-SAT may search on intervals. Raises InputError if it is asked to, and cannot."""
    is_boxes, encoding = only_boxes(search.puzzle, search.puzzle.board), search.options.encoding
    if encoding == "intervals" and not is_boxes:
        raise InputError("the intervals encoding is for plain boxes in a plain box, with no marked cells")
    if encoding == "intervals":
        require_no_rules(search.puzzle.rules, "the intervals encoding")
    is_able = search.solver("find").backend.optimises and encoding in (None, "intervals")
    return is_boxes and is_able and not search.puzzle.rules


def suits_intervals(problem: BoxProblem) -> bool:
    """Returns whether the cover model would have many cells for each piece."""
    cells = _model_cells(problem)
    if _is_tiling(problem) and cells <= _FEW_SLABS:
        return False
    return cells > LARGE_PIECE * (problem.copies + len(problem.fixed))


def is_large(problem: BoxProblem) -> bool:
    return suits_intervals(problem) or _model_cells(problem) > _MANY_CELLS


def is_small_tiling(problem: BoxProblem) -> bool:
    """Returns whether the cover model is worth a try beside the intervals."""
    return problem.is_exact and _model_cells(problem) <= _MANY_CELLS


def _is_tiling(problem: BoxProblem) -> bool:
    return not (problem.has_gaps or problem.fixed)


def _model_cells(problem: BoxProblem) -> int:
    """Returns the number of cells that the cover model would have."""
    if not _is_tiling(problem):
        return prod(problem.size) * prod(problem.unit)
    return prod(
        side if lengths is None else max(0, len(lengths.values(both_ways=True)) - 1)
        for side, lengths in zip(problem.size, problem.row_lengths, strict=True)
    )


def by_gluing(search: Search, boards: Sequence[Board]) -> Packing:
    """Returns a packing that glues the pieces into one block of a sheet's size, or raises GaveUpError."""
    puzzle, sheets = search.puzzle, {board.shape.size: board for board in boards}
    x, y, z = (max(size[axis] for size in sheets) for axis in range(3))
    problem = box_problem(puzzle, puzzle.board or Board(Box((x, y, z)), puzzle.flat, gaps=True))
    for spots in glued(problem, search.budget):
        board = puzzle.board or sheets.get(in_cells(extent(spots), problem.unit))
        if board is not None and problem.accepts(spots):
            return packing_of(puzzle, board, problem.unit, spots)
    raise GaveUpError


class BoxBoard:
    """The finders for one board. Each returns a packing, or None for a proved no, or raises GaveUpError."""

    def __init__(self, search: Search, board: Board) -> None:
        self._search, self._board, self._settings = search, board, search.solver("find").settings
        self.problem = box_problem(search.puzzle, board)

    def by_greedy(self) -> Packing | None:
        problem = self.problem
        largest = max((stock.volume for stock in problem.stocks), default=0)
        if problem.needed_volume <= MOST_BOXES * largest:
            for spots in filter(problem.accepts, greedy_fills(problem, self._search.budget)):
                return self._packing(spots)
        raise GaveUpError

    def by_skyline(self, work: float) -> Packing | None:
        problem = self.problem
        is_flat_tiling = problem.is_exact and not problem.fixed and min(problem.size) == 1
        # Other finders settle a few pieces or a few cells at once, and need no compile.
        is_hard = TUNING.fewest_skyline_copies <= problem.copies <= _MOST_SKYLINE_COPIES
        is_hard = is_hard and _model_cells(problem) > TUNING.fewest_skyline_cells
        has_its_turn = work <= _MOST_SKYLINE_WORK_ON_SHORT_SIDES or suits_intervals(problem)
        if not (is_flat_tiling and is_hard and has_its_turn):
            raise GaveUpError
        ways = sum(len(stock.sizes) for stock in problem.stocks)
        nodes = work * _SKYLINE_WAYS_PER_WORK / (10 + ways)
        return self._packing(self._skyline.find(nodes, self._search.budget))

    def by_intervals(self, work: float) -> Packing | None:
        from packsat.encoders.boxes.intervals import IntervalModel
        from packsat.solvers.cpsat.driver import require_more_work_helps, solve_integer_model

        if self._is_crowded:
            return None
        search, problem, budget = self._search, self.problem, self._search.budget
        for as_tiling, parameters in _tactics(problem, self._settings.threads):
            model = IntervalModel(problem, budget, symmetry=search.options.symmetry, tiling=as_tiling)
            budget.stats["intervals"] = max(
                budget.stats.get("intervals", 0), problem.copies * len(model.sides)
            )
            outcome = solve_integer_model(model.model, self._settings, parameters, budget, work)
            if outcome.values is not None:
                return self._packing(model.spots(outcome.values))
            if outcome.is_infeasible:
                return None
            require_more_work_helps(outcome, work, budget)
        raise GaveUpError

    @cached_property
    def _skyline(self) -> "Skyline":
        from packsat.solvers.skyline.restarts import Skyline

        return Skyline(self.problem, self._search.options.seed)

    @cached_property
    def _is_crowded(self) -> bool:
        """Whether the large pieces alone find no room, which is proved far faster without the tiny ones."""
        from packsat.encoders.boxes.intervals import IntervalModel
        from packsat.solvers.cpsat.driver import solve_integer_model

        search, large = self._search, None if self.problem.is_exact else without_crumbs(self.problem)
        if large is None:
            return False
        model = IntervalModel(large, search.budget, symmetry=search.options.symmetry).model
        parameters = to_find_intervals(self._settings.threads)
        outcome = solve_integer_model(model, self._settings, parameters, search.budget, _WORK_ON_LARGE_PIECES)
        return outcome.is_infeasible

    def _packing(self, spots: Sequence[Spot] | None) -> Packing | None:
        return (
            None if spots is None else packing_of(self._search.puzzle, self._board, self.problem.unit, spots)
        )


def _tactics(problem: BoxProblem, threads: int) -> Iterator[tuple[bool, Parameters]]:
    """Yields the attempts: whether each adds a tiling's constraints, and its parameters for CP-SAT."""
    parameters = to_find_intervals(threads)
    yield False, parameters
    if problem.is_exact:
        yield True, parameters
        if threads == 1:  # with more, one of the threads has already searched in the fixed order
            yield True, {**parameters, "search_branching": "FIXED_SEARCH"}
