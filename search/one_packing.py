"""Looking for any one packing, on each board that the puzzle may have."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from packsat.encoders.cover.layout import Layout
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.errors import InternalError
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing
from packsat.models.tuning import TUNING
from packsat.search import large_boxes
from packsat.search.context import Search
from packsat.search.large_boxes import BoxBoard, may_use_intervals
from packsat.search.many_pieces import BeamBoard
from packsat.search.options import Solver
from packsat.search.plan import BoardPlan, plans_of
from packsat.search.results import Result
from packsat.search.schedule import SCHEDULE, Finder, allowed_finders
from packsat.solvers.registry import BACKENDS


def find_packing(search: Search, schedule: Sequence[Finder] = SCHEDULE) -> Result:
    """Returns a verified packing, or the proof that there is none. At the time limit it raises an error."""
    if (result := OnePacking(search).try_each(schedule)) is None:
        raise InternalError("every finder gave up")
    return result


class OnePacking:
    """What the finders share. A board is struck off as soon as one of them proves that it has no packing."""

    def __init__(self, search: Search) -> None:
        self._search, self._backend = (
            search.but(search.question.for_any_packing),
            search.solver("find").backend,
        )
        as_boxes = may_use_intervals(search)
        self._boards = list(search.boards())
        self._layouts: dict[Board, Layout] = {}
        self._beams = {board: BeamBoard(search, board) for board in self._boards}
        self._refusal: TooLargeError | None = None  # of a model; it stands if the beam search gives up too
        self._boxes = {
            board: BoxBoard(search, board) for board in search.budget.each(self._boards) if as_boxes
        }
        # A small puzzle of boxes goes to the solver too, so that the seed decides which packing is shown.
        self._is_large = any(large_boxes.is_large(each.problem) for each in self._boxes.values())
        self._by_intervals = search.options.encoding == "intervals" or any(
            large_boxes.suits_intervals(each.problem) for each in self._boxes.values()
        )

    def try_each(self, finders: Sequence[Finder]) -> Result | None:
        """Returns the first answer that one of the finders gives, or None if they all give up."""
        search, by = self._search, self._backend.name
        for finder in allowed_finders(finders, search.options):
            for board in list(self._boards):  # any board may be by far the easiest, so each finder visits all
                with suppress(GaveUpError):
                    packing, by = self._try(finder, board)
                    if packing is not None:
                        return search.result("found", by, search.question.verified(packing, by))
                    self._boards.remove(board)
                    self._layouts.pop(board, None)
            if not self._boards:
                break
        if self._refusal is not None:
            raise self._refusal
        return None if self._boards else search.result("none", by)

    def _try(self, finder: Finder, board: Board) -> tuple[Packing | None, str]:
        """Returns a packing or a proved None, and who says so. Raises GaveUpError if it cannot tell."""
        boxes = self._boxes.get(board)
        if finder.method == "greedy" and boxes is not None and self._is_large:
            return boxes.by_greedy(), "greedy"
        if finder.method == "gluing" and self._is_large and board == self._boards[0]:  # it tries all at once
            return large_boxes.by_gluing(self._search, self._boards), "gluing"
        if finder.method == "skyline" and boxes is not None:
            return boxes.by_skyline(finder.work), "skyline"
        if finder.method == "beam":
            return self._beams[board].find(finder), "beam"
        if finder.method == "intervals" and boxes is not None and self._by_intervals:
            has_rivals = len(self._boards) > 1 or boxes.problem.is_exact
            return boxes.by_intervals(finder.work if has_rivals else inf), self._backend.name
        if finder.method in ("attempts", "exhaustive") and self._suits_placements(finder, board):
            return self._by_placements(finder, board)
        raise GaveUpError

    def _suits_placements(self, finder: Finder, board: Board) -> bool:
        # CP-SAT does better on intervals, if they suit. A back end without them may still do best.
        if not self._by_intervals:
            return True
        is_rival = finder.backend is not None and not BACKENDS[finder.backend].optimises
        return is_rival and large_boxes.is_small_tiling(self._boxes[board].problem)

    def _by_placements(self, finder: Finder, board: Board) -> tuple[Packing | None, str]:
        """Returns what `_try` does, from a search of the cover model."""
        backend, settings = self._search.but(backend=finder.backend or self._backend.name).solver("find")
        layout = self._layout(board)
        if finder.backend and not backend.suits(layout.model):
            raise GaveUpError
        solver = Solver(backend, replace(settings, brief=finder.brief))
        plan = BoardPlan(self._search, layout, "find" if finder.method == "attempts" else "list", solver)
        if finder.method == "exhaustive" and finder.brief and plan.seconds > TUNING.short_search_seconds:
            raise GaveUpError
        if finder.method == "exhaustive" and finder.backend and layout.model.rules:
            (plan,) = plans_of(self._search, "list", [layout])  # a tight rule needs another back end
        placements = plan.first()
        return None if placements is None else plan.decoder.packing(placements), plan.backend.name

    def _layout(self, board: Board) -> Layout:
        if board not in self._layouts:
            try:
                self._layouts[board] = self._search.layout(board)
            except TooLargeError as refusal:
                if self._beams[board].suits:
                    self._refusal = refusal
                elif not self._by_intervals:
                    raise
                raise GaveUpError from None
        return self._layouts[board]
