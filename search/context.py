"""A search: a question, the options by which to answer it, and the budget for that."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.layout import Layout, lay_out
from packsat.encoders.cover.sums import free_volume
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.packing import Packing
from packsat.models.progress import ProgressCallback
from packsat.models.puzzle import Puzzle
from packsat.search.options import Options, Solver, choose_backend
from packsat.search.question import Question
from packsat.search.reasons.precheck import quick_reason
from packsat.search.results import Result, Status
from packsat.solvers.backend import Task


@dataclass(frozen=True)
class Search:
    question: Question
    options: Options
    budget: Budget
    progress: ProgressCallback | None = None  # told how the search for one packing is getting on

    def but(self, question: Question | None = None, budget: Budget | None = None, **options: Any) -> "Search":
        """Returns a search with another question, budget or options, and all else the same."""
        changed = replace(self.options, **options)
        return Search(question or self.question, changed, budget or self.budget, self.progress)

    @property
    def puzzle(self) -> Puzzle:
        """The puzzle that is searched: the one that the start position leaves."""
        return self.question.rest

    def solver(self, task: Task) -> Solver:
        """Returns the back end for the task. Raises InputError if the options cannot work together."""
        backend, settings = choose_backend(self.options, task)
        return Solver(backend, replace(settings, may_be_cancelled=self.budget.cancel is not None))

    def boards(self) -> Iterator[Board]:
        """Yields the puzzle's board or its possible sheets, less those that plainly have no packing."""
        for board in self.budget.each(boards_for(self.puzzle, self.budget)):
            if not (self.options.precheck and quick_reason(self.puzzle, board, self.budget)):
                yield board

    def layout(self, board: Board) -> Layout:
        """Returns the cover model of the puzzle on this board, and records its size."""
        layout = lay_out(self.puzzle, board, self.budget)
        if self.puzzle.rules:
            from packsat.encoders.rules.stating import with_rules

            layout = with_rules(layout, self.question.puzzle, self.question.given, self.budget)
        self.budget.record({"cells": layout.model.cell_count, "placements": layout.model.placement_count})
        if saved := free_volume(self.puzzle, board) - layout.model.cell_count:
            self.budget.record({"cells saved by compression": saved})
        return layout

    def result(self, status: Status, by: str, packing: Packing | None = None, reason: str = "") -> Result:
        """Returns an answer `by` this back end or heuristic, with the time and the statistics so far."""
        return Result(status, packing, by, self.budget.seconds_used, reason, dict(self.budget.stats))
