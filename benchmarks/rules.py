"""Times counts under rules on each back end, and booklets of cards, for the docs.

python benchmarks/rules.py
"""

import tempfile
from pathlib import Path
from statistics import median

from timing import packsat, publish

from packsat import Puzzle, count, load

BACKENDS = ("auto", "bitset", "cpsat", "pysat")
TIME_LIMIT = 60
COUNTS = [
    ("pentominoes-6x10", []),
    *(
        ("pentominoes-6x10", rules.split(", "))
        for rules in ["no-crossroads", "border", "inside I", "fault-free", "touch F X", "apart I L Y N"]
    ),
    ("pentominoes-6x10", ["colourable 3"]),
    ("pentominoes-6x10", ["no-crossroads", "colourable 3"]),
    ("pentominoes-8x8-hole", ["border"]),
    ("pentominoes-3x4x5", ["apart F X"]),
    ("soma", ["apart L4 T4"]),
    ("kanoodle", []),
    ("kanoodle", ["no-crossroads"]),
    ("5x8", ["fault-free"]),
    *((box, ["no-crossroads"]) for box in ["7x10", "7x42", "16x16"]),
]
CARDS = [
    "kanoodle --number 60",
    "kanoodle --given fewest",
    "iq-puzzler-pro --given fewest",
    "kanoodle-pyramid",
    "soma",
]


def measured(puzzle: Puzzle, backend: str) -> tuple[int | None, str]:
    """The count, and its time. A short one is the median of five, which leaves out any loading."""
    results = [count(puzzle, backend=backend, threads=1, time_limit=TIME_LIMIT)]
    if not results[0].complete:
        return None, f"over {TIME_LIMIT}"
    if results[0].seconds < 2:
        results += [count(puzzle, backend=backend, threads=1) for _ in range(4)]
    return results[0].count, f"{median(each.seconds for each in results):.2f}"


def count_row(name: str, rules: list[str]) -> list[object]:
    is_box = name[0].isdigit()
    dominoes = {"board": {"box": name}, "pieces": [{"box": [2, 1], "count": "any"}]}
    puzzle = load(dominoes if is_box else name, rules=rules)
    counts, times = zip(*(measured(puzzle, backend) for backend in BACKENDS), strict=True)
    if len(set(counts) - {None}) != 1:
        raise SystemExit(f"the back ends disagree on {name} under {rules}: {counts}")
    title = f"Dominoes in {name}" if is_box else f"`{name}`"
    return [title, ", ".join(f"`{rule}`" for rule in rules), counts[0], *times]


def cards_row(arguments: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        run = packsat("cards", *arguments.split(), "--threads", 1, "-o", Path(folder) / "a.pdf", repeats=3)
    return [f"`{arguments}`", f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]


if __name__ == "__main__":
    publish(
        "benchmarks.md", "rules", ["Puzzle", "Rules", "Count", *BACKENDS], [count_row(*it) for it in COUNTS]
    )
    publish("benchmarks.md", "cards", ["`packsat cards`", "Seconds", "MB"], list(map(cards_row, CARDS)))
