"""Counts puzzles of hexagons, triangles and balls with packsat and burrTxt, for the docs.

python benchmarks/grids.py [--limit SECONDS] BURRTXT
"""

import argparse
import re
import tempfile
from pathlib import Path

from timing import packsat, publish, timed

# With whether BurrTools has the grid, and few enough packings to list.
PUZZLES = {
    "kanoodle-pyramid": True,
    "hexiamonds-6x6": True,
    "polyhexes-34-hexagon": False,
    "lozenges-6x6x6": False,
}


def with_burrtools(name: str, burr_txt: Path, limit: float) -> tuple[str, float]:
    """Its count and its time."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "puzzle.xmpuzzle"
        packsat("convert", name, file)
        attempts = [timed([burr_txt, "-q", *reduce, file], limit) for reduce in ([], ["-r"])]
    run = min(attempts, key=lambda attempt: attempt.seconds)
    return "stopped" if run.timed_out else re.findall(r"(\d+) assemblies", run.output)[-1], run.seconds


def row(name: str, burr_txt: Path, limit: float) -> list[object]:
    ours = packsat("count", name, "--threads", 1, repeats=3)
    theirs = ["", "", ""]
    if PUZZLES[name]:
        count, seconds = with_burrtools(name, burr_txt, limit)
        theirs = [count, f"{seconds:.2f}", f"{seconds / ours.seconds:.1f}"]
    return [f"`{name}`", ours.output.strip(), f"{ours.seconds:.2f}", *theirs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("burr_txt", type=Path, metavar="BURRTXT", help="the path of BurrTools' text solver")
    parser.add_argument("--limit", type=float, default=120, help="seconds after which it is stopped")
    arguments = parser.parse_args()
    rows = [row(name, arguments.burr_txt, arguments.limit) for name in PUZZLES]
    header = ["Puzzle", "Count", "packsat, s", "BurrTools' count", "burrTxt, s", "Ratio"]
    publish("benchmarks.md", "grids", header, rows)


if __name__ == "__main__":
    main()
