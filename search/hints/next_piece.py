"""Counting the completions of a position, and choosing the piece that is in most of them."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from packsat.encoders.boxes.problem import only_boxes, with_side
from packsat.encoders.symmetry.breaking import unbroken_cube
from packsat.models.board import Board
from packsat.models.budget import Budget, GaveUpError
from packsat.models.errors import InternalError, TimeLimitError
from packsat.models.limits import TooLargeError
from packsat.models.packing import PlacedPiece
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box, Shape, shared_volume
from packsat.models.tuning import TUNING
from packsat.search.context import Search
from packsat.search.one_packing import find_packing
from packsat.search.plan import BoardPlan, Plan, plans_of
from packsat.search.question import Question, Start
from packsat.search.results import Result
from packsat.search.schedule import SCHEDULE, Finder

# A hint needs the compiled search for its count, so there is nothing to gain by asking CP-SAT first.
COMPILED_FIRST = (Finder("beam", brief=True, work=1), Finder("attempts", "bitset"), *SCHEDULE)
_SECONDS_IF_MISJUDGED = 30  # a count that looked short is given up after these, which allow for a compile
_SECONDS_FOR_A_FRONTIER = 3
# Placements that can be turned and mirrored in a second. That can take longer than the search itself.
_IMAGES_PER_SECOND = 1.5e7


@dataclass(frozen=True)
class Outlook:
    """How many completions a position has, and a piece that is in `remaining` of them.

    A number is None if it is not known, and the piece is None if nothing can be added.
    """

    found_by: str
    completions: int | None
    piece: PlacedPiece | None = None
    remaining: int | None = None


def outlook_of(search: Search, start: Start) -> Outlook:
    """Returns the outlook from a position. Its piece is part of a packing that has passed the verifier."""
    search = search.but(Question(start.puzzle, start).for_any_packing)
    if next(search.boards(), None) is None:
        return Outlook(search.solver("find").backend.name, 0)
    with suppress(GaveUpError, TimeLimitError, TooLargeError):
        return _by_listing(search, start)
    search.budget.check()
    return _by_one_packing(search, start)


def any_completion(search: Search, start: Start) -> Result:
    return find_packing(search.but(Question(start.puzzle, start)), COMPILED_FIRST)


def _by_listing(search: Search, start: Start) -> Outlook:
    """Returns the outlook from a list of all completions, or raises GaveUpError if that is too slow."""
    is_timed = search.budget.seconds_left < inf
    seconds = search.budget.seconds_left / 2 if is_timed else TUNING.seconds_to_count_completions
    (plan,) = plans_of(search, "list", [search.layout(start.board)])
    if plan.seconds > seconds:
        raise GaveUpError
    budget = search.budget.part(seconds if is_timed else _SECONDS_IF_MISJUDGED)
    completions, uses = _uses(plan, budget, seconds * _IMAGES_PER_SECOND)
    uses[plan.model.kind_of == plan.layout.gap_kind] = 0
    if not uses.any():
        return Outlook(plan.backend.name, completions)
    best = [plan.decoder.packing([each]).pieces[-1] for each in np.flatnonzero(uses == uses.max()).tolist()]
    piece = _snuggest(best, start.rest, start.board)
    if not any_completion(search, start.after(piece)):
        raise InternalError(f"{plan.backend.name} has counted completions that do not exist")
    return Outlook(plan.backend.name, completions, piece, int(uses.max()))


def _uses(plan: Plan, budget: Budget, most_images: float) -> tuple[int, NDArray[np.int64]]:
    """Returns the number of solutions, and for each placement the number of those that have it."""
    whole = unbroken_cube(plan.actions)
    total, uses = 0, np.zeros(plan.model.placement_count + 1)
    with closing(plan.rows(budget)) as batches:
        for rows in batches:
            if (most_images := most_images - rows.size * len(plan.actions)) < 0:
                raise GaveUpError
            shares = plan.classes.shares(whole, rows)
            total += int((shares.valid // shares.fixing).sum())
            # The actions together give each member of a class `fixing` times, hence the weights.
            for action in plan.actions:
                has_image = shares.has_image.get(action, slice(None))
                weights = np.repeat(1 / shares.fixing[has_image], rows.shape[1])
                uses += np.bincount(action.placements[rows[has_image]].ravel(), weights, len(uses))
    return total, uses[:-1].round().astype(np.int64)


def _by_one_packing(search: Search, start: Start) -> Outlook:
    """Returns an outlook whose piece is from any one completion."""
    if (found := any_completion(search, start)).packing is None:
        return Outlook(found.backend, 0)
    completions, added = _on_frontier(search, start), found.packing.pieces[len(start.rest.placed) :]
    if not added:
        return Outlook(found.backend, completions)
    piece = _snuggest(added, start.rest, start.board)
    remaining = None if completions is None else _on_frontier(search, start.after(piece))
    return Outlook(found.backend, completions, piece, remaining)


def _on_frontier(search: Search, start: Start) -> int | None:
    """Returns the number of completions, if it can soon be had without listing them."""
    search = search.but(Question(start.puzzle, start, "none"), search.budget.part(_SECONDS_FOR_A_FRONTIER))
    with suppress(TimeLimitError, TooLargeError):
        if counted := BoardPlan(search, search.layout(start.board), "count").count_on_frontier():
            return int(counted[0])
    return None


def _snuggest(pieces: Sequence[PlacedPiece], rest: Puzzle, board: Board) -> PlacedPiece:
    """Returns the piece that touches the least free room, which is the easiest to lay by hand."""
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
