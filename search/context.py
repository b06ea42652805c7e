"""What all parts of one call share: the puzzle, the options, the back end and the budget."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Unpack

from packsat.assembly.bodies import always_comes_apart, require_slides
from packsat.assembly.disassembler import Disassembler
from packsat.encoders.boxes.sheets import boards_for
from packsat.encoders.cover.layout import Layout, lay_out
from packsat.encoders.cover.sums import free_volume
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.errors import InternalError
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.verifier import Verifier
from packsat.search.completion import Completion
from packsat.search.options import Options, OptionValues, choose_backend
from packsat.search.reasons.precheck import quick_reason
from packsat.search.results import Result, Status
from packsat.search.running.filing import Keys
from packsat.search.running.sieve import Sieve
from packsat.search.tallies.keys import GapKeys, LevelKeys, PieceKeys
from packsat.solvers.backend import Task


class Search:
    """Raises InputError on creation if the options cannot work together, and starts the clock.

    With a partial packing to `start` from, `puzzle` is the smaller puzzle that remains of the one `asked`.
    With `buildable`, it lists and counts only the packings that can be built, and gives them their moves.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        options: Options,
        task: Task,
        start: Packing | None = None,
        buildable: bool = False,
        tally_by: str | None = None,
    ) -> None:
        if buildable:
            require_slides(puzzle, "--by level" if tally_by == "level" else "--buildable")
        self.budget = Budget(options.time_limit)
        self.options = options
        self.backend, self.settings = choose_backend(options, task)
        self.answered_by = self.backend.name  # under `auto`, a heuristic or another back end may take over
        self.completion = None if start is None else Completion(puzzle, start)
        self.puzzle = puzzle if self.completion is None else self.completion.rest
        self.asked = puzzle
        self.buildable, self.tally_by = buildable, tally_by
        self._disassembler = Disassembler()
        self._verifier: Verifier | None = None  # made for the first packing, since a count needs none

    def for_puzzle(self, puzzle: Puzzle, budget: Budget | None = None) -> "Search":
        """A search in the service of this one: for another puzzle, on the same budget unless one is given."""
        other = copy(self)
        other.puzzle = other.asked = puzzle
        other.budget, other.completion, other._verifier = budget or self.budget, None, None
        other.answered_by = self.backend.name
        return other

    def starting_from(self, start: Packing) -> "Search":
        """The same puzzle on the same budget, from another position."""
        other = copy(self)
        other.completion = Completion(self.asked, start)
        other.puzzle = other.completion.rest
        return other

    def with_options(self, task: Task, **changes: Unpack[OptionValues]) -> "Search":
        """The same puzzle on the same budget, searched in another way."""
        other = copy(self)
        other.options = replace(self.options, **changes)
        other.backend, other.settings = choose_backend(other.options, task)
        other.answered_by = other.backend.name
        return other

    def sieve(self, layout: Layout) -> Sieve | None:
        """None if every packing is wanted."""
        is_needed = self.buildable and not always_comes_apart(self.puzzle)
        return Sieve(layout, self.asked, self.completion) if is_needed else None

    def keys(self, layout: Layout) -> Keys | None:
        """What the count is split by, if it is a tally."""
        if self.tally_by == "pieces":
            given = () if self.completion is None else self.completion.given
            return PieceKeys(
                layout, [*(name for name, _ in self.asked.placed), *(each.name for each in given)]
            )
        if self.tally_by == "level":
            return LevelKeys(Sieve(layout, self.asked, self.completion))
        return GapKeys(layout) if self.tally_by == "gaps" else None

    def boards(self) -> Iterator[Board]:
        """The puzzle's board or its possible sheets, less those that plainly have no packing."""
        for board in self.budget.each(boards_for(self.puzzle)):
            if not (self.options.precheck and quick_reason(self.puzzle, board, self.budget)):
                yield board

    def layout(self, board: Board) -> Layout:
        layout = lay_out(self.puzzle, board, self.budget)
        self.budget.record({"cells": layout.model.cell_count, "placements": layout.model.placement_count})
        if saved := free_volume(self.puzzle, board) - layout.model.cell_count:
            self.budget.record({"cells saved by compression": saved})
        return layout

    def verified(self, packing: Packing, partial: bool = False) -> Packing:
        """Each packing that a search makes passes through here, and gets back the pieces of `start`."""
        if self.completion is not None:
            packing = self.completion.restored(packing)
        self._verifier = self._verifier or Verifier(self.asked)
        if fault := self._verifier.first_fault(packing, partial):
            raise InternalError(f"{self.answered_by} gave a wrong packing: {fault}")
        if not self.buildable:
            return packing
        if (built := self.with_moves(packing)) is None:
            raise InternalError("a packing was taken for buildable, but it does not come apart")
        return built

    def with_moves(self, packing: Packing) -> Packing | None:
        """None if it cannot be built. Raises UndecidedError if it has too many states to tell."""
        return self._disassembler.with_moves(packing, self.budget)

    def result(self, status: Status, packing: Packing | None = None, reason: str = "") -> Result:
        budget = self.budget
        return Result(status, packing, self.answered_by, budget.seconds_used, reason, dict(budget.stats))
