"""Times whole commands: searches and time limits, for docs/benchmarks.md."""

import json
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import median

from timing import PACKSAT, publish, timed

SEEDS = range(5)
MORON = [1, 4, 7, 8, 9, 10, 14, 15, 18]


@dataclass(frozen=True)
class Case:
    title: str
    command: str
    patience: int  # seconds, after which a run counts as endless
    size: list[int] | None  # of the packing, with the sides in rising order; None if there is none
    verdict: str = "Found"


CASES = [
    Case("Conway's cube", "solve conway", 20, [5, 5, 5]),
    Case("Moroń's nine squares", "solve moron-32x33", 20, [32, 33]),
    Case("The same times 100, sheet unknown", "solve moron-100.txt", 20, [3200, 3300]),
    Case("The squared square of order 21", "solve squared-square-21", 120, [112, 112]),
    Case("The partridge puzzle of order 8", "solve partridge-8", 60, [36, 36]),
    Case("Fixed tetrominoes on 29×29", "solve tetrominoes.toml --maximize cells", 20, [29, 29], "840 cells"),
    Case("Smallest box for the squares 1 to 20", "fit squares.txt", 60, [34, 85], "proved optimal"),
    Case("Dominoes on 20×20 less two corners", "solve mutilated.toml", 8, None, "colouring"),
]
HUGE = {
    "Eight pieces of 342 cells in 14×14×14": "large-pieces.toml",
    "L-trominoes on 300×300": "large-board.toml",
    "The pentacubes in 12×12×12, with gaps": "--pieces pentacubes --box 12x12x12 --gaps",
}


def write_puzzles(folder: Path) -> None:
    (folder / "moron-100.txt").write_text("".join(f"{side * 100} {side * 100}\n" for side in MORON))
    (folder / "squares.txt").write_text("".join(f"{side} {side}\n" for side in range(1, 21)))
    shapes = ["#\n#\n#\n#", "###\n#..", ".##\n##.", "##\n##", ".#.\n###"]
    entries = (f'[[pieces]]\npicture = """\n{shape}\n"""\ncount = "any"\nturn = "none"\n' for shape in shapes)
    (folder / "tetrominoes.toml").write_text("[board]\nbox = [29, 29]\n" + "".join(entries))
    cubes = [list(cell) for cell in product(range(7), repeat=3)]
    entries = (f"[[pieces]]\ncells = {cubes[:at] + cubes[at + 1 :]}\n" for at in range(1, 9))
    (folder / "large-pieces.toml").write_text("[board]\nbox = [14, 14, 14]\ngaps = true\n" + "".join(entries))
    (folder / "large-board.toml").write_text(
        '[board]\nbox = [300, 300]\n[[pieces]]\ncells = [[0, 0], [1, 0], [0, 1]]\ncount = "any"'
    )
    picture = "\n".join(["#" * 19 + ".", *["#" * 20] * 18, "." + "#" * 19])
    (folder / "mutilated.toml").write_text(
        f'[board]\npicture = """\n{picture}\n"""\n[[pieces]]\nbox = [1, 2]\ncount = 199\n'
    )


def seconds_for(case: Case, seed: int) -> float:
    """A wrong answer ends the benchmark."""
    command = [PACKSAT, *case.command.split(), "--seed", seed, "--format", "json"]
    run = timed(command, case.patience, expected_exit=0 if case.size else 1)
    if run.timed_out:
        return float("inf")
    size = sorted(json.loads(run.output)["size"]) if run.output else None
    if size != case.size or case.verdict not in run.errors:
        raise SystemExit(f"{case.command} with seed {seed} gave a wrong answer:\n{run.errors}")
    return run.seconds


def overrun(puzzle: str) -> str:
    """How long a count that is still being planned outlasts its limit, start-up included."""
    runs = [
        timed([PACKSAT, "count", *puzzle.split(), "--time-limit", limit], expected_exit=3).seconds - limit
        for limit in (1, 2, 4)
    ]
    return f"{max(runs):.1f}"


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_puzzles(Path(scratch))
        for case in CASES:
            times = [seconds_for(case, seed) for seed in SEEDS]
            rows.append([case.title, f"`{case.command}`", f"{median(times):.1f}", f"{max(times):.1f}"])
        overruns = [[title, overrun(puzzle)] for title, puzzle in HUGE.items()]
    publish("benchmarks.md", "overruns", ["Puzzle", "Seconds past the limit"], overruns)
    publish("benchmarks.md", "finding", ["Puzzle", "Command", "Median, s", "Slowest, s"], rows)


if __name__ == "__main__":
    main()
