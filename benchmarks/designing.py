"""Times `packsat design` on one thread, for the docs.

python benchmarks/designing.py [--burrtxt PATH] [commands] [published] [long]
"""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from timing import PACKSAT, Run, packsat, publish, timed

# For each side of a cube with one hole, the levels of Chen, Wang, Song and Bickel (2022) for 3 to 6 pieces.
PUBLISHED = {4: (8, 6, 8, 5), 5: (11, 16, 14, 13), 6: (15, 20, 27, 17)}
LONG_RUNS = [(4, 4), (5, 4), (6, 5)]  # the side of a cube, and its pieces
COMMANDS = [
    ["--box", "3x3x3", "--parts", 6],
    ["--box", "8x8", "--parts", 10],
    ["--box", "4x4x4", "--parts", 10],
    ["--box", "10x10x10", "--parts", 12, "--holes", 3],
    ["--board", "hexagon 5", "--parts", 9],
    ["--board", "pyramid 5", "--parts", 9],
]
SEEDS = range(5)


@dataclass(frozen=True)
class Trial:
    run: Run
    level: int
    is_confirmed: bool | None  # by BurrTools, if it was asked


def designed(side: int, parts: int, options: list[object], burr_txt: Path | None) -> Trial:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "design.xmpuzzle"
        cube = ["--box", f"{side}x{side}x{side}", "--parts", parts, "--holes", 1]
        run = packsat("design", *cube, "--threads", 1, *options, "--output", file)
        level = int(re.findall(r"level (\d+)", run.errors)[-1])
        print(f"{side}x{side}x{side}, {parts} pieces: level {level} in {run.seconds:.1f} s", file=sys.stderr)
        return Trial(run, level, burr_txt and agrees(burr_txt, file, level))


def agrees(burr_txt: Path, file: Path, level: int) -> bool:
    """Returns whether BurrTools finds one assembly, which comes apart at this level."""
    output = timed([burr_txt, "-d", file]).output
    counts = re.findall(r"(\d+) assemblies and (\d+) solutions", output)
    return counts == [("1", "1")] and re.findall(r"level: (\d+)", output) == [str(level)]


def last_columns(trials: list[Trial]) -> list[str]:
    confirmed = f"{sum(bool(each.is_confirmed) for each in trials)} of {len(trials)}"
    peak = max(each.run.megabytes for each in trials)
    return [f"{peak:.0f}", "not run" if trials[0].is_confirmed is None else confirmed]


def commands(_: Path | None) -> None:
    rows = []
    for options in COMMANDS:
        runs = [timed([PACKSAT, "design", *options, "--threads", 1, "--seed", seed]) for seed in SEEDS]
        seconds, peak = [run.seconds for run in runs], max(run.megabytes for run in runs)
        words = " ".join(f'"{word}"' if " " in str(word) else str(word) for word in options)
        rows.append([f"`{words}`", f"{median(seconds):.1f}", f"{max(seconds):.1f}", f"{peak:.0f}"])
    publish("benchmarks.md", "designs", ["Design", "Median, s", "Longest, s", "Peak MB"], rows)


def published(burr_txt: Path | None) -> None:
    rows = []
    for side, levels in PUBLISHED.items():
        goals = list(enumerate(levels, 3))
        trials = [
            designed(side, parts, ["--level", level, "--time-limit", 600], burr_txt) for parts, level in goals
        ]
        times = [f"{level} in {each.run.seconds:.1f} s" for level, each in zip(levels, trials, strict=True)]
        rows.append([f"{side}×{side}×{side}", *times, *last_columns(trials)])
    header = ["Cube", "3 pieces", "4 pieces", "5 pieces", "6 pieces", "Peak MB", "BurrTools agrees"]
    publish("benchmarks.md", "published-levels", header, rows)


def long(burr_txt: Path | None) -> None:
    rows = []
    for side, parts in LONG_RUNS:
        trials = [designed(side, parts, ["--level", "max", "--seed", seed], burr_txt) for seed in SEEDS]
        levels = [each.level for each in trials]
        rows.append(
            [
                f"{side}×{side}×{side}",
                parts,
                ", ".join(map(str, levels)),
                median(levels),
                *last_columns(trials),
            ]
        )
    header = ["Cube", "Pieces", "Levels", "Median", "Peak MB", "BurrTools agrees"]
    publish("benchmarks.md", "highest-levels", header, rows)


def main() -> None:
    parts = {part.__name__: part for part in (commands, published, long)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--burrtxt", type=Path, metavar="PATH", help="BurrTools' text solver")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    designed(4, 4, ["--level", 2, "--time-limit", 600], None)  # warms the cache of compiled code
    for name in arguments.parts or parts:
        parts[name](arguments.burrtxt)


if __name__ == "__main__":
    main()
