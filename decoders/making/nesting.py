"""Laying rectangles out on as few beds as a quick rule finds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import sqrt
from typing import NamedTuple

SPACING = 5.0  # between neighbours, in mm
ROUNDING = 1e-6  # in mm; a part that is just as large as the bed must fit it

Size = tuple[float, float]


class _Area(NamedTuple):
    x: float
    y: float
    width: float
    depth: float


@dataclass(frozen=True)
class BedPlace:
    index: int  # into the list of sizes
    x: float
    y: float
    is_turned: bool  # by a quarter


def nest(sizes: Sequence[Size], bed: Size) -> list[list[BedPlace]]:
    """Returns the places of the rectangles on each bed. Each must fit the bed, as it is or turned."""
    # With a gap added to each rectangle and to the bed, rectangles may touch, and may reach the bed's edge.
    padded = [(width + SPACING, depth + SPACING) for width, depth in sizes]
    room = _Area(0, 0, bed[0] + SPACING + ROUNDING, bed[1] + SPACING + ROUNDING)
    measures: list[Callable[[Size], float]] = [lambda size: size[0] * size[1], max, min]
    tries = (_fill(padded, room, measure, in_rows) for measure, in_rows in product(measures, (True, False)))
    return min(tries, key=len)


def table_for(sizes: Sequence[Size]) -> Size:
    """Returns the size of a bed that holds them all, and is about as wide as they will be deep."""
    area = sum((width + SPACING) * (depth + SPACING) for width, depth in sizes)
    return max(1.2 * sqrt(area), *map(max, sizes)), sum(max(size) + SPACING for size in sizes)


def _fill(
    sizes: list[Size], room: _Area, measure: Callable[[Size], float], in_rows: bool
) -> list[list[BedPlace]]:
    """Returns the places on each bed, with the rectangles taken from the largest `measure` down.

    Each goes into the smallest free area that takes it, on the first bed that has one.
    """
    narrowest = min(map(min, sizes))
    beds: list[list[BedPlace]] = []
    free: list[tuple[int, _Area]] = []  # each after the number of its bed
    for index in sorted(range(len(sizes)), key=lambda index: -round(measure(sizes[index]), 6)):
        size = sizes[index]
        fitting = [(number, area) for number, area in free if _ways_in(size, area)]
        if fitting:
            number, area = min(fitting, key=lambda it: (it[0], it[1].width * it[1].depth))
            free.remove((number, area))
        else:
            number, area = len(beds), room
            beds.append([])
        width, depth = _ways_in(size, area)[0]
        beds[number].append(BedPlace(index, area.x, area.y, (width, depth) != size))
        rests = _rests(area, width, depth, in_rows)
        free += [(number, rest) for rest in rests if min(rest.width, rest.depth) >= narrowest]
    return beds


def _ways_in(size: Size, area: _Area) -> list[Size]:
    """Returns the ways round in which the size fits the area, first with the longer side along x."""
    ways = (max(size), min(size)), (min(size), max(size))
    return [(width, depth) for width, depth in ways if width <= area.width and depth <= area.depth]


def _rests(area: _Area, width: float, depth: float, in_rows: bool) -> list[_Area]:
    """Returns the two areas that a rectangle in the corner leaves: one beside it and one behind it."""
    beside = _Area(area.x + width, area.y, area.width - width, depth if in_rows else area.depth)
    behind = _Area(area.x, area.y + depth, area.width if in_rows else width, area.depth - depth)
    return [beside, behind]
