"""The grids for the brute force, from real positions and real turns. It imports nothing from packsat."""

from functools import cache
from itertools import product
from math import cos, dist, pi, sin, sqrt

import numpy as np

_NEAR_THE_ORIGIN = sorted(product(range(6), repeat=3), key=sum)


def _turn(axis, parts):
    """By one of so many parts of a full turn."""
    axis, angle = np.array(axis) / np.linalg.norm(axis), 2 * pi / parts
    across = np.cross(np.eye(3), axis)
    return cos(angle) * np.eye(3) + sin(angle) * across + (1 - cos(angle)) * np.outer(axis, axis)


def _rounded(numbers):
    return tuple(np.round(np.ravel(numbers), 6).tolist())


class Geometry:
    """A motion is the position of a real matrix in `matrices`. Cells within `reach` of each other touch."""

    def __init__(self, place, turns, reach=1, is_translation=lambda step: True, is_cell=lambda cell: True):
        self.place, self.reach, self.is_translation, self.is_cell = place, reach, is_translation, is_cell
        self.matrices, seen = [np.eye(3)], {_rounded(np.eye(3))}
        for matrix in self.matrices:  # the list grows as it is walked
            for image in (turn @ matrix for turn in [*turns, -np.eye(3)]):
                if _rounded(image) not in seen:
                    seen.add(_rounded(image))
                    self.matrices.append(image)
        self.motions = range(len(self.matrices))
        self.rotations = {at for at in self.motions if np.linalg.det(self.matrices[at]) > 0}
        self.keeping_up = {at for at in self.motions if self.matrices[at][2, 2] > 0.999}
        for name in "image", "moved", "at_origin", "_cell_at", "_homeward":
            setattr(self, name, cache(getattr(self, name)))

    def image(self, cell, motion):
        return self._cell_at(
            tuple(round(each, 8) for each in (self.matrices[motion] @ self.place(cell)).tolist())
        )

    def _cell_at(self, goal):
        """Walks from cell to cell, towards a real point."""
        found = (0, 0, 0)
        while (gap := dist(self.place(found), goal)) > 1e-6:
            steps = (shifted(found, step) for step in product((-1, 0, 1), repeat=3))
            found = min(steps, key=lambda other: dist(self.place(other), goal))
            assert dist(self.place(found), goal) < gap
        return found

    def moved(self, shape, motion):
        """A shape is a frozenset of (cell, colour)."""
        return frozenset((self.image(cell, motion), colour) for cell, colour in shape)

    def at_origin(self, shape):
        """The same for all translations of a shape."""
        step = self._homeward(min(shape)[0])
        return frozenset((shifted(cell, step), colour) for cell, colour in shape)

    def _homeward(self, cell):
        return next(filter(self.is_translation, (difference(home, cell) for home in _NEAR_THE_ORIGIN)))

    def rotations_of(self, shape):
        return self.rotations

    def distance(self, first, second):
        return round(dist(self.place((*first, 0)[:3]), self.place((*second, 0)[:3])), 6)


class Balls(Geometry):
    def rotations_of(self, shape):
        """A reflection does to balls in a plane what some rotation does."""
        cells = np.array([cell for cell, _ in shape])
        return self.motions if np.linalg.matrix_rank(cells - cells[0]) < 3 else self.rotations


def shifted(cell, step):
    return (cell[0] + step[0], cell[1] + step[1], cell[2] + step[2])


def difference(cell, other):
    return (cell[0] - other[0], cell[1] - other[1], cell[2] - other[2])


def _triangle(cell):
    x, y, z = cell
    return ((x + 1) / 2, (y + (1 + (x + y) % 2) / 3) * sqrt(3) / 2, z / sqrt(3))


def _ball_on_triangles(cell):
    x, y, z = cell
    return (x + (y + z) / 2, (y + z / 3) * sqrt(3) / 2, z * sqrt(2 / 3))


def _voxel(cell):
    return tuple(each + 0.5 for each in cell)


def _is_rhombic(cell):
    return sorted(abs(each % 5 - 2) for each in cell) == [0, 1, 2]


def _is_tetra_octa(cell):
    """The middle of a block, or every second corner, by turns from block to block."""
    inside, blocks = [each % 3 for each in cell], sum(each // 3 for each in cell)
    return inside == [1, 1, 1] or (1 not in inside and (inside.count(2) + blocks) % 2 == 1)


_OF_CUBES = [_turn((0, 0, 1), 4), _turn((1, 0, 0), 4)]
_OF_PRISMS = [_turn((0, 0, 1), 6), _turn((1, 0, 0), 2)]
GEOMETRIES = {
    "square": Geometry(lambda cell: cell, _OF_CUBES),
    "hexagon": Geometry(lambda c: (c[0] + c[1] / 2, c[1] * sqrt(3) / 2, c[2]), _OF_PRISMS),
    "triangle": Geometry(_triangle, _OF_PRISMS, 0.6, lambda step: (step[0] + step[1]) % 2 == 0),
    "sphere": Balls(
        lambda c: (c[0] + c[2] / 2, c[1] + c[2] / 2, c[2] / sqrt(2)),
        [_turn((0, 0, 1), 4), _turn((1, 1, 0), 4)],
    ),
    "sphere on triangles": Balls(
        _ball_on_triangles, [_turn((0, 0, 1), 3), _turn(_ball_on_triangles((1, 1, -1)), 4)]
    ),
    "rhombic": Geometry(_voxel, _OF_CUBES, 1.5, lambda step: not any(each % 5 for each in step), _is_rhombic),
    "tetra-octa": Geometry(
        _voxel,
        _OF_CUBES,
        1.8,
        lambda step: not any(each % 3 for each in step) and sum(step) % 2 == 0,
        _is_tetra_octa,
    ),
}
