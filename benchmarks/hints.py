"""Times hints from random positions, and tallies against plain counts, for the docs.

python benchmarks/hints.py
"""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from timing import packsat, publish

from packsat import Packing, PlacedPiece, encode, render, solve

POSITIONS = 10
TALLIES = {
    "a-puzzle-a-day --gaps": "gaps",
    "--pieces pentominoes --box 5x8 --spare": "pieces",
    "--pieces pentacubes --box 2x3x5 --spare": "pieces",
    "soma-lidded-box --buildable": "level",
}


def random_positions(name: str, random: Random) -> Iterator[Packing]:
    """By turns a part of a packing, and pieces that are laid at random, which mostly make a dead end."""
    placements = encode(name).placements
    for number in range(POSITIONS):
        packing = solve(name, backend="bitset", seed=random.randrange(1000)).packing
        assert packing is not None
        offered = packing.pieces if number % 2 else [PlacedPiece(str(p.piece), p.shape) for p in placements]
        laid: list[PlacedPiece] = []
        for piece in random.sample(offered, len(offered)):
            if all(piece.name != each.name and set(piece.cells).isdisjoint(each.cells) for each in laid):
                laid.append(piece)
        yield replace(packing, pieces=tuple(laid[: 1 + number * len(laid) // POSITIONS]))


def hint_row(name: str, file: Path) -> list[object]:
    seconds, taken_back = [], []
    for position in random_positions(name, Random(0)):
        render(position, "grid", output=file)
        run = packsat("hint", name, "--from", file, "--json", repeats=3)
        seconds.append(run.seconds)
        taken_back.append(len(json.loads(run.output)["take_back"]))
    dead_ends = sum(map(bool, taken_back))
    return [f"`{name}`", dead_ends, max(taken_back), f"{median(seconds):.2f}", f"{max(seconds):.2f}"]


def tally_row(puzzle: str, by: str) -> list[object]:
    command = ["count", *puzzle.split(), "--threads", 1, "--json"]
    plain, tally = packsat(*command, repeats=3), packsat(*command, "--by", by, repeats=3)
    result = json.loads(tally.output)
    if result["count"] != json.loads(plain.output)["count"]:
        raise SystemExit(f"the tally of {puzzle} does not add up to its count")
    times = [f"{plain.seconds:.2f}", f"{tally.seconds:.2f}", f"{tally.seconds / plain.seconds:.2f}"]
    return [f"`{puzzle}`", by, result["count"], len(result["rows"]), *times]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [hint_row(name, Path(folder) / "position.txt") for name in ("kanoodle", "kanoodle-pyramid")]
    publish(
        "benchmarks.md", "hints", ["Puzzle", "Dead ends", "Most taken back", "Median, s", "Longest, s"], rows
    )
    header = ["Puzzle", "By", "Count", "Rows", "Count, s", "Tally, s", "Ratio"]
    publish("benchmarks.md", "tallies", header, [tally_row(*each) for each in TALLIES.items()])


if __name__ == "__main__":
    main()
