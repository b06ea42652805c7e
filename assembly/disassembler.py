"""Whether one packing can be built, and by which moves: a straight order if it has one, else slides."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from packsat.assembly.bodies import bodies_of
from packsat.assembly.groups import named_for_groups, sharing_out
from packsat.assembly.straight import straight_moves
from packsat.models.budget import Budget
from packsat.models.checks.replay import first_fault_in_moves
from packsat.models.errors import InternalError, UndecidedError
from packsat.models.packing import Move, Packing

if TYPE_CHECKING:
    from packsat.assembly.slides.workspace import ShapeTable

NOT_TRIED = "Twists and turns were not tried"  # the second line of every "no"


class Disassembler:
    """Finds the moves that take packings apart. It keeps a cache, so each thread needs its own."""

    @cached_property
    def table(self) -> "ShapeTable":
        """The shapes met so far. It imports the compiled search, which a straight order does not need."""
        from packsat.assembly.slides.workspace import ShapeTable

        return ShapeTable()

    def with_moves(self, packing: Packing, budget: Budget) -> Packing | None:
        """Returns the packing with the moves that take it apart, or None if no slides do.

        Raises UndecidedError if there are too many states to tell.
        """
        return with_straight_moves(packing, None, budget) or self.with_slides(packing, budget)

    def with_slides(self, packing: Packing, budget: Budget) -> Packing | None:
        """Returns the same as `with_moves`, but does not try a straight order first."""
        from packsat.assembly.slides.moves import take_apart

        result = take_apart(bodies_of(packing), self.table, budget)
        has_walls = packing.board.opening is not None
        if has_walls and any(body.is_fixed for part in result.stuck for body in part):
            return None  # the walls are in no group
        parts = [[piece for body in part for piece in body.pieces] for part in result.stuck]
        if parts:
            if (groups := sharing_out(packing, parts, budget)) is None:
                return None
            packing = named_for_groups(packing, parts, groups)
        if result.undecided:
            raise UndecidedError(1)
        return _replayed(packing, tuple(result.moves), result.level, budget)


def with_straight_moves(packing: Packing, open: str | None, budget: Budget) -> Packing | None:
    """Returns the packing with moves that remove one piece at a time, or None if no such order exists."""
    moves = straight_moves(packing, open, budget)
    return None if moves is None else _replayed(packing, moves, (1,) if moves else (), budget)


def _replayed(packing: Packing, moves: tuple[Move, ...], level: tuple[int, ...], budget: Budget) -> Packing:
    """Returns the packing with these moves, once a checker that shares no code with the searches agrees."""
    packing = replace(packing, moves=moves, level=level)
    if fault := first_fault_in_moves(packing, budget):
        raise InternalError(f"the moves that were found are wrong: {fault}")
    return packing
