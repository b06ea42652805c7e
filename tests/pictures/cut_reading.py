"""Reads cut files with libraries that did not write them, and works out cells without packsat's geometry."""

from functools import reduce
from io import StringIO
from math import atan2, sqrt

import dxfgrabber
import numpy as np
import shapely
import svgelements
from shapely.affinity import rotate, translate

import packsat

MM_PER_PIXEL = 25.4 / 96


def rings_in_svg(text):
    drawing = svgelements.SVG.parse(StringIO(text))
    rings = {"cut": [], "engrave": []}
    for path in drawing.elements(lambda element: isinstance(element, svgelements.Shape)):
        layer = {("#ff0000", None): "cut", (None, "#000000"): "engrave"}[path.stroke.hex, path.fill.hex]
        for *lines, last in (subpath.segments() for subpath in path.as_subpaths()):
            assert isinstance(last, svgelements.Close)
            points = [(line.end.x, drawing.height - line.end.y) for line in lines]
            rings[layer].append(shapely.Polygon(np.array(points) * MM_PER_PIXEL))
    return rings


def rings_in_dxf(text):
    drawing = dxfgrabber.read(StringIO(text))
    assert drawing.header["$INSUNITS"] == 4  # millimetres
    rings = {"cut": [], "engrave": []}
    for line in drawing.entities:
        assert (line.dxftype, line.is_closed) == ("LWPOLYLINE", True)
        assert line.color == drawing.layers[line.layer].color == {"cut": 1, "engrave": 7}[line.layer]
        rings[line.layer].append(shapely.Polygon(line.points))
    return rings


def areas_in(text):
    """The parts, from the largest outline down, and all that is engraved."""
    rings = (rings_in_svg if text.startswith("<svg") else rings_in_dxf)(text)
    assert all(ring.is_valid for layer in rings.values() for ring in layer)
    cut, engraved = (reduce(shapely.symmetric_difference, it, shapely.Polygon()) for it in rings.values())
    return sorted(shapely.get_parts(cut), key=lambda part: (-round(part.envelope.area), part.area)), engraved


def cut(subject, format="cut", **options):
    return areas_in(packsat.render(subject, format, **options))


def cell_area(grid, cell, unit):
    x, y, _ = cell
    if grid == "square":
        corners = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)]
    elif grid == "hexagon":
        angles = np.radians(range(30, 390, 60))
        corners = np.transpose(
            [x + y / 2 + np.cos(angles) / sqrt(3), y * sqrt(3) / 2 + np.sin(angles) / sqrt(3)]
        )
    else:
        base, tip = (y, y + 1) if (x + y) % 2 == 0 else (y + 1, y)
        corners = np.multiply([(x, base), (x + 2, base), (x + 1, tip)], (1 / 2, sqrt(3) / 2))
    return shapely.Polygon(np.multiply(corners, unit))


def grown(area, distance):
    return area.buffer(distance, join_style="mitre")


def cells_area(grid, cells, unit):
    """The cells overlap by a trace, so that they join."""
    return shapely.union_all([grown(cell_area(grid, cell, unit), 1e-6) for cell in cells]).simplify(1e-4)


def directions(polygon):
    return [atan2(y, x) for x, y in np.diff(polygon.exterior.coords, axis=0)]


def laid_onto(part, goal):
    """The part, turned and moved but not turned over, where it differs least from the goal."""
    moved = translate(part, goal.centroid.x - part.centroid.x, goal.centroid.y - part.centroid.y)
    own, wanted = (directions(shapely.orient_polygons(it)) for it in (part, goal))
    turns = {round(it - own[0], 6) for it in wanted}
    tries = (rotate(moved, turn, goal.centroid, use_radians=True) for turn in turns)
    return min(tries, key=lambda it: error(it, goal))


def error(part, goal):
    return part.boundary.hausdorff_distance(goal.boundary)


def sides(ring):
    return sorted(np.linalg.norm(np.diff(ring.coords, axis=0), axis=1))
