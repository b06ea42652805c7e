"""The built-in rules. Each is written as a user would write one: it yields (literals, least, most).

A `most` of None is no limit, so `(literals, 1, None)` is a clause.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from packsat.encoders.rules.view import View

Constraints = Iterator[tuple[Collection[int], int, int | None]]


def border(view: View, *names: str) -> Constraints:
    """Every named piece has a cell on the rim: no other placement is used."""
    yield [each for each in view.placements_of(*names) if view.rim.isdisjoint(each.cells)], 0, 0


def inside(view: View, *names: str) -> Constraints:
    """No named piece has a cell on the rim."""
    yield [each for each in view.placements_of(*names) if not view.rim.isdisjoint(each.cells)], 0, 0


def touch(view: View, first: str, second: str) -> Constraints:
    """For each placement of the first piece: not it, or a placement of the second that touches it."""
    seconds = set(view.placements_of(second))
    for placement in view.placements_of(first):
        yield [-placement, *view.touching(placement) & seconds], 1, None


def apart(view: View, *names: str) -> Constraints:
    """At most one named piece covers just one of two neighbouring cells. A second would touch it there."""
    named = set(view.placements_of(*names))
    for one, other in view.pairs:
        yield (
            named.intersection(view.placements_on(one)) ^ named.intersection(view.placements_on(other)),
            0,
            1,
        )


def no_crossroads(view: View) -> Constraints:
    """At each inner corner, one piece covers two of the four cells, or one of them is empty."""
    for corner in view.corners:
        yield [*view.covering(corner, least=2), *view.gaps_on(*corner)], 1, None


def fault_free(view: View) -> Constraints:
    """Some piece lies across each line or plane of the grid that runs through the board."""
    pieces, board = view.placements_of(), view.board.shape
    for axis, low in enumerate(board.origin):
        spans = [(it, it.shape.origin[axis], it.shape.origin[axis] + it.shape.size[axis]) for it in pieces]
        for line in range(low + 1, low + board.size[axis]):
            yield [placement for placement, start, end in spans if start < line < end], 1, None


def colourable(view: View, number: str) -> Constraints:
    """Helpers give each covered cell a colour: one for a whole piece, and another for its neighbours."""
    colours = {cell: [view.new_variable() for _ in range(int(number))] for cell in view.cells}
    for cell in view.cells:
        yield [*colours[cell], *view.gaps_on(cell)], 1, 1
    yield colours[view.cells[0]][1:], 0, 0  # the colours can be swapped, so one cell may have the first

    def alike_if(condition: int, one: list[int], other: list[int]) -> Constraints:
        return (([-condition, -here, there], 1, None) for here, there in zip(one, other, strict=True))

    for one, other in view.pairs:
        joined = view.new_variable()  # true just when one piece covers both cells
        yield [*view.covering([one, other], least=2), -joined], 1, 1
        yield from alike_if(joined, colours[one], colours[other])
        for here, there in zip(colours[one], colours[other], strict=True):
            yield [joined, -here, -there], 1, None
    for placement in view.placements_of():  # a piece may have parts that do not touch
        for part, next_part in pairwise(view.puzzle.lattice.connected_parts(placement.cells)):
            yield from alike_if(placement, colours[part[0]], colours[next_part[0]])


FUNCTIONS: dict[str, Callable[..., Constraints]] = {
    "border": border,
    "inside": inside,
    "touch": touch,
    "apart": apart,
    "no-crossroads": no_crossroads,
    "fault-free": fault_free,
    "colourable": colourable,
}
# These name no piece and no cell, so every symmetry of the board keeps them.
SYMMETRIC_WITH_HELPERS = ("colourable",)
