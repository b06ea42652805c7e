"""Flat shapes as areas in mm, seen from above. The library Shapely joins and offsets them."""

from collections.abc import Iterator
from math import sqrt

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from packsat.decoders.geometry.solids import solid_of
from packsat.models.lattice import Cell, Lattice
from packsat.models.shape import Box, Shape, spans_of

Area = BaseGeometry  # any number of polygons, which may have holes
Floats = NDArray[np.float64]

NOTHING: Area = shapely.Polygon()
# On both grids of 60 degrees, every corner is a whole number of these steps from the origin.
_CORNER_STEPS = np.array([1 / 2, sqrt(3) / 6])


def outline_of(shape: Shape, unit: float) -> Area:
    """Returns the area that the cells cover. They are joined on whole coordinates, which leaves no cracks."""
    if isinstance(shape, Box) or shape.lattice.is_cubic:
        cells, steps = [shapely.box(*low[:2], *high[:2]) for low, high in spans_of(shape)], np.ones(2)
    else:
        corners = (corners_of(shape.lattice, cell) / _CORNER_STEPS for cell in shape.cells)
        cells, steps = [shapely.Polygon(each.round()) for each in corners], _CORNER_STEPS
    return shapely.transform(shapely.union_all(cells).simplify(0), lambda points: points * steps * unit)


def corners_of(lattice: Lattice, cell: Cell) -> Floats:
    """Returns the corners of a cell, anticlockwise, with a unit of 1."""
    solid = solid_of(lattice, cell)
    top = next(face for face in solid.faces if face.step == (0, 0, 1))
    half = 0.5 if lattice.is_cubic else 0  # the coordinates of a square are those of a corner
    return np.add([solid.corners[at][:2] for at in top.corners], lattice.position(cell)[:2]) + half


def offset(area: Area, distance: float) -> Area:
    """Returns the area with every side moved out by the distance, or in if it is negative."""
    return area.buffer(distance, join_style="mitre")


def polygons_of(area: Area) -> list[shapely.Polygon]:
    return [polygon for polygon in shapely.get_parts(area) if polygon.area]


def rings_of(area: Area) -> Iterator[Floats]:
    """Yields the corners of each closed line: a polygon's holes clockwise, then its rim anticlockwise."""
    for polygon in map(shapely.orient_polygons, polygons_of(area)):
        for ring in *polygon.interiors, polygon.exterior:
            yield shapely.get_coordinates(ring)[:-1]
