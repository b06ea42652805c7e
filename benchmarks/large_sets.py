"""Times packing whole families of pieces on one thread, and asks two other programs for a packing too.

python benchmarks/large_sets.py [--polycube PATH] [--burrtxt PATH] [--limit SECONDS]
"""

import argparse
import sys
import tempfile
from itertools import product
from pathlib import Path
from statistics import median

from timing import PACKSAT, publish, timed

import packsat

SEEDS = range(5)
CATALOGUED = [
    *["hexominoes-15x15-slot", "one-sided-hexominoes-18x20", "heptominoes-23x33", "octominoes-51x58"],
    *["hexacubes-10x10x10", "hexahexes-17x29", "octiamonds-12x22"],
]
# These leave out the pieces that have a hole.
OTHERS = {
    "heptominoes-7x107": {"board": {"box": [107, 7]}, "pieces": [{"set": "heptominoes", "without": ["43"]}]},
    "octominoes-35x83": {
        "board": {"cells": [cell for cell in product(range(83), range(35)) if cell != (41, 18)]},
        "pieces": [{"set": "octominoes", "without": ["64", "67", "141", "144", "149", "151"]}],
    },
}
NOT_ITS_KIND = "not for this puzzle"


def first_find(command: list[object], sign: str, limits: list[float]) -> str:
    """The first of the limits within which the program prints the sign of a packing."""
    for limit in limits:
        # Neither program stops at a packing, and a buffer would be lost when it is killed.
        if sign in timed(["stdbuf", "-oL", *command], limit).output:
            return f"one within {limit:.1f} s"
    return f"none in {limits[-1]:.0f} s"


def with_burr_txt(puzzle: packsat.Puzzle, program: Path, folder: Path, limits: list[float]) -> str:
    if puzzle.grid == "hexagon" or puzzle.pieces[0].turn != "any":
        return NOT_ITS_KIND
    packsat.convert(puzzle, folder / "puzzle.xmpuzzle")
    return first_find([program, "-q", "-s", folder / "puzzle.xmpuzzle"], "+---", limits)


def with_polycube(puzzle: packsat.Puzzle, program: Path, folder: Path, limits: list[float]) -> str:
    if puzzle.board is None or puzzle.grid != "square":
        return NOT_ITS_KIND
    shape, is_one_sided = puzzle.board.shape, puzzle.pieces[0].turn == "upright"
    parts = [("M", piece.cells) for piece in puzzle.pieces for _ in range(piece.least)]
    parts += [("S", (cell,)) for cell in product(*map(range, shape.size)) if cell not in shape]
    lines = ["D:xDim={}:yDim={}:zDim={}".format(*shape.size) + ":oneSide" * is_one_sided]
    for number, (role, cells) in enumerate(parts):
        layout = ", ".join(" ".join(map(str, cell)) for cell in cells)
        lines.append(f"C:name=P{number}:type={role}:layout={layout}")
    (folder / "puzzle.def").write_text("\n".join([*lines, "~D\n"]))
    return first_find([program, "-V", "--", folder / "puzzle.def"], "SOLUTION 1 ", limits)


def row(name: str, arguments: argparse.Namespace, folder: Path) -> list[object]:
    puzzle, source = packsat.load(OTHERS.get(name, name)), name
    if name in OTHERS:
        packsat.convert(puzzle, source := str(folder / "puzzle.toml"))
    runs = [timed([PACKSAT, "solve", source, "--threads", 1, "--seed", seed]) for seed in SEEDS]
    seconds, megabytes = [run.seconds for run in runs], max(run.megabytes for run in runs)
    limits = sorted({median(seconds), max(median(seconds), arguments.limit)})
    peers = [
        ask(puzzle, program, folder, limits) if program else "not run"
        for ask, program in ((with_burr_txt, arguments.burrtxt), (with_polycube, arguments.polycube))
    ]
    pieces = sum(piece.least for piece in puzzle.pieces)
    title = name if name in OTHERS else f"`{name}`"
    return [title, pieces, f"{median(seconds):.1f}", f"{max(seconds):.1f}", f"{megabytes:.0f}", *peers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polycube", type=Path, help="the path of its program; without it, it is left out")
    parser.add_argument("--burrtxt", type=Path, help="the same for BurrTools' text solver")
    parser.add_argument("--limit", type=float, default=10, help="seconds for a peer's second try")
    arguments, rows = parser.parse_args(), []
    timed([PACKSAT, "solve", CATALOGUED[0]])  # this compiles the search
    with tempfile.TemporaryDirectory() as scratch:
        for name in [*CATALOGUED, *OTHERS]:
            rows.append(row(name, arguments, Path(scratch)))
            print(rows[-1], file=sys.stderr)
    header = ["Puzzle", "Pieces", "Median, s", "Slowest, s", "Peak MB", "`burrTxt` finds", "polycube finds"]
    publish("benchmarks.md", "large-sets", header, rows)


if __name__ == "__main__":
    main()
