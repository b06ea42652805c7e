"""Times whole commands on thousands of pieces, for docs/benchmarks.md."""

import json
import tempfile
from contextlib import chdir
from math import prod
from pathlib import Path
from random import Random

from timing import PACKSAT, Run, publish, timed

RUNS = 3
FOR_A_SECOND = "--time-limit 1 --format json"


def sawn(side: int, pieces: int) -> list[tuple[int, ...]]:
    """Returns the parts of a square, whose largest part is cut in two again and again."""
    random, parts = Random(1), [(side, side)]
    while len(parts) < pieces:
        parts.sort(key=prod)
        short, long = sorted(parts.pop())
        cut = random.randint(long // 4, 3 * long // 4)
        parts += [(short, cut), (short, long - cut)]
    return parts


def write_puzzles() -> None:
    random = Random(1)
    lists = {
        "sawn-1000.txt": sawn(40_000, 1000),
        "rectangles-9000.txt": [(random.randint(10, 999), random.randint(10, 999)) for _ in range(9000)],
        "cuboids-9000.txt": [tuple(random.randint(10, 99) for _ in range(3)) for _ in range(9000)],
    }
    for name, sizes in lists.items():
        Path(name).write_text("".join("x".join(map(str, size)) + "\n" for size in sizes))
    pair = [(0, 0), (1, 0), (0, 1)], [(2, 0), (1, 1), (2, 1)]
    for side in 6, 12:
        corners = [(x, y, z) for z in range(side) for y in range(0, side, 2) for x in range(0, side, 3)]
        cells = [[(x + dx, y + dy, z) for dx, dy in piece] for x, y, z in corners for piece in pair]
        packing = {"size": [side] * 3, "pieces": [{"name": "V", "cells": each} for each in cells]}
        Path(f"cube-{side}.json").write_text(json.dumps(packing))
        entry = f'name = "V"\ncells = {json.dumps(pair[0])}\ncount = {len(cells)}'
        Path(f"cube-{side}.toml").write_text(f"[board]\nbox = {[side] * 3}\n[[pieces]]\n{entry}\n")


def refusal(run: Run) -> str:
    return "refused as too large"


def fullness(run: Run) -> str:
    packing = json.loads(run.output)
    filled = sum(prod(piece["size"]) for piece in packing["pieces"])
    return f"{filled / prod(packing['size']):.0%} full"


def length(run: Run) -> str:
    return f"{run.output.count('Step ')} steps, {len(run.output) / 1e6:.1f} MB"


# Each command with its exit code, and what to say of its result.
CASES = [
    ("count sawn-1000.txt --box 40000x40000 --time-limit 1", 2, refusal),
    (f"fit rectangles-9000.txt {FOR_A_SECOND}", 3, fullness),
    (f"fit cuboids-9000.txt {FOR_A_SECOND}", 3, fullness),
    (f"solve rectangles-9000.txt --box 30000x30000 --maximize cells {FOR_A_SECOND}", 3, fullness),
    ("draw cube-6.toml cube-6.json --format steps", 0, length),
    ("draw cube-12.toml cube-12.json --format steps", 0, length),
]


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_puzzles()
        for command, code, result_of in CASES:
            runs = [timed([PACKSAT, *command.split()], expected_exit=code) for _ in range(RUNS)]
            median = sorted(runs, key=lambda run: run.seconds)[RUNS // 2]
            rows.append([f"`{command}`", f"{median.seconds:.1f}", result_of(median)])
    publish("benchmarks.md", "large-inputs", ["Command", "Seconds", "Result"], rows)


if __name__ == "__main__":
    main()
