"""A board as the arrays that the kernels read, and the memory in which one thread runs them."""

from functools import cached_property
from itertools import combinations

import numpy as np

from packsat.models.lattice import Cell, Motion, add
from packsat.models.shape import shift_after
from packsat.native.words import Words
from packsat.search.designing.brief import Brief, Standard
from packsat.search.designing.kernels.cuts import Cutter
from packsat.search.designing.kernels.rivals import ITEMS, Packer
from packsat.search.designing.kernels.slides import Slider

_MOST_STATES = 2048  # a power of two; a cut that needs more for one split is passed over
_MOST_MOVABLE_SETS = 256

Tools = tuple[Cutter, Slider, Packer]


class Tables:
    def __init__(self, brief: Brief, standard: Standard) -> None:
        self._brief, self._standard = brief, standard
        self._shape, self._lattice = brief.board.shape, brief.board.shape.lattice
        self._numbers = {cell: number for number, cell in enumerate(brief.board.cells)}

    def uncut(self) -> Words:
        """Returns the cut with which a walk starts, in which every cell is a hole."""
        parts, cells = self._brief.parts, len(self._numbers)
        misfit = parts * self._standard.least + cells - self._brief.holes + self._rim.sum()
        return np.array([*[parts] * cells, *[0] * parts, cells, misfit], np.int64)

    def tools(self) -> Tools:
        """Returns new memory for one thread."""
        return self._cutter(), self._slider(), self._packer()

    def _cutter(self) -> Cutter:
        brief, standard = self._brief, self._standard
        bounds = [(standard.least, standard.most)] * brief.parts + [(brief.holes, brief.holes)]
        return Cutter(self._neighbours, self._rim, np.array(bounds, np.int64), _zeros(2, len(self._numbers)))

    @cached_property
    def _neighbours(self) -> Words:
        rows = [
            [self._numbers.get(other, number) for other in self._around(cell)]
            for cell, number in self._numbers.items()
        ]
        width = max(map(len, rows))
        return np.array([row + [number] * (width - len(row)) for number, row in enumerate(rows)], np.int64)

    def _around(self, cell: Cell) -> list[Cell]:
        is_one_layer = self._shape.size[2] == 1
        return [other for other in self._lattice.neighbours(cell) if not is_one_layer or other[2] == cell[2]]

    @cached_property
    def _rim(self) -> Words:
        """A flag for each cell on the outside, or no flags if holes may lie there."""
        rim = [any(other not in self._numbers for other in self._around(cell)) for cell in self._numbers]
        return np.array(rim, np.int64) * (self._standard.is_strict and rim.count(False) >= self._brief.holes)

    def _slider(self) -> Slider:
        parts = self._brief.parts
        x, y, z = self._shape.size if self._brief.needs_slides else (0, 0, 0)
        strides = (1, 2 * x + 3, (2 * x + 3) * (2 * y + 3))
        table, middles = strides[2] * (2 * z + 3), _zeros(parts + 1, parts + 1)
        for number, (earlier, later) in enumerate(combinations(range(parts), 2), 1):
            middles[later, earlier], middles[earlier, later] = number * table, -number * table
        return Slider(
            sides=(x, y, z),
            strides=strides,
            points=np.array(list(self._numbers), np.int64) @ np.array(strides, np.int64),
            middles=middles,
            overlaps=np.zeros(middles.max() + 2 * table, np.uint16),
            owners=np.full(len(self._numbers), parts, np.int64),
            states=_zeros(_MOST_STATES, parts + 3),
            slots=_zeros(2 * _MOST_STATES),
            blockers=_zeros(3, parts),
            sets=_zeros(_MOST_MOVABLE_SETS),
            waiting=_zeros(parts),
        )

    def _packer(self) -> Packer:
        parts, cells = self._brief.parts, len(self._numbers)
        points, sorts, cell_at = self._turned
        marks, rotations = self._marks
        items = cells + parts + 1
        words, placements = -(-items // 64), (parts * len(points) + 1) * cells + 1
        return Packer(
            points=points,
            sorts=sorts,
            cell_at=cell_at,
            marks=marks,
            rotations=rotations,
            members=_zeros(cells),
            shapes=_zeros(parts, len(points)),
            images=_zeros(len(marks)),
            left=_zeros(parts + 1),
            placements=_zeros(placements, ITEMS + words),
            order=_zeros(placements),
            frames=_zeros(parts + self._brief.holes + 1, 3),
            free=_zeros(words),
            tallies=_zeros(items),
        )

    @cached_property
    def _turned(self) -> tuple[Words, Words, Words]:
        """The points and the sorts of the cells after each rotation, and the cell at each point."""
        lattice, cells = self._lattice, list(self._numbers)
        images = [lattice.moved(cells, motion) for motion in lattice.rotations]
        if self._brief.board.flat:
            images = [image for image in images if len({z for _, _, z in image}) == 1]
        numbers = {sort: number for number, sort in enumerate(lattice.sorts)}
        sorts = np.array([[numbers[lattice.sort_of(cell)] for cell in image] for image in images], np.int64)
        axes = np.argsort(self._shape.size, kind="stable")[::-1]  # the longest first keeps the points few
        turned = (np.array(images, np.int64) - self._shape.origin)[:, :, axes]
        # Rows are so long that a piece which sticks out of one never reaches the board in the next.
        width, depth, _ = np.ptp(turned, axis=1).max(axis=0) + np.ptp(turned[0], axis=0) + 1
        points = np.ascontiguousarray(turned @ np.array([1, width, width * depth]))
        cell_at = np.full(points[0].max() + 1, -1, np.int64)
        cell_at[points[0]] = range(len(cells))
        return points, sorts, cell_at

    @cached_property
    def _marks(self) -> tuple[Words, int]:
        """A random word for each cell's image under each symmetry, and how many of those are rotations."""
        lattice, cells = self._lattice, len(self._numbers)
        rotations, every = self._symmetries(lattice.rotations), self._symmetries(lattice.motions)
        marks = np.random.default_rng(0).integers(1 << 62, size=cells, dtype=np.int64)
        return marks[np.array(list(rotations | every))], len(rotations)

    def _symmetries(self, motions: tuple[Motion, ...]) -> dict[tuple[int, ...], None]:
        """Returns, as keys, the permutations of the cells that the motions give."""
        permutations: dict[tuple[int, ...], None] = {}
        for motion in motions:
            shift = shift_after(self._shape, motion)
            image = [
                self._numbers.get(add(cell, shift), -1) for cell in self._lattice.moved(self._numbers, motion)
            ]
            if -1 not in image:
                permutations[tuple(image)] = None
        return permutations


def _zeros(*shape: int) -> Words:
    return np.zeros(shape, np.int64)
