"""What all parts of one call share: the puzzle, the options, the back end and the budget."""

from collections.abc import Iterable, Iterator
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
from packsat.models.packing import Packing, PlacedPiece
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
        # Any packing will do for a search that finds or proves, so it may use every symmetry.
        self.minds_labels = task in ("count", "list") and options.up_to != "none"
        self.side: str | None = None  # a list turns each packing so that it goes in from there, if it can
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

    def within(self, seconds: float) -> "Search":
        """Returns the same search on a part of the budget."""
        other = copy(self)
        other.budget = self.budget.part(seconds)
        return other

    @property
    def given(self) -> tuple[PlacedPiece, ...]:
        """The pieces of the start position, less those that the puzzle places."""
        return () if self.completion is None else self.completion.given

    def position(self, pieces: Iterable[PlacedPiece]) -> Packing:
        """Returns these pieces as another position on the board of the start position."""
        return replace(self.position_with(), pieces=tuple(pieces), given=())

    def position_with(self, *added: PlacedPiece) -> Packing:
        """Returns the start position as a verified partial packing, with these pieces last."""
        rest = self.puzzle
        assert rest.board is not None
        lying = (PlacedPiece(*each) for each in rest.placed)
        return self.verified(Packing(rest, rest.board, (*lying, *added)), partial=True)

    def continued_as(self, packing: Packing) -> Packing:
        """Returns a packing that has the start position's pieces as a completion of that position."""
        lying, added = {shape for _, shape in self.puzzle.placed}, list[PlacedPiece]()
        for kind in self.puzzle.kinds:  # copies are named anew, since the position may have used any name
            names = {piece.name for piece in kind.pieces}
            shapes = [each.shape for each in packing.pieces if each.name in names and each.shape not in lying]
            added += map(PlacedPiece, kind.names(len(shapes)), shapes)
        return self.position_with(*added)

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
            return PieceKeys(
                layout, [*(name for name, _ in self.asked.placed), *(each.name for each in self.given)]
            )
        if self.tally_by == "level":
            return LevelKeys(Sieve(layout, self.asked, self.completion))
        return GapKeys(layout) if self.tally_by == "gaps" else None

    def boards(self) -> Iterator[Board]:
        """The puzzle's board or its possible sheets, less those that plainly have no packing."""
        for board in self.budget.each(boards_for(self.puzzle, self.budget)):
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
