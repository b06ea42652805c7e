"""Slides by the manual's definition, cell by cell, and seeded puzzles to try them on."""

from functools import cache
from itertools import combinations, product
from random import Random

from brute_force import BruteForce, TooManyError, point
from random_puzzles import solved_puzzle

STEPS = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
SIDES = dict(zip(["right", "left", "back", "front", "top", "bottom"], STEPS, strict=True))
_MOST_STATES = 150


def shifted(cells, step, times=1):
    dx, dy, dz = (times * each for each in step)
    return frozenset((x + dx, y + dy, z + dz) for x, y, z in cells)


def _slides(state):
    """Each set of bodies without the first, each direction, and how far it can go: None if for ever."""
    far = 2 * max(abs(at) for body in state for cell in body for at in cell) + 1
    for size in range(1, len(state)):
        for movers in combinations(range(1, len(state)), size):
            moving = frozenset().union(*(state[at] for at in movers))
            still = frozenset().union(*(body for at, body in enumerate(state) if at not in movers))
            for step in STEPS:
                hits = (n for n in range(1, far + 1) if not still.isdisjoint(shifted(moving, step, n)))
                yield movers, step, next((hit - 1 for hit in hits), None)


@cache
def first_split(bodies):
    """The number of moves, the bodies that leave, and the state before that. None if there is no split."""
    depths = {bodies: 1}
    queue = [bodies]
    for state in queue:
        if len(queue) > _MOST_STATES:
            raise TooManyError
        for movers, step, distance in _slides(state):
            if distance is None:
                return depths[state], movers, state
            for times in range(1, distance + 1):
                after = tuple(shifted(b, step, times) if at in movers else b for at, b in enumerate(state))
                if after not in depths:
                    depths[after] = depths[state] + 1
                    queue.append(after)
    return None


def stuck_parts(bodies, labels):
    """The labels of the bodies that no slides separate."""
    if len(bodies) < 2:
        return []
    if (split := first_split(bodies)) is None:
        return [labels]
    _, movers, state = split
    sides = [movers, [at for at in range(len(state)) if at not in movers]]
    return [
        part
        for side in sides
        for part in stuck_parts(tuple(state[at] for at in side), [labels[at] for at in side])
    ]


def box_around(cells):
    return set(product(*(range(min(along) - 1, max(along) + 2) for along in zip(*cells, strict=True))))


class Builder(BruteForce):
    """`levels` has the first number of each buildable packing, or 0 if it needs no split."""

    def __init__(self, puzzle):
        super().__init__(puzzle, most_nodes=3000)
        if len(self.packings) > 60:
            raise TooManyError
        self.walls = self._walls(puzzle["board"].get("opening"))
        self.placed_groups = [entry.get("group", "") for entry in puzzle["pieces"] if "at" in entry]
        self.slots = {kind: [] for kind in self.bounds}  # a group for each copy on offer
        for entry in puzzle["pieces"]:
            if "at" not in entry:
                count = entry.get("count", 1)
                most = 20 if count == "any" else count[1] if isinstance(count, list) else count
                self.slots[self.kind_named[entry["name"]]] += [entry.get("group", "")] * most
        self.levels = {}
        for packing in self.packings:
            self._judge(packing)

    def _walls(self, opening):
        if opening is None:
            return frozenset()
        box = box_around(self.colour)
        if isinstance(opening, str):
            opening = box - shifted(box, SIDES[opening], -1)
        return frozenset(box - set(self.colour) - set(map(point, opening)))

    def _judge(self, packing):
        fixed = self.walls.union(*self.outlines)
        pieces = sorted(packing, key=lambda piece: sorted(piece[1]))
        bodies = [frozenset(cell for cell, _ in cells) for _, cells in pieces]
        bodies, kinds = (*[fixed] * bool(fixed), *bodies), ["fixed"] * bool(fixed) + [k for k, _ in pieces]
        parts = stuck_parts(bodies, kinds)
        groups = {group for slots in self.slots.values() for group in slots} - {""}
        if any(self._hold(parts, choice) for choice in product(groups, repeat=len(parts))):
            self.levels[packing] = ((len(bodies) > 1 and first_split(bodies)) or [0])[0]

    def _hold(self, parts, groups):
        needs = [(kind, group) for part, group in zip(parts, groups, strict=True) for kind in part]
        return all(
            not self.walls and set(self.placed_groups) == {group}
            if kind == "fixed"
            else needs.count((kind, group)) <= self.slots[kind].count(group)
            for kind, group in needs
        )

    def _mark(self, kind):
        everyone = [*self.placed_groups, *(group for slots in self.slots.values() for group in slots)]
        groups = {group if everyone.count(group) > 1 else "" for group in self.slots[kind]}
        return groups.pop() if len(groups) == 1 else kind

    def count(self, up_to, buildable):
        """The classes under the motions that keep the walls, and for buildable packings the groups."""
        packings = set(self.levels) if buildable else self.packings
        motions = [(image, kinds) for image, kinds in self._symmetries(up_to) if self._keeps_walls(image)]

        def images(packing):
            for image, kinds in motions:
                other = frozenset(
                    (kinds[kind], frozenset((image[c], colour) for c, colour in cells))
                    for kind, cells in packing
                )
                if other in self.packings and not (
                    buildable and any(self._mark(kind) != self._mark(kinds[kind]) for kind, _ in packing)
                ):
                    assert other in packings, "a motion that is taken for a symmetry changes the answer"
                    yield other

        return len({frozenset(images(packing)) for packing in packings})

    def _keeps_walls(self, image):
        return {image[cell] for cell in self.walls} == self.walls

    def moving_cells(self):
        return [*self.colour, *self.walls]


