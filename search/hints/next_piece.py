"""Counting the completions of a position, and choosing the piece that is in most of them."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from packsat.decoders.answers import Decoder
from packsat.encoders.boxes.problem import only_boxes, with_side
from packsat.encoders.symmetry.breaking import unbroken_cube
from packsat.encoders.symmetry.classes import Classes
from packsat.models.board import Board
from packsat.models.budget import GaveUpError
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.packing import Packing, PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, shared_volume
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.enumeration import Enumeration
from packsat.search.one_packing import find_packing
from packsat.search.plan import Plan
from packsat.search.running.executor import Executor
from packsat.search.running.job import JobCube
from packsat.search.running.ledger import Ledger
from packsat.search.schedule import SCHEDULE, Finder

# A hint needs the compiled search for its count, so there is nothing to gain by asking CP-SAT first.
_COMPILED_FIRST = (Finder("attempts", "bitset"), *SCHEDULE)
_SECONDS_IF_MISJUDGED = 30  # a count that looked short is given up after these, which allow for a compile
_SECONDS_FOR_A_FRONTIER = 3
# Placements that can be turned and mirrored in a second. That can take longer than the search itself.
_IMAGES_PER_SECOND = 1.5e7


@dataclass(frozen=True)
class Outlook:
    """How many completions a position has, and a piece that is in `remaining` of them.

    A number is None if it is not known, and the piece is None if nothing can be added.
    """

    completions: int | None
    piece: PlacedPiece | None = None
    remaining: int | None = None


def outlook_of(search: Search) -> Outlook:
    """For a search with a `start`. The piece is part of a packing that has passed the verifier."""
    board = next(search.boards(), None)
    if board is None:
        return Outlook(0)
    with suppress(GaveUpError, TimeLimitError, TooLargeError):
        return _by_listing(search, board)
    search.budget.check()
    return _by_one_packing(search, board)


def _by_listing(asked: Search, board: Board) -> Outlook:
    """It gives up if that would take too long. A user who gives a time limit lets it have half of that."""
    search, is_timed = asked.with_options("list", up_to="mirror"), asked.budget.seconds_left < inf
    seconds = asked.budget.seconds_left / 2 if is_timed else TUNING.seconds_to_count_completions
    plan = Plan(search, search.layout(board), "list")
    if plan.seconds > seconds:
        raise GaveUpError
    budget = search.budget.part(seconds if is_timed else _SECONDS_IF_MISJUDGED)
    completions, uses = _uses(
        plan, Executor(budget, search.options.thread_count), seconds * _IMAGES_PER_SECOND
    )
    asked.answered_by = search.backend.name
    uses[plan.layout.model.kind_of == plan.layout.gap_kind] = 0
    if not uses.any():
        return Outlook(completions)
    decoder = Decoder(plan.layout)
    best = [decoder.packing([each]).pieces[-1] for each in np.flatnonzero(uses == uses.max()).tolist()]
    piece = _snuggest(best, search.puzzle, board)
    if any_packing(search.starting_from(search.position_with(piece))) is None:
        raise InternalError(f"{search.backend.name} has counted completions that do not exist")
    return Outlook(completions, piece, int(uses.max()))


def _uses(plan: Plan, executor: Executor, most_images: float) -> tuple[int, NDArray[np.int64]]:
    """The number of solutions, and of those with each placement. Only one of each class is searched for."""
    classes, whole = Classes(plan.layout.model, plan.actions, "mirror"), unbroken_cube(plan.actions)
    total, uses = 0, np.zeros(plan.layout.model.placement_count + 1)
    with closing(executor.rows([plan.job], Ledger([JobCube(0, cube) for cube in plan.cubes()]))) as batches:
        for _, rows in batches:
            if (most_images := most_images - rows.size * len(plan.actions)) < 0:
                raise GaveUpError
            shares = classes.shares(whole, rows)
            total += int((shares.valid // shares.fixing).sum())
            # The actions together give each member of a class `fixing` times, hence the weights.
            for action in plan.actions:
                has_image = shares.has_image.get(action, slice(None))
                weights = np.repeat(1 / shares.fixing[has_image], rows.shape[1])
                uses += np.bincount(action.placements[rows[has_image]].ravel(), weights, len(uses))
    return total, uses[:-1].round().astype(np.int64)


def _by_one_packing(search: Search, board: Board) -> Outlook:
    if (packing := any_packing(search)) is None:
        return Outlook(0)
    completions, added = _on_frontier(search, board), packing.pieces[len(search.puzzle.placed) :]
    if not added:
        return Outlook(completions)
    piece = _snuggest(added, search.puzzle, board)
    after = search.starting_from(search.position_with(piece))
    return Outlook(completions, piece, None if completions is None else _on_frontier(after, board))


def any_packing(search: Search) -> Packing | None:
    return find_packing(search, _COMPILED_FIRST)


def _on_frontier(asked: Search, board: Board) -> int | None:
    """The number of completions, if it can soon be had without listing them."""
    search = asked.with_options("count", up_to="none")
    search.budget = asked.budget.part(_SECONDS_FOR_A_FRONTIER)
    with suppress(TimeLimitError, TooLargeError):
        if counted := Enumeration(search).on_frontier(Plan(search, search.layout(board), "count")):
            return int(counted[0])
    return None


def _snuggest(pieces: Sequence[PlacedPiece], rest: Puzzle, board: Board) -> PlacedPiece:
    """The piece that touches the least free room, which is the easiest to lay by hand."""
    placed = [shape for _, shape in rest.placed]
    if only_boxes(rest, board):
        return min(pieces, key=lambda piece: _free_beside(piece.shape, placed, board) / piece.shape.volume)
    free = set(board.shape.cells).difference(*(shape.cells for shape in placed))

    def openness(piece: PlacedPiece) -> float:
        around = [other for cell in piece.cells for other in rest.lattice.neighbours(cell)]
        return sum(other in free and other not in piece.shape for other in around) / len(piece.cells)

    return min(pieces, key=openness)


def _free_beside(box: Shape, placed: Sequence[Shape], board: Board) -> int:
    """Returns the number of free cells that touch a box, by arithmetic, since a sheet may be huge."""
    free = 0
    for axis, low in enumerate(box.origin):
        for beside in low - 1, low + box.size[axis]:
            layer = Box(with_side(box.size, axis, 1), with_side(box.origin, axis, beside))
            free += shared_volume(layer, board.shape) - sum(shared_volume(layer, each) for each in placed)
    return free
