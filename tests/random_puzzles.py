"""Seeded small puzzles. Most are cut from their board, so that they have packings."""

import json
from functools import cache
from itertools import product
from random import Random

from brute_force import BruteForce, TooManyError

RULES = ("range", "optional", "gaps", "colours", "fits", "at", "distinct", "apart")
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


def to_toml(puzzle):
    def table(header, entry):
        return "\n".join([header, *(f"{key} = {json.dumps(value)}" for key, value in entry.items()), ""])

    return "\n".join([table("[board]", puzzle["board"]), *(table("[[pieces]]", p) for p in puzzle["pieces"])])


@cache
def solved_puzzle(seed, with_rules):
    """A puzzle and its brute force. With rules, each seed has a mix of them."""
    random = Random(seed)
    while True:
        rules = (
            {RULES[seed % len(RULES)], *random.sample(RULES, random.randint(0, 3))} if with_rules else set()
        )
        puzzle = _puzzle(random, rules)
        try:
            brute = BruteForce(puzzle, most_nodes=4000)
        except TooManyError:
            continue
        if len(brute.packings) > 100:
            continue
        if seed % 3 == 0 and len({len(same) for same in brute.classes("mirror").values()}) < 2:
            continue  # a third must have classes of unequal sizes, which is where counts go wrong
        if brute.packings or random.random() < 0.15:
            return puzzle, brute


def _puzzle(random, rules):
    size = random.choice(_BOXES)
    cells = list(product(*map(range, size)))
    if random.random() < 0.3:
        cells = sorted(set(cells) - _symmetric_cells(random, size)) or cells
    board = {"cells": cells}
    if rules & {"colours", "fits"}:
        paint = random.choice([lambda c: "ab"[sum(c) % 2], lambda c: "a" if c[0] == 0 else "", lambda c: ""])
        board["colours"] = list(map(paint, cells))
    if "fits" in rules:
        board["fits"] = random.sample([["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]], random.randint(1, 3))
    if "optional" in rules and (optional := sorted(_symmetric_cells(random, size) & set(cells))):
        board["optional"] = optional
    if "gaps" in rules:
        board["gaps"] = random.choice([True, 1, 2, 3])
    parts = _cut(random, cells, connected="apart" not in rules)
    if rules & {"optional", "gaps"} and len(parts) > 1 and random.random() < 0.7:
        parts.remove(min(parts, key=len))
    pieces = [_piece(random, rules, part, f"p{index}") for index, part in enumerate(parts)]
    if "at" in rules:
        for piece in random.sample(pieces, min(len(pieces), random.randint(1, 2))):
            pieces[pieces.index(piece)] = {
                "name": piece["name"],
                "cells": piece["cells"],
                "at": piece["cells"],
            }
    return {"board": board, "pieces": _with_relatives(random, rules, pieces)}


def _symmetric_cells(random, size):
    cell = tuple(random.randrange(side) for side in size)
    choices = [
        {at, side - 1 - at} if random.random() < 0.7 else {at} for at, side in zip(cell, size, strict=True)
    ]
    return set(product(*choices))


def _cut(random, cells, connected):
    free, parts = set(cells), []
    usual = random.randint(2, 4)
    while free:
        part = [min(free)]
        for _ in range(random.choice([usual, usual, random.randint(1, 5)]) - 1):
            reach = 1 if connected else 2
            near = [
                c for c in sorted(free - set(part)) if any(_distance(c, other) <= reach for other in part)
            ]
            part += random.sample(near, min(1, len(near)))
        free -= set(part)
        parts.append(part)
    return parts


def _distance(first, second):
    return sum(abs(a - b) for a, b in zip(first, second, strict=True))


def _piece(random, rules, cells, name):
    piece = {
        "name": name,
        "cells": cells,
        "turn": random.choice(["any", "any", "any", "upright", "upright", "none"]),
    }
    if rules & {"colours", "fits"} and random.random() < 0.6:
        piece["colours"] = [random.choice(["", "ab"[sum(cell) % 2]]) for cell in cells]
    if "range" in rules and random.random() < 0.7:
        piece["count"] = random.choice([[0, 1], [0, 2], [1, 3], [2, 4], "any"])
    if "distinct" in rules and random.random() < 0.6:
        piece["distinct"] = True
    return piece


def _with_relatives(random, rules, pieces):
    """Swaps some pieces for copies or mirror twins of others of the same volume, or adds twins."""
    loose = [piece for piece in pieces if "at" not in piece]
    for piece in loose:
        model = random.choice(loose)
        twin = {**model, "cells": [(4 - x, *rest) for x, *rest in model["cells"]]}
        if len(model["cells"]) == len(piece["cells"]) and random.random() < 0.4:
            pieces[pieces.index(piece)] = {**random.choice([model, twin]), "name": piece["name"]}
        elif "range" in rules and random.random() < 0.3:
            pieces.append({**twin, "name": piece["name"] + "t", "count": random.choice([[0, 1], [0, 2]])})
    return pieces
