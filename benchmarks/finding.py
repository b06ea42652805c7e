"""Times finding, fitting and refusing as whole commands, and rewrites the table in docs/optimising.md."""

import json
import tempfile
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from timing import PACKSAT, publish, timed

SEEDS = range(5)
MORON = [1, 4, 7, 8, 9, 10, 14, 15, 18]


@dataclass(frozen=True)
class Case:
    title: str
    command: str
    target: int  # seconds
    size: list[int] | None  # of the packing, with the sides in rising order; None if there is none
    verdict: str = "Found"


CASES = [
    Case("Conway's cube", "solve conway", 5, [5, 5, 5]),
    Case("Moroń's nine squares", "solve moron-32x33", 5, [32, 33]),
    Case("The same times 100, sheet unknown", "solve moron-100.txt", 5, [3200, 3300]),
    Case("The squared square of order 21", "solve squared-square-21", 30, [112, 112]),
    Case("Smallest box for the squares 1 to 20", "fit squares.txt", 15, [34, 85], "proved optimal"),
    Case("Dominoes on 20×20 less two corners", "solve mutilated.toml", 2, None, "colouring"),
]


def write_puzzles(folder: Path) -> None:
    (folder / "moron-100.txt").write_text("".join(f"{side * 100} {side * 100}\n" for side in MORON))
    (folder / "squares.txt").write_text("".join(f"{side} {side}\n" for side in range(1, 21)))
    picture = "\n".join(["#" * 19 + ".", *["#" * 20] * 18, "." + "#" * 19])
    (folder / "mutilated.toml").write_text(
        f'[board]\npicture = """\n{picture}\n"""\n[[pieces]]\nbox = [1, 2]\ncount = 199\n'
    )


def seconds_for(case: Case, seed: int) -> float:
    """A wrong answer ends the benchmark. A run that takes four times its target counts as endless."""
    command = [PACKSAT, *case.command.split(), "--seed", seed, "--format", "json"]
    run = timed(command, 4 * case.target, expected_exit=0 if case.size else 1)
    if run.timed_out:
        return float("inf")
    size = sorted(json.loads(run.output)["size"]) if run.output else None
    if size != case.size or case.verdict not in run.errors:
        raise SystemExit(f"{case.command} with seed {seed} gave a wrong answer:\n{run.errors}")
    return run.seconds


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        write_puzzles(Path(scratch))
        for case in CASES:
            times = [seconds_for(case, seed) for seed in SEEDS]
            rows.append(
                [case.title, f"`{case.command}`", f"{median(times):.1f}", f"{max(times):.1f}", case.target]
            )
    publish("optimising.md", "finding", ["Puzzle", "Command", "Median, s", "Slowest, s", "Target, s"], rows)


if __name__ == "__main__":
    main()
