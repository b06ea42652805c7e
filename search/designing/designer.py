"""Keeps the best design so far. The ordinary count and disassembler confirm each that the kernels offer."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from math import inf

from packsat.assembly.disassembler import Disassembler
from packsat.models.budget import Budget
from packsat.models.errors import TimeLimitError, UndecidedError, notify
from packsat.models.kind import letters
from packsat.models.lattice import Cell
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.piece import Piece
from packsat.models.progress import Progress
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Shape, shape_of
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.designing.brief import HIGHEST, Brief
from packsat.search.enumeration import Enumeration
from packsat.search.options import Options
from packsat.search.question import Question
from packsat.search.results import paragraph


@dataclass(frozen=True)
class Design:
    """The only `packing` of the best design, if any. Unless the goal is `reached`, `reason` says why."""

    packing: Packing | None
    reached: bool
    seconds: float
    reason: str = ""
    was_interrupted: bool = field(default=False, repr=False)  # by Ctrl-C

    @property
    def puzzle(self) -> Puzzle | None:
        return None if self.packing is None else self.packing.puzzle

    @property
    def level(self) -> int | None:
        """The moves up to the first removal, or None unless it is a solid design of cubes."""
        return self.packing.level[0] if self.packing and self.packing.level else None

    def __bool__(self) -> bool:
        return self.packing is not None

    def _repr_html_(self) -> str:
        doubt = "" if self.reached else f"({self.reason})"
        if self.packing is None:
            return paragraph("No design so far", doubt)
        answer = "One packing" if self.level is None else f"One packing, of level {self.level} by slides"
        return paragraph(answer, doubt) + (self.packing.puzzle._repr_svg_() or "")


@dataclass(frozen=True)
class DesignProgress(Progress):
    """`share` is of the time limit. `found` counts the designs so far, of which the last is the `best`."""

    best: Design = field(kw_only=True)


class Designer:
    def __init__(
        self,
        brief: Brief,
        options: Options,
        budget: Budget,
        progress: Callable[[DesignProgress], object] | None,
    ) -> None:
        self._brief, self._options, self._budget, self._progress = brief, options, budget, progress
        self._best: Packing | None = None
        self._found = 0
        self._update_due = 0.0

    def run(self) -> Design:
        """Returns the first design that reaches the goal, or after a limit or Ctrl-C the best so far."""
        try:
            self._search()
            design = self._design(reached=True)
        except TimeLimitError as error:
            # To go as high as the time allows is a goal that the time limit fulfils.
            is_goal = self._brief.goal == HIGHEST and self._best is not None and not self._budget.is_cancelled
            design = self._design(is_goal, "" if is_goal else str(error))
        except KeyboardInterrupt:
            self._budget.stop()
            design = replace(self._design(False, "the search was interrupted"), was_interrupted=True)
        if design.puzzle is not None:
            _mention_flaws(design.puzzle, self._brief)
        return design

    def _search(self) -> None:
        from packsat.search.designing.population import Population

        population = Population(self._brief, self._options, self._budget)
        with closing(population.candidates()) as candidates:
            for candidate in candidates:
                if candidate is not None and (packing := self._confirmed(candidate.owners)) is not None:
                    level = packing.level[0] if packing.level else 1
                    if level > population.record:
                        self._best, population.record, self._update_due = packing, level, 0
                        self._found += 1
                self._update()
                if population.record >= self._brief.goal:
                    return

    def _confirmed(self, owners: Sequence[int]) -> Packing | None:
        """Returns the cut as a packing with its moves, or None unless it is unique and comes apart."""
        packing = packing_of(self._brief, owners)
        question = Question(packing.puzzle)
        packing = question.verified(packing, "the designer")
        count = Enumeration(Search(question, Options(threads=self._options.threads), self._budget)).count()
        if not count.complete:
            self._budget.check()
        if not count.complete or count.count != 1:
            return None
        try:
            return Disassembler().with_moves(packing, self._budget) if self._brief.needs_slides else packing
        except UndecidedError:
            return None

    def _design(self, reached: bool, reason: str = "") -> Design:
        return Design(self._best, reached, self._budget.seconds_used, reason)

    def _update(self) -> None:
        used, left = self._budget.seconds_used, max(self._budget.seconds_left, 0)
        if self._progress is not None and used >= self._update_due:
            self._update_due = used + TUNING.seconds_between_updates
            best = self._design(False, "the search goes on")
            self._progress(
                DesignProgress(
                    used / (used + left), self._found, used, None if left == inf else left, best=best
                )
            )


def packing_of(brief: Brief, owners: Sequence[int]) -> Packing:
    """Returns the cut as a packing of a new puzzle, whose list of pieces does not tell where they go."""
    board, cells = brief.board, list[list[Cell]]([] for _ in range(brief.parts + 1))
    for cell, owner in zip(board.cells, owners, strict=True):
        cells[owner].append(cell)
    placed = [shape_of(each, lattice=board.shape.lattice) for each in cells[: brief.parts]]
    pairs = [(_laid_down(shape, board.flat), shape) for shape in placed]
    pairs.sort(key=lambda pair: (pair[0].volume, pair[0].cells))
    named = list(zip(letters(), pairs, strict=False))
    board = replace(board, gaps=brief.holes or None)
    puzzle = Puzzle(tuple(Piece(shape, name) for name, (shape, _) in named), board)
    return Packing(puzzle, board, tuple(PlacedPiece(name, shape) for name, (_, shape) in named))


def _laid_down(shape: Shape, flat: bool) -> Shape:
    """Returns the piece as low as it can lie, in a way that depends only on its shape."""
    return min(Piece(shape).orientations(flat), key=lambda each: (each.size[::-1], each.cells))


def _mention_flaws(puzzle: Puzzle, brief: Brief) -> None:
    if len(puzzle.kinds) < len(puzzle.pieces):
        notify("Some pieces are alike, since no design of different ones was found.")
    if brief.sizes is None and puzzle.pieces[0].shape.volume == 1:
        notify("A piece has only one cell, since no design of larger ones was found.")
    if not (puzzle.flat or brief.needs_slides):
        notify(f"Whether the design comes apart is not tested for {puzzle.lattice.noun}.")
