"""Sets up the arrays of the kernels, and calls them within a budget."""

from collections.abc import Iterable, Sequence
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from packsat.assembly.slides import batches, splitting, states
from packsat.assembly.slides.pairs import BOX, ENTRY, EVERY_WAY, FIELD, Pairs, Shapes
from packsat.assembly.slides.splitting import Bodies
from packsat.assembly.slides.states import Memory
from packsat.models.budget import Budget
from packsat.models.lattice import ORIGIN
from packsat.models.shape import Box, Shape
from packsat.models.tuning import TUNING
from packsat.native.words import Words

Flags = NDArray[np.bool_]

_STRIDES = np.array([1 << FIELD * axis for axis in range(3)])  # a cell times these is its place
_CACHE_ENTRIES = 2**16
# Past these, a packing is not searched: one state would take too long, or an offset would not fit its field.
_MOST_BODIES = 1000
_MOST_BOXES = 20_000
_MOST_LENGTH = 2 ** (FIELD - 3)  # of all bodies together


class ShapeTable:
    """Numbers the shapes, and caches the gaps between them. Each thread needs its own."""

    def __init__(self) -> None:
        self._numbers: dict[Shape, int] = {}
        self._boxes: list[Words] = []
        self._shapes = Shapes(_zeros(1), _zeros(0), _zeros(_CACHE_ENTRIES * ENTRY))
        self._loads: list[tuple[int, int, int]] = []  # what each shape adds to the three limits
        self._heaviest: tuple[int, ...] = (0, 0, 0)

    def number(self, shape: Shape) -> int:
        """Returns the shape's number, which does not depend on where it lies."""
        if shape not in self._numbers:
            plain = shape.at(ORIGIN)
            if plain not in self._numbers:
                self._numbers[plain] = len(self._boxes)
                self._boxes.append(np.array(_boxes_of(plain), np.int64).ravel())
                self._loads.append((1, len(self._boxes[-1]) // BOX, max(shape.size)))
                self._heaviest = tuple(map(max, self._heaviest, self._loads[-1]))
            self._numbers[shape] = self._numbers[plain]
        return self._numbers[shape]

    def can_search(self, shapes: Words, counts: Words) -> Flags:
        """Returns which packings are within the limits. `shapes` lists `counts[p]` bodies for each p."""
        limits, most_bodies = (_MOST_BODIES, _MOST_BOXES, _MOST_LENGTH), int(counts.max())
        if all(load * most_bodies <= limit for load, limit in zip(self._heaviest, limits, strict=True)):
            return np.ones(len(counts), np.bool_)
        totals = np.vstack([_zeros(3), np.cumsum(np.array(self._loads)[shapes], axis=0)])
        return np.asarray((np.diff(totals[_offsets(counts)], axis=0) <= limits).all(axis=1))

    def arrays(self) -> Shapes:
        if len(self._shapes.starts) <= len(self._boxes):
            starts = _offsets(np.array([len(boxes) for boxes in self._boxes]))
            self._shapes = Shapes(starts, np.concatenate(self._boxes), self._shapes.cache)
        return self._shapes


class Workspace:
    """Memory for packings of up to `count` bodies. The system allocates a page only once it is used."""

    def __init__(self, table: ShapeTable, count: int, budget: Budget, most_bytes: int | None = None) -> None:
        self._budget = budget
        width = max(1, (count + 7) // 8)
        size = 8 * width
        self._pairs = Pairs(width, _zeros(size * size), _zeros(size * width), _zeros(size * width))
        self._bodies = Bodies(_zeros(size), _zeros(size), _zeros(size) - 1, _zeros(size), _zeros(size))
        words = (TUNING.most_state_bytes if most_bytes is None else most_bytes) // 8
        slots = 1 << max(words // 4, 64).bit_length() - 1
        room = max(words - slots, 2 * (states.PLACES + size))
        self._memory = Memory(
            _zeros(states.COUNTERS),
            _zeros((states.STACK + 2 * size + 2) * width),
            np.empty(room, np.int64),
            np.empty(slots, np.int64),
        )
        self._arrays = table.arrays(), self._pairs, self._bodies, self._memory

    def decide(self, body_table: Words, starts: Words, indices: Words, most_states: float) -> Words:
        """Returns SPLIT, STUCK or FULL for each packing. The arguments are those of `batches.Batch`."""
        batch = self._batch(body_table, starts, indices, stops_early=False)
        batch.position[batches.PACKING] = -1
        self._run(batch, shortest=False, most_states=most_states)
        return batch.outcomes

    def lay(self, shapes: Words, places: Words) -> None:
        """Sets the bodies of the packing that `find_split` is to search."""
        self._bodies.shapes[: len(shapes)] = shapes
        self._bodies.places[: len(shapes)] = places
        self._bodies.measured_shapes[:] = -1

    def find_split(self, part: Sequence[int], shortest: bool, most_states: float = inf) -> int:
        """Returns SPLIT, STUCK or FULL for one part, starting from where the last split left it."""
        batch = self._batch(_zeros(0), _zeros(2), _zeros(0), stops_early=True)
        batch.members[: len(part)] = part
        batch.position[batches.COUNT] = batch.ends[0] = len(part)
        return self._run(batch, shortest, most_states)

    def path(self, part: Sequence[int]) -> list[Words]:
        """Returns the members' places at the start and after each move of the split just found."""
        size, numbers = states.PLACES + len(part), [int(self._memory.counters[states.VISITED])]
        while numbers[-1]:
            numbers.append(int(self._memory.states[numbers[-1] * size + states.PARENT]))
        return [self._memory.states[at * size + states.PLACES : (at + 1) * size] for at in numbers[::-1]]

    def blocking(self, part: Sequence[int]) -> NDArray[np.uint8]:
        """Returns a matrix of the directions in which one member meets another, after the last split."""
        rows = self._pairs.blocking.astype("<i8").view(np.uint8).reshape(8 * self._pairs.width, -1)
        return rows[np.ix_(part, part)] | np.eye(len(part), dtype=np.uint8) * np.uint8(EVERY_WAY)

    def _batch(self, body_table: Words, starts: Words, indices: Words, stops_early: bool) -> batches.Batch:
        outcomes, position = _zeros(len(starts) - 1), _zeros(batches.POSITION)
        members, ends, groups = (np.zeros_like(self._bodies.shapes) for _ in range(3))
        return batches.Batch(
            body_table, starts, indices, outcomes, position, members, ends, groups, stops_early
        )

    def _run(self, batch: batches.Batch, shortest: bool, most_states: float = inf) -> int:
        """Calls the kernel until it is done, and returns its last outcome."""
        counters, outcome = self._memory.counters, splitting.PAUSED
        counters[:] = 0
        counters[states.IS_SHORTEST] = shortest
        counters[states.MOST_STATES] = min(most_states, len(self._memory.slots) // 2)
        while outcome == splitting.PAUSED:
            self._budget.check()
            counters[states.WORK] = TUNING.words_per_call
            outcome = batches.decide(*self._arrays, batch)
        self._budget.record({"slide states": int(counters[states.ALL_VISITED])})
        return outcome


def places_of(origins: ArrayLike) -> Words:
    return np.asarray(np.asarray(origins) @ _STRIDES)


def body_table_of(shapes: ArrayLike, origins: ArrayLike, groups: ArrayLike) -> Words:
    """Returns the table of the bodies that packings may consist of: shape, place and group in each row."""
    return np.column_stack([shapes, places_of(origins), groups]).astype(np.int64)


def decide_all(
    shapes: ShapeTable, body_table: Words, indices: Words, counts: Words, budget: Budget, at_once: bool
) -> tuple[Flags, Flags, Flags]:
    """Returns three flags for each packing: it comes apart, it is stuck, it is too large to search.

    `indices` has the rows of the body table for one packing after another, and `counts` how many each has.
    With `at_once`, a packing comes apart only if no split needs a slide before it.
    """
    fits = shapes.can_search(body_table[indices, batches.SHAPE], counts)
    if not fits.all():
        indices, counts = indices[np.repeat(fits, counts)], counts * fits
    space = Workspace(shapes, int(counts.max()), budget, most_bytes=0 if at_once else None)
    outcomes = space.decide(body_table.ravel(), _offsets(counts), indices, most_states=1 if at_once else inf)
    return fits & (outcomes == splitting.SPLIT), outcomes == splitting.STUCK, ~fits


def first_levels(
    shapes: ShapeTable, body_table: Words, indices: Words, counts: Words, budget: Budget
) -> Words:
    """Returns the fewest moves to each packing's first split, or 0 if not known. See `decide_all`."""
    at_once, _, too_large = decide_all(shapes, body_table, indices, counts, budget, at_once=True)
    space, starts = Workspace(shapes, int(counts.max()), budget), _offsets(counts)
    # Bodies that are all in groups may have been let through with no split at all.
    ungrouped = np.diff(_offsets(body_table[indices, batches.GROUP] == 0)[starts])
    levels = (at_once & (counts > 1) & (ungrouped > 0)).astype(np.int64)
    for at in np.flatnonzero(~(at_once | too_large)).tolist():
        bodies, whole = body_table[indices[starts[at] : starts[at + 1]]], range(counts[at])
        space.lay(bodies[:, batches.SHAPE], bodies[:, batches.PLACE])
        if space.find_split(whole, shortest=True) == splitting.SPLIT:
            levels[at] = len(space.path(whole))
    return levels


def _offsets(counts: Words | Flags) -> Words:
    return np.concatenate([_zeros(1), np.cumsum(counts, dtype=np.int64)])


def _zeros(count: int) -> Words:
    return np.zeros(count, np.int64)


def _boxes_of(shape: Shape) -> list[tuple[int, ...]]:
    """Returns a few boxes that make up a shape at the origin, each as its low and high corner."""
    if isinstance(shape, Box):
        return [(*ORIGIN, *shape.size)]
    boxes: list[tuple[int, ...]] = [(x, y, z, x + 1, y + 1, z + 1) for x, y, z in shape.cells]
    for axis in sorted(range(3), key=lambda axis: -shape.size[axis]):
        boxes = _joined(boxes, axis)
    return boxes


def _joined(boxes: Iterable[tuple[int, ...]], axis: int) -> list[tuple[int, ...]]:
    """Returns the boxes, with those joined that have one cross-section and meet along the axis."""
    high = axis + 3
    ending_at: dict[tuple[int, ...], int] = {}  # for a cross-section and where it ends, where it begins
    for box in sorted(boxes, key=lambda box: box[axis]):
        section = (*box[:axis], 0, *box[axis + 1 : high])
        begin = ending_at.pop((*section, box[axis], *box[high + 1 :]), box[axis])
        ending_at[*section, *box[high:]] = begin
    return [(*box[:axis], begin, *box[axis + 1 :]) for box, begin in ending_at.items()]
