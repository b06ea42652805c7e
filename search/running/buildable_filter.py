"""Tells which solutions of a cover model can be built. A job takes it to the workers, as its `accept`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from packsat.assembly.bodies import fixed_shape
from packsat.assembly.disassembler import Disassembler
from packsat.assembly.groups import kind_marks
from packsat.assembly.straight import has_order
from packsat.decoders.answers import Decoder
from packsat.encoders.cover.layout import Layout
from packsat.encoders.cover.model import Flags, Ints, Rows
from packsat.models.budget import Budget
from packsat.models.errors import UndecidedError
from packsat.models.packing import Packing
from packsat.search.question import Question

_Words = NDArray[np.int64]  # as in native/, which is not imported until it is needed

_MOST_WITHOUT_KERNEL = 20  # this many packings are tried for a straight order before Numba is loaded


@dataclass
class _Tools:
    """The state of one worker thread, which it keeps from one cube to the next."""

    decoder: Decoder
    disassembler: Disassembler = field(default_factory=Disassembler)
    body_table: _Words | None = None  # a row for each placement, and last one for the fixed body
    tried: int = 0  # packings so far


class BuildableFilter:
    """`layout` is that of the puzzle that remains after the question's start position."""

    def __init__(self, layout: Layout, question: Question) -> None:
        self._layout, self._start, puzzle = layout, question.start, question.puzzle
        self._marks = kind_marks(puzzle)
        # The kernel knows only groups that hold all copies of loose kinds. Else its "stuck" is checked again.
        has_split_kinds = any(isinstance(mark, int) for mark in self._marks)
        may_hold_fixed = bool(layout.puzzle.placed) and any(piece.group for piece in puzzle.pieces)
        self._stuck_is_final = not (has_split_kinds or may_hold_fixed)
        self._is_piece = np.append(layout.model.kind_of != layout.gap_kind, False)  # the last is the padding
        self._idle: list[_Tools] = []

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_idle": []}

    def __call__(self, rows: Rows, budget: Budget) -> tuple[Flags, int]:
        """Returns a flag for each row that can be built, and the number of rows that are undecided."""
        with self._borrowed_tools() as tools:
            tools.tried += len(rows)
            is_early = tools.body_table is None and tools.tried <= _MOST_WITHOUT_KERNEL
            if is_early and all(has_order(self._packing(tools, row)) for row in budget.each(rows)):
                return np.ones(len(rows), np.bool_), 0
            apart, stuck, too_large = self._outcomes(tools, rows, budget)
            undecided = ~(apart | stuck)
            second_look = too_large if self._stuck_is_final else too_large | stuck
            for at in budget.each(np.flatnonzero(second_look).tolist()):
                try:
                    apart[at] = bool(tools.disassembler.with_moves(self._packing(tools, rows[at]), budget))
                    undecided[at] = False
                except UndecidedError:
                    undecided[at] = True
            return apart, int(undecided.sum())

    def may_be_straight(self, rows: Rows, budget: Budget) -> Flags:
        """Returns a flag for each row that may have a straight order: it comes apart by removals alone."""
        with self._borrowed_tools() as tools:
            apart, _, too_large = self._outcomes(tools, rows, budget, at_once=True)
        return apart | too_large

    def first_levels(self, rows: Rows, budget: Budget) -> _Words:
        """Returns each buildable row's moves up to its first removal: 0 for none, or -1 if not known."""
        from packsat.assembly.slides.workspace import first_levels

        with self._borrowed_tools() as tools:
            levels = first_levels(tools.disassembler.table, *self._bodies(tools, rows, budget), budget)
            for at in budget.each(np.flatnonzero(levels == 0).tolist()):
                try:
                    built = tools.disassembler.with_moves(self._packing(tools, rows[at]), budget)
                    levels[at] = built.level[0] if built and built.level else 0
                except UndecidedError:
                    levels[at] = -1
            return levels

    @contextmanager
    def _borrowed_tools(self) -> Iterator[_Tools]:
        try:
            tools = self._idle.pop()
        except IndexError:
            tools = _Tools(Decoder(self._layout))
        try:
            yield tools
        finally:
            self._idle.append(tools)

    def _packing(self, tools: _Tools, row: Rows) -> Packing:
        packing = tools.decoder.packing(row.tolist())
        return packing if self._start is None else self._start.restored(packing)

    def _outcomes(
        self, tools: _Tools, rows: Rows, budget: Budget, at_once: bool = False
    ) -> tuple[Flags, Flags, Flags]:
        """Returns the kernel's flags for the rows: which come apart, are stuck, and are too large for it."""
        from packsat.assembly.slides.workspace import decide_all

        return decide_all(tools.disassembler.table, *self._bodies(tools, rows, budget), budget, at_once)

    def _bodies(self, tools: _Tools, rows: Rows, budget: Budget) -> tuple[_Words, _Words, _Words]:
        """Returns the table of bodies, every solution's indices into it, and each solution's length."""
        if tools.body_table is None:
            tools.body_table = self._body_table(tools)
        is_body = self._is_piece[rows]
        self._fill_in_shapes(tools.body_table, rows[is_body], tools, budget)
        fixed_body = self._layout.model.placement_count  # its row in the table, if there is one
        if fixed_body < len(tools.body_table):
            rows = np.insert(rows, 0, fixed_body, axis=1)
            is_body = np.insert(is_body, 0, True, axis=1)
        return tools.body_table, rows[is_body].astype(np.int64), is_body.sum(axis=1)

    def _fill_in_shapes(self, body_table: _Words, placements: Ints, tools: _Tools, budget: Budget) -> None:
        """Numbers the shapes of these placements. Most orientations are in no packing, and need no number."""
        layout = self._layout
        shapes = body_table[: layout.model.placement_count, 0]
        for at in budget.each(set(layout.orientation_of[placements[shapes[placements] < 0]].tolist())):
            shapes[layout.orientation_of == at] = tools.disassembler.table.number(layout.orientations[at][1])

    def _body_table(self, tools: _Tools) -> _Words:
        from packsat.assembly.slides.workspace import body_table_of

        layout, table = self._layout, tools.disassembler.table
        # The kernel takes a number for each group, and 0 for none.
        groups = [
            self._marks.index(mark) + 1 if mark and isinstance(mark, str) else 0 for mark in self._marks
        ]
        group_of = np.array([*groups, 0])[layout.model.kind_of]
        loose = body_table_of(np.full(len(group_of), -1), layout.origins, group_of)
        if fixed := fixed_shape(layout.board, tuple(shape for _, shape in layout.puzzle.placed)):
            return np.vstack([loose, body_table_of([table.number(fixed)], [fixed.origin], [0])])
        return loose
