"""Which search looks for one packing: placements on cells, or for large boxes, intervals."""

from collections.abc import Sequence
from math import prod

from packsat.decoders.answers import in_cells, packing_of
from packsat.encoders.boxes.problem import BoxProblem, box_problem, extent, only_boxes, without_crumbs
from packsat.encoders.boxes.sheets import boards_for
from packsat.models.board import Board
from packsat.models.errors import InputError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box
from packsat.search.completion import Completion
from packsat.search.context import Effort
from packsat.search.enumeration import Search
from packsat.search.reasons.precheck import quick_reason
from packsat.solvers.cpsat.tactics import finding_parameters, tactics_for
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import MOST_BOXES, greedy_fills

LARGE_PIECE = 20  # cells for each piece, above which intervals are faster than placements

_FEW_SLABS = 200
_MANY_CELLS = 2000
_FIRST_WORK = 0.12  # in CP-SAT's deterministic seconds
_WORK_ON_LARGE_PIECES = 1.0


def first_packing(puzzle: Puzzle, effort: Effort, start: Packing | None = None) -> Packing | None:
    """Any one verified packing, or None if there is none. It raises TimeLimitError at the time limit."""
    completion = None if start is None else Completion(puzzle, start)
    rest = puzzle if completion is None else completion.rest
    if may_use_intervals(rest, effort):
        boards = _BoxBoards(rest, effort)
        packing = boards.guess() if effort.may_guess and boards.are_large else None
        if packing is not None or boards.suit_intervals:
            packing = packing or boards.search()
            return packing and effort.verified(
                packing if completion is None else completion.restored(packing)
            )
    search = Search(puzzle, effort.options_left(), "find", start)
    try:
        return search.first()
    finally:
        effort.backend = search.backend
        effort.stats.update(search.stats)


def may_use_intervals(puzzle: Puzzle, effort: Effort) -> bool:
    boxes, encoding = only_boxes(puzzle, puzzle.board), effort.options.encoding
    if encoding == "intervals" and not boxes:
        raise InputError("the intervals encoding is for plain boxes in a plain box, with no marked cells")
    return boxes and effort.may_use_cpsat and encoding in (None, "intervals")


def suits_intervals(problem: BoxProblem) -> bool:
    """Whether the placement model would have many cells for each piece."""
    cells = _model_cells(problem)
    if _is_tiling(problem) and cells <= _FEW_SLABS:
        return False
    return cells > LARGE_PIECE * (problem.copies + len(problem.fixed))


def _is_tiling(problem: BoxProblem) -> bool:
    return not (problem.has_gaps or problem.fixed)


def _model_cells(problem: BoxProblem) -> int:
    if not _is_tiling(problem):
        return prod(problem.size) * prod(problem.unit)
    return prod(
        side if lengths is None else max(0, len(lengths.values(both_ways=True)) - 1)
        for side, lengths in zip(problem.size, problem.row_lengths, strict=True)
    )


class _BoxBoards:
    """The boards that remain to be tried for a puzzle of boxes."""

    def __init__(self, puzzle: Puzzle, effort: Effort) -> None:
        self._puzzle = puzzle
        self._effort = effort
        self._problems: dict[Board, BoxProblem] = {}
        for board in boards_for(puzzle):
            effort.mind_the_time()
            if not (effort.options.precheck and quick_reason(puzzle, board)):
                self._problems[board] = box_problem(puzzle, board)
        self.suit_intervals = (
            effort.options.encoding == "intervals"
            or not self._problems
            or any(map(suits_intervals, self._problems.values()))
        )
        self.are_large = self.suit_intervals or max(map(_model_cells, self._problems.values())) > _MANY_CELLS

    def guess(self) -> Packing | None:
        """A packing that takes no search."""
        packing = self._problems and (self._glued() or self._greedy())
        return packing or None

    def search(self) -> Packing | None:
        """Boards and tactics take turns, with more work each round, as any may be by far the easiest."""
        self._problems = {board: each for board, each in self._problems.items() if not self._is_crowded(each)}
        work = _FIRST_WORK
        while self._problems:
            for board in list(self._problems):
                if (packing := self._try(board, work)) is not None:
                    return packing
            work *= 3
        return None

    def _is_crowded(self, problem: BoxProblem) -> bool:
        """Where the large pieces alone find no room, that is proved several times faster without the rest."""
        from packsat.encoders.boxes.intervals import IntervalModel

        effort, large = self._effort, None if problem.is_exact else without_crumbs(problem)
        if large is None:
            return False
        model = IntervalModel(large, effort.mind_the_time, symmetry=effort.options.symmetry)
        parameters = finding_parameters(effort.options.thread_count)
        return effort.solve(model.model, parameters, _WORK_ON_LARGE_PIECES).infeasible

    def _try(self, board: Board, work: float) -> Packing | None:
        """A board that turns out to have no packing is struck off."""
        from packsat.encoders.boxes.intervals import IntervalModel

        effort, problem = self._effort, self._problems[board]
        tactics = tactics_for(problem, effort.options.thread_count)
        alone = len(self._problems) == len(tactics) == 1
        for tactic in tactics:
            model = IntervalModel(
                problem, effort.mind_the_time, symmetry=effort.options.symmetry, tiling=tactic.tiling
            )
            effort.stats["intervals"] = max(effort.stats["intervals"], problem.copies * len(model.sides))
            outcome = effort.solve(model.model, tactic.parameters, None if alone else work)
            if outcome.values is not None:
                return packing_of(self._puzzle, board, problem.unit, model.spots(outcome.values))
            if outcome.infeasible:
                del self._problems[board]
                break
            effort.require_spent(outcome)
        return None

    def _glued(self) -> Packing | None:
        """One set of blocks serves all sheets."""
        sheets = {board.shape.size: board for board in self._problems}
        around = self._puzzle.board or _around(list(self._problems))
        problem = box_problem(self._puzzle, around)
        for spots in glued(problem, self._effort.mind_the_time):
            board = self._puzzle.board or sheets.get(in_cells(extent(spots), problem.unit))
            if board is not None and problem.accepts(spots):
                self._effort.backend = "gluing"
                return packing_of(self._puzzle, board, problem.unit, spots)
        return None

    def _greedy(self) -> Packing | None:
        for board, problem in self._problems.items():
            if problem.needed_volume > MOST_BOXES * max(
                (stock.volume for stock in problem.stocks), default=0
            ):
                continue
            for spots in filter(problem.accepts, greedy_fills(problem, self._effort.mind_the_time)):
                self._effort.backend = "greedy"
                return packing_of(self._puzzle, board, problem.unit, spots)
        return None


def _around(boards: Sequence[Board]) -> Board:
    x, y, z = (max(board.shape.size[axis] for board in boards) for axis in range(3))
    return Board(Box((x, y, z)), boards[0].flat, gaps=True)
