"""The shortest strip of a given width that holds flat pieces."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from math import inf

from packsat.decoders.answers import in_cells, packing_of
from packsat.encoders.boxes.problem import BoxProblem, Spot, box_problem, divided_up, extent, only_boxes
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.kind import Kind
from packsat.models.packing import Packing
from packsat.models.shape import Box
from packsat.search.context import Search
from packsat.search.large_boxes import may_use_intervals
from packsat.search.one_packing import OnePacking, find_packing
from packsat.search.optima.descent import Descent
from packsat.search.optima.smallest_box import needed_pieces
from packsat.search.question import Question
from packsat.search.results import Optimum
from packsat.search.schedule import SCHEDULE, allowed_finders
from packsat.solvers.cpsat.tactics import WITHOUT_RELAXATION, to_find_intervals
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import ORDERS, greedy_fill, on_shelves

_SHARE_FOR_LONGER_STRIPS = 0.5  # of a time limit


def shortest_strip(search: Search, width: int) -> Optimum:
    """Returns the best packing of a puzzle from `with_token_board`. The width lies along x."""
    if not 1 <= width <= limits.SIDE:
        raise InputError(f"the width must be from 1 to {limits.SIDE:,}, not {width}")
    if not search.puzzle.flat:
        raise InputError("a width is for a flat strip, so it goes with neither solid pieces nor `solid`")
    return _ShortestStrip(search, width).optimum()


class _ShortestStrip:
    """A packing's cost is its length beyond a plain bound, in steps of the smallest length that matters."""

    def __init__(self, asked: Search, width: int) -> None:
        self._loose, self._width = asked.puzzle, width
        self._puzzle = needed_pieces(self._loose)
        self._search = asked.but(Question(self._puzzle))
        longest = max(_length_of(kind, width) for kind in self._puzzle.kinds)
        self._roomy = self._problem(
            sum(kind.least * max(kind.pieces[0].shape.size) for kind in self._puzzle.kinds)
        )
        self._is_boxes = only_boxes(self._puzzle, None)
        across, self._step, _ = self._roomy.unit if self._is_boxes else (1, 1, 1)
        area = sum(kind.least * kind.volume for kind in self._puzzle.kinds)
        by_area = divided_up(area, width // across * across * self._step) * self._step
        self._least_length = max(by_area, longest)
        shelves = self._packing(self._roomy, on_shelves(self._roomy, self._roomy.size[0]))
        self._descent = Descent(self._search, self._cost, shelves)

    def optimum(self) -> Optimum:
        descent = self._descent
        with descent.until_a_limit():
            self._try_guesses()
            if descent.is_open:
                self._search_on()
        board = descent.best.board
        puzzle = replace(self._loose, board=board)
        packing = Packing(puzzle, board, descent.best.pieces)
        return descent.optimum(
            packing, "volume", board.shape.volume, self._width * self._length(descent.floor)
        )

    def _try_guesses(self) -> None:
        budget = self._search.budget
        fills = (greedy_fill(self._roomy, budget, order, upward=1) for order in ORDERS)
        self._descent.offer_guesses((self._packing(self._roomy, spots) for spots in fills if spots), "greedy")
        if self._descent.is_open and self._is_boxes and (problem := self._tightest).is_exact:
            self._descent.offer_guesses(
                map(partial(self._packing, problem), glued(problem, budget)), "gluing"
            )

    def _search_on(self) -> None:
        """For rectangles, the finders of a strip with no waste take turns with the way down to it."""
        descent = self._descent
        if not may_use_intervals(self._search):
            self._length_by_length()
        searches = (each for each in SCHEDULE if each.method not in ("greedy", "gluing"))
        for finder in allowed_finders(list(searches), self._search.options):
            if descent.is_open and finder.method == "intervals":
                self._by_intervals(finder.work)
            elif descent.is_open and descent.floor == 0 and self._tightest.is_exact:
                descent.take_answer(self._perfect.try_each([finder]), cost=0)

    @cached_property
    def _tightest(self) -> BoxProblem:
        return self._problem(self._least_length)

    @cached_property
    def _perfect(self) -> OnePacking:
        return OnePacking(self._search_at(0, self._search.budget))

    def _by_intervals(self, work: float) -> None:
        from packsat.encoders.boxes.intervals import IntervalModel

        search, descent = self._search, self._descent
        problem = self._problem(self._length(descent.ceiling))
        model = IntervalModel(problem, search.budget, symmetry=search.options.symmetry, shrinking=(1,))
        excess = model.model.new_int_var(0, descent.ceiling, "")
        model.model.add(model.sides[1] * problem.unit[1] == self._least_length + excess * self._step)
        descent.minimise(
            model.model,
            excess,
            lambda values: self._packing(problem, model.spots(values)),
            descending=WITHOUT_RELAXATION,
            at_floor=to_find_intervals(descent.settings.threads),
            work=work,
        )

    def _length_by_length(self) -> None:
        """From the shortest up. Under a time limit, it first gets something good to show at the end."""
        descent, budget = self._descent, self._search.budget
        if budget.seconds_left < inf:
            share = budget.part(budget.seconds_left * _SHARE_FOR_LONGER_STRIPS)
            with suppress(TimeLimitError, limits.TooLargeError):
                while descent.is_open:
                    self._settle((descent.floor + descent.ceiling) // 2, share)
        while descent.is_open:
            self._settle(descent.floor, budget)

    def _settle(self, cost: int, budget: Budget) -> None:
        self._descent.take_answer(find_packing(self._search_at(cost, budget)), cost)

    def _search_at(self, cost: int, budget: Budget) -> Search:
        """Returns the search for a packing of the strip that has this cost."""
        return self._search.but(
            Question(replace(self._puzzle, board=self._board(self._length(cost)))), budget
        )

    def _cost(self, packing: Packing) -> int:
        return (packing.board.shape.size[1] - self._least_length) // self._step

    def _length(self, cost: int) -> int:
        return self._least_length + cost * self._step

    def _board(self, length: int) -> Board:
        return Board(Box((self._width, length, 1)), flat=True, gaps=True)

    def _problem(self, length: int) -> BoxProblem:
        return box_problem(self._puzzle, self._board(length))

    def _packing(self, problem: BoxProblem, spots: Sequence[Spot]) -> Packing:
        length = in_cells(extent(spots), problem.unit)[1]
        return packing_of(self._puzzle, self._board(length), problem.unit, spots)


def _length_of(kind: Kind, width: int) -> int:
    """Returns the least length that one copy takes."""
    lengths = [shape.size[1] for shape in kind.orientations if shape.size[0] <= width]
    if not lengths:
        raise InputError(
            f"piece {kind.pieces[0].name!r} is wider than the strip, in every way that it may lie"
        )
    return min(lengths)
