"""Boxes in a box, as bare sizes. Nothing here costs more with longer sides.

Pushing every piece towards the origin as far as it goes leaves each coordinate a sum of sides. So lengths
are counted in the sides' greatest common divisor, and what is left over of the board is of no use.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations
from math import gcd, prod

from packsat.encoders.cover.sums import Sums, declared_uses, free_volume, sums_up_to, tightened
from packsat.models.board import Board
from packsat.models.kind import Kind
from packsat.models.lattice import Cell, subtract
from packsat.models.puzzle import Puzzle
from packsat.models.shape import Box

Spot = tuple[int, Box]  # a kind, and where one copy of it lies

_CRUMBS_IN_ALL = 50  # the tiny pieces, or crumbs, together have at most a fiftieth of the volume


@dataclass(frozen=True)
class Stock:
    """The copies of one kind, and those of its orientations that fit the board."""

    sizes: tuple[Cell, ...]
    volume: int
    least: int
    most: int


@dataclass(frozen=True)
class BoxProblem:
    """Lengths are in `unit`. The stocks must cover at least `least_volume`, avoiding the `fixed` boxes."""

    size: Cell
    unit: Cell
    stocks: tuple[Stock, ...]
    fixed: tuple[Box, ...]
    least_volume: int
    has_gaps: bool  # whether any cell may stay empty, even one in the strip that the units leave over

    @property
    def room(self) -> int:
        return prod(self.size) - sum(box.volume for box in self.fixed)

    @property
    def copies(self) -> int:
        return sum(stock.most for stock in self.stocks)

    @property
    def needed_volume(self) -> int:
        return max(self.least_volume, sum(stock.least * stock.volume for stock in self.stocks))

    @property
    def is_exact(self) -> bool:
        return self.needed_volume >= self.room

    @cached_property
    def row_lengths(self) -> list[Sums | None]:
        """For each axis, the lengths that rows of pieces can have; None with fixed boxes, or if too slow."""
        return [
            None
            if self.fixed
            else sums_up_to(side, [({size[axis] for size in each.sizes}, each.most) for each in self.stocks])
            for axis, side in enumerate(self.size)
        ]

    @cached_property
    def swaps(self) -> list[tuple[int, int]]:
        """The pairs of axes whose exchange is a symmetry of the problem."""
        return [
            (a, b)
            for a, b in combinations(range(3), 2)
            if self.size[a] == self.size[b] > 1 and self.unit[a] == self.unit[b] and not self.fixed
            if all(_swapped(size, a, b) in stock.sizes for stock in self.stocks for size in stock.sizes)
        ]

    def accepts(self, spots: Sequence[Spot]) -> bool:
        """Returns whether these boxes cover enough volume. That the needed pieces are there is assumed."""
        return sum(box.volume for _, box in spots) >= self.least_volume


def only_boxes(puzzle: Puzzle, board: Board | None) -> bool:
    """Returns whether the pieces and the board are all boxes, and either all cells or none are optional."""
    plain = board is None or (isinstance(board.shape, Box) and (board.all_optional or not board.optional))
    return plain and all(isinstance(piece.shape, Box) for piece in puzzle.pieces)


def box_problem(puzzle: Puzzle, board: Board) -> BoxProblem:
    """Returns the puzzle as bare sizes. A piece that is no box is replaced by its bounding box."""
    outer, room = board.shape, free_volume(puzzle, board)
    declared = declared_uses(puzzle, board)
    uses = tightened(declared, room) or declared
    fitting = [
        _fitting_sizes(kind, outer.size) if use.most else []
        for kind, use in zip(puzzle.kinds, uses, strict=False)
    ]
    fixed = [(subtract(shape.origin, outer.origin), shape.size) for _, shape in puzzle.placed]
    lengths = [each for group in (*fitting, *fixed) for each in group]
    x, y, z = (gcd(*(each[axis] for each in lengths)) or 1 for axis in range(3))
    unit = (x, y, z)
    stocks = [
        Stock(
            sizes=tuple(_in_units(size, unit) for size in sizes),
            volume=divided_up(use.volume, prod(unit)),
            least=use.least,
            most=use.most if sizes else use.least,
        )
        for sizes, use in zip(fitting, uses, strict=False)
    ]
    return BoxProblem(
        size=_in_units(outer.size, unit),
        unit=unit,
        stocks=tuple(stocks),
        fixed=tuple(Box(_in_units(size, unit), _in_units(origin, unit)) for origin, size in fixed),
        least_volume=divided_up(room - declared[-1].most, prod(unit)),
        has_gaps=uses[-1].most > 0,
    )


def without_crumbs(problem: BoxProblem) -> BoxProblem | None:
    """Returns a relaxation with only the needed pieces that are not tiny, or None if none is tiny."""
    stocks = sorted((stock for stock in problem.stocks if stock.least), key=lambda stock: stock.volume)
    totals = list(accumulate(stock.least * stock.volume for stock in stocks))
    crumbs = sum(total * _CRUMBS_IN_ALL <= totals[-1] for total in totals)
    large = tuple(replace(stock, most=stock.least) for stock in stocks[crumbs:])
    return replace(problem, stocks=large, least_volume=0) if crumbs else None


def usable_volume(problem: BoxProblem) -> int:
    """Returns the number of free cells within the longest row of pieces that fits along each axis."""
    rows = zip(problem.size, problem.row_lengths, strict=True)
    reached = prod(side if lengths is None else lengths.largest for side, lengths in rows)
    return (reached - sum(box.volume for box in problem.fixed)) * prod(problem.unit)


def fits_within(size: Cell, room: Cell) -> bool:
    return size[0] <= room[0] and size[1] <= room[1] and size[2] <= room[2]


def extent(spots: Sequence[Spot]) -> Cell:
    """Returns the size of the smallest box at the origin that holds all the spots."""
    x, y, z = (max(box.origin[axis] + box.size[axis] for _, box in spots) for axis in range(3))
    return (x, y, z)


def with_side(size: Cell, axis: int, side: int) -> Cell:
    x, y, z = (side if each == axis else size[each] for each in range(3))
    return (x, y, z)


def _fitting_sizes(kind: Kind, room: Cell) -> list[Cell]:
    return list(dict.fromkeys(shape.size for shape in kind.orientations if fits_within(shape.size, room)))


def _swapped(size: Cell, a: int, b: int) -> Cell:
    return with_side(with_side(size, a, size[b]), b, size[a])


def _in_units(lengths: Cell, unit: Cell) -> Cell:
    return (lengths[0] // unit[0], lengths[1] // unit[1], lengths[2] // unit[2])


def divided_up(amount: int, divisor: int) -> int:
    return (amount + divisor - 1) // divisor
