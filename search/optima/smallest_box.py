"""The smallest box that holds the pieces."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from math import ceil, prod
from typing import Unpack

from packsat.decoders.answers import Decoder, in_cells, packing_of, turned
from packsat.encoders.boxes.problem import BoxProblem, Spot, box_problem, extent, only_boxes
from packsat.encoders.boxes.sheets import Sheets
from packsat.encoders.cover.layout import lay_out
from packsat.formats.loading import Source
from packsat.models import limits
from packsat.models.board import Board
from packsat.models.errors import InputError, TimeLimitError
from packsat.models.lattice import Cell
from packsat.models.packing import Packing
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box
from packsat.puzzles import load
from packsat.search.context import Effort
from packsat.search.finding import LARGE_PIECE, first_packing, may_use_intervals
from packsat.search.optima.descent import Descent
from packsat.search.options import Options, OptionValues
from packsat.search.results import Optimum
from packsat.solvers.cpsat.tactics import WITHOUT_RELAXATION
from packsat.solvers.heuristics.gluing import glued
from packsat.solvers.heuristics.greedy import MOST_BOXES, first_fit, greedy_strips, in_a_row

_MOST_VOLUMES = 400
_SLACKS = (0.4, 0.2, 0.1, 0.05, 0.02)
_SHARE_FOR_ROOMY_BOXES = 0.25


def fit(
    puzzle: Source | None = None,
    *,
    pieces: str | os.PathLike[str] | None = None,
    solid: bool = False,
    **options: Unpack[OptionValues],
) -> Optimum:
    """The box of least area or volume that holds each piece as often as it is needed. Gaps are allowed.

    The puzzle's board only says whether the box is flat; `solid` lets flat pieces be stacked.

    >>> fit(pieces="tetrominoes").packing.size
    (3, 7)
    """
    loose = loose_pieces(puzzle, pieces, solid)
    return _Fitter(loose, Effort(Options(**options))).optimum()


def loose_pieces(source: Source | None, pieces: str | os.PathLike[str] | None, solid: bool) -> Puzzle:
    """The puzzle with a token board, which is flat or solid as the box is to be."""
    try:
        puzzle = load(source, pieces=pieces)
    except InputError as error:
        try:
            puzzle = replace(load(source, pieces=pieces, box=(1, 1, 1)), board=None)
        except InputError as other:
            raise (error if source == "-" else other) from None
    if placed := next((piece for piece in puzzle.pieces if piece.at is not None), None):
        raise InputError(f"piece {placed.name!r} has 'at', but fit chooses the board: take that key out")
    if not any(piece.least for piece in puzzle.pieces):
        raise InputError("every piece may be left out, so there is nothing to fit: give one a count")
    return replace(puzzle, board=Board(Box((1, 1, 1)), puzzle.flat and not solid, gaps=True))


class _Fitter:
    """A packing's cost is the empty volume of its box, in steps of the smallest box that matters."""

    def __init__(self, loose: Puzzle, effort: Effort) -> None:
        self._loose, self._effort = loose, effort
        needed = tuple(replace(piece, most=piece.least) for piece in loose.pieces if piece.least)
        self._puzzle = replace(loose, pieces=needed)
        self._copies = sum(piece.least for piece in needed)
        limits.require_within(self._copies, MOST_BOXES, "pieces to fit")
        self._sheets = Sheets(self._puzzle)
        self._step, self._volume = prod(self._sheets.unit), self._sheets.needed_volume
        self._boxes = only_boxes(self._puzzle, None)
        if not self._boxes:
            limits.require_within(self._volume, limits.CELLS, "cells in all pieces together")
        row = sum(piece.least * max(piece.shape.size) for piece in needed)
        self._roomy = self._problem((row, row, 1 if loose.flat else row))
        self._descent = Descent(effort, self._cost, self._packing(self._roomy, in_a_row(self._roomy)))

    def optimum(self) -> Optimum:
        descent, effort = self._descent, self._effort
        intervals = may_use_intervals(self._puzzle, effort)
        with descent.until_a_limit():
            self._guess()
            if intervals and (effort.options.encoding or self._has_too_many_boxes()):
                self._by_intervals()
            else:
                self._box_by_box()
        best = descent.best
        turn = min(self._sheets.turns, key=lambda turn: turn.move_size(best.board.shape.size))
        board = self._board(turn.move_size(best.board.shape.size))
        packing = effort.verified(Packing(replace(self._loose, board=board), board, turned(best, turn)))
        return descent.optimum(
            packing, "volume", board.shape.volume, self._volume + descent.floor * self._step
        )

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

    def _has_too_many_boxes(self) -> bool:
        """A box of known sides is settled far faster, but large pieces leave countless such boxes to try."""
        return self._descent.ceiling > _MOST_VOLUMES and self._volume > LARGE_PIECE * self._copies

    def _guess(self) -> None:
        pause = self._effort.mind_the_time
        for spots in greedy_strips(self._roomy, pause):
            self._descent.offer(self._packing(self._roomy, spots), "greedy")
            if not self._descent.cost:
                return
        for spots in islice(glued(self._roomy, pause), 1) if self._boxes else ():
            self._descent.offer(self._packing(self._roomy, spots), "gluing")

    def _by_intervals(self) -> None:
        """One model, in which the box's sides are variables."""
        descent, effort = self._descent, self._effort
        if not descent.is_open:
            return
        from packsat.encoders.boxes.intervals import IntervalModel

        most = self._volume + descent.ceiling * self._step
        problem = self._problem(self._sheets.longest_sides(most))
        model = IntervalModel(problem, effort.mind_the_time, symmetry=effort.options.symmetry, shrinking=True)
        descent.minimise(
            model.model,
            model.volume(most // self._step) - self._volume // self._step,
            lambda values: self._packing(problem, model.spots(values)),
            WITHOUT_RELAXATION,
        )

    def _box_by_box(self) -> None:
        """From the smallest volume up, so the first box that holds the pieces is the best."""
        descent = self._descent
        self._try_roomy_boxes()
        while descent.is_open:
            for size in self._sheets.of_volume(self._volume + descent.floor * self._step):
                if packing := first_packing(replace(self._puzzle, board=self._board(size)), self._effort):
                    descent.offer(packing)
                    return
            descent.rule_out(descent.floor)
            self._effort.mind_the_time()

    def _try_roomy_boxes(self) -> None:
        """Under a time limit, a part of the time goes into having something good to show at its end."""
        limit = self._effort.options.time_limit
        if limit is None:
            return
        part = Effort(self._effort.options_left(limit * _SHARE_FOR_ROOMY_BOXES))
        with suppress(TimeLimitError, limits.TooLargeError):
            if not self._boxes:
                self._nest_in_a_strip(part)
            for size in self._roomy_sizes():
                part.mind_the_time()
                if packing := first_packing(replace(self._puzzle, board=self._board(size)), part):
                    self._descent.offer(packing)
                    self._effort.backend = part.backend

    def _nest_in_a_strip(self, part: Effort) -> None:
        """Unlike their bounding boxes, the pieces themselves reach into each other's hollows."""
        flat = self._loose.flat
        longest = max(max(piece.shape.size) for piece in self._puzzle.pieces)
        width = max(longest, int(self._volume ** (1 / 2 if flat else 1 / 3)))
        layout = lay_out(self._puzzle, self._board((3 * width, width, 1 if flat else width)))
        nested = Decoder(layout).packing(first_fit(layout, part.mind_the_time))
        if len(nested.pieces) == self._copies:
            size = extent([(0, Box(piece.shape.size, piece.shape.origin)) for piece in nested.pieces])
            self._descent.offer(replace(nested, board=self._board(size)), "greedy")

    def _roomy_sizes(self) -> Iterator[Cell]:
        """For each share of slack, the squarest box with about that much."""
        for slack in _SLACKS:
            most = min(ceil(self._volume // self._step * slack), self._descent.ceiling)
            costs = range(most, max(most // 2, most - 50), -1)
            sizes = [
                size for cost in costs for size in self._sheets.of_volume(self._volume + cost * self._step)
            ]
            if sizes:
                yield min(sizes, key=sum)
