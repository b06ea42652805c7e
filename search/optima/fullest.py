"""The best partial packing."""

from dataclasses import replace
from itertools import chain
from math import gcd
from typing import Unpack

from packsat.decoders.answers import Decoder, packing_of
from packsat.encoders.boxes.problem import BoxProblem, box_problem, fits_within, only_boxes, usable_volume
from packsat.encoders.cover.layout import lay_out
from packsat.encoders.cover.volumes import Use, declared_uses, free_volume, most_copies, most_volume
from packsat.formats.loading import Source
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, require_choice
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.puzzles import load
from packsat.search.context import Effort
from packsat.search.finding import may_use_intervals, suits_intervals
from packsat.search.optima.descent import Descent
from packsat.search.options import Options, OptionValues
from packsat.search.results import Optimum
from packsat.solvers.cpsat.tactics import WITHOUT_RELAXATION, finding_parameters
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import ORDERS, first_fit, greedy_fills, smallest_first

OBJECTIVES = ("cells", "pieces")

_WITH_BOUNDS = {"linearization_level": 2}
_AS_EXACT_COVER = {"cp_model_probing_level": 0, "linearization_level": 0}


def maximize(puzzle: Source, objective: str = "cells", **options: Unpack[OptionValues]) -> Optimum:
    """The partial packing that covers most "cells" or has most "pieces".

    Any piece may be left out, and any cell may stay empty. All other rules hold.

    >>> best = maximize("mutilated-chessboard", "pieces")
    >>> best.value, best.proved
    (30, True)
    """
    require_choice("objective", objective, OBJECTIVES)
    loaded = load(puzzle)
    if loaded.board is None:
        raise InputError("the best partial packing needs a board: give --box, or use 'packsat fit'")
    if not only_boxes(loaded, loaded.board):
        limits.require_within(loaded.board.shape.volume, limits.CELLS, "cells on the board")
    effort = Effort(Options(**options))
    effort.require_cpsat("maximising")
    return _Maximiser(loaded, loaded.board, objective, effort).optimum()


class _Maximiser:
    """A packing's cost is how far it falls short of what the volumes allow, in steps of the objective."""

    def __init__(self, puzzle: Puzzle, board: Board, objective: str, effort: Effort) -> None:
        self._asked, self._asked_board, self._objective, self._effort = puzzle, board, objective, effort
        self._board = replace(board, gaps=True, optional=frozenset())
        pieces = tuple(piece if piece.at else replace(piece, least=0) for piece in puzzle.pieces)
        self._puzzle = replace(puzzle, pieces=pieces, board=self._board)
        self._boxes = (
            box_problem(self._puzzle, self._board) if only_boxes(self._puzzle, self._board) else None
        )
        uses, room = self._uses(), free_volume(puzzle, board)
        room = room if self._boxes is None else usable_volume(self._boxes)
        weights = [(use.volume if objective == "cells" else 1) if use.most else 0 for use in uses]
        self._step = gcd(*weights) or 1
        self._weights = [weight // self._step for weight in weights]
        self._most_steps = (most_volume if objective == "cells" else most_copies)(uses, room) // self._step
        start = Packing(puzzle, board, tuple(PlacedPiece(*placed) for placed in puzzle.placed))
        self._ideal = self._value(start) + self._most_steps * self._step
        self._descent = Descent(effort, lambda each: (self._ideal - self._value(each)) // self._step, start)

    def optimum(self) -> Optimum:
        descent, effort = self._descent, self._effort
        intervals = may_use_intervals(self._puzzle, effort)
        with descent.until_a_limit():
            if self._boxes is not None:
                self._guess(self._boxes)
            if descent.is_open:
                if self._boxes and intervals and (effort.options.encoding or suits_intervals(self._boxes)):
                    self._by_intervals(self._boxes)
                else:
                    self._by_placements()
        best = effort.verified(Packing(self._asked, self._asked_board, descent.best.pieces), partial=True)
        return descent.optimum(
            best, self._objective, self._value(best), self._ideal - descent.floor * self._step
        )

    def _uses(self) -> list[Use]:
        """A kind that is larger than the board has none."""
        size = self._board.shape.size
        return [
            use if any(fits_within(shape.size, size) for shape in kind.orientations) else replace(use, most=0)
            for kind, use in zip(self._puzzle.kinds, declared_uses(self._puzzle, self._board), strict=False)
        ]

    def _value(self, packing: Packing) -> int:
        cells = self._objective == "cells"
        return sum(piece.shape.volume for piece in packing.pieces) if cells else len(packing.pieces)

    def _guess(self, problem: BoxProblem) -> None:
        pause = self._effort.mind_the_time
        orders = (smallest_first, *ORDERS) if self._objective == "pieces" else ORDERS
        everything = replace(problem, stocks=tuple(replace(each, least=each.most) for each in problem.stocks))
        blocks = glued(everything, pause) if everything.needed_volume <= problem.room else iter(())
        for name, spots in chain(
            (("greedy", spots) for spots in greedy_fills(problem, pause, orders)),
            (("gluing", spots) for spots in blocks),
        ):
            self._descent.offer(packing_of(self._puzzle, self._board, problem.unit, spots), name)
            if not self._descent.cost:
                return

    def _by_intervals(self, problem: BoxProblem) -> None:
        from packsat.encoders.boxes.intervals import LARGEST_COST, IntervalModel

        effort = self._effort
        weight = sum(weight * stock.most for weight, stock in zip(self._weights, problem.stocks, strict=True))
        limits.require_within(weight, LARGEST_COST, "cells in all pieces together")
        model = IntervalModel(problem, effort.mind_the_time, symmetry=effort.options.symmetry)
        self._descent.minimise(
            model.model,
            self._most_steps - model.total(self._weights),
            lambda values: packing_of(self._puzzle, self._board, problem.unit, model.spots(values)),
            descending=WITHOUT_RELAXATION,
            at_floor=finding_parameters(effort.options.thread_count),
        )

    def _by_placements(self) -> None:
        from packsat.encoders.formulas.partial_cover import PartialCover

        effort, layout = self._effort, lay_out(self._puzzle, self._board)
        effort.stats.update(cells=layout.model.cell_count, placements=layout.model.placement_count)
        decoder = Decoder(layout)
        self._descent.offer(decoder.packing(first_fit(layout, effort.mind_the_time)), "greedy")
        if self._descent.is_open:
            cover = PartialCover(layout, effort.mind_the_time)
            self._descent.minimise(
                cover.model,
                self._most_steps - cover.total(self._weights),
                lambda values: decoder.packing(cover.placements(values)),
                descending=_WITH_BOUNDS,
                at_floor=_AS_EXACT_COVER,
            )
