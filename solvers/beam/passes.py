"""Passes along one sweep. Each lays the scarce pieces at random, and then fills the board with the kernel."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from packsat.models.budget import Budget
from packsat.models.lattice import Cell
from packsat.models.shape import Shape
from packsat.native.words import Words
from packsat.solvers.beam import kernel
from packsat.solvers.beam.states import (
    FIELDS,
    FREE,
    MOVE_BITS,
    UNITS,
    first_state,
    lay,
    list_places,
    new_workspace,
)
from packsat.solvers.beam.stock import COUNTER, MASK, SHIFT, SPARE, VOLUME, Pieces
from packsat.solvers.beam.sweep import Sweep

LAST_PIECES = 7  # the beam has half of its final width when there is room for so many pieces
_FINAL_WIDENING = 40
_MOST_STATES = 50_000  # of a level, which the kernel cannot interrupt
_MOST_BYTES = 50_000_000  # of a pass
_WORK_PER_CALL = 2_000_000  # some hundredths of a second
_CELLS_PER_PLACE = 16  # a kind is scarce if it has fewer places than one for so many cells
_MOST_SCARCE_SHARE = 1 / 8  # of the room; more pieces than that would rarely all be guessed right
_HEAD_START = 10_000  # as much as 20 touching faces
_STATES_TO_LEARN_FROM = 100


class Outcome(NamedTuple):
    laid: list[tuple[int, Shape]] | None  # if the board is full: each piece's kind, and where it lies
    free: int  # the cells that the fullest state left
    left_over: Words  # for each kind, the percentage of the last states in which it was still waiting
    work: int
    has_tried_all: bool  # no wider pass could get further


class Passes:
    def __init__(self, sweep: Sweep, pieces: Pieces, taken: Collection[Cell], budget: Budget) -> None:
        self._sweep, self._pieces, self._grid, self._stock = sweep, pieces, sweep.grid, pieces.stock
        self._first = first_state(self._grid, self._stock, sweep.flags(taken))
        self._few_places = int(self._first[FREE]) // _CELLS_PER_PLACE + 1
        places = self._count_places(self._first, budget)
        self._is_hopeless = 0 in places.values()
        scarce = sorted((kind for kind in places if places[kind] < self._few_places), key=places.__getitem__)
        copies = [kind for kind in scarce for _ in range(pieces.supplies[kind].use.least)]
        are_few = self._stock.kinds[copies, VOLUME].sum() <= _MOST_SCARCE_SHARE * self._first[FREE]
        self._scarce = copies if are_few else []
        self._head_starts = self._find_head_starts(budget)
        # Compiling here keeps it out of the worker threads, where Ctrl-C could not end it.
        space = new_workspace(self._grid, self._stock, 0, np.random.default_rng(0))
        kernel.advance(self._grid, self._stock, space, self._levels(np.zeros(0, np.int64), 1), 0)

    def run(
        self, weights: Words, width: float, exits: int, random: np.random.Generator, budget: Budget
    ) -> Outcome:
        """Returns what one pass has achieved. Several threads may call this at once."""
        grid, stock, levels = self._grid, self._stock, self._levels(weights + self._head_starts, width)
        space, status = new_workspace(grid, stock, exits, random), levels.status
        state, places, moves = levels.states[0, 0], np.empty(self._few_places, np.int64), []
        state[:] = self._first
        for kind in budget.each(self._scarce):
            if count := list_places(grid, stock, space, state, kind, places):
                moves.append(int(random.choice(places[:count])))
                lay(grid, stock, space, state, moves[-1])
        status[kernel.STATES], status[kernel.LEAST_FREE] = 1, state[FREE]
        while not kernel.advance(grid, stock, space, levels, _WORK_PER_CALL):
            budget.check()
        last = levels.states[status[kernel.LEVEL] % 2, : status[kernel.STATES]]
        free, work = int(status[kernel.LEAST_FREE]), int(status[kernel.WORK])
        laid = None if free else self._laid([*moves, *_moves_to(int(last[:, FREE].argmin()), levels)])
        has_tried_all = self._is_hopeless or not (status[kernel.HAS_CUT] or moves or exits)
        return Outcome(laid, free, self._left_over(last[:_STATES_TO_LEARN_FROM]), work, has_tried_all)

    def _find_head_starts(self, budget: Budget) -> Words:
        """Returns extra weights for the kinds with a hole, which must be laid while gaps are left for it."""
        head_starts, without_units = np.zeros(len(self._stock.kinds), np.int64), self._first.copy()
        without_units[UNITS] = 0
        places_left = self._count_places(without_units, budget) if self._first[UNITS] else {}
        for kind, places in places_left.items():
            if places < self._few_places and self._stock.kinds[kind, VOLUME] > 1:
                head_starts[kind] = _HEAD_START
        return head_starts

    def _count_places(self, state: Words, budget: Budget) -> dict[int, int]:
        """Returns the number of places of each needed kind, counted only as far as `_few_places`."""
        space = new_workspace(self._grid, self._stock, 0, np.random.default_rng(0))
        places = np.empty(self._few_places, np.int64)
        return {
            kind: list_places(self._grid, self._stock, space, state, kind, places)
            for kind, supply in enumerate(budget.each(self._pieces.supplies))
            if supply.use.least and supply.number is not None
        }

    def _levels(self, weights: Words, width: float) -> kernel.Levels:
        """Returns the kernel's arrays. The beam widens towards the end, where few pieces still fit."""
        smallest, largest = self._stock.kinds[[0, -1], VOLUME]
        pieces_to_go = np.arange(self._first[FREE] + 1) / largest
        profile = 1 + _FINAL_WIDENING / (1 + np.square(pieces_to_go / LAST_PIECES))
        words = int(2 * len(self._first) * profile[0] + profile[::smallest].sum())
        width = min(width, _MOST_BYTES / 8 / words, _MOST_STATES / profile[0])
        widths = np.ceil(width * profile).astype(np.int64)
        most = int(widths[0])
        return kernel.Levels(
            weights,
            widths,
            status=np.zeros(kernel.STATUS_FIELDS, np.int64),
            states=np.empty((2, most, len(self._first)), np.int64),
            # Each level lowers the fewest free cells by the smallest piece or more, so this is long enough.
            trail=np.empty((widths[::smallest] + 1).sum(), np.int64),
            heap=np.empty((most, 2), np.int64),
            seen=np.zeros(4 << most.bit_length(), np.int64),
            fitting=np.empty(self._grid.starting.shape[1], np.int64),
            values=np.empty(self._grid.reach.shape[1], np.int64),
        )

    def _left_over(self, states: Words) -> Words:
        """Returns `Outcome.left_over`. Spare copies count as waiting only in a state that needs no others."""
        kinds = self._stock.kinds
        copies = states[:, FIELDS + kinds[:, COUNTER]] >> kinds[:, SHIFT] & kinds[:, MASK]
        needed = copies > kinds[:, SPARE]
        waiting = np.where(needed.any(axis=1, keepdims=True), needed, copies > 0)
        percentages: Words = 100 * waiting.sum(axis=0) // len(states)
        return percentages

    def _laid(self, moves: list[int]) -> list[tuple[int, Shape]]:
        laid = []
        for move in moves:
            orientation, cell = divmod(move % 4**MOVE_BITS, 2**MOVE_BITS)
            if (kind := self._pieces.supplies[self._stock.kind_of[orientation]].number) is not None:
                laid.append((kind, self._sweep.shape_at(orientation, cell)))
        return laid


def _moves_to(place: int, levels: kernel.Levels) -> Iterator[int]:
    """Yields the moves that led to a state of the last level, the latest first."""
    start = int(levels.status[kernel.TRAIL_END])
    while start:
        start -= int(levels.trail[start - 1]) + 1
        yield (move := int(levels.trail[start + place]))
        place = move >> 2 * MOVE_BITS
