"""One packing of more pieces than backtracking can place: where the beam search suits, and for how long."""

from functools import cached_property
from typing import TYPE_CHECKING

from packsat.assembly.straight import ways_through
from packsat.decoders.answers import packing_of_shapes
from packsat.encoders.boxes.problem import only_boxes
from packsat.encoders.cover.cells import translation_count
from packsat.encoders.cover.sums import Use, declared_uses, free_volume, most_copies, tightened
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.progress import Progress
from packsat.models.tuning import TUNING
from packsat.models.words import counted
from packsat.search.context import Search
from packsat.search.schedule import Finder

if TYPE_CHECKING:
    from packsat.solvers.beam.learning import Beam

_LARGEST_PIECE = 100  # cells
# A turn lasts about as long as the cover model's searches would need to get going. In the beam's units:
_WORK_PER_PLACEMENT = 1000
# With many different pieces those searches rarely succeed, and each of their nodes reads a table this large.
_WORK_PER_PLACEMENT_AND_CELL = 10


class BeamBoard:
    """The beam search on one board."""

    def __init__(self, search: Search, board: Board) -> None:
        self._search, self._puzzle, self._board = search, search.puzzle, board
        self._room = free_volume(self._puzzle, board)

    @cached_property
    def suits(self) -> bool:
        """Whether the beam search may be used. It knows no rules, and boxes have finders of their own."""
        if self._puzzle.rules:
            return False
        if not self._search.options.leaves_the_choice_to_us or only_boxes(self._puzzle, self._board):
            return False
        kinds = self._puzzle.kinds
        is_small = self._board.shape.volume <= limits.CELLS and all(
            it.volume <= _LARGEST_PIECE for it in kinds
        )
        return is_small and all(it.orientations for it in kinds if it.least) and self._placements > 0

    @property
    def has_large_model(self) -> bool:
        return self._placements >= TUNING.placements_for_beam_first

    def find(self, finder: Finder) -> Packing:
        """Returns a packing, or raises GaveUpError. It never says that there is none."""
        if not (self.suits and self._has_its_turn(finder)):
            raise GaveUpError
        per_placement = _WORK_PER_PLACEMENT_AND_CELL * self._room if self._is_varied else _WORK_PER_PLACEMENT
        work, search = finder.work * per_placement * self._placements, self._search
        laid = self._beam.find(work, finder.brief, search.options.thread_count, self._report)
        return packing_of_shapes(self._puzzle, self._board, laid)

    def _has_its_turn(self, finder: Finder) -> bool:
        """Returns False where the cover model is likely to answer sooner, and without a compile."""
        return self.has_large_model or (
            self._is_varied if finder.brief else self._copies >= TUNING.fewest_beam_copies
        )

    @cached_property
    def _uses(self) -> list[Use]:
        """The bounds of the kinds and then of the gaps, or nothing if the volumes cannot add up."""
        return tightened(declared_uses(self._puzzle, self._board), self._room) or []

    @cached_property
    def _copies(self) -> int:
        return most_copies(self._uses[:-1], self._room)

    @cached_property
    def _is_varied(self) -> bool:
        kinds = sum(use.most > 0 for use in self._uses[:-1])
        return min(kinds, self._copies) >= TUNING.kinds_for_beam_first

    @cached_property
    def _placements(self) -> int:
        """An upper bound on the placements of the cover model."""
        return sum(
            min(translation_count(shape.size, self._board.shape.size), self._room)
            for kind, use in zip(self._puzzle.kinds, self._uses, strict=False)
            if use.most
            for shape in kind.orientations
        )

    @cached_property
    def _beam(self) -> "Beam":
        from packsat.solvers.beam.learning import Beam

        puzzle, board = self._puzzle, self._board
        return Beam(
            puzzle, board, self._uses, self._search.options.seed, self._ways_out(), self._search.budget
        )

    def _ways_out(self) -> list[Cell]:
        """Returns the directions in which the pieces should slide out straight, or none if that is no aim."""
        side = self._search.question.side or self._board.opening
        if not self._puzzle.lattice.is_cubic or self._board.shape.size[2] == 1 or isinstance(side, frozenset):
            return []
        return [way.outward for way in ways_through(side)]

    def _report(self) -> None:
        if self._search.progress is not None and (beam := self._beam).passes:
            text = (
                f"no packing yet: {counted(beam.least_free, 'cell')} short at best, up to pass {beam.passes}"
            )
            share, seconds = 1 - beam.least_free / beam.room, self._search.budget.seconds_used
            self._search.progress(Progress(share, 0, seconds, None, text))
