"""Seeded puzzles of boxes, and a plain search that says whether pieces go into a box."""

from itertools import product
from math import prod
from random import Random

from brute_force import orientations
from random_puzzles import to_toml

import packsat


def quick_seeds(start, stop):
    """Every third random puzzle must have classes of unequal sizes, which takes long and is no help here."""
    return [seed for seed in range(start, stop) if seed % 3]


def rectangles(sizes, **board):
    return packsat.load(packsat.loads("\n".join("x".join(map(str, size)) for size in sizes)), **board)


def sawn(size, pieces, seed):
    """The parts of a box after straight cuts."""
    random, parts = Random(seed), [tuple(size)]
    while len(parts) < pieces:
        parts.sort(key=prod)
        part = parts.pop()
        axis = part.index(max(part))
        cut = random.randint(part[axis] // 4 + 1, part[axis] * 3 // 4)
        parts += [(*part[:axis], side, *part[axis + 1 :]) for side in (cut, part[axis] - cut)]
    return parts


def pinwheel(width, height, a, b, c, d):
    """Five parts that no straight cut separates."""
    return [(b, c), (width - b, d), (width - a, height - d), (a, height - c), (b - a, d - c)]


def small_box_puzzle(seed, scale=1):
    """Boxes in a box under a mix of rules. About half have a packing."""
    random = Random(seed)
    size = random.choice([(4, 3), (4, 4), (5, 4), (6, 5), (5, 5), (3, 3, 2), (2, 2, 3), (3, 3, 3), (1, 4, 4)])
    parts = sawn(size, random.randint(2, 5), seed)
    if random.random() < 0.7:
        parts[0] = tuple(max(1, side + random.randint(-1, 1)) for side in parts[0])
    if random.random() < 0.3:
        parts.append(parts[0])
    pieces = [
        {
            "box": [side * scale for side in random.sample(part, len(part))],
            "turn": random.choice(["any", "any", "any", "upright", "none"]),
            "count": random.choice([1, 1, 1, 1, [0, 1], [1, 2], [0, 3]]),
        }
        for part in parts
    ]
    board = {"box": [side * scale for side in size]}
    if gaps := random.choice([0, 0, True, True, 2, 5]):
        board["gaps"] = gaps if gaps is True else gaps * scale ** len(size)
    if scale == 1 and random.random() < 0.2:
        pieces.append({"box": [1] * len(size), "at": [[random.randrange(side) for side in size]]})
    return packsat.loads(to_toml({"board": board, "pieces": pieces}))


def holds(entries, size):
    """Whether one of each entry, which has `cells`, goes into a box."""
    cells = {cell: 1 << number for number, cell in enumerate(product(*map(range, (*size, 1)[:3])))}
    choices = []
    for entry in sorted(entries, key=lambda entry: -len(entry["cells"])):
        moved = (
            [(x + dx, y + dy, z + dz) for (x, y, z), _ in shape]
            for shape in orientations(entry, flat=len(size) == 2)
            for dx, dy, dz in cells
        )
        choices.append({sum(map(cells.get, each)) for each in moved if all(cell in cells for cell in each)})

    def fill(taken, rest):
        return not rest or any(fill(taken | mask, rest[1:]) for mask in rest[0] if not taken & mask)

    return fill(0, choices)
