"""Seeded rules for the random puzzles, and their meanings for the brute force, by real distances."""

from copy import copy
from functools import cache, partial
from itertools import combinations, product
from random import Random

from brute_force import BruteForce, orientations, point
from random_puzzles import solved_puzzle

_NEIGHBOURS = {
    "square": (4, 6),
    "hexagon": (6, 8),
    "triangle": (3, 5),
    "rhombic": (0, 4),
    "tetra-octa": (0, 4),
}


class Judge:
    """Has a method for each rule, which tells whether a list of (kind, cells) keeps it."""

    def __init__(self, description, brute, grid):
        self.cells = set(brute.colour)
        placed = [entry for entry in description["pieces"] if "at" in entry]
        self.kinds = {entry["name"]: (orientations(entry, brute.flat, brute.geometry), 0) for entry in placed}
        self.kinds |= brute.kind_named
        self.placed = [(self.kinds[entry["name"]], set(map(point, entry["at"]))) for entry in placed]
        distance, reach = brute.geometry.distance, brute.geometry.reach
        self.near = {a: {b for b in self.cells if 0 < distance(a, b) <= reach} for a in self.cells}
        if grid == "tetra-octa":  # the eight corners of an octahedron are all near, but not all share a face
            middles = {cell for cell in self.cells if cell[0] % 3 == 1}
            self.near = {
                a: {b for b in near if distance(a, b) == 1 or middles & {a, b}}
                for a, near in self.near.items()
            }
        all_round = _NEIGHBOURS.get(grid, (0, 12))[not brute.flat]
        self.rim = {cell for cell in self.cells if len(self.near[cell]) < all_round}

    def pieces(self, packing):
        return [*self.placed, *((kind, {cell for cell, _ in painted}) for kind, painted in packing)]

    def _named(self, pieces, names):
        return [cells for kind, cells in pieces if not names or kind in [self.kinds[it] for it in names]]

    def _touch(self, one, other):
        return one != other and any(self.near[cell] & other for cell in one)

    def border(self, pieces, *names):
        return all(cells & self.rim for cells in self._named(pieces, names))

    def inside(self, pieces, *names):
        return not any(cells & self.rim for cells in self._named(pieces, names))

    def touch(self, pieces, first, second):
        seconds = self._named(pieces, [second])
        return all(any(self._touch(a, b) for b in seconds) for a in self._named(pieces, [first]))

    def apart(self, pieces, *names):
        return not any(self._touch(a, b) for a, b in combinations(self._named(pieces, names), 2))

    def no_crossroads(self, pieces):
        blocks = ({(x + a, y + b, 0) for a in (0, 1) for b in (0, 1)} for x, y, _ in self.cells)
        return all(sum(bool(cells & block) for _, cells in pieces) < 4 for block in blocks)

    def fault_free(self, pieces):
        def is_split(cells, axis, line):
            return len({cell[axis] < line for cell in cells}) == 2

        lines = [line for line in product(range(3), range(-9, 9)) if is_split(self.cells, *line)]
        return all(any(is_split(cells, *line) for _, cells in pieces) for line in lines)

    def colourable(self, pieces, number, coloured=()):
        if len(coloured) == len(pieces):
            return True
        cells = pieces[len(coloured)][1]
        taken = {it for it, (_, other) in zip(coloured, pieces, strict=False) if self._touch(cells, other)}
        free = set(range(int(number))) - taken
        return any(self.colourable(pieces, number, (*coloured, colour)) for colour in free)

    def few_on(self, pieces, name, cells, least, most):
        return least <= sum(bool(each & set(cells)) for each in self._named(pieces, [name])) <= most

    def even_on(self, pieces, cells):
        return sum(bool(each & set(cells)) for _, each in pieces) % 2 == 0

    def filled(self, pieces, cell):
        return any(cell in cells for _, cells in pieces)


def few_on(name, cells, least, most, view):
    """As "at least so many are false", so that the literals are negated."""
    there = set(view.covering(cells)).intersection(view.placements_of(name))
    yield [-each for each in there], len(there) - most, len(there) - least


