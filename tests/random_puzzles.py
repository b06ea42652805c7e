"""Seeded small puzzles. Most are cut from their board, so that they have packings."""

import json
from functools import cache
from itertools import product
from math import dist
from random import Random

import numpy as np
import pytest
from brute_force import BruteForce, TooManyError, point
from grid_geometry import GEOMETRIES

FEATURES = ("range", "optional", "gaps", "colours", "fits", "at", "distinct", "apart")
_BOXES = [
    (2, 2),
    (3, 2),
    (4, 2),
    (3, 3),
    (4, 3),
    (4, 4),
    (5, 2),
    (2, 2, 2),
    (3, 2, 2),
    (3, 3, 1),
    (2, 1, 4),
    (2, 3, 2),
]


def seeds(quick, slow, long=0):
    """Runs a test on the quick seeds. Other seeds are marked slow below `slow`, then long below `long`."""
    others = (
        pytest.param(seed, marks=pytest.mark.slow if seed < slow else pytest.mark.long)
        for seed in range(max(slow, long))
        if seed not in quick
    )
    return pytest.mark.parametrize("seed", [*quick, *others])


def to_toml(puzzle, grid="square"):
    def table(header, entry):
        return "\n".join([header, *(f"{key} = {json.dumps(value)}" for key, value in entry.items()), ""])

    name, _, on_triangles = grid.partition(" on ")
    layers = {"layers": "triangle"} if on_triangles else {}
    pieces = (table("[[pieces]]", piece | layers) for piece in puzzle["pieces"])
    return "\n".join([f'grid = "{name}"', table("[board]", puzzle["board"] | layers), *pieces])


def solved_puzzle(seed, with_features, grid="square"):
    """A puzzle and its brute force. With features, each seed has a mix of them."""
    return _solved_puzzle(seed, with_features, grid)


@cache
def _solved_puzzle(seed, with_features, grid):
    random = Random(seed)
    while True:
        features = (
            {FEATURES[seed % len(FEATURES)], *random.sample(FEATURES, random.randint(0, 3))}
            if with_features
            else set()
        )
        puzzle = _puzzle(random, features, grid)
        try:
            brute = BruteForce(puzzle, most_nodes=4000, grid=grid)
        except TooManyError:
            continue
        if len(brute.packings) > 100:
            continue
        if seed % 3 == 0 and len({len(same) for same in brute.classes("mirror").values()}) < 2:
            continue  # a third must have classes of unequal sizes, which is where counts go wrong
        if brute.packings or random.random() < 0.15:
            return puzzle, brute


def _puzzle(random, features, grid):
    whole = _Box(random) if grid == "square" else _Round(random, grid)
    cells = whole.cells
    if random.random() < 0.3:
        cells = sorted(set(cells) - whole.symmetric_cells(random)) or cells
    board = {"cells": cells}
    if features & {"colours", "fits"}:
        paint = random.choice([lambda c: "ab"[sum(c) % 2], lambda c: "a" if c[0] == 0 else "", lambda c: ""])
        board["colours"] = list(map(paint, cells))
    if "fits" in features:
        board["fits"] = random.sample([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], random.randint(1, 3))
    if "optional" in features and (optional := sorted(whole.symmetric_cells(random) & set(cells))):
        board["optional"] = optional
    if "gaps" in features:
        board["gaps"] = random.choice([True, 1, 2, 3])
    parts = _cut(random, cells, whole, connected="apart" not in features or "sphere" in grid)
    if features & {"optional", "gaps"} and len(parts) > 1 and random.random() < 0.7:
        parts.remove(min(parts, key=len))
    pieces = [_piece(random, features, part, f"p{index}") for index, part in enumerate(parts)]
    if grid not in ("square", "hexagon", "triangle"):
        pieces = [{**piece, "turn": "any"} for piece in pieces]
    if "at" in features:
        for piece in random.sample(pieces, min(len(pieces), random.randint(1, 2))):
            pieces[pieces.index(piece)] = {
                "name": piece["name"],
                "cells": piece["cells"],
                "at": piece["cells"],
            }
    return {"board": board, "pieces": _with_relatives(random, features, pieces, whole)}


