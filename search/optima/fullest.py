"""The best partial packing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import gcd

from packsat.decoders.answers import Decoder, packing_of
from packsat.encoders.boxes.problem import (
    BoxProblem,
    Spot,
    box_problem,
    fits_within,
    only_boxes,
    usable_volume,
)
from packsat.encoders.cover.sums import (
    Use,
    declared_uses,
    free_volume,
    least_volume,
    most_copies,
    most_volume,
)
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, require_choice
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.rules import require_no_rules
from packsat.search.context import Search
from packsat.search.large_boxes import may_use_intervals, suits_intervals
from packsat.search.one_packing import OnePacking
from packsat.search.optima.descent import Descent
from packsat.search.question import Question
from packsat.search.results import Optimum
from packsat.search.schedule import QUICK_LOOK
from packsat.solvers.cpsat.tactics import AS_EXACT_COVER, WITH_BOUNDS, WITHOUT_RELAXATION, to_find_intervals
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import ORDERS, first_fit, greedy_fills, smallest_first
from packsat.solvers.registry import BACKENDS

OBJECTIVES = ("cells", "pieces")


def fullest(search: Search, objective: str) -> Optimum:
    """Returns the partial packing with most cells or pieces, or the best that the budget allows."""
    require_choice("objective", objective, OBJECTIVES)
    require_no_rules(search.puzzle.rules, "`maximize`")
    board = search.puzzle.board
    if board is None:
        raise InputError("the best partial packing needs a board: give `box`, or use `fit()`")
    if not only_boxes(search.puzzle, board):
        limits.require_within(board.shape.volume, limits.CELLS, "cells on the board")
    if not (chosen := search.solver("find").backend).optimises:
        able = " or ".join(name for name, backend in BACKENDS.items() if backend.optimises)
        raise InputError(f"maximising needs the {able} back end, not {chosen.name}")
    return _Fullest(search, board, objective).optimum()


class _Fullest:
    """Searches a looser puzzle, in which any piece may be left out and any cell may stay empty.

    A packing's cost is how far it falls short of what the volumes allow, in steps of the objective.
    """

    def __init__(self, asked: Search, board: Board, objective: str) -> None:
        self._asked, self._asked_board, self._objective = asked, board, objective
        puzzle = asked.puzzle
        self._board = replace(board, gaps=True, optional=frozenset())
        pieces = tuple(piece if piece.at else replace(piece, least=0) for piece in puzzle.pieces)
        self._puzzle = replace(puzzle, pieces=pieces, board=self._board)
        self._search = asked.but(Question(self._puzzle))
        is_boxes = only_boxes(self._puzzle, self._board)
        self._boxes = box_problem(self._puzzle, self._board) if is_boxes else None
        room = free_volume(puzzle, board) if self._boxes is None else usable_volume(self._boxes)
        uses = self._uses()
        values = [use.volume if objective == "cells" else 1 for use in uses]
        weights = [value if use.most else 0 for value, use in zip(values, uses, strict=True)]
        self._step = gcd(*weights) or 1
        self._weights = [weight // self._step for weight in weights]
        most_to_add = most_volume(uses, room) if objective == "cells" else most_copies(uses, room)
        self._most_steps = most_to_add // self._step
        least_filled = most_to_add if objective == "cells" else least_volume(uses, most_to_add)
        self._most_gaps = free_volume(puzzle, board) - least_filled  # in a packing that meets the bound
        start = Packing(puzzle, board, tuple(PlacedPiece(*placed) for placed in puzzle.placed))
        self._ideal = self._value(start) + self._most_steps * self._step
        self._descent = Descent(self._search, self._cost, start)

    def optimum(self) -> Optimum:
        descent = self._descent
        with descent.until_a_limit():
            self._try_guesses()
            if descent.is_open:
                self._search_on()
        best = Packing(self._asked.puzzle, self._asked_board, descent.best.pieces)
        bound = self._ideal - descent.floor * self._step
        return descent.optimum(best, self._objective, self._value(best), bound)

    def _try_guesses(self) -> None:
        """Offers greedy packings of boxes, and then a solid block of them all, which would be perfect."""
        if (boxes := self._boxes) is None:
            return
        budget, orders = (
            self._search.budget,
            (smallest_first, *ORDERS) if self._objective == "pieces" else ORDERS,
        )
        self._descent.offer_guesses(
            map(partial(self._packing, boxes), greedy_fills(boxes, budget, orders)), "greedy"
        )
        everything = replace(boxes, stocks=tuple(replace(stock, least=stock.most) for stock in boxes.stocks))
        if everything.needed_volume <= everything.room:
            self._descent.offer_guesses(
                map(partial(self._packing, everything), glued(everything, budget)), "gluing"
            )

    def _search_on(self) -> None:
        search, problem = self._search, self._boxes
        is_asked_for = search.options.encoding == "intervals"
        if may_use_intervals(search) and problem is not None and (is_asked_for or suits_intervals(problem)):
            self._by_intervals(problem)
        else:
            self._by_placements()

    def _try_the_bound(self) -> None:
        """With few gaps to allow, the search for one packing is far quicker than the way down to it."""
        question = Question(replace(self._puzzle, board=replace(self._board, gaps=self._most_gaps)))
        self._descent.take_answer(OnePacking(self._search.but(question)).try_each(QUICK_LOOK), cost=0)

    def _by_intervals(self, problem: BoxProblem) -> None:
        from packsat.encoders.boxes.intervals import LARGEST_COST, IntervalModel

        self._try_the_bound()
        if not self._descent.is_open:
            return
        search = self._search
        weight = sum(weight * stock.most for weight, stock in zip(self._weights, problem.stocks, strict=True))
        limits.require_within(weight, LARGEST_COST, "cells in all pieces together")
        model = IntervalModel(problem, search.budget, symmetry=search.options.symmetry)
        self._descent.minimise(
            model.model,
            self._most_steps - model.total(self._weights),
            lambda values: self._packing(problem, model.spots(values)),
            descending=WITHOUT_RELAXATION,
            at_floor=to_find_intervals(self._descent.settings.threads),
        )

    def _by_placements(self) -> None:
        from packsat.encoders.formulas.cpsat import PartialCover

        budget, layout = self._search.budget, self._search.layout(self._board)
        decoder = Decoder(layout)
        self._descent.offer_guesses([decoder.packing(first_fit(layout, budget))], "greedy")
        if self._descent.is_open:
            budget.check()
            self._try_the_bound()
        if self._descent.is_open:
            cover = PartialCover(layout, budget)
            self._descent.minimise(
                cover.model,
                self._most_steps - cover.total(self._weights),
                lambda values: decoder.packing(cover.placements(values)),
                descending=WITH_BOUNDS,
                at_floor=AS_EXACT_COVER,
            )

    def _uses(self) -> list[Use]:
        """Returns how often each kind can be used. One that is larger than the board cannot be."""
        size = self._board.shape.size
        return [
            use if any(fits_within(shape.size, size) for shape in kind.orientations) else replace(use, most=0)
            for kind, use in zip(self._puzzle.kinds, declared_uses(self._puzzle, self._board), strict=False)
        ]

    def _value(self, packing: Packing) -> int:
        cells = self._objective == "cells"
        return sum(piece.shape.volume for piece in packing.pieces) if cells else len(packing.pieces)

    def _cost(self, packing: Packing) -> int:
        return (self._ideal - self._value(packing)) // self._step

    def _packing(self, problem: BoxProblem, spots: Sequence[Spot]) -> Packing:
        return packing_of(self._puzzle, self._board, problem.unit, spots)
