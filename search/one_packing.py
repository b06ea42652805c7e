"""Looking for any one packing, on each board that the puzzle may have."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from math import inf

from packsat.decoders.answers import Decoder
from packsat.encoders.cover.layout import Layout
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.errors import InternalError
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.models.tuning import TUNING
from packsat.search import large_boxes
from packsat.search.context import Search
from packsat.search.large_boxes import BoxBoard
from packsat.search.plan import Plan
from packsat.search.running.executor import Executor
from packsat.search.running.job import JobCube
from packsat.search.running.ledger import Ledger
from packsat.search.schedule import SCHEDULE, Finder, follow_schedule, may_use_intervals
from packsat.solvers.registry import BACKENDS


def find_packing(search: Search, schedule: Sequence[Finder] = SCHEDULE) -> Packing | None:
    """A verified packing, or None if there is none. It raises TimeLimitError at the time limit."""
    goal = OnePacking(search)
    follow_schedule(goal, schedule)
    if goal.is_open:
        raise InternalError("every finder gave up")
    return goal.packing


class OnePacking:
    """A board is struck off as soon as a finder proves that it has no packing."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.packing: Packing | None = None
        as_boxes = may_use_intervals(search)
        self._boards = list(search.boards())
        self._layouts: dict[Board, Layout] = {}
        self._boxes = {
            board: BoxBoard(search, board) for board in search.budget.each(self._boards) if as_boxes
        }
        # A small puzzle of boxes goes to the solver too, so that the seed decides which packing is shown.
        is_large = any(large_boxes.is_large(each.problem) for each in self._boxes.values())
        self._may_guess = is_large and search.options.leaves_the_choice_to_us
        self._by_intervals = search.options.encoding == "intervals" or any(
            large_boxes.suits_intervals(each.problem) for each in self._boxes.values()
        )

    @property
    def is_open(self) -> bool:
        return self.packing is None and bool(self._boards)

    def try_greedy(self) -> None:
        if self._may_guess:
            self._take(
                next(filter(None, (each.by_greedy() for each in self._boxes.values())), None), "greedy"
            )

    def try_gluing(self) -> None:
        if self._may_guess:
            self._take(large_boxes.by_gluing(self.search, self._boards), "gluing")

    def try_search(self, finder: Finder) -> None:
        """Any board may be by far the easiest, so each finder visits all of them."""
        for board in list(self._boards):
            with suppress(GaveUpError):
                packing, found_by = self._search_board(board, finder)
                self.search.answered_by = found_by
                self._take(packing, found_by)
                if packing is not None:
                    return
                self._boards.remove(board)
                self._layouts.pop(board, None)

    def _search_board(self, board: Board, finder: Finder) -> tuple[Packing | None, str]:
        """A packing or a proved None, and who says so. Raises GaveUpError if the finder cannot tell."""
        boxes = self._boxes.get(board)
        if finder.method == "skyline" and boxes is not None:
            return boxes.by_skyline(finder.work), "skyline"
        if finder.method == "intervals" and boxes is not None and self._by_intervals:
            has_rivals = len(self._boards) > 1 or boxes.problem.is_exact
            return boxes.by_intervals(finder.work if has_rivals else inf), self.search.backend.name
        if finder.method in ("attempts", "exhaustive") and self._suits_placements(board, finder):
            return self._by_placements(board, finder)
        raise GaveUpError

    def _suits_placements(self, board: Board, finder: Finder) -> bool:
        """CP-SAT does better on intervals, if they suit. A back end without them may still do best."""
        if not self._by_intervals:
            return True
        is_rival = finder.backend is not None and not BACKENDS[finder.backend].optimises
        return is_rival and large_boxes.is_small_tiling(self._boxes[board].problem)

    def _by_placements(self, board: Board, finder: Finder) -> tuple[Packing | None, str]:
        # Any packing will do, so all symmetries are broken, whatever the user's convention.
        backend = finder.backend or self.search.options.backend
        search = self.search.with_options("find", backend=backend, up_to="mirror")
        search.settings = replace(search.settings, brief=finder.brief)
        layout = self._layout(board)
        if finder.backend and not search.backend.suits(layout.model):
            raise GaveUpError
        plan = Plan(search, layout, "find" if finder.method == "attempts" else "list")
        if finder.method == "exhaustive" and finder.brief and not _looks_short(plan):
            raise GaveUpError
        ledger = Ledger([JobCube(0, cube) for cube in plan.cubes()])
        executor = Executor(search.budget, search.options.thread_count)
        with closing(executor.rows([plan.job], ledger)) as batches:
            for _, rows in batches:
                return Decoder(layout).packing(rows[0].tolist()), search.backend.name
        return None, search.backend.name

    def _layout(self, board: Board) -> Layout:
        if board not in self._layouts:
            try:
                self._layouts[board] = self.search.layout(board)
            except TooLargeError:
                if self._by_intervals:
                    raise GaveUpError from None
                raise
        return self._layouts[board]

    def _take(self, packing: Packing | None, found_by: str) -> None:
        if packing is not None:
            self.search.answered_by = found_by
            self.packing = self.search.verified(packing)


def _looks_short(plan: Plan) -> bool:
    return plan.forecast is not None and plan.forecast.seconds <= TUNING.short_search_seconds
