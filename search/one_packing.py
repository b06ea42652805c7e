"""Looking for any one packing, on each board that the puzzle may have."""

from contextlib import closing, suppress
from dataclasses import replace

from packsat.decoders.answers import Decoder
from packsat.encoders.boxes.problem import box_problem
from packsat.encoders.cover.layout import Layout
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.errors import InternalError
from packsat.models.packing import Packing
from packsat.models.tuning import TUNING
from packsat.search import large_boxes
from packsat.search.context import Search
from packsat.search.plan import Plan
from packsat.search.running.executor import Executor
from packsat.search.running.job import JobCube
from packsat.search.running.ledger import Ledger
from packsat.search.schedule import Finder, follow_schedule, may_use_intervals


def find_packing(search: Search) -> Packing | None:
    """A verified packing, or None if there is none. It raises TimeLimitError at the time limit."""
    goal = _OnePacking(search)
    follow_schedule(goal)
    if goal.is_open:
        raise InternalError("every finder gave up")
    return None if goal.packing is None else search.verified(goal.packing)


class _OnePacking:
    """A board is struck off as soon as a finder proves that it has no packing."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.packing: Packing | None = None
        as_boxes = may_use_intervals(search)
        self._boards = list(search.boards())
        self._layouts: dict[Board, Layout] = {}
        self._boxes = {board: box_problem(search.puzzle, board) for board in self._boards if as_boxes}
        # A small puzzle of boxes goes to the solver too, so that the seed decides which packing is shown.
        is_large = any(map(large_boxes.is_large, self._boxes.values()))
        self._may_guess = is_large and search.options.leaves_the_choice_to_us

    @property
    def is_open(self) -> bool:
        return self.packing is None and bool(self._boards)

    def try_gluing(self) -> None:
        if self._may_guess:
            self._take(large_boxes.by_gluing(self.search, self._boards), "gluing")

    def try_greedy(self) -> None:
        if self._may_guess:
            self._take(large_boxes.by_greedy(self.search, self._boxes), "greedy")

    def try_intervals(self) -> None:
        is_asked_for = self.search.options.encoding == "intervals"
        if is_asked_for or any(map(large_boxes.suits_intervals, self._boxes.values())):
            self.search.answered_by = self.search.backend.name
            self.packing = large_boxes.by_intervals(self.search, self._boxes)
            self._boards.clear()

    def try_placements(self, finder: Finder) -> None:
        # Any packing will do, so all symmetries are broken, whatever the user's convention.
        backend = finder.backend or self.search.options.backend
        search = self.search.with_options("find", backend=backend, up_to="mirror")
        search.settings = replace(search.settings, brief=finder.brief)
        for board in list(self._boards):
            if board not in self._layouts:
                self._layouts[board] = search.layout(board)
            with suppress(GaveUpError):
                self.packing = self._search_board(search, finder, self._layouts[board])
                if self.packing is not None:
                    return
                self._boards.remove(board)
                del self._layouts[board]

    def _search_board(self, search: Search, finder: Finder, layout: Layout) -> Packing | None:
        if finder.backend and not search.backend.suits(layout.model):
            raise GaveUpError
        plan = Plan(search, layout, "find" if finder.method == "attempts" else "list")
        if finder.method == "exhaustive" and finder.brief and not _looks_short(plan):
            raise GaveUpError
        self.search.answered_by = search.backend.name
        ledger = Ledger([JobCube(0, cube) for cube in plan.cubes()])
        with closing(
            Executor(search.budget, search.options.thread_count).rows([plan.job], ledger)
        ) as batches:
            for _, rows in batches:
                return Decoder(layout).packing(rows[0].tolist())
        return None

    def _take(self, packing: Packing | None, finder: str) -> None:
        if packing is not None:
            self.packing, self.search.answered_by = packing, finder


def _looks_short(plan: Plan) -> bool:
    return plan.forecast is not None and plan.forecast.seconds <= TUNING.short_search_seconds
