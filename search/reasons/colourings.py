"""Colouring arguments: however the pieces lie, they cannot cover the board's number of dark cells.

In a colouring with one dark cell in k, a dark cell weighs k - 1 and a light one -1. Many pieces then weigh
nothing wherever they lie, so the argument also holds when their number is open.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, compress, pairwise, product
from math import gcd

import numpy as np

from packsat.encoders.cover.cells import Points, Positions
from packsat.encoders.cover.model import Flags, Ints, starts_of
from packsat.encoders.cover.sums import Use, sums_up_to
from packsat.models.grids import HEXAGON, TRIANGLE
from packsat.models.lattice import Lattice
from packsat.models.shape import Shape

_LONGEST_PERIOD = 8
_LONGEST_REPEAT = 4  # without placements, the work grows with its sixth power


@dataclass(frozen=True)
class Colouring:
    description: str
    period: int
    is_dark: Callable[[Points], Flags]
    repeat: int | None = None  # the cells after which it repeats along each axis, if that is not `period`


@dataclass(frozen=True)
class Imbalance:
    """The board has `dark` cells. If the pieces always cover one number of them, that is `covered`."""

    colouring: Colouring
    dark: int
    covered: int | None


def find_imbalance(
    points: Points, kinds: Sequence[tuple[Use, Sequence[Positions]]], colourings: Iterator[Colouring]
) -> Imbalance | None:
    """Returns the first colouring that refutes a cover of the `points`, or None. Gaps are a kind too."""
    placed = [(use, ways) for use, ways in kinds if use.most and any(len(way.sizes) for way in ways)]
    nothing, positions = np.empty(0, np.int32), [way for _, ways in placed for way in ways]
    starts = starts_of(np.concatenate([nothing, *(each.sizes for each in positions)]))[:-1]
    cells = np.concatenate([nothing, *(each.cells for each in positions)])
    # Each kind gets a range of bins, one for each number of dark cells that a copy could cover.
    stretches = starts_of(np.array([use.volume + 1 for use, _ in placed], np.int32)).tolist()
    offsets = np.repeat(stretches[:-1], [sum(len(way.sizes) for way in ways) for _, ways in placed])
    for colouring in colourings:
        dark = colouring.is_dark(points).astype(np.int32)
        occurs = np.bincount(np.add.reduceat(dark.take(cells), starts) + offsets).tolist() if placed else []
        options = [
            (use, list(compress(range(end - start), occurs[start:end])))
            for (use, _), (start, end) in zip(placed, pairwise(stretches), strict=True)
        ]
        if imbalance := _imbalance(colouring, dark, options):
            return imbalance
    return None


def find_imbalance_anywhere(
    points: Points, kinds: Sequence[tuple[Use, Sequence[Shape]]], colourings: Iterator[Colouring]
) -> Imbalance | None:
    """Returns what `find_imbalance` does, but lets each orientation lie anywhere, also off the board.

    That needs no placements: a colouring repeats, so a few shifts give all that an orientation can cover.
    """
    used = [(use, shapes) for use, shapes in kinds if use.most and shapes]
    shapes = [shape for _, each in used for shape in each]
    cells = np.array([cell for shape in shapes for cell in shape.cells], np.int64).reshape(-1, 3)
    owners = np.repeat(np.arange(len(shapes)), np.array([shape.volume for shape in shapes], np.intp))
    stretches = list(pairwise(accumulate((len(each) for _, each in used), initial=0)))
    for colouring in colourings:
        if (repeat := colouring.repeat or colouring.period) > _LONGEST_REPEAT:
            continue
        tile = np.array(list(product(range(repeat), repeat=3)))
        places = owners * len(tile) + cells % repeat @ (repeat**2, repeat, 1)
        in_tile = np.bincount(places, minlength=len(shapes) * len(tile)).reshape(-1, len(tile))
        shifted = np.array(
            list({tuple(colouring.is_dark(tile + shift).tolist()) for shift in tile}), np.int64
        )
        darks = (in_tile @ shifted.T).tolist()
        options = [
            (use, list(set().union(*darks[start:end])))
            for (use, _), (start, end) in zip(used, stretches, strict=True)
        ]
        if imbalance := _imbalance(colouring, colouring.is_dark(points).astype(np.int32), options):
            return imbalance
    return None


def _imbalance(
    colouring: Colouring, dark: Ints, options: Sequence[tuple[Use, list[int]]]
) -> Imbalance | None:
    """Returns the imbalance, if any. An option lists the numbers of dark cells that a copy can cover."""
    total = int(dark.sum())
    if _can_weigh(total * colouring.period - len(dark), options, colouring.period):
        return None
    return Imbalance(colouring, total, _only_total(options))


def colourings(board: Shape, piece_sides: set[int]) -> Iterator[Colouring]:
    """Yields the usual colourings for this board, simplest first."""
    axes = [axis for axis, side in enumerate(board.size) if side > 1]
    return _for_cubic(axes, piece_sides) if board.lattice.is_cubic else _for_other_grids(axes, board.lattice)


def _for_other_grids(axes: list[int], lattice: Lattice) -> Iterator[Colouring]:
    if lattice == TRIANGLE:
        yield Colouring("dark where a triangle points up", 2, partial(_are_on_diagonal, [0, 1], 2, 0))
    elif lattice.centring is None:
        for line in [[axis] for axis in axes] + ([axes] if len(axes) > 1 else []):
            total = " + ".join("xyz"[axis] for axis in line)
            yield Colouring(f"dark where {total} is even", 2, partial(_are_on_diagonal, line, 2, 0))
    if lattice == HEXAGON:
        for rest in range(3):
            text = f"dark where x - y leaves {rest} on division by 3"
            yield Colouring(text, 3, partial(_in_one_of_three_colours, rest))


def _for_cubic(axes: list[int], piece_sides: set[int]) -> Iterator[Colouring]:
    yield Colouring("like a chessboard", 2, partial(_are_on_diagonal, axes, 2, 0))
    periods = sorted(side for side in piece_sides if 2 < side <= _LONGEST_PERIOD)
    for period in [2, *periods[:1]]:
        for axis in axes:
            text = f"dark where {'xyz'[axis]} is a multiple of {period}"
            yield Colouring(text, period, partial(_are_on_diagonal, [axis], period, 0))
    total = " + ".join("xyz"[axis] for axis in axes)
    for period in periods:
        for rest in range(period):
            text = f"dark where {total} leaves {rest} on division by {period}"
            yield Colouring(text, period, partial(_are_on_diagonal, axes, period, rest))
    yield Colouring("like a chessboard whose squares have side 2", 2, _are_on_large_squares, repeat=4)
    for rest, name in enumerate(["even", "odd"]):
        text = f"dark where every coordinate is {name}"
        yield Colouring(text, 2 ** len(axes), partial(_are_on_lattice, axes, rest), repeat=2)


def _are_on_diagonal(axes: list[int], period: int, rest: int, points: Points) -> Flags:
    dark: Flags = points[:, axes].sum(axis=1) % period == rest
    return dark


def _in_one_of_three_colours(rest: int, points: Points) -> Flags:
    """Returns the cells of one colour, in the three-colouring in which touching hexagons differ."""
    dark: Flags = (points[:, 0] - points[:, 1]) % 3 == rest
    return dark


def _are_on_large_squares(points: Points) -> Flags:
    return _are_on_diagonal([0, 1, 2], 2, 0, points // 2)


def _are_on_lattice(axes: list[int], rest: int, points: Points) -> Flags:
    dark: Flags = np.all(points[:, axes] % 2 == rest, axis=1)
    return dark


def _can_weigh(target: int, options: Sequence[tuple[Use, list[int]]], period: int) -> bool:
    """Returns False only if no choice of a weight for each copy adds up to the target."""
    terms = []
    for use, darks in options:
        weights = {dark * period - use.volume for dark in darks}
        for choices, copies in (weights, use.least), (weights | {0}, use.most - use.least):
            lightest = min(choices)
            target -= lightest * copies
            if copies and len(choices) > 1:
                terms.append(([weight - lightest for weight in choices if weight > lightest], copies))
    step = gcd(*(extra for extras, _ in terms for extra in extras)) or 1
    if target % step or not 0 <= target <= sum(max(extras) * copies for extras, copies in terms):
        return False
    sums = sums_up_to(target // step, [([each // step for each in extras], n) for extras, n in terms])
    return sums is None or target // step in sums


def _only_total(options: Sequence[tuple[Use, list[int]]]) -> int | None:
    """Returns the number of dark cells that the pieces always cover, or None if it can vary."""
    if all(use.least == use.most and len(darks) == 1 for use, darks in options):
        return sum(use.least * darks[0] for use, darks in options)
    return None


def unshared_period(board: Sequence[int], pieces: Sequence[Sequence[int]]) -> int | None:
    """Returns a number that divides a side of every piece but none of the board, or None.

    Along diagonals of that many colours each box covers all colours equally, and the board does not have
    equally many (de Bruijn, "Filling boxes with bricks", 1969).
    """
    periods = {0}
    for sides in pieces:
        periods = {gcd(period, side) for period in periods for side in sides} - {1}
    return min((k for k in periods if k and all(side % k for side in board)), default=None)
