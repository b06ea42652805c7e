"""The smallest box that holds the pieces."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil, inf, prod

from packsat.decoders.answers import Decoder, in_cells, packing_of, turned
from packsat.encoders.boxes.problem import BoxProblem, Spot, box_problem, extent, only_boxes
from packsat.encoders.boxes.sheets import Sheets
from packsat.encoders.cover.layout import lay_out
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.budget import Budget
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.grids import require_cubes
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.rules import require_no_rules
from packsat.models.shape import Box
from packsat.search.context import Search
from packsat.search.large_boxes import LARGE_PIECE, may_use_intervals
from packsat.search.one_packing import find_packing
from packsat.search.optima.descent import Descent
from packsat.search.question import Question
from packsat.search.results import Optimum
from packsat.solvers.cpsat.tactics import WITHOUT_RELAXATION
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import MOST_BOXES, first_fit, greedy_strips, on_shelves

_MOST_VOLUMES = 400
_SLACKS = (0.4, 0.2, 0.1, 0.05, 0.02)  # the empty volume of the roomy boxes, as a share of the pieces'
_SHARE_FOR_ROOMY_BOXES = 0.25


def with_token_board(puzzle: Puzzle, solid: bool) -> Puzzle:
    """Returns the puzzle on a board of one cell, which only says whether the box is to be flat."""
    require_no_rules(puzzle.rules, "`fit()`")
    require_cubes(
        puzzle.pieces[0].shape.lattice, "fit", "choose a board, and use `solve()` with `gaps` or `maximize`"
    )
    if placed := next((piece for piece in puzzle.pieces if piece.at is not None), None):
        raise InputError(f"piece {placed.name!r} has 'at', but fit chooses the board: take that key out")
    if not any(piece.least for piece in puzzle.pieces):
        raise InputError("every piece may be left out, so there is nothing to fit: give one a count")
    return replace(puzzle, board=Board(Box((1, 1, 1)), puzzle.flat and not solid, gaps=True))


def needed_pieces(loose: Puzzle) -> Puzzle:
    """Returns the puzzle with the least number of copies of each piece."""
    needed = tuple(replace(piece, most=piece.least) for piece in loose.pieces if piece.least)
    limits.require_within(sum(piece.least for piece in needed), MOST_BOXES, "pieces to fit")
    puzzle = replace(loose, pieces=needed)
    if not only_boxes(puzzle, None):
        volume = sum(piece.least * piece.shape.volume for piece in needed)
        limits.require_within(volume, limits.CELLS, "cells in all pieces together")
    return puzzle


def smallest_box(search: Search) -> Optimum:
    """Returns the best packing of a puzzle from `with_token_board`."""
    return _SmallestBox(search).optimum()


class _SmallestBox:
    """A packing's cost is the empty volume of its box, in steps of the smallest volume that matters."""

    def __init__(self, asked: Search) -> None:
        self._loose = loose = asked.puzzle
        self._puzzle = needed_pieces(loose)
        self._search = asked.but(Question(self._puzzle))
        self._copies = sum(piece.least for piece in self._puzzle.pieces)
        self._sheets = Sheets(self._puzzle)
        self._step, self._volume = prod(self._sheets.unit), self._sheets.needed_volume
        self._is_boxes = only_boxes(self._puzzle, None)
        row = sum(piece.least * max(piece.shape.size) for piece in self._puzzle.pieces)
        self._roomy = self._problem((row, row, 1 if loose.flat else row))
        shelves = self._packing(self._roomy, on_shelves(self._roomy))
        self._descent = Descent(self._search, self._cost, shelves)

    def optimum(self) -> Optimum:
        descent = self._descent
        with descent.until_a_limit():
            self._try_guesses()
            if descent.is_open:
                self._search_on()
        best = descent.best
        turn = min(self._sheets.turns, key=lambda turn: turn.move_size(best.board.shape.size))
        board = self._board(turn.move_size(best.board.shape.size))
        puzzle = replace(self._loose, board=board)
        packing = Packing(puzzle, board, turned(best, turn))
        bound = self._volume + descent.floor * self._step
        return descent.optimum(packing, "volume", board.shape.volume, bound)

    def _try_guesses(self) -> None:
        packing, budget = partial(self._packing, self._roomy), self._search.budget
        self._descent.offer_guesses(map(packing, greedy_strips(self._roomy, budget)), "greedy")
        if self._is_boxes:
            self._descent.offer_guesses(map(packing, glued(self._roomy, budget)), "gluing")

    def _search_on(self) -> None:
        """A box of known sides is settled far faster, but large pieces leave countless such boxes to try."""
        has_countless_boxes = (
            self._descent.ceiling > _MOST_VOLUMES and self._volume > LARGE_PIECE * self._copies
        )
        if may_use_intervals(self._search) and (
            self._search.options.encoding == "intervals" or has_countless_boxes
        ):
            self._by_intervals()
        else:
            self._box_by_box()

    def _by_intervals(self) -> None:
        """One model, in which the box's sides are variables."""
        from packsat.encoders.boxes.intervals import IntervalModel

        search, descent = self._search, self._descent
        most = self._volume + descent.ceiling * self._step
        problem = self._problem(self._sheets.longest_sides(most))
        model = IntervalModel(problem, search.budget, symmetry=search.options.symmetry, shrinking=range(3))
        descent.minimise(
            model.model,
            model.volume(most // self._step) - self._volume // self._step,
            lambda values: self._packing(problem, model.spots(values)),
            WITHOUT_RELAXATION,
        )

    def _box_by_box(self) -> None:
        """Tries boxes from the smallest volume up, each with the whole schedule, until one has a packing."""
        descent, budget = self._descent, self._search.budget
        if budget.seconds_left < inf:
            self._try_roomy_boxes(budget.part(budget.seconds_left * _SHARE_FOR_ROOMY_BOXES))
        while descent.is_open:
            budget.check()
            sizes = self._sheets.of_volume(self._volume + descent.floor * self._step, budget)
            if not any(self._try_box(size, budget) for size in sizes):
                descent.rule_out(descent.floor)

    def _try_box(self, size: Cell, budget: Budget) -> bool:
        """Returns whether the pieces fit in a box of this size, and offers their packing if so."""
        answer = find_packing(
            self._search.but(Question(replace(self._puzzle, board=self._board(size))), budget)
        )
        self._descent.take_answer(answer, cost=None)
        return bool(answer)

    def _try_roomy_boxes(self, budget: Budget) -> None:
        """Under a time limit, a part of the time goes into having something good to show at its end."""
        with suppress(TimeLimitError, limits.TooLargeError):
            if not self._is_boxes:
                self._nest_in_a_strip(budget)
            for size in budget.each(self._roomy_sizes(budget)):
                self._try_box(size, budget)

    def _nest_in_a_strip(self, budget: Budget) -> None:
        """Unlike their bounding boxes, the pieces themselves reach into each other's hollows."""
        flat = self._loose.flat
        longest = max(max(piece.shape.size) for piece in self._puzzle.pieces)
        width = max(longest, int(self._volume ** (1 / 2 if flat else 1 / 3)))
        layout = lay_out(self._puzzle, self._board((3 * width, width, 1 if flat else width)), budget)
        nested = Decoder(layout).packing(first_fit(layout, budget))
        if len(nested.pieces) == self._copies:
            size = extent([(0, Box(piece.shape.size, piece.shape.origin)) for piece in nested.pieces])
            self._descent.offer_guesses([replace(nested, board=self._board(size))], "greedy")

    def _roomy_sizes(self, budget: Budget) -> Iterator[Cell]:
        """Yields, for each share of slack, the squarest box with about that much."""
        for slack in _SLACKS:
            most = min(ceil(self._volume // self._step * slack), self._descent.ceiling)
            costs = range(most, max(most // 2, most - 50), -1)
            volumes = (self._volume + cost * self._step for cost in costs)
            sizes = [size for volume in volumes for size in self._sheets.of_volume(volume, budget)]
            if sizes:
                yield min(sizes, key=sum)

    def _cost(self, packing: Packing) -> int:
        return (packing.board.shape.volume - self._volume) // self._step

    def _board(self, size: Cell) -> Board:
        return Board(Box(size), self._loose.flat, gaps=True)

    def _problem(self, size: Cell) -> BoxProblem:
        return box_problem(self._puzzle, self._board(size))

    def _packing(self, problem: BoxProblem, spots: Sequence[Spot]) -> Packing:
        return packing_of(
            self._puzzle, self._board(in_cells(extent(spots), problem.unit)), problem.unit, spots
        )