def even_on(cells, view):
    """A sum, made even by pairs of equal helpers. Which pairs are true is not settled."""
    pairs = [(view.new_variable(), view.new_variable()) for _ in cells]
    yield from (([one, -other], 1, 1) for one, other in pairs)
    yield [*view.covering(cells), *(each for pair in pairs for each in pair)], 2 * len(cells), 2 * len(cells)


def filled(cell, view):
    yield view.gaps_on(cell), 0, 0


def _random_rule(random, judge, grid, flat):
    """A rule as packsat takes it, and its test."""
    names, cells = sorted(judge.kinds), sorted(judge.cells)
    some_names = random.sample(names, min(len(names), random.randint(1, 3)))
    some_cells = random.sample(cells, min(len(cells), 3))
    rules = [
        ("border", *random.choice([[], some_names])),
        ("inside", some_names[0]),
        ("touch", random.choice(names), random.choice(names)),
        ("apart", *some_names),
        ("colourable", str(random.randint(2, 3))),
        *[("fault-free",)] * (grid == "square"),
        *[("no-crossroads",)] * (3 if grid == "square" and flat else 0),
        (few_on, some_names[0], some_cells, *random.choice([(0, 0), (1, 1), (0, 1), (1, 9)])),
        (even_on, some_cells),
        (filled, some_cells[0]),
    ]
    rule, *arguments = random.choice(rules)
    test = getattr(judge, rule.replace("-", "_") if isinstance(rule, str) else rule.__name__)
    given = " ".join([rule, *arguments]) if isinstance(rule, str) else partial(rule, *arguments)
    return given, lambda packing: test(judge.pieces(packing), *arguments)


def with_twins(random):
    """Mirror twins in unlike ranges, so that only some packings have a mirror image, with other pieces."""
    ell, step = [(0, 0), (1, 0), (2, 0), (0, 1)], [(0, 0), (1, 0), (1, 1), (2, 1)]
    shapes = [*(twin for cells in (ell, step) for twin in (cells, [(2 - x, y) for x, y in cells])), ell[:3]]
    pieces = [
        {"name": f"p{at}", "cells": cells, "turn": "upright", "count": [0, random.randint(1, 2)]}
        for at, cells in enumerate(shapes)
    ]
    board = {"cells": list(product(range(3), range(random.randint(3, 4)))), "gaps": random.randint(1, 2)}
    description = {"board": board, "pieces": pieces}
    return description, BruteForce(description)


def _with_even_twins(random):
    """One of each mirror twin, so that only a rule that names one can break the mirror's symmetry."""
    ell = [(0, 0), (1, 0), (2, 0), (0, 1)]
    shapes = [(ell, 1), ([(2 - x, y) for x, y in ell], 1), (ell[:2], 2), (ell[:3], 1), (ell[:1], 1)]
    pieces = [
        {"name": f"p{at}", "cells": cells, "turn": "upright", "count": count}
        for at, (cells, count) in enumerate(shapes)
    ]
    if random.random() < 0.5:
        pieces[2:] = [{**pieces[2], "count": 4}]
    description = {"board": {"cells": list(product(range(4), range(4)))}, "pieces": pieces}
    return description, BruteForce(description, most_nodes=10**6)


@cache
def ruled_puzzle(seed, grid="square"):
    """A puzzle, one or two rules, and a brute force that has only the packings which keep them."""
    random = Random(seed)
    if grid == "square" and seed % 5 == 0:
        description, plain = (with_twins if seed % 10 else _with_even_twins)(random)
    else:
        description, plain = solved_puzzle(seed, seed % 4 > 0, grid)
    judge, rules, kept = Judge(description, plain, grid), [], plain.packings
    for _ in range(random.choice([1, 1, 2])):
        for _ in range(12):  # most rules let all packings through, or none
            rule, test = _random_rule(random, judge, grid, plain.flat)
            if 0 < len(passing := set(filter(test, kept))) < len(kept):
                break
        rules, kept = [*rules, rule], passing
    brute = copy(plain)
    brute.packings, brute.plain = kept, plain
    brute.classes = cache(partial(BruteForce.classes, brute))
    return description, rules, brute
