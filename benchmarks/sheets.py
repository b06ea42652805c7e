"""Times `solve` on sheets that are cut into rectangles with no straight cut from edge to edge.

python benchmarks/sheets.py
"""

import tempfile
from pathlib import Path
from random import Random
from statistics import median

from timing import PACKSAT, publish, timed

Size = tuple[int, int]

SHEETS = [(44, 22), (200, 200), (2440, 1220)]
PIECES = range(20, 31, 2)
SECONDS = 10


def cut_sheet(size: Size, pieces: int, random: Random) -> list[Size]:
    """The first cut is a pinwheel of five. Then large parts are cut again, by a pinwheel or in two."""
    parts = _pinwheel(size, random)
    while len(parts) < pieces:
        (part,) = random.choices(parts, [(width * height) ** 2 for width, height in parts])
        if len(parts) + 4 <= pieces and min(part) >= 3 and random.random() < 0.7:
            smaller = _pinwheel(part, random)
        else:
            smaller = _halves(part, random)
        parts.remove(part)
        parts += smaller
    random.shuffle(parts)
    return parts


def _pinwheel(size: Size, random: Random) -> list[Size]:
    (left, right), (low, high) = (sorted(random.sample(range(1, side), 2)) for side in size)
    width, height = size
    arms = [(right, low), (width - right, high), (width - left, height - high), (left, height - low)]
    return [*arms, (right - left, high - low)]


def _halves(size: Size, random: Random) -> list[Size]:
    width, height = size
    if width >= height:
        cut = random.randrange(1, width)
        return [(cut, height), (width - cut, height)]
    cut = random.randrange(1, height)
    return [(width, cut), (width, height - cut)]


def seconds_for(size: Size, pieces: int, turn: str, file: Path) -> float:
    parts = cut_sheet(size, pieces, Random(f"{size} {pieces} {turn}"))
    entries = "".join(f'[[pieces]]\nbox = {list(part)}\nturn = "{turn}"\n' for part in parts)
    file.write_text(f"[board]\nbox = {list(size)}\n{entries}")
    run = timed([PACKSAT, "solve", file, "--format", "json"], SECONDS)
    return float("inf") if run.timed_out else run.seconds


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for size in SHEETS:
            for turn in ("none", "any"):
                times = [seconds_for(size, pieces, turn, Path(scratch, "sheet.toml")) for pieces in PIECES]
                solved = f"{sum(seconds < SECONDS for seconds in times)} of {len(times)}"
                middle = f"{median(times):.1f}".replace("inf", f"over {SECONDS}")
                rows.append([f"{size[0]}×{size[1]}", f"`{turn}`", solved, middle])
    publish("benchmarks.md", "sheets", ["Sheet", "Turning", f"Solved in {SECONDS} s", "Median, s"], rows)


if __name__ == "__main__":
    main()