class _Box:
    reach = 1

    def __init__(self, random):
        self._size = random.choice(_BOXES)
        self.cells = list(product(*map(range, self._size)))

    def symmetric_cells(self, random):
        cell = tuple(random.randrange(side) for side in self._size)
        sides = zip(cell, self._size, strict=True)
        return set(product(*({at, side - 1 - at} if random.random() < 0.7 else {at} for at, side in sides)))

    def distance(self, first, second):
        return sum(abs(a - b) for a, b in zip(first, second, strict=True))

    def mirrored(self, cells):
        return [(4 - x, *rest) for x, *rest in cells]


class _Round:
    """The cells that are nearest to the middle of a few neighbours, so that the board has symmetries."""

    def __init__(self, random, grid):
        self._geometry = geometry = GEOMETRIES[grid]
        self.reach, self.distance = geometry.reach, geometry.distance
        one_layer = grid not in ("rhombic", "tetra-octa") and random.random() < 0.5
        space = list(
            filter(geometry.is_cell, product(range(-3, 6), range(-3, 6), [0] if one_layer else range(-3, 6)))
        )
        first = random.choice([cell for cell in space if 0 <= min(cell) <= max(cell) < 3])
        near = [cell for cell in space if self.distance(cell, first) <= 2 * self.reach]
        middle = np.mean(
            [geometry.place(cell) for cell in [first, *random.choices(near, k=random.randrange(3))]], 0
        ).tolist()
        self._radii = {cell: round(dist(geometry.place(cell), middle), 6) for cell in space}
        beyond = sorted(self._radii.values())[random.randint(6, 15)]
        self._axes = 2 if one_layer and "sphere" not in grid and random.random() < 0.8 else 3
        self.cells = [cell[: self._axes] for cell in space if self._radii[cell] < beyond] or [
            first[: self._axes]
        ]

    def symmetric_cells(self, random):
        radius = self._radii[point(random.choice(self.cells))]
        return set(
            [cell for cell in self.cells if self._radii[point(cell)] == radius][: random.choice([2, 6])]
        )

    def mirrored(self, cells):
        reflection = min(self._geometry.keeping_up - self._geometry.rotations)
        return [self._geometry.image(point(cell), reflection)[: self._axes] for cell in cells]


def _cut(random, cells, whole, connected):
    free, parts = set(cells), []
    usual = random.randint(2, 4)
    while free:
        part = [min(free)]
        for _ in range(random.choice([usual, usual, random.randint(1, 5)]) - 1):
            reach = whole.reach * (1 if connected else 2)
            near = [
                c
                for c in sorted(free - set(part))
                if any(whole.distance(c, other) <= reach for other in part)
            ]
            part += random.sample(near, min(1, len(near)))
        free -= set(part)
        parts.append(part)
    return parts


def _piece(random, features, cells, name):
    piece = {
        "name": name,
        "cells": cells,
        "turn": random.choice(["any", "any", "any", "upright", "upright", "none"]),
    }
    if features & {"colours", "fits"} and random.random() < 0.6:
        piece["colours"] = [random.choice(["", "ab"[sum(cell) % 2]]) for cell in cells]
    if "range" in features and random.random() < 0.7:
        piece["count"] = random.choice([[0, 1], [0, 2], [1, 3], [2, 4], "any"])
    if "distinct" in features and random.random() < 0.6:
        piece["distinct"] = True
    return piece


def _with_relatives(random, features, pieces, whole):
    """Swaps some pieces for copies or mirror twins of others of the same volume, or adds twins."""
    loose = [piece for piece in pieces if "at" not in piece]
    for piece in loose:
        model = random.choice(loose)
        twin = {**model, "cells": whole.mirrored(model["cells"])}
        if len(model["cells"]) == len(piece["cells"]) and random.random() < 0.4:
            pieces[pieces.index(piece)] = {**random.choice([model, twin]), "name": piece["name"]}
        elif "range" in features and random.random() < 0.3:
            pieces.append({**twin, "name": piece["name"] + "t", "count": random.choice([[0, 1], [0, 2]])})
    return pieces