@cache
def built_puzzle(seed):
    """A puzzle and its brute force. Even seeds are plain puzzles in a box, and odd ones are tangles."""
    random = Random(seed)
    while True:
        puzzle = _tangle(random) if seed % 2 else _in_a_box(random)
        try:
            builder = Builder(puzzle)
        except TooManyError:
            continue
        is_telling = len(builder.levels) < len(builder.packings) or set(builder.levels.values()) - {1}
        if builder.packings and (is_telling or random.random() < 0.1):
            return puzzle, builder


def _in_a_box(random):
    puzzle, _ = solved_puzzle(random.randrange(48), with_features=True)
    return {**puzzle, "board": {**puzzle["board"], "opening": _opening(random, puzzle["board"]["cells"])}}


def _opening(random, cells):
    cells, side = set(map(point, cells)), random.choice(list(SIDES))
    if random.random() < 0.25:
        return side
    beyond = sorted(shifted(cells, SIDES[side]) - cells)
    axis, cut = random.randrange(3), random.randint(0, 2)
    return [cell for cell in beyond if cell[axis] <= cut]


def _tangle(random):
    """Scattered pieces lock easily. Often two of them are mirror twins, or copies."""
    size = random.choice([(3, 3, 2), (3, 3, 3), (3, 3, 3), (2, 2, 4), (4, 3, 2)])
    cells, count = list(product(*map(range, size))), random.randint(2, 4)
    owners = {cell: random.randrange(-(random.random() < 0.5), count) for cell in cells}
    if flips := random.choice([(), (0,), (0, 1), (0, 1, 2)]):
        for cell in cells:
            twin = tuple(size[axis] - 1 - at if axis in flips else at for axis, at in enumerate(cell))
            owners[twin] = -1 if twin == cell else {0: 1, 1: 0}.get(owners[cell], owners[cell])
    parts = [part for owner in range(count) if (part := [cell for cell in cells if owners[cell] == owner])]
    pieces = [{"name": f"p{at}", "cells": part} for at, part in enumerate(parts)]
    for piece in pieces:
        piece["group"] = random.choice(["", "a", "a", "b"])
        piece |= random.choice([{}, {}, {}, {"count": [0, 1]}, {"at": piece["cells"]}, {"distinct": True}])
    return {"board": {"cells": cells, "gaps": True}, "pieces": pieces or [{"name": "p", "cells": cells}]}
