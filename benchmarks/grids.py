"""Counts puzzles of hexagons, triangles and balls with packsat and burrTxt, for the docs.

python benchmarks/grids.py [--limit SECONDS] BURRTXT
"""

import argparse
from pathlib import Path

from burr_tools import with_burr_txt
from timing import packsat, publish

# With whether BurrTools has the grid, and few enough packings to list.
PUZZLES = {
    "kanoodle-pyramid": True,
    "hexiamonds-6x6": True,
    "polyhexes-34-hexagon": False,
    "lozenges-6x6x6": False,
}


def row(name: str, burr_txt: Path, limit: float) -> list[object]:
    ours = packsat("count", name, "--threads", 1, repeats=3)
    theirs = ["", "", ""]
    if PUZZLES[name]:
        count, run = with_burr_txt(name, burr_txt, limit)
        theirs = [
            "stopped" if count is None else str(count),
            f"{run.seconds:.2f}",
            f"{run.seconds / ours.seconds:.1f}",
        ]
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
