"""Counts the buildable packings of BurrTools files with packsat and burrTxt, for the docs.

python benchmarks/taking_apart.py [--limit SECONDS] BURRTXT FILE...
"""

import argparse
import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from timing import PACKSAT, Run, packsat, publish, timed


def cpu_timed(command: Sequence[object], limit: float) -> tuple[float, Run]:
    """Other work on the machine changes the CPU time far less than the time on the clock."""
    before = os.times()
    run = timed(command, limit)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, run


def seconds_text(seconds: float, run: Run) -> str:
    return f"{'over ' if run.timed_out else ''}{seconds:.2f}"


def row(file: Path, burr_txt: Path, limit: float) -> list[object]:
    ours, run = cpu_timed([PACKSAT, "count", file, "--buildable", "--threads", 1, "--json"], limit)
    attempts = [cpu_timed([burr_txt, "-d", "-q", *reduce, file], limit) for reduce in ([], ["-r"])]
    theirs, their_run = min(attempts, key=lambda attempt: (attempt[1].timed_out, attempt[0]))
    count = "stopped" if run.timed_out else json.loads(run.output)["count"]
    solutions = "stopped" if their_run.timed_out else re.findall(r"(\d+) solutions", their_run.output)[-1]
    ratio = "" if run.timed_out else f"{'over ' if their_run.timed_out else ''}{theirs / ours:.1f}"
    times = [seconds_text(ours, run), f"{run.megabytes:.0f}", solutions, seconds_text(theirs, their_run)]
    return [f"`{file.stem}`", count, *times, ratio]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("burr_txt", type=Path, metavar="BURRTXT", help="the path of BurrTools' text solver")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE", help="an .xmpuzzle file")
    parser.add_argument("--limit", type=float, default=120, help="seconds after which a program is stopped")
    arguments = parser.parse_args()
    packsat("count", "six-piece-burr-level-5", "--buildable")  # warms the cache of compiled code
    rows = []
    for file in arguments.files:
        rows.append(row(file, arguments.burr_txt, arguments.limit))
        print(rows[-1], file=sys.stderr)
    header = ["Puzzle", "Buildable", "packsat, s", "Peak MB", "BurrTools' solutions", "burrTxt, s", "Ratio"]
    publish("benchmarks.md", "taking-apart", header, rows)


if __name__ == "__main__":
    main()
