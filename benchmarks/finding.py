"""Times finding, fitting and refusing as whole commands, and rewrites the table in docs/optimising.md."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from timing import PACKSAT, publish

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


def seconds_for(case: Case, seed: int, folder: Path) -> float:
    """A wrong answer ends the benchmark. A run that takes four times its target counts as endless."""
    command = [PACKSAT, *case.command.split(), "--seed", str(seed), "--format", "json"]
    started = time.perf_counter()
    try:
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=4 * case.target)
    except subprocess.TimeoutExpired:
        return float("inf")
    seconds = time.perf_counter() - started
    size = sorted(json.loads(run.stdout)["size"]) if run.stdout else None
    if (run.returncode, size) != (0 if case.size else 1, case.size) or case.verdict not in run.stderr:
        raise SystemExit(f"{case.command} with seed {seed} ended with {run.returncode}:\n{run.stderr}")
    return seconds


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        write_puzzles(Path(scratch))
        for case in CASES:
            times = [seconds_for(case, seed, Path(scratch)) for seed in SEEDS]
            rows.append(
                [case.title, f"`{case.command}`", f"{median(times):.1f}", f"{max(times):.1f}", case.target]
            )
    publish("optimising.md", "finding", ["Puzzle", "Command", "Median, s", "Slowest, s", "Target, s"], rows)


if __name__ == "__main__":
    main()
